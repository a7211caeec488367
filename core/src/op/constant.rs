//! The values of constant ops, and making such an op for a value.

use super::{OpDef, OpName};
use crate::builtin::{DictionaryAttr, NamedAttribute, StringAttr};
use crate::ir::{Builder, InsertPoint, Ir, Op, OpState};
use crate::{Attribute, Context, Type};

/// The one key of the value that an op without attributes has if it names none.
const STAND_IN: &str = "dialekt.constant_op";

/// The value of the constant op `name`, which has no attributes. By default, it is one that no
/// other op has.
pub(super) fn value_of_kind<'c>(ctx: &'c Context, name: &str, def: &OpDef) -> Attribute<'c> {
    let stand_in =
        || DictionaryAttr::get(ctx, &[NamedAttribute::new(STAND_IN, StringAttr::get(ctx, name))]);
    def.constant.map_or_else(|| stand_in().into(), |value| value(ctx))
}

fn is_stand_in(value: Attribute<'_>) -> bool {
    value.dyn_cast::<DictionaryAttr<'_>>().is_some_and(|entries| entries.lookup(STAND_IN).is_some())
}

impl Op {
    /// The value of a [`ConstantLike`](super::traits::ConstantLike) op: its first inherent
    /// attribute, or if it has none, the value that all ops of its kind have. An op that was defined
    /// at run time gives its attribute `value`.
    #[inline]
    pub fn constant_value<'c>(self, ir: &Ir<'c>) -> Option<Attribute<'c>> {
        match self.properties(ir).first() {
            Some(&first) => first,
            None => self.name(ir).constant_value().or_else(|| self.attr(ir, "value")),
        }
    }
}

/// Builds the constant op `def` with this value and type, if it accepts them.
pub fn materialize_as<'c>(
    builder: &mut Builder<'_, 'c>,
    def: &'static OpDef,
    value: Attribute<'c>,
    ty: Type<'c>,
) -> Option<Op> {
    let name = || OpName::of_def(builder.context(), def);
    let takes_value = match def.properties.first() {
        Some(field) => (field.matches)(value) && !is_stand_in(value),
        None => name().constant_value() == Some(value),
    };
    if !takes_value || !(def.results.first()?.matches)(ty) {
        return None;
    }
    let mut state = OpState::new(name());
    if let Some(slot) = state.properties.first_mut() {
        *slot = Some(value);
    }
    state.types.push(ty);
    let op = builder.at(InsertPoint::Detached).insert(&state);
    if super::verify_op(builder, op).is_err() {
        builder.erase(op);
        return None;
    }
    let point = builder.point();
    builder.move_op(op, point);
    Some(op)
}
