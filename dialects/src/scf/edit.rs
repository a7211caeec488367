//! Edits that canonicalization and lowering share.

use super::{ExecuteRegionOp, ReduceOp, YieldOp, block_of};
use crate::arith::ConstantOp;
use crate::cf::BranchOp;
use dialekt::prelude::*;

/// Erases the last op of a block, and returns its operands.
pub(super) fn take_terminator(ir: &mut Ir<'_>, block: Block) -> Vec<Value> {
    let terminator = block.last_op(ir).expect("the block has a terminator");
    let values = terminator.operands(ir).collect();
    ir.erase(terminator);
    values
}

/// Moves the ops of a block to `point`, with `arguments` for its own. The terminator is left out,
/// and its operands are returned.
pub(super) fn splice(
    ir: &mut Ir<'_>,
    block: Block,
    point: InsertPoint,
    arguments: &[Value],
) -> Vec<Value> {
    for (index, &value) in arguments.iter().enumerate() {
        ir.replace_uses(block.argument(ir, index), value);
    }
    let values = take_terminator(ir, block);
    ir.inline_block(block, point, arguments);
    values
}

/// Moves the body of a grid to `point`, for these indices. Returns the values of its reductions
/// afterwards, given those before.
pub(super) fn splice_grid_point(
    ir: &mut Ir<'_>,
    body: Block,
    point: InsertPoint,
    indices: &[Value],
    reduced: &[Value],
) -> Vec<Value> {
    let terminator = body.last_op(ir).expect("the block has a terminator");
    ir.inline_block(body, point, indices);
    let mut results = Vec::new();
    if let Some(reduce) = terminator.dyn_cast::<ReduceOp>(ir) {
        for (index, &so_far) in reduced.iter().enumerate() {
            let (block, value) =
                (block_of(ir, reduce.region(ir, index)), reduce.operand(ir, index));
            results.extend(splice(ir, block, InsertPoint::Before(terminator), &[so_far, value]));
        }
    }
    ir.erase(terminator);
    results
}

/// A bound as a value, for which a constant is made if need be.
pub(super) fn bound_value(builder: &mut Builder<'_, '_>, bound: LoopBound) -> Value {
    match bound {
        LoopBound::Fixed(number) => ConstantOp::index(builder, number).result(builder),
        LoopBound::Value(value) => value,
    }
}

/// Moves the blocks of a region in front of `next`, and makes each yield a jump to it. Returns the
/// first of them.
pub(super) fn flatten(builder: &mut Builder<'_, '_>, region: Region, next: Block) -> Block {
    let (entry, outer) = (block_of(builder, region), next.region(builder));
    for block in region.blocks(builder).collect::<Vec<_>>() {
        if block.last_op(builder).is_some_and(|last| last.isa::<YieldOp>(builder)) {
            let values = take_terminator(builder, block);
            BranchOp::build(&mut builder.at(InsertPoint::End(block)), next, &values);
        }
    }
    builder.move_blocks(region, outer.expect("the block is in a region"), Some(next));
    entry
}

/// Erases an op, with new arguments of `block` in place of its results.
pub(super) fn replace_by_arguments(builder: &mut Builder<'_, '_>, op: Op, block: Block) {
    let (types, location) = (op.results(builder).types().collect::<Vec<_>>(), op.location(builder));
    let arguments: Vec<_> =
        types.into_iter().map(|ty| builder.add_argument(block, ty, location)).collect();
    builder.replace_op(op, &arguments);
}

/// Replaces the op, which is at the start of `tail`, by its blocks, between `head` and `tail`.
pub(super) fn flatten_execute_region<'c>(
    builder: &mut Builder<'_, 'c>,
    op: ExecuteRegionOp<'c>,
    (head, tail): (Block, Block),
) {
    let entry = flatten(builder, op.body(builder), tail);
    BranchOp::build(&mut builder.at(InsertPoint::End(head)), entry, &[]);
    replace_by_arguments(builder, *op, tail);
}
