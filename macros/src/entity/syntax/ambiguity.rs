//! How each element of a type's or attribute's format is read, for the check of ambiguity.

use crate::entity::model::{Entity, Param};
use crate::format::ambiguity::{self, Count, Findings, Term, Token};
use crate::format::{Element, Group};
use crate::types;

pub fn check(entity: &Entity, elements: &[Element]) -> Findings {
    let elements = spell_out_params(entity, elements);
    ambiguity::check(&elements, &|element, in_group| match element {
        Element::Variable(name) => {
            let param = entity.written_fields().find(|param| param.name() == *name);
            param.map_or(Term::Unknown, |param| term(param, in_group))
        }
        _ => Term::Unknown,
    })
}

fn term(param: Param<'_>, in_group: bool) -> Term {
    let Param { field, storage } = param;
    let optional = types::unwrap(param.ty(), "Option");
    let value = optional.unwrap_or(param.ty());
    let item = types::item_of(value);
    let count = match item {
        Some(_) if optional.is_none() && storage.is_own_adapter() => Count::ListThatLooksAhead,
        Some(_) => Count::List,
        None => Count::One,
    };
    let may_be_absent =
        optional.is_some() || item.is_some() || field.default.is_some() && !in_group;
    Term::Value { token: Token::start_of(item.unwrap_or(value)), count, may_be_absent }
}

/// The elements with `params` as its variables and their commas.
fn spell_out_params(entity: &Entity, elements: &[Element]) -> Vec<Element> {
    let spell_out = |element: &Element| match element {
        Element::Directive(name, _) if name == "params" => {
            let listed = entity.params().filter(|param| !param.field.is_own_type);
            let with_comma =
                |param: Param<'_>| [Element::Literal(",".into()), Element::Variable(param.name())];
            listed.flat_map(with_comma).skip(1).collect()
        }
        Element::Group(group) => vec![Element::Group(Group {
            then: spell_out_params(entity, &group.then),
            otherwise: spell_out_params(entity, &group.otherwise),
            ..group.clone()
        })],
        other => vec![other.clone()],
    };
    elements.iter().flat_map(spell_out).collect()
}
