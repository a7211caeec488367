//! Which definition each read of a slot sees, and which joins must bring one. Nothing is edited.
//!
//! Merges go on the iterated dominance frontier of the writes, and only those that a read needs are
//! kept. The work depends on the slot's accesses and merges, and not on the blocks between them.

use super::accesses::Accesses;
use super::dominators::{Dominators, Place, UNREACHABLE};
use super::flow::Flow;
use crate::ir::Ir;
use hashbrown::HashSet;

/// Where the content of a slot comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Definition {
    /// From before the part of the frame that is looked at.
    Initial,
    /// From the access with this index.
    Access(usize),
    /// From the join at a place.
    Merge(Place),
}

#[derive(Default)]
pub(super) struct Plan {
    /// What each access finds in the slot.
    pub(super) found: Vec<Definition>,
    /// The joins that are needed, each with what its sources bring.
    pub(super) joins: Vec<(usize, Vec<Definition>)>,
    /// The places whose merges are needed.
    pub(super) merges: HashSet<Place>,
    pub(super) needs_initial: bool,
}

impl Plan {
    pub(super) fn of<'c>(ir: &Ir<'c>, flow: &mut Flow<'c>, slot: &Accesses<'c>) -> Option<Self> {
        let ordered = &slot.ordered;
        if !ordered.iter().any(|access| access.reads) {
            return Some(Self {
                found: vec![Definition::Initial; ordered.len()],
                ..Self::default()
            });
        }
        // Most variables are written before they are read in a small part of the frame. Looking
        // only there saves the merges of all the loops around it.
        let real = || ordered.iter().filter(|access| access.user.is_some());
        let (first, last) = (real().next()?.place, real().next_back()?.place);
        let near = (last != UNREACHABLE).then(|| flow.tree.common_dominator(first, last));
        near.filter(|&near| near != slot.place)
            .and_then(|near| Self::below(ir, flow, slot, near))
            .or_else(|| Self::below(ir, flow, slot, slot.place))
    }

    /// The plan for what `root` dominates. Only at the slot's own place may it need what came before.
    fn below<'c>(
        ir: &Ir<'c>,
        flow: &mut Flow<'c>,
        slot: &Accesses<'c>,
        root: Place,
    ) -> Option<Self> {
        let ordered = &slot.ordered;
        let writes = ordered.iter().filter(|access| access.writes).map(|access| access.place);
        let merges = flow.tree.iterated_frontier(root, writes.collect());
        let (scope, mut merges) = (flow.tree.subtree(root), merges.into_iter().peekable());
        let (mut plan, mut reach) = (Self::default(), Reach::default());
        for (index, access) in ordered.iter().enumerate() {
            while let Some(place) = merges.next_if(|&place| place <= access.place) {
                reach.define(&flow.tree, place, Definition::Merge(place));
            }
            plan.found.push(reach.advance(access.place));
            if access.writes && scope.contains(&access.place) {
                reach.define(&flow.tree, access.place, Definition::Access(index));
            }
        }
        merges.for_each(|place| reach.define(&flow.tree, place, Definition::Merge(place)));
        reach.advance(UNREACHABLE);

        let reads = plan.found.iter().zip(ordered).filter(|(_, access)| access.reads);
        let mut needed: Vec<Definition> = reads.map(|(&found, _)| found).collect();
        let mut seen = HashSet::new();
        while let Some(definition) = needed.pop() {
            match definition {
                Definition::Initial if root != slot.place => return None,
                Definition::Initial => plan.needs_initial = true,
                Definition::Access(index) => _ = ordered[index].user?,
                Definition::Merge(place) if plan.merges.insert(place) => {
                    let index = *flow.join_at.get(&place)?;
                    if seen.insert(index) {
                        let join = &flow.joins[index];
                        join.accepts(ir, slot.ty?).then_some(())?;
                        let ends = join.sources.iter().map(|&(node, _)| flow.tree.place(node));
                        let brought: Vec<_> = ends.map(|end| reach.at_end_of(end)).collect();
                        needed.extend(&brought);
                        plan.joins.push((index, brought));
                    }
                }
                Definition::Merge(_) => {}
            }
        }
        Some(plan)
    }
}

/// The nearest definition that dominates each place. It is filled in the order of the places.
#[derive(Default)]
struct Reach {
    /// The definitions that dominate the current place, with the ends of their subtrees.
    open: Vec<(Place, Definition)>,
    /// Each definition holds from its place up to the next entry's.
    runs: Vec<(Place, Definition)>,
}

impl Reach {
    fn current(&self) -> Definition {
        self.open.last().map_or(Definition::Initial, |open| open.1)
    }

    fn advance(&mut self, place: Place) -> Definition {
        while let Some((end, _)) = self.open.pop_if(|open| open.0 <= place) {
            self.runs.push((end, self.current()));
        }
        self.current()
    }

    fn define(&mut self, tree: &Dominators, place: Place, definition: Definition) {
        self.advance(place);
        self.open.push((tree.subtree(place).end, definition));
        self.runs.push((place, definition));
    }

    fn at_end_of(&self, place: Place) -> Definition {
        let before = &self.runs[..self.runs.partition_point(|run| run.0 <= place)];
        before.last().map_or(Definition::Initial, |run| run.1)
    }
}
