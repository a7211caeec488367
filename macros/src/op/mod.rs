//! `#[op]`.

mod accessors;
mod ambiguity;
mod branches;
mod builder;
mod custom;
mod descriptor;
mod field;
mod format;
mod inference;
mod mistaken;
mod model;

use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::new(&errors, arguments.clone());
    let runtime = options.runtime();
    let item = match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) if matches!(item.data, Data::Struct(_)) => item,
        _ => {
            errors.at(proc_macro2::Span::call_site(), "`#[op]` goes on a struct");
            return errors.finish(tokens);
        }
    };
    if let Some(split) = crate::conditional::split(&item, code!(#runtime::op(#arguments))) {
        return split;
    }
    let mut op = model::Op::parse(&errors, options, item);
    let format = format::Format::of(&errors, &op);
    let build_rules = inference::for_builder(&mut op, format.as_ref());

    let model::Op { attrs, vis, name, lifetime, .. } = &op;
    let (accessors, constants) =
        (accessors::methods(&op), accessors::constants_view(&op, &runtime));
    let builder::Builders { methods, named_parts, named_parts_impl } =
        builder::expand(&op, &runtime, &build_rules);
    let descriptor = descriptor::expand(&op, format.as_ref(), &build_rules);
    let impls = runtime.scope(code! {
        #[allow(dead_code)]
        impl<#lifetime> #name<#lifetime> { #methods #accessors }
        #named_parts_impl
        #descriptor
    });
    let fields = code!(#runtime::Op, #runtime::PhantomData<&#lifetime ()>);
    let definition = quote::quote_spanned!(name.span()=> #vis struct #name<#lifetime>(#fields););
    errors.finish(code! {
        #(#attrs)*
        #definition
        #named_parts
        #constants
        #impls
    })
}
