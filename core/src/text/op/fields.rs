//! What a format has read so far, field by field.

use super::ValueName;
use crate::builtin::NamedAttribute;
use crate::context::Property;
use crate::ir::{Block, OpState, Region};
use crate::op::OpDef;
use crate::op::format::Typed;
use crate::{Result, Type};

/// Lists in one buffer, by the index of their field.
pub(super) struct Lists<T> {
    items: Vec<T>,
    /// The start and length of each list.
    spans: Vec<(u32, u32)>,
}

/// How many spans are cleared in one go. Few ops have more.
const USUAL_FIELDS: usize = 8;

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), spans: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// Makes this many empty lists.
    #[inline(always)]
    fn reset(&mut self, fields: usize) {
        self.items.clear();
        match self.spans.first_chunk_mut::<USUAL_FIELDS>() {
            Some(usual) if fields <= USUAL_FIELDS => *usual = Default::default(),
            _ => self.spans = vec![(0, 0); fields.max(USUAL_FIELDS)],
        }
    }

    /// Starts the list of a field. It takes what is pushed until another is started.
    #[inline(always)]
    pub(super) fn start(&mut self, field: usize) {
        self.spans[field] = (self.items.len() as u32, 0);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, field: usize, item: T) {
        self.items.push(item);
        self.spans[field].1 += 1;
    }

    #[inline(always)]
    pub(super) fn set(&mut self, field: usize, items: &[T]) {
        self.spans[field] = (self.items.len() as u32, items.len() as u32);
        self.items.extend_from_slice(items);
    }

    fn fill(&mut self, field: usize, items: impl IntoIterator<Item = T>) {
        self.start(field);
        items.into_iter().for_each(|item| self.push(field, item));
    }

    /// The list of a field; empty if the format has not read it.
    #[inline(always)]
    pub(super) fn get(&self, field: usize) -> &[T] {
        let (start, len) = self.spans[field];
        &self.items[start as usize..][..len as usize]
    }
}

/// The memory of [`ParsedFields`], which one op leaves to the next.
#[derive(Default)]
pub(super) struct FieldLists<'c> {
    operands: Lists<ValueName>,
    types: Lists<Type<'c>>,
    regions: Lists<Region>,
    successors: Lists<Block>,
}

/// The fields that a format has read, as the glue of a `custom` directive sees them.
#[doc(hidden)]
pub struct ParsedFields<'s, 'c> {
    pub(super) def: &'static OpDef,
    pub(super) op: &'s mut OpState<'c>,
    pub(super) operands: &'s mut Lists<ValueName>,
    /// By [`type_list`](Self::type_list).
    pub(super) types: &'s mut Lists<Type<'c>>,
    pub(super) regions: &'s mut Lists<Region>,
    pub(super) successors: &'s mut Lists<Block>,
    /// Whether `type(operands)` and `type(results)` were read, and have to be dealt out.
    pub(super) has_all_types: [bool; 2],
}

/// What a `custom` directive's parser returns for a variadic field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection of `{T}`",
    label = "the parser of a `custom` directive returns this for a variadic field"
)]
#[doc(hidden)]
pub trait Held<T>: IntoIterator<Item = T> {}

#[diagnostic::do_not_recommend]
impl<T, C: IntoIterator<Item = T>> Held<T> for C {}

impl<'s, 'c> ParsedFields<'s, 'c> {
    #[inline(always)]
    pub(super) fn new(
        def: &'static OpDef,
        op: &'s mut OpState<'c>,
        FieldLists { operands, types, regions, successors }: &'s mut FieldLists<'c>,
    ) -> Self {
        operands.reset(def.operands.len());
        types.reset(def.operands.len() + def.results.len() + 2);
        if !(def.regions.is_empty() && def.successors.is_empty()) {
            regions.reset(def.regions.len());
            successors.reset(def.successors.len());
        }
        Self { def, op, operands, types, regions, successors, has_all_types: [false; 2] }
    }

    /// The lists of types are those of the operand fields, the result fields, and the two directives.
    #[inline(always)]
    pub(super) fn type_list(&self, typed: Typed) -> usize {
        let (operands, results) = (self.def.operands.len(), self.def.results.len());
        match typed {
            Typed::Operand(field) => field.into(),
            Typed::Result(field) => operands + usize::from(field),
            Typed::AllOperands => operands + results,
            Typed::AllResults => operands + results + 1,
        }
    }

    /// Starts the list of types of a directive, and returns its index.
    #[inline(always)]
    pub(super) fn start_types(&mut self, typed: Typed) -> usize {
        self.has_all_types[0] |= matches!(typed, Typed::AllOperands);
        self.has_all_types[1] |= matches!(typed, Typed::AllResults);
        let list = self.type_list(typed);
        self.types.start(list);
        list
    }

    /// Sets the names of an operand field.
    pub fn set_operands(&mut self, field: usize, names: impl Held<ValueName>) {
        self.operands.fill(field, names);
    }

    /// Sets the names of an operand field that is a list of lists.
    pub fn set_operand_lists(&mut self, field: usize, lists: Vec<Vec<ValueName>>) {
        self.set_list_lengths(field, lists.iter().map(Vec::len));
        self.operands.fill(field, lists.into_iter().flatten());
    }

    pub(super) fn set_list_lengths(
        &mut self,
        field: usize,
        lengths: impl IntoIterator<Item = usize>,
    ) {
        if let Some(slot) = self.def.operands[field].segments {
            self.op.properties[usize::from(slot)] =
                Some(crate::op::segments_attr(self.op.name().context(), lengths));
        }
    }

    /// Sets the types of a field.
    pub fn set_types(&mut self, typed: Typed, types: impl Held<Type<'c>>) {
        let list = self.start_types(typed);
        self.types.fill(list, types);
    }

    /// Sets the regions of a field.
    pub fn set_regions(&mut self, field: usize, regions: impl Held<Region>) {
        self.regions.fill(field, regions);
    }

    /// Sets the blocks of a successor field.
    pub fn set_successors(&mut self, field: usize, blocks: impl Held<Block>) {
        self.successors.fill(field, blocks);
    }

    /// Sets an inherent attribute.
    pub fn set_property<P: Property<'c>>(&mut self, slot: usize, value: Option<P>) {
        self.op.properties[slot] = value.map(|value| value.to_attr(self.op.name().context()));
    }

    /// Adds the entries of an attribute dictionary.
    pub fn add_attrs(&mut self, entries: Vec<NamedAttribute<'c>>) -> Result {
        self.op.add_attrs(entries)
    }

    /// The names of an operand field.
    pub fn operands(&self, field: usize) -> &[ValueName] {
        self.operands.get(field)
    }

    /// The types of a field.
    pub fn types(&self, typed: Typed) -> &[Type<'c>] {
        self.types.get(self.type_list(typed))
    }

    /// The regions of a field.
    pub fn regions(&self, field: usize) -> &[Region] {
        self.regions.get(field)
    }

    /// The blocks of a successor field.
    pub fn successors(&self, field: usize) -> &[Block] {
        self.successors.get(field)
    }

    /// An inherent attribute, or its default.
    pub fn property<P: Property<'c>>(&self, slot: usize) -> Option<P> {
        P::from_attr(self.op.properties[slot].or_else(|| self.op.name().default_of(slot))?)
    }

    /// The value of a single field that a `ref` needs, which a group may have left out.
    pub fn required<T>(&self, value: Option<T>, name: &str) -> Result<T> {
        value.ok_or_else(|| crate::Error::new(format_args!("needs `{name}` before this point")))
    }
}
