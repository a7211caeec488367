//! Which types follow from which, for the parser and for the builder.

use super::field::{Arity, Kind, Link};
use super::format::Format;
use super::model::{Op, Relation};
use proc_macro2::TokenStream;
use quote::quote_spanned;

#[derive(Clone)]
pub enum Rule {
    /// The field with this index has the one type of its constraint.
    Fixed(usize),
    Derived(Relation),
}

impl Rule {
    pub fn target(&self) -> usize {
        match self {
            Self::Fixed(target) | Self::Derived(Relation { target, .. }) => *target,
        }
    }

    /// Whether a valid op may lack the source of the types, or a result that they imply.
    pub fn is_partial(&self, op: &Op) -> bool {
        let Self::Derived(Relation { target, source, link }) = self else { return false };
        match (op.fields[*source].arity, op.fields[*target].arity) {
            (Arity::One, _) => op.fields[*source].may_be_unset,
            (Arity::Many, Arity::Many) => matches!(link, Link::AllSame),
            _ => true,
        }
    }

    /// The runtime's `TypeRule`.
    pub fn expand(&self, op: &Op) -> TokenStream {
        let field = &op.fields[self.target()];
        let source = match self {
            Self::Fixed(_) => {
                let constraint = field.inner_static(&op.lifetime);
                quote_spanned!(field.span()=> Fixed(<#constraint as __d::ImpliedType>::BUILD))
            }
            Self::Derived(Relation { source, link, .. }) => {
                let slot = op.fields[*source].slot();
                match link {
                    Link::Same => code!(Same(#slot)),
                    Link::AllSame => code!(AllSame(#slot)),
                    Link::Mapped(function, words) => code!(Mapped(#slot, #function, #words)),
                    Link::Listed(function, words) => code!(Listed(#slot, #function, #words)),
                }
            }
        };
        let target = field.slot();
        code!(__d::TypeRule { target: #target, source: __d::TypeSource::#source })
    }
}

/// Whether a relation says both what the target's types are and how many.
fn determines(op: &Op, relation: &Relation) -> bool {
    let (target, source) = (&op.fields[relation.target], &op.fields[relation.source]);
    let is_counted = target.kind == Kind::Operand || target.arity == Arity::One;
    target.has_types()
        && match (&relation.link, source.arity, target.arity) {
            (Link::Listed(..), source, _) => source == Arity::One,
            (Link::AllSame, source, _) => is_counted && source != Arity::Optional,
            (_, Arity::Optional, target) => target == Arity::Optional,
            (_, Arity::Many, Arity::Many) => true,
            _ => is_counted,
        }
}

/// The rules that give more fields their types, in the order to apply them. `known` has an entry
/// for each field, and is updated. Without `may_guess`, types that need only be compatible do not
/// follow from one another.
pub fn derive(op: &Op, known: &mut [bool], may_guess: bool) -> Vec<Rule> {
    let is_exact =
        |relation: &Relation| op.compatible.is_none() || matches!(relation.link, Link::AllSame);
    let reversed =
        op.relations.iter().filter(|relation| matches!(relation.link, Link::Same | Link::AllSame));
    let reversed = reversed.map(|relation| Relation {
        target: relation.source,
        source: relation.target,
        link: relation.link.clone(),
    });
    let relations: Vec<Relation> = op
        .relations
        .iter()
        .cloned()
        .chain(reversed)
        .filter(|relation| determines(op, relation) && (may_guess || is_exact(relation)))
        .collect();
    let mut rules = Vec::new();
    loop {
        let derived =
            relations.iter().find(|relation| known[relation.source] && !known[relation.target]);
        let fixed = || {
            (0..op.fields.len()).find(|&index| {
                !known[index] && op.fields[index].is_fixed && can_be_fixed(op, index)
            })
        };
        let Some(rule) = derived.cloned().map(Rule::Derived).or_else(|| fixed().map(Rule::Fixed))
        else {
            return rules;
        };
        known[rule.target()] = true;
        rules.push(rule);
    }
}

/// A fixed type does not say how many results there are.
pub fn can_be_fixed(op: &Op, index: usize) -> bool {
    let field = &op.fields[index];
    field.kind == Kind::Operand || field.kind == Kind::Result && field.arity == Arity::One
}

/// How the builder finds result types. A type that the format leaves out is known to be fixed.
pub fn for_builder(op: &mut Op, format: Option<&Format>) -> Vec<Rule> {
    for rule in format.iter().flat_map(|format| &format.rules) {
        op.fields[rule.target()].is_fixed |= matches!(rule, Rule::Fixed(_));
    }
    if op.infer.is_some() {
        return Vec::new();
    }
    let mut known: Vec<bool> = op.fields.iter().map(|field| field.kind != Kind::Result).collect();
    let mut rules = derive(op, &mut known, true);
    // The caller gives the first result that is left, and others may follow from it.
    let is_derived = |index: &usize| op.relations.iter().any(|relation| relation.target == *index);
    while let Some(given) = (0..known.len()).filter(|&index| !known[index]).min_by_key(is_derived) {
        known[given] = true;
        rules.extend(derive(op, &mut known, true));
    }
    rules
}
