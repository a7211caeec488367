//! Structured control flow: loops and conditionals whose bodies are regions.
//!
//! Each op has a `build_*` method for each region, which takes a closure. [`ForOp::with_body`] and
//! [`IfOp::with_branches`] also make the terminators.
//!
//! # What the ops mean
//!
//! Canonicalization and lowering keep to these rules.
//!
//! - A counted loop takes the values from its lower bound up to its upper bound as if its type
//!   were unbounded, so the last step never wraps. With a step that is zero or negative it makes no
//!   trips. So it always ends.
//! - A condition, index, bound or step that is poison is undefined behaviour where the op uses it.
//!   A grid uses the range of a dimension only if the ranges before it are not empty.
//! - An [`scf.while`](WhileOp) may run forever. It is erased only if it is known to end.

mod canonicalize;
mod conditionals;
mod edit;
mod forall;
mod loops;
mod parallel;
mod syntax;
mod to_cf;
mod trips;

pub use conditionals::*;
pub use forall::*;
pub use loops::*;
pub use parallel::*;
pub use to_cf::ConvertToCf;

use dialekt::prelude::*;

dialect! {
    /// Structured control flow.
    pub Scf("scf") {
        ops: [
            ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp,
            ParallelOp, ReduceOp, ReduceReturnOp, WhileOp, YieldOp,
        ],
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl Inliner<'_> for Scf {}

/// Ends a region, and passes values to the next iteration or to the results of the op around it.
#[op(
    format = "attr-dict ($values^ `:` type($values))?",
    traits(
        Pure,
        ReturnLike,
        HasParent<(ExecuteRegionOp<'c>, ForOp<'c>, IfOp<'c>, IndexSwitchOp<'c>, WhileOp<'c>)>
    )
)]
pub struct YieldOp<'c> {
    /// The values.
    values: Vec<Operand>,
}

/// The block of a region that the verifier has found to have one.
fn block_of(ir: &Ir<'_>, region: Region) -> Block {
    region.entry(ir).expect("the region has a block")
}

/// The last op of such a region.
fn terminator_of(ir: &Ir<'_>, region: Region) -> Op {
    block_of(ir, region).last_op(ir).expect("the block has a terminator")
}

/// The operands of that op.
fn yielded(ir: &Ir<'_>, region: Region) -> Vec<Value> {
    terminator_of(ir, region).operands(ir).collect()
}

/// Whether a region's block ends in a `T`.
fn ends_in<'c, T: dialekt::ir::OpCast<'c>>(ir: &Ir<'c>, region: Region) -> bool {
    block_of(ir, region).last_op(ir).is_some_and(|last| last.isa::<T>(ir))
}

fn types_of<'c>(ir: &Ir<'c>, values: &[Value]) -> Vec<Type<'c>> {
    values.iter().map(|value| value.ty(ir)).collect()
}

/// Whether a value is an integer constant, and so is not poison.
fn is_number(ir: &Ir<'_>, value: Value) -> bool {
    value.constant::<IntegerAttr>(ir).is_some()
}

/// Checks the arguments of a region against the types that they must have.
fn expect_arguments<'c>(ir: &Ir<'c>, region: Region, wanted: &[Type<'c>]) -> Result {
    let (found, wanted) = (region.arguments(ir).types(), wanted.iter().copied());
    ensure!(
        found.clone().eq(wanted.clone()),
        "expects a region with the arguments ({}), but it has ({})",
        dialekt::op::listed(wanted),
        dialekt::op::listed(found)
    );
    Ok(())
}
