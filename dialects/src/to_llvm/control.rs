//! Branches, assertions and structured control flow.
//!
//! Splitting a block for each op in turn would move the rest of it again and again. So the patterns
//! that need control flow build ops of `scf`, and a sweep turns all of those into branches at once.

use super::emit::*;
use super::memref::release_stack_in_loops;
use super::symbols::{c_string, call_c};
use super::types::{lowered, lowered_parts};
use crate::{cf, llvm, scf, ub};
use dialekt::prelude::*;
use std::collections::HashSet;

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    c.illegal_dialect::<scf::Scf>().illegal_dialect::<cf::Cf>().illegal_dialect::<ub::Ub>();
    c.sweep(|ir, root| {
        release_stack_in_loops(ir, root);
        scf::ConvertToCf.run(ir, root)
    });
    add(c, branch);
    add(c, conditional_branch);
    add(c, switch);
    add(c, assert);
    add(c, |op: ub::UnreachableOp<'c>, rw| {
        let new = llvm::UnreachableOp::build(rw);
        replace_terminator(*op, *new, rw)
    });
}

/// Also converts the arguments of the blocks that it leads to, and those of its own if no branch will.
pub(super) fn replace_terminator(op: Op, new: Op, rw: &mut Lowerer<'_, '_>) -> Result {
    let count = op.successors(rw).len();
    for position in 0..count {
        let block = op.successor(rw, position);
        if block.arguments(rw).types().all(|ty| rw.type_for(ty) == Some(ty)) {
            continue;
        }
        let is_foreign = |user: &Op| *user != new && user.name(rw).dialect_name() != "cf";
        let foreign = block.uses(rw).map(|it| it.op).find(is_foreign);
        if let Some(other) = foreign {
            let error = Error::new("it shares a successor with an op that has no lowering");
            return Err(error.note(other.location(rw), "this is that op"));
        }
        rw.convert_block(block);
    }
    if let Some(own) = op.block(rw).filter(|own| !own.has_uses(rw) && !own.is_entry(rw)) {
        rw.convert_block(own);
    }
    let attrs = op.discardable_attrs(rw);
    keep_attrs(rw, attrs, new);
    rw.erase(op);
    Ok(())
}

fn branch<'c>(op: cf::BranchOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (dest, values) = (op.dest(rw), op.dest_operands(rw).to_vec());
    let values = lowered_parts(rw, &values)?;
    let new = llvm::BrOp::build(rw, dest, &values);
    replace_terminator(*op, *new, rw)
}

fn conditional_branch<'c>(op: cf::CondBranchOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (taken, other) = (op.true_operands(rw).to_vec(), op.false_operands(rw).to_vec());
    let (taken, other) = (lowered_parts(rw, &taken)?, lowered_parts(rw, &other)?);
    let new = llvm::CondBrOp::builder(
        op.condition(rw),
        op.true_dest(rw),
        &taken,
        op.false_dest(rw),
        &other,
    )
    .branch_weights(op.branch_weights(rw))
    .build(rw);
    replace_terminator(*op, *new, rw)
}

fn switch<'c>(op: cf::SwitchOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let flag = op.flag(rw);
    let (flag, mut targets) = (lowered(rw, flag)?, Vec::new());
    let lists: Vec<_> = op.successor_operands(rw).iter().map(Values::to_vec).collect();
    for (position, values) in lists.iter().enumerate() {
        targets.push((op.successor(rw, position), lowered_parts(rw, values)?));
    }
    // The first of equal cases counts, and LLVM allows no others.
    let mut seen = HashSet::new();
    let cases = op.case_numbers(rw).zip(&targets[1..]).filter(|case| seen.insert(case.0.clone()));
    let cases = cases.map(|(number, (block, values))| (number, *block, &values[..]));
    let new = llvm::SwitchOp::with_cases(rw, flag, (targets[0].0, &targets[0].1), cases);
    replace_terminator(*op, *new, rw)
}

/// `abort` does not flush, so without `fflush` a pipe would lose the message and all before it.
fn assert<'c>(op: cf::AssertOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (ctx, holds, message) = (rw.context(), op.condition(rw), op.msg(rw));
    let fails = rw.xor(holds, 1);
    scf::IfOp::build(rw, fails, &[]).build_then_region(rw, |b, _| {
        let (text, all_streams) =
            (c_string(b, message), b.make::<llvm::ZeroOp>(&[], pointer_type(ctx)));
        call_c(b, "puts", &[text], Some(I32::build(ctx)));
        call_c(b, "fflush", &[all_streams], Some(I32::build(ctx)));
        call_c(b, "abort", &[], None);
    });
    rw.erase(op);
    Ok(())
}
