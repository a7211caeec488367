//! LLVM's intrinsics, whose names start with `llvm.intr.`.
//!
//! One that has no op here is called by name, with a [`CallIntrinsicOp`](super::CallIntrinsicOp).

mod constrained;
mod coroutines;
mod floats;
mod hints;
mod integers;
mod masked;
mod memory;
mod predicated;
mod vectors;

pub use constrained::*;
pub use coroutines::*;
pub use floats::*;
pub use hints::*;
pub use integers::*;
pub use masked::*;
pub use memory::*;
pub use predicated::*;
pub use vectors::*;

use super::LlvmType;
use dialekt::prelude::*;

/// An intrinsic without effects that is written like a call.
#[op_shape(
    prefix = "intr.",
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure)
)]
pub struct LikeCall<'c> {
    /// The result.
    result: Output<LlvmType>,
}
