//! Views, and what a memref says of itself. These only compute with descriptors.

use super::descriptor::{descriptor_of, element_type, pointers_of, row_major};
use super::*;
use llvm::{ICmpPredicate, intr};

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    add(c, |op: memref::CastOp<'c>, rw| cast(*op, rw));
    add(c, |op: memref::MemorySpaceCastOp<'c>, rw| cast(*op, rw));
    add(c, view);
    add(c, subview);
    add(c, reinterpret);
    add(c, transpose);
    add(c, expand);
    add(c, collapse);
    add(c, reshape);
    add(c, assume_alignment);
    // LLVM can only be told that whole allocations are distinct, which is more than this promises.
    add(c, |op: memref::DistinctObjectsOp<'c>, rw| {
        let memrefs = op.memrefs(rw).to_vec();
        let parts = lowered_parts(rw, &memrefs)?;
        rw.replace_op(op, &parts);
        Ok(())
    });
    add(c, dim);
    add(c, rank);
    add(c, metadata);
    add(c, |op: memref::ExtractAlignedPointerAsIndexOp<'c>, rw| {
        let (source, index) = (op.source(rw), index_type(rw));
        let [_, aligned] = pointers_of(rw, source)?;
        rw.replace_with(op, |b| llvm::PtrToIntOp::build(b, aligned, index));
        Ok(())
    });
}

fn source_of<'c>(op: impl Into<Op>, rw: &mut Lowerer<'_, 'c>) -> Result<Descriptor<'c>> {
    let source = op.into().operand(rw, 0);
    Descriptor::of(rw, source)
}

fn result_type<'c>(op: impl Into<Op>, ir: &Ir<'c>) -> Type<'c> {
    op.into().result(ir, 0).ty(ir)
}

fn cast(op: Op, rw: &mut Lowerer<'_, '_>) -> Result {
    let (source, ty) = (op.operand(rw, 0), result_type(op, rw));
    let rank = ty.cast::<ShapedType>().rank();
    let Some(old) = Unranked::of(rw, source)?.filter(|_| rank.is_none()) else {
        return descriptor_of(rw, source, rank.unwrap_or(0))?.replace(op, rw);
    };
    let (new, pointers) = (Unranked::on_stack(rw, ty, old.rank)?, old.pointers(rw));
    new.set_pointers(rw, pointers);
    let (index, count) = (index_type(rw), old.number_count(rw));
    let bytes = rw.size_of(index, count, index);
    let (from, to) = (old.number_at(rw, Static(0)), new.number_at(rw, Static(0)));
    move_bytes(rw, to, from, bytes);
    rw.replace_op(op, &new.parts());
    Ok(())
}

/// Lowers a cast of `arith` whose operand is a memref.
pub(in crate::to_llvm) fn reinterpret_elements(op: Op, rw: &mut Lowerer<'_, '_>) -> Result {
    let (from, to) = (op.operand(rw, 0).ty(rw), result_type(op, rw));
    let is_same_size = width_of(element_type(rw, from)?) == width_of(element_type(rw, to)?);
    ensure!(is_same_size, "the elements of `{from}` and of `{to}` differ in size");
    cast(op, rw)
}

fn view<'c>(op: memref::ViewOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (bytes, shift, sizes) = (source_of(op, rw)?, op.byte_shift(rw), op.sizes(rw));
    let (shift, sizes) = (lowered(rw, shift)?, lowered_list(rw, sizes)?);
    let (aligned, element) = (bytes.address(rw, &[shift]), element_type(rw, result_type(op, rw))?);
    Descriptor::contiguous(rw, [bytes.allocated, aligned], sizes, element).replace(op, rw)
}

fn subview<'c>(op: memref::SubViewOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, kept) = (source_of(op, rw)?, op.kept_dimensions(rw));
    let [offsets, sizes, steps] =
        [op.offsets(rw), op.sizes(rw), op.strides(rw)].map(|it| lowered_list(rw, it));
    let (offset, sizes, steps) = (source.place(rw, offsets?), sizes?, steps?);
    let strides = kept.iter().map(|&dim| rw.product(source.strides[dim], steps[dim])).collect();
    let sizes = kept.iter().map(|&dim| sizes[dim]).collect();
    Descriptor { offset, sizes, strides, ..source }.replace(op, rw)
}

fn reinterpret<'c>(op: memref::ReinterpretCastOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, element) = (op.source(rw), element_type(rw, result_type(op, rw))?);
    let [allocated, aligned] = pointers_of(rw, source)?;
    let [offsets, sizes, strides] =
        [op.offsets(rw), op.sizes(rw), op.strides(rw)].map(|it| lowered_list(rw, it));
    let (offset, sizes, strides) = (offsets?[0], sizes?, strides?);
    Descriptor { allocated, aligned, offset, sizes, strides, element }.replace(op, rw)
}

fn transpose<'c>(op: memref::TransposeOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let source = source_of(op, rw)?;
    let dims: Vec<_> = (0..source.sizes.len() as i64).collect();
    let order = op.permutation(rw).evaluate(&dims, &[]).expect("the map is a permutation");
    let permuted = |list: &[MixedIndex]| order.iter().map(|&dim| list[dim as usize]).collect();
    let (sizes, strides) = (permuted(&source.sizes), permuted(&source.strides));
    Descriptor { sizes, strides, ..source }.replace(op, rw)
}

/// The dimensions of the higher rank that make up each of the lower.
fn groups(reassociation: ArrayAttr<'_>) -> impl Iterator<Item = std::ops::Range<usize>> {
    reassociation.into_iter().scan(0, |end, group| {
        let start = std::mem::replace(end, *end + group.cast::<ArrayAttr>().values().len());
        Some(start..*end)
    })
}

fn expand<'c>(op: memref::ExpandShapeOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, sizes) = (source_of(op, rw)?, op.output_shape(rw));
    let (sizes, mut strides) = (lowered_list(rw, sizes)?, Vec::new());
    for (group, &stride) in groups(op.reassociation(rw)).zip(&source.strides) {
        strides.extend(row_major(rw, &sizes[group], stride));
    }
    strides.resize(sizes.len(), Static(1));
    Descriptor { sizes, strides, ..source }.replace(op, rw)
}

fn collapse<'c>(op: memref::CollapseShapeOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, index) = (source_of(op, rw)?, index_type(rw));
    let (ty, mut sizes, mut strides) =
        (result_type(op, rw).cast::<MemRefType>(), Vec::new(), Vec::new());
    let is_row_major = memref::has_identity_layout(op.source(rw).ty(rw).cast());
    for (group, claim) in groups(op.reassociation(rw)).zip(strided_layout(ty)?.strides) {
        sizes.push(
            source.sizes[group.clone()].iter().fold(Static(1), |all, &size| rw.product(all, size)),
        );
        if claim != DYNAMIC || is_row_major {
            strides.push(source.strides[group.end - 1]);
            continue;
        }
        // The stride of a dimension of size 1 says nothing, so the last of another size counts.
        let mut stride = source.strides[group.start];
        for dim in group.skip(1) {
            stride = match source.sizes[dim] {
                Static(1) => stride,
                Static(_) => source.strides[dim],
                Dynamic(size) => {
                    let (is_unit, own) =
                        (rw.icmp(ICmpPredicate::Eq, size, 1), rw.int(index, source.strides[dim]));
                    Dynamic(rw.select(is_unit, stride, own))
                }
            };
        }
        strides.push(stride);
    }
    Descriptor { sizes, strides, ..source }.replace(op, rw)
}

fn reshape<'c>(op: memref::ReshapeOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, list, ty, index) =
        (op.source(rw), op.sizes(rw), result_type(op, rw), index_type(rw));
    let (source, list) = (descriptor_of(rw, source, 0)?, Descriptor::of(rw, list)?);
    let pointers = [source.allocated, source.address(rw, &[])];
    let size_of = |b: &mut Builder<'_, 'c>, dim: MixedIndex| {
        let place = list.place(b, [dim]);
        let address = b.advance(list.aligned, list.element, place);
        let size = b.load(address, list.element);
        b.resize(size, index, false)
    };
    if let Some(ranked) = ty.dyn_cast::<MemRefType>() {
        let size = |(dim, &claim): (i64, &i64)| match claim {
            DYNAMIC => Dynamic(size_of(rw, Static(dim))),
            _ => Static(claim),
        };
        let sizes = (0..).zip(ranked.shape()).map(size).collect();
        return Descriptor::contiguous(rw, pointers, sizes, source.element).replace(op, rw);
    }
    let (rank, zero, one) = (rw.int(index, list.sizes[0]), rw.int(index, 0), rw.int(index, 1));
    let (new, last) = (Unranked::on_stack(rw, ty, rank)?, rw.sub(rank, one));
    new.set_pointers(rw, pointers);
    let offset = new.number_at(rw, Static(0));
    rw.store(zero, offset);
    rw.repeat(rank, [one], |b, step, [stride]| {
        let dim = b.sub(last, step);
        let (size, size_address, stride_address) =
            (size_of(b, Dynamic(dim)), new.size_at(b, dim), new.stride_at(b, dim));
        b.store(size, size_address);
        b.store(stride, stride_address);
        [b.mul(stride, size)]
    });
    rw.replace_op(op, &new.parts());
    Ok(())
}

fn assume_alignment<'c>(op: memref::AssumeAlignmentOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (ctx, source) = (rw.context(), source_of(op, rw)?);
    let (index, bytes) = (index_type(rw), op.alignment(rw));
    let (holds, fact) =
        (rw.int(I1::build(ctx), 1), [source.address(rw, &[]), rw.int(index, bytes)]);
    let assumption = intr::AssumeOp::build(rw, holds, &[&fact[..]]);
    rw.set_attr(
        assumption,
        "op_bundle_tags",
        ArrayAttr::get(ctx, &[StringAttr::get(ctx, "align").into()]),
    );
    source.replace(op, rw)
}

fn dim<'c>(op: memref::DimOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, wanted, index) = (op.source(rw), op.index(rw), index_type(rw));
    let wanted = lowered(rw, wanted)?;
    let size = if let Some(unranked) = Unranked::of(rw, source)? {
        unranked.size(rw, wanted)
    } else {
        let sizes = Descriptor::of(rw, source)?.sizes;
        let known = wanted.constant(rw).and_then(IntegerAttr::as_u64);
        match known.and_then(|dim| sizes.get(usize::try_from(dim).ok()?)) {
            Some(&size) => rw.int(index, size),
            None => (1..).zip(&sizes[1..]).fold(
                rw.int(index, sizes[0]),
                |other, (dim, &size): (i64, _)| {
                    let is_wanted = rw.icmp(ICmpPredicate::Eq, wanted, dim);
                    rw.select(is_wanted, size, other)
                },
            ),
        }
    };
    rw.replace_op(op, &[size]);
    Ok(())
}

fn rank<'c>(op: memref::RankOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (memref, index) = (op.memref(rw), index_type(rw));
    let known = memref.ty(rw).cast::<ShapedType>().shape().len() as i64;
    let rank = Unranked::of(rw, memref)?.map_or_else(|| rw.int(index, known), |it| it.rank);
    rw.replace_op(op, &[rank]);
    Ok(())
}

fn metadata<'c>(op: memref::ExtractStridedMetadataOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, index) = (source_of(op, rw)?, index_type(rw));
    let numbers = [source.offset].into_iter().chain(source.sizes).chain(source.strides);
    let mut parts = vec![source.allocated, source.aligned];
    parts.extend(numbers.map(|number| rw.int(index, number)));
    rw.replace_op(op, &parts);
    Ok(())
}
