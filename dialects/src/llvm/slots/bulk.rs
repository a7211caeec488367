//! `memset`, `memcpy` and `memmove` of a slot.

use super::{bits, constant_int};
use crate::llvm::intr::*;
use crate::llvm::*;
use dialekt::prelude::*;

/// The operand of a copy that it reads. All of these ops write the first.
pub(super) const SOURCE: usize = 1;

/// The operand that is the length, unless that is an attribute.
const LENGTH: usize = 2;

/// How many bytes an op writes, if that is constant and it is not volatile.
pub(super) fn length<'c>(ir: &Ir<'c>, op: BulkWrite<'c>) -> Option<u64> {
    let bytes = match op.operands(ir).get(LENGTH) {
        Some(length) => constant_int(ir, length)?,
        None => op.attr::<IntegerAttr>(ir, "len")?.value(),
    };
    bytes.to_u64().filter(|_| !op.is_volatile(ir))
}

/// The alignment that the op promises for an operand.
pub(super) fn alignment<'c>(ir: &Ir<'c>, op: BulkWrite<'c>, operand: usize) -> u64 {
    let attrs =
        op.arg_attrs(ir).and_then(|all| all.values().get(operand)?.dyn_cast::<DictionaryAttr>());
    let given = attrs.and_then(|it| it.lookup("llvm.align")?.dyn_cast::<IntegerAttr>()?.as_u64());
    given.filter(|bytes| bytes.is_power_of_two()).unwrap_or(1)
}

/// Builds an op like `op` for fewer bytes. `addresses` replace its pointers, and have alignments.
pub(super) fn narrow<'c>(
    b: &mut Builder<'_, 'c>,
    op: BulkWrite<'c>,
    addresses: &[(Value, u64)],
    bytes: u64,
) {
    let (ctx, mut state) = (b.context(), OpState::like(b, op));
    let mut attrs = vec![DictionaryAttr::empty(ctx).as_attr(); state.operands.len()];
    for (index, &(address, alignment)) in addresses.iter().enumerate() {
        state.operands[index] = address;
        attrs[index] = DictionaryAttr::empty(ctx).with("llvm.align", alignment.to_attr(ctx)).into();
    }
    match state.operands.get_mut(LENGTH) {
        Some(length) => *length = ConstantOp::int(b, length.ty(b), bytes as i64).result(b),
        None => {
            let ty = op.attr::<IntegerAttr>(b, "len").map_or(I64::build(ctx), IntegerAttr::ty);
            state.set("len", IntegerAttr::get(ty, bytes as i64));
        }
    }
    state.set("arg_attrs", ArrayAttr::get(ctx, &attrs));
    let new = b.insert(&state);
    // The tag is that of the whole.
    b.remove_attr(new, "tbaa");
}

/// Only a type without padding is copied as a value, since padding may hold the rest of a union.
fn role<'c>(ir: &Ir<'c>, op: BulkWrite<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
    let held = at.held?;
    let is_whole = length(ir, op)? == u64::from(bits::width(ir, held, at.target)? / 8);
    is_whole.then_some(if at.operand == SOURCE {
        SlotRole::Read(held)
    } else {
        SlotRole::Write(held)
    })
}

fn promote<'c>(
    b: &mut Builder<'_, 'c>,
    op: BulkWrite<'c>,
    at: SlotUse<'_, 'c>,
    content: Option<Value>,
) -> Option<Value> {
    let (held, second) = (at.held?, op.operand(b, SOURCE));
    if let Some(content) = content {
        StoreOp::builder(content, op.dst(b)).alignment(alignment(b, op, 0)).build(b);
        return None;
    } else if op.isa::<BulkCopy>(b) {
        return Some(
            LoadOp::builder(second, held).alignment(alignment(b, op, SOURCE)).build(b).result(b),
        );
    }
    let width = bits::width(b, held, at.target)?;
    let repeated = |byte: u8| ApInt::from_le_bytes(width, &vec![byte; width as usize / 8]);
    let filled = match constant_int(b, second).and_then(|byte| byte.to_u64()) {
        Some(0) if held.isa::<PointerType>() => return Some(ZeroOp::build(b, held).result(b)),
        Some(byte) => bits::constant(b, &repeated(byte as u8)),
        None if width == 8 => second,
        None => {
            let ones = bits::constant(b, &repeated(1));
            MulOp::build(b, ZExtOp::builder(second, ones.ty(b)), ones).result(b)
        }
    };
    Some(bits::from_integer(b, filled, held))
}

macro_rules! impl_slot_user {
    ($($op:ident),*) => {$(
        impl<'c> SlotUser<'c> for $op<'c> {
            fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
                role(ir, self.cast(ir), at)
            }

            fn promote(
                self,
                builder: &mut Builder<'_, 'c>,
                at: SlotUse<'_, 'c>,
                content: Option<Value>,
            ) -> Option<Value> {
                promote(builder, self.cast(builder), at, content)
            }
        }
    )*};
}

impl_slot_user!(MemcpyOp, MemmoveOp, MemcpyInlineOp, MemsetOp, MemsetInlineOp);
