//! The interfaces that the library's verifier, printer and passes ask for.

mod asm;
mod branch;
mod call;
mod constant;
mod effects;
mod function;
mod inline;
mod loop_like;
mod range;
mod region_branch;
mod returns;
mod slots;
mod termination;
mod verify;
mod view;

pub use asm::{AnyAsmNames, AsmNames};
pub use branch::{AnyBranch, Branch};
pub use call::{AnyCall, AnyCallable, Call, Callable, Callee};
pub use constant::{AnyConvertsConstant, ConvertsConstant};
pub use effects::{
    AnyConditionallySpeculatable, AnyMemoryEffects, ConditionallySpeculatable, Effect, EffectKind,
    MemoryEffects,
};
pub(crate) use function::{ARG_ATTRS, FUNCTION_TYPE, RES_ATTRS};
pub use function::{AnyFunctionLike, FunctionLike};
pub use inline::{AnyInliner, Inliner};
pub use loop_like::{AnyLoopLike, LoopBound, LoopLike, LoopRange};
pub use range::{AnyInferRange, InferRange};
pub use region_branch::{
    AnyRegionBranch, AnyRegionTerminator, RegionBranch, RegionEdge, RegionTarget, RegionTerminator,
};
pub(crate) use returns::ReturnFinder;
pub use slots::*;
pub use verify::{AnySymbolUser, AnyVerifyAttributes, AttributeSite, SymbolUser, VerifyAttributes};
pub use view::{AnyViewLike, ViewLike};
