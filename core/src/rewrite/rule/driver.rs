//! The two rewriters that a rule runs with.

use super::matching::List;
use crate::Type;
use crate::conversion::ConversionRewriter;
use crate::ir::{Builder, Ir, Op, Value};
use std::fmt;

/// What differs between a plain rewrite and a conversion.
pub trait Driver<'c> {
    /// The IR.
    fn ir(&self) -> &Ir<'c>;

    /// The IR, for building.
    fn ir_mut(&mut self) -> &mut Ir<'c>;

    /// Appends what a value that was there before the rule has become.
    fn convert_value(&mut self, value: Value, converted: &mut List<Value>);

    /// Appends what a type becomes.
    fn convert_type(&self, ty: Type<'c>, converted: &mut List<Type<'c>>);

    /// Replaces the matched op.
    fn replace(&mut self, op: Op, values: &[Value]);

    /// Says why a rule that has matched does not apply.
    fn explain(&mut self, why: fmt::Arguments<'_>);
}

impl<'c> Driver<'c> for Builder<'_, 'c> {
    #[inline(always)]
    fn ir(&self) -> &Ir<'c> {
        self
    }

    fn ir_mut(&mut self) -> &mut Ir<'c> {
        self
    }

    fn convert_value(&mut self, value: Value, converted: &mut List<Value>) {
        converted.push(value);
    }

    fn convert_type(&self, ty: Type<'c>, converted: &mut List<Type<'c>>) {
        converted.push(ty);
    }

    fn replace(&mut self, op: Op, values: &[Value]) {
        self.replace_op(op, values);
    }

    fn explain(&mut self, why: fmt::Arguments<'_>) {
        self.decline::<()>(why);
    }
}

impl<'c> Driver<'c> for ConversionRewriter<'_, 'c> {
    #[inline(always)]
    fn ir(&self) -> &Ir<'c> {
        self
    }

    fn ir_mut(&mut self) -> &mut Ir<'c> {
        self
    }

    fn convert_value(&mut self, value: Value, converted: &mut List<Value>) {
        converted.extend(self.converted_parts(value));
    }

    fn convert_type(&self, ty: Type<'c>, converted: &mut List<Type<'c>>) {
        converted.extend(self.types().convert_all([ty]));
    }

    fn replace(&mut self, op: Op, values: &[Value]) {
        self.replace_op(op, values);
    }

    fn explain(&mut self, why: fmt::Arguments<'_>) {
        self.decline::<()>(why);
    }
}
