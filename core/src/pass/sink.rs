use super::{PassContext, RunPass};
use crate::ir::{Dominance, InsertPoint, Ir, Op, Region};
use crate::{Result, pass};
use hashbrown::HashMap;
use std::ops::Range;

/// Move ops without effects into the conditional regions that alone use them.
///
/// No op moves into a region that may run more than once.
#[pass(statistics(num_sunk = "Ops moved into a region"))]
#[derive(Clone, Copy, Debug)]
pub struct ControlFlowSink;

impl<'c> RunPass<'c> for ControlFlowSink {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        cx.preserve::<Dominance>();
        let (tree, mut sunk) = (RegionTree::of(cx, root), 0);
        let is_candidate =
            |op: &Op| op.regions(cx).is_empty() && !op.is_structural(cx) && op.is_effect_free(cx);
        let candidates: Vec<Op> = root.descendants(cx).skip(1).filter(is_candidate).collect();
        // An op follows its users, and each goes in front of those that have gone before it.
        for op in candidates.into_iter().rev() {
            if let Some(entry) = tree.destination(cx, op).and_then(|region| region.entry(cx)) {
                cx.move_op(op, InsertPoint::Start(entry));
                sunk += 1;
            }
        }
        cx.count(Self::NUM_SUNK, sunk);
        Ok(())
    }
}

/// The regions inside an op, in pre-order.
struct RegionTree {
    nodes: Vec<Node>,
    places: HashMap<Region, usize>,
}

struct Node {
    region: Region,
    parent: usize,
    /// The places of it and of the regions inside it.
    span: Range<usize>,
    /// The outermost region from which only conditionals lead to it. That may be itself.
    top: usize,
}

impl RegionTree {
    fn of(ir: &Ir<'_>, root: Op) -> Self {
        let mut tree = Self { nodes: Vec::new(), places: HashMap::new() };
        let mut pending: Vec<(Region, Option<usize>, bool)> =
            root.regions(ir).iter().map(|&it| (it, None, false)).collect();
        while let Some((region, parent, is_conditional)) = pending.pop() {
            let place = tree.nodes.len();
            let top =
                parent.filter(|_| is_conditional).map_or(place, |parent| tree.nodes[parent].top);
            tree.nodes.push(Node {
                region,
                parent: parent.unwrap_or(place),
                span: place..place + 1,
                top,
            });
            tree.places.insert(region, place);
            for op in region.ops(ir).filter(|op| !op.regions(ir).is_empty()) {
                let is_conditional = op.runs_one_region_once(ir) && !region.is_graph(ir);
                pending.extend(
                    op.regions(ir).iter().map(|&inner| (inner, Some(place), is_conditional)),
                );
            }
        }
        for place in (0..tree.nodes.len()).rev() {
            let (parent, end) = (tree.nodes[place].parent, tree.nodes[place].span.end);
            tree.nodes[parent].span.end = tree.nodes[parent].span.end.max(end);
        }
        tree
    }

    /// The innermost region that holds all uses of `op`, and that only conditionals lead to.
    fn destination(&self, ir: &Ir<'_>, op: Op) -> Option<Region> {
        let place_of = |op: Op| self.places.get(&op.parent_region(ir)?).copied();
        let (home, mut users) = (place_of(op)?, op.results(ir).flat_map(|result| result.users(ir)));
        let (first, last) = users.try_fold((usize::MAX, 0), |(first, last), user| {
            place_of(user)
                .filter(|&place| place != home)
                .map(|place| (first.min(place), last.max(place)))
        })?;
        let mut node = self.nodes.get(first)?;
        while !node.span.contains(&last) {
            node = &self.nodes[node.parent];
        }
        while node.top > home {
            node = &self.nodes[self.nodes[node.top].parent];
        }
        (node.span.start != home).then_some(node.region)
    }
}
