//! MLIR's declarative assembly format: the grammar that types, attributes and ops share.

pub mod ambiguity;
mod parse;
mod spacing;

pub use parse::parse;
use proc_macro2::{Span, TokenStream};
pub use spacing::Spacing;

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// `` `keyword` `` or punctuation
    Literal(String),
    /// ``` `` ```, `` ` ` `` or `` `\n` ``
    Whitespace(Whitespace),
    /// `$name`
    Variable(String),
    /// `attr-dict` or `type($x)`
    Directive(String, Vec<Element>),
    /// `custom<Name>(...)`
    Custom(String, Vec<Element>),
    /// `3`, `true` or `"Rust::code"`, among the arguments of `custom`
    Expression(String),
    /// `(... $x^ ...)?` or `(...):(...)?`
    Group(Group),
    /// `oilist(`a` $a | `b` $b)`
    Clauses(Vec<Vec<Element>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whitespace {
    None,
    Space,
    Newline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub then: Vec<Element>,
    pub otherwise: Vec<Element>,
    /// The element marked `^`, whose presence picks the branch when printing.
    pub anchor: Box<Element>,
    /// Whether the anchor is in the second branch.
    pub inverted: bool,
}

impl Element {
    /// The variables that it binds, at any depth. Those under `ref` are only read.
    pub fn variables(&self) -> Vec<&str> {
        let children: Vec<&Element> = match self {
            Self::Variable(name) => return vec![name],
            Self::Literal(_) | Self::Whitespace(_) | Self::Expression(_) => Vec::new(),
            Self::Directive(name, _) if name == "ref" => Vec::new(),
            Self::Directive(_, arguments) | Self::Custom(_, arguments) => {
                arguments.iter().collect()
            }
            Self::Group(group) => group.then.iter().chain(&group.otherwise).collect(),
            Self::Clauses(clauses) => clauses.iter().flatten().collect(),
        };
        children.into_iter().flat_map(Self::variables).collect()
    }

    /// The value of an argument of `custom` that is not a field, at the format's place.
    pub fn literal_value(&self, span: Span) -> Option<TokenStream> {
        let Self::Expression(code) = self else { return None };
        syn::LitStr::new(code, span).parse().ok()
    }

    /// The first of `elements` that reads anything.
    pub fn first_parsed(elements: &[Self]) -> Option<&Self> {
        elements.iter().find(|element| !matches!(element, Self::Whitespace(_)))
    }
}

/// A variable or a directive as it is written, for messages.
impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "${name}"),
            Self::Directive(name, arguments) if arguments.is_empty() => f.write_str(name),
            Self::Directive(name, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(Self::to_string).collect();
                write!(f, "{name}({})", arguments.join(", "))
            }
            Self::Custom(name, _) => write!(f, "custom<{name}>(...)"),
            Self::Literal(text) | Self::Expression(text) => f.write_str(text),
            _ => f.write_str("(...)"),
        }
    }
}

/// The function that a `custom<Name>` directive calls: `parse_name` or `print_name`.
pub fn custom_function(verb: &str, name: &str, span: Span) -> syn::Ident {
    syn::Ident::new(&format!("{verb}_{}", crate::names::snake_case(name)), span)
}
