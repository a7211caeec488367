//! The procedural macros of dialekt. Use them through the `dialekt` crate, which re-exports them.
//!
//! Each macro parses into a model, validates it, and expands to data and thin glue; the logic
//! lives in `dialekt`. Mistakes are collected and reported together, and the user's item stays
//! defined.

/// `quote!` with hygiene, so that our locals never meet the user's names.
macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod conditional;
mod dialect;
mod entity;
mod errors;
mod format;
mod interface;
mod model;
mod names;
mod op;
mod options;
mod pass;
mod rules;
mod storage;
#[cfg(test)]
mod tests;
mod types;

use proc_macro::TokenStream;

/// Makes a struct a kind of uniqued storage: generates its key, hash, equality and construction.
///
/// The key is the fields, borrowed: a tuple of them, or the one field alone. The struct may have one
/// lifetime, the uniquer's.
///
/// ```
/// use dialekt::storage::{Storage, StorageUniquer};
/// use std::sync::OnceLock;
///
/// #[derive(Storage)]
/// struct Word<'u> {
///     letters: &'u str,
///     weight: f32,
///     #[storage(skip)]
///     shouted: OnceLock<String>,
/// }
///
/// let uniquer = StorageUniquer::new();
/// assert!(uniquer.get::<Word>(("hi", 0.0)) == uniquer.get::<Word>(("hi", 0.0)));
/// assert!(uniquer.get::<Word>(("hi", 0.0)) != uniquer.get::<Word>(("hi", -0.0)));
/// ```
///
/// `#[storage(...)]` takes `skip`, `owned` and `with` on a field, and `key`, `hash`, `eq` and
/// `construct` on the struct. The manual's page on storage describes them.
#[proc_macro_derive(Storage, attributes(storage))]
pub fn derive_storage(input: TokenStream) -> TokenStream {
    storage::derive_storage(input.into()).into()
}

/// Lets a struct or enum be part of a key.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[derive(Clone, Copy, Field)]
/// pub struct Member<'c> {
///     name: &'c str,
///     ty: Type<'c>,
/// }
/// ```
///
/// A value that is `Copy` is its own key. One that owns memory, or has `#[storage(by_ref)]`, is
/// looked up by reference.
#[proc_macro_derive(Field, attributes(storage))]
pub fn derive_field(input: TokenStream) -> TokenStream {
    storage::derive_field(input.into()).into()
}

/// Defines a type. The struct becomes a `Copy` handle with `get`, `get_checked` and an accessor for
/// each field.
///
/// ```
/// use dialekt::prelude::*;
///
/// /// A polynomial of bounded degree.
/// #[type_def(format = "`<` $degree `>`")]
/// pub struct PolyType<'c> {
///     degree: u32,
/// }
///
/// dialect! { pub Poly("poly") { types: [PolyType] } }
///
/// let ctx = Context::new();
/// assert_eq!(PolyType::get(&ctx, 3).to_string(), "!poly.poly<3>");
/// ```
///
/// Its options are `mnemonic`, `format`, `syntax`, `verify`, `interfaces`, `markers`,
/// `rename_all`, `context`, `get`, `view`, `manual` and `crate`, and `default`, `constraint`,
/// `length`, `name` and `private` on a field. The manual's page on types and attributes describes them.
#[proc_macro_attribute]
pub fn type_def(options: TokenStream, item: TokenStream) -> TokenStream {
    entity::expand(entity::Class::Type, options.into(), item.into()).into()
}

/// Defines an attribute, from a struct as [`macro@type_def`] does, or from an enum.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[attr_def(format = "`<` `[` $values `]` `>`")]
/// pub struct CoeffsAttr<'c> {
///     values: &'c [i64],
/// }
///
/// /// Stays a plain enum. `ModeAttr` is the attribute that holds one.
/// #[attr_def]
/// pub enum Mode {
///     Wrap,
///     Saturate,
/// }
///
/// dialect! { pub Poly("poly") { attrs: [CoeffsAttr, ModeAttr] } }
///
/// let ctx = Context::new();
/// assert_eq!(CoeffsAttr::get(&ctx, &[1, 2]).values(), [1, 2]);
/// assert_eq!(ModeAttr::get(&ctx, Mode::Wrap).to_string(), "#poly.mode<wrap>");
/// ```
///
/// It has the options of `type_def`, and `own_type`; an enum also has `flags`, `separator`,
/// `quoted`, `verbatim` and `integer`. The manual's page on types and attributes describes them.
#[proc_macro_attribute]
pub fn attr_def(options: TokenStream, item: TokenStream) -> TokenStream {
    entity::expand(entity::Class::Attribute, options.into(), item.into()).into()
}

/// Defines an operation. The struct becomes a `Copy` handle with accessors, setters and a builder,
/// and the op gets a verifier, a parser and a printer.
///
/// A field is an `Operand<C>`, an `Output<C>`, a `Region` or a `Successor`, maybe in an `Option` or
/// a `Vec`; any other type is an inherent attribute.
///
/// ```
/// use dialekt::prelude::*;
///
/// /// Rotates the bits of an integer.
/// #[op(
///     format = "$value `by` $amount attr-dict `:` type($value)",
///     traits(Pure, SameOperandsAndResultType)
/// )]
/// pub struct RotateOp<'c> {
///     value: Operand<SignlessInteger>,
///     amount: i32,
///     rotated: Output<SignlessInteger>,
/// }
///
/// dialect! { pub Bits("bits") { ops: [RotateOp] } }
///
/// fn swap_halves(builder: &mut Builder<'_, '_>, word: Value) -> Value {
///     RotateOp::build(builder, word, 16).rotated(builder)
/// }
/// ```
///
/// Its options are `mnemonic`, `shape`, `format`, `syntax`, `traits`, `interfaces`, `verify`,
/// `infer`, `compatible`, `fold`, `constant`, `patterns`, `rename_all`, `result_name`,
/// `default_dialect`, `build` and `crate`. The manual's pages on operations and formats describe
/// them, and the options of `#[field(...)]`.
#[proc_macro_attribute]
pub fn op(options: TokenStream, item: TokenStream) -> TokenStream {
    op::expand(options.into(), item.into()).into()
}

/// Declares the fields and options that several ops have in common, as a base class does in ODS.
/// The struct becomes a handle that any op of the shape casts to.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[op_shape(
///     format = "$lhs `,` $rhs attr-dict `:` type($result)",
///     traits(Pure, SameOperandsAndResultType)
/// )]
/// pub struct Binary<'c, T> {
///     lhs: Operand<T>,
///     rhs: Operand<T>,
///     result: Output<T>,
/// }
///
/// /// The sum.
/// #[op(shape = Binary<SignlessInteger>, traits(Commutative))]
/// pub struct AddOp<'c>;
///
/// dialect! { pub Calc("calc") { ops: [AddOp] } }
/// ```
///
/// It has the options of [`macro@op`] but `mnemonic`, and also `prefix` and `shared`. The manual's
/// page on op shapes describes them.
#[proc_macro_attribute]
pub fn op_shape(options: TokenStream, item: TokenStream) -> TokenStream {
    op::expand_shape(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn resume_op(input: TokenStream) -> TokenStream {
    op::resume(input.into()).into()
}

/// Makes a trait an interface for `type`s, `attr`s, `op`s or `dialect`s, and adds the handle
/// `AnyName` that an untyped handle casts to.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[interface(op)]
/// pub trait Costed<'c> {
///     fn cycles(self, ir: &Ir<'c>) -> u32;
/// }
///
/// fn total(ir: &Ir<'_>, root: Op) -> u32 {
///     let costed = root.descendants(ir).filter_map(|op| op.dyn_cast::<AnyCosted>(ir));
///     costed.map(|op| op.cycles(ir)).sum()
/// }
/// ```
///
/// An entity implements the trait, and lists it under `interfaces(...)`. The other options are
/// `handle`, `verify` and `crate`. An interface may have others as supertraits, and methods without
/// `self`.
#[proc_macro_attribute]
pub fn interface(options: TokenStream, item: TokenStream) -> TokenStream {
    interface::expand(options.into(), item.into()).into()
}

/// Lets a newtype implement interfaces on behalf of the entity that it wraps, so that a crate that
/// owns neither can attach one to the other.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[derive(Clone, Copy, Model)]
/// struct TupleInVectors<'c>(TupleType<'c>);
///
/// impl<'c> VectorElement<'c> for TupleInVectors<'c> {}
///
/// let ctx = Context::new();
/// ctx.attach_interface::<AnyVectorElement, TupleInVectors>();
/// assert!(Type::parse(&ctx, "vector<2xtuple<i1>>").is_ok());
/// ```
#[proc_macro_derive(Model, attributes(model))]
pub fn derive_model(input: TokenStream) -> TokenStream {
    model::derive(input.into()).into()
}

/// Defines a dialect, with `group` a part of its lists, or with `extends` more members of another
/// crate's. It is the only registration.
///
/// ```
/// use dialekt::prelude::*;
///
/// #[type_def]
/// pub struct TokenType<'c>;
///
/// #[op(format = "attr-dict")]
/// pub struct StartOp<'c> {
///     token: Output<TokenType<'c>>,
/// }
///
/// dialect! {
///     /// Ordering of asynchronous work.
///     pub Flow("flow") { types: [TokenType], ops: [StartOp] }
/// }
/// ```
///
/// Its keys are `types`, `attrs`, `ops`, `groups`, `interfaces`, `depends_on`, `constants`,
/// `materialize`, `on_load`, `unknown_ops`, `syntax`, `version`, `upgrade` and `crate`. The manual's
/// page on dialects describes them.
#[proc_macro]
pub fn dialect(input: TokenStream) -> TokenStream {
    dialect::expand(input.into()).into()
}

#[doc = include_str!("rules/README.md")]
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    rules::expand(input.into()).into()
}

#[doc = include_str!("pass/README.md")]
#[proc_macro_attribute]
pub fn pass(options: TokenStream, item: TokenStream) -> TokenStream {
    pass::expand(options.into(), item.into()).into()
}

/// Makes an enum without fields a choice for an option of a [`macro@pass`]. Its variants are spelt
/// in kebab-case.
#[proc_macro_derive(PassOption, attributes(option))]
pub fn derive_pass_option(item: TokenStream) -> TokenStream {
    pass::derive_option(item.into()).into()
}
