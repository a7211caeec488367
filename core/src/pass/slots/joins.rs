//! Where ways meet, and how each of them can be made to bring one more value.

use crate::Type;
use crate::interfaces::{AnyBranch, AnyRegionBranch, RegionBranch, RegionEdge, RegionTarget};
use crate::ir::{Block, InsertPoint, Ir, Op, OpState, Region, Use, Value};
use crate::op::def::ValueField;
use crate::op::traits::{NoRegionArguments, ReturnLike};
use crate::op::{Arity, OpName};
use smallvec::SmallVec;
use std::ops::Range;

/// A way to a join.
#[derive(Clone, Copy)]
pub(super) enum Source<'c> {
    /// A successor of a branch.
    Edge(Use),
    /// An op with regions, or one of their terminators, and the field that it passes on.
    Operands(Op, usize),
    /// A region without blocks, and the terminator that it could have.
    EmptyRegion(Region, OpName<'c>),
}

/// What receives the values of a join.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Arguments(Block),
    Results(Op),
}

/// Each source passes the same values to all its targets, so these get an input together or not at
/// all. The numbers are nodes of the graph: where a source ends, and where a target starts.
#[derive(Default)]
pub(super) struct Join<'c> {
    pub(super) sources: SmallVec<[(u32, Source<'c>); 2]>,
    pub(super) targets: SmallVec<[(u32, Target); 1]>,
}

fn is_list(field: &ValueField) -> bool {
    field.arity == Arity::Many && field.segments.is_none()
}

impl<'c> Source<'c> {
    /// The source for an op that passes on these operands, if they are a field that can grow.
    pub(super) fn passing(ir: &Ir<'c>, op: Op, operands: &Range<usize>) -> Option<Self> {
        let def = op.name(ir).def()?;
        let lists = def.operands.iter().filter(|field| field.arity != Arity::One).count();
        let is_passed = |&index: &usize| {
            is_list(&def.operands[index]) && op.operand_field_range(ir, index) == *operands
        };
        // Lists without sizes of their own must stay equally long.
        let field = (0..def.operands.len()).rfind(is_passed);
        Some(Self::Operands(op, field.filter(|_| lists == 1 || def.operand_segments.is_some())?))
    }

    /// The source for an empty region, if its op has an implicit terminator that passes values.
    pub(super) fn filling(ir: &Ir<'c>, op: Op, region: Region) -> Option<Self> {
        let name = op.name(ir).traits().iter().find_map(|it| it.implicit_terminator)?(ir.context());
        let passes = matches!(name.def()?.operands, [only] if is_list(only));
        (passes && name.has_trait::<ReturnLike>()).then_some(Self::EmptyRegion(region, name))
    }

    fn field(self, ir: &Ir<'c>) -> Option<&'static ValueField> {
        match self {
            Self::Edge(Use { op, index }) => {
                let def = op.name(ir).def().filter(|_| op.isa::<AnyBranch<'c>>(ir))?;
                let successor = def.successors.get(index).or(def.successors.last())?;
                def.operands.get(usize::from(successor.operands?))
            }
            Self::Operands(op, field) => op.name(ir).def()?.operands.get(field),
            Self::EmptyRegion(_, terminator) => terminator.def()?.operands.first(),
        }
    }

    /// Makes it pass more values. Those for a branch go to `edges`, to be added all at once.
    pub(super) fn pass(self, ir: &mut Ir<'c>, values: Vec<Value>, edges: &mut Vec<(Use, Value)>) {
        match self {
            Self::Edge(edge) => edges.extend(values.into_iter().map(|value| (edge, value))),
            Self::Operands(op, field) => {
                let all: Vec<Value> = op.operand_field(ir, field).chain(values).collect();
                ir.set_operand_field(op, field, &all);
            }
            Self::EmptyRegion(region, terminator) => {
                let op = region.parent(ir).expect("the region is that of an op");
                let (block, mut state) = (ir.new_block([]), OpState::new(terminator));
                ir.move_block(block, region, None);
                state.operands = values.into();
                ir.create(&state, op.location(ir), InsertPoint::End(block));
            }
        }
    }
}

impl Target {
    /// The target, if a value that is passed after the others would come to a new last input.
    pub(super) fn of<'c>(ir: &Ir<'c>, op: AnyRegionBranch<'c>, to: RegionTarget) -> Option<Self> {
        let (target, mut all) = match to {
            RegionTarget::Exit => {
                matches!(op.name(ir).def()?.results, [only] if is_list(only)).then_some(())?;
                (Self::Results(*op), op.results(ir))
            }
            RegionTarget::Region(_) if op.has_trait::<NoRegionArguments>(ir) => return None,
            RegionTarget::Region(region) => {
                (Self::Arguments(region.entry(ir)?), region.arguments(ir))
            }
        };
        let last = op.target_inputs(ir, to).next_back();
        let is_open = last.is_none() && to != RegionTarget::Exit;
        (is_open || last == all.next_back()).then_some(target)
    }
}

impl<'c> Join<'c> {
    /// Whether all the ops that would have to can take a value of this type.
    pub(super) fn accepts(&self, ir: &Ir<'c>, ty: Type<'c>) -> bool {
        let passed = self.sources.iter().map(|(_, source)| source.field(ir));
        let results = self.targets.iter().filter_map(|(_, target)| match target {
            Target::Arguments(_) => None,
            Target::Results(op) => Some(op.name(ir).def().and_then(|def| def.results.first())),
        });
        passed.chain(results).all(|field| field.is_some_and(|field| (field.matches)(ty)))
    }
}

/// Sorts edges into the groups that share sources or targets. `number` is below `count`.
pub(super) fn tied_edges(
    edges: &[RegionEdge],
    count: usize,
    number: impl Fn(RegionTarget) -> usize,
) -> Vec<Vec<&RegionEdge>> {
    let mut leaders: Vec<usize> = (0..count).collect();
    let find = |leaders: &mut [usize], edge: &RegionEdge| {
        let mut at = number(edge.target);
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    };
    for pair in edges.windows(2).filter(|pair| pair[0].source == pair[1].source) {
        let (first, second) = (find(&mut leaders, &pair[0]), find(&mut leaders, &pair[1]));
        leaders[second] = first;
    }
    let mut groups = vec![Vec::new(); count];
    edges.iter().for_each(|edge| groups[find(&mut leaders, edge)].push(edge));
    groups
}
