//! Atomic updates: LLVM's instruction where it has one, and else a loop that compares and exchanges.

use super::access::inbounds_address;
use super::*;
use crate::arith;
use llvm::{AtomicBinOp, AtomicOrdering};
use memref::AtomicRMWKind::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    add(c, update);
    add(c, generic_update);
}

fn update<'c>(op: memref::AtomicRMWOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (ctx, value) = (rw.context(), op.value(rw));
    let (instruction, name) = match op.kind(rw) {
        Assign => (Some(AtomicBinOp::Xchg), None),
        AddF => (Some(AtomicBinOp::Fadd), Some(OpName::of::<arith::AddFOp>(ctx))),
        AddI => (Some(AtomicBinOp::Add), Some(OpName::of::<arith::AddIOp>(ctx))),
        AndI => (Some(AtomicBinOp::And), Some(OpName::of::<arith::AndIOp>(ctx))),
        OrI => (Some(AtomicBinOp::Or), Some(OpName::of::<arith::OrIOp>(ctx))),
        XOrI => (Some(AtomicBinOp::Xor), Some(OpName::of::<arith::XOrIOp>(ctx))),
        MaxS => (Some(AtomicBinOp::Max), Some(OpName::of::<arith::MaxSIOp>(ctx))),
        MinS => (Some(AtomicBinOp::Min), Some(OpName::of::<arith::MinSIOp>(ctx))),
        MaxU => (Some(AtomicBinOp::Umax), Some(OpName::of::<arith::MaxUIOp>(ctx))),
        MinU => (Some(AtomicBinOp::Umin), Some(OpName::of::<arith::MinUIOp>(ctx))),
        MulI => (None, Some(OpName::of::<arith::MulIOp>(ctx))),
        MulF => (None, Some(OpName::of::<arith::MulFOp>(ctx))),
        MaximumF => (None, Some(OpName::of::<arith::MaximumFOp>(ctx))),
        MinimumF => (None, Some(OpName::of::<arith::MinimumFOp>(ctx))),
        MaxNumF => (None, Some(OpName::of::<arith::MaxNumFOp>(ctx))),
        MinNumF => (None, Some(OpName::of::<arith::MinNumFOp>(ctx))),
    };
    let (address, ty) = (inbounds_address(*op, 1, rw)?, value.ty(rw));
    match instruction.filter(|_| AnyOf::<(I8, I16, I32, I64, F32, F64)>::matches(ty)) {
        Some(instruction) => {
            let ordering = AtomicOrdering::AcqRel;
            rw.replace_with(op, |b| {
                llvm::AtomicRmwOp::build(b, instruction, address, value, ordering)
            });
            Ok(())
        }
        None => exchange_until_done(*op, address, rw, |b, old| {
            name.map_or(value, |name| make_named(b, name, &[old, value], ty))
        }),
    }
}

fn generic_update<'c>(op: memref::GenericAtomicRMWOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let address = inbounds_address(*op, 0, rw)?;
    let body = op.body(rw).entry(rw).expect("the op has a block");
    let end = body.last_op(rw).expect("the block has a terminator");
    exchange_until_done(*op, address, rw, |b, old| {
        let point = b.point();
        b.inline_block(body, point, &[old]);
        let new = end.operand(b, 0);
        b.erase(end);
        new
    })
}

/// Replaces `op` by a loop that writes what `update` makes of the element, unless another thread
/// has changed that meanwhile. It compares bits, so it also ends for a NaN.
fn exchange_until_done<'c>(
    op: Op,
    address: Value,
    rw: &mut Lowerer<'_, 'c>,
    update: impl FnOnce(&mut Builder<'_, 'c>, Value) -> Value,
) -> Result {
    let (ctx, ty) = (rw.context(), op.result(rw, 0).ty(rw));
    let width = width_of(lowered_type(rw, ty)?);
    ensure!(width <= 128, "no processor updates more than 128 bits at once");
    // An element of an odd width has these bytes to itself.
    let room = width.next_power_of_two().max(8);
    let [bits, word] = [width, room].map(|width| Type::from(IntegerType::get(ctx, width)));
    let element_in = |b: &mut Builder<'_, 'c>, word: Value| {
        let value = b.resize(word, bits, false);
        b.cast_to::<arith::BitcastOp>(value, ty)
    };
    let load = llvm::LoadOp::builder(address, word).ordering(AtomicOrdering::Monotonic);
    let first = load.alignment(u64::from(room / 8)).build(rw).result(rw);
    let [last] = rw.repeat_while([first], |b, [expected]| {
        let old = element_in(b, expected);
        let new = update(b, old);
        let new = b.cast_to::<arith::BitcastOp>(new, bits);
        let new = b.resize(new, word, false);
        let (success, failure) = (AtomicOrdering::AcqRel, AtomicOrdering::Monotonic);
        let outcome =
            llvm::AtomicCmpXchgOp::build(b, address, expected, new, success, failure).result(b);
        let (found, has_written) = (b.extract(outcome, &[0]), b.extract(outcome, &[1]));
        (b.xor(has_written, 1), [found])
    });
    let old = element_in(rw, last);
    rw.replace_op(op, &[old]);
    Ok(())
}
