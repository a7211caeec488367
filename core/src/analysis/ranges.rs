//! The range of each integer, from the ops that implement [`InferRange`].

use super::dataflow::{FlowGraph, ForwardValues, Lattice, ValueFacts};
use super::{Analyses, Analysis};
use crate::Attribute;
use crate::builtin::IntegerAttr;
use crate::interfaces::{AnyInferRange, AnyLoopLike, InferRange, LoopBound, LoopLike};
use crate::ir::{Block, Ir, Op, Value};
use crate::number::IntRange;
use smallvec::SmallVec;
use std::fmt::Display;

/// The range of each integer and `index` of up to 64 bits inside an op. It holds unless the value is poison.
#[derive(Debug)]
pub struct IntRanges(ValueFacts<Option<IntRange>>);

impl Lattice for Option<IntRange> {
    fn join(&self, other: &Self) -> Self {
        Some(self.as_ref()?.union(*other.as_ref()?))
    }

    fn widen(&self, next: &Self) -> Self {
        Some(self.as_ref()?.widened_to(*next.as_ref()?))
    }
}

impl Analysis for IntRanges {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, op: Op, analyses: &mut Analyses<'c>) -> Self {
        Self(analyses.get::<FlowGraph>(ir, op).forward(ir, &mut Inference))
    }
}

impl IntRanges {
    /// The range of a value, unless it is no such integer or no run defines it.
    pub fn get(&self, value: Value) -> Option<IntRange> {
        *self.0.get(value)?
    }

    /// Whether a run can come to a block, as far as the ranges show.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.0.is_reachable(block)
    }

    /// Shows the ranges of each block that say anything.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        self.0.display_with(ir, |range| range.filter(|range| !range.is_full()))
    }
}

struct Inference;

impl<'c> ForwardValues<'c> for Inference {
    type Fact = Option<IntRange>;

    fn unknown(&mut self, ir: &Ir<'c>, value: Value) -> Self::Fact {
        let full = IntRange::of_type(value.ty(ir))?;
        let constant =
            value.constant::<IntegerAttr<'c>>(ir).filter(|it| it.width() == full.width());
        let bits = constant.and_then(|constant| constant.value().to_u64());
        Some(bits.map_or(full, |bits| IntRange::constant(full.width(), bits)))
    }

    fn result(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        result: Value,
        operands: &[Self::Fact],
    ) -> Option<Self::Fact> {
        let (op, full) = (op.dyn_cast::<AnyInferRange<'c>>(ir)?, IntRange::of_type(result.ty(ir))?);
        let operands: SmallVec<[IntRange; 3]> = operands.iter().copied().collect::<Option<_>>()?;
        let range = (op.results(ir).len() == 1).then(|| op.infer_range(ir, &operands))??;
        (range.width() == full.width()).then_some(Some(range))
    }

    /// An induction variable lies between its bounds. Where those are not negative, that is so
    /// whether the loop compares them as signed or as unsigned numbers.
    fn region_argument(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        argument: Value,
        operands: &[Self::Fact],
    ) -> Option<Self::Fact> {
        let (counting, full) =
            (op.dyn_cast::<AnyLoopLike<'c>>(ir)?, IntRange::of_type(argument.ty(ir))?);
        let place = counting.induction_variables(ir).iter().position(|&it| it == argument)?;
        let limits = |bound| match bound {
            LoopBound::Fixed(number) => Some(number..=number),
            LoopBound::Value(value) => {
                Some(operands[op.operands(ir).position(|it| it == value)?]?.signed())
            }
        };
        let range = *counting.ranges(ir).get(place)?;
        let (lower, upper, step) =
            (limits(range.lower)?, limits(range.upper)?, limits(range.step)?);
        let counts_up = *lower.start() >= 0 && *upper.start() >= 0 && *step.start() > 0;
        let last = (upper.end().saturating_sub(1)).max(*lower.start());
        counts_up.then(|| {
            Some(IntRange::from_exact(full.width(), (*lower.start()).into()..=last.into()))
        })
    }

    fn constant(&self, ir: &Ir<'c>, value: Value, fact: &Self::Fact) -> Option<Attribute<'c>> {
        Some(fact.as_ref()?.to_attr(value.ty(ir))?.into())
    }
}
