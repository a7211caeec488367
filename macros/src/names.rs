//! Names derived from the user's names, and doc comments.

use crate::errors::Errors;
use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta};

/// The name without any `r#`.
pub fn plain(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// `IndexCastUI` becomes `index_cast_ui`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, c) in chars.iter().enumerate() {
        if c.is_uppercase() && index > 0 && chars[index - 1] != '_' {
            let ends_acronym = chars.get(index + 1).is_some_and(|next| next.is_lowercase());
            if !chars[index - 1].is_uppercase() || ends_acronym {
                snake.push('_');
            }
        }
        snake.extend(c.to_lowercase());
    }
    snake
}

/// The `mnemonic` option, or else the struct's name without `suffix`, in snake case.
pub fn mnemonic(errors: &Errors, given: Option<LitStr>, name: &Ident, suffix: &str) -> String {
    let (text, span) = match given {
        Some(given) => (given.value(), given.span()),
        None => {
            let plain = plain(name);
            let stem = plain.strip_suffix(suffix).filter(|stem| !stem.is_empty());
            (snake_case(stem.unwrap_or(&plain)), name.span())
        }
    };
    if !is_keyword(&text) {
        let rule =
            "it starts with a letter or `_`, and goes on with letters, digits, `_`, `$` and `.`";
        errors.at(span, format!("`{text}` cannot be a mnemonic: {rule}"));
    }
    text
}

/// The `prefix` option of a shape.
pub fn prefix(errors: &Errors, given: Option<LitStr>) -> String {
    let Some(given) = given else { return String::new() };
    let text = given.value();
    if !is_keyword(&text) {
        errors.on(given, format!("a mnemonic cannot start with `{text}`"));
    }
    text
}

/// Whether MLIR's lexer reads `text` as one bare identifier.
pub fn is_keyword(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c))
}

/// `prefix` and the name, at the name's place.
pub fn prefixed(prefix: &str, name: &Ident) -> Ident {
    Ident::new(&format!("{prefix}{}", plain(name)), name.span())
}

/// The name and `suffix`, at the name's place.
pub fn suffixed(name: &Ident, suffix: &str) -> Ident {
    Ident::new(&format!("{}{suffix}", plain(name)), name.span())
}

/// The method that reads a field: its name, with a `_` added if a generated method has that name.
pub fn accessor(field: &Ident, is_taken: impl Fn(&str) -> bool) -> Ident {
    if is_taken(&plain(field)) { suffixed(field, "_") } else { field.clone() }
}

/// A local variable of generated code.
pub fn local(stem: &str, index: usize) -> Ident {
    Ident::new(&format!("{stem}{index}"), Span::mixed_site())
}

/// The doc comment as a `&'static str` expression.
pub fn doc_text(attrs: &[Attribute]) -> TokenStream {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
        _ => None,
    });
    let (mut text, mut computed) = (String::new(), Vec::new());
    for line in lines {
        if let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = line {
            let line = line.value();
            text += line.strip_prefix(' ').unwrap_or(&line);
        } else {
            let before = std::mem::take(&mut text);
            computed.push(code!(#before, #line,));
        }
        text.push('\n');
    }
    let text = text.trim_end();
    if computed.is_empty() { code!(#text) } else { code!(::core::concat!(#(#computed)* #text)) }
}

/// The doc comment for a generated item, or `fallback`, so that `missing_docs` stays quiet.
pub fn docs_or(attrs: &[Attribute], fallback: &str) -> TokenStream {
    let docs: Vec<_> = attrs.iter().filter(|attr| attr.path().is_ident("doc")).collect();
    if docs.is_empty() { code!(#[doc = #fallback]) } else { code!(#(#docs)*) }
}

/// The name at another place, so that an error about it is shown there alone.
pub fn placed(name: &Ident, place: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(place);
    name
}
