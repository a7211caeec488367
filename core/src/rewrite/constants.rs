//! Merges equal constants, and gathers them at the start of their function.

use crate::builtin::Location;
use crate::ir::{Block, InsertPoint, Ir, Op, Region};
use crate::op::OpName;
use crate::op::traits::{ConstantLike, IsolatedFromAbove};
use crate::{Attribute, Type};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

#[derive(Default)]
pub(super) struct Constants<'c> {
    known: HashMap<(Block, OpName<'c>, Attribute<'c>, Type<'c>), Op>,
    /// Where the constants of a nested region go.
    homes: HashMap<Region, Block>,
}

impl<'c> Constants<'c> {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.homes.clear();
    }

    /// The entry block of the nearest op that is, or may be, isolated, but not above `root`.
    fn home(&mut self, ir: &Ir<'c>, op: Op, root: Op) -> Option<Block> {
        let is_inner =
            |op: &Op| *op != root && !op.name(ir).might_have_trait::<IsolatedFromAbove>();
        let (mut region, mut passed) = (op.parent_region(ir)?, Vec::new());
        let home = loop {
            let Some(parent) = region.parent(ir).filter(is_inner) else { break region.entry(ir)? };
            if let Some(&home) = self.homes.get(&region) {
                break home;
            }
            passed.push(std::mem::replace(&mut region, parent.parent_region(ir)?));
        };
        self.homes.extend(passed.into_iter().map(|region| (region, home)));
        Some(home)
    }

    /// If `op` is a constant, hoists it, or replaces it by an equal one. Returns whether it is gone.
    pub(super) fn merge(&mut self, ir: &mut Ir<'c>, op: Op, root: Op) -> bool {
        let value = op.has_trait::<ConstantLike>(ir).then(|| op.constant_value(ir)).flatten();
        let Some((value, home)) = value.and_then(|value| Some((value, self.home(ir, op, root)?)))
        else {
            return false;
        };
        // An op that was defined at run time keeps all that it means in its dictionary.
        let is_like = |other: Op| match op.properties(ir) {
            [] => other.discardable_dictionary(ir) == op.discardable_dictionary(ir),
            properties => properties.len() == 1 || other.properties(ir) == properties,
        };
        match self.known.entry((home, op.name(ir), value, op.result(ir, 0).ty(ir))) {
            Entry::Occupied(first) if is_like(*first.get()) => {
                let first = *first.get();
                // A constant that stands for several places has none of its own.
                if first.location(ir) != op.location(ir) {
                    ir.set_location(first, Location::unknown(ir.context()));
                }
                ir.replace_op(op, &[first.result(ir, 0)]);
                return true;
            }
            Entry::Occupied(_) => return false,
            Entry::Vacant(vacant) => _ = vacant.insert(op),
        }
        let is_in_place = op.block(ir) == Some(home)
            && op.previous(ir).is_none_or(|above| above.has_trait::<ConstantLike>(ir));
        if !is_in_place {
            ir.move_op(op, InsertPoint::Start(home));
            ir.set_location(op, Location::unknown(ir.context()));
        }
        false
    }
}
