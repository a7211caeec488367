//! Removing operands and results from an op of any kind.

use super::Rewriter;
use crate::Type;
use crate::ir::{Ir, Op, OpState, Use, Value};
use crate::op::Arity;
use hashbrown::HashSet;

/// Whether the operand is in a field that may have fewer.
pub(crate) fn can_drop_operand(ir: &Ir<'_>, Use { op, index }: Use) -> bool {
    let fields = op.name(ir).def().map_or(&[][..], |def| def.operands);
    fields.iter().enumerate().any(|(place, field)| {
        field.arity != Arity::One
            && field.segments.is_none()
            && op.operand_field_range(ir, place).contains(&index)
    })
}

/// Whether the op may have fewer results.
pub(crate) fn can_drop_results(ir: &Ir<'_>, op: Op) -> bool {
    op.name(ir).def().is_some_and(|def| matches!(def.results, [only] if only.arity != Arity::One))
}

pub(crate) fn remove_operands(ir: &mut Ir<'_>, op: Op, dropped: &HashSet<Use>) {
    // From the last field on, so that the indices of those before it stay right.
    for field in (0..op.name(ir).def().map_or(0, |def| def.operands.len())).rev() {
        let indices = op.operand_field_range(ir, field);
        let kept = indices.clone().filter(|&index| !dropped.contains(&Use { op, index }));
        let kept: Vec<Value> = kept.map(|index| op.operand(ir, index)).collect();
        if kept.len() < indices.len() {
            ir.set_operand_field(op, field, &kept);
        }
    }
}

/// Replaces `op` by one like it that has only these of its results.
pub(crate) fn keep_results(rewriter: &mut Rewriter<'_, '_>, op: Op, kept: &[Value]) {
    let types: Vec<_> = kept.iter().map(|result| result.ty(rewriter)).collect();
    let new = rebuild_with_results(rewriter, op, &types);
    for (index, &old) in kept.iter().enumerate() {
        let result = new.result(rewriter, index);
        rewriter.replace_uses(old, result);
    }
    rewriter.erase(op);
}

/// Builds an op like `op` before it, with these result types, and moves the blocks of `op` there.
pub(crate) fn rebuild_with_results<'c>(ir: &mut Ir<'c>, op: Op, types: &[Type<'c>]) -> Op {
    let mut state = OpState::like(ir, op);
    state.types = types.into();
    for region in op.regions(ir).to_vec() {
        let moved = ir.new_region();
        ir.move_blocks(region, moved, None);
        state.regions.push(moved);
    }
    ir.builder_before(op).insert(&state)
}
