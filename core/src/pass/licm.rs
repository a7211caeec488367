use super::{PassContext, RunPass};
use crate::analysis::{Loop, LoopNest};
use crate::ir::{Block, Dominance, DominatorTrees, InsertPoint, Ir, Op, Value};
use crate::op::traits::IsolatedFromAbove;
use crate::{Result, pass};
use hashbrown::HashMap;

/// Move ops that give the same in each iteration out of their loops.
///
/// An op moves if it has no effects and is safe to run where it would not have. It leaves loop ops
/// and natural loops alike, but stays in a part of a loop that only some iterations run.
#[pass(statistics(num_moved = "Ops moved out of a loop"))]
#[derive(Clone, Copy, Debug)]
pub struct LoopInvariantCodeMotion;

impl<'c> RunPass<'c> for LoopInvariantCodeMotion {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        cx.preserve::<Dominance>();
        let (nest, dominance) = (cx.analysis::<LoopNest>(root), cx.analysis::<Dominance>(root));
        if nest.loops().is_empty() {
            return Ok(());
        }
        let mut hoisting =
            Hoisting { nest: &nest, root, trees: &mut dominance.trees(), exits: HashMap::new() };
        // Definitions come before their uses in this order.
        let (mut pending, mut moved) = (hoisting.blocks_of(cx, root), 0);
        while let Some(block) = pending.pop() {
            for op in block.ops(cx).collect::<Vec<_>>() {
                if let Some(point) = hoisting.destination(cx, op, block) {
                    cx.move_op(op, InsertPoint::Before(point));
                    moved += 1;
                }
                pending.extend(hoisting.blocks_of(cx, op));
            }
        }
        cx.count(Self::NUM_MOVED, moved);
        Ok(())
    }
}

struct Hoisting<'a> {
    nest: &'a LoopNest,
    root: Op,
    trees: &'a mut DominatorTrees,
    /// For a block, the op before which its invariant ops go when they leave its innermost loop.
    exits: HashMap<Block, Option<Op>>,
}

impl Hoisting<'_> {
    /// The reachable blocks of an op, each after those that it dominates.
    fn blocks_of(&mut self, ir: &Ir<'_>, op: Op) -> Vec<Block> {
        let mut blocks = Vec::new();
        for &region in op.regions(ir) {
            match region.single_block(ir) {
                Some(block) => blocks.push(block),
                None => blocks.extend(self.trees.tree_order(ir, region).iter().rev()),
            }
        }
        blocks
    }

    /// The op before which `op` can go, outside as many loops as possible.
    fn destination(&mut self, ir: &Ir<'_>, op: Op, mut block: Block) -> Option<Op> {
        let (mut destination, mut needs) = (None, None);
        while let Some(around) = self.nest.innermost(block)
            && let Some(exit) = self.exit(ir, block, around)
        {
            let is_outside = |value: &Value| {
                value.defining_op(ir) != Some(exit)
                    && value.block(ir).is_some_and(|home| !self.nest.contains(around, home))
            };
            let is_invariant = op.operands(ir).all(|value| is_outside(&value))
                && needs
                    .get_or_insert_with(|| captures_if_movable(ir, op))
                    .as_ref()?
                    .iter()
                    .all(is_outside);
            if !is_invariant {
                break;
            }
            (destination, block) = (Some(exit), exit.block(ir)?);
        }
        destination
    }

    fn exit(&mut self, ir: &Ir<'_>, block: Block, around: &Loop) -> Option<Op> {
        *self.exits.entry(block).or_insert_with(|| match around.op {
            Some(op) => {
                let can_leave = op != self.root && !op.has_trait::<IsolatedFromAbove>(ir);
                (can_leave && block.parent(ir) == Some(op) && block.is_entry(ir)).then_some(op)
            }
            None => {
                let runs_each_time = block.region(ir) == around.header.region(ir)
                    && around
                        .latches
                        .iter()
                        .all(|&latch| self.trees.block_dominates(ir, block, latch));
                // The block before the loop may be in another loop, which runs more often.
                let before = self.trees.immediate_dominator(ir, around.header)?;
                let header = |around: Option<&Loop>| around.map(|it| (it.header, it.depth));
                let is_outside =
                    header(self.nest.innermost(before)) == header(self.nest.parent(around));
                before.last_op(ir).filter(|_| runs_each_time && is_outside)
            }
        })
    }
}

/// The values from outside that the regions of an op use, unless the op has to stay where it is.
fn captures_if_movable(ir: &Ir<'_>, op: Op) -> Option<Vec<Value>> {
    let is_movable = !op.is_structural(ir) && op.is_speculatable(ir) && op.is_effect_free(ir);
    is_movable.then(|| {
        if op.regions(ir).is_empty() {
            return Vec::new();
        }
        let inside: hashbrown::HashSet<Op> = op.descendants(ir).collect();
        let is_captured = |value: &Value| {
            value.region(ir).and_then(|it| it.parent(ir)).is_none_or(|it| !inside.contains(&it))
        };
        op.descendants(ir)
            .skip(1)
            .flat_map(|inner| inner.operands(ir))
            .filter(is_captured)
            .collect()
    })
}
