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
mod storage;
mod types;

use proc_macro::TokenStream;

/// Makes a struct a kind of uniqued storage.
#[proc_macro_derive(Storage, attributes(storage))]
pub fn derive_storage(input: TokenStream) -> TokenStream {
    storage::derive_storage(input.into()).into()
}

/// Lets a struct or enum be part of a key.
#[proc_macro_derive(Field, attributes(storage))]
pub fn derive_field(input: TokenStream) -> TokenStream {
    storage::derive_field(input.into()).into()
}

/// Defines a type.
#[proc_macro_attribute]
pub fn type_def(options: TokenStream, item: TokenStream) -> TokenStream {
    entity::expand(entity::Class::Type, options.into(), item.into()).into()
}

/// Defines an attribute.
#[proc_macro_attribute]
pub fn attr_def(options: TokenStream, item: TokenStream) -> TokenStream {
    entity::expand(entity::Class::Attribute, options.into(), item.into()).into()
}

/// Defines an operation.
#[proc_macro_attribute]
pub fn op(options: TokenStream, item: TokenStream) -> TokenStream {
    op::expand(options.into(), item.into()).into()
}

/// Makes a trait an interface.
#[proc_macro_attribute]
pub fn interface(options: TokenStream, item: TokenStream) -> TokenStream {
    interface::expand(options.into(), item.into()).into()
}

/// Makes a newtype of an entity stand in for it as the implementer of interfaces.
#[proc_macro_derive(Model, attributes(model))]
pub fn derive_model(input: TokenStream) -> TokenStream {
    model::derive(input.into()).into()
}

/// Defines a dialect, or a group of its entities.
#[proc_macro]
pub fn dialect(input: TokenStream) -> TokenStream {
    dialect::expand(input.into()).into()
}
