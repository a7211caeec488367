//! The checks that the `constraint` and `length` options of parameters ask for.

use super::model::{Entity, Param};
use crate::types;
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Expr, Type};

/// Statements that check the instance `this`, given `ctx`.
pub fn expand(entity: &Entity) -> TokenStream {
    let check = |param: Param<'_>| {
        let Param { field, storage } = param;
        if field.constraint.is_none() && field.length.is_none() {
            return None;
        }
        let (key, ctx, name) = (entity.read(param, code!(this)), code!(ctx), &field.key);
        let value = code!(value);
        let optional = types::unwrap(&storage.ty, "Option");
        let length = field.length.as_ref().map(|length| {
            let allowed = match length {
                Expr::Range(range) => code!(#range),
                exact => quote_spanned!(exact.span()=> #exact..=#exact),
            };
            quote_spanned!(length.span()=> __d::check_length(#value.len(), #allowed, #name)?;)
        });
        let constraint = field.constraint.as_ref().map(|constraint| {
            let constraint = types::replace_lifetime(constraint, Some(&entity.lifetime), "static");
            // The second name is at the user's token, where an error about the value then appears.
            let check = quote_spanned! {constraint.span()=>
                let __value = #value;
                __d::ParameterValue::of(__value, #ctx).check::<#constraint>(#name)?;
            };
            for_each_item(optional.unwrap_or(&storage.ty), check)
        });
        Some(match optional {
            Some(_) => code!(if let __d::Some(value) = #key { #length #constraint }),
            None => code!({ let value = #key; #length #constraint }),
        })
    };
    entity.params().filter_map(check).collect()
}

/// Runs `check` on `value`, or on what it holds if it is a list or an `Option`.
fn for_each_item(ty: &Type, check: TokenStream) -> TokenStream {
    if let Some(item) = types::item_of(ty) {
        let check = for_each_item(item, check);
        code!(for item in value { let value = <#item as __d::Field>::key(item); #check })
    } else if let Some(inner) = types::unwrap(ty, "Option") {
        let check = for_each_item(inner, check);
        code!(if let __d::Some(value) = value { #check })
    } else {
        check
    }
}
