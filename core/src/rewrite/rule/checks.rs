//! The checks of a rule that read the ops' descriptors. They run at compile time, and each returns
//! the message about a mistake. `op` is the op's name as the rule spells it.

use super::matching::{Facts, are_single, has_trait};
use crate::__private::Message;
use crate::op::traits::{SameOperandsAndResultType, SameTypeOperands};
use crate::op::{OpDef, Slot, SyntaxDef, TypeRule, TypeSource, ValueField};
use crate::{Context, Type};

/// "no operands", "the operand `a`" or "the operands `a`, `b`".
const fn listing(noun: &str, fields: &[ValueField]) -> Message {
    let [first, later @ ..] = fields else { return Message::of(&["no ", noun, "s"]) };
    let plural = if later.is_empty() { "" } else { "s" };
    let (mut text, mut later) =
        (Message::of(&["the ", noun, plural, " `", first.name, "`"]), later);
    while let [next, rest @ ..] = later {
        text = Message::of(&[text.as_str(), ", `", next.name, "`"]);
        later = rest;
    }
    text
}

const fn unless(holds: bool, op: &str, has: Message, end: &str) -> Option<Message> {
    if holds { None } else { Some(Message::of(&["`", op, "` has ", has.as_str(), end])) }
}

impl Facts {
    /// The rule gives this many operands, or with `..` at least so many.
    pub const fn check_operands(
        self,
        op: &str,
        given: usize,
        is_open: bool,
        end: &str,
    ) -> Option<Message> {
        let fields = self.def.operands;
        let fits = given == fields.len() || is_open && given < fields.len();
        unless(fits, op, listing("operand", fields), end)
    }

    /// The rule takes the op to have this many result fields.
    pub const fn check_result_fields(self, op: &str, count: usize, end: &str) -> Option<Message> {
        unless(self.def.results.len() == count, op, listing("result", self.def.results), end)
    }

    /// The rule takes the op to have this many results, or at least so many.
    pub const fn check_results(
        self,
        op: &str,
        count: usize,
        is_open: bool,
        end: &str,
    ) -> Option<Message> {
        let fields = self.def.results;
        let fits = !are_single(fields) || count == fields.len() || is_open && count < fields.len();
        unless(fits, op, listing("result", fields), end)
    }

    /// The op's results replace those of `root`.
    pub const fn check_replaces(self, op: &str, root: Self, root_name: &str) -> Option<Message> {
        if !are_single(root.def.results) {
            return None;
        }
        let replaced = listing("result", root.def.results);
        let end = Message::of(&[", but replaces `", root_name, "`, which has ", replaced.as_str()]);
        self.check_results(op, root.def.results.len(), false, end.as_str())
    }

    /// The rule builds the op, with the attributes in these slots, and with result types or not.
    pub const fn check_build(self, op: &str, slots: &[usize], has_types: bool) -> Option<Message> {
        let def = self.def;
        if !def.regions.is_empty() || !def.successors.is_empty() || def.result_segments.is_some() {
            let why = "`, as it has regions, successors or several variadic results";
            return Some(Message::of(&["a rule cannot build `", op, why, ": write a function"]));
        }
        let mut slot = 0;
        while slot < self.attributes.len() {
            let (field, name) = (&def.properties[slot], self.attributes[slot]);
            if !field.optional && field.default.is_none() && !contains(slots, slot) {
                let fix = "`: add `{ ";
                let parts = ["`", op, "` needs the attribute `", name, fix, name, ": ... }`"];
                return Some(Message::of(&parts));
            }
            slot += 1;
        }
        if has_types || def.infer.is_some() || def.build_rules.len() == def.results.len() {
            return None;
        }
        let fix = "` does not follow from its operands: write `: type` after it";
        Some(Message::of(&["the result type of `", op, fix]))
    }

    /// A constant without a type is the operand `field`. See [`type_origin`](Self::type_origin).
    pub const fn check_constant(
        self,
        field: usize,
        known: u128,
        has_types: bool,
    ) -> Option<Message> {
        if self.type_origin(field, known, has_types).is_some() {
            return None;
        }
        let why = "the type of this constant does not follow from the op: write `: type` after it";
        Some(Message::of(&[why]))
    }

    /// Where the type of an operand field can be found. `known` has a bit for each operand field
    /// that has values by then, and `has_types` says whether the result types are given.
    pub const fn type_origin(self, field: usize, known: u128, has_types: bool) -> Option<Origin> {
        let tied = Tied::to(self.def, field);
        if tied.operands & known != 0 {
            return Some(Origin::Operand((tied.operands & known).trailing_zeros() as usize));
        } else if tied.results != 0 && has_types {
            return Some(Origin::Result(tied.results.trailing_zeros() as usize));
        }
        let SyntaxDef::Format { mut rules, .. } = self.def.syntax else { return None };
        while let [TypeRule { target, source }, later @ ..] = rules {
            if let TypeSource::Fixed(build) = *source
                && tied.contains(*target)
            {
                return Some(Origin::Fixed(build));
            }
            rules = later;
        }
        None
    }
}

const fn contains(slots: &[usize], wanted: usize) -> bool {
    matches!(slots, [first, later @ ..] if *first == wanted || contains(later, wanted))
}

/// What gives a constant its type.
#[derive(Clone, Copy)]
pub enum Origin {
    /// Another operand field.
    Operand(usize),
    /// A result field.
    Result(usize),
    /// The field allows one type only.
    Fixed(fn(&Context) -> Type<'_>),
}

/// The fields that have one type, as bits.
struct Tied {
    operands: u128,
    results: u128,
}

impl Tied {
    const fn to(def: &OpDef, operand: usize) -> Self {
        if has_trait::<SameOperandsAndResultType>(def.traits) {
            return Self { operands: u128::MAX, results: 1 };
        }
        let all_alike = has_trait::<SameTypeOperands>(def.traits);
        let operands = if all_alike { u128::MAX } else { 1 << operand };
        let (mut tied, mut rules) = (Self { operands, results: 0 }, def.relations);
        while let [TypeRule { target, source }, later @ ..] = rules {
            rules = later;
            if let TypeSource::Same(source) = *source
                && tied.contains(source) != tied.contains(*target)
                && (tied.insert(source) | tied.insert(*target))
            {
                rules = def.relations;
            }
        }
        tied
    }

    const fn contains(&self, slot: Slot) -> bool {
        match slot {
            Slot::Operand(field) => self.operands >> field & 1 == 1,
            Slot::Result(field) => self.results >> field & 1 == 1,
            Slot::Property(_) => false,
        }
    }

    /// Returns whether the field is new.
    const fn insert(&mut self, slot: Slot) -> bool {
        let was_in = self.contains(slot);
        match slot {
            Slot::Operand(field) => self.operands |= 1 << field,
            Slot::Result(field) => self.results |= 1 << field,
            Slot::Property(_) => return false,
        }
        !was_in
    }
}
