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

/// The name of a type that is written without a path. Only such a name is taken for one of ours.
pub fn simple_name(ty: &Type) -> String {
    match bare(ty) {
        Type::Path(path) if path.path.segments.len() == 1 => name_of(ty),
        _ => String::new(),
    }
}

pub fn is_integer(ty: &Type) -> bool {
    let name = name_of(ty);
    let width = name.strip_prefix(['i', 'u']);
    width.is_some_and(|width| ["8", "16", "32", "64", "128", "size"].contains(&width))
}

pub fn is_number(ty: &Type) -> bool {
    is_integer(ty) || ["f32", "f64"].contains(&name_of(ty).as_str())
}

pub fn is_primitive(ty: &Type) -> bool {
    is_number(ty) || ["bool", "char"].contains(&name_of(ty).as_str())
}

/// `&str`, `String` or `Box<str>`
pub fn is_text(ty: &Type) -> bool {
    match bare(ty) {
        Type::Reference(reference) => name_of(&reference.elem) == "str",
        _ => name_of(ty) == "String" || unwrap(ty, "Box").is_some_and(|ty| name_of(ty) == "str"),
    }
}

/// Reports and adds the lifetimes that a field's type is known to lack. The compiler would report
/// each once for every place that the type is copied to.
pub fn add_missing_lifetimes(errors: &Errors, ty: &mut Type, lifetime: &Lifetime) {
    const HANDLES: &str = "Type IntegerType FloatType FunctionType Attribute ArrayAttr BoolAttr \
        DictionaryAttr FlatSymbolRefAttr FloatAttr IntegerAttr StringAttr SymbolRefAttr TypeAttr";
    fn add(ty: &mut Type, lifetime: &Lifetime) {
        let is_handle = HANDLES.split(' ').any(|handle| handle == simple_name(ty));
        match ty {
            Type::Group(syn::TypeGroup { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
                add(elem, lifetime);
            }
            Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|ty| add(ty, lifetime)),
            Type::Reference(reference) => {
                reference.lifetime.take_if(|given| given.ident == "_");
                reference.lifetime.get_or_insert_with(|| lifetime.clone());
                add(&mut reference.elem, lifetime);
            }
            Type::Path(path) => match path.path.segments.last_mut().map(|last| &mut last.arguments)
            {
                Some(none @ PathArguments::None) if is_handle => {
                    *none = PathArguments::AngleBracketed(syn::parse_quote!(<#lifetime>));
                }
                Some(PathArguments::AngleBracketed(arguments)) => {
                    for argument in &mut arguments.args {
                        match argument {
                            GenericArgument::Type(ty) => add(ty, lifetime),
                            GenericArgument::Lifetime(given) if given.ident == "_" => {
                                *given = lifetime.clone();
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
    let written = ty.clone();
    add(ty, lifetime);
    if spelling(ty) != spelling(&written) {
        errors.on(written, format!("this needs the context's lifetime: write `{}`", spelling(ty)));
    }
}
