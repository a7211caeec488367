//! What `rules!` needs to know about an op at compile time, beyond its descriptor.

use super::field::{Arity, Field, Kind};
use super::model::Op;
use crate::names::{plain, suffixed};
use proc_macro2::TokenStream;

pub fn expand(op: &Op) -> TokenStream {
    let Op { vis, name, lifetime, .. } = op;
    let arities = arities(op);
    let has_several_results = op.of(Kind::Result).count() > 1;
    let results = op.of(Kind::Result).filter(|_| has_several_results);
    let keys: Vec<_> = op.of(Kind::Property).chain(results).map(|field| key(op, field)).collect();
    let (fields, definition) = if keys.is_empty() {
        (code!(__d::rule::NoAttributes), None)
    } else {
        let fields = suffixed(name, "Fields");
        // Not at the user's lifetime, where the compiler would repeat an unknown type to suggest a parameter.
        let keys = crate::types::replace_lifetime(code!(#(#keys),*), Some(lifetime), "__c");
        let definition = code!(#[allow(dead_code)] #vis struct #fields<'__c> { #keys });
        (code!(#fields<#lifetime>), Some(definition))
    };
    let names: Vec<_> = op.of(Kind::Property).map(|field| plain(&field.name)).collect();
    let names = (!names.is_empty())
        .then(|| code!(const ATTRIBUTES: &'static [&'static __d::str] = &[#(#names),*];));
    code! {
        #definition
        impl<#lifetime> __d::rule::Matchable<#lifetime> for #name<#lifetime> {
            type Operands = #arities;
            type Fields = #fields;
            #names
        }
    }
}

/// The arities of the operand fields as nested pairs. Single ones at the end go without saying.
fn arities(op: &Op) -> TokenStream {
    let operands: Vec<_> = op.of(Kind::Operand).map(|field| field.arity).collect();
    let spelt = operands.iter().rev().skip_while(|&&arity| arity == Arity::One);
    spelt.fold(code!(()), |later, arity| {
        let arity = match arity {
            Arity::One => code!(One),
            Arity::Optional => code!(Optional),
            Arity::Many => code!(Many),
            Arity::Lists => code!(Lists),
        };
        code!((__d::rule::#arity, #later))
    })
}

/// A member that a rule can name. Its type says where the field is, and what it holds.
fn key(op: &Op, field: &Field) -> TokenStream {
    let (Op { vis, lifetime, .. }, Field { name, index, inner, .. }) = (op, field);
    let key = match field.kind {
        Kind::Result => code!(ResultField<#lifetime, #index>),
        _ if field.is_flag => code!(Flag<#lifetime, #index>),
        _ if field.arity == Arity::Optional => code!(OptionalAttr<#lifetime, #inner, #index>),
        _ => code!(PlainAttr<#lifetime, #inner, #index>),
    };
    code!(#vis #name: __d::rule::#key)
}
