//! What can be told about a type from its spelling.

use crate::errors::Errors;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, GenericParam, Generics, Lifetime, PathArguments, PathSegment, Type};

/// The type without parentheses, or the invisible groups that `macro_rules!` adds.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        other => other,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

/// `Option` for `std::option::Option<u8>`, and nothing for what is not a path.
pub fn name_of(ty: &Type) -> String {
    last_segment(ty).map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The first type argument: `T` for `Name<'a, T>`.
pub fn argument(ty: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty)?.arguments else {
        return None;
    };
    arguments.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// `T`, if the type is `name<T>`.
pub fn unwrap<'t>(ty: &'t Type, name: &str) -> Option<&'t Type> {
    argument(ty).filter(|_| name_of(ty) == name)
}

/// `T`, if the type is `&[T]`, `Vec<T>` or `Box<[T]>`.
pub fn item_of(ty: &Type) -> Option<&Type> {
    let pointee = match bare(ty) {
        Type::Reference(reference) => &reference.elem,
        _ if name_of(ty) == "Vec" => return argument(ty),
        _ => unwrap(ty, "Box")?,
    };
    match bare(pointee) {
        Type::Slice(slice) => Some(&slice.elem),
        _ => None,
    }
}

/// The tokens with the lifetime `from` spelt `'to`.
pub fn replace_lifetime(tokens: impl ToTokens, from: Option<&Lifetime>, to: &str) -> TokenStream {
    fn replace(tokens: TokenStream, from: &Ident, to: &str) -> TokenStream {
        let mut after_quote = false;
        let replace_one = |token| {
            let token = match token {
                TokenTree::Ident(name) if after_quote && name == *from => {
                    Ident::new(to, name.span()).into()
                }
                TokenTree::Group(group) => {
                    let mut new = Group::new(group.delimiter(), replace(group.stream(), from, to));
                    new.set_span(group.span());
                    new.into()
                }
                other => other,
            };
            after_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
            token
        };
        tokens.into_iter().map(replace_one).collect()
    }
    match from {
        Some(from) => replace(tokens.into_token_stream(), &from.ident, to),
        None => tokens.into_token_stream(),
    }
}

/// The type as a person writes it, for documentation.
pub fn spelling(ty: &Type) -> String {
    let spaced = ty.to_token_stream().to_string();
    let tight = [(" < ", "<"), (" >", ">"), (" :: ", "::"), ("& ", "&"), (" ,", ",")];
    tight.iter().fold(spaced, |text, (from, to)| text.replace(from, to))
}

/// The context's lifetime: the one generic parameter of a type, attribute, op or interface.
pub fn context_lifetime(errors: &Errors, name: &Ident, generics: &Generics) -> Lifetime {
    let lifetime = generics.lifetimes().next().map(|param| param.lifetime.clone());
    for (index, param) in generics.params.iter().enumerate() {
        if index > 0 || !matches!(param, GenericParam::Lifetime(_)) {
            errors
                .on(param, format!("`{name}` takes one generic parameter, the context's lifetime"));
        }
    }
    if generics.params.is_empty() {
        errors
            .at(name.span(), format!("`{name}` needs the context's lifetime: write `{name}<'c>`"));
    }
    if let Some(clause) = &generics.where_clause {
        errors.on(clause, format!("`{name}` cannot have a `where` clause"));
    }
    lifetime.unwrap_or_else(|| Lifetime::new("'c", Span::call_site()))
}
