//! What the folds and the patterns both ask of values and types.

use dialekt::ir::OpCast;
use dialekt::prelude::*;

/// The two operands of the `T` that defines `value`.
#[inline]
pub fn operands_of<'c, T: OpCast<'c> + Into<Op>>(
    ir: &Ir<'c>,
    value: Value,
) -> Option<(Value, Value)> {
    let op: Op = value.defined_by::<T>(ir)?.into();
    Some((op.operand(ir, 0), op.operand(ir, 1)))
}

/// The one operand of the `T` that defines `value`.
#[inline]
pub fn input_of<'c, T: OpCast<'c> + Into<Op>>(ir: &Ir<'c>, value: Value) -> Option<Value> {
    Some(value.defined_by::<T>(ir)?.into().operand(ir, 0))
}

/// The number of bits in a number, or in each element.
#[inline]
pub fn width_of(ty: Type<'_>) -> u32 {
    let element = ty.element_type_or_self();
    element.int_or_index_width().or_else(|| element.int_or_float_width()).unwrap_or_default()
}

/// The format of a float, or of each element.
#[inline]
pub fn format_of(ty: Type<'_>) -> Option<FloatFormat> {
    ty.element_type_or_self().dyn_cast().map(FloatType::format)
}

/// `element` in the shape of `ty`, which may be a scalar.
pub fn with_element<'c>(ty: Type<'c>, element: Type<'c>) -> Option<Type<'c>> {
    match ty.dyn_cast::<ShapedType>() {
        Some(shaped) => shaped.clone_with_element_type(element).ok().map(Type::from),
        None => Some(element),
    }
}

/// `i1` in the shape of `ty`.
pub fn bool_like(ty: Type<'_>) -> Option<Type<'_>> {
    with_element(ty, I1::build(ty.context()))
}
