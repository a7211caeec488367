//! Edits that cost as much as the smaller of the two things they involve, so that a long series of
//! them on one large block or one much-used value is not quadratic.

use crate::arith::ConstantOp;
use dialekt::ir::Use;
use dialekt::prelude::*;
use std::iter::once;

/// Whether `first` is no longer than `second`, in the time that the shorter takes.
fn is_shorter(mut first: impl Iterator, mut second: impl Iterator) -> bool {
    first.all(|_| second.next().is_some())
}

/// An item for each step that it takes to give a block's arguments and predecessors to another.
/// A changed branch is looked at again, so it counts with all its successors.
fn ties<'a>(ir: &'a Ir<'_>, block: Block) -> impl Iterator<Item = ()> + 'a {
    let branches = block.uses(ir).flat_map(|edge| edge.op.successors(ir)).map(drop);
    let uses = |argument: Value| argument.uses(ir).map(drop).chain([()]);
    branches.chain(block.arguments(ir).flat_map(uses))
}

/// Gives the place, the arguments and the predecessors of `block` to `heir`, which has none.
fn hand_over(ir: &mut Ir<'_>, block: Block, heir: Block) {
    let region = block.region(ir).expect("the block is in a region");
    ir.move_block(heir, region, Some(block));
    for old in block.arguments(ir).to_vec() {
        let new = ir.add_argument(heir, old.ty(ir), old.location(ir));
        ir.replace_uses(old, new);
    }
    ir.erase_arguments(block, |_| true);
    ir.replace_block_uses(block, heir);
}

/// Joins `tail`, which nothing branches to, to the end of `head`. Either may be the one that stays.
pub(super) fn join(ir: &mut Ir<'_>, head: Block, tail: Block, arguments: &[Value]) {
    if is_shorter(tail.ops(ir), head.ops(ir).map(drop).chain(ties(ir, head))) {
        return ir.merge_blocks(tail, head, arguments);
    }
    for (index, &value) in arguments.iter().enumerate() {
        ir.replace_uses(tail.argument(ir, index), value);
    }
    ir.erase_arguments(tail, |_| true);
    hand_over(ir, head, tail);
    ir.inline_block(head, InsertPoint::Start(tail), &[]);
    // As if it had moved with the others, the terminator is looked at again.
    tail.last_op(ir).into_iter().for_each(|last| ir.move_op(last, InsertPoint::End(tail)));
}

/// Splits a block before `op`, and returns the two parts. Either may be the new one.
#[cfg(feature = "scf")]
pub(crate) fn split(ir: &mut Ir<'_>, op: Op) -> (Block, Block) {
    let block = op.block(ir).expect("the op is in a block");
    let above = block.ops(ir).take_while(|&other| other != op);
    let below = std::iter::successors(Some(op), |op| op.next(ir));
    if is_shorter(below, above.clone().map(drop).chain(ties(ir, block))) {
        drop(above);
        return (block, ir.split_block(InsertPoint::Before(op)));
    }
    let (above, head) = (above.collect::<Vec<_>>(), ir.new_block([]));
    hand_over(ir, block, head);
    above.into_iter().for_each(|op| ir.move_op(op, InsertPoint::End(head)));
    (head, block)
}

/// The uses of a value by some ops, which `ops` lists. An op is one of them if any step of its
/// `search` says so. Whichever way is shorter is taken.
pub(crate) fn uses_among<I: Iterator<Item = Op>, S: Iterator<Item = bool>>(
    ir: &Ir<'_>,
    value: Value,
    ops: impl Fn() -> I,
    search: impl Fn(Op) -> S,
) -> Vec<Use> {
    let steps = |op| once(false).chain(search(op).take_while(|&is_found| !is_found));
    if is_shorter(value.users(ir).flat_map(steps), ops()) {
        return value.uses(ir).filter(|found| search(found.op).any(|is_found| is_found)).collect();
    }
    let uses_in = |op: Op| {
        let operands = op.operands(ir).enumerate();
        operands.filter(|&(_, operand)| operand == value).map(move |(index, _)| Use { op, index })
    };
    ops().flat_map(uses_in).collect()
}

/// Makes these uses see a constant. Returns whether there are any.
pub(crate) fn assume(rewriter: &mut Rewriter<'_, '_>, uses: &[Use], truth: bool) -> bool {
    if !uses.is_empty() {
        let constant = ConstantOp::bool(rewriter, truth).result(rewriter);
        uses.iter().for_each(|found| rewriter.set_operand(found.op, found.index, constant));
    }
    !uses.is_empty()
}
