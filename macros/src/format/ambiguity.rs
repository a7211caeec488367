//! Finds formats in which one token could belong to either of two elements.
//!
//! The parser decides by the next token whether an optional element is there. So nothing that may
//! come next, were the element absent, may start with that token.

use super::{Element, Group};
use crate::types;
use syn::Type;

/// What an element starts with, as far as its spelling tells.
#[derive(Clone, PartialEq)]
pub enum Token {
    Literal(String),
    /// "an operand", for example.
    Class(&'static str),
    /// Whatever starts a value of the type with this spelling.
    StartOf(String),
}

impl Token {
    pub const TYPE: Self = Self::Class("a type");
    pub const SYMBOL: Self = Self::Class("a symbol");
    const ATTRIBUTE: Self = Self::Class("an attribute");
    const NUMBER: Self = Self::Class("a number");
    const STRING: Self = Self::Class("a string");

    pub fn literal(text: &str) -> Self {
        Self::Literal(text.into())
    }

    pub fn start_of(ty: &Type) -> Self {
        match types::name_of(ty).as_str() {
            _ if types::is_number(ty) => Self::NUMBER,
            _ if types::is_text(ty) => Self::STRING,
            "IntegerAttr" | "FloatAttr" => Self::NUMBER,
            "StringAttr" => Self::STRING,
            "bool" | "BoolAttr" => Self::Class("`true` or `false`"),
            "Type" | "TypeAttr" => Self::TYPE,
            "Attribute" => Self::ATTRIBUTE,
            "SymbolRefAttr" | "FlatSymbolRefAttr" => Self::SYMBOL,
            "ArrayAttr" => Self::literal("["),
            _ => Self::StartOf(types::spelling(ty)),
        }
    }

    fn includes(&self, other: &Self) -> bool {
        let attributes = [Self::NUMBER, Self::STRING, Self::SYMBOL, Self::TYPE, Self::literal("[")];
        self == other || *self == Self::ATTRIBUTE && attributes.contains(other)
    }
}

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "`{text}`"),
            Self::Class(words) => f.write_str(words),
            Self::StartOf(ty) => write!(f, "a `{ty}`"),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    One,
    /// An optional `: type` is part of it.
    OneWithType,
    /// Items with commas between them. Every comma is the list's.
    List,
    /// A list that leaves a comma alone if no item comes after it.
    ListThatLooksAhead,
}

/// How a variable or a directive is read.
pub enum Term {
    /// It has no text.
    Silent,
    /// The user's code reads it.
    Unknown,
    Value {
        token: Token,
        count: Count,
        may_be_absent: bool,
    },
}

#[derive(Default)]
pub struct Findings {
    /// A message for each ambiguity, in the order of the format.
    pub conflicts: Vec<String>,
    /// The variables that a comma of the format may follow.
    pub before_comma: Vec<String>,
}

/// `term` is also told whether the element is in a group.
pub fn check(elements: &[Element], term: &dyn Fn(&Element, bool) -> Term) -> Findings {
    let mut checker = Checker { term, findings: Findings::default(), depth: 0 };
    checker.sequence(elements, false, Vec::new());
    checker.findings.conflicts.reverse();
    checker.findings
}

/// A token that an element can start with, and the element.
#[derive(Clone)]
struct Start {
    token: Token,
    is_after_comma: bool,
    owner: String,
}

impl Start {
    fn of(token: Token, owner: String) -> Self {
        Self { token, is_after_comma: false, owner }
    }

    fn meets(&self, other: &Self) -> bool {
        // Looking past a comma takes an exact test, which a type that we do not know may lack.
        let is_vague = |start: &Self| matches!(start.token, Token::StartOf(_));
        let is_value = !matches!(other.token, Token::Literal(_) | Token::Class("an operand"));
        self.is_after_comma == other.is_after_comma
            && (self.token.includes(&other.token)
                || other.token.includes(&self.token)
                || self.is_after_comma && is_value && is_vague(self))
    }
}

struct Checker<'t> {
    term: &'t dyn Fn(&Element, bool) -> Term,
    findings: Findings,
    depth: usize,
}

impl Checker<'_> {
    /// Checks elements that `follow` may come after, and returns what they can start with.
    /// With `is_there`, they are known to have something to show.
    fn sequence(&mut self, elements: &[Element], is_there: bool, follow: Vec<Start>) -> Vec<Start> {
        elements
            .iter()
            .rev()
            .fold(follow, |follow, element| self.element(element, is_there, follow))
    }

    /// Reports the first token of `starts` that could also belong to `follow`.
    fn conflict(&mut self, starts: &[Start], follow: &[Start], fix: &str) -> bool {
        let mut pairs =
            starts.iter().flat_map(|start| follow.iter().map(move |next| (start, next)));
        let Some((start, next)) = pairs.find(|(start, next)| start.meets(next)) else {
            return false;
        };
        let comma = if start.is_after_comma { " after a comma" } else { "" };
        let (token, first, second) = (&next.token, &start.owner, &next.owner);
        self.findings.conflicts.push(format!(
            "the format is ambiguous: {token}{comma} could belong to {first} or to {second}; {fix}"
        ));
        true
    }

    /// What may come first, if `starts` are those of an element that may be absent.
    fn optional(&mut self, mut starts: Vec<Start>, follow: Vec<Start>) -> Vec<Start> {
        let fix = match starts.first().is_some_and(|start| start.owner == "`attr-dict`") {
            true => "use `attr-dict-with-keyword`, or put a literal between them",
            false => "start one of them with a keyword of its own",
        };
        // After a conflict, passing on both would report each earlier one twice.
        if !self.conflict(&starts, &follow, fix) {
            starts.extend(follow);
        }
        starts
    }

    fn element(&mut self, element: &Element, is_there: bool, follow: Vec<Start>) -> Vec<Start> {
        match element {
            Element::Whitespace(_) => follow,
            Element::Literal(text) => {
                let own = Start::of(Token::literal(text), format!("the literal `{text}`"));
                let second = follow.into_iter().filter(|next| text == "," && !next.is_after_comma);
                let second = second.map(|next| Start { is_after_comma: true, ..next });
                [own].into_iter().chain(second).collect()
            }
            Element::Directive(name, inner) if name == "qualified" => {
                self.sequence(inner, is_there, follow)
            }
            Element::Group(group) => self.group(group, follow),
            Element::Clauses(clauses) => clauses.iter().rev().fold(follow, |follow, clause| {
                let own = self.branch(clause, true, "the clause", follow.clone());
                self.optional(own, follow)
            }),
            _ => match (self.term)(element, self.depth > 0) {
                Term::Silent => follow,
                Term::Unknown => Vec::new(),
                Term::Value { token, count, may_be_absent } => {
                    let own = Start::of(token, format!("`{element}`"));
                    let is_clear = self.check_end(element, &own, count, &follow);
                    match may_be_absent && !is_there && is_clear {
                        true => self.optional(vec![own], follow),
                        false => vec![own],
                    }
                }
            },
        }
    }

    /// Whether it is clear where a value ends.
    fn check_end(
        &mut self,
        element: &Element,
        own: &Start,
        count: Count,
        follow: &[Start],
    ) -> bool {
        let comma = Token::literal(",");
        if let Element::Variable(name) = element
            && follow.iter().any(|next| next.token == comma)
        {
            self.findings.before_comma.push(name.clone());
        }
        let brackets = "put brackets around the list";
        let (going_on, fix) = match count {
            Count::One => return true,
            Count::OneWithType => (
                Start { token: Token::literal(":"), ..own.clone() },
                "such an attribute may end in `: type`, so use another literal",
            ),
            Count::List => (Start { token: comma, ..own.clone() }, brackets),
            Count::ListThatLooksAhead => (Start { is_after_comma: true, ..own.clone() }, brackets),
        };
        !self.conflict(&[going_on], follow, fix)
    }

    fn group(&mut self, group: &Group, follow: Vec<Start>) -> Vec<Start> {
        self.depth += 1;
        let is_there = group.inverted && has_one_field(&group.otherwise);
        let otherwise = self.sequence(&group.otherwise, is_there, follow.clone());
        self.depth -= 1;
        let own = self.branch(&group.then, !group.inverted, "the optional group", follow);
        self.optional(own, otherwise)
    }

    /// What a branch starts with. Its first element decides, so that is there if the branch is.
    fn branch(
        &mut self,
        elements: &[Element],
        is_anchored: bool,
        noun: &str,
        follow: Vec<Start>,
    ) -> Vec<Start> {
        let is_parsed = |element: &Element| !matches!(element, Element::Whitespace(_));
        let (first, rest) =
            elements.split_at(elements.iter().position(is_parsed).map_or(0, |i| i + 1));
        self.depth += 1;
        let rest = self.sequence(rest, is_anchored && has_one_field(elements), follow);
        let own = self.sequence(first, true, rest);
        self.depth -= 1;
        let owner = match elements.iter().flat_map(Element::variables).next() {
            Some(name) => format!("{noun} of `${name}`"),
            None => noun.into(),
        };
        own.into_iter().map(|start| Start { owner: owner.clone(), ..start }).collect()
    }
}

/// A branch is printed if any of its fields has something to show, so a lone one has.
fn has_one_field(elements: &[Element]) -> bool {
    let names: Vec<&str> = elements.iter().flat_map(Element::variables).collect();
    names.iter().all(|name| *name == names[0])
}
