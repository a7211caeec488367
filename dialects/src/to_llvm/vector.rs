//! `vector.reduction`.

use super::elementwise::*;
use super::emit::*;
use crate::llvm::{self, intr};
use crate::vector::{CombiningKind::*, ReductionOp};
use dialekt::op::OpKind;
use dialekt::prelude::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    on_numbers::<ReductionOp>(c, |b, it| match it.op.cast::<ReductionOp>(b).kind(b) {
        // Adding a positive zero would change a negative one.
        Add if it.ty.is_float() => in_order::<intr::ReduceFAddOp>(b, it, -0.0),
        Mul if it.ty.is_float() => in_order::<intr::ReduceFMulOp>(b, it, 1.0),
        Add => reduce::<intr::ReduceAddOp, llvm::AddOp>(b, it),
        Mul => reduce::<intr::ReduceMulOp, llvm::MulOp>(b, it),
        And => reduce::<intr::ReduceAndOp, llvm::AndOp>(b, it),
        Or => reduce::<intr::ReduceOrOp, llvm::OrOp>(b, it),
        Xor => reduce::<intr::ReduceXorOp, llvm::XorOp>(b, it),
        MinUI => reduce::<intr::ReduceUMinOp, intr::UMinOp>(b, it),
        MinSI => reduce::<intr::ReduceSMinOp, intr::SMinOp>(b, it),
        MaxUI => reduce::<intr::ReduceUMaxOp, intr::UMaxOp>(b, it),
        MaxSI => reduce::<intr::ReduceSMaxOp, intr::SMaxOp>(b, it),
        MinNumF => reduce::<intr::ReduceFMinOp, intr::MinNumOp>(b, it),
        MaxNumF => reduce::<intr::ReduceFMaxOp, intr::MaxNumOp>(b, it),
        MinimumF => reduce::<intr::ReduceFMinimumOp, intr::MinimumOp>(b, it),
        MaximumF => reduce::<intr::ReduceFMaximumOp, intr::MaximumOp>(b, it),
    });
}

fn in_order<'c, Reduce: OpKind>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
    neutral: f64,
) -> Result<Value> {
    let start = it.operands.get(1).copied().unwrap_or_else(|| b.float(it.ty, neutral));
    direct::<Reduce>(b, Lanes { operands: &[start, it.operands[0]], ..it })
}

fn reduce<'c, Reduce: OpKind, Combine: OpKind>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
) -> Result<Value> {
    let reduced = direct::<Reduce>(b, Lanes { operands: &it.operands[..1], ..it })?;
    let Some(&start) = it.operands.get(1) else { return Ok(reduced) };
    direct::<Combine>(b, Lanes { operands: &[start, reduced], ..it })
}
