//! Control flow between an op and its regions.

use crate::ir::{Ir, Op, Region, Values};
use crate::op::listed;
use crate::op::traits::{IsolatedFromAbove, ReturnLike};
use crate::{Attribute, Result, ensure, interface};
use std::ops::Range;

/// Where control can go within a [`RegionBranch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegionTarget {
    /// To the entry block of one of its regions.
    Region(Region),
    /// Out of the op.
    Exit,
}

/// An op that runs its regions in place, as a conditional or a loop does.
///
/// Control enters from the op and leaves a region through a [`ReturnLike`] op or a
/// [`RegionTerminator`]. Each such edge passes operands to the inputs of its target, and the
/// verifier checks their types. The defaults suit an op that runs one of its regions once.
#[interface(op, verify = verify_edges)]
pub trait RegionBranch<'c> {
    /// Where control may go first. A region without blocks stands for leaving at once.
    fn entry_targets(self, ir: &Ir<'c>) -> Vec<RegionTarget> {
        let target = |&region: &Region| match region.is_empty(ir) {
            true => RegionTarget::Exit,
            false => RegionTarget::Region(region),
        };
        Into::<Op>::into(self).regions(ir).iter().map(target).collect()
    }

    /// Where control goes first, given the constant value of each operand that has one.
    fn taken_entry(
        self,
        _ir: &Ir<'c>,
        _constants: &[Option<Attribute<'c>>],
    ) -> Option<RegionTarget> {
        None
    }

    /// Where control may go when it leaves one of the regions.
    fn targets_after(self, _ir: &Ir<'c>, _region: Region) -> Vec<RegionTarget> {
        vec![RegionTarget::Exit]
    }

    /// The indices of the operands that the first target gets.
    fn entry_operands(self, _ir: &Ir<'c>) -> Range<usize> {
        0..0
    }

    /// The region arguments or results that receive what is passed to `target`.
    fn target_inputs<'a>(self, ir: &'a Ir<'c>, target: RegionTarget) -> Values<'a, 'c> {
        match target {
            RegionTarget::Region(region) => region.arguments(ir),
            RegionTarget::Exit => Into::<Op>::into(self).results(ir),
        }
    }
}

/// A terminator that leaves a region of a [`RegionBranch`], and passes on only some of its
/// operands. One that passes on all of them is just [`ReturnLike`].
#[interface(op)]
pub trait RegionTerminator<'c> {
    /// The indices of the operands that it passes on.
    fn forwarded_operands(self, ir: &Ir<'c>) -> Range<usize>;

    /// Where control goes, given the constant value of each operand that has one.
    fn taken_target(
        self,
        _ir: &Ir<'c>,
        _constants: &[Option<Attribute<'c>>],
    ) -> Option<RegionTarget> {
        None
    }
}

/// One way that control and values can take within a [`RegionBranch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionEdge {
    /// The op itself, or a terminator in one of its regions.
    pub source: Op,
    /// The indices of the operands of `source` that are passed.
    pub operands: Range<usize>,
    /// Where they go.
    pub target: RegionTarget,
}

impl<'c> AnyRegionBranch<'c> {
    /// Every edge: those from the op, and then those from its terminators, in order.
    pub fn edges(self, ir: &Ir<'c>) -> Vec<RegionEdge> {
        let mut edges = Vec::new();
        let mut add = |source: Op, operands: Range<usize>, targets: Vec<RegionTarget>| {
            let edge = |target| RegionEdge { source, operands: operands.clone(), target };
            edges.extend(targets.into_iter().map(edge));
        };
        add(*self, self.entry_operands(ir), self.entry_targets(ir));
        for &region in self.regions(ir) {
            for last in region.blocks(ir).filter_map(|block| block.last_op(ir)) {
                let operands = match last.dyn_cast::<AnyRegionTerminator<'c>>(ir) {
                    Some(terminator) => terminator.forwarded_operands(ir),
                    None if last.has_trait::<ReturnLike>(ir) => 0..last.operands(ir).len(),
                    None => continue,
                };
                add(last, operands, self.targets_after(ir, region));
            }
        }
        edges
    }
}

impl Op {
    /// Whether it runs at most one of its regions, once, with the values around it in reach.
    pub(crate) fn runs_one_region_once(self, ir: &Ir<'_>) -> bool {
        let Some(op) = self.dyn_cast::<AnyRegionBranch<'_>>(ir) else { return false };
        let leaves = |&region: &Region| {
            op.targets_after(ir, region).iter().all(|&it| it == RegionTarget::Exit)
        };
        !self.has_trait::<IsolatedFromAbove>(ir) && self.regions(ir).iter().all(leaves)
    }
}

fn verify_edges<'c>(op: AnyRegionBranch<'c>, ir: &Ir<'c>) -> Result {
    for RegionEdge { source, operands, target } in op.edges(ir) {
        let passed = source.operands(ir).slice(operands).types();
        let taken = op.target_inputs(ir, target).types();
        ensure!(
            passed.clone().eq(taken.clone()),
            "passes ({}) from {} to {} ({})",
            listed(passed),
            if source == *op { "its operands".into() } else { format!("'{}'", source.name(ir)) },
            describe(ir, *op, target),
            listed(taken)
        );
    }
    Ok(())
}

fn describe(ir: &Ir<'_>, op: Op, target: RegionTarget) -> String {
    match op.regions(ir).iter().position(|&region| RegionTarget::Region(region) == target) {
        Some(index) => format!("region #{index}, which takes"),
        None => "its results, which are".into(),
    }
}
