//! The folds and canonicalization patterns of `memref`.

use super::reshape::{collapsed_type, groups, reassociation};
use super::*;
use crate::arith::{ConstantOp, constant_i64};
pub(super) use dialekt::rewrite::simplify_region_inputs;

/// The ranked memref of which a value is a cast.
fn uncast(ir: &Ir<'_>, value: Value) -> Option<Value> {
    let source = value.defined_by::<CastOp>(ir)?.source(ir);
    (source != value && source.ty(ir).isa::<MemRefType>()).then_some(source)
}

/// The op works on a ranked memref as well as on any cast of it, so its operands from `FIRST` on
/// are folded past casts.
pub(super) struct AbsorbsCasts<const FIRST: usize = 0>;

impl<const FIRST: usize> OpTrait for AbsorbsCasts<FIRST> {
    fn fold<'c>(ir: &mut Ir<'c>, op: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
        let mut outcome = None;
        for index in FIRST..op.operands(ir).len() {
            if let Some(source) = uncast(ir, op.operand(ir, index)) {
                ir.set_operand(op, index, source);
                outcome = Some(Folded::InPlace);
            }
        }
        outcome
    }
}

/// Gives an op another first operand.
fn set_source<'c>(ir: &mut Ir<'c>, view: Op, source: Value) -> Option<Folded<'c>> {
    (source != view.operand(ir, 0)).then(|| {
        ir.set_operand(view, 0, source);
        Folded::InPlace
    })
}

/// `source` in place of the result of `view`, if it has the same type.
fn if_same_type<'c>(ir: &Ir<'c>, view: Op, source: Value) -> Option<Folded<'c>> {
    (source.ty(ir) == view.result(ir, 0).ty(ir)).then(|| source.into())
}

/// The list with each constant of at least `least` as a number.
fn fixed(ir: &Ir<'_>, list: &[MixedIndex], least: i64) -> Vec<MixedIndex> {
    let fix = |&index: &MixedIndex| match index {
        MixedIndex::Dynamic(value) => {
            constant_i64(ir, value).filter(|&it| it >= least).map_or(index, MixedIndex::Static)
        }
        MixedIndex::Static(_) => index,
    };
    list.iter().map(fix).collect()
}

/// Offsets, sizes and strides with their constants as numbers.
fn fixed_window(
    ir: &Ir<'_>,
    [offsets, sizes, strides]: &[Vec<MixedIndex>; 3],
) -> [Vec<MixedIndex>; 3] {
    [fixed(ir, offsets, 0), fixed(ir, sizes, 0), fixed(ir, strides, DYNAMIC + 1)]
}

/// Replaces an op by a cast of a new one that has taken over its attributes.
fn replace_by_cast(rewriter: &mut Rewriter<'_, '_>, old: Op, new: Op) {
    let (attrs, ty) = (old.discardable_attrs(rewriter), old.result(rewriter, 0).ty(rewriter));
    rewriter.set_discardable_attrs(new, attrs);
    let source = new.result(rewriter, 0);
    rewriter.replace_with(old, |builder| CastOp::build(builder, source, ty));
}

/// The sizes that are still dynamic, and the type, once the constant sizes are in the type.
fn with_fixed_sizes<'c>(
    ir: &Ir<'c>,
    memref: Value,
    sizes: &[MixedIndex],
) -> Option<(Vec<Value>, Type<'c>)> {
    let sizes = Some(fixed(ir, sizes, 0)).filter(|fixed| fixed != sizes)?;
    let (shape, values) = MixedIndex::split(&sizes);
    Some((values, memref_type(ir, memref).clone_with_shape(&shape).ok()?.into()))
}

pub(super) fn fix_allocated_sizes<'c>(
    op: Allocation<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (sizes, ty) = with_fixed_sizes(rewriter, op.memref(rewriter), &op.sizes(rewriter))?;
    let (mut state, symbols) = (OpState::like(rewriter, *op), op.symbols(rewriter));
    state.set_operand_segments(&[sizes.len(), symbols.len()]);
    (state.operands, state.types[0]) = (sizes.into_iter().chain(symbols).collect(), ty);
    let new = rewriter.insert(&state);
    replace_by_cast(rewriter, *op, new);
    Some(())
}

pub(super) fn fix_viewed_sizes<'c>(op: ViewOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (sizes, ty) = with_fixed_sizes(rewriter, op.result(rewriter), &op.sizes(rewriter))?;
    let (source, shift) = (op.source(rewriter), op.byte_shift(rewriter));
    let new = ViewOp::build(rewriter, source, ty, shift, &sizes);
    replace_by_cast(rewriter, *op, *new);
    Some(())
}

/// A buffer that is only written and freed goes, with those ops.
pub(super) fn erase_unread_allocation<'c>(
    op: Allocation<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (ir, memref) = (&**rewriter, op.memref(rewriter));
    let is_blind = |found: dialekt::ir::Use| {
        let writes = found.op.isa::<StoreOp>(ir) || found.op.isa::<CopyOp>(ir);
        found.op.isa::<DeallocOp>(ir) || writes && found.index == 1
    };
    memref.uses(ir).all(is_blind).then_some(())?;
    let ops: Vec<Op> = memref.users(ir).chain([*op]).collect();
    rewriter.erase_all(&ops, &[]);
    Some(())
}

/// A scope in which nothing can allocate on the stack is replaced by its contents.
pub(super) fn inline_needless_scope<'c>(
    op: AllocaScopeOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (ir, block) = (&**rewriter, op.body(rewriter).entry(rewriter)?);
    let mut inside = op.descendants(ir);
    inside.next();
    while let Some(op) = inside.next() {
        if op.isa::<AllocaScopeOp>(ir) {
            inside.skip_nested();
        } else if !(op.has_trait::<RecursiveMemoryEffects>(ir) || op.isa::<AnyCall>(ir)) {
            let allocates = op.effects(ir)?.iter().any(|it| it.kind == EffectKind::Allocate);
            (!allocates || op.isa::<AllocOp>(ir) || op.isa::<ReallocOp>(ir)).then_some(())?;
        }
    }
    let end = block.last_op(ir)?;
    let values = end.operands(ir).to_vec();
    rewriter.erase(end);
    rewriter.inline_block(block, InsertPoint::Before(*op), &[]);
    rewriter.replace_op(op, &values);
    Some(())
}

fn has_no_elements(ty: Type<'_>) -> bool {
    ty.cast::<ShapedType>().shape().contains(&0)
}

rules! {
    /// Copying a buffer to itself, or no elements, does nothing.
    pub(super) erase_idle_copy: {
        CopyOp(buffer, buffer) => ();
        CopyOp(_: from, _: to) if has_no_elements(from) || has_no_elements(to) => ();
    }
}

pub(super) fn copy_past_casts<'c>(op: CopyOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let old = [op.source(rewriter), op.target(rewriter)];
    let new = old.map(|value| uncast(rewriter, value).unwrap_or(value));
    let is_valid = have_compatible_shapes(new.map(|value| value.ty(rewriter)).into_iter());
    (new != old && is_valid).then(|| rewriter.set_operands(*op, &new))
}

/// Two casts are one, or none.
impl<'c> Fold<'c> for CastOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let source = self.source(ir).defined_by::<CastOp>(ir)?.source(ir);
        if_same_type(ir, *self, source).or_else(|| {
            Self::check(source.ty(ir), self.result(ir).ty(ir)).ok()?;
            set_source(ir, *self, source)
        })
    }
}

/// A promise says nothing after one that is as strong.
impl<'c> Fold<'c> for AssumeAlignmentOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let earlier = self.memref(ir).defined_by::<Self>(ir)?;
        (earlier.alignment(ir) >= self.alignment(ir)).then(|| earlier.result(ir).into())
    }
}

/// Two permutations are one, and the identity is none.
impl<'c> Fold<'c> for TransposeOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (source, permutation) = (self.source(ir), self.permutation(ir));
        let unchanged = if_same_type(ir, *self, source).filter(|_| permutation.is_identity());
        unchanged.or_else(|| {
            let earlier = source.defined_by::<Self>(ir)?;
            let both = permutation.compose(earlier.permutation(ir)).ok()?;
            set_source(ir, *self, earlier.source(ir)).inspect(|_| self.set_permutation(ir, both))
        })
    }
}

/// A view of all the elements is its source.
impl<'c> Fold<'c> for SubViewOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let source = self.source(ir);
        let is_whole = memref_type(ir, source).has_static_shape()
            && self.static_offsets(ir).iter().all(|&offset| offset == 0)
            && self.static_strides(ir).iter().all(|&stride| stride == 1);
        if_same_type(ir, *self, source).filter(|_| is_whole)
    }
}

/// Whether `ty` says all that `other`, the type of the same memref, does.
fn says_as_much<'c>(ty: MemRefType<'c>, other: MemRefType<'c>) -> bool {
    let facts = |ty: MemRefType<'c>| {
        StridedLayout::of(ty).map(|it| [ty.shape(), &it.strides, &[it.offset]].concat())
    };
    let pairs = facts(ty).zip(facts(other));
    pairs
        .is_some_and(|(own, other)| own.into_iter().zip(other).all(|(a, b)| a == b || b == DYNAMIC))
}

/// Constants go into the op and its type, and so does what a cast of the source has hidden.
pub(super) fn fix_subview<'c>(op: SubViewOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (ir, given) = (&**rewriter, op.source(rewriter));
    let is_better = |&source: &Value| says_as_much(memref_type(ir, source), memref_type(ir, given));
    let source = uncast(ir, given).filter(is_better).unwrap_or(given);
    let old = [op.offsets(ir), op.sizes(ir), op.strides(ir)];
    let new = fixed_window(ir, &old);
    (new != old || source != given).then_some(())?;
    let (lists @ [offsets, sizes, strides], kept) =
        (new.each_ref().map(Vec::as_slice), op.kept_dimensions(ir));
    let ty = SubViewOp::type_for(memref_type(ir, source), lists, &kept).ok()?;
    CastOp::check(ty.into(), op.result(ir).ty(ir)).ok()?;
    let new = SubViewOp::build(rewriter, source, ty, offsets, sizes, strides);
    replace_by_cast(rewriter, *op, *new);
    Some(())
}

/// Only the memory of the source counts, which casts and other reinterpretations keep.
impl<'c> Fold<'c> for ReinterpretCastOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (source, ty) = (self.source(ir), memref_type(ir, self.result(ir)));
        if_same_type(ir, *self, source).filter(|_| is_fully_static(ty)).or_else(|| {
            let earlier = source.defining_op(ir);
            let earlier = earlier.filter(|op| op.isa::<Self>(ir) || op.isa::<CastOp>(ir))?;
            set_source(ir, *self, earlier.operand(ir, 0))
        })
    }
}

/// Constants go into the op and its type.
pub(super) fn fix_reinterpretation<'c>(
    op: ReinterpretCastOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let (ir, source) = (&**rewriter, op.source(rewriter));
    let old = [op.offsets(ir), op.sizes(ir), op.strides(ir)];
    let [offsets, sizes, strides] = Some(fixed_window(ir, &old)).filter(|new| *new != old)?;
    let new = ReinterpretCastOp::of(rewriter, source, offsets[0], &sizes, &strides).ok()?;
    replace_by_cast(rewriter, *op, *new);
    Some(())
}

/// Groups of one change nothing, and joining undoes splitting.
impl<'c> Fold<'c> for CollapseShapeOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        if_same_type(ir, *self, self.source(ir)).or_else(|| {
            let split = self.source(ir).defined_by::<ExpandShapeOp>(ir)?;
            (split.reassociation(ir) == self.reassociation(ir)).then_some(())?;
            if_same_type(ir, *self, split.source(ir))
        })
    }
}

/// Groups of one change nothing. Splitting undoes joining if there is only one way to do it.
impl<'c> Fold<'c> for ExpandShapeOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        if_same_type(ir, *self, self.source(ir)).or_else(|| {
            let join = self.source(ir).defined_by::<CollapseShapeOp>(ir)?;
            (join.reassociation(ir) == self.reassociation(ir)).then_some(())?;
            let shape = memref_type(ir, self.result(ir)).shape();
            let is_forced = |group| {
                shape.get(group).is_some_and(|sizes: &[i64]| {
                    sizes.iter().filter(|&&size| size == DYNAMIC || size == 0).count() <= 1
                })
            };
            groups(self.reassociation(ir), shape.len())
                .ok()?
                .into_iter()
                .all(is_forced)
                .then_some(())?;
            if_same_type(ir, *self, join.source(ir))
        })
    }
}

pub(super) fn join_collapses<'c>(
    op: CollapseShapeOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let ir = &**rewriter;
    let first = op.source(ir).defined_by::<CollapseShapeOp>(ir)?;
    let (source, from) = (first.source(ir), memref_type(ir, first.source(ir)));
    let inner = groups(first.reassociation(ir), from.shape().len()).ok()?;
    let outer = groups(op.reassociation(ir), inner.len()).ok()?.into_iter();
    let lengths: Vec<usize> =
        outer.map(|it| inner[it.end - 1].end - inner[it.start].start).collect();
    let both = reassociation(ir.context(), &lengths);
    (collapsed_type(from, both).ok()? == memref_type(ir, op.result(ir))).then_some(())?;
    set_source(rewriter, *op, source).map(|_| op.set_reassociation(rewriter, both))
}

/// The sizes that the op which makes a memref has been given.
fn given_sizes(ir: &Ir<'_>, memref: Value) -> Option<Vec<MixedIndex>> {
    let op = memref.defining_op(ir)?;
    if let Some(op) = op.dyn_cast::<SubViewOp>(ir) {
        let sizes = op.sizes(ir);
        return Some(op.kept_dimensions(ir).into_iter().map(|dim| sizes[dim]).collect());
    }
    None.or_else(|| op.dyn_cast(ir).map(|op: Allocation| op.sizes(ir)))
        .or_else(|| op.dyn_cast(ir).map(|op: ViewOp| op.sizes(ir)))
        .or_else(|| op.dyn_cast(ir).map(|op: ReinterpretCastOp| op.sizes(ir)))
        .or_else(|| op.dyn_cast(ir).map(|op: ExpandShapeOp| op.output_shape(ir)))
}

/// A size is in the type, or is what the memref was made with.
impl<'c> Fold<'c> for DimOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let source = self.source(ir);
        let size = self.dimension(ir).and_then(|dim| match memref_type(ir, source).shape()[dim] {
            DYNAMIC => Some(given_sizes(ir, source)?[dim]),
            size => Some(MixedIndex::Static(size)),
        });
        match size {
            Some(MixedIndex::Static(size)) => Some(IntegerAttr::index(ir.context(), size).into()),
            Some(MixedIndex::Dynamic(size)) => Some(size.into()),
            None => {
                let ranked =
                    uncast(ir, source).filter(|&it| !memref_type(ir, it).shape().is_empty());
                set_source(ir, *self, ranked?)
            }
        }
    }
}

impl<'c> Fold<'c> for RankOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let rank = self.memref(ir).ty(ir).cast::<ShapedType>().rank()?;
        Some(IntegerAttr::index(ir.context(), rank as i64).into())
    }
}

/// What the type says becomes constants. After that, the source of a cast may say more.
pub(super) fn use_static_metadata<'c>(
    op: ExtractStridedMetadataOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let ty = memref_type(rewriter, op.source(rewriter));
    let (layout, mut changed) = (StridedLayout::of(ty)?, None);
    let numbers = [&[layout.offset], ty.shape(), &layout.strides].concat();
    for (result, number) in op.results(rewriter).slice(1..).to_vec().into_iter().zip(numbers) {
        if number != DYNAMIC && result.has_uses(rewriter) {
            let constant = ConstantOp::index(rewriter, number).result(rewriter);
            rewriter.replace_uses(result, constant);
            changed = Some(());
        }
    }
    uncast(rewriter, op.source(rewriter)).map(|source| op.set_source(rewriter, source)).or(changed)
}
