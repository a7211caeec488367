use super::{Hooks, Shape, StorageField};
use crate::types;
use proc_macro2::TokenStream;

impl StorageField {
    /// A key made of these parts: one part stands alone, and any other number is a tuple.
    pub fn key_of(parts: impl IntoIterator<Item = impl quote::ToTokens>) -> TokenStream {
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

    let key_type = match &hooks.key {
        Some(key) => types::replace_lifetime(key, lifetime, "__k"),
        None => StorageField::key_of(each_part(&|field, _, _| code!(#field::Key<'__k>))),
    };
    let hash = hooks.hash.as_ref().map(|hash| code!((#hash)(key, hasher))).unwrap_or_else(|| {
        let steps = each_part(&|field, _, part| code!(#field::hash(#part, hasher);));
        code!(#(#steps)*)
    });
    let matches = hooks.eq.as_ref().map(|eq| code!((#eq)(instance, key))).unwrap_or_else(|| {
        let tests = each_part(
            &|field, member, part| code!(#field::same(#field::key(&instance.#member), #part)),
        );
        code!(true #(&& #tests)*)
    });
    let construct =
        hooks.construct.as_ref().map(|make| code!((#make)(key, arena))).unwrap_or_else(|| {
            let name = shape.name();
            let stored =
                each_part(&|field, member, part| code!(#member: #field::store(#part, arena)));
            let others = fields.iter().filter_map(|field| {
                let (member, initial) = (&field.member, field.initial()?);
                Some(code!(#member: #initial))
            });
            code!(#name { #(#stored,)* #(#others,)* })
        });

    let bounded: Vec<_> = fields.iter().filter(|_| hooks.key.is_none()).collect();
    let storage = shape.impl_header(code!(__d::Storage), "static", &bounded);
    let stored = shape.impl_header(code!(__d::Stored), "_", &bounded);
    let (at_u, kind) = (shape.at("__u"), shape.at("static"));
    code! {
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

            #[inline]
            fn shorten<'__a, '__u: '__a>(instance: &'__a Self::At<'__u>) -> &'__a Self::At<'__a> {
                instance
            }

            #extra
        }

        #stored {
            type Kind = #kind;
        }
    }
}
