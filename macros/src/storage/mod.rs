//! `#[derive(Storage)]` and `#[derive(Field)]`.

mod checks;
mod expand;
mod field;
mod model;

pub use checks::Gate;
pub use expand::implement;
pub use model::{Hooks, Role, Shape, StorageField};

use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::TokenStream;
use syn::{Data, DeriveInput};

pub fn derive_storage(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let generated = errors.ok(syn::parse2::<DeriveInput>(input)).and_then(|mut item| {
        let mut options = Options::take_from(&errors, &mut item.attrs, "storage");
        let (runtime, hooks) = (options.runtime(), Hooks::parse(&errors, &mut options));
        options.finish();
        let shape = Shape::new(&errors, &item.ident, &item.generics);
        let Data::Struct(data) = &mut item.data else {
            let fix = "derive `Field` for it, and make it a field of a struct";
            errors.at(item.ident.span(), format!("only a struct can be `Storage`: {fix}"));
            return None;
        };
        let fields = shape.fields(&errors, &mut data.fields, hooks.key.is_some());
        Some(runtime.scope(implement(&shape, &fields, &hooks, TokenStream::new())))
    });
    errors.finish(generated.unwrap_or_default())
}

pub fn derive_field(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let generated = errors.ok(syn::parse2(input)).map(|item| field::expand(&errors, item));
    errors.finish(generated.unwrap_or_default())
}
