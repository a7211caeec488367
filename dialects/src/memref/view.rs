//! Other types for the same elements.

use super::canonicalize::*;
use super::*;

/// The memref of which `value` is a view, through any number of views, or else `value` itself.
pub fn underlying_buffer(ir: &Ir<'_>, value: Value) -> Value {
    let source = |view: Value| match view.definition(ir) {
        Definition::Result(op, index) if op.isa::<DistinctObjectsOp>(ir) => {
            Some(op.operand(ir, index))
        }
        Definition::Result(op, 0) => Some(op.dyn_cast::<AnyViewLike>(ir)?.view_source(ir)),
        _ => None,
    };
    // Views may go round where no path leads, and in graphs.
    let chain = std::iter::successors(Some(value), |&view| source(view));
    chain.take(ir.value_limit()).last().unwrap_or(value)
}

/// A [`ViewLike`] op of a `Source` whose type is a `View`.
#[op_shape(
    format = "$source attr-dict `:` type($source) `to` type($result)",
    shared(interfaces(ViewLike))
)]
pub struct Viewing<'c, Source, View> {
    /// What is viewed.
    source: Operand<Source>,
    /// The view.
    result: Output<View>,
}

impl<'c, Source, View> ViewLike<'c> for Viewing<'c, Source, View> {}

/// Makes the type of a memref say more or less about its rank, sizes, strides and offset. What it
/// says must be true.
#[op(
    shape = Viewing<BaseMemRefType<'c>, BaseMemRefType<'c>>,
    result_name = "cast",
    traits(Pure, CastLike),
    fold,
    verify
)]
pub struct CastOp<'c>;

impl<'c> CastOp<'c> {
    /// Checks that one memref can have both types.
    pub fn check(from: Type<'c>, to: Type<'c>) -> Result {
        verify_same_elements(from, to)?;
        verify_same_space(from, to)?;
        let agree = |left: &[i64], right: &[i64]| {
            left.len() == right.len() && left.iter().zip(right).all(|(&l, &r)| may_equal(l, r))
        };
        let (from, to) = match (from.dyn_cast::<MemRefType>(), to.dyn_cast::<MemRefType>()) {
            (Some(from), Some(to)) => (from, to),
            (None, None) => bail!("cannot go from one unranked memref to another"),
            _ => return Ok(()),
        };
        ensure!(
            agree(from.shape(), to.shape()),
            "cannot go from `{from}` to `{to}`, which has another shape"
        );
        if from.layout() != to.layout() {
            let (old, new) = (StridedLayout::expect(from)?, StridedLayout::expect(to)?);
            let is_same = may_equal(old.offset, new.offset) && agree(&old.strides, &new.strides);
            ensure!(is_same, "cannot go from `{from}` to `{to}`, which has another layout");
        }
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for CastOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        Self::check(self.source(ir).ty(ir), self.result(ir).ty(ir))
    }
}

/// The same elements, as another memory space addresses them.
#[op(
    shape = Viewing<BaseMemRefType<'c>, BaseMemRefType<'c>>,
    result_name = "memspacecast",
    traits(Pure, CastLike),
    verify
)]
pub struct MemorySpaceCastOp<'c>;

impl<'c> VerifyOp<'c> for MemorySpaceCastOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), self.result(ir).ty(ir));
        verify_same_elements(from, to)?;
        let form = |ty: Type<'c>| ty.dyn_cast().map(|it: MemRefType| (it.shape(), it.layout()));
        ensure!(
            form(from) == form(to),
            "can change only the memory space of `{from}`, but gives `{to}`"
        );
        Ok(())
    }
}

/// Sees a buffer of bytes as elements of any type and shape.
#[op(
    shape = Viewing<AllOf<(FlatMemRef, MemRefOf<I8>)>, MemRefType<'c>>,
    format = "$source `[` $byte_shift `]` `` `[` $dynamic_sizes `]` attr-dict
        `:` type($source) `to` type($result)",
    result_name = "view",
    traits(Pure),
    patterns(fix_viewed_sizes),
    verify
)]
pub struct ViewOp<'c> {
    /// How many bytes come before the first element.
    byte_shift: Operand<Index>,
    /// A value for each size that the type leaves dynamic.
    dynamic_sizes: Vec<Operand<Index>>,
}

impl<'c> ViewOp<'c> {
    /// The size of each dimension.
    pub fn sizes(self, ir: &Ir<'c>) -> Vec<MixedIndex> {
        MixedIndex::join(memref_type(ir, self.result(ir)).shape(), self.dynamic_sizes(ir))
    }
}

impl<'c> VerifyOp<'c> for ViewOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), self.result(ir).ty(ir));
        [from, to].into_iter().try_for_each(verify_identity_layout)?;
        verify_same_space(from, to)?;
        verify_dynamic_sizes(to.cast(), self.dynamic_sizes(ir).len())
    }
}

/// Puts the dimensions in another order, by their strides.
#[op(
    shape = Viewing<StridedMemRef, StridedMemRef>,
    format = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)",
    result_name = "transpose",
    traits(Pure),
    fold,
    verify
)]
pub struct TransposeOp<'c> {
    /// For each dimension of the result, that of the source.
    permutation: AffineMapAttr<'c>,
}

fn parse_bare_map<'c>(parser: &mut OpParser<'_, 'c>) -> Result<AffineMapAttr<'c>> {
    parser.affine_map()
}

fn print_bare_map<'c>(printer: &mut OpPrinter<'_, 'c>, map: AffineMapAttr<'c>) {
    printer.affine_map(map);
}

/// The shape and layout of `source` with its dimensions permuted.
fn transposed(source: MemRefType<'_>, map: AffineMapAttr<'_>) -> Result<(Vec<i64>, StridedLayout)> {
    let (layout, rank) = (StridedLayout::expect(source)?, source.shape().len());
    let permute = |list: &[i64]| {
        let fits = map.is_permutation() && map.num_symbols() == 0 && map.results().len() == rank;
        let permuted = fits.then(|| map.evaluate(list, &[])).flatten();
        permuted.ok_or_else(|| Error::new(format_args!("needs a permutation of {rank} dimensions")))
    };
    Ok((permute(source.shape())?, StridedLayout { strides: permute(&layout.strides)?, ..layout }))
}

impl<'c> TransposeOp<'c> {
    /// Makes the view whose dimension `i` is dimension `order[i]` of `source`.
    pub fn of(builder: &mut Builder<'_, 'c>, source: Value, order: &[u32]) -> Result<Self> {
        let (ctx, ty) = (builder.context(), expect_memref(builder, source)?);
        let dims: Vec<_> = order.iter().map(|&dim| AffineExpr::dim(ctx, dim)).collect();
        let map = AffineMapAttr::get_checked(ctx, ty.shape().len() as u32, 0, &dims)?;
        let (shape, layout) = transposed(ty, map)?;
        Ok(Self::build(builder, source, layout.apply(&shape, ty)?, map))
    }
}

impl<'c> VerifyOp<'c> for TransposeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (memref_type(ir, self.source(ir)), memref_type(ir, self.result(ir)));
        let (shape, layout) = transposed(from, self.permutation(ir))?;
        let wanted = layout.apply(&shape, from)?;
        let has_layout = StridedLayout::of(to) == Some(layout);
        let is_same = has_layout && plain(&shape, from)? == plain(to.shape(), to)?;
        ensure!(is_same, "has the type `{to}`, but transposing gives `{wanted}`");
        Ok(())
    }
}

/// Promises that the first element of a buffer is aligned. Otherwise behaviour is undefined.
#[op(
    format = "$memref `,` $alignment attr-dict `:` type($memref)",
    result_name = "assume_align",
    traits(NoMemoryEffect, SameOperandsAndResultType),
    interfaces(ViewLike),
    fold
)]
pub struct AssumeAlignmentOp<'c> {
    /// The buffer.
    memref: Operand<MemRefType<'c>>,
    /// The alignment, in bytes.
    #[field(constraint = Alignment)]
    alignment: i32,
    /// The buffer, for the uses that may rely on the promise.
    result: Output<MemRefType<'c>>,
}

impl<'c> ViewLike<'c> for AssumeAlignmentOp<'c> {}

/// Promises that no element is reached through two of its results.
#[op(format = "$memrefs attr-dict `:` type($memrefs)", traits(Pure), verify)]
pub struct DistinctObjectsOp<'c> {
    /// The buffers.
    memrefs: Vec<Operand<MemRefType<'c>>>,
    /// The same buffers, for the uses that may rely on the promise.
    #[field(same_as = memrefs)]
    outputs: Vec<Output>,
}

impl<'c> VerifyOp<'c> for DistinctObjectsOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(!self.memrefs(ir).is_empty(), "needs at least one operand");
        Ok(())
    }
}
