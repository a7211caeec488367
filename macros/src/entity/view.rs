//! A narrower handle over another kind's storage: `#[attr_def(view = test)] struct A<'c>(B<'c>);`

use super::handle::Manual;
use super::model::reject_derives;
use super::{Class, Handle};
use crate::errors::Errors;
use crate::options::{Options, Runtime};
use crate::types;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Expr, Fields};

pub fn expand(
    errors: &Errors,
    mut options: Options<'_>,
    runtime: &Runtime,
    class: Class,
    mut item: DeriveInput,
    test: Expr,
) -> TokenStream {
    let manual = Manual::parse(errors, &mut options, class);
    options.finish();
    reject_derives(errors, &mut item.attrs);
    let lifetime = types::context_lifetime(errors, &item.ident, &item.generics);
    item.generics = syn::parse_quote!(<#lifetime>);
    if let Data::Struct(data) = &mut item.data {
        for field in &mut data.fields {
            types::add_missing_lifetimes(errors, &mut field.ty, &lifetime);
        }
    }
    let name = &item.ident;
    let base = match &item.data {
        Data::Struct(syn::DataStruct { fields: Fields::Unnamed(fields), .. })
            if fields.unnamed.len() == 1 =>
        {
            &fields.unnamed[0].ty
        }
        _ => {
            errors.at(
                name.span(),
                format!("a view wraps its base and nothing else: `struct {name}<'c>(Base<'c>);`"),
            );
            return code!(#item);
        }
    };

    // Every handle converts to the untyped one already.
    let is_typed = types::name_of(base) != class.pick("Type", "Attribute");
    let (span, untyped) = (syn::spanned::Spanned::span(base), class.untyped());
    let base = types::replace_lifetime(base, Some(&lifetime), "c");
    let as_base = quote::quote_spanned!(span=> <#base as __d::ViewBase<#untyped<'c>>>);
    let handle = Handle {
        class,
        name,
        upcast: code!(#as_base::widen(handle.0)),
        downcast: code!(#as_base::narrow(untyped, #test).map(Self)),
        kind: code!(__d::None),
        is_interface: false,
        description: Handle::describe(name),
    };
    let handle = handle.expand_except(manual);
    let to_base = is_typed.then(|| {
        code! {
            impl<'c> __d::From<#name<'c>> for #base {
                #[inline]
                fn from(view: #name<'c>) -> Self { view.0 }
            }
        }
    });
    let impls = runtime.scope(code! {
        #handle

        impl<'c> __d::ops::Deref for #name<'c> {
            type Target = #base;
            #[inline]
            fn deref(&self) -> &#base { &self.0 }
        }

        #to_base
    });
    code!(#item #impls)
}
