//! Buffers in memory: making them, reading and writing them, and viewing them in other shapes.
//!
//! An access outside a buffer, or through a view whose type is not true of it, is undefined
//! behaviour. The folds and patterns keep what every other program does.

mod access;
mod allocation;
mod atomic;
mod canonicalize;
mod dma;
mod global;
mod inline;
mod layout;
mod query;
mod reshape;
mod slots;
mod subview;
mod view;

pub use access::*;
pub use allocation::*;
pub use atomic::*;
pub use dma::*;
pub use global::*;
pub use layout::*;
pub use query::*;
pub use reshape::*;
pub use subview::*;
pub use view::*;

use crate::arith::Arith;
use dialekt::prelude::*;

dialect! {
    /// Buffers in memory.
    pub MemRef("memref") {
        ops: [
            AllocOp, AllocaOp, ReallocOp, DeallocOp, AllocaScopeOp, AllocaScopeReturnOp,
            GlobalOp, GetGlobalOp,
            LoadOp, StoreOp, CopyOp, PrefetchOp, DmaStartOp, DmaWaitOp,
            AtomicRMWOp, GenericAtomicRMWOp, AtomicYieldOp,
            CastOp, MemorySpaceCastOp, ViewOp, TransposeOp, AssumeAlignmentOp, DistinctObjectsOp,
            SubViewOp, ReinterpretCastOp, ReshapeOp, ExpandShapeOp, CollapseShapeOp,
            DimOp, RankOp, ExtractAlignedPointerAsIndexOp, ExtractStridedMetadataOp,
        ],
        depends_on: [Arith],
        materialize: crate::arith::materialize,
        interfaces: [Inliner],
        syntax: pure,
    }
}

attr_constraint! {
    /// An alignment in bytes.
    pub Alignment, "a positive power of two",
    |attr| {
        let number = attr.dyn_cast().and_then(IntegerAttr::as_i64);
        number.is_some_and(|number| number > 0 && number.count_ones() == 1)
    }
}

type_constraint! {
    /// A memref of rank 1.
    pub FlatMemRef, "a memref of rank 1",
    |ty| ty.dyn_cast().is_some_and(|memref: MemRefType| memref.shape().len() == 1)
}

/// The type of a value that is known to be a ranked memref.
fn memref_type<'c>(ir: &Ir<'c>, value: Value) -> MemRefType<'c> {
    value.ty(ir).cast()
}

/// The type of a value that a builder has been given.
fn expect_memref<'c>(ir: &Ir<'c>, value: Value) -> Result<MemRefType<'c>> {
    let ty = value.ty(ir);
    ty.dyn_cast().ok_or_else(|| Error::new(format_args!("`{ty}` is not a ranked memref")))
}

fn memory_space(ty: Type<'_>) -> Option<Attribute<'_>> {
    match ty.dyn_cast::<MemRefType>() {
        Some(ranked) => ranked.memory_space(),
        None => ty.dyn_cast::<UnrankedMemRefType>()?.memory_space(),
    }
}

fn verify_same_space<'c>(from: Type<'c>, to: Type<'c>) -> Result {
    let is_same = memory_space(from) == memory_space(to);
    ensure!(is_same, "cannot go from `{from}` to `{to}`, which is in another memory space");
    Ok(())
}

fn verify_same_elements<'c>(from: Type<'c>, to: Type<'c>) -> Result {
    let is_same = from.element_type_or_self() == to.element_type_or_self();
    ensure!(is_same, "cannot go from `{from}` to `{to}`, which has another element type");
    Ok(())
}

fn verify_identity_layout(ty: Type<'_>) -> Result {
    let is_plain = ty.dyn_cast().is_none_or(has_identity_layout);
    ensure!(is_plain, "needs the identity layout, which `{ty}` does not have");
    Ok(())
}

fn verify_indices<'c>(ir: &Ir<'c>, memref: Value, indices: Values<'_, 'c>) -> Result {
    let (ty, given) = (memref_type(ir, memref), indices.len());
    let rank = ty.shape().len();
    ensure!(given == rank, "has {given} indices, but `{ty}` has rank {rank}");
    Ok(())
}

fn verify_dynamic_sizes(ty: MemRefType<'_>, given: usize) -> Result {
    let wanted = ty.num_dynamic_dims();
    ensure!(given == wanted, "has {given} size operands, but `{ty}` has {wanted} dynamic sizes");
    Ok(())
}

/// The numbers of a list, with [`DYNAMIC`] for each value.
fn statics(list: &[MixedIndex]) -> Vec<i64> {
    MixedIndex::split(list).0
}
