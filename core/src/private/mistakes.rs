//! Traits and constants that turn a mistake in a definition into one clear error.
//!
//! The compiler shows identical errors once, so generated code names each of these traits in the
//! same way wherever it needs it. Their blanket impls are not recommended, which keeps long lists
//! of implementers out of the messages.

use crate::context::{
    AttrClass, AttrConstraint, Cast, Dialect, DialectBuilder, DialectLink, EntityDef, EntityKind,
    FixedType, InDialect, Property, TypeClass,
};
use crate::ir::{Ir, Op};
use crate::op::glue::{optional_property, property, property_field, property_syntax};
use crate::op::traits::ConstantLike;
use crate::op::{AttrCheck, OpDef, OpKind, OpTrait, PropertyField, PropertySyntax, TraitDef};
use crate::storage::Field;
use crate::{Attribute, Context, Type};

/// The macros implement it for each hook that their options ask for.
pub trait Declares<Option> {}

/// Supertraits of the hooks, so that a hook which nothing would call does not compile.
macro_rules! declarations {
    ($($name:ident $option:ident $message:tt $note:tt;)*) => {$(
        /// An option, for [`Declares`].
        pub enum $option {}

        /// Holds if the definition has the option.
        #[diagnostic::on_unimplemented(message = $message, label = "this would never be called", note = $note)]
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl<T: Declares<$option>> $name for T {}
    )*};
}

declarations! {
    DeclaresVerify VerifyOption "`{Self}` is not declared with `verify`"
        "add `verify` to the options of its definition";
    DeclaresInfer InferOption "`{Self}` is not declared with `infer`"
        "add `infer` to the options of its `#[op]`";
    DeclaresSyntax SyntaxOption "`{Self}` is not declared with `syntax`"
        "add `syntax` to the options of its definition, in place of any `format`";
}

/// The constraint of a field whose type nothing else gives.
#[diagnostic::on_unimplemented(
    message = "the type of this field is neither parsed nor inferred",
    label = "this allows more than one type",
    note = "add `type($name)` to the format, or tie it to another field with `#[field(same_as = other)]`"
)]
pub trait ImpliedType {
    /// Makes the one type.
    const BUILD: fn(&Context) -> Type<'_>;
}

#[diagnostic::do_not_recommend]
impl<C: FixedType> ImpliedType for C {
    const BUILD: fn(&Context) -> Type<'_> = C::build;
}

/// What an op does with a field that is an attribute.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of an op",
    label = "not an operand, result, region, successor or attribute",
    note = "an operand is `Operand<T>` and a result `Output<T>`, where `T` is a type or a constraint",
    note = "an attribute is a handle such as `StringAttr<'c>`, an `#[attr_def]` enum, a number, `bool`, `&'c str`, a type, or a slice of these",
    note = "a value type of your own needs `Field` and `Property`",
    note = "if the type is an alias of an operand, a result, a region or an `Option`, say what it stands for, as in `#[field(is = Operand)]` or `#[field(is = Option<_>)]`"
)]
pub trait OpAttribute<'c>: Sized {
    /// How a format reads and writes it.
    const SYNTAX: Option<PropertySyntax>;
    /// The description of a required attribute.
    const FIELD: PropertyField;

    /// The value in a slot.
    fn read(ir: &Ir<'c>, op: Op, slot: usize) -> Self;

    /// The value in a slot, if it is set.
    fn read_optional(ir: &Ir<'c>, op: Op, slot: usize) -> Option<Self>;

    /// The attribute form.
    fn into_attr(self, ctx: &'c Context) -> Attribute<'c>;

    /// The content of a slot.
    #[inline]
    fn to_slot(ctx: &'c Context, value: Option<Self>) -> Option<Attribute<'c>> {
        value.map(|value| value.into_attr(ctx))
    }
}

#[diagnostic::do_not_recommend]
impl<'c, P: Property<'c> + Field> OpAttribute<'c> for P
where
    for<'x> P::At<'x>: Property<'x>,
{
    const SYNTAX: Option<PropertySyntax> = property_syntax::<P>();
    const FIELD: PropertyField = property_field::<P>();

    #[inline]
    #[track_caller]
    fn read(ir: &Ir<'c>, op: Op, slot: usize) -> Self {
        property(ir, op, slot)
    }

    #[inline]
    #[track_caller]
    fn read_optional(ir: &Ir<'c>, op: Op, slot: usize) -> Option<Self> {
        optional_property(ir, op, slot)
    }

    #[inline]
    fn into_attr(self, ctx: &'c Context) -> Attribute<'c> {
        self.to_attr(ctx)
    }
}

/// The `constraint` of an op's attribute.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an attribute or an attribute constraint",
    label = "not a set of attributes",
    note = "define an attribute with `#[attr_def]`, or a constraint with `attr_constraint!`"
)]
pub trait AttrFieldConstraint {
    /// The constraint as data.
    const CHECK: Option<AttrCheck>;
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint> AttrFieldConstraint for C {
    const CHECK: Option<AttrCheck> = Some(AttrCheck { matches: C::matches, describe: C::describe });
}

/// The handle that a view narrows.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the base of this view",
    label = "not a handle of `{Untyped}`",
    note = "`#[type_def(view = ...)]` wraps a type, and `#[attr_def(view = ...)]` an attribute"
)]
pub trait ViewBase<Untyped>: Sized {
    /// The untyped handle.
    fn widen(self) -> Untyped;

    /// The base, if it passes the view's test.
    fn narrow(untyped: Untyped, test: impl FnOnce(Self) -> bool) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<Untyped, B: Cast<Untyped> + Into<Untyped>> ViewBase<Untyped> for B {
    #[inline(always)]
    fn widen(self) -> Untyped {
        self.into()
    }

    #[inline(always)]
    fn narrow(untyped: Untyped, test: impl FnOnce(Self) -> bool) -> Option<Self> {
        B::cast_from(untyped).filter(|&base| test(base))
    }
}

/// Equality of types as a trait, whose failure is reported in the words of the trait that needs it.
pub trait Is<T> {}

impl<T> Is<T> for T {}

macro_rules! listings {
    ($($name:ident $class:ident $message:tt $label:tt $($note:literal)*;)*) => {$(
        /// An entry of a list in `dialect!`.
        #[diagnostic::on_unimplemented(message = $message, label = $label, $(note = $note),*)]
        pub trait $name {
            /// Its description.
            const DEF: &'static EntityDef;
            /// Its name within its dialect.
            const MNEMONIC: &'static str;
        }

        #[diagnostic::do_not_recommend]
        impl<E: EntityKind<Class: Is<$class>>> $name for E {
            const DEF: &'static EntityDef = E::DEF;
            const MNEMONIC: &'static str = E::MNEMONIC;
        }
    )*};
}

listings! {
    ListedType TypeClass "`{Self}` cannot be listed under `types`" "not defined with `#[type_def]`"
        "attributes go under `attrs` and ops under `ops`; a view is not listed, only its base";
    ListedAttr AttrClass "`{Self}` cannot be listed under `attrs`" "not defined with `#[attr_def]`"
        "an enum with the option `integer` has no attribute of its own, and is not listed"
        "types go under `types` and ops under `ops`; a view is not listed, only its base";
}

/// What `fn(&'static ()) -> T` returns. It names a `T` that may or may not have a lifetime.
pub trait Returns {
    /// `T`, with any lifetime as `'static`.
    type Output;
}

impl<T> Returns for fn(&'static ()) -> T {
    type Output = T;
}

/// An entry of `ops` or `constants`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed as an op",
    label = "not defined with `#[op]`",
    note = "types go under `types` and attributes under `attrs`"
)]
pub trait ListedOp {
    /// Its description.
    const DEF: &'static OpDef;
    /// Its name within its dialect.
    const MNEMONIC: &'static str;
}

#[diagnostic::do_not_recommend]
impl<O: OpKind> ListedOp for O {
    const DEF: &'static OpDef = O::DEF;
    const MNEMONIC: &'static str = O::MNEMONIC;
}

/// What a `dialect!` has listed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not part of a dialect",
    label = "missing from `dialect!`",
    note = "list it under `types`, `attrs`, `ops` or `groups` in your `dialect!`"
)]
pub trait Member {
    /// The dialect.
    const DIALECT: DialectLink;
}

#[diagnostic::do_not_recommend]
impl<T: InDialect> Member for T {
    const DIALECT: DialectLink = T::DIALECT;
}

/// Like [`InDialect`], for `fn(&'static ()) -> Entry` where the entry may be an enum. `Place` is a
/// type of the dialect's crate, which the impl needs.
pub trait ListedIn<Place> {
    /// The dialect.
    const DIALECT: DialectLink;
}

/// A type or attribute that a `dialect!` has listed, itself or as `Entry`. `How` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not part of a dialect",
    label = "missing from `dialect!`",
    note = "list it under `types` or `attrs` in your `dialect!`"
)]
pub trait EntityMember<Entry, How> {
    /// The dialect.
    const DIALECT: DialectLink;
}

#[diagnostic::do_not_recommend]
impl<T: InDialect, Entry> EntityMember<Entry, ()> for T {
    const DIALECT: DialectLink = T::DIALECT;
}

#[diagnostic::do_not_recommend]
impl<T, Entry, Place> EntityMember<Entry, (Place,)> for T
where
    fn(&'static ()) -> Entry: ListedIn<Place>,
{
    const DIALECT: DialectLink = <fn(&'static ()) -> Entry as ListedIn<Place>>::DIALECT;
}

/// An entry of `depends_on`, or the base of an extension.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dialect",
    label = "not defined with `dialect!`"
)]
pub trait Dependency {
    /// The dialect.
    const LINK: DialectLink;
    /// The mnemonics of each of its groups.
    const MNEMONICS: &'static [super::Mnemonics];

    /// Makes it load with `dialect`.
    fn add_to(dialect: &mut DialectBuilder);
}

#[diagnostic::do_not_recommend]
impl<D: Dialect> Dependency for D {
    const LINK: DialectLink = DialectLink::to::<D>();
    const MNEMONICS: &'static [super::Mnemonics] = D::GROUP_MNEMONICS;

    fn add_to(dialect: &mut DialectBuilder) {
        dialect.depend_on::<D>();
    }
}

/// Whether an op can be an entry of `constants`.
pub const fn is_constant_like(def: &OpDef) -> bool {
    const fn is_among(mut traits: &[TraitDef]) -> bool {
        while let [first, rest @ ..] = traits {
            if first.flag == ConstantLike::FLAG || is_among(first.implies) {
                return true;
            }
            traits = rest;
        }
        false
    }
    is_among(def.traits)
}

/// Fixes the type of a default value.
#[inline(always)]
pub fn default_of<T>(value: T) -> T {
    value
}

/// Runs the test of a constraint.
#[inline(always)]
pub fn passes<T>(subject: T, test: impl FnOnce(T) -> bool) -> bool {
    test(subject)
}

/// `Iterator::collect`, which is not in scope without the prelude.
#[inline]
pub fn collect<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect()
}
