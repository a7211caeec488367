//! What builders and setters take for an operand.

use super::OpKind;
use crate::ir::{Builder, Ir, Value};

/// An op that always has exactly one result. `#[op]` implements it.
pub trait OneResult: OpKind {}

/// A value, or an op that has exactly one result and stands for it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand",
    label = "not a value, or an op with exactly one result",
    note = "take a result of any other op with its accessor, or with `op.result(ir, index)`"
)]
pub trait AsValue: Copy {
    /// The value.
    fn as_value(self, ir: &Ir<'_>) -> Value;
}

impl AsValue for Value {
    #[inline(always)]
    fn as_value(self, _: &Ir<'_>) -> Value {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: OneResult> AsValue for T {
    #[inline]
    #[track_caller]
    fn as_value(self, ir: &Ir<'_>) -> Value {
        self.result(ir, 0)
    }
}

/// What a builder takes for an operand: an [`AsValue`], or what `NameOp::builder` returns for an op
/// with one result, which is then built first. So `AddOp::build(b, x, MulOp::builder(y, z))` nests.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand",
    label = "not a value, or an op with exactly one result",
    note = "take a result of any other op with its accessor, or with `op.result(ir, index)`"
)]
pub trait IntoValue<'c> {
    /// The value, after building what defines it if need be.
    fn into_value(self, builder: &mut Builder<'_, 'c>) -> Value;
}

#[diagnostic::do_not_recommend]
impl<'c, T: AsValue> IntoValue<'c> for T {
    #[inline(always)]
    #[track_caller]
    fn into_value(self, builder: &mut Builder<'_, 'c>) -> Value {
        self.as_value(builder)
    }
}

/// An op that a closure has yet to build.
#[must_use = "nothing is made until `build` is called"]
pub struct Unbuilt<F>(F);

impl<F> Unbuilt<F> {
    /// Wraps a builder of your own, so that it nests as the generated ones do.
    #[inline]
    pub fn new<'c, T>(build: F) -> Self
    where
        F: FnOnce(&mut Builder<'_, 'c>) -> T,
    {
        Self(build)
    }

    /// Makes the op at the builder's insertion point.
    #[inline]
    pub fn build<'c, T>(self, builder: &mut Builder<'_, 'c>) -> T
    where
        F: FnOnce(&mut Builder<'_, 'c>) -> T,
    {
        self.0(builder)
    }
}

#[diagnostic::do_not_recommend]
impl<'c, T: AsValue, F: FnOnce(&mut Builder<'_, 'c>) -> T> IntoValue<'c> for Unbuilt<F> {
    #[inline]
    fn into_value(self, builder: &mut Builder<'_, 'c>) -> Value {
        self.build(builder).as_value(builder)
    }
}
