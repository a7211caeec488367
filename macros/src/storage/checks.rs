//! Has the compiler check the fields so that each mistake is reported once, where it is. Soundness
//! never depends on this: the traits demand the same of the struct as a whole.

use super::{Role, Shape, StorageField};
use crate::types;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;

/// A constant of checks, and the types that depend on it: see the runtime's `storage::checks`.
pub struct Gate {
    /// `alias<T>` is `T` if the checks pass.
    alias: &'static str,
    checks: Vec<TokenStream>,
}

impl Gate {
    /// Checks that the key fields implement `Field`. Its alias is `__Key`.
    pub fn keys(shape: &Shape, fields: &[&StorageField]) -> Self {
        let is_checked =
            |field: &&&StorageField| matches!(field.role, Role::Key { is_checked: true, .. });
        let check = |field: &&StorageField| {
            let adapter = field.adapter(shape.lifetime.as_ref());
            quote_spanned!(field.ty.span()=> __d::checks::is_field::<#adapter>();)
        };
        Self { alias: "__Key", checks: fields.iter().filter(is_checked).map(check).collect() }
    }

    /// Checks that the fields of arbitrary types are `Send + Sync`.
    pub fn threads(shape: &Shape, fields: &[StorageField], has_own_key: bool) -> Self {
        let is_unit = |field: &StorageField| types::spelling(&field.ty) == "()";
        let is_arbitrary = |field: &&StorageField| has_own_key || !field.is_own_adapter();
        let check = |field: &StorageField| {
            let ty = types::replace_lifetime(&field.ty, shape.lifetime.as_ref(), "static");
            quote_spanned!(field.ty.span()=> __d::checks::is_shareable::<#ty>();)
        };
        let checked = fields
            .iter()
            .filter(is_arbitrary)
            .filter(|field| !shape.is_generic_in(field) && !is_unit(field));
        Self { alias: "__Stored", checks: checked.map(check).collect() }
    }

    /// Checks that a model can wrap `entity`. Its alias is `__Entity`.
    pub fn model(entity: &TokenStream, span: Span) -> Self {
        Self {
            alias: "__Entity",
            checks: vec![quote_spanned!(span=> __d::is_modelled::<#entity>();)],
        }
    }

    /// Also checks that the type is `Copy`.
    pub fn and_copy(mut self, shape: &Shape) -> Self {
        if !shape.is_generic() {
            let name = shape.name();
            self.checks.push(quote_spanned!(name.span()=> __d::checks::is_own_key::<#name>();));
        }
        self
    }

    /// The same type, if the checks pass.
    pub fn pass(&self, ty: TokenStream) -> TokenStream {
        let alias = Ident::new(self.alias, Span::mixed_site());
        code!(#alias<#ty>)
    }
}

impl ToTokens for Gate {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (alias, checks) = (self.pass(code!(__T)), &self.checks);
        let gate = code!(__d::checks::Gate<{ #(#checks)* true }>);
        tokens.extend(match checks.is_empty() {
            true => code!(#[allow(dead_code)] type #alias = __T;),
            // rustdoc expands private aliases in signatures.
            false => code! {
                #[cfg(doc)]
                type #alias = __T;
                #[cfg(not(doc))]
                type #alias = <#gate as __d::checks::Open>::Pass<__T>;
            },
        });
    }
}

/// `Storage::shorten` and `Storage::check_drop`. They check the struct as a whole, so each is
/// placed at the one field that can fail it, if there is one.
pub fn proofs(shape: &Shape, fields: &[StorageField]) -> TokenStream {
    let is_suspect = |field: &&StorageField| {
        matches!(field.role, Role::Skipped { .. }) && shape.is_borrowed_by(&field.ty)
    };
    let suspects: Vec<_> = fields.iter().filter(is_suspect).collect();
    let place = Span::mixed_site().located_at(match suspects[..] {
        [only] => only.ty.span(),
        _ => shape.name().span(),
    });
    let cells: Vec<_> = suspects.iter().filter_map(|field| borrowing_cell(shape, field)).collect();
    let shortened = match cells.is_empty() {
        true => quote_spanned!(place=> instance),
        false => code!(#(#cells)* ::core::unreachable!()),
    };
    // The compiler quotes these names in its errors, so they say what to do.
    quote_spanned! {place=>
        #[inline]
        fn shorten<'borrowed_in_a_cell, 'use_a_mutable_body: 'borrowed_in_a_cell>(
            instance: &'borrowed_in_a_cell Self::At<'use_a_mutable_body>,
        ) -> &'borrowed_in_a_cell Self::At<'borrowed_in_a_cell> {
            #shortened
        }

        #[inline]
        fn check_drop(uniquer: __d::DropCheck<Self>) {
            let _implement_drop_only_for_a_field_that_borrows_nothing = uniquer.instance();
            ::core::mem::drop(uniquer);
        }
    }
}

/// The error for the usual way not to be covariant, in better words than the compiler's.
fn borrowing_cell(shape: &Shape, field: &StorageField) -> Option<TokenStream> {
    let contents = ["OnceLock", "Mutex", "RwLock"].map(|cell| types::unwrap(&field.ty, cell));
    let contents = contents.into_iter().flatten().find(|ty| shape.is_borrowed_by(ty))?;
    let message = format!(
        "a cell cannot hold borrowed data, since something short-lived could be put in it: hold an owned value, or use `Mutable<{}, {}>` without `skip`",
        shape.lifetime.as_ref()?,
        types::spelling(contents),
    );
    Some(syn::Error::new_spanned(&field.ty, message).into_compile_error())
}
