//! Copying and filling memory, the stack, and what is known of pointers.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group MemoryIntrinsics {
        ops: [
            MemcpyOp, MemmoveOp, MemcpyInlineOp, MemsetOp, MemsetInlineOp, PrefetchOp,
            LifetimeStartOp, LifetimeEndOp, StackRestoreOp, VaStartOp, VaEndOp,
            LaunderInvariantGroupOp, StripInvariantGroupOp, StackSaveOp, VaCopyOp, InvariantStartOp,
            InvariantEndOp, NoAliasScopeDeclOp, PtrMaskOp, ThreadLocalAddressOp,
        ],
    }
}

/// Writes a range of bytes.
#[op_shape(shape = Aliasing, prefix = "intr.", shared(interfaces(MemoryEffects)))]
pub struct BulkWrite<'c> {
    /// The first of them.
    dst: Operand<Pointer>,
    /// Whether it must be carried out as it is written.
    #[field(name = "isVolatile")]
    is_volatile: bool,
    /// A dictionary for each argument.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    arg_attrs: Option<ArrayAttr<'c>>,
    /// Unused, as there is no result.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    res_attrs: Option<ArrayAttr<'c>>,
}

impl<'c> MemoryEffects<'c> for BulkWrite<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        let source = self.dyn_cast(ir).map(|copy: BulkCopy| copy.src(ir));
        effects.push(Effect { kind: EffectKind::Write, on: Some(self.dst(ir)) });
        effects.extend(source.map(|source| Effect { kind: EffectKind::Read, on: Some(source) }));
        pin_if(self.is_volatile(ir), effects);
    }
}

/// Copies a range of bytes.
#[op_shape(shape = BulkWrite)]
pub struct BulkCopy<'c> {
    /// The first that is read.
    src: Operand<Pointer>,
}

/// Sets a range of bytes to one value.
#[op_shape(shape = BulkWrite)]
pub struct BulkFill<'c> {
    /// The value.
    value: Operand<I8>,
}

/// Copies between ranges that are the same or do not overlap.
#[op(shape = BulkCopy)]
pub struct MemcpyOp<'c> {
    /// The number of bytes.
    len: Operand<SignlessInteger>,
}

/// Copies between ranges that may overlap.
#[op(shape = BulkCopy)]
pub struct MemmoveOp<'c> {
    /// The number of bytes.
    len: Operand<SignlessInteger>,
}

/// A [`MemcpyOp`] that never becomes a call.
#[op(shape = BulkCopy, mnemonic = "memcpy.inline")]
pub struct MemcpyInlineOp<'c> {
    /// The number of bytes.
    len: IntegerAttr<'c>,
}

/// Fills a range.
#[op(shape = BulkFill)]
pub struct MemsetOp<'c> {
    /// The number of bytes.
    len: Operand<SignlessInteger>,
}

/// A [`MemsetOp`] that never becomes a call.
#[op(shape = BulkFill, mnemonic = "memset.inline")]
pub struct MemsetInlineOp<'c> {
    /// The number of bytes.
    len: IntegerAttr<'c>,
}

/// Asks for memory to be brought into the cache.
#[op(mnemonic = "intr.prefetch")]
pub struct PrefetchOp<'c> {
    /// The memory.
    addr: Operand<Pointer>,
    /// 0 if it will be read, and 1 if written.
    rw: u32,
    /// How long it should stay, from 0 to 3.
    hint: u32,
    /// 0 for the cache of instructions, and 1 for that of data.
    cache: u32,
}

/// An intrinsic that takes nothing but a pointer.
#[op_shape(prefix = "intr.", format = "$ptr attr-dict `:` type($ptr)")]
pub struct OnPointer<'c> {
    /// The pointer.
    ptr: Operand<Pointer>,
}

/// Starts the life of a stack slot, whose contents are undefined then.
#[op(shape = OnPointer, mnemonic = "lifetime.start")]
pub struct LifetimeStartOp<'c>;

/// Ends the life of a stack slot.
#[op(shape = OnPointer, mnemonic = "lifetime.end")]
pub struct LifetimeEndOp<'c>;

/// Frees the stack slots that have been made since a [`StackSaveOp`].
#[op(shape = OnPointer, mnemonic = "stackrestore")]
pub struct StackRestoreOp<'c>;

/// Points a `va_list` to the first variadic argument.
#[op(shape = OnPointer, mnemonic = "vastart")]
pub struct VaStartOp<'c>;

/// Finishes with a `va_list`.
#[op(shape = OnPointer, mnemonic = "vaend")]
pub struct VaEndOp<'c>;

/// Gives the pointer anew, without what `invariant_group` has said of its memory.
#[op(shape = OnPointer, mnemonic = "launder.invariant.group", traits(SameOperandsAndResultType))]
pub struct LaunderInvariantGroupOp<'c> {
    /// The new pointer.
    result: Output<Pointer>,
}

/// Gives the pointer in no invariant group, for comparing it.
#[op(shape = OnPointer, mnemonic = "strip.invariant.group", traits(SameOperandsAndResultType))]
pub struct StripInvariantGroupOp<'c> {
    /// The new pointer.
    result: Output<Pointer>,
}

/// The state of the stack, for a [`StackRestoreOp`].
#[op(mnemonic = "intr.stacksave", format = "attr-dict `:` type($result)")]
pub struct StackSaveOp<'c> {
    /// A pointer that stands for it.
    result: Output<LlvmType>,
}

/// Copies a `va_list`.
#[op(mnemonic = "intr.vacopy", format = "$src `to` $dst attr-dict `:` type(operands)")]
pub struct VaCopyOp<'c> {
    /// The copy.
    dst: Operand<Pointer>,
    /// The original.
    src: Operand<Pointer>,
}

/// Says that memory does not change from here on.
#[op(mnemonic = "intr.invariant.start", format = "$size `,` $ptr attr-dict `:` type($ptr)")]
pub struct InvariantStartOp<'c> {
    /// The number of bytes, or -1 for the whole object.
    size: i64,
    /// The first of them.
    ptr: Operand<Pointer>,
    /// What an [`InvariantEndOp`] takes.
    #[field(fixed)]
    result: Output<DefaultPointer>,
}

/// Says that memory may change again.
#[op(
    mnemonic = "intr.invariant.end",
    format = "$start `,` $size `,` $ptr attr-dict `:` type($ptr)"
)]
pub struct InvariantEndOp<'c> {
    /// What the [`InvariantStartOp`] gave.
    start: Operand<DefaultPointer>,
    /// The number of bytes, or -1 for the whole object.
    size: i64,
    /// The first of them.
    ptr: Operand<Pointer>,
}

/// Marks where an alias scope starts.
#[op(mnemonic = "intr.experimental.noalias.scope.decl", format = "$scope attr-dict")]
pub struct NoAliasScopeDeclOp<'c> {
    /// The scope.
    scope: AliasScopeAttr<'c>,
}

/// Clears bits of an address, and keeps the object that it points into.
#[op(
    mnemonic = "intr.ptrmask",
    format = "$ptr `,` $mask attr-dict `:` functional-type(operands, results)",
    traits(Pure)
)]
pub struct PtrMaskOp<'c> {
    /// The pointer.
    ptr: Operand<Pointers>,
    /// The bits that stay.
    mask: Operand<ScalarOrLanes<IntegerType<'c>>>,
    /// The new pointer.
    #[field(same_as = ptr)]
    result: Output,
}

/// The address of this thread's instance of a thread-local global.
#[op(mnemonic = "intr.threadlocal.address", traits(Pure))]
pub struct ThreadLocalAddressOp<'c> {
    /// The global.
    global: Operand<Pointer>,
    /// The address.
    result: Output<LlvmType>,
}
