//! Making constants, and recognising them.

use crate::ub::{AnyPoison, PoisonOp};
use dialekt::prelude::*;
use dialekt::rewrite::rule::{FromConstant, IntoConstant};
use std::fmt;

/// A constant integer, float, vector or tensor.
#[op(format = "attr-dict $value", traits(Pure, ConstantLike), interfaces(AsmNames), verify)]
pub struct ConstantOp<'c> {
    /// The constant, with its type.
    value: TypedAttr<'c>,
    /// The constant as a value.
    #[field(same_as = value)]
    result: Output,
}

impl<'c> ConstantOp<'c> {
    /// Makes an `index` constant.
    pub fn index(builder: &mut Builder<'_, 'c>, value: i64) -> Self {
        Self::build(builder, IntegerAttr::index(builder.context(), value).into())
    }

    /// Makes `true` or `false`.
    pub fn bool(builder: &mut Builder<'_, 'c>, value: bool) -> Self {
        Self::build(builder, BoolAttr::get(builder.context(), value).into())
    }

    /// Makes an integer or `index` constant, or a splat of one. The value is sign-extended or
    /// truncated to the type's width.
    ///
    /// # Panics
    /// If the type holds no integers, or its shape is not static.
    #[track_caller]
    pub fn int(builder: &mut Builder<'_, 'c>, ty: impl Into<Type<'c>>, value: i64) -> Self {
        let ty = ty.into();
        Self::filled(builder, ty, IntegerAttr::get(ty.element_type_or_self(), value).value())
    }

    /// Makes the float constant that is nearest to `value`, or a splat of it.
    ///
    /// # Panics
    /// If the type holds no floats, or none like `value`, or its shape is not static.
    #[track_caller]
    pub fn float(builder: &mut Builder<'_, 'c>, ty: impl Into<Type<'c>>, value: f64) -> Self {
        Self::filled(builder, ty.into(), value)
    }

    #[track_caller]
    fn filled(builder: &mut Builder<'_, 'c>, ty: Type<'c>, number: impl IntoConstant<'c>) -> Self {
        match number.into_constant(ty) {
            Some(value) => Self::build(builder, value.cast()),
            None => panic!("there is no such constant of type `{ty}`"),
        }
    }
}

impl<'c> VerifyOp<'c> for ConstantOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        check_value(self.value(ir))
    }
}

fn check_value(value: TypedAttr<'_>) -> Result {
    let (ty, value) = (value.ty(), Attribute::from(value));
    if value.isa::<IntegerAttr>() {
        ensure!(ty.is_signless_int_or_index(), "needs a signless integer, and `{ty}` has a sign");
    } else if !value.isa::<FloatAttr>() {
        ensure!(
            value.isa::<ElementsAttr>(),
            "needs an integer, a float or elements, not `{value}`"
        );
        let is_splat = value.dyn_cast().is_some_and(DenseElementsAttr::is_splat);
        let is_scalable = ty.dyn_cast().is_some_and(VectorType::is_scalable);
        ensure!(is_splat || !is_scalable, "needs a splat for the scalable vector `{ty}`");
    }
    Ok(())
}

impl<'c> AsmNames<'c> for ConstantOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        let result = self.result(ir);
        let Some(integer) = Attribute::from(self.value(ir)).dyn_cast::<IntegerAttr>() else {
            return names.set(result, "cst");
        };
        match integer.width() {
            1 => names.set(result, !integer.is_zero()),
            _ if integer.ty().is_index() => names.set(result, format_args!("c{}", Signed(integer))),
            width => names.set(result, format_args!("c{}_i{width}", Signed(integer))),
        }
    }
}

/// Shows an integer of any width in decimal.
struct Signed<'c>(IntegerAttr<'c>);

impl fmt::Display for Signed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(small) = self.0.as_i64() {
            return small.fmt(f);
        }
        let mut digits = Vec::new();
        self.0.value().write_signed(&mut digits);
        f.write_str(&String::from_utf8_lossy(&digits))
    }
}

/// Makes the `arith.constant` or `ub.poison` of a value, if there is one of this type.
///
/// A dialect whose folds give plain numbers can name this as its `materialize`.
pub fn materialize<'c>(
    builder: &mut Builder<'_, 'c>,
    value: Attribute<'c>,
    ty: Type<'c>,
) -> Option<Op> {
    if let Some(value) = value.dyn_cast::<TypedAttr>().filter(|value| value.ty() == ty) {
        return check_value(value).is_ok().then(|| ConstantOp::build(builder, value).into());
    }
    Some(PoisonOp::builder(ty).value(value.dyn_cast::<AnyPoison>()?.into()).build(builder).into())
}

/// The integer that a constant is, or that all its elements are.
#[inline]
pub fn uniform_int(constant: Attribute<'_>) -> Option<ApInt> {
    ApInt::from_constant(constant)
}

/// The float that a constant is, or that all its elements are.
#[inline]
pub fn uniform_float(constant: Attribute<'_>) -> Option<Float> {
    Float::from_constant(constant)
}

/// The bits of a value that is an integer constant, or a splat of one.
#[inline]
pub fn constant_int(ir: &Ir<'_>, value: Value) -> Option<ApInt> {
    uniform_int(value.constant(ir)?)
}

/// Like [`constant_int`], as a signed number, if that fits. `true` is -1.
#[inline]
pub fn constant_i64(ir: &Ir<'_>, value: Value) -> Option<i64> {
    constant_int(ir, value)?.to_i64()
}

/// The number of a value that is a float constant, or a splat of one.
#[inline]
pub fn constant_float(ir: &Ir<'_>, value: Value) -> Option<Float> {
    uniform_float(value.constant(ir)?)
}
