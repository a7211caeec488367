//! `#[derive(Field)]`. A struct is treated as an enum with one variant.

use super::checks::Gate;
use super::{Shape, StorageField};
use crate::errors::Errors;
use crate::names::local;
use crate::options::Options;
use crate::types;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

struct Variant {
    path: TokenStream,
    fields: Vec<StorageField>,
}

impl Variant {
    /// Binds the fields to `stem0`, `stem1`, ...
    fn pattern(&self, stem: &str) -> TokenStream {
        let path = &self.path;
        let members = self.fields.iter().map(|field| &field.member);
        let locals = (0..self.fields.len()).map(|index| local(stem, index));
        code!(#path { #(#members: #locals),* })
    }
}

pub fn expand(errors: &Errors, mut item: DeriveInput) -> TokenStream {
    let mut options = Options::take_from(errors, &mut item.attrs, "storage");
    let (runtime, by_ref) = (options.runtime(), options.flag("by_ref"));
    options.finish();
    let shape = Shape::new(errors, &item.ident, &item.generics);
    let name = &item.ident;
    let variants: Vec<Variant> = match &mut item.data {
        Data::Struct(data) => {
            vec![Variant {
                path: code!(#name),
                fields: shape.fields(errors, &mut data.fields, false),
            }]
        }
        Data::Enum(data) => (data.variants.iter_mut())
            .map(|syn::Variant { ident, fields, .. }| Variant {
                path: code!(#name::#ident),
                fields: shape.fields(errors, fields, false),
            })
            .collect(),
        Data::Union(union) => {
            errors.on(union.union_token, "a union cannot be part of a key");
            return TokenStream::new();
        }
    };
    let all: Vec<&StorageField> = variants.iter().flat_map(|variant| &variant.fields).collect();
    for field in all.iter().filter(|field| !field.is_key()) {
        errors.on(
            &field.ty,
            "all of a `Field` is key: put skipped and mutable data in the storage itself",
        );
    }
    // A key is `Copy`, so a value that owns memory is looked up by reference.
    let is_owning = |field: &&StorageField| !field.is_own_adapter() || owns_memory(&field.ty);
    let by_ref =
        by_ref.is_some() || item.generics.type_params().count() > 0 || all.iter().any(is_owning);
    // After a mistake, an impl without cases keeps the type's users from reporting it again.
    let variants = if errors.count() == 0 { &variants[..] } else { &[] };
    let all = if variants.is_empty() { &[] } else { &all[..] };
    runtime.scope(implement(&shape, variants, all, by_ref))
}

fn owns_memory(ty: &syn::Type) -> bool {
    match types::bare(ty) {
        syn::Type::Tuple(tuple) => tuple.elems.iter().any(owns_memory),
        syn::Type::Array(array) => owns_memory(&array.elem),
        _ => match types::name_of(ty).as_str() {
            "Option" => types::argument(ty).is_some_and(owns_memory),
            name => ["String", "Vec", "Box", "Arc", "BigInt", "BigUint", "ApInt"].contains(&name),
        },
    }
}

fn implement(
    shape: &Shape,
    variants: &[Variant],
    all: &[&StorageField],
    by_ref: bool,
) -> TokenStream {
    let lifetime = shape.lifetime.as_ref();
    // For each field: `<Ty as Field>`, and the key of the local that a pattern has bound it to.
    let keys = |variant: &Variant, stem: &str| -> Vec<(TokenStream, TokenStream)> {
        let key = |(index, field): (usize, &StorageField)| {
            let (field, value) = (field.as_field(lifetime), local(stem, index));
            (field.clone(), code!(#field::key(#value)))
        };
        variant.fields.iter().enumerate().map(key).collect()
    };
    let (mut hash, mut same, mut store, mut visit) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let (path, left, right) =
            (&variant.path, variant.pattern("left"), variant.pattern("right"));
        let (field, key): (Vec<_>, Vec<_>) = keys(variant, "left").into_iter().unzip();
        let other = keys(variant, "right").into_iter().map(|(_, key)| key);
        let members = variant.fields.iter().map(|field| &field.member);
        let tag = (variants.len() > 1).then(|| code!(__d::Hasher::write_usize(hasher, #index);));
        hash.push(code!(#left => { #tag #(#field::hash(#key, hasher);)* }));
        same.push(code!((#left, #right) => true #(&& #field::same(#key, #other))*,));
        store.push(code!(#left => #path { #(#members: #field::store(#key, arena)),* },));
        visit.push(code!(#left => { #(#field::visit(#key, visitor);)* }));
    }

    let header = shape.impl_header(code!(__d::Field), "_", all);
    let (at_u, at_k) = (shape.at("__u"), shape.at("__k"));
    let gate = Gate::keys(shape, all);
    let (gate, key_type, copy, borrow) = match by_ref {
        true => (gate, code!(&'__k #at_k), None, None),
        false => (gate.and_copy(shape), at_k, Some(code!(*)), Some(code!(&))),
    };
    let key_type = gate.pass(key_type);
    let unreachable = variants.is_empty().then(|| code!(_ => ::core::unreachable!(),));
    code! {
        #gate

        #[allow(unused_variables, unreachable_patterns)]
        #header {
            type At<'__u> = #at_u;
            type Key<'__k> = #key_type;

            #[inline]
            fn key<'__k>(stored: &'__k Self::At<'__k>) -> Self::Key<'__k> {
                #copy stored
            }

            #[inline]
            fn hash(key: Self::Key<'_>, hasher: &mut __d::KeyHasher) {
                match #borrow key { #(#hash)* #unreachable }
            }

            #[inline]
            fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> __d::bool {
                match (#borrow left, #borrow right) { #(#same)* _ => false }
            }

            #[inline]
            fn store<'__u>(key: Self::Key<'_>, arena: &__d::Arena<'__u>) -> Self::At<'__u> {
                match #borrow key { #(#store)* #unreachable }
            }

            #[inline]
            fn visit(key: Self::Key<'_>, visitor: &mut dyn __d::FnMut(__d::Erased<'_>)) {
                match #borrow key { #(#visit)* #unreachable }
            }
        }
    }
}
