//! The `constraint` and `length` options of a type's or attribute's parameters.

use super::{
    AttrClass, AttrConstraint, AttrHandle, Attribute, Class, Context, Property, Type, TypeClass,
    TypeConstraint, TypeHandle,
};
use crate::{Result, bail, ensure};
use std::ops::{Bound, RangeBounds};

/// A parameter that a constraint of class `K` can judge.
#[diagnostic::on_unimplemented(
    message = "a parameter of type `{Self}` cannot have a `constraint`",
    label = "not a type, an attribute, a number or a string",
    note = "check it in `impl Verify`, with the option `verify`"
)]
pub trait Constrained<'c, K: Class> {
    /// The type or attribute that stands for the value.
    fn subject(&self, ctx: &'c Context) -> K::Handle<'c>;
}

#[diagnostic::do_not_recommend]
impl<'c, T: TypeHandle<'c>> Constrained<'c, TypeClass> for T {
    fn subject(&self, _: &'c Context) -> Type<'c> {
        self.as_type()
    }
}

#[diagnostic::do_not_recommend]
impl<'c, T: AttrHandle<'c>> Constrained<'c, AttrClass> for T {
    fn subject(&self, _: &'c Context) -> Attribute<'c> {
        self.as_attr()
    }
}

macro_rules! in_attribute_form {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c> Constrained<'c, AttrClass> for $ty {
            fn subject(&self, ctx: &'c Context) -> Attribute<'c> {
                self.to_attr(ctx)
            }
        }
    )*};
}

in_attribute_form!(i8, i16, i32, i64, f32, f64, bool, &'c str);

/// A constraint on types or on attributes, as `K` says.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a constraint for this parameter",
    label = "not a set of what the parameter holds",
    note = "a type takes a type constraint, such as `AnyFloat`; an attribute, a number or a string takes an attribute constraint, such as `Positive`"
)]
pub trait ConstraintOn<K: Class> {
    /// Checks the parameter `name`.
    fn check(subject: K::Handle<'_>, name: &str) -> Result;
}

#[diagnostic::do_not_recommend]
impl<C: TypeConstraint> ConstraintOn<TypeClass> for C {
    fn check(ty: Type<'_>, name: &str) -> Result {
        ensure!(C::matches(ty), "the parameter `{name}` must be {}, not `{ty}`", C::describe());
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint> ConstraintOn<AttrClass> for C {
    fn check(attr: Attribute<'_>, name: &str) -> Result {
        ensure!(C::matches(attr), "the parameter `{name}` must be {}, not `{attr}`", C::describe());
        Ok(())
    }
}

/// A parameter, or an item of one, that is about to be checked. It fixes the class before the
/// constraint is looked at, so that the constraint is blamed when the two disagree.
pub struct ParameterValue<'c, K: Class>(K::Handle<'c>);

impl<'c, K: Class> ParameterValue<'c, K> {
    /// The type or attribute that stands for `value`.
    pub fn of(value: impl Constrained<'c, K>, ctx: &'c Context) -> Self {
        Self(value.subject(ctx))
    }

    /// Checks the parameter `name` against the constraint `C`.
    pub fn check<C: ConstraintOn<K>>(self, name: &str) -> Result {
        C::check(self.0, name)
    }
}

/// Checks the number of items of a parameter.
pub fn check_length(len: usize, allowed: impl RangeBounds<usize>, name: &str) -> Result {
    if allowed.contains(&len) {
        return Ok(());
    }
    let least = match allowed.start_bound() {
        Bound::Included(&least) => least,
        Bound::Excluded(&below) => below.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let most = match allowed.end_bound() {
        Bound::Included(&most) => most,
        Bound::Excluded(&above) => above.saturating_sub(1),
        Bound::Unbounded => usize::MAX,
    };
    let (bound, count) = match len < least {
        _ if least == most => ("", least),
        true => ("at least ", least),
        false => ("at most ", most),
    };
    let plural = if count == 1 { "" } else { "s" };
    bail!("the parameter `{name}` must have {bound}{count} item{plural}, not {len}")
}
