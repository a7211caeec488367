//! Getting memory, and giving it back.

use super::canonicalize::*;
use super::*;

/// What [`AllocOp`] and [`AllocaOp`] have in common.
#[op_shape(
    format = "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
    shared(verify),
    patterns(fix_allocated_sizes, erase_unread_allocation)
)]
pub struct Allocation<'c> {
    /// A value for each size that the type leaves dynamic.
    dynamic_sizes: Vec<Operand<Index>>,
    /// A value for each symbol of the layout.
    symbols: Vec<Operand<Index>>,
    /// The least alignment of the first element, in bytes.
    #[field(constraint = Alignment)]
    alignment: Option<i64>,
    /// The new buffer, whose contents are undefined.
    #[field(allocates)]
    memref: Output<MemRefType<'c>>,
}

impl<'c> Allocation<'c> {
    /// The size of each dimension.
    pub fn sizes(self, ir: &Ir<'c>) -> Vec<MixedIndex> {
        MixedIndex::join(memref_type(ir, self.memref(ir)).shape(), self.dynamic_sizes(ir))
    }
}

impl<'c> VerifyOp<'c> for Allocation<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (ty, given) = (memref_type(ir, self.memref(ir)), self.symbols(ir).len());
        verify_dynamic_sizes(ty, self.dynamic_sizes(ir).len())?;
        let layout = ty.layout().and_then(Attribute::dyn_cast::<AnyMemRefLayout>);
        let wanted = layout.map_or(0, |layout| layout.affine_map().num_symbols() as usize);
        // An unregistered attribute may be a layout, even where a memory space could stand.
        let is_unknown = ty.layout().or(ty.memory_space()).is_some_and(Attribute::is_unregistered);
        ensure!(
            given == wanted || is_unknown,
            "has {given} symbols, but the layout of `{ty}` has {wanted}"
        );
        Ok(())
    }
}

/// Makes a buffer on the heap, which lives until a [`DeallocOp`].
#[op(shape = Allocation, result_name = "alloc")]
pub struct AllocOp<'c>;

impl<'c> AllocOp<'c> {
    /// Makes a buffer of these sizes, with the identity layout.
    pub fn sized(b: &mut Builder<'_, 'c>, sizes: &[MixedIndex], element: Type<'c>) -> Result<Self> {
        let (shape, values) = MixedIndex::split(sizes);
        Ok(Self::build(b, &values, &[], MemRefType::get_checked(&shape, element)?))
    }
}

/// Makes a buffer on the stack, which lives until control leaves the nearest
/// [`AutomaticAllocationScope`].
#[op(shape = Allocation, result_name = "alloca", interfaces(MemorySlot), verify)]
pub struct AllocaOp<'c>;

impl<'c> AllocaOp<'c> {
    /// Makes a buffer of these sizes, with the identity layout.
    pub fn sized(b: &mut Builder<'_, 'c>, sizes: &[MixedIndex], element: Type<'c>) -> Result<Self> {
        let (shape, values) = MixedIndex::split(sizes);
        Ok(Self::build(b, &values, &[], MemRefType::get_checked(&shape, element)?))
    }
}

/// Whether the stack memory in an op's regions may end with them. Any function's does.
pub(super) fn may_be_scope(ir: &Ir<'_>, op: Op) -> bool {
    op.name(ir).might_have_trait::<AutomaticAllocationScope>() || op.isa::<AnyFunctionLike>(ir)
}

impl<'c> VerifyOp<'c> for AllocaOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let has_scope = self.ancestors(ir).any(|op| may_be_scope(ir, op));
        ensure!(has_scope, "must be inside a function or another scope for stack memory");
        Ok(())
    }
}

/// Gives a buffer from the heap another length. The elements that both lengths have are kept.
#[op(
    format = "$source (`(` $dynamic_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    verify
)]
pub struct ReallocOp<'c> {
    /// The old buffer, which cannot be used afterwards.
    #[field(reads, frees)]
    source: Operand<FlatMemRef>,
    /// The new length, if the type leaves it dynamic.
    dynamic_size: Option<Operand<Index>>,
    /// The least alignment of the first element, in bytes.
    #[field(constraint = Alignment)]
    alignment: Option<i64>,
    /// The new buffer.
    #[field(allocates)]
    result: Output<FlatMemRef>,
}

impl<'c> VerifyOp<'c> for ReallocOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), self.result(ir).ty(ir));
        [from, to].into_iter().try_for_each(verify_identity_layout)?;
        verify_same_space(from, to)?;
        verify_same_elements(from, to)?;
        verify_dynamic_sizes(to.cast(), self.dynamic_size(ir).iter().len())
    }
}

/// Gives a buffer back to the heap.
#[op(format = "$memref attr-dict `:` type($memref)", traits(AbsorbsCasts))]
pub struct DeallocOp<'c> {
    /// The buffer.
    #[field(frees)]
    memref: Operand<BaseMemRefType<'c>>,
}

/// Runs its region, and then releases the stack memory that was allocated there.
#[op(
    format = "custom<ScopeResults>(type($outputs)) $body attr-dict",
    traits(
        AutomaticAllocationScope,
        ImplicitTerminator<AllocaScopeReturnOp<'c>>,
        NoRegionArguments,
        RecursiveMemoryEffects
    ),
    interfaces(RegionBranch),
    patterns(inline_needless_scope, simplify_region_inputs)
)]
pub struct AllocaScopeOp<'c> {
    /// What the region returns.
    outputs: Vec<Output>,
    /// What runs.
    #[field(blocks = 1)]
    body: Region,
}

impl<'c> RegionBranch<'c> for AllocaScopeOp<'c> {}

fn parse_scope_results<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Vec<Type<'c>>> {
    parser.arrow_types()
}

fn print_scope_results<'c>(printer: &mut OpPrinter<'_, 'c>, types: Vec<Type<'c>>) {
    if !types.is_empty() {
        printer.text(" -> (").types(types).text(")");
    }
}

/// Ends the region of an [`AllocaScopeOp`].
#[op(
    mnemonic = "alloca_scope.return",
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<AllocaScopeOp<'c>>)
)]
pub struct AllocaScopeReturnOp<'c> {
    /// The results of the scope.
    values: Vec<Operand>,
}
