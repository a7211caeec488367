//! Finds formats in which one token could belong to either of two elements.
//!
//! The parser decides by the next token whether an optional element is there. So nothing that may
//! come next, were the element absent, may start with that token.

use super::field::{Arity, Kind};
use super::model::Op;
use crate::errors::Errors;
use crate::format::Element;
use crate::types;
use proc_macro2::Span;

/// A token that an element can start with, and the element.
#[derive(Clone)]
struct Start {
    token: String,
    owner: String,
}

const OPERAND: &str = "an operand";
const BLOCK: &str = "a block";
const TYPE: &str = "a type";

struct Checker<'o> {
    errors: &'o Errors,
    span: Span,
    op: &'o Op,
}

pub fn check(errors: &Errors, span: Span, op: &Op, elements: &[Element]) {
    Checker { errors, span, op }.sequence(elements, Vec::new());
}

impl Checker<'_> {
    /// Checks elements that `follow` may come after, and returns what they can start with.
    fn sequence(&self, elements: &[Element], follow: Vec<Start>) -> Vec<Start> {
        elements.iter().rev().fold(follow, |follow, element| self.element(element, follow))
    }

    fn conflict(&self, starts: &[Start], follow: &[Start]) {
        let mut pairs =
            starts.iter().flat_map(|start| follow.iter().map(move |next| (start, next)));
        if let Some((start, next)) = pairs.find(|(start, next)| start.token == next.token) {
            let fix = match start.owner == "`attr-dict`" {
                true => "use `attr-dict-with-keyword`, or put a literal between them",
                false => "put a different literal before one of them",
            };
            let (token, first, second) = (&start.token, &start.owner, &next.owner);
            self.errors.at(self.span, format!("the format is ambiguous: {token} could belong to {first} or to {second} after it; {fix}"));
        }
    }

    /// What may come first, if `starts` are those of an element that may be absent.
    fn optional(&self, mut starts: Vec<Start>, follow: Vec<Start>) -> Vec<Start> {
        self.conflict(&starts, &follow);
        starts.extend(follow);
        starts
    }

    fn element(&self, element: &Element, follow: Vec<Start>) -> Vec<Start> {
        let start =
            |token: &str, owner: &str| vec![Start { token: token.into(), owner: owner.into() }];
        match element {
            Element::Whitespace(_) => follow,
            Element::Literal(comma) if comma == "," => {
                let pairs = follow
                    .into_iter()
                    .map(|next| Start { token: format!("`,` and {}", next.token), ..next });
                pairs.chain(start("`,`", "the literal")).collect()
            }
            Element::Literal(literal) => start(&format!("`{literal}`"), "the literal"),
            Element::Custom(..) => Vec::new(),
            Element::Variable(name) => self.variable(name, follow),
            Element::Directive(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("attr-dict", _) => self.optional(start("`{`", "`attr-dict`"), follow),
                ("attr-dict-with-keyword", _) => {
                    self.optional(start("`attributes`", "`attr-dict-with-keyword`"), follow)
                }
                ("prop-dict", _) => self.optional(start("`<`", "`prop-dict`"), follow),
                ("operands", _) => self.list(start(OPERAND, "`operands`"), follow),
                ("regions", _) => start("`{`", "`regions`"),
                ("functional-type", _) => start("`(`", "`functional-type`"),
                ("qualified", [inner]) => self.element(inner, follow),
                ("type", [Element::Variable(name)]) => {
                    let starts = start(TYPE, &format!("`type(${name})`"));
                    match self.op.position(name).map(|index| self.op.fields[index].arity) {
                        Some(Arity::Optional) => self.optional(starts, follow),
                        Some(Arity::Many) => self.list(starts, follow),
                        _ => starts,
                    }
                }
                _ => Vec::new(),
            },
            Element::Group(group) => {
                let otherwise = self.sequence(&group.otherwise, follow.clone());
                let first = group
                    .then
                    .iter()
                    .position(|element| !matches!(element, Element::Whitespace(_)))
                    .unwrap_or(0);
                let rest = self.sequence(&group.then[first + 1..], follow);
                let then = self.element(&group.then[first], rest.clone()).into_iter();
                // The first element decides, so it is there if the group is.
                let own = then.filter(|start| {
                    !rest.iter().any(|next| next.token == start.token && next.owner == start.owner)
                        || matches!(group.then[first], Element::Literal(_))
                });
                let own = own.map(|start| Start { owner: "the optional group".into(), ..start });
                self.optional(own.collect(), otherwise)
            }
            Element::Clauses(clauses) => clauses.iter().rev().fold(follow, |follow, clause| {
                let own = self.sequence(clause, follow.clone()).into_iter();
                self.optional(
                    own.map(|start| Start { owner: "a clause of `oilist`".into(), ..start })
                        .collect(),
                    follow,
                )
            }),
        }
    }

    /// A list without brackets goes on at a comma. Lists of operands and blocks look past it.
    fn list(&self, starts: Vec<Start>, follow: Vec<Start>) -> Vec<Start> {
        let looks_ahead = |token: &str| [OPERAND, BLOCK].contains(&token);
        let continuing = starts.iter().map(|start| Start {
            token: if looks_ahead(&start.token) {
                format!("`,` and {}", start.token)
            } else {
                "`,`".into()
            },
            owner: start.owner.clone(),
        });
        self.conflict(&continuing.collect::<Vec<_>>(), &follow);
        self.optional(starts, follow)
    }

    fn variable(&self, name: &str, follow: Vec<Start>) -> Vec<Start> {
        let Some(field) = self.op.position(name).map(|index| &self.op.fields[index]) else {
            return follow;
        };
        let start = |token: &str| vec![Start { token: token.into(), owner: format!("`${name}`") }];
        let type_name = field.inner.as_ref().map(types::name_of).unwrap_or_default();
        let starts = match field.kind {
            Kind::Property if field.is_flag => return follow,
            Kind::Property if field.is_symbol => start("a symbol"),
            Kind::Property => {
                if ["Attribute", "IntegerAttr", "FloatAttr", "StringAttr"]
                    .contains(&type_name.as_str())
                {
                    self.conflict(&start("`:`"), &follow);
                }
                let spelling = field.inner.as_ref().map(types::spelling).unwrap_or_default();
                start(&format!("a `{spelling}`"))
            }
            Kind::Operand if field.arity == Arity::Lists => start("`(`"),
            Kind::Operand | Kind::Result => start(OPERAND),
            Kind::Region => start("`{`"),
            Kind::Successor => start(BLOCK),
        };
        match field.arity {
            Arity::Many | Arity::Lists => self.list(starts, follow),
            _ if field.may_be_absent() && field.kind != Kind::Region => {
                self.optional(starts, follow)
            }
            _ => starts,
        }
    }
}
