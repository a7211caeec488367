//! Reading an operation.

use super::arenas::{Extra, Span, link, linked};
use super::{Block, Ir, Op, Region, Value, Values};
use crate::Attribute;
use crate::builtin::{DictionaryAttr, Location, NamedAttribute};
use crate::context::Cast;
use crate::op::{OpName, OpTrait};

/// A checked cast from an [`Op`]: to a kind of op or an interface handle.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op or the handle of an op interface")]
pub trait OpCast<'c>: Copy {
    /// The one kind of op that the cast accepts, if so.
    const KIND: Option<&'static crate::op::OpDef> = None;

    /// The typed handle, if `op` is one.
    fn cast_op(ir: &Ir<'c>, op: Op) -> Option<Self>;

    /// What such an op is, for messages.
    fn describe() -> String;
}

impl<'c> OpCast<'c> for Op {
    #[inline]
    fn cast_op(_: &Ir<'c>, op: Op) -> Option<Self> {
        Some(op)
    }

    fn describe() -> String {
        "an op".into()
    }
}

impl Op {
    /// Its name, and through that its descriptor.
    #[inline]
    #[track_caller]
    pub fn name<'c>(self, ir: &Ir<'c>) -> OpName<'c> {
        ir.op_data(self).name
    }

    /// Where it comes from.
    #[inline]
    #[track_caller]
    pub fn location<'c>(self, ir: &Ir<'c>) -> Location<'c> {
        ir.op_data(self);
        ir.locations[self.index]
    }

    /// Whether it is a `T`: a kind of op, or an interface handle.
    #[inline]
    #[track_caller]
    pub fn isa<'c, T: OpCast<'c>>(self, ir: &Ir<'c>) -> bool {
        T::cast_op(ir, self).is_some()
    }

    /// It as a `T`, if it is one.
    #[inline]
    #[track_caller]
    pub fn dyn_cast<'c, T: OpCast<'c>>(self, ir: &Ir<'c>) -> Option<T> {
        T::cast_op(ir, self)
    }

    /// It as a `T`.
    ///
    /// # Panics
    /// If it is not one.
    #[inline]
    #[track_caller]
    pub fn cast<'c, T: OpCast<'c>>(self, ir: &Ir<'c>) -> T {
        match T::cast_op(ir, self) {
            Some(typed) => typed,
            None => panic!("`{}` is not {}", self.name(ir), T::describe()),
        }
    }

    /// Whether it has the trait `T`.
    #[inline]
    #[track_caller]
    pub fn has_trait<T: OpTrait>(self, ir: &Ir<'_>) -> bool {
        self.name(ir).has_trait::<T>()
    }

    /// Its operands.
    #[inline]
    #[track_caller]
    pub fn operands<'a, 'c>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        Values::operands(ir, ir.op_data(self).operands)
    }

    /// One operand.
    #[inline]
    #[track_caller]
    pub fn operand(self, ir: &Ir<'_>, index: usize) -> Value {
        self.operands(ir).at(index)
    }

    /// Its results.
    #[inline]
    #[track_caller]
    pub fn results<'a, 'c>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        Values::results(ir, ir.op_data(self).results)
    }

    /// One result.
    #[inline]
    #[track_caller]
    pub fn result(self, ir: &Ir<'_>, index: usize) -> Value {
        self.results(ir).at(index)
    }

    /// Whether any result is used.
    #[inline]
    #[track_caller]
    pub fn has_uses(self, ir: &Ir<'_>) -> bool {
        let mut results = ir.op_data(self).results.range();
        results.any(|result| ir.values[result].first_use != super::arenas::NONE)
    }

    #[inline]
    #[track_caller]
    fn extra<'a, 'c>(self, ir: &'a Ir<'c>) -> Option<&'a Extra<'c>> {
        ir.extras.get(ir.op_data(self).extra)
    }

    /// Whether it is sure to have no regions, successors or discardable attributes.
    #[inline]
    #[track_caller]
    pub(crate) fn is_plain(self, ir: &Ir<'_>) -> bool {
        ir.op_data(self).extra == super::arenas::NONE
    }

    /// Its regions.
    #[inline]
    #[track_caller]
    pub fn regions<'a>(self, ir: &'a Ir<'_>) -> &'a [Region] {
        self.extra(ir).map_or(&[], |extra| &extra.regions)
    }

    /// One region.
    #[inline]
    #[track_caller]
    pub fn region(self, ir: &Ir<'_>, index: usize) -> Region {
        self.regions(ir)[index]
    }

    #[inline]
    #[track_caller]
    pub(super) fn successor_span(self, ir: &Ir<'_>) -> Span {
        self.extra(ir).map_or_else(Span::default, |extra| extra.successors)
    }

    /// The blocks that it may branch to.
    #[inline]
    #[track_caller]
    pub fn successors<'a>(
        self,
        ir: &'a Ir<'_>,
    ) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone + 'a {
        self.successor_span(ir).range().map(|slot| linked(ir.block_at(ir.successors[slot].target)))
    }

    /// One successor.
    #[inline]
    #[track_caller]
    pub fn successor(self, ir: &Ir<'_>, index: usize) -> Block {
        let slot =
            self.successor_span(ir).range().nth(index).expect("the op has no such successor");
        linked(ir.block_at(ir.successors[slot].target))
    }

    /// Its inherent attributes, by slot. An unregistered op has one slot, for whatever its
    /// generic form has between `<` and `>`.
    #[inline]
    #[track_caller]
    pub fn properties<'a, 'c>(self, ir: &'a Ir<'c>) -> &'a [Option<Attribute<'c>>] {
        let data = ir.op_data(self);
        let defaults = data.name.default_properties();
        link(data.properties)
            .map_or(defaults, |start| ir.properties.run(Span { start, len: defaults.len() as u32 }))
    }

    /// The inherent attributes that are set, with their names.
    pub fn inherent_attrs<'a, 'c>(
        self,
        ir: &'a Ir<'c>,
    ) -> impl Iterator<Item = NamedAttribute<'c>> + 'a {
        let named = self.name(ir).property_names().iter().zip(self.properties(ir));
        named.filter_map(|(&name, &value)| Some(NamedAttribute { name, value: value? }))
    }

    /// The attributes that are not inherent, sorted by name.
    #[inline]
    #[track_caller]
    pub fn discardable_attrs<'c>(self, ir: &Ir<'c>) -> &'c [NamedAttribute<'c>] {
        self.discardable_dictionary(ir).map_or(&[], DictionaryAttr::entries)
    }

    /// The attributes that are not inherent, unless there are none.
    #[inline]
    #[track_caller]
    pub fn discardable_dictionary<'c>(self, ir: &Ir<'c>) -> Option<DictionaryAttr<'c>> {
        self.extra(ir)?.attributes
    }

    /// The inherent or discardable attribute with this name, if it is a `T`.
    #[inline]
    #[track_caller]
    pub fn attr<'c, T: Cast<Attribute<'c>>>(self, ir: &Ir<'c>, name: &str) -> Option<T> {
        self.find_attr(ir, name)?.dyn_cast()
    }

    #[track_caller]
    fn find_attr<'c>(self, ir: &Ir<'c>, name: &str) -> Option<Attribute<'c>> {
        match self.name(ir).property_slot(name.as_bytes()) {
            Some(slot) => self.properties(ir)[slot],
            None => self.discardable_dictionary(ir)?.lookup(name),
        }
    }

    /// The block that holds it.
    #[inline]
    #[track_caller]
    pub fn block(self, ir: &Ir<'_>) -> Option<Block> {
        ir.block_at(ir.op_data(self).links.parent)
    }

    /// The region that holds it.
    #[inline]
    #[track_caller]
    pub fn parent_region(self, ir: &Ir<'_>) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent(self, ir: &Ir<'_>) -> Option<Op> {
        self.parent_region(ir)?.parent(ir)
    }

    /// Itself, its parent, and so on.
    pub fn ancestors<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + 'a {
        std::iter::successors(Some(self), move |op| op.parent(ir))
    }

    /// The nearest op around it that is a `T`.
    pub fn enclosing<'c, T: OpCast<'c>>(self, ir: &Ir<'c>) -> Option<T> {
        self.ancestors(ir).skip(1).find_map(|op| op.dyn_cast(ir))
    }

    /// Whether `other` is this op or is nested in it.
    pub fn contains(self, ir: &Ir<'_>, other: impl Into<Op>) -> bool {
        let other: Op = other.into();
        self == other || !self.regions(ir).is_empty() && other.ancestors(ir).any(|op| op == self)
    }

    /// The next op of its block.
    #[inline]
    #[track_caller]
    pub fn next(self, ir: &Ir<'_>) -> Option<Op> {
        ir.op_at(ir.op_data(self).links.next)
    }

    /// The previous op of its block.
    #[inline]
    #[track_caller]
    pub fn previous(self, ir: &Ir<'_>) -> Option<Op> {
        ir.op_at(ir.op_data(self).links.previous)
    }

    /// Whether it comes before `other`, in constant time.
    ///
    /// # Panics
    /// If they are not in the same block.
    #[inline]
    #[track_caller]
    pub fn is_before(self, ir: &Ir<'_>, other: impl Into<Op>) -> bool {
        let other: Op = other.into();
        let (this, other) = (ir.op_data(self), ir.op_data(other));
        let same_block =
            this.links.parent == other.links.parent && this.links.parent != super::arenas::NONE;
        assert!(same_block, "only ops of one block have an order");
        this.order < other.order
    }
}
