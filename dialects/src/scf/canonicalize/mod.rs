//! The canonicalization patterns of `scf`.

mod conditionals;
mod grids;
mod loops;

pub(super) use conditionals::*;
pub(super) use dialekt::rewrite::simplify_region_inputs;
pub(super) use grids::*;
pub(super) use loops::*;

use super::edit::splice;
use dialekt::prelude::*;

/// Replaces `op` by the ops of one of its blocks, and its results by what that yields.
fn replace_by_block(rewriter: &mut Rewriter<'_, '_>, op: Op, block: Block, arguments: &[Value]) {
    let values = splice(rewriter, block, InsertPoint::Before(op), arguments);
    rewriter.replace_op(op, &values);
}

/// Whether a region has nothing but a terminator, or no block.
fn is_idle(ir: &Ir<'_>, region: Region) -> bool {
    region.ops(ir).nth(1).is_none()
}

/// The only op of a region before its terminator, if that is a `T`.
fn sole_op<'c, T: dialekt::ir::OpCast<'c>>(ir: &Ir<'c>, region: Region) -> Option<T> {
    region.ops(ir).next().filter(|_| region.ops(ir).nth(2).is_none())?.dyn_cast(ir)
}

/// Whether a value is defined directly in a region.
fn is_from(ir: &Ir<'_>, region: Region, value: Value) -> bool {
    value.region(ir) == Some(region)
}

/// Makes the uses of `old` in a region, at any depth, uses of `new`.
fn replace_within(ir: &mut Ir<'_>, region: Region, old: Value, new: Value) {
    for found in uses_within(ir, region, old) {
        ir.set_operand(found.op, found.index, new);
    }
}

fn uses_within(ir: &Ir<'_>, region: Region, value: Value) -> Vec<dialekt::ir::Use> {
    // No use is outside the value's own region, so the search upwards can end there.
    let home = value.region(ir);
    let search = |op: Op| {
        let around = op.ancestors(ir).filter_map(|op| op.parent_region(ir));
        around.take_while(move |&around| Some(around) != home).map(move |around| around == region)
    };
    crate::cf::edit::uses_among(ir, value, || region.descendants(ir), search)
}
