//! Changing attributes, types and arguments, and erasing.

use super::arenas::{ARGUMENT, Extra, NONE, Span, link, linked};
use super::{Block, Change, Definition, Ir, Op, Region, Value};
use crate::builtin::{DictionaryAttr, Location, NamedAttribute, StringAttr};
use crate::context::Property;
use crate::{Attribute, Result, Type};

impl<'c> Ir<'c> {
    #[track_caller]
    pub(super) fn extra_mut(&mut self, op: Op) -> &mut Extra<'c> {
        if self.op_data(op).extra == NONE {
            self.ops[op.index].extra = self.extras.alloc_one(Extra::default());
        }
        &mut self.extras[self.ops[op.index].extra]
    }

    /// Sets the inherent attribute in a slot. Emptying a slot that has a default restores that.
    #[track_caller]
    pub fn set_property(&mut self, op: impl Into<Op>, slot: usize, value: Option<Attribute<'c>>) {
        let op: Op = op.into();
        value.iter().for_each(|value| self.check_own(value.context(), "attribute"));
        let value = value.or(op.name(self).default_properties()[slot]);
        if op.properties(self)[slot] != value {
            if self.ops[op.index].properties == NONE {
                let defaults = op.name(self).default_properties();
                self.ops[op.index].properties = self.new_properties(&[], defaults);
            }
            let mut slots = smallvec::SmallVec::<[_; 16]>::from_slice(op.properties(self));
            slots[slot] = value;
            self.properties.put_run(self.ops[op.index].properties, &slots);
            self.record(|_| Change::Modified(op));
        }
    }

    /// Sets an inherent or discardable attribute, from a handle or a plain value.
    #[track_caller]
    pub fn set_attr(&mut self, op: impl Into<Op>, name: &str, value: impl Property<'c>) {
        self.update_attr(op.into(), name, Some(value.to_attr(self.ctx)));
    }

    /// Removes an inherent or discardable attribute.
    #[track_caller]
    pub fn remove_attr(&mut self, op: impl Into<Op>, name: &str) {
        self.update_attr(op.into(), name, None);
    }

    #[track_caller]
    fn update_attr(&mut self, op: Op, name: &str, value: Option<Attribute<'c>>) {
        if let Some(slot) = op.name(self).property_slot(name.as_bytes()) {
            return self.set_property(op, slot, value);
        }
        value.iter().for_each(|value| self.check_own(value.context(), "attribute"));
        let name = StringAttr::get(self.ctx, name);
        let others = op.discardable_attrs(self).iter().copied().filter(|entry| entry.name != name);
        let entries: Vec<_> =
            others.chain(value.map(|value| NamedAttribute { name, value })).collect();
        self.set_discardable_attrs(op, &entries);
    }

    /// Replaces all discardable attributes.
    ///
    /// # Panics
    /// If a name is given twice, or is that of an inherent attribute.
    #[track_caller]
    pub fn set_discardable_attrs(&mut self, op: impl Into<Op>, entries: &[NamedAttribute<'c>]) {
        let op: Op = op.into();
        let name = op.name(self);
        if let Some(inherent) =
            entries.iter().find(|entry| name.property_slot(entry.name.bytes()).is_some())
        {
            panic!("{} is an inherent attribute of `{name}`", inherent.name);
        }
        let attributes = (!entries.is_empty()).then(|| DictionaryAttr::get(self.ctx, entries));
        if op.discardable_dictionary(self) != attributes {
            self.extra_mut(op).attributes = attributes;
            self.record(|_| Change::Modified(op));
        }
    }

    /// Sets an op's location.
    #[track_caller]
    pub fn set_location(&mut self, op: impl Into<Op>, location: Location<'c>) {
        self.check_own(location.context(), "location");
        let op = op.into();
        self.op_data(op);
        self.locations[op.index] = location;
        self.journal.edits += 1;
    }

    /// Sets the location of a block argument, or of the op that defines a result.
    #[track_caller]
    pub fn set_value_location(&mut self, value: Value, location: Location<'c>) {
        self.check_own(location.context(), "location");
        match value.definition(self) {
            Definition::Result(op, _) => self.set_location(op, location),
            Definition::Argument(block, index) => {
                self.blocks[block.index].arguments[index].1 = location;
                self.journal.edits += 1;
            }
        }
    }

    /// Sets a value's type.
    #[track_caller]
    pub fn set_type(&mut self, value: Value, ty: impl Into<Type<'c>>) {
        let ty = ty.into();
        self.check_own(ty.context(), "type");
        let has_changed = std::mem::replace(&mut self.value_data_mut(value).ty, ty) != ty;
        self.journal.edits += u64::from(has_changed);
        if has_changed && self.journal.is_on() {
            let owner = value.defining_op(self).or_else(|| value.block(self)?.parent(self));
            let touched: Vec<Op> = value.users(self).chain(owner).collect();
            touched.into_iter().for_each(|op| self.record(|_| Change::Modified(op)));
        }
    }

    /// Adds an argument after the others.
    #[track_caller]
    pub fn add_argument(
        &mut self,
        block: Block,
        ty: impl Into<Type<'c>>,
        location: Location<'c>,
    ) -> Value {
        self.insert_argument(block, block.arguments(self).len(), ty.into(), location)
    }

    /// Adds an argument at `index`.
    #[track_caller]
    pub fn insert_argument(
        &mut self,
        block: Block,
        index: usize,
        ty: Type<'c>,
        location: Location<'c>,
    ) -> Value {
        assert!(
            index <= block.arguments(self).len(),
            "the block has no place {index} for an argument"
        );
        self.check_own(location.context(), "location");
        let value = self.new_value(ty, block.index, ARGUMENT);
        self.blocks[block.index].arguments.insert(index, (value.index, location));
        self.renumber_arguments(block, index);
        value
    }

    /// Erases the arguments whose indices `select` picks.
    ///
    /// # Panics
    /// If one of them is still used.
    #[track_caller]
    pub fn erase_arguments(&mut self, block: Block, mut select: impl FnMut(usize) -> bool) {
        let erased: Vec<Value> = block
            .arguments(self)
            .enumerate()
            .filter_map(|(index, value)| select(index).then_some(value))
            .collect();
        assert!(
            erased.iter().all(|value| !value.has_uses(self)),
            "a block argument that is still used cannot be erased"
        );
        if !erased.is_empty() {
            erased.into_iter().for_each(|value| self.free_value(value.index));
            self.blocks[block.index]
                .arguments
                .retain(|&(value, _)| self.values[value].stamp.is_some());
            self.renumber_arguments(block, 0);
        }
    }

    fn renumber_arguments(&mut self, block: Block, from: usize) {
        for (index, &(value, _)) in self.blocks[block.index].arguments.iter().enumerate().skip(from)
        {
            self.values[value].position = index as u32 | ARGUMENT;
        }
        self.record_region_change(self.blocks[block.index].links.parent);
    }

    pub(super) fn free_value(&mut self, index: u32) {
        self.values[index].stamp = None;
        self.values.release_one(index);
    }

    /// Erases an op and all that it holds.
    ///
    /// # Panics
    /// If a result is still used.
    #[inline]
    #[track_caller]
    pub fn erase(&mut self, op: impl Into<Op>) {
        if let Err(error) = self.try_erase(op) {
            panic!("{error}");
        }
    }

    /// Erases an op and all that it holds, unless a result is still used.
    #[track_caller]
    pub fn try_erase(&mut self, op: impl Into<Op>) -> Result {
        let op: Op = op.into();
        if op.has_uses(self)
            && let Some(user) = op
                .results(self)
                .flat_map(|result| result.users(self))
                .find(|&user| !op.contains(self, user))
        {
            let error = op.error(self, "cannot be erased: a result is still used");
            return Err(
                error.note(user.location(self), format_args!("used by '{}'", user.name(self)))
            );
        }
        if op.regions(self).is_empty() {
            self.hide_uses(op.index);
            self.record_released(op.index);
            self.unlink_op(op.index);
            self.free_op(op);
        } else {
            self.erase_all(&[op], &[]);
        }
        Ok(())
    }

    /// Replaces the uses of an op's results by `values`, and erases it.
    #[track_caller]
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        assert_eq!(
            op.results(self).len(),
            values.len(),
            "each result of `{}` needs a replacement",
            op.name(self)
        );
        for (index, &value) in values.iter().enumerate() {
            self.replace_uses(op.result(self, index), value);
        }
        self.erase(op);
    }

    /// Erases a block and all that it holds.
    ///
    /// # Panics
    /// If another block branches to it or uses its values.
    #[track_caller]
    pub fn erase_block(&mut self, block: Block) {
        self.erase_all(&[], &[block]);
    }

    /// Erases every block of a region.
    #[track_caller]
    pub fn clear_region(&mut self, region: Region) {
        self.erase_all(&[], &region.blocks(self).collect::<Vec<_>>());
    }

    /// Erases a region that belongs to no op.
    #[track_caller]
    pub fn erase_region(&mut self, region: Region) {
        assert!(region.parent(self).is_none(), "a region that belongs to an op is erased with it");
        self.clear_region(region);
        self.free_region(region);
    }

    /// Erases ops and blocks that may use one another, in cycles too. None may hold another.
    ///
    /// # Panics
    /// If anything else uses them.
    #[track_caller]
    pub fn erase_all(&mut self, ops: &[Op], blocks: &[Block]) {
        let roots = ops.iter().copied().chain(blocks.iter().flat_map(|block| block.ops(self)));
        let (mut all_ops, mut regions) = (Vec::new(), Vec::<Region>::new());
        for root in roots {
            for op in root.descendants(self) {
                all_ops.push(op.index);
                op.regions(self).iter().for_each(|&region| regions.push(region));
            }
        }
        let all_blocks: Vec<Block> = regions
            .iter()
            .flat_map(|region| region.blocks(self))
            .chain(blocks.iter().copied())
            .collect();
        self.detach_uses(&all_ops, &all_blocks);
        if self.journal.is_on() {
            all_ops.iter().for_each(|&op| self.record_released(op));
        }
        ops.iter().for_each(|op| self.unlink_op(op.index));
        for block in blocks {
            self.record_region_change(self.blocks[block.index].links.parent);
            self.unlink_block(block.index);
        }
        for op in all_ops {
            self.free_op(self.op_at(op).expect("an op is erased only once"));
        }
        regions.into_iter().for_each(|region| self.free_region(region));
        for block in all_blocks {
            let data = self.block_data_mut(block);
            data.stamp = None;
            std::mem::take(&mut data.arguments)
                .into_iter()
                .for_each(|(value, _)| self.free_value(value));
            self.blocks.release_one(block.index);
        }
    }

    /// Hides the uses that `ops` make. Panics, with nothing changed, if they or `blocks` have others.
    #[track_caller]
    fn detach_uses(&mut self, ops: &[u32], blocks: &[Block]) {
        let is_used = |ir: &Self, block: &Block| {
            block.has_uses(ir) || block.arguments(ir).any(|argument| argument.has_uses(ir))
        };
        // Users mostly follow what they use, so going backwards clears most ops in the same pass.
        let mut suspects = Vec::new();
        for &op in ops.iter().rev() {
            self.hide_uses(op);
            let op = linked(self.op_at(op));
            if op.has_uses(self) {
                suspects.push(op);
            }
        }
        let used_op = suspects.into_iter().rfind(|op| op.has_uses(self));
        let has_used_block = blocks.iter().any(|block| is_used(self, block));
        if used_op.is_some() || has_used_block {
            ops.iter().for_each(|&op| self.restore_uses(op));
        }
        if let Some(op) = used_op {
            panic!("{}", op.error(self, "cannot be erased: a result is still used"));
        }
        assert!(
            !has_used_block,
            "a block cannot be erased while it, or an argument of it, is still used"
        );
    }

    #[track_caller]
    fn free_region(&mut self, region: Region) {
        self.region_data_mut(region).stamp = None;
        self.regions.release_one(region.index);
    }

    /// Frees an op whose uses are hidden.
    #[inline(always)]
    #[track_caller]
    fn free_op(&mut self, op: Op) {
        let data = self.op_data_mut(op);
        data.stamp = None;
        let properties = link(data.properties)
            .map(|start| Span { start, len: data.name.default_properties().len() as u32 });
        let (operands, results, extra) = (data.operands, data.results, data.extra);
        self.operands.release(operands);
        results.range().for_each(|result| self.values[result].stamp = None);
        self.values.release(results);
        self.properties.release(properties.unwrap_or_default());
        if let Some(extra) = link(extra) {
            self.successors.release(std::mem::take(&mut self.extras[extra]).successors);
            self.extras.release_one(extra);
        }
        self.ops.release_one(op.index);
        self.record(|_| Change::Erased(op));
    }
}
