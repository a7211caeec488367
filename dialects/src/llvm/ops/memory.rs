//! Stack slots, loads, stores and atomic operations.

use super::shapes::Aliasing;
use crate::llvm::*;
use dialekt::data_layout::DataLayout;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Memory {
        ops: [AllocaOp, LoadOp, StoreOp, AtomicRmwOp, AtomicCmpXchgOp, FenceOp],
    }
}

/// Reserves memory in the frame of the function, until that returns.
#[op(
    format = "(`inalloca` $inalloca^)? $array_size `x` $elem_type
        `` custom<WithoutZeroAlignment>(attr-dict) `:` functional-type(operands, results)",
    verify
)]
pub struct AllocaOp<'c> {
    /// The number of elements.
    array_size: Operand<SignlessInteger>,
    /// The type of each.
    elem_type: Type<'c>,
    /// The alignment in bytes, if it is not that of the type.
    alignment: Option<u64>,
    /// Whether the memory holds the arguments of a call.
    #[field(flag)]
    inalloca: bool,
    /// The address.
    #[field(allocates)]
    result: Output<Pointer>,
}

impl<'c> AllocaOp<'c> {
    /// Makes room for one value, at the start of the function that `builder` is in. There it is made
    /// once, even if the builder is in a loop.
    pub fn slot(builder: &mut Builder<'_, 'c>, ty: impl Into<Type<'c>>) -> Self {
        let entry = builder.current_block().and_then(|block| frame_entry(builder, block));
        let point = entry.and_then(|entry| entry.first_op(builder)).map(InsertPoint::Before);
        let (ctx, point) = (builder.context(), point.unwrap_or(builder.point()));
        let builder = &mut builder.at(point);
        let one = ConstantOp::int(builder, I32::build(ctx), 1).result(builder);
        Self::build(builder, one, ty.into(), DefaultPointer::build(ctx))
    }
}

/// The entry block of the function, or other scope of stack memory, that `block` is in.
pub(in crate::llvm) fn frame_entry(ir: &Ir<'_>, block: Block) -> Option<Block> {
    let mut regions =
        std::iter::successors(block.region(ir), |it| it.parent(ir)?.parent_region(ir));
    let is_scope = |op: Op| {
        op.name(ir).might_have_trait::<IsolatedFromAbove>()
            || op.has_trait::<AutomaticAllocationScope>(ir)
    };
    regions.find(|region| region.parent(ir).is_none_or(is_scope))?.entry(ir)
}

/// An alignment of 0 means none.
fn says_something(entry: &NamedAttribute<'_>) -> bool {
    entry.name.bytes() != b"alignment" || !entry.value.dyn_cast().is_some_and(IntegerAttr::is_zero)
}

fn parse_without_zero_alignment<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<Vec<NamedAttribute<'c>>> {
    let mut entries = parser.optional_attr_dict()?;
    entries.retain(says_something);
    Ok(entries)
}

fn print_without_zero_alignment<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    entries: &[NamedAttribute<'c>],
) {
    let shown: smallvec::SmallVec<[_; 2]> =
        entries.iter().copied().filter(says_something).collect();
    printer.attr_dict(&shown);
}

impl<'c> VerifyOp<'c> for AllocaOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.elem_type(ir);
        let fits = ty.dyn_cast().is_none_or(TargetExtType::can_be_in_memory);
        ensure!(fits, "cannot allocate `{ty}`, which cannot be in memory");
        Ok(())
    }
}

/// A load, a store or an atomic update.
#[op_shape(shape = Aliasing)]
pub struct Access<'c> {
    /// The alignment of the address in bytes, if it is not that of the type.
    alignment: Option<u64>,
    /// Whether it must be carried out as it is written.
    #[field(flag, name = "volatile_")]
    volatile: bool,
    /// The threads that it synchronises with, if it is atomic and those are not all.
    syncscope: Option<StringAttr<'c>>,
}

/// Reads a value from memory.
#[op(
    shape = Access,
    format = "(`volatile` $volatile^)? $addr (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
        (`invariant` $invariant^)? (`invariant_group` $invariant_group^)?
        (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($addr) `->` type($result)",
    interfaces(MemoryEffects),
    verify
)]
pub struct LoadOp<'c> {
    /// Where it reads.
    addr: Operand<Pointer>,
    /// Whether the memory is unlikely to be used again soon.
    #[field(flag)]
    nontemporal: bool,
    /// Whether the memory never changes.
    #[field(flag)]
    invariant: bool,
    /// Whether all such accesses through this pointer see the same value.
    #[field(flag, name = "invariantGroup")]
    invariant_group: bool,
    /// How it is ordered with other threads.
    #[field(default = AtomicOrdering::NotAtomic)]
    ordering: AtomicOrdering,
    /// What is known of the pointer that it reads.
    dereferenceable: Option<DereferenceableAttr<'c>>,
    /// The value.
    result: Output<Loadable>,
}

impl<'c> VerifyOp<'c> for LoadOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.result(ir).ty(ir);
        verify_dereferenceable(self.dereferenceable(ir), ty)?;
        verify_access(ir, self.cast(ir), ty, self.ordering(ir), AtomicOrdering::Release)
    }
}

pub(super) fn verify_dereferenceable(
    claim: Option<DereferenceableAttr<'_>>,
    ty: Type<'_>,
) -> Result {
    ensure!(
        claim.is_none() || Pointer::matches(ty),
        "must give a pointer to be `dereferenceable`, not `{ty}`"
    );
    Ok(())
}

impl<'c> MemoryEffects<'c> for LoadOp<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        effects.push(Effect { kind: EffectKind::Read, on: Some(self.addr(ir)) });
        pin_if(self.volatile(ir) || self.ordering(ir) != AtomicOrdering::NotAtomic, effects);
    }
}

/// Writes a value to memory.
#[op(
    shape = Access,
    format = "(`volatile` $volatile^)? $value `,` $addr
        (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? (`invariant_group` $invariant_group^)?
        attr-dict `:` type($value) `,` type($addr)",
    interfaces(MemoryEffects),
    verify
)]
pub struct StoreOp<'c> {
    /// The value.
    value: Operand<Loadable>,
    /// Where it writes.
    addr: Operand<Pointer>,
    /// Whether the memory is unlikely to be used again soon.
    #[field(flag)]
    nontemporal: bool,
    /// Whether all such accesses through this pointer see the same value.
    #[field(flag, name = "invariantGroup")]
    invariant_group: bool,
    /// How it is ordered with other threads.
    #[field(default = AtomicOrdering::NotAtomic)]
    ordering: AtomicOrdering,
}

impl<'c> VerifyOp<'c> for StoreOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.value(ir).ty(ir);
        verify_access(ir, self.cast(ir), ty, self.ordering(ir), AtomicOrdering::Acquire)
    }
}

impl<'c> MemoryEffects<'c> for StoreOp<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        effects.push(Effect { kind: EffectKind::Write, on: Some(self.addr(ir)) });
        pin_if(self.volatile(ir) || self.ordering(ir) != AtomicOrdering::NotAtomic, effects);
    }
}

/// An op that may read and write any memory is never erased, merged or moved past another access.
pub(in crate::llvm) fn pin_if(is_observable: bool, effects: &mut Vec<Effect>) {
    if is_observable {
        effects.extend([EffectKind::Read, EffectKind::Write].map(|kind| Effect { kind, on: None }));
    }
}

/// `opposite` is the ordering that only an access in the other direction can have.
fn verify_access<'c>(
    ir: &Ir<'c>,
    op: Access<'c>,
    ty: Type<'c>,
    ordering: AtomicOrdering,
    opposite: AtomicOrdering,
) -> Result {
    if ordering == AtomicOrdering::NotAtomic {
        ensure!(op.syncscope(ir).is_none(), "is not atomic, so it cannot have a `syncscope`");
        return Ok(());
    }
    ensure!(
        ordering != opposite && ordering != AtomicOrdering::AcqRel,
        "cannot have the ordering `{ordering}`"
    );
    ensure!(op.alignment(ir).is_some(), "is atomic, so it needs an `alignment`");
    verify_atomic_type(ir, *op, ty)
}

fn verify_atomic_type<'c>(ir: &Ir<'c>, op: Op, ty: Type<'c>) -> Result {
    ensure!(
        AnyOf::<(IntegerType, LlvmFloat, Pointer)>::matches(ty),
        "is atomic, so it needs an integer, a float or a pointer, not `{ty}`"
    );
    let bits = match ty.int_or_float_width() {
        Some(width) => width.into(),
        None => DataLayout::of(ir, op)?.layout(ty)?.bits,
    };
    ensure!(
        bits >= 8 && bits.is_power_of_two(),
        "is atomic, so it needs a power of two of at least 8 bits, but `{ty}` has {bits}"
    );
    Ok(())
}

fn verify_monotonic(ordering: AtomicOrdering) -> Result {
    ensure!(
        ordering.bits() >= AtomicOrdering::Monotonic.bits(),
        "needs an ordering of at least `monotonic`, not `{ordering}`"
    );
    Ok(())
}

/// Combines a value in memory with an operand, in one step.
#[op(
    shape = Access,
    mnemonic = "atomicrmw",
    format = "(`volatile` $volatile^)? $bin_op $ptr `,` $value (`syncscope` `(` $syncscope^ `)`)?
        $ordering attr-dict `:` type($ptr) `,` type($value)",
    verify
)]
pub struct AtomicRmwOp<'c> {
    /// How they are combined.
    bin_op: AtomicBinOp,
    /// The memory.
    ptr: Operand<Pointer>,
    /// The operand.
    value: Operand,
    /// How it is ordered with other threads.
    ordering: AtomicOrdering,
    /// What was in memory before.
    #[field(same_as = value)]
    result: Output,
}

impl<'c> VerifyOp<'c> for AtomicRmwOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        use AtomicBinOp::*;
        let (ty, bin_op) = (self.value(ir).ty(ir), self.bin_op(ir));
        match bin_op {
            Xchg => verify_atomic_type(ir, *self, ty)?,
            Fadd | Fsub | Fmax | Fmin | Fmaximum | Fminimum => ensure!(
                Floats::matches(ty) && !ty.dyn_cast().is_some_and(VectorType::is_scalable),
                "needs a float or a fixed vector of floats for `{bin_op}`, not `{ty}`"
            ),
            _ => ensure!(
                AnyOf::<(I8, I16, I32, I64)>::matches(ty),
                "needs an integer of 8, 16, 32 or 64 bits for `{bin_op}`, not `{ty}`"
            ),
        }
        verify_monotonic(self.ordering(ir))
    }
}

/// Writes a value if memory holds an expected one, in one step.
#[op(
    shape = Access,
    mnemonic = "cmpxchg",
    format = "(`weak` $weak^)? (`volatile` $volatile^)? $ptr `,` $expected `,` $value
        (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering
        attr-dict `:` type($ptr) `,` type($value)",
    verify
)]
pub struct AtomicCmpXchgOp<'c> {
    /// The memory.
    ptr: Operand<Pointer>,
    /// What it must hold.
    #[field(same_as = value)]
    expected: Operand,
    /// What is written.
    value: Operand<AnyOf<(SignlessInteger, Pointer)>>,
    /// How it is ordered with other threads if it writes.
    success_ordering: AtomicOrdering,
    /// How it is ordered if it does not.
    failure_ordering: AtomicOrdering,
    /// Whether it may fail although the values are equal.
    #[field(flag)]
    weak: bool,
    /// A struct of what was in memory before, and whether it has written.
    #[field(from = value, via = with_flag)]
    result: Output,
}

fn with_flag(ty: Type<'_>) -> Option<Type<'_>> {
    let body = StructBody { elements: &[ty, I1::build(ty.context())], is_packed: false };
    StructType::literal(ty.context(), body).ok().map(Into::into)
}

impl<'c> VerifyOp<'c> for AtomicCmpXchgOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let failure = self.failure_ordering(ir);
        ensure!(
            !matches!(failure, AtomicOrdering::Release | AtomicOrdering::AcqRel),
            "writes nothing if it fails, so it cannot have the ordering `{failure}` then"
        );
        verify_monotonic(self.success_ordering(ir)).and(verify_monotonic(failure))?;
        verify_atomic_type(ir, *self, self.value(ir).ty(ir))
    }
}

/// Orders the accesses before it with those after it.
#[op(format = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict", verify)]
pub struct FenceOp<'c> {
    /// How.
    ordering: AtomicOrdering,
    /// The threads that it synchronises with, if not all.
    syncscope: Option<StringAttr<'c>>,
}

impl<'c> VerifyOp<'c> for FenceOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ordering = self.ordering(ir);
        ensure!(
            ordering.bits() >= AtomicOrdering::Acquire.bits(),
            "must acquire or release, which `{ordering}` does not"
        );
        Ok(())
    }
}
