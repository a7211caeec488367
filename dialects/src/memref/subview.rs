//! Views that are given by offsets, sizes and strides.

use super::canonicalize::*;
use super::*;

/// What [`SubViewOp`] and [`ReinterpretCastOp`] have in common.
#[op_shape(
    shape = Viewing<Source, StridedMemRef>,
    format = "$source `` $offsets $sizes $strides attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    fold,
    verify
)]
pub struct Window<'c, Source> {
    /// Where the view starts.
    offsets: DynamicIndexList,
    /// How many elements it has along each dimension.
    sizes: DynamicIndexList,
    /// How far it goes from one element to the next along each dimension.
    strides: DynamicIndexList,
}

/// The offsets, sizes and strides as far as they are known.
type Lists<'a> = [&'a [i64]; 3];

fn verify_lists(lists: Lists<'_>, offsets: usize, rank: usize) -> Result {
    let wanted = [("offsets", offsets), ("sizes", rank), ("strides", rank)];
    for (list, (noun, wanted)) in lists.iter().zip(wanted) {
        ensure!(list.len() == wanted, "needs {wanted} {noun}, but has {}", list.len());
        let negative = list.iter().find(|&&it| it < 0 && it != DYNAMIC && noun != "strides");
        ensure!(negative.is_none(), "cannot have negative {noun}");
    }
    Ok(())
}

/// A part of a buffer. The offsets and strides count the elements of each dimension of the
/// source. The type of the result may leave out dimensions of size 1.
#[op(shape = Window<StridedMemRef>, mnemonic = "subview", result_name = "subview", patterns(fix_subview))]
pub struct SubViewOp<'c>;

/// Checks what is known of the first and last index of each dimension.
fn verify_bounds(source: MemRefType<'_>, [offsets, sizes, strides]: Lists<'_>) -> Result {
    for (dim, &limit) in source.shape().iter().enumerate() {
        let (first, size, stride) = (offsets[dim], sizes[dim], strides[dim]);
        if limit == DYNAMIC || first == DYNAMIC {
            continue;
        }
        let is_known = size != DYNAMIC && stride != DYNAMIC;
        let span = if is_known { i128::from(size - 1) * i128::from(stride) } else { 0 };
        for index in [first.into(), i128::from(first) + span] {
            let is_inside = index < limit.into();
            ensure!(is_inside, "reaches index {index} of dimension {dim}, whose size is {limit}");
        }
    }
    Ok(())
}

/// The layout of a subview that leaves out no dimension.
fn layout_of(
    source: MemRefType<'_>,
    lists @ [offsets, _, strides]: Lists<'_>,
) -> Result<StridedLayout> {
    let (outer, rank) = (StridedLayout::expect(source)?, source.shape().len());
    verify_lists(lists, rank, rank)?;
    verify_bounds(source, lists)?;
    let scaled = |list: &[i64]| -> Vec<i64> {
        list.iter().zip(&outer.strides).map(|(&count, &stride)| times(count, stride)).collect()
    };
    let offset = scaled(offsets).into_iter().fold(outer.offset, plus);
    Ok(StridedLayout { offset, strides: scaled(strides) })
}

impl<'c> SubViewOp<'c> {
    /// The type of a subview that has only the dimensions in `kept`.
    pub(super) fn type_for(
        source: MemRefType<'c>,
        lists: [&[MixedIndex]; 3],
        kept: &[usize],
    ) -> Result<MemRefType<'c>> {
        let [offsets, sizes, strides] = lists.map(statics);
        let layout = layout_of(source, [&offsets, &sizes, &strides])?;
        let pick = |list: &[i64]| -> Vec<i64> { kept.iter().map(|&dim| list[dim]).collect() };
        StridedLayout { strides: pick(&layout.strides), ..layout }.apply(&pick(&sizes), source)
    }

    /// Makes a subview of the same rank as `source`.
    pub fn of(
        builder: &mut Builder<'_, 'c>,
        source: Value,
        offsets: &[MixedIndex],
        sizes: &[MixedIndex],
        strides: &[MixedIndex],
    ) -> Result<Self> {
        Self::without_dimensions(builder, source, offsets, sizes, strides, &[])
    }

    /// Makes a subview whose type leaves out the dimensions in `dropped`, which have size 1.
    pub fn without_dimensions(
        builder: &mut Builder<'_, 'c>,
        source: Value,
        offsets: &[MixedIndex],
        sizes: &[MixedIndex],
        strides: &[MixedIndex],
        dropped: &[usize],
    ) -> Result<Self> {
        for &dim in dropped {
            let is_unit = sizes.get(dim) == Some(&MixedIndex::Static(1));
            ensure!(is_unit, "dimension {dim} cannot be left out, since its size is not 1");
        }
        let kept: Vec<usize> = (0..sizes.len()).filter(|dim| !dropped.contains(dim)).collect();
        let ty = Self::type_for(expect_memref(builder, source)?, [offsets, sizes, strides], &kept)?;
        Ok(Self::build(builder, source, ty, offsets, sizes, strides))
    }

    /// For each dimension of the result, that of the source.
    pub fn kept_dimensions(self, ir: &Ir<'c>) -> Vec<usize> {
        self.match_dimensions(ir).expect("the op is valid")
    }

    fn match_dimensions(self, ir: &Ir<'c>) -> Result<Vec<usize>> {
        let (from, to) = (memref_type(ir, self.source(ir)), memref_type(ir, self.result(ir)));
        let sizes = self.static_sizes(ir);
        let full = layout_of(from, [self.static_offsets(ir), sizes, self.static_strides(ir)])?;
        let (own, mut kept) = (StridedLayout::expect(to)?, Vec::new());
        let mut wanted = to.shape().iter().zip(&own.strides).peekable();
        let drops_only_units = sizes.iter().zip(&full.strides).enumerate().all(|(dim, found)| {
            wanted.next_if_eq(&found).map(|_| kept.push(dim)).is_some() || *found.0 == 1
        });
        ensure!(
            drops_only_units && wanted.next().is_none() && own.offset == full.offset,
            "has the type `{to}`, but must have `{}`, or that without dimensions of size 1",
            full.apply(sizes, from)?
        );
        Ok(kept)
    }
}

impl<'c> VerifyOp<'c> for SubViewOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), self.result(ir).ty(ir));
        verify_same_space(from, to)?;
        verify_same_elements(from, to)?;
        self.match_dimensions(ir).map(drop)
    }
}

/// Gives the memory of a buffer a new offset, sizes and strides. They count from the base of the
/// memory, whatever the layout of the source is.
#[op(
    shape = Window<BaseMemRefType<'c>>,
    format = "$source `to` `offset` `` `:` $offsets `` `,` `sizes` `` `:` $sizes
        `` `,` `strides` `` `:` $strides attr-dict `:` type($source) `to` type($result)",
    result_name = "reinterpret_cast",
    patterns(fix_reinterpretation)
)]
pub struct ReinterpretCastOp<'c>;

impl<'c> ReinterpretCastOp<'c> {
    /// Makes the op, with a type that says all that is static.
    pub fn of(
        builder: &mut Builder<'_, 'c>,
        source: Value,
        offset: MixedIndex,
        sizes: &[MixedIndex],
        strides: &[MixedIndex],
    ) -> Result<Self> {
        let (from, offsets) = (source.ty(builder), &[offset]);
        ensure!(from.isa::<BaseMemRefType>(), "`{from}` is not a memref");
        let like = MemRefType::get_with_checked(
            &[],
            from.element_type_or_self(),
            None,
            memory_space(from),
        )?;
        let [known_offsets, shape, known_strides] = [offsets, sizes, strides].map(statics);
        verify_lists([&known_offsets, &shape, &known_strides], 1, shape.len())?;
        let ty = StridedLayout { offset: known_offsets[0], strides: known_strides }
            .apply(&shape, like)?;
        Ok(Self::build(builder, source, ty, offsets, sizes, strides))
    }
}

impl<'c> VerifyOp<'c> for ReinterpretCastOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (from, to) = (self.source(ir).ty(ir), memref_type(ir, self.result(ir)));
        verify_same_space(from, to.into())?;
        verify_same_elements(from, to.into())?;
        let lists = [self.static_offsets(ir), self.static_sizes(ir), self.static_strides(ir)];
        verify_lists(lists, 1, to.shape().len())?;
        let layout = StridedLayout::expect(to)?;
        let claims =
            [("offset", &[layout.offset][..]), ("size", to.shape()), ("stride", &layout.strides)];
        for ((noun, claims), given) in claims.into_iter().zip(lists) {
            let is_false = |&(&claim, &given): &(&i64, &i64)| claim != DYNAMIC && claim != given;
            if let Some((claim, _)) = claims.iter().zip(given).find(is_false) {
                bail!("has the {noun} {claim} in its type `{to}`, but is not given that number");
            }
        }
        Ok(())
    }
}
