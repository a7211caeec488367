//! Edges between blocks, and how they skip blocks that only pass control on.

use super::BranchOp;
use dialekt::ir::Use;
use dialekt::prelude::*;
use std::collections::HashSet;

/// How many jumps are followed to see whether they go round.
const LOOKAHEAD: usize = 16;

/// A block, and the values for its arguments.
#[derive(Clone, PartialEq)]
pub(super) struct Edge {
    pub(super) block: Block,
    pub(super) operands: Vec<Value>,
}

impl Edge {
    pub(super) fn new(block: Block, operands: Values<'_, '_>) -> Self {
        Self { block, operands: operands.collect() }
    }

    pub(super) fn of<'c>(ir: &Ir<'c>, jump: BranchOp<'c>) -> Self {
        Self::new(jump.dest(ir), jump.dest_operands(ir))
    }

    /// Replaces a terminator by a jump along this edge.
    pub(super) fn replace(&self, rewriter: &mut Rewriter<'_, '_>, op: Op) -> Option<()> {
        rewriter.replace_with(op, |builder| BranchOp::build(builder, self.block, &self.operands));
        Some(())
    }

    /// Where the edge leads after `jump`, which is all that its block holds.
    fn through<'c>(&self, ir: &Ir<'c>, jump: BranchOp<'c>) -> Self {
        let passed = |value: Value| match value.definition(ir) {
            Definition::Argument(block, index) if block == self.block => self.operands[index],
            _ => value,
        };
        Self { block: jump.dest(ir), operands: jump.dest_operands(ir).map(passed).collect() }
    }

    /// Moves the edge past the blocks that only jump on. Returns whether there are any.
    pub(super) fn skip_empty_blocks(&mut self, ir: &mut Ir<'_>) -> bool {
        if only_jump(ir, self.block).is_none() || goes_round(ir, self.block) {
            return false;
        }
        let (mut path, mut seen) = (Vec::new(), HashSet::new());
        while let Some(jump) = only_jump(ir, self.block).filter(|_| seen.insert(self.block)) {
            *self = self.through(ir, jump);
            path.push(jump);
        }
        // Shortened, a long path is not walked again for each edge that joins it.
        if path.len() >= LOOKAHEAD {
            for jump in path.into_iter().rev() {
                let Some(next) = only_jump(ir, jump.dest(ir)) else { continue };
                let edge = Self::of(ir, jump).through(ir, next);
                jump.set_dest(ir, edge.block);
                jump.set_dest_operands(ir, &edge.operands);
            }
        }
        true
    }
}

/// The jump to another block that is all that `block` holds, if nothing else uses its arguments.
fn only_jump<'c>(ir: &Ir<'c>, block: Block) -> Option<BranchOp<'c>> {
    let jump = block.first_op(ir)?.dyn_cast::<BranchOp>(ir)?;
    let mut users = block.arguments(ir).flat_map(|argument| argument.users(ir));
    (jump.dest(ir) != block && users.all(|user| user == *jump)).then_some(jump)
}

/// Whether the jumps from `start` on soon form a cycle, where skipping gains nothing.
fn goes_round(ir: &Ir<'_>, start: Block) -> bool {
    let next = |block: &Block| Some(block.last_op(ir)?.dyn_cast::<BranchOp>(ir)?.dest(ir));
    let path: Vec<Block> = std::iter::successors(Some(start), next).take(LOOKAHEAD).collect();
    path.split_last().is_some_and(|(last, earlier)| earlier.contains(last))
}

/// The only edge into a block.
pub(super) fn sole_entry(ir: &Ir<'_>, block: Block) -> Option<Use> {
    let mut edges = block.uses(ir);
    edges.next().filter(|_| edges.next().is_none())
}
