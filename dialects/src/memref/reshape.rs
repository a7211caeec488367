//! Views of the same elements, in the same order, in another shape.

use super::canonicalize::*;
use super::*;
use std::ops::Range;

/// Gives a buffer with the identity layout a shape that is read from memory.
#[op(
    shape = Viewing<BaseMemRefType<'c>, BaseMemRefType<'c>>,
    format = "$source `(` $sizes `)` attr-dict `:` functional-type(operands, results)",
    result_name = "reshape",
    verify
)]
pub struct ReshapeOp<'c> {
    /// The size of each dimension. If their number is dynamic, the result is unranked.
    #[field(reads)]
    sizes: Operand<AllOf<(FlatMemRef, MemRefOf<SignlessIntegerOrIndex>)>>,
}

impl<'c> VerifyOp<'c> for ReshapeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), self.result(ir).ty(ir));
        verify_same_elements(from, to)?;
        [from, to].into_iter().try_for_each(verify_identity_layout)?;
        let sizes = memref_type(ir, self.sizes(ir));
        let rank = to.cast::<ShapedType>().rank();
        let fits = rank.is_none_or(|rank| sizes.shape() == [rank as i64]);
        ensure!(fits, "has the type `{to}`, but `{sizes}` does not hold a size for each dimension");
        Ok(())
    }
}

/// What [`ExpandShapeOp`] and [`CollapseShapeOp`] have in common.
#[op_shape(
    shape = Viewing<StridedMemRef, StridedMemRef>,
    format = "$source $reassociation attr-dict `:` type($source) `into` type($result)",
    traits(Pure),
    fold,
    verify
)]
pub struct Regrouping<'c> {
    /// For each dimension of the lower rank, those of the higher rank that make it up.
    #[field(constraint = ArrayOf<ArrayOf<AllOf<(IntegerAttr<'c>, Typed<I64>)>>>)]
    reassociation: ArrayAttr<'c>,
}

/// The groups of a reassociation, which must share out `rank` dimensions in order. Without any
/// group, all the dimensions vanish.
pub(super) fn groups(reassociation: ArrayAttr<'_>, rank: usize) -> Result<Vec<Range<usize>>> {
    let mut end = 0;
    let group = |group: Attribute<'_>| {
        let (start, dims) = (end, group.cast::<ArrayAttr>().values());
        end += dims.len();
        let numbers = dims.iter().map(|dim| dim.cast::<IntegerAttr>().as_i64());
        let is_next = numbers.eq((start..end).map(|dim| Some(dim as i64)));
        (is_next && !dims.is_empty()).then_some(start..end)
    };
    let groups: Option<Vec<_>> = reassociation.into_iter().map(group).collect();
    groups.filter(|groups| groups.is_empty() || end == rank).ok_or_else(|| {
        Error::new(format_args!(
            "needs groups that list the {rank} dimensions in order, not {reassociation}"
        ))
    })
}

/// The reassociation with groups of these lengths.
pub(super) fn reassociation<'c>(ctx: &'c Context, lengths: &[usize]) -> ArrayAttr<'c> {
    let mut dims = (0..).map(|dim| Attribute::from(IntegerAttr::get(I64::build(ctx), dim)));
    let group = |&length: &usize| {
        ArrayAttr::get(ctx, &dims.by_ref().take(length).collect::<Vec<_>>()).into()
    };
    ArrayAttr::get(ctx, &lengths.iter().map(group).collect::<Vec<_>>())
}

fn collapsed_shape(shape: &[i64], groups: &[Range<usize>]) -> Result<Vec<i64>> {
    let is_kept = !groups.is_empty() || shape.iter().all(|&size| size == 1);
    ensure!(is_kept, "has no groups, so all the sizes of the higher rank must be 1");
    let product = |group: &Range<usize>| match &shape[group.clone()] {
        sizes if sizes.contains(&DYNAMIC) => DYNAMIC,
        sizes => sizes.iter().copied().fold(1, times),
    };
    Ok(groups.iter().map(product).collect())
}

/// Checks the type of a regrouping's result.
fn verify_result<'c>(found: MemRefType<'c>, wanted: MemRefType<'c>) -> Result {
    ensure!(found == wanted, "has the type `{found}`, but must have `{wanted}`");
    Ok(())
}

/// Splits dimensions into several.
#[op(
    shape = Regrouping,
    format = "$source $reassociation `output_shape` $output_shape attr-dict
        `:` type($source) `into` type($result)",
    result_name = "expand_shape"
)]
pub struct ExpandShapeOp<'c> {
    /// The size of each dimension of the result.
    output_shape: DynamicIndexList,
}

fn expanded_type<'c>(
    source: MemRefType<'c>,
    groups: ArrayAttr<'c>,
    shape: &[i64],
) -> Result<MemRefType<'c>> {
    let (result, groups) = (plain(shape, source)?, self::groups(groups, shape.len())?);
    let fits = collapsed_shape(shape, &groups)? == source.shape();
    ensure!(fits, "cannot split the dimensions of `{source}` into those of `{result}`");
    if has_identity_layout(source) {
        return Ok(result);
    }
    let (outer, mut strides) = (StridedLayout::expect(source)?, vec![1; shape.len()]);
    for (group, mut stride) in groups.into_iter().zip(outer.strides) {
        for dim in group.rev() {
            strides[dim] = stride;
            stride = times(stride, shape[dim]);
        }
    }
    StridedLayout { offset: outer.offset, strides }.apply(shape, source)
}

impl<'c> ExpandShapeOp<'c> {
    /// Makes the view in which each dimension of `source` is split into a list of sizes.
    pub fn of(
        builder: &mut Builder<'_, 'c>,
        source: Value,
        splits: &[&[MixedIndex]],
    ) -> Result<Self> {
        let lengths: Vec<usize> = splits.iter().map(|split| split.len()).collect();
        let (groups, sizes) = (reassociation(builder.context(), &lengths), splits.concat());
        let ty = expanded_type(expect_memref(builder, source)?, groups, &statics(&sizes))?;
        Ok(Self::build(builder, source, ty, groups, &sizes))
    }
}

impl<'c> VerifyOp<'c> for ExpandShapeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (memref_type(ir, self.source(ir)), memref_type(ir, self.result(ir)));
        verify_result(to, expanded_type(from, self.reassociation(ir), to.shape())?)?;
        let (claims, given) = (to.shape(), self.static_output_shape(ir));
        let is_true = |(&claim, &given)| claim == DYNAMIC || claim == given;
        let fits = claims.len() == given.len() && claims.iter().zip(given).all(is_true);
        ensure!(fits, "has an `output_shape` that is not the shape of `{to}`");
        Ok(())
    }
}

/// Joins neighbouring dimensions into one. Their elements must follow one another without gaps.
#[op(shape = Regrouping, result_name = "collapse_shape", patterns(join_collapses))]
pub struct CollapseShapeOp<'c>;

pub(super) fn collapsed_type<'c>(
    source: MemRefType<'c>,
    groups: ArrayAttr<'c>,
) -> Result<MemRefType<'c>> {
    let (sizes, groups) = (source.shape(), self::groups(groups, source.shape().len())?);
    let shape = collapsed_shape(sizes, &groups)?;
    if has_identity_layout(source) {
        return plain(&shape, source);
    }
    let (inner, mut strides) = (StridedLayout::expect(source)?, Vec::new());
    for group in groups {
        // The stride of a dimension of size 1 says nothing, and a dynamic size may be 1.
        let last = group.clone().rfind(|&dim| sizes[dim] != 1).unwrap_or(group.start);
        let is_sure = sizes[last] != DYNAMIC || last == group.start;
        let mut stride = if is_sure { inner.strides[last] } else { DYNAMIC };
        strides.push(stride);
        for dim in (group.start..group.end - 1).rev() {
            stride = times(stride, sizes[dim + 1]);
            let follows = sizes[dim] == 1 || may_equal(stride, inner.strides[dim]);
            ensure!(
                follows,
                "cannot join dimension {dim} of `{source}` with the next: there are gaps"
            );
        }
    }
    StridedLayout { offset: inner.offset, strides }.apply(&shape, source)
}

impl<'c> CollapseShapeOp<'c> {
    /// Makes the view whose dimensions each join so many of those of `source`.
    pub fn of(builder: &mut Builder<'_, 'c>, source: Value, lengths: &[usize]) -> Result<Self> {
        let from = expect_memref(builder, source)?;
        let is_plausible = lengths.iter().all(|&length| length <= from.shape().len());
        ensure!(is_plausible, "a group cannot have more dimensions than `{from}`");
        let groups = reassociation(builder.context(), lengths);
        Ok(Self::build(builder, source, collapsed_type(from, groups)?, groups))
    }
}

impl<'c> VerifyOp<'c> for CollapseShapeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (memref_type(ir, self.source(ir)), memref_type(ir, self.result(ir)));
        verify_result(to, collapsed_type(from, self.reassociation(ir))?)
    }
}
