//! `#[pass]` and `#[derive(PassOption)]`.

mod choice;
mod expand;
mod model;

pub use choice::derive_option;

use crate::errors::Errors;
use proc_macro2::TokenStream;
use quote::ToTokens;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let Ok(mut parsed) = syn::parse2::<syn::ItemStruct>(item.clone()) else {
        errors.at(proc_macro2::Span::call_site(), "`#[pass]` goes on a struct");
        return errors.finish(item);
    };
    let generated = model::Pass::parse(&errors, options, &mut parsed).map(|pass| pass.expand());
    errors.finish([parsed.into_token_stream(), generated.unwrap_or_default()].into_iter().collect())
}

/// Reports a name that the text of a pipeline could not spell.
fn check_name(errors: &Errors, name: &syn::LitStr) {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.$".contains(c);
    if name.value().is_empty()
        || name.value().starts_with('-')
        || !name.value().chars().all(is_allowed)
    {
        errors.on(
            name,
            "this name may have only letters, digits and `-_.$`, and no `-` at its start",
        );
    }
}

/// The given name, or else `ident` in kebab-case.
fn name_or(errors: &Errors, given: Option<syn::LitStr>, ident: &str) -> String {
    given
        .inspect(|name| check_name(errors, name))
        .map_or_else(|| heck::ToKebabCase::to_kebab_case(ident), |name| name.value())
}
