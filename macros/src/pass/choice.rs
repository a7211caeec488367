//! `#[derive(PassOption)]`: an enum whose variants are the words that an option can have.

use super::name_or;
use crate::errors::Errors;
use crate::names::plain;
use crate::options::Options;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

pub fn derive_option(item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let generated = errors.ok(syn::parse2(item)).map(|item| expand(&errors, item));
    errors.finish(generated.unwrap_or_default())
}

fn expand(errors: &Errors, mut item: DeriveInput) -> TokenStream {
    let mut options = Options::take_from(errors, &mut item.attrs, "option");
    let runtime = options.runtime();
    options.finish();
    let (mut variants, mut words) = (Vec::new(), Vec::<String>::new());
    match item.data {
        Data::Enum(data) => {
            for mut variant in data.variants {
                let mut options = Options::take_from(errors, &mut variant.attrs, "option");
                let word = name_or(errors, options.value("name"), &plain(&variant.ident));
                options.finish();
                if !variant.fields.is_empty() {
                    errors.on(&variant.fields, "a choice of an option has no fields");
                } else if words.contains(&word) {
                    errors.at(variant.ident.span(), format!("another choice is spelt `{word}`"));
                } else {
                    variants.push(variant.ident);
                    words.push(word);
                }
            }
        }
        _ => errors.at(item.ident.span(), "only an enum can derive `PassOption`"),
    }
    let (name, hint, numbers) = (&item.ident, words.join("|"), 0..words.len());
    let ((generics, arguments, bounds), indices) =
        (item.generics.split_for_impl(), numbers.clone());
    runtime.scope(code! {
        #[allow(unreachable_code, unreachable_patterns)]
        impl #generics __d::pass::PassOption for #name #arguments #bounds {
            fn hint() -> __d::String {
                __d::Into::into(#hint)
            }

            fn parse(value: __d::pass::OptionValue<'_>) -> __d::Result<Self> {
                __d::Ok(match value.choice::<__d::usize>(&[#((#words, #numbers)),*])? {
                    #(#indices => Self::#variants {},)*
                    _ => ::core::unreachable!(),
                })
            }

            fn print(&self) -> __d::Option<__d::String> {
                match self {
                    #(Self::#variants {} => __d::Some(__d::Into::into(#words)),)*
                    _ => __d::None,
                }
            }
        }
    })
}
