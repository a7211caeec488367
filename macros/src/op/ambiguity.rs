//! How each element of an op's format is read, for the check of ambiguity.

use super::field::{Arity, Field, Kind};
use super::model::Op;
use crate::format::Element;
use crate::format::ambiguity::{self, Count, Term, Token};
use crate::types;

const OPERAND: Token = Token::Class("an operand");
const BLOCK: Token = Token::Class("a block");

/// A message for each ambiguity.
pub fn conflicts(op: &Op, elements: &[Element]) -> Vec<String> {
    ambiguity::check(elements, &|element, _| term(op, element).unwrap_or(Term::Unknown)).conflicts
}

fn term(op: &Op, element: &Element) -> Option<Term> {
    let field = |name: &str| op.position(name).map(|index| &op.fields[index]);
    let optional = |text| (Token::literal(text), Count::One, true);
    let all = |kind, token, list| {
        let is_open = op.of(kind).any(|field| field.arity != Arity::One);
        (token, list, is_open && op.of(kind).all(|field| field.arity != Arity::One))
    };
    let (token, count, may_be_absent) = match element {
        Element::Variable(name) => return field(name).map(variable),
        Element::Directive(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("attr-dict", _) => optional("{"),
            ("attr-dict-with-keyword", _) => optional("attributes"),
            ("prop-dict", _) => optional("<"),
            ("operands", _) => all(Kind::Operand, OPERAND, Count::ListThatLooksAhead),
            ("successors", _) => all(Kind::Successor, BLOCK, Count::One),
            ("regions", _) => all(Kind::Region, Token::literal("{"), Count::One),
            (super::index_list::DIRECTIVE, [Element::Variable(operands), _]) => {
                let (open, _) = field(operands)?.index_list.as_ref()?.brackets;
                (Token::literal(open), Count::One, false)
            }
            ("functional-type", _) => (Token::literal("("), Count::One, false),
            ("type", [Element::Variable(name)]) => match field(name)?.arity {
                Arity::Lists => (Token::literal("("), Count::List, true),
                Arity::Many => (Token::TYPE, Count::List, true),
                arity => (Token::TYPE, Count::One, arity == Arity::Optional),
            },
            ("type", [Element::Directive(name, _)]) => {
                let kind = if name == "operands" { Kind::Operand } else { Kind::Result };
                all(kind, Token::TYPE, Count::List)
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Term::Value { token, count, may_be_absent })
}

fn variable(field: &Field) -> Term {
    let inner = field.outline.as_ref().unwrap_or(&field.written);
    let token = match field.kind {
        Kind::Property if field.is_flag => return Term::Silent,
        Kind::Property if field.is_symbol => Token::SYMBOL,
        Kind::Property if types::item_of(inner).is_some() => Token::literal("["),
        Kind::Property => Token::start_of(inner),
        Kind::Operand if field.arity == Arity::Lists => Token::literal("("),
        Kind::Operand | Kind::Result => OPERAND,
        Kind::Region => Token::literal("{"),
        Kind::Successor => BLOCK,
    };
    let has_type = field.kind == Kind::Property
        && !field.is_symbol
        && ["Attribute", "IntegerAttr", "FloatAttr"].contains(&types::name_of(inner).as_str());
    let count = match field.arity {
        Arity::Many if field.kind != Kind::Region => Count::ListThatLooksAhead,
        Arity::Many | Arity::Lists => Count::List,
        _ if has_type => Count::OneWithType,
        _ => Count::One,
    };
    let is_single_region = field.kind == Kind::Region && field.arity == Arity::One;
    Term::Value { token, count, may_be_absent: field.may_be_absent() && !is_single_region }
}
