//! Conversions that respect the floating-point environment.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group ConstrainedIntrinsics {
        ops: [
            ConstrainedUIToFPOp, ConstrainedSIToFPOp, ConstrainedFPTruncOp, ConstrainedFPExtOp,
        ],
    }
}

/// A conversion that may raise floating-point exceptions.
#[op_shape(
    prefix = "intr.experimental.constrained.",
    format = "$value $exceptions attr-dict `:` type($value) `to` type($result)",
    shared(interfaces(MemoryEffects))
)]
pub struct Constrained<'c> {
    /// The value before.
    value: Operand<LlvmType>,
    /// Whether they are observed.
    #[field(name = "fpExceptionBehavior")]
    exceptions: FpExceptionBehavior,
    /// The value after.
    result: Output<LlvmType>,
}

/// The environment counts as memory: the rounding mode is read from it, and exceptions go to it.
impl<'c> MemoryEffects<'c> for Constrained<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        pin_if(self.exceptions(ir) != FpExceptionBehavior::Ignore, effects);
        if self.dyn_cast(ir).is_some_and(|it: Rounded| it.rounding(ir) == RoundingMode::Dynamic) {
            effects.push(Effect { kind: EffectKind::Read, on: None });
        }
    }
}

/// A constrained conversion that may be inexact.
#[op_shape(
    shape = Constrained,
    format = "$value $rounding $exceptions attr-dict `:` type($value) `to` type($result)"
)]
pub struct Rounded<'c> {
    /// How it rounds.
    #[field(name = "roundingmode")]
    rounding: RoundingMode,
}

/// Converts an unsigned integer to a float.
#[op(shape = Rounded, mnemonic = "uitofp")]
pub struct ConstrainedUIToFPOp<'c>;

/// Converts a signed integer to a float.
#[op(shape = Rounded, mnemonic = "sitofp")]
pub struct ConstrainedSIToFPOp<'c>;

/// Narrows a float.
#[op(shape = Rounded, mnemonic = "fptrunc")]
pub struct ConstrainedFPTruncOp<'c>;

/// Widens a float.
#[op(shape = Constrained, mnemonic = "fpext")]
pub struct ConstrainedFPExtOp<'c>;
