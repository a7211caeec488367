//! Attribute macros see fields and variants before `cfg` has been applied to them.

use proc_macro2::TokenStream;
use syn::{Attribute, Data, DeriveInput, Fields, Meta};

/// If a field or variant is conditional, the item twice, for the condition holding and not
/// holding, each under the macro again. The compiler expands only the one that applies.
pub fn split(item: &DeriveInput, invocation: TokenStream) -> Option<TokenStream> {
    let members: Vec<&Vec<Attribute>> = match &item.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().map(|variant| &variant.attrs).collect(),
        Data::Union(_) => return None,
    };
    let condition = members.into_iter().flatten().find_map(condition)?;
    let (holding, failing) = (resolve(item, &condition, true), resolve(item, &condition, false));
    Some(quote::quote! {
        #[cfg(#condition)] #[#invocation] #holding
        #[cfg(not(#condition))] #[#invocation] #failing
    })
}

fn condition(attr: &Attribute) -> Option<TokenStream> {
    match &attr.meta {
        Meta::List(list) if list.path.is_ident("cfg") => Some(list.tokens.clone()),
        _ => None,
    }
}

fn resolve(item: &DeriveInput, decided: &TokenStream, holds: bool) -> DeriveInput {
    let decided = decided.to_string();
    let keep = |attrs: &mut Vec<Attribute>| {
        let before = attrs.len();
        attrs.retain(|attr| condition(attr).is_none_or(|other| other.to_string() != decided));
        holds || attrs.len() == before
    };
    let keep_field = |mut field: syn::Field| keep(&mut field.attrs).then_some(field);
    let mut item = item.clone();
    match &mut item.data {
        Data::Struct(syn::DataStruct {
            fields: Fields::Named(syn::FieldsNamed { named: fields, .. }),
            ..
        })
        | Data::Struct(syn::DataStruct {
            fields: Fields::Unnamed(syn::FieldsUnnamed { unnamed: fields, .. }),
            ..
        }) => {
            *fields = std::mem::take(fields).into_iter().filter_map(keep_field).collect();
        }
        Data::Enum(data) => {
            let variants = std::mem::take(&mut data.variants).into_iter();
            data.variants = variants.filter_map(|mut v| keep(&mut v.attrs).then_some(v)).collect();
        }
        _ => {}
    }
    item
}
