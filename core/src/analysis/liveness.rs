//! Which values may still be used.

use super::{Analyses, Analysis, display_blocks, list, regions_in};
use crate::ir::{Block, Ir, Op, Value};
use hashbrown::HashMap;
use std::fmt::Display;

/// The values that are live at the start and the end of each block inside an op, oldest first.
///
/// The sets of a block follow the paths within its region. A use in a nested region counts as a use
/// by the op that holds the region, too. [`is_live_after`](Self::is_live_after) looks at the regions
/// around as well.
#[derive(Debug)]
pub struct Liveness {
    root: Op,
    blocks: HashMap<Block, LiveSets>,
}

#[derive(Debug, Default)]
struct LiveSets {
    at_start: Vec<Value>,
    at_end: Vec<Value>,
}

/// Values are added one after another, so only the last can be the same.
fn add(set: &mut Vec<Value>, value: Value) -> bool {
    let is_new = set.last() != Some(&value);
    set.extend(is_new.then_some(value));
    is_new
}

impl Analysis for Liveness {
    type Output<'c> = Self;

    /// Goes back from each use to the definition, so it takes as long as the sets are large.
    fn compute<'c>(ir: &Ir<'c>, root: Op, _: &mut Analyses<'c>) -> Self {
        let mut uses: Vec<(Value, Block)> = Vec::new();
        for block in regions_in(ir, root).flat_map(|region| region.blocks(ir)) {
            let operands = block.ops(ir).flat_map(|op| op.operands(ir));
            uses.extend(operands.filter(|it| it.block(ir) != Some(block)).map(|it| (it, block)));
        }
        uses.sort_by_key(|&(value, _)| value);
        let (mut blocks, mut pending) = (HashMap::<Block, LiveSets>::new(), Vec::new());
        for (value, user) in uses {
            pending.push(user);
            while let Some(block) = pending.pop() {
                if value.block(ir) == Some(block)
                    || !add(&mut blocks.entry(block).or_default().at_start, value)
                {
                    continue;
                }
                for from in block.predecessors(ir) {
                    pending.extend(
                        add(&mut blocks.entry(from).or_default().at_end, value).then_some(from),
                    );
                }
                let holder = block
                    .parent(ir)
                    .filter(|&op| op != root && value.region(ir) != block.region(ir));
                pending.extend(holder.and_then(|op| op.block(ir)));
            }
        }
        Self { root, blocks }
    }
}

impl Liveness {
    /// The values from other blocks that a path from the start of `block` uses.
    pub fn live_in(&self, block: Block) -> &[Value] {
        self.blocks.get(&block).map_or(&[], |sets| &sets.at_start)
    }

    /// The values that are live at the start of one of its successors.
    pub fn live_out(&self, block: Block) -> &[Value] {
        self.blocks.get(&block).map_or(&[], |sets| &sets.at_end)
    }

    /// Whether a value that `op` can see may be used once `op` has run: later in its region, after
    /// an op around it, or in another iteration of one.
    pub fn is_live_after(&self, ir: &Ir<'_>, value: Value, op: impl Into<Op>) -> bool {
        // The places that a use has in each block around it.
        let mut last_uses: HashMap<Block, Op> = HashMap::new();
        for user in value.users(ir).flat_map(|user| user.ancestors(ir)) {
            let Some(block) = user.block(ir) else { continue };
            let last = last_uses.entry(block).or_insert(user);
            *last = if last.is_before(ir, user) { user } else { *last };
        }
        for op in op.into().ancestors(ir) {
            let Some(block) = op.block(ir) else { break };
            let is_used_below = last_uses.get(&block).is_some_and(|&last| op.is_before(ir, last));
            if is_used_below || self.live_out(block).binary_search(&value).is_ok() {
                return true;
            }
            let Some(holder) = op.parent(ir).filter(|_| value.region(ir) != block.region(ir))
            else {
                break;
            };
            let is_used_in = |region: &crate::ir::Region| {
                region.blocks(ir).any(|it| last_uses.contains_key(&it))
            };
            if !holder.runs_one_region_once(ir) && holder.regions(ir).iter().any(is_used_in) {
                return true;
            }
        }
        false
    }

    /// Shows both sets of each block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        let names = |values: &'a [Value]| list(values.iter().map(|value| value.display(ir)));
        display_blocks(ir, self.root, move |f, block| {
            write!(f, "in {}, out {}", names(self.live_in(block)), names(self.live_out(block)))
        })
    }
}
