//! What loops have in common.

use crate::builtin::IntegerAttr;
use crate::ir::{Ir, Op, Region, Value};
use crate::op::listed;
use crate::{Result, ensure, interface};

/// A bound or the step of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopBound {
    /// A number that the op holds.
    Fixed(i64),
    /// An operand.
    Value(Value),
}

impl LoopBound {
    /// The number, if it is fixed or is a constant that fits.
    pub fn as_i64(self, ir: &Ir<'_>) -> Option<i64> {
        match self {
            Self::Fixed(number) => Some(number),
            Self::Value(value) => value.constant::<IntegerAttr<'_>>(ir)?.as_i64(),
        }
    }
}

impl From<i64> for LoopBound {
    fn from(number: i64) -> Self {
        Self::Fixed(number)
    }
}

impl From<Value> for LoopBound {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// The values that an induction variable takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopRange {
    /// The first.
    pub lower: LoopBound,
    /// The end, which is left out.
    pub upper: LoopBound,
    /// The distance between two.
    pub step: LoopBound,
}

impl LoopRange {
    /// From `lower` up to `upper`, in steps of `step`. Each is an `i64` or a [`Value`].
    pub fn new(
        lower: impl Into<LoopBound>,
        upper: impl Into<LoopBound>,
        step: impl Into<LoopBound>,
    ) -> Self {
        Self { lower: lower.into(), upper: upper.into(), step: step.into() }
    }
}

/// An op that runs its regions any number of times.
///
/// The verifier checks that the initial values, the carried arguments and the yielded values
/// agree in number and type.
#[interface(op, verify = verify_carried)]
pub trait LoopLike<'c> {
    /// The regions that repeat.
    fn loop_regions<'a>(self, ir: &'a Ir<'c>) -> &'a [Region] {
        Into::<Op>::into(self).regions(ir)
    }

    /// The range of each induction variable. A loop that does not count has none.
    fn ranges(self, _ir: &Ir<'c>) -> Vec<LoopRange> {
        Vec::new()
    }

    /// The induction variables: by default, the first arguments of the first region.
    fn induction_variables(self, ir: &Ir<'c>) -> Vec<Value> {
        let arguments = self.loop_regions(ir).iter().take(1).flat_map(|body| body.arguments(ir));
        arguments.take(self.ranges(ir).len()).collect()
    }

    /// The arguments that one iteration gets from the one before: by default, those after the
    /// induction variables.
    fn carried_arguments(self, ir: &Ir<'c>) -> Vec<Value> {
        let arguments = self.loop_regions(ir).iter().take(1).flat_map(|body| body.arguments(ir));
        arguments.skip(self.ranges(ir).len()).collect()
    }

    /// What the carried arguments are in the first iteration.
    fn initial_values(self, _ir: &Ir<'c>) -> Vec<Value> {
        Vec::new()
    }

    /// What the carried arguments are in the next iteration, if a terminator says so.
    fn yielded_values(self, _ir: &Ir<'c>) -> Option<Vec<Value>> {
        None
    }

    /// How often the body runs, if that is known and fits.
    fn trip_count(self, _ir: &Ir<'c>) -> Option<u64> {
        None
    }

    /// Whether the loop is known to end if each of its iterations does. One that may not end is
    /// never erased. The default is whether the [`trip_count`](Self::trip_count) is known.
    fn always_ends(self, ir: &Ir<'c>) -> bool {
        self.trip_count(ir).is_some()
    }

    /// Whether a value comes from outside the loop, and so is the same in every iteration.
    fn is_invariant(self, ir: &Ir<'c>, value: Value) -> bool {
        let is_inside = |home| self.loop_regions(ir).iter().any(|body| body.contains(ir, home));
        !value.region(ir).is_some_and(is_inside)
    }
}

fn verify_carried<'c>(op: AnyLoopLike<'c>, ir: &Ir<'c>) -> Result {
    let carried = op.carried_arguments(ir);
    let carried = carried.iter().map(|value| value.ty(ir));
    for (verb, values) in
        [("starts with", Some(op.initial_values(ir))), ("yields", op.yielded_values(ir))]
    {
        let Some(values) = values else { continue };
        let types = values.iter().map(|value| value.ty(ir));
        ensure!(
            types.clone().eq(carried.clone()),
            "{verb} ({}), but its body carries ({})",
            listed(types),
            listed(carried)
        );
    }
    Ok(())
}
