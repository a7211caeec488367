//! Finds optional parts of an op's format that would lose a field, or invent one.
//!
//! A branch is printed if any of its fields has something to show. An op with `verify` may rule out
//! the combinations that its format cannot spell. Any that it allows are printed in generic form.

use super::field::{Arity, Kind};
use super::model::Op;
use crate::format::{Element, Group};
use crate::names::plain;

pub enum Fault {
    /// The format cannot work.
    Broken(String),
    /// The format cannot spell some combination of fields.
    Partial(String),
}

/// `then` and `otherwise` are the fields that the branches mention.
pub fn check_group(
    op: &Op,
    group: &Group,
    then: &[usize],
    otherwise: &[usize],
) -> Result<(), Fault> {
    let name = |index: usize| plain(&op.fields[index].name);
    let (branch, anchored, other) = match group.inverted {
        true => (&group.otherwise, otherwise, then),
        false => (&group.then, then, otherwise),
    };
    let Some(&anchor) = anchored.first() else {
        return Err(Fault::Broken(format!(
            "the anchor `{}` reads no field, so its group would never be printed",
            group.anchor
        )));
    };
    let first = Element::first_parsed(&group.then)
        .filter(|first| matches!(first, Element::Variable(_) | Element::Directive(..)));
    let first = first.and_then(|first| op.position(first.variables().first()?));
    if let Some(flag) = first.filter(|&first| op.fields[first].is_flag) {
        return Err(Fault::Broken(format!(
            "the flag `${}` has no text, so it cannot start a group: put a keyword before it",
            name(flag)
        )));
    }
    if let Some(&lost) = other.first() {
        let (lost, anchor) = (name(lost), name(anchor));
        return Err(Fault::Partial(format!(
            "`{lost}` would not be printed when the op has `{anchor}`: give each its own group, or add `verify` and refuse an op that has both"
        )));
    }
    if let Some(first) = first.filter(|&first| op.fields[first].arity != Arity::One)
        && let Some(second) = independent_of(op, first, anchored)
    {
        let (first, second) = (name(first), name(second));
        return Err(Fault::Partial(format!(
            "an op with `{second}` and without `{first}` could not be read back: start the group with a keyword, or add `verify` and refuse such an op"
        )));
    }
    check_flags(op, branch, anchored)
}

pub fn check_clause(op: &Op, clause: &[Element], fields: &[usize]) -> Result<(), Fault> {
    match fields {
        [] => Err(Fault::Broken(format!(
            "the clause `{}` needs a field to remember it by: add a `#[field(flag)]` and mention it there",
            clause[0]
        ))),
        _ => check_flags(op, clause, fields),
    }
}

/// Reading a branch sets its flags, whichever field it was printed for.
fn check_flags(op: &Op, branch: &[Element], fields: &[usize]) -> Result<(), Fault> {
    for element in branch {
        if let Element::Variable(name) = element
            && let Some(flag) = op.position(name).filter(|&index| op.fields[index].is_flag)
            && let Some(other) = independent_of(op, flag, fields)
        {
            let other = plain(&op.fields[other].name);
            return Err(Fault::Partial(format!(
                "the flag `{name}` would be read back as set whenever the op has `{other}`: give the flag its own group"
            )));
        }
    }
    Ok(())
}

/// One of `fields` that an op can have without `field`. Results that follow from it cannot be.
fn independent_of(op: &Op, field: usize, fields: &[usize]) -> Option<usize> {
    let follows = |other: usize| {
        let is_tied = |pair| op.relations.iter().any(|tie| (tie.source, tie.target) == pair);
        op.fields[other].kind == Kind::Result
            && (is_tied((field, other)) || is_tied((other, field)))
    };
    fields.iter().copied().find(|&other| other != field && !follows(other))
}
