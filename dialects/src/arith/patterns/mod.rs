//! The canonicalization patterns: simplifications that make new ops.
//!
//! A new op keeps a flag only if that adds no poison.

mod cast;
mod compare;
mod float;
mod integer;

pub(super) use cast::*;
pub(super) use compare::*;
pub(super) use float::*;
pub(super) use integer::*;

use super::*;
use dialekt::ir::OpCast;

/// Replaces `op` by the op that `build` makes.
#[inline]
fn replace<'c, T: Into<Op> + Copy>(
    rewriter: &mut Rewriter<'_, 'c>,
    op: impl Into<Op>,
    build: impl FnOnce(&mut Builder<'_, 'c>) -> T,
) -> Option<()> {
    rewriter.replace_with(op, build);
    Some(())
}

/// The `T` that defines `value`, unless it uses a value from further down. In a graph region, such
/// ops close the cycles that a pattern would follow for ever.
#[inline]
fn producer<'c, T: OpCast<'c> + Into<Op>>(ir: &Ir<'c>, value: Value) -> Option<T> {
    value.defined_by::<T>(ir).filter(|&op| follows_operands(ir, op.into()))
}

fn follows_operands(ir: &Ir<'_>, op: Op) -> bool {
    let mut definitions = op.operands(ir).filter_map(|operand| operand.defining_op(ir));
    definitions.all(|other| other.block(ir) != op.block(ir) || other.is_before(ir, op))
}

/// The bits of a scalar integer constant.
#[inline]
fn scalar_int(ir: &Ir<'_>, value: Value) -> Option<ApInt> {
    value.constant(ir).map(IntegerAttr::value)
}

fn is_true(ir: &Ir<'_>, value: Value) -> bool {
    value.constant(ir).is_some_and(BoolAttr::value)
}

fn make_int<'c>(builder: &mut Builder<'_, 'c>, ty: Type<'c>, value: &ApInt) -> Value {
    ConstantOp::build(builder, IntegerAttr::from_ap_int(ty, value).into()).result(builder)
}

/// Two values of one type that were widened in the same way.
struct Widened {
    lhs: Value,
    rhs: Value,
    is_signed: bool,
}

impl Widened {
    /// What the two operands of `op` were widened from.
    #[inline]
    fn operands_of(ir: &Ir<'_>, op: Op) -> Option<Self> {
        let (lhs, is_signed) = unwidened(ir, op.operand(ir, 0))?;
        let (rhs, is_rhs_signed) = unwidened(ir, op.operand(ir, 1))?;
        (is_signed == is_rhs_signed && lhs.ty(ir) == rhs.ty(ir)).then_some(Self {
            lhs,
            rhs,
            is_signed,
        })
    }
}

/// The integer that `value` was widened from, and whether by its sign.
#[inline]
fn unwidened(ir: &Ir<'_>, value: Value) -> Option<(Value, bool)> {
    let signed = input_of::<ExtSIOp>(ir, value).map(|source| (source, true));
    signed.or_else(|| Some((input_of::<ExtUIOp>(ir, value)?, false)))
}

fn widen<'c>(builder: &mut Builder<'_, 'c>, value: Value, ty: Type<'c>, is_signed: bool) -> Op {
    match is_signed {
        true => ExtSIOp::build(builder, value, ty).into(),
        false => ExtUIOp::build(builder, value, ty).into(),
    }
}
