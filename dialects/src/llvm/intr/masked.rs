//! Accesses to memory for those lanes of a vector that a mask selects.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group MaskedIntrinsics {
        ops: [
            GetActiveLaneMaskOp, MaskedLoadOp, MaskedStoreOp, MaskedGatherOp, MaskedScatterOp,
            MaskedExpandLoadOp, MaskedCompressStoreOp,
        ],
    }
}

/// The mask of the lanes whose index, added to `base`, is below `end`.
#[op(
    mnemonic = "intr.get.active.lane.mask",
    format = "$base `,` $end attr-dict `:` type($base) `,` type($end) `to` type($result)",
    traits(Pure)
)]
pub struct GetActiveLaneMaskOp<'c> {
    /// The index of the first lane.
    base: Operand<SignlessInteger>,
    /// The first index that is not active.
    end: Operand<SignlessInteger>,
    /// The mask.
    result: Output<LlvmType>,
}

/// Reads lanes from consecutive addresses.
#[op(
    mnemonic = "intr.masked.load",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
pub struct MaskedLoadOp<'c> {
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The values of the other lanes, which are otherwise poison.
    pass_through: Option<Operand<LlvmVector>>,
    /// The alignment of each address, in bytes.
    alignment: u32,
    /// Whether the memory is unlikely to be used again soon.
    #[field(flag)]
    nontemporal: bool,
    /// The vector.
    result: Output<LlvmVector>,
}

/// Writes lanes to consecutive addresses.
#[op(
    mnemonic = "intr.masked.store",
    format = "$value `,` $ptr `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptr)"
)]
pub struct MaskedStoreOp<'c> {
    /// The vector.
    value: Operand<LlvmVector>,
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The alignment of each address, in bytes.
    alignment: u32,
}

/// Reads each lane from an address of its own.
#[op(
    mnemonic = "intr.masked.gather",
    format = "operands attr-dict `:` functional-type(operands, results)",
    verify
)]
pub struct MaskedGatherOp<'c> {
    /// The addresses.
    ptrs: Operand<Lanes<Pointer>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The values of the other lanes, which are otherwise poison.
    pass_through: Vec<Operand<LlvmVector>>,
    /// The alignment of each address, in bytes.
    alignment: u32,
    /// The vector.
    result: Output<LlvmVector>,
}

impl<'c> VerifyOp<'c> for MaskedGatherOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_addresses(self.ptrs(ir).ty(ir), self.result(ir).ty(ir))
    }
}

/// Writes each lane to an address of its own.
#[op(
    mnemonic = "intr.masked.scatter",
    format = "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
    verify
)]
pub struct MaskedScatterOp<'c> {
    /// The vector.
    value: Operand<LlvmVector>,
    /// The addresses.
    ptrs: Operand<Lanes<Pointer>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The alignment of each address, in bytes.
    alignment: u32,
}

impl<'c> VerifyOp<'c> for MaskedScatterOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_addresses(self.ptrs(ir).ty(ir), self.value(ir).ty(ir))
    }
}

fn verify_addresses(addresses: Type<'_>, values: Type<'_>) -> Result {
    ensure!(
        lanes_of(addresses) == lanes_of(values),
        "needs an address for each lane of `{values}`, not `{addresses}`"
    );
    Ok(())
}

/// Reads consecutive values into the lanes that take part.
#[op(shape = WithParameterAttrs, mnemonic = "intr.masked.expandload")]
pub struct MaskedExpandLoadOp<'c> {
    /// The address of the first value.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The values of the other lanes.
    pass_through: Operand<LlvmVector>,
    /// The vector.
    result: Output<LlvmType>,
}

/// Writes the lanes that take part, without gaps.
#[op(shape = WithParameterAttrs, mnemonic = "intr.masked.compressstore")]
pub struct MaskedCompressStoreOp<'c> {
    /// The vector.
    value: Operand<LlvmVector>,
    /// The address for the first of them.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
}
