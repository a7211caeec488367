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

/// The known name that `unknown` may have been meant for: a misspelling, or a longer form.
pub fn nearest<'k>(unknown: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let distance =
        |name: &str| strsim::damerau_levenshtein(&unknown.to_lowercase(), &name.to_lowercase());
    let is_near = |name: &&str| {
        let shared = name.chars().zip(unknown.chars()).take_while(|(a, b)| a == b).count();
        distance(name) <= unknown.len().max(name.len()).div_ceil(3)
            || shared >= 4 && shared + 1 >= name.len()
    };
    known.filter(is_near).min_by_key(|name| distance(name))
}

/// The end of a message about an unknown name: the nearest known one, or else all of them.
pub fn suggestion<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    match (nearest(unknown, names.iter().copied()), &names[..]) {
        (Some(nearest), _) => format!("; did you mean `{nearest}`?"),
        (None, []) => String::new(),
        (None, [only]) => format!("; expected `{only}`"),
        (None, _) => format!("; expected one of `{}`", names.join("`, `")),
    }
}

/// Reports the attributes of a field that would otherwise vanish with it, unread.
pub fn reject_stray_attributes(errors: &Errors, attrs: &[syn::Attribute]) {
    const HARMLESS: [&str; 7] = ["doc", "allow", "expect", "warn", "deny", "forbid", "deprecated"];
    for name in attrs.iter().filter_map(|attr| attr.path().get_ident()) {
        if !HARMLESS.iter().any(|harmless| name == harmless) {
            let message = format!("`#[{name}]` means nothing here: options go in `#[field(...)]`");
            errors.at(name.span(), message);
        }
    }
}
