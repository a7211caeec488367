//! Hints for the transformations of a loop, on the branch back to its header.

use super::{AccessGroupAttr, Aliased, codecs};
use dialekt::prelude::*;

/// All the hints for one loop.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(Aliased),
    bytecode = 18
)]
pub struct LoopAnnotationAttr<'c> {
    /// Whether only the transformations that are asked for may be done.
    #[field(bytecode = codecs::bool_attr)]
    disable_nonforced: Option<bool>,
    /// Running iterations in the lanes of vectors.
    vectorize: Option<LoopVectorizeAttr<'c>>,
    /// Running several vector iterations side by side.
    interleave: Option<LoopInterleaveAttr<'c>>,
    /// Repeating the body.
    unroll: Option<LoopUnrollAttr<'c>>,
    /// Repeating the body and fusing the inner loops.
    unroll_and_jam: Option<LoopUnrollAndJamAttr<'c>>,
    /// Moving out what does not change.
    licm: Option<LoopLicmAttr<'c>>,
    /// Splitting it into several loops.
    distribute: Option<LoopDistributeAttr<'c>>,
    /// Overlapping its iterations.
    pipeline: Option<LoopPipelineAttr<'c>>,
    /// The iterations that have been moved in front of it.
    peeled: Option<LoopPeeledAttr<'c>>,
    /// Moving out conditions that do not change.
    unswitch: Option<LoopUnswitchAttr<'c>>,
    /// Whether it may be assumed to end, unless it has effects.
    #[field(bytecode = codecs::bool_attr)]
    must_progress: Option<bool>,
    /// Whether it has been vectorized already.
    #[field(bytecode = codecs::bool_attr)]
    is_vectorized: Option<bool>,
    /// Where it starts in the source.
    start_loc: Option<FusedLoc<'c>>,
    /// Where it ends.
    end_loc: Option<FusedLoc<'c>>,
    /// The accesses that do not depend on other iterations.
    #[field(default, bytecode = codecs::attr_list)]
    parallel_accesses: &'c [AccessGroupAttr<'c>],
}

/// How to vectorize a loop.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopVectorizeAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// Whether a mask takes the place of a scalar loop for the remainder.
    predicate_enable: Option<bool>,
    /// Whether scalable vectors may be used.
    scalable_enable: Option<bool>,
    /// The number of lanes.
    width: Option<IntegerAttr<'c>>,
    /// The hints for the vector loop.
    followup_vectorized: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the loop over the remainder.
    followup_epilogue: Option<LoopAnnotationAttr<'c>>,
    /// The hints for every loop that comes of it.
    followup_all: Option<LoopAnnotationAttr<'c>>,
}

/// How to interleave a loop.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), context = count)]
pub struct LoopInterleaveAttr<'c> {
    /// How many iterations run side by side.
    count: IntegerAttr<'c>,
}

/// How to unroll a loop.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopUnrollAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// How often the body is repeated.
    count: Option<IntegerAttr<'c>>,
    /// Whether it must not be done if the number of iterations is unknown.
    runtime_disable: Option<bool>,
    /// Whether no loop is to remain.
    full: Option<bool>,
    /// The hints for the unrolled loop.
    followup_unrolled: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the loop over the remainder.
    followup_remainder: Option<LoopAnnotationAttr<'c>>,
    /// The hints for every loop that comes of it.
    followup_all: Option<LoopAnnotationAttr<'c>>,
}

/// How to unroll a loop and fuse the copies of the loop inside.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopUnrollAndJamAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// How often the body is repeated.
    count: Option<IntegerAttr<'c>>,
    /// The hints for the unrolled loop.
    followup_outer: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the fused loop.
    followup_inner: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the loop over the remainder.
    followup_remainder_outer: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the loop inside that.
    followup_remainder_inner: Option<LoopAnnotationAttr<'c>>,
    /// The hints for every loop that comes of it.
    followup_all: Option<LoopAnnotationAttr<'c>>,
}

/// How to move invariant code out of a loop.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopLicmAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// Whether the loop must not be copied to make that possible.
    versioning_disable: Option<bool>,
}

/// How to split a loop.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopDistributeAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// The hints for the parts with independent iterations.
    followup_coincident: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the other parts.
    followup_sequential: Option<LoopAnnotationAttr<'c>>,
    /// The hints for the original, which runs if a check fails.
    followup_fallback: Option<LoopAnnotationAttr<'c>>,
    /// The hints for every loop that comes of it.
    followup_all: Option<LoopAnnotationAttr<'c>>,
}

/// How to pipeline a loop.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased))]
pub struct LoopPipelineAttr<'c> {
    /// Whether it must not be done.
    disable: Option<bool>,
    /// The cycles between the starts of two iterations.
    initiationinterval: Option<IntegerAttr<'c>>,
}

/// Says that iterations have been moved in front of a loop.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased))]
pub struct LoopPeeledAttr<'c> {
    /// How many.
    count: Option<IntegerAttr<'c>>,
}

/// How to unswitch a loop.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase", markers(Aliased))]
pub struct LoopUnswitchAttr<'c> {
    /// Whether a condition that is invariant only on some paths must stay.
    partial_disable: Option<bool>,
}
