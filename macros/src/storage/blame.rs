//! The compiler checks a struct as a whole for thread safety, variance and what its destructor
//! reads. These functions place each check at the field that is most likely to fail it. A wrong
//! guess moves an error, and never makes or hides one.

use super::{Role, Shape, StorageField};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;

const SINGLE_THREADED: &[&str] = &["Rc", "Cell", "RefCell", "OnceCell", "LazyCell", "NonNull", "*"];
const INVARIANT: &[&str] = &["Mutex", "RwLock", "OnceLock", "LazyLock", "AtomicPtr", "fn", "mut"];

/// `stored`, placed for the error that it is not `Send + Sync`.
pub fn threads(shape: &Shape, fields: &[StorageField], stored: TokenStream) -> TokenStream {
    let unchecked: Vec<_> = fields.iter().filter(|field| !field.is_own_adapter()).collect();
    let named = fields.iter().find(|field| spells(field, SINGLE_THREADED));
    placed(stored, place(shape, named.or(only(&unchecked))))
}

/// `Storage::shorten` and `Storage::check_drop`. The compiler quotes names from them, so those say
/// what is wrong.
pub fn proofs(shape: &Shape, fields: &[StorageField]) -> TokenStream {
    let lifetime = shape.lifetime.as_ref().map(|lifetime| lifetime.ident.to_string());
    let borrows = |field: &&StorageField| {
        lifetime.as_deref().is_some_and(|lifetime| spells(field, &[lifetime]))
    };
    let is_skipped = |field: &&StorageField| matches!(field.role, Role::Skipped { .. });
    let suspects: Vec<_> = fields.iter().filter(is_skipped).filter(borrows).collect();
    let invariant = suspects.iter().copied().find(|field| spells(field, INVARIANT));
    let variance = place(shape, invariant.or(only(&suspects)));
    let dropping = place(shape, only(&suspects));

    let instance = Ident::new("instance", variance);
    let shorten = quote_spanned! {variance=>
        #[inline]
        fn shorten<'cell_contents, 'static_or_a_mutable_body: 'cell_contents>(
            #instance: &'cell_contents Self::At<'static_or_a_mutable_body>,
        ) -> &'cell_contents Self::At<'cell_contents> {
            #instance
        }
    };
    let check_drop = quote_spanned! {dropping=>
        fn check_drop(the_uniquer: __d::DropCheck<Self>) {
            let _implement_drop_only_for_a_field_that_borrows_nothing = the_uniquer.instance();
            ::core::mem::drop(the_uniquer);
        }
    };
    code!(#shorten #check_drop)
}

fn only<'f>(fields: &[&'f StorageField]) -> Option<&'f StorageField> {
    fields.first().copied().filter(|_| fields.len() == 1)
}

fn place(shape: &Shape, field: Option<&StorageField>) -> Span {
    Span::mixed_site().located_at(field.map_or(shape.name().span(), |field| field.ty.span()))
}

/// Whether one of `words` is a token of the field's type.
fn spells(field: &StorageField, words: &[&str]) -> bool {
    fn contains(tokens: TokenStream, words: &[&str]) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => contains(group.stream(), words),
            other => words.contains(&other.to_string().as_str()),
        })
    }
    contains(field.ty.to_token_stream(), words)
}

fn placed(tokens: TokenStream, place: Span) -> TokenStream {
    let move_one = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), placed(group.stream(), place)).into();
        }
        token.set_span(token.span().located_at(place));
        token
    };
    tokens.into_iter().map(move_one).collect()
}
