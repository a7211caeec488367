//! The canonicalization patterns of `cf`.

use super::edge::{Edge, sole_entry};
use super::edit::{assume, join, uses_among};
use super::{AssertOp, BranchOp, CondBranchOp, SwitchOp};
use crate::arith::SelectOp;
use crate::ub::UnreachableOp;
use dialekt::prelude::*;
use std::collections::HashSet;

rules! {
    pub(super) erase_true_assertion: AssertOp(const true) => ();
}

/// Joins two blocks when the jump is the only way into the second.
pub(super) fn join_blocks<'c>(op: BranchOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    sole_entry(rewriter, op.dest(rewriter))?;
    let (head, Edge { block, operands }) = (op.block(rewriter)?, Edge::of(rewriter, op));
    // Both happen only in cycles that cannot be reached.
    if block == head || operands.iter().any(|value| value.block(rewriter) == Some(block)) {
        return None;
    }
    // Much-used arguments wait until the head has been joined in turn: they are replaced only once.
    let is_busy =
        block.arguments(rewriter).any(|argument| argument.uses(rewriter).nth(16).is_some());
    if is_busy && sole_entry(rewriter, head).is_some_and(|entry| entry.op.isa::<BranchOp>(rewriter))
    {
        return None;
    }
    rewriter.erase(op);
    join(rewriter, head, block, &operands);
    Some(())
}

pub(super) fn shorten_jump<'c>(op: BranchOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let mut edge = Edge::of(rewriter, op);
    edge.skip_empty_blocks(rewriter).then(|| edge.replace(rewriter, *op))?
}

impl<'c> CondBranchOp<'c> {
    fn edge(self, ir: &Ir<'c>, truth: bool) -> Edge {
        match truth {
            true => Edge::new(self.true_dest(ir), self.true_operands(ir)),
            false => Edge::new(self.false_dest(ir), self.false_operands(ir)),
        }
    }

    fn decide(self, rewriter: &mut Rewriter<'_, 'c>, truth: bool) -> Option<()> {
        self.edge(rewriter, truth).replace(rewriter, *self)
    }
}

pub(super) fn take_constant_branch<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let truth = op.condition(rewriter).constant::<BoolAttr>(rewriter)?.value();
    op.decide(rewriter, truth)
}

pub(super) fn shorten_branches<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (mut yes, mut no) = (op.edge(rewriter, true), op.edge(rewriter, false));
    (yes.skip_empty_blocks(rewriter) | no.skip_empty_blocks(rewriter)).then_some(())?;
    let condition = op.condition(rewriter);
    let new = CondBranchOp::builder(condition, yes.block, &yes.operands, no.block, &no.operands)
        .branch_weights(op.branch_weights(rewriter));
    rewriter.replace_with(op, |builder| new.build(builder));
    Some(())
}

/// Both ways lead to one block. Arguments that differ are selected, if that lets the blocks join.
pub(super) fn unite_branches<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    (op.true_dest(rewriter) == op.false_dest(rewriter)).then_some(())?;
    let (mut edge, other) = (op.edge(rewriter, true), op.edge(rewriter, false));
    (edge == other || edge.block.uses(rewriter).nth(2).is_none()).then_some(())?;
    let condition = op.condition(rewriter);
    for (value, other) in edge.operands.iter_mut().zip(other.operands) {
        if *value != other {
            *value = SelectOp::build(rewriter, condition, *value, other).result(rewriter);
        }
    }
    edge.replace(rewriter, *op)
}

/// The only way here has decided the same condition.
pub(super) fn repeat_decision<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let entry = sole_entry(rewriter, op.block(rewriter)?)?;
    let earlier = entry.op.dyn_cast::<CondBranchOp>(rewriter)?;
    (earlier.condition(rewriter) == op.condition(rewriter)).then_some(())?;
    op.decide(rewriter, entry.index == 0)
}

/// In a block that only one way of the branch leads to, the condition is known.
pub(super) fn propagate_decision<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (condition, mut changed) = (op.condition(rewriter), false);
    for (block, truth) in [(op.true_dest(rewriter), true), (op.false_dest(rewriter), false)] {
        let ir = &**rewriter;
        if sole_entry(ir, block).is_some() {
            let search = |op: Op| std::iter::once(op.block(ir) == Some(block));
            let uses = uses_among(ir, condition, || block.ops(ir), search);
            changed |= assume(rewriter, &uses, truth);
        }
    }
    changed.then_some(())
}

/// A way that leads straight to `ub.unreachable` is never taken.
pub(super) fn avoid_unreachable<'c>(
    op: CondBranchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let is_impossible =
        |block: Block| block.first_op(rewriter).is_some_and(|op| op.isa::<UnreachableOp>(rewriter));
    let impossible = op.successors(rewriter).position(is_impossible)?;
    op.decide(rewriter, impossible == 1)
}

/// The edges of a switch, while they are being changed.
struct Table {
    default: Edge,
    cases: Vec<(ApInt, Edge)>,
}

impl Table {
    fn of<'c>(ir: &Ir<'c>, op: SwitchOp<'c>) -> Self {
        let edges = op.case_dests(ir).into_iter().zip(op.case_operands(ir));
        let edges = edges.map(|(block, operands)| Edge::new(block, operands));
        Self {
            default: Edge::new(op.default_dest(ir), op.default_operands(ir)),
            cases: op.case_numbers(ir).zip(edges).collect(),
        }
    }

    /// Drops every case with one of these numbers. Returns whether there was any.
    fn remove(&mut self, numbers: &HashSet<ApInt>) -> bool {
        let before = self.cases.len();
        self.cases.retain(|(number, _)| !numbers.contains(number));
        self.cases.len() < before
    }

    /// Drops the cases that do what the default does, and any that they hide.
    fn remove_defaults(&mut self) -> bool {
        let (before, mut kept, mut dropped) = (self.cases.len(), HashSet::new(), HashSet::new());
        self.cases.retain(|(number, edge)| {
            if *edge == self.default && !kept.contains(number) {
                dropped.insert(number.clone());
            }
            let stays = *edge != self.default && !dropped.contains(number);
            kept.extend(stays.then(|| number.clone()));
            stays
        });
        self.cases.len() < before
    }

    fn skip_empty_blocks(&mut self, ir: &mut Ir<'_>) -> bool {
        let edges = self.cases.iter_mut().map(|(_, edge)| edge).chain([&mut self.default]);
        edges.fold(false, |changed, edge| edge.skip_empty_blocks(ir) | changed)
    }

    fn edge_for(&self, number: &ApInt) -> &Edge {
        self.cases.iter().find(|case| case.0 == *number).map_or(&self.default, |case| &case.1)
    }

    fn replace<'c>(&self, rewriter: &mut Rewriter<'_, 'c>, op: SwitchOp<'c>) -> Option<()> {
        let (flag, default) = (op.flag(rewriter), (self.default.block, &self.default.operands[..]));
        let cases = self
            .cases
            .iter()
            .map(|(number, edge)| (number.clone(), edge.block, &edge.operands[..]));
        rewriter.replace_with(op, |builder| SwitchOp::with_cases(builder, flag, default, cases));
        Some(())
    }
}

pub(super) fn simplify_switch<'c>(op: SwitchOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (mut table, flag) = (Table::of(rewriter, op), op.flag(rewriter));
    if table.cases.is_empty() {
        return table.default.replace(rewriter, *op);
    }
    if let Some(number) = flag.constant(rewriter).map(IntegerAttr::value) {
        return table.edge_for(&number).replace(rewriter, *op);
    }
    if table.remove_defaults() || table.skip_empty_blocks(rewriter) {
        return table.replace(rewriter, op);
    }
    // The only way here may come from a switch on the same flag.
    let entry = sole_entry(rewriter, op.block(rewriter)?)?;
    let earlier = entry.op.dyn_cast::<SwitchOp>(rewriter)?;
    (earlier.flag(rewriter) == flag).then_some(())?;
    match entry.index.checked_sub(1) {
        Some(case) => {
            let number = earlier.case_values(rewriter)?.attr_at(case)?.dyn_cast::<IntegerAttr>()?;
            table.edge_for(&number.value()).replace(rewriter, *op)
        }
        None => {
            table.remove(&earlier.case_numbers(rewriter).collect()).then_some(())?;
            table.replace(rewriter, op)
        }
    }
}
