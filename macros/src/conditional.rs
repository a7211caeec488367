//! Attribute macros see fields and variants before `cfg` and `cfg_attr` have been applied to them.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Fields, Meta, Token};

/// If a field or variant is conditional, the item twice, for the condition holding and not
/// holding, each under the macro again. The compiler expands only the one that applies.
pub fn split(item: &DeriveInput, invocation: TokenStream) -> Option<TokenStream> {
    let members: Vec<&Vec<Attribute>> = match &item.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().map(|variant| &variant.attrs).collect(),
        Data::Union(_) => return None,
    };
    let condition = members.into_iter().flatten().find_map(conditional)?.0;
    let (holding, failing) = (resolve(item, &condition, true), resolve(item, &condition, false));
    Some(quote::quote! {
        #[cfg(#condition)] #[#invocation] #holding
        #[cfg(not(#condition))] #[#invocation] #failing
    })
}

/// The condition of a `cfg`, or that of a `cfg_attr` with its attributes.
fn conditional(attr: &Attribute) -> Option<(TokenStream, Option<Punctuated<Meta, Token![,]>>)> {
    match &attr.meta {
        Meta::List(list) if list.path.is_ident("cfg") => Some((list.tokens.clone(), None)),
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let is_comma = |token: &_| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
            let mut tokens = list.tokens.clone().into_iter();
            let condition = tokens.by_ref().take_while(|token| !is_comma(token)).collect();
            Some((condition, Some(Punctuated::parse_terminated.parse2(tokens.collect()).ok()?)))
        }
        _ => None,
    }
}

fn resolve(item: &DeriveInput, decided: &TokenStream, holds: bool) -> DeriveInput {
    let decided = decided.to_string();
    let keep = |attrs: &mut Vec<Attribute>| {
        let mut is_kept = true;
        for attr in std::mem::take(attrs) {
            match conditional(&attr).filter(|(condition, _)| condition.to_string() == decided) {
                None => attrs.push(attr),
                Some((_, None)) => is_kept &= holds,
                Some((_, Some(inner))) => {
                    let applied = inner.into_iter().filter(|_| holds);
                    attrs.extend(applied.map(|meta| Attribute { meta, ..attr.clone() }));
                }
            }
        }
        is_kept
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
