use super::{Hooks, Shape, StorageField, checks};
use crate::types;
use checks::Gate;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;

impl StorageField {
    /// A key made of these parts: one part stands alone, and any other number is a tuple.
    pub fn key_of(parts: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
        let parts = parts.into_iter();
        code!((#(#parts),*))
    }

    /// Each key field with its part of the variable `key`.
    pub fn key_parts(fields: &[Self]) -> Vec<(&Self, TokenStream)> {
        let keys: Vec<&Self> = fields.iter().filter(|field| field.is_key()).collect();
        let part = |index| match (keys.len(), syn::Index::from(index)) {
            (1, _) => code!(key),
            (_, index) => code!(key.#index),
        };
        keys.iter().enumerate().map(|(index, field)| (*field, part(index))).collect()
    }
}

/// Calls a hook through a function that lets a closure's parameter types be inferred.
fn call(hook: &Option<syn::Expr>, arguments: TokenStream) -> Option<TokenStream> {
    hook.as_ref().map(|hook| {
        let place = Span::mixed_site().located_at(hook.span());
        quote_spanned!(place=> __d::checks::call_hook(#arguments, #hook))
    })
}

/// Gives `&T` and `'_` the key's lifetime.
fn name_elided(ty: TokenStream) -> TokenStream {
    let is_punct = |token: &TokenTree, c| matches!(token, TokenTree::Punct(p) if p.as_char() == c);
    let elided = syn::Lifetime::new("'_", Span::call_site());
    let mut tokens = types::replace_lifetime(ty, Some(&elided), "__k").into_iter().peekable();
    let mut named = TokenStream::new();
    while let Some(token) = tokens.next() {
        named.extend(match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), name_elided(group.stream())).into_token_stream()
            }
            _ if is_punct(&token, '&') && !tokens.peek().is_some_and(|t| is_punct(t, '\'')) => {
                code!(&'__k)
            }
            _ => token.into(),
        });
    }
    named
}

/// The `Storage` and `Stored` impls. `extra` goes into the former.
pub fn implement(
    shape: &Shape,
    fields: &[StorageField],
    hooks: &Hooks,
    extra: TokenStream,
) -> TokenStream {
    let lifetime = shape.lifetime.as_ref();
    let parts = StorageField::key_parts(fields);
    let each_part =
        |make: &dyn Fn(TokenStream, &syn::Member, &TokenStream) -> TokenStream| -> Vec<_> {
            parts
                .iter()
                .map(|(field, part)| make(field.as_field(lifetime), &field.member, part))
                .collect()
        };

    let bounded: Vec<_> = fields.iter().filter(|_| hooks.key.is_none()).collect();
    let keys = Gate::keys(shape, &bounded);
    let threads = Gate::threads(shape, fields, hooks.key.is_some());
    let key_type = match &hooks.key {
        Some(key) => name_elided(types::replace_lifetime(key, lifetime, "__k")),
        None => StorageField::key_of(each_part(&|field, _, _| code!(#field::Key<'__k>))),
    };
    let hash = call(&hooks.hash, code!(key, hasher)).unwrap_or_else(|| {
        let steps = each_part(&|field, _, part| code!(#field::hash(#part, hasher);));
        code!(#(#steps)*)
    });
    let matches = call(&hooks.eq, code!(instance, key)).unwrap_or_else(|| {
        let tests = each_part(
            &|field, member, part| code!(#field::same(#field::key(&instance.#member), #part)),
        );
        code!(true #(&& #tests)*)
    });
    let construct = call(&hooks.construct, code!(key, arena)).unwrap_or_else(|| {
        let name = shape.name();
        let stored = each_part(&|field, member, part| code!(#member: #field::store(#part, arena)));
        let others = fields.iter().filter_map(|field| {
            let (member, initial) = (&field.member, field.initial()?);
            Some(code!(#member: #initial))
        });
        code!(#name { #(#stored,)* #(#others,)* })
    });

    let storage = shape.impl_header(code!(__d::Storage), "static", &bounded);
    let stored = shape.impl_header(code!(__d::Stored), "_", &bounded);
    let (at_u, kind) = (threads.pass(shape.at("__u")), shape.at("static"));
    let proofs = checks::proofs(shape, fields);
    code! {
        #keys
        #threads

        #[allow(unused_variables, unused_parens)]
        #storage {
            type At<'__u> = #at_u;
            type KeyTy<'__k> = #key_type;

            #[inline]
            fn hash_key(key: Self::KeyTy<'_>, hasher: &mut __d::KeyHasher) {
                #hash
            }

            #[inline]
            fn matches<'__a>(instance: &'__a Self::At<'__a>, key: Self::KeyTy<'_>) -> __d::bool {
                #matches
            }

            #[inline]
            fn construct<'__u>(key: Self::KeyTy<'_>, arena: &__d::Arena<'__u>) -> Self::At<'__u> {
                #construct
            }

            #proofs

            #extra
        }

        #stored {
            type Kind = #kind;
        }
    }
}
