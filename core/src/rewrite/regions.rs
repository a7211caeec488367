//! Removes what no path reaches and what no effect depends on.

use crate::interfaces::{AnyBranch, Branch};
use crate::ir::{Block, Definition, Ir, Op, Region, Value};
use crate::op::traits::{NoMemoryEffect, RecursiveMemoryEffects};
use hashbrown::{HashMap, HashSet};

impl Ir<'_> {
    /// Erases unreachable blocks, dead block arguments and dead ops, cycles of them included,
    /// inside `root`. Returns whether it found any.
    pub fn simplify_regions(&mut self, root: Op) -> bool {
        self.erase_unreachable_blocks(root) | self.erase_dead_code(root)
    }

    /// Erases the blocks inside `root` that no path leads to. Returns whether it found any.
    pub fn erase_unreachable_blocks(&mut self, root: Op) -> bool {
        self.keep_ranked_blocks(root, &mut Ranks::default())
    }

    /// [`erase_unreachable_blocks`](Self::erase_unreachable_blocks), which ranks the others.
    pub(super) fn keep_ranked_blocks(&mut self, root: Op, ranks: &mut Ranks) -> bool {
        ranks.0.clear();
        let has_branches = |region: &Region| region.entry(self) != region.last_block(self);
        let regions: Vec<Region> = root
            .descendants(self)
            .flat_map(|op| op.regions(self))
            .copied()
            .filter(has_branches)
            .collect();
        let mut changed = false;
        for region in regions {
            if !region.is_live(self) {
                continue;
            }
            ranks.number(self, region);
            let unreachable: Vec<Block> =
                region.blocks(self).filter(|&block| ranks.of(block).is_none()).collect();
            changed |= !unreachable.is_empty();
            self.erase_all(&[], &unreachable);
        }
        changed
    }

    fn erase_dead_code(&mut self, root: Op) -> bool {
        let live = Liveness::of(self, root);
        let (mut dead_ops, mut branches, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let has_dead_argument = |block: Block| {
            !block.is_entry(self) && block.arguments(self).any(|value| !live.values[value.index()])
        };
        let mut ops = root.descendants(self);
        while let Some(op) = ops.next() {
            if !live.ops[op.index()] {
                dead_ops.push(op);
                ops.skip_nested();
                continue;
            }
            blocks.extend(
                op.regions(self)
                    .iter()
                    .flat_map(|region| region.blocks(self))
                    .filter(|&block| has_dead_argument(block)),
            );
            if op != root && op.successors(self).len() > 0 {
                branches.push(op);
            }
        }
        let trimmed: HashSet<Block> = blocks.iter().copied().collect();
        branches
            .retain(|branch| branch.successors(self).any(|successor| trimmed.contains(&successor)));
        for branch in branches {
            let branch = branch.cast::<AnyBranch<'_>>(self);
            let live_operands =
                |(operands, successor): (crate::ir::Values<'_, '_>, Block)| -> Vec<Value> {
                    operands
                        .zip(successor.arguments(self))
                        .filter(|(_, argument)| live.values[argument.index()])
                        .map(|pair| pair.0)
                        .collect()
                };
            let lists: Vec<_> = branch
                .successor_operands(self)
                .into_iter()
                .zip(branch.successors(self))
                .map(live_operands)
                .collect();
            branch
                .set_successor_operands(self, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
        }
        self.erase_all(&dead_ops, &[]);
        for &block in &blocks {
            let arguments = block.arguments(self).to_vec();
            self.erase_arguments(block, |index| !live.values[arguments[index].index()]);
        }
        !(dead_ops.is_empty() && blocks.is_empty())
    }
}

/// By block index, a reachable block and its place in post-order: only an edge that closes a cycle
/// leads to a rank that is not lower.
#[derive(Default)]
pub(super) struct Ranks(Vec<Option<(Block, u32)>>);

impl Ranks {
    fn of(&self, block: Block) -> Option<u32> {
        let (ranked, rank) = (*self.0.get(block.index())?)?;
        (ranked == block).then_some(rank)
    }

    fn number(&mut self, ir: &Ir<'_>, region: Region) {
        self.0.resize(ir.block_limit(), None);
        let (mut path, mut next, mut rank) = (Vec::new(), region.entry(ir), 0);
        loop {
            if let Some(block) = next {
                self.0[block.index()] = Some((block, 0));
                path.push((block, block.successors(ir)));
            }
            let Some((block, successors)) = path.last_mut() else { return };
            next = successors.find(|&successor| self.of(successor).is_none());
            if next.is_none() {
                self.0[block.index()] = Some((*block, rank));
                rank += 1;
                path.pop();
            }
        }
    }

    /// Whether `op` jumps back to a block that nothing else leads to: the way into the loop has gone
    /// since the blocks were ranked. Merging the two would make values depend on themselves.
    #[inline]
    pub(super) fn closes_dead_loop(&self, ir: &Ir<'_>, op: Op) -> bool {
        op.successors(ir).len() == 1 && {
            let target = op.successor(ir, 0);
            let ranks = op.block(ir).and_then(|block| self.of(block)).zip(self.of(target));
            ranks.is_some_and(|(from, to)| to >= from) && target.uses(ir).nth(1).is_none()
        }
    }
}

/// Everything is dead until an op that has to stay is found to need it.
struct Liveness {
    ops: Vec<bool>,
    values: Vec<bool>,
    pending: Vec<Value>,
    /// For a block argument, what branches pass to it.
    incoming: HashMap<Value, Vec<Value>>,
}

impl Liveness {
    fn of(ir: &Ir<'_>, root: Op) -> Self {
        let (ops, values) = (vec![false; ir.op_limit()], vec![false; ir.value_limit()]);
        let mut live = Self { ops, values, pending: Vec::new(), incoming: HashMap::new() };
        live.ops[root.index()] = true;
        // Effects are passed upwards, so that no op is asked again for each op around it.
        let (mut has_effect, mut effects) = (vec![false; ir.op_limit()], Vec::new());
        has_effect[root.index()] = true;
        for op in root.descendants(ir).skip(1) {
            if op.is_structural(ir) {
                live.keep_op(ir, op);
            }
            effects.clear();
            let is_harmless = op.has_trait::<NoMemoryEffect>(ir)
                || op.own_effects(ir, &mut effects) && op.leaves_no_trace(ir, &effects);
            let mut holder = Some(op).filter(|_| !is_harmless);
            while let Some(op) = holder.filter(|op| !has_effect[op.index()]) {
                has_effect[op.index()] = true;
                live.keep_op(ir, op);
                holder =
                    op.parent(ir).filter(|outer| outer.has_trait::<RecursiveMemoryEffects>(ir));
            }
        }
        while let Some(value) = live.pending.pop() {
            match value.definition(ir) {
                Definition::Result(op, _) => live.keep_op(ir, op),
                Definition::Argument(..) => live
                    .incoming
                    .remove(&value)
                    .into_iter()
                    .flatten()
                    .for_each(|passed| live.keep(passed)),
            }
        }
        live
    }

    #[inline]
    fn keep(&mut self, value: Value) {
        if !std::mem::replace(&mut self.values[value.index()], true) {
            self.pending.push(value);
        }
    }

    #[inline]
    fn keep_op(&mut self, ir: &Ir<'_>, op: Op) {
        if std::mem::replace(&mut self.ops[op.index()], true) {
            return;
        }
        match (op.successors(ir).len() > 0).then(|| op.dyn_cast::<AnyBranch<'_>>(ir)).flatten() {
            Some(branch) => self.keep_branch(ir, branch),
            None => {
                let arguments = op.successors(ir).flat_map(|successor| successor.arguments(ir));
                op.operands(ir).chain(arguments).for_each(|value| self.keep(value));
            }
        }
    }

    /// What a branch only passes on is needed if the argument that receives it is.
    fn keep_branch<'c>(&mut self, ir: &Ir<'c>, branch: AnyBranch<'c>) {
        let mut own_uses: HashMap<Value, usize> = HashMap::new();
        branch.operands(ir).for_each(|value| *own_uses.entry(value).or_default() += 1);
        for (operands, successor) in
            branch.successor_operands(ir).into_iter().zip(branch.successors(ir))
        {
            for (passed, argument) in operands.zip(successor.arguments(ir)) {
                own_uses.entry(passed).and_modify(|count| *count = count.saturating_sub(1));
                self.incoming.entry(argument).or_default().push(passed);
            }
        }
        own_uses
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .for_each(|(value, _)| self.keep(value));
    }
}
