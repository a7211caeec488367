//! Reading values and their uses.

use super::arenas::{ARGUMENT, NONE, Span, linked};
use super::{Block, Ir, Op, OpCast, Region, Value};
use crate::builtin::Location;
use crate::context::Cast;
use crate::interfaces::{AnyConvertsConstant, ConvertsConstant};
use crate::op::traits::ConstantLike;
use crate::{Attribute, Type};
use std::ops::{Bound, RangeBounds};

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// The result of an op with this index.
    Result(Op, usize),
    /// The argument of a block with this index.
    Argument(Block, usize),
}

/// One use of a value as an operand, or of a block as a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The user.
    pub op: Op,
    /// The index among its operands or successors.
    pub index: usize,
}

impl Value {
    /// Its type.
    #[inline]
    #[track_caller]
    pub fn ty<'c>(self, ir: &Ir<'c>) -> Type<'c> {
        ir.value_data(self).ty
    }

    /// The op or block that defines it.
    #[inline]
    #[track_caller]
    pub fn definition(self, ir: &Ir<'_>) -> Definition {
        let data = ir.value_data(self);
        match data.position & ARGUMENT {
            0 => Definition::Result(linked(ir.op_at(data.owner)), data.position as usize),
            _ => Definition::Argument(
                linked(ir.block_at(data.owner)),
                (data.position & !ARGUMENT) as usize,
            ),
        }
    }

    /// The op that defines it, unless it is a block argument.
    #[inline]
    #[track_caller]
    pub fn defining_op(self, ir: &Ir<'_>) -> Option<Op> {
        let data = ir.value_data(self);
        if data.position & ARGUMENT == 0 { ir.op_at(data.owner) } else { None }
    }

    /// The op that defines it, if that is a `T`.
    #[inline]
    #[track_caller]
    pub fn defined_by<'c, T: OpCast<'c>>(self, ir: &Ir<'c>) -> Option<T> {
        self.defining_op(ir)?.dyn_cast(ir)
    }

    /// Its constant value, if a [`ConstantLike`] op defines it and the attribute is a `T`.
    #[inline]
    #[track_caller]
    pub fn constant<'c, T: Cast<Attribute<'c>>>(self, ir: &Ir<'c>) -> Option<T> {
        let op = self.defining_op(ir).filter(|op| op.has_trait::<ConstantLike>(ir))?;
        let value = op.constant_value(ir)?;
        let converter = op.dyn_cast::<AnyConvertsConstant<'c>>(ir);
        match converter.filter(|_| value.own_type().is_some_and(|own| own != self.ty(ir))) {
            Some(op) => op.converted_constant(ir)?.dyn_cast(),
            None => value.dyn_cast(),
        }
    }

    /// The block that it is defined in.
    #[inline]
    #[track_caller]
    pub fn block(self, ir: &Ir<'_>) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Argument(block, _) => Some(block),
        }
    }

    /// The region that it is defined in.
    #[inline]
    #[track_caller]
    pub fn region(self, ir: &Ir<'_>) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The location of its op, or its own if it is a block argument.
    #[track_caller]
    pub fn location<'c>(self, ir: &Ir<'c>) -> Location<'c> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.location(ir),
            Definition::Argument(block, index) => ir.block_data(block).arguments[index].1,
        }
    }

    /// Its uses, the newest first.
    #[inline]
    #[track_caller]
    pub fn uses<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Use> + Clone + 'a {
        super::uses::chain(&ir.operands, ir.value_data(self).first_use).map(|(slot, owner)| Use {
            op: linked(ir.op_at(owner)),
            index: (slot - ir.ops[owner].operands.start) as usize,
        })
    }

    /// The op of each use. One that uses the value twice comes twice.
    #[inline]
    #[track_caller]
    pub fn users<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + Clone + 'a {
        self.uses(ir).map(|found| found.op)
    }

    /// Whether it is used.
    #[inline]
    #[track_caller]
    pub fn has_uses(self, ir: &Ir<'_>) -> bool {
        ir.value_data(self).first_use != NONE
    }

    /// Whether it is used exactly once.
    #[inline]
    #[track_caller]
    pub fn has_one_use(self, ir: &Ir<'_>) -> bool {
        ir.operands.get(ir.value_data(self).first_use).is_some_and(|first| first.next == NONE)
    }
}

#[derive(Clone, Copy)]
enum Source<'a, 'c> {
    Operands,
    Results,
    Arguments(&'a [(u32, Location<'c>)]),
}

/// Operands, results or block arguments: an iterator that also indexes like a slice.
#[derive(Clone)]
pub struct Values<'a, 'c> {
    ir: &'a Ir<'c>,
    source: Source<'a, 'c>,
    range: std::ops::Range<u32>,
}

impl<'a, 'c> Values<'a, 'c> {
    #[inline]
    pub(super) fn operands(ir: &'a Ir<'c>, span: Span) -> Self {
        Self { ir, source: Source::Operands, range: span.range() }
    }

    #[inline]
    pub(super) fn results(ir: &'a Ir<'c>, span: Span) -> Self {
        Self { ir, source: Source::Results, range: span.range() }
    }

    #[inline]
    pub(super) fn arguments(ir: &'a Ir<'c>, arguments: &'a [(u32, Location<'c>)]) -> Self {
        Self { ir, source: Source::Arguments(arguments), range: 0..arguments.len() as u32 }
    }

    /// The index of the value in a slot of the source.
    #[inline(always)]
    fn index_in(&self, slot: u32) -> u32 {
        match self.source {
            Source::Operands => self.ir.operands[slot].target,
            Source::Results => slot,
            Source::Arguments(arguments) => arguments[slot as usize].0,
        }
    }

    #[inline(always)]
    fn value_in(&self, slot: u32) -> Value {
        linked(self.ir.value_at(self.index_in(slot)))
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// The value at `index`, if there are that many.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        (index < self.range.len()).then(|| self.value_in(self.range.start + index as u32))
    }

    /// The value at `index`.
    ///
    /// # Panics
    /// If there are not that many.
    #[inline(always)]
    #[track_caller]
    pub fn at(&self, index: usize) -> Value {
        #[cold]
        #[track_caller]
        fn missing(index: usize, len: usize) -> ! {
            panic!("there is no value {index} among {len}")
        }
        match self.get(index) {
            Some(value) => value,
            None => missing(index, self.range.len()),
        }
    }

    /// A part of them. It is cut short where they end.
    #[inline]
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        let clamp = |offset: usize| self.range.start + offset.min(self.range.len()) as u32;
        let start = match range.start_bound() {
            Bound::Included(&start) => clamp(start),
            Bound::Excluded(&start) => clamp(start.saturating_add(1)),
            Bound::Unbounded => self.range.start,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => clamp(end.saturating_add(1)),
            Bound::Excluded(&end) => clamp(end),
            Bound::Unbounded => self.range.end,
        };
        Self { range: start..end.max(start), ..*self }
    }

    /// Their types.
    #[inline]
    pub fn types(
        &self,
    ) -> impl DoubleEndedIterator<Item = Type<'c>> + ExactSizeIterator + Clone + use<'a, 'c> {
        let values = self.clone();
        self.range.clone().map(move |slot| values.ir.values[values.index_in(slot)].ty)
    }

    /// The type of the value at `index`, if there are that many.
    #[inline(always)]
    pub(crate) fn type_at(&self, index: usize) -> Option<Type<'c>> {
        (index < self.range.len())
            .then(|| self.ir.values[self.index_in(self.range.start + index as u32)].ty)
    }

    /// Their indices among the operands of `op`, if that is what they are.
    pub(crate) fn operand_range(&self, op: Op) -> Option<std::ops::Range<usize>> {
        let all = self.ir.op_data(op).operands.range();
        let is_part = matches!(self.source, Source::Operands)
            && all.start <= self.range.start
            && self.range.end <= all.end;
        match self.is_empty() {
            true => Some(0..0),
            false => is_part.then(|| {
                (self.range.start - all.start) as usize..(self.range.end - all.start) as usize
            }),
        }
    }

    /// A copy that does not borrow the IR.
    pub fn to_vec(&self) -> Vec<Value> {
        self.clone().collect()
    }
}

impl Iterator for Values<'_, '_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.range.next().map(|slot| self.value_in(slot))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Value> {
        self.range.nth(n).map(|slot| self.value_in(slot))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl DoubleEndedIterator for Values<'_, '_> {
    #[inline]
    fn next_back(&mut self) -> Option<Value> {
        self.range.next_back().map(|slot| self.value_in(slot))
    }
}

impl ExactSizeIterator for Values<'_, '_> {}

impl std::fmt::Debug for Values<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
