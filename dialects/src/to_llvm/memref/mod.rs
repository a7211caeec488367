//! The ops of `memref`.

mod access;
mod allocation;
mod atomic;
mod descriptor;
mod views;

pub(super) use allocation::release_stack_in_loops;
pub use descriptor::Descriptor;
pub(super) use descriptor::Unranked;
pub(super) use views::reinterpret_elements;

use super::emit::*;
use super::types::*;
use crate::{llvm, memref};
use MixedIndex::{Dynamic, Static};
use dialekt::prelude::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    c.illegal_dialect::<memref::MemRef>();
    access::add_to(c);
    allocation::add_to(c);
    atomic::add_to(c);
    views::add_to(c);
}

/// The list with each of its values lowered.
fn lowered_list(rw: &mut Lowerer<'_, '_>, mut list: Vec<MixedIndex>) -> Result<Vec<MixedIndex>> {
    for entry in &mut list {
        if let Dynamic(value) = entry {
            *value = lowered(rw, *value)?;
        }
    }
    Ok(list)
}

/// The address of the element that an op accesses. Its memref is the operand at `position`, and
/// the indices follow that.
fn accessed_address(op: Op, position: usize, rw: &mut Lowerer<'_, '_>) -> Result<Value> {
    let memref = op.operand(rw, position);
    let descriptor = Descriptor::of(rw, memref)?;
    let mut indices = smallvec::SmallVec::<[Value; 4]>::new();
    for dim in 0..descriptor.sizes.len() {
        let index = op.operand(rw, position + 1 + dim);
        indices.push(lowered(rw, index)?);
    }
    Ok(descriptor.address(rw, &indices))
}

fn move_bytes(b: &mut Builder<'_, '_>, target: Value, source: Value, bytes: Value) {
    llvm::intr::MemmoveOp::build(b, target, false, source, bytes);
}
