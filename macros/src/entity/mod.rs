//! `#[type_def]` and `#[attr_def]`.

mod bytecode;
mod checks;
mod enums;
mod expand;
mod handle;
mod model;
mod syntax;
mod view;

pub use handle::Handle;
pub use model::{check_one_syntax, reject_derives};

use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Type,
    Attribute,
}

impl Class {
    /// Picks between what a type and an attribute have.
    pub fn pick<T>(self, for_type: T, for_attribute: T) -> T {
        if self == Self::Type { for_type } else { for_attribute }
    }

    /// The untyped handle.
    pub fn untyped(self) -> TokenStream {
        self.pick(code!(__d::Type), code!(__d::Attribute))
    }

    /// The implementer of the runtime's `Class`.
    pub fn marker(self) -> TokenStream {
        self.pick(code!(__d::TypeClass), code!(__d::AttrClass))
    }
}

pub fn expand(class: Class, arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::new(&errors, arguments.clone());
    let runtime = options.runtime();
    let macro_name = class.pick(code!(type_def), code!(attr_def));
    let generated = match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) => {
            if let Some(split) =
                crate::conditional::split(&item, code!(#runtime::#macro_name(#arguments)))
            {
                return split;
            }
            match &item.data {
                Data::Enum(_) if class == Class::Attribute => {
                    Some(enums::expand(&errors, options, &runtime, item))
                }
                Data::Struct(_) => Some(match options.value("view") {
                    Some(test) => view::expand(&errors, options, &runtime, class, item, test),
                    None => {
                        let why = "enums, and this is a struct";
                        options.misplaced(
                            &["flags", "separator", "quoted", "integer", "verbatim"],
                            why,
                        );
                        let entity = model::Entity::parse(&errors, options, class, item);
                        expand::expand(&errors, &runtime, &entity)
                    }
                }),
                _ => None,
            }
        }
        Err(_) => None,
    };
    let generated = generated.unwrap_or_else(|| {
        let accepted = class.pick("a struct", "a struct or an enum");
        errors.at(proc_macro2::Span::call_site(), format!("`#[{macro_name}]` goes on {accepted}"));
        tokens
    });
    errors.finish(generated)
}
