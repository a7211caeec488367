//! Merges identical blocks, and replaces block arguments that always get the same value.

use super::scope::Scope;
use crate::builtin::Location;
use crate::interfaces::{AnyBranch, Branch};
use crate::ir::{Block, Ir, Op, Region, Use, Value};
use crate::op::OpName;
use crate::{Attribute, Type};
use hashbrown::HashMap;

/// A part of the description that blocks which can be merged have in common.
#[derive(PartialEq, Eq, Hash)]
enum Part<'c> {
    Op(OpName<'c>),
    Attribute(Option<Attribute<'c>>),
    Defines(Type<'c>),
    /// An operand that the block defines, by its number there.
    Inside(usize),
    /// An operand from outside, which can become an argument.
    Any(Type<'c>),
    /// An operand from outside that has to be the same in all.
    Exactly(Value),
    Successor(Block),
}

impl<'c> Ir<'c> {
    /// Merges the blocks inside `root` that do the same, apart from operands that can become
    /// arguments. Returns whether it found any. No block may be unreachable.
    pub(super) fn merge_identical_blocks(&mut self, scope: &Scope) -> bool {
        let mut changed = false;
        // The ops of a merged block hold no regions, so none of these goes.
        for region in scope.branching_regions(self) {
            changed |= self.merge_blocks_of(region) | self.replace_redundant_arguments(region);
        }
        changed
    }

    fn merge_blocks_of(&mut self, region: Region) -> bool {
        // Identical blocks have the same first successor, or none. Merging makes more of them.
        let mut successors: Vec<Option<Block>> =
            region.blocks(self).map(Some).chain([None]).collect();
        let mut changed = false;
        while let Some(successor) = successors.pop() {
            let mut blocks: Vec<Block> = match successor {
                Some(block) if !block.is_live(self) => continue,
                Some(block) => {
                    let edges = block.uses(self).filter(|edge| edge.index == 0);
                    edges.filter_map(|edge| edge.op.block(self)).collect()
                }
                None => {
                    region.blocks(self).filter(|it| it.successors(self).next().is_none()).collect()
                }
            };
            blocks.sort_unstable();
            for class in self.classes_of(&blocks) {
                self.merge_class(&class);
                successors.push(Some(class[0]));
                changed = true;
            }
        }
        changed
    }

    /// The sets of two or more blocks that can be merged. None branches to one of `blocks`, so
    /// merging one set leaves the others as they are.
    fn classes_of(&self, blocks: &[Block]) -> Vec<Vec<Block>> {
        let mut classes: HashMap<Vec<Part<'c>>, Vec<Block>> = HashMap::new();
        let leaves =
            |block: &&Block| block.successors(self).all(|to| blocks.binary_search(&to).is_err());
        for &block in blocks.iter().filter(|_| blocks.len() > 1).filter(leaves) {
            if let Some(parts) = self.describe(block) {
                classes.entry(parts).or_default().push(block);
            }
        }
        let mut classes: Vec<_> = classes.into_values().filter(|class| class.len() > 1).collect();
        classes.sort_unstable();
        classes
    }

    /// Nothing if the block cannot be merged with any other.
    fn describe(&self, block: Block) -> Option<Vec<Part<'c>>> {
        let has_regions = |op: Op| op.regions(self).iter().any(|region| !region.is_empty(self));
        let defined = block.arguments(self).chain(block.ops(self).flat_map(|op| op.results(self)));
        let numbers: HashMap<Value, usize> = defined.zip(0..).collect();
        let escapes = |value: &Value| value.users(self).any(|user| user.block(self) != Some(block));
        if block.is_entry(self) || block.ops(self).any(has_regions) || numbers.keys().any(escapes) {
            return None;
        }
        let takes_arguments = block.uses(self).all(|edge| edge.op.isa::<AnyBranch<'c>>(self));
        // A branch cannot pass on its own result.
        let can_be_passed =
            |value: Value| value.defining_op(self).is_none_or(|op| op.successors(self).len() == 0);
        let mut parts: Vec<_> = block.arguments(self).types().map(Part::Defines).collect();
        for op in block.ops(self) {
            let may_differ = takes_arguments && op.name(self).is_registered();
            parts.push(Part::Op(op.name(self)));
            parts.extend(op.properties(self).iter().copied().map(Part::Attribute));
            parts.push(Part::Attribute(op.discardable_dictionary(self).map(Attribute::from)));
            parts.extend(op.operands(self).map(|value| match numbers.get(&value) {
                Some(&number) => Part::Inside(number),
                None if may_differ && can_be_passed(value) => Part::Any(value.ty(self)),
                None => Part::Exactly(value),
            }));
            parts.extend(op.results(self).types().map(Part::Defines));
            parts.extend(op.successors(self).map(Part::Successor));
        }
        Some(parts)
    }

    /// Makes the first block stand for all.
    fn merge_class(&mut self, class: &[Block]) {
        let bodies: Vec<Vec<Op>> = class.iter().map(|block| block.ops(self).collect()).collect();
        // For each new argument, the value that it stands for in each block.
        let (mut passed, mut arguments) = (Vec::<Vec<Value>>::new(), HashMap::new());
        for (position, &op) in bodies[0].iter().enumerate() {
            let twins = bodies.iter().map(|body| body[position]);
            for index in 0..op.operands(self).len() {
                let values: Vec<Value> =
                    twins.clone().map(|twin| twin.operand(self, index)).collect();
                let (ty, location) = (values[0].ty(self), values[0].location(self));
                if values[0].block(self) != Some(class[0]) && values.iter().any(|&v| v != values[0])
                {
                    let argument = *arguments.entry(values).or_insert_with_key(|values| {
                        passed.push(values.clone());
                        self.add_argument(class[0], ty, location)
                    });
                    self.set_operand(op, index, argument);
                }
            }
            let locations: Vec<_> = twins.map(|twin| twin.location(self)).collect();
            self.set_location(op, Location::fused(self.context(), &locations, None));
        }
        let mut added: Vec<(Use, Value)> = Vec::new();
        for (member, block) in class.iter().enumerate() {
            for edge in block.uses(self) {
                added.extend(passed.iter().map(|values| (edge, values[member])));
            }
        }
        self.add_edge_operands(added);
        class[1..].iter().for_each(|&block| self.replace_block_uses(block, class[0]));
        self.erase_all(&[], &class[1..]);
    }

    /// Leaves unused each argument to which every edge passes one and the same value.
    fn replace_redundant_arguments(&mut self, region: Region) -> bool {
        // Nothing stands for several values, or unknown ones.
        let mut incoming: HashMap<Value, Option<Value>> = HashMap::new();
        for last in region.blocks(self).filter_map(|block| block.last_op(self)) {
            let lists = last.dyn_cast::<AnyBranch<'c>>(self).map(|it| it.successor_operands(self));
            for (edge, successor) in last.successors(self).enumerate() {
                for (index, argument) in successor.arguments(self).enumerate() {
                    let passed = lists.as_ref().and_then(|lists| lists[edge].get(index));
                    if passed != Some(argument) {
                        let known = incoming.entry(argument).or_insert(passed);
                        *known = known.filter(|_| *known == passed);
                    }
                }
            }
        }
        let arguments: Vec<Value> = region.blocks(self).flat_map(|it| it.arguments(self)).collect();
        let mut replaced: HashMap<Value, Value> = HashMap::new();
        for argument in arguments {
            if let Some(&Some(value)) = incoming.get(&argument).filter(|_| argument.has_uses(self))
            {
                let value = replaced.get(&value).copied().unwrap_or(value);
                self.replace_uses(argument, value);
                replaced.insert(argument, value);
            }
        }
        !replaced.is_empty()
    }
}
