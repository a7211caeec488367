//! Which operands and results belong to which field.

use super::{Arity, OpDef, ValueField};
use crate::builtin::DenseI32ArrayAttr;
use crate::context::Property;
use crate::ir::{Ir, Op, Value, Values};
use crate::{Attribute, Context};
use smallvec::SmallVec;
use std::ops::Range;

pub(crate) const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub(crate) const RESULT_SEGMENTS: &str = "resultSegmentSizes";

pub(crate) fn segments_attr(
    ctx: &Context,
    sizes: impl IntoIterator<Item = usize>,
) -> Attribute<'_> {
    let sizes: SmallVec<[i32; 8]> = sizes.into_iter().map(|size| size as i32).collect();
    DenseI32ArrayAttr::get(ctx, &sizes).into()
}

/// The sizes in a slot. An op that is not valid may have none.
#[inline]
pub(super) fn segments<'c>(ir: &Ir<'c>, op: Op, slot: u8) -> &'c [i32] {
    op.properties(ir)[usize::from(slot)].and_then(Property::from_attr).unwrap_or_default()
}

#[inline]
fn segment(sizes: &[i32], index: usize) -> Range<usize> {
    let size = |size: &i32| usize::try_from(*size).unwrap_or(0);
    let start = sizes.iter().take(index).map(size).sum();
    start..start + sizes.get(index).map_or(0, size)
}

/// The part of `total` values that a field has when the variadic fields share them evenly.
#[inline]
pub(crate) fn even_split(fields: &[ValueField], total: usize, index: usize) -> Range<usize> {
    if fields.iter().all(|field| field.arity == Arity::One) {
        return index..index + 1;
    }
    let variadic =
        |fields: &[ValueField]| fields.iter().filter(|field| field.arity != Arity::One).count();
    let (all, before) = (variadic(fields), variadic(&fields[..index]));
    let each = total.saturating_sub(fields.len() - all) / all.max(1);
    let start = index - before + before * each;
    start..start + if fields[index].arity == Arity::One { 1 } else { each }
}

#[inline]
#[track_caller]
fn def_of(ir: &Ir<'_>, op: Op) -> &'static OpDef {
    op.name(ir).def().expect("only a registered op has fields")
}

impl Op {
    /// The operands of each of its operand fields. An unregistered op has no fields.
    pub fn operand_groups<'a, 'c>(self, ir: &'a Ir<'c>) -> impl Iterator<Item = Values<'a, 'c>> {
        let count = self.name(ir).def().map_or(0, |def| def.operands.len());
        (0..count).map(move |field| self.operand_field(ir, field))
    }

    /// The results of each of its result fields. An unregistered op has no fields.
    pub fn result_groups<'a, 'c>(self, ir: &'a Ir<'c>) -> impl Iterator<Item = Values<'a, 'c>> {
        let count = self.name(ir).def().map_or(0, |def| def.results.len());
        (0..count).map(move |field| self.result_field(ir, field))
    }

    /// Where among the operands those of the field with this index are.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn operand_field_range(self, ir: &Ir<'_>, field: usize) -> Range<usize> {
        let def = def_of(ir, self);
        match def.operand_segments {
            Some(slot) => segment(segments(ir, self, slot), field),
            None => even_split(def.operands, self.operands(ir).len(), field),
        }
    }

    /// The operands of the field with this index.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn operand_field<'a, 'c>(self, ir: &'a Ir<'c>, field: usize) -> Values<'a, 'c> {
        self.operands(ir).slice(self.operand_field_range(ir, field))
    }

    /// The lists of an operand field that is a list of lists.
    #[doc(hidden)]
    #[track_caller]
    pub fn operand_lists<'a, 'c>(
        self,
        ir: &'a Ir<'c>,
        field: usize,
    ) -> impl ExactSizeIterator<Item = Values<'a, 'c>> + use<'a, 'c> {
        let slot = def_of(ir, self).operands[field].segments.expect("the field is a list of lists");
        let mut rest = self.operand_field(ir, field);
        segments(ir, self, slot).iter().map(move |&size| {
            let size = usize::try_from(size).unwrap_or(0);
            let list = rest.slice(..size);
            rest = rest.slice(size..);
            list
        })
    }

    /// The results of the field with this index.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn result_field<'a, 'c>(self, ir: &'a Ir<'c>, field: usize) -> Values<'a, 'c> {
        let (def, results) = (def_of(ir, self), self.results(ir));
        results.slice(match def.result_segments {
            Some(slot) => segment(segments(ir, self, slot), field),
            None => even_split(def.results, results.len(), field),
        })
    }

    /// The operands that are passed to each successor, as `#[field(operands = ...)]` declares them.
    pub(crate) fn declared_successor_operands<'a, 'c>(self, ir: &'a Ir<'c>) -> Vec<Values<'a, 'c>> {
        let (mut lists, count) = (Vec::new(), self.successors(ir).len());
        for field in def_of(ir, self).successors {
            match (field.operands.map(usize::from), field.arity) {
                (Some(operands), Arity::One) => lists.push(self.operand_field(ir, operands)),
                (Some(operands), _) => lists.extend(self.operand_lists(ir, operands)),
                (None, Arity::One) => lists.push(self.operands(ir).slice(..0)),
                (None, _) => lists.resize(count, self.operands(ir).slice(..0)),
            }
        }
        lists
    }
}

impl Ir<'_> {
    /// Sets the operands of the field with this index, and keeps the segment sizes right.
    #[doc(hidden)]
    #[track_caller]
    pub fn set_operand_field(&mut self, op: impl Into<Op>, field: usize, values: &[Value]) {
        let op = op.into();
        let (def, range) = (def_of(self, op), op.operand_field_range(self, field));
        if range.len() == values.len() {
            return range
                .zip(values)
                .for_each(|(index, &value)| self.set_operand(op, index, value));
        }
        let sizes = (0..def.operands.len()).map(|index| match index == field {
            true => values.len(),
            false => op.operand_field_range(self, index).len(),
        });
        let sizes = def.operand_segments.map(|slot| (slot, segments_attr(self.context(), sizes)));
        let mut operands = op.operands(self).to_vec();
        operands.splice(range, values.iter().copied());
        self.set_operands(op, &operands);
        if let Some((slot, sizes)) = sizes {
            self.set_property(op, slot.into(), Some(sizes));
        }
    }

    /// Sets all lists of an operand field that is a list of lists.
    #[doc(hidden)]
    #[track_caller]
    pub fn set_operand_lists(&mut self, op: impl Into<Op>, field: usize, lists: &[&[Value]]) {
        let op = op.into();
        let slot = def_of(self, op).operands[field].segments.expect("the field is a list of lists");
        self.set_operand_field(op, field, &lists.concat());
        let sizes = segments_attr(self.context(), lists.iter().map(|list| list.len()));
        self.set_property(op, slot.into(), Some(sizes));
    }

    /// Sets the operands of all successors, as `#[field(operands = ...)]` declares them.
    #[track_caller]
    pub(crate) fn set_declared_successor_operands(&mut self, op: Op, lists: &[&[Value]]) {
        assert_eq!(
            lists.len(),
            op.successors(self).len(),
            "each successor needs a list of operands"
        );
        for (index, field) in def_of(self, op).successors.iter().enumerate() {
            let own =
                if field.arity == Arity::One { &lists[index..=index] } else { &lists[index..] };
            match (field.operands.map(usize::from), field.arity) {
                (Some(operands), Arity::One) => self.set_operand_field(op, operands, own[0]),
                (Some(operands), _) => self.set_operand_lists(op, operands, own),
                (None, _) => assert!(
                    own.iter().all(|list| list.is_empty()),
                    "`{}` takes no operands",
                    field.name
                ),
            }
        }
    }
}
