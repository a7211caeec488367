//! `#[derive(Model)]`: a newtype that implements interfaces on behalf of the entity it wraps.

use crate::errors::Errors;
use crate::options::Options;
use crate::storage::Gate;
use crate::types;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Fields};

pub fn derive(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let generated = errors.ok(syn::parse2(input)).and_then(|item| expand(&errors, item));
    errors.finish(generated.unwrap_or_default())
}

fn expand(errors: &Errors, mut item: DeriveInput) -> Option<TokenStream> {
    let mut options = Options::take_from(errors, &mut item.attrs, "model");
    let runtime = options.runtime();
    options.finish();
    let name = &item.ident;
    let entity = match &item.data {
        Data::Struct(syn::DataStruct { fields: Fields::Unnamed(fields), .. })
            if fields.unnamed.len() == 1 =>
        {
            &fields.unnamed[0].ty
        }
        _ => {
            errors.at(
                name.span(),
                format!(
                    "a model wraps its entity and nothing else: `struct {name}<'c>(Entity<'c>);`"
                ),
            );
            return None;
        }
    };
    // A dialect's struct is the one entity without a lifetime.
    let lifetime = (!item.generics.params.is_empty())
        .then(|| types::context_lifetime(errors, name, &item.generics));
    let at = |spelling: &str| {
        types::replace_lifetime(code!(#name<#lifetime>), lifetime.as_ref(), spelling)
    };
    let (kind, any, inner) =
        (at("static"), at("c"), types::replace_lifetime(entity, lifetime.as_ref(), "static"));
    let target = types::replace_lifetime(entity, lifetime.as_ref(), "c");
    let upcasts = lifetime.is_some().then(|| code!(__d::model_upcasts!(#name, <'c> #target);));
    let gate = Gate::model(&inner, syn::spanned::Spanned::span(entity));
    let inner = gate.pass(inner);
    Some(runtime.scope(code! {
        #gate

        impl __d::Model for #kind {
            type Class = <#inner as __d::Model>::Class;
            type At<'c> = #any;

            #[inline]
            fn wrap<'c>(handle: <Self::Class as __d::Class>::Handle<'c>) -> Self::At<'c> {
                #name(<#inner as __d::Model>::wrap(handle))
            }

            #[inline]
            fn interfaces(ctx: &__d::Context) -> &__d::InterfaceList {
                <#inner as __d::Model>::interfaces(ctx)
            }
        }

        #upcasts
    }))
}
