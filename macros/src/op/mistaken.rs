//! Field types that people write for something else, and what they mean.

use crate::errors::Errors;
use crate::types;
use syn::{Lifetime, Type, parse_quote};

const MARKERS: [&str; 4] = ["Operand", "Output", "Region", "Successor"];

/// Reports a type that no field can have, and replaces it with the one that was meant.
pub fn correct(errors: &Errors, ty: &mut Type, lifetime: &Lifetime) {
    types::add_missing_lifetimes(errors, ty, lifetime);
    let Some(meant) = meant(ty, lifetime) else { return };
    let (written, fix) = (
        types::spelling(ty),
        types::spelling(&meant).replace("__d::", "").replace("builtin::", ""),
    );
    let other = match written.contains("Value") {
        true => format!(" for an operand, or `{}` for a result", fix.replace("Operand", "Output")),
        false => String::new(),
    };
    errors.on(&ty, format!("`{written}` cannot be a field of an op: write `{fix}`{other}"));
    *ty = meant;
}

fn is_marker(ty: &Type) -> bool {
    MARKERS.contains(&types::name_of(ty).as_str())
        || types::unwrap(ty, "Vec").is_some_and(is_marker)
}

fn meant(ty: &Type, lifetime: &Lifetime) -> Option<Type> {
    let item = match types::bare(ty) {
        Type::Array(array) => Some(&*array.elem),
        _ => types::item_of(ty),
    };
    if let Some(written) = item {
        let corrected = meant(written, lifetime);
        let (item, is_vec) = (corrected.as_ref().unwrap_or(written), types::name_of(ty) == "Vec");
        return match is_marker(item) {
            true => (!is_vec || corrected.is_some()).then(|| parse_quote!(__d::Vec<#item>)),
            false if !is_vec => None,
            false if types::is_primitive(item) => Some(parse_quote!(&#lifetime [#item])),
            false => Some(parse_quote!(__d::builtin::ArrayAttr<#lifetime>)),
        };
    }
    if let Some(written) = types::unwrap(ty, "Option") {
        let corrected = meant(written, lifetime);
        let inner = corrected.as_ref().unwrap_or(written);
        return match ["Vec", "DynamicIndexList"].contains(&types::name_of(inner).as_str()) {
            true => Some(inner.clone()),
            false => corrected.map(|inner| parse_quote!(__d::Option<#inner>)),
        };
    }
    match (types::simple_name(ty).as_str(), types::argument(ty)) {
        (name @ ("Operand" | "Output"), Some(constraint)) if types::is_primitive(constraint) => {
            let ir_type = match types::name_of(constraint).as_str() {
                "bool" => "I1".into(),
                "usize" | "isize" => "Index".into(),
                "i128" | "u128" | "char" => format!("IntegerType<{lifetime}>"),
                name => name.replace('u', "i").to_uppercase(),
            };
            syn::parse_str(&format!("__d::{name}<__d::builtin::{ir_type}>")).ok()
        }
        ("String", _) => Some(parse_quote!(&#lifetime __d::str)),
        ("Block", _) => Some(parse_quote!(__d::Successor)),
        ("Value", None) => Some(parse_quote!(__d::Operand)),
        ("Value", Some(constraint)) => Some(parse_quote!(__d::Operand<#constraint>)),
        ("Result" | "OpResult", None) => Some(parse_quote!(__d::Output)),
        ("Result" | "OpResult", Some(constraint)) => Some(parse_quote!(__d::Output<#constraint>)),
        _ => None,
    }
}
