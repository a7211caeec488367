//! Reading, writing and copying elements.

use super::descriptor::{descriptor_of, element_type};
use super::*;
use crate::scf;
use llvm::intr;

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    add(c, load);
    add(c, store);
    add(c, copy);
    add(c, prefetch);
    add(c, start_transfer);
    // A transfer is over as soon as it has started.
    add(c, |op: memref::DmaWaitOp<'c>, rw| {
        rw.erase(op);
        Ok(())
    });
}

/// The address of an element that is read or written, and so is known to be inside its buffer.
pub(super) fn inbounds_address(op: Op, position: usize, rw: &mut Lowerer<'_, '_>) -> Result<Value> {
    let before = op.previous(rw);
    let address = accessed_address(op, position, rw)?;
    let is_new = |gep: &llvm::GepOp| op.previous(rw) == Some(**gep) && before != Some(**gep);
    if let Some(gep) = address.defined_by(rw).filter(is_new) {
        gep.set_flags(rw, llvm::GepFlags::INBOUNDS);
    }
    Ok(address)
}

fn load<'c>(op: memref::LoadOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (address, form) = (inbounds_address(*op, 0, rw)?, Form::of(rw, op.result(rw).ty(rw))?);
    let load = llvm::LoadOp::builder(address, form.whole)
        .alignment(op.alignment(rw).map(i64::unsigned_abs))
        .nontemporal(op.nontemporal(rw))
        .build(rw);
    let whole = load.result(rw);
    let parts = form.unpack(rw, whole);
    rw.replace_op(op, &parts);
    Ok(())
}

fn store<'c>(op: memref::StoreOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (address, value) = (inbounds_address(*op, 1, rw)?, op.value(rw));
    let (form, parts) = (Form::of(rw, value.ty(rw))?, rw.converted_parts(value));
    llvm::StoreOp::builder(form.pack(rw, &mut parts.into_iter()), address)
        .alignment(op.alignment(rw).map(i64::unsigned_abs))
        .nontemporal(op.nontemporal(rw))
        .build(rw);
    rw.erase(op);
    Ok(())
}

fn prefetch<'c>(op: memref::PrefetchOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let address = accessed_address(*op, 0, rw)?;
    let (is_write, is_data) = (op.is_write(rw), op.is_data_cache(rw));
    let locality = op.locality_hint(rw).unsigned_abs();
    rw.replace_with(op, |b| {
        intr::PrefetchOp::build(b, address, is_write.into(), locality, is_data.into())
    });
    Ok(())
}

fn is_contiguous(ty: Type<'_>) -> bool {
    ty.dyn_cast().is_some_and(|ty: MemRefType| {
        memref::has_identity_layout(ty)
            || strided_layout(ty).is_ok_and(|it| it.is_contiguous(ty.shape()))
    })
}

fn copy_element<'c>(b: &mut Builder<'_, 'c>, target: Value, source: Value, element: Type<'c>) {
    let value = b.load(source, element);
    b.store(value, target);
}

fn copy<'c>(op: memref::CopyOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, target, index) = (op.source(rw), op.target(rw), index_type(rw));
    let types = [source.ty(rw), target.ty(rw)];
    let Some(rank) = types.iter().find_map(|ty| ty.cast::<ShapedType>().rank()) else {
        return copy_unranked(op, rw);
    };
    let (source, target) = (descriptor_of(rw, source, rank)?, descriptor_of(rw, target, rank)?);
    if types.into_iter().all(is_contiguous) {
        let count = source.sizes.iter().fold(Static(1), |count, &size| rw.product(count, size));
        let bytes = rw.size_of(source.element, count, index);
        let (from, to) = (source.address(rw, &[]), target.address(rw, &[]));
        move_bytes(rw, to, from, bytes);
    } else {
        let (zero, one) = (rw.int(index, 0), rw.int(index, 1));
        let sizes: Vec<_> = source.sizes.iter().map(|&size| rw.int(index, size)).collect();
        let (b, mut indices) = (&mut rw.builder_before(op), Vec::new());
        for size in sizes {
            let level = scf::ForOp::with_body(b, zero, size, one, &[], |_, _, _| Vec::new());
            indices.push(level.induction_variable(b));
            let body = level.body(b).entry(b).expect("a loop has a body");
            b.set_point(InsertPoint::Start(body));
        }
        let (from, to) = (source.address(b, &indices), target.address(b, &indices));
        copy_element(b, to, from, source.element);
    }
    rw.erase(op);
    Ok(())
}

/// One loop counts all the elements, and one inside it finds the indices of each.
fn copy_unranked<'c>(op: memref::CopyOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, target, index) = (op.source(rw), op.target(rw), index_type(rw));
    let element = element_type(rw, source.ty(rw))?;
    let Some((source, target)) = Unranked::of(rw, source)?.zip(Unranked::of(rw, target)?) else {
        bail!("its operands are not both unranked");
    };
    let [from, to] = [source, target].map(|it| it.ranked(rw, 0, element));
    let (one, last) = (rw.int(index, 1), rw.sub(source.rank, 1));
    let [count] = rw.repeat(source.rank, [one], |b, dim, [count]| {
        let size = source.size(b, dim);
        [b.mul(count, size)]
    });
    rw.repeat(count, [], |b, number, []| {
        let first = [number, from.address(b, &[]), to.address(b, &[])];
        let [_, from, to] = b.repeat(source.rank, first, |b, step, [rest, from, to]| {
            let dim = b.sub(last, step);
            let size = source.size(b, dim);
            let position = b.urem(rest, size);
            let [from, to] = [(source, from), (target, to)].map(|(memref, address)| {
                let stride = memref.stride(b, dim);
                let distance = b.mul(position, stride);
                b.advance(address, element, Dynamic(distance))
            });
            [b.udiv(rest, size), from, to]
        });
        copy_element(b, to, from, element);
        []
    });
    rw.erase(op);
    Ok(())
}

/// A stride applies to the side whose memory space has the lower number.
fn start_transfer<'c>(op: memref::DmaStartOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (transfer, index) = (op.transfer(rw), index_type(rw));
    let [element, other] =
        [&transfer.source, &transfer.target].map(|it| element_type(rw, it.memref.ty(rw)));
    let element = element?;
    ensure!(element == other?, "its source and its target have different elements");
    let target_position = 1 + transfer.source.indices.len();
    let ends = [accessed_address(*op, 0, rw)?, accessed_address(*op, target_position, rw)?];
    let count = lowered(rw, transfer.count)?;
    if let Some([stride, run]) = transfer.stride {
        let spaces = ends.map(|end| end.ty(rw).cast::<llvm::PointerType>().address_space());
        ensure!(
            spaces[0] != spaces[1],
            "a stride needs two memory spaces, to say which side has it"
        );
        let (stride, run) = (lowered(rw, stride)?, lowered(rw, run)?);
        rw.repeat(count, [], |b, number, []| {
            let (runs, within) = (b.udiv(number, run), b.urem(number, run));
            let start = b.mul(runs, stride);
            let spread = b.add(start, within);
            let [from, to] = [0, 1].map(|side| {
                let place = if spaces[side] < spaces[1 - side] { spread } else { number };
                b.advance(ends[side], element, Dynamic(place))
            });
            copy_element(b, to, from, element);
            []
        });
    } else {
        let bytes = rw.size_of(element, Dynamic(count), index);
        move_bytes(rw, ends[1], ends[0], bytes);
    }
    rw.erase(op);
    Ok(())
}
