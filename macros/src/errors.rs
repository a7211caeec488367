//! Collects mistakes, so that all of them are reported at once.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use std::cell::RefCell;
use std::fmt::Display;

#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub fn at(&self, span: Span, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new(span, message));
    }

    pub fn on(&self, tokens: impl ToTokens, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new_spanned(tokens, message));
    }

    pub fn ok<T>(&self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.borrow_mut().push(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// The errors, followed by whatever could be generated in spite of them.
    pub fn finish(self, generated: TokenStream) -> TokenStream {
        let errors = self.0.into_inner().into_iter().map(syn::Error::into_compile_error);
        errors.chain([generated]).collect()
    }
}

/// The end of a message about an unknown name: the nearest known one, or else all of them.
pub fn suggestion<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let names = known.iter().map(AsRef::as_ref);
    let distance =
        |name: &str| strsim::damerau_levenshtein(&unknown.to_lowercase(), &name.to_lowercase());
    let is_near = |name: &&str| distance(name) <= unknown.len().max(name.len()).div_ceil(3);
    match names.clone().filter(is_near).min_by_key(|name| distance(name)) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if known.is_empty() => String::new(),
        None => format!("; expected one of `{}`", names.collect::<Vec<_>>().join("`, `")),
    }
}
