//! Rules as they are written.

use proc_macro2::{Ident, Span};
use syn::{Attribute, Expr, LitInt, Member, Pat, Path, Type, Visibility};

#[derive(Default)]
pub struct Rules {
    pub runtime: Option<Path>,
    pub set: Option<Header>,
    pub rules: Vec<Rule>,
}

/// The start of a rule or of a set.
pub struct Header {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
}

pub struct Rule {
    pub header: Header,
    pub benefit: Option<LitInt>,
    /// The op that it applies to, if that much could be read.
    pub root: Option<Path>,
    /// None of them if one has a mistake.
    pub cases: Vec<Case>,
}

/// `pattern if guard => replacement`
pub struct Case {
    pub root: Pattern,
    pub guard: Option<Expr>,
    pub steps: Vec<Step>,
    pub replacement: Replacement,
}

/// `Op(operand, ..) { attribute: value }.result`, on either side.
pub struct OpForm<Operand, Value> {
    pub path: Path,
    pub operands: Vec<Operand>,
    /// A `..` after the operands.
    pub rest: Option<Span>,
    pub parentheses: Span,
    pub attributes: Vec<(Ident, Value)>,
    pub result: Option<Member>,
}

impl<Operand, Value> OpForm<Operand, Value> {
    pub fn name(&self) -> &Ident {
        last_name(&self.path)
    }
}

pub fn last_name(path: &Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

/// `name @ shape: type`
pub struct Pattern {
    pub span: Span,
    pub name: Option<Ident>,
    pub shape: Shape,
    pub ty: TypePattern,
}

pub enum Shape {
    Any,
    Op(OpForm<Pattern, Pat>),
    /// `const name @ Type`
    Constant(Option<Ident>, Option<Box<Type>>),
    /// `const -1`
    Literal(Box<Expr>),
    /// `[first, rest @ .., last]`
    List(Vec<Pattern>, Option<Rest>),
    /// `Some(value)` or `None`
    Optional(Option<Box<Pattern>>),
}

pub struct Rest {
    pub position: usize,
    pub name: Option<Ident>,
}

/// `name @ Constraint`
#[derive(Default)]
pub struct TypePattern {
    pub name: Option<Ident>,
    pub constraint: Option<Box<Type>>,
}

impl Pattern {
    pub fn has_type(&self) -> bool {
        self.ty.name.is_some() || self.ty.constraint.is_some()
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self.shape, Shape::Any) && self.name.is_none() && !self.has_type()
    }
}

/// One or more values of a replacement.
pub enum Term {
    Op(OpForm<Term, Expr>, Option<Vec<TypeTerm>>),
    Constant(Span, Box<Expr>, Option<Vec<TypeTerm>>),
    List(Span, Vec<Term>),
    /// `None` or `[]`
    Nothing(Span),
    Rust(Box<Expr>),
}

pub enum TypeTerm {
    /// A constraint that has one type.
    Fixed(Path),
    Rust(Box<Expr>),
}

/// `let name = term;`, `let (a, b) = op;` or `op;`
pub struct Step {
    /// `None` stands for `_`.
    pub names: Option<Vec<Option<Ident>>>,
    pub is_tuple: bool,
    pub term: Term,
}

/// `None` stands for `_`: results that nothing uses.
pub enum Replacement {
    Whole(Option<Term>),
    ByField(Span, Vec<Option<Term>>),
}

/// Ops, types and constants start with a capital, and the names that a rule binds do not.
pub fn is_capitalized(name: &Ident) -> bool {
    crate::names::plain(name).starts_with(char::is_uppercase)
}

/// The name that an expression is, if it is one that a rule could bind.
pub fn as_name(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Group(fragment) => as_name(&fragment.expr),
        Expr::Path(path) => path.path.get_ident().filter(|name| !is_capitalized(name)),
        _ => None,
    }
}
