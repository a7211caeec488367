//! Splitting an aggregate slot by the bytes that are used.
//!
//! Loads and stores that overlap share a piece, so unions and byte offsets need no special care.
//! The slot's type only suggests where to cut the bytes that nothing but a copy reads.

use super::{bits, bulk, constant_index, debug, plain_access};
use crate::llvm::intr::{BulkCopy, BulkWrite, DbgDeclareOp};
use crate::llvm::*;
use dialekt::data_layout::DataLayout;
use dialekt::prelude::*;
use std::collections::HashSet;
use std::ops::Range;

/// A larger slot stays whole, so that each offset fits a constant index of `getelementptr`.
const MAX_BYTES: u64 = 1 << 28;

/// A run of bytes that is only copied stays one piece if it has more fields than this.
const MAX_COPIED_FIELDS: usize = 16;

type Bytes = Range<u64>;

/// An operand that addresses some bytes of the slot.
struct Touch<T> {
    op: Op,
    operand: usize,
    bytes: Bytes,
    /// The type of a load or a store.
    ty: T,
}

#[derive(Default)]
struct Users<'c> {
    accesses: Vec<Touch<Type<'c>>>,
    bulk: Vec<Touch<()>>,
    declarations: Vec<DbgDeclareOp<'c>>,
    markers: Vec<(AnySlotUser<'c>, usize)>,
    /// The ops that compute addresses. Each comes after the one that it uses.
    addresses: Vec<Op>,
}

struct Piece<'c> {
    bytes: Bytes,
    ty: Type<'c>,
}

/// The bytes from a `getelementptr`'s base to its result, if they are constant.
fn offset_of<'c>(ir: &Ir<'c>, gep: GepOp<'c>, layout: &DataLayout<'c>) -> Option<i64> {
    let (mut ty, mut offset) = (gep.elem_type(ir), 0i64);
    for (position, index) in gep.indices(ir).enumerate() {
        let index = constant_index(ir, index)?;
        let step = if let Some(record) = ty.dyn_cast::<StructType>().filter(|_| position > 0) {
            let field = usize::try_from(index).ok()?;
            let start = *layout.layout(ty).ok()?.field_offsets.get(field)?;
            ty = record.body()?.elements[field];
            i64::try_from(start).ok()?
        } else {
            if position > 0 {
                ty = ty.dyn_cast::<ArrayType>()?.element_type();
            }
            let element = layout.layout(ty).ok().filter(|it| !it.is_scalable)?;
            i64::try_from(element.stride()).ok()?.checked_mul(index)?
        };
        offset = offset.checked_add(step)?;
    }
    Pointer::matches(gep.result(ir).ty(ir)).then_some(offset)
}

impl<'c> Users<'c> {
    /// The users, if each is known to stay within some of the slot's `size` bytes.
    fn of(ir: &Ir<'c>, slot: AllocaOp<'c>, size: u64, target: &LazyLayout<'c>) -> Option<Self> {
        let (layout, mut users, mut seen) = (target.get(ir)?, Self::default(), HashSet::new());
        let mut pending = vec![(slot.result(ir), 0i64)];
        while let Some((address, offset)) = pending.pop() {
            let bytes = |len: u64| {
                let start = u64::try_from(offset).ok()?;
                Some(start..start.checked_add(len).filter(|&end| len > 0 && end <= size)?)
            };
            for (op, operand) in address.uses(ir).map(|at| (at.op, at.index)) {
                if let Some(ty) = plain_access(ir, op, operand) {
                    let len = layout.layout(ty).ok().filter(|it| !it.is_scalable)?.size();
                    users.accesses.push(Touch { op, operand, bytes: bytes(len)?, ty });
                } else if let Some(write) = op.dyn_cast::<BulkWrite>(ir) {
                    // A copy within the slot would be cut in two ways.
                    seen.insert(op).then_some(())?;
                    users.bulk.push(Touch {
                        op,
                        operand,
                        bytes: bytes(bulk::length(ir, write)?)?,
                        ty: (),
                    });
                } else if let Some(gep) = op.dyn_cast::<GepOp>(ir) {
                    pending
                        .push((gep.result(ir), offset.checked_add(offset_of(ir, gep, layout)?)?));
                    users.addresses.push(op);
                } else if let Some(declaration) = op.dyn_cast(ir).filter(|_| offset == 0) {
                    users.declarations.push(declaration);
                } else {
                    let user = op.dyn_cast::<AnySlotUser>(ir)?;
                    match user.slot_role(ir, SlotUse { operand, held: None, target })? {
                        SlotRole::Alias => {
                            pending.push((op.result(ir, 0), offset));
                            users.addresses.push(op);
                        }
                        SlotRole::Marker | SlotRole::Describe => {
                            users.markers.extend(seen.insert(op).then_some((user, operand)));
                        }
                        _ => return None,
                    }
                }
            }
        }
        users.accesses.sort_by_key(|it| (it.bytes.start, std::cmp::Reverse(it.bytes.end), it.op));
        Some(users)
    }

    /// The pieces, in order.
    fn pieces(&self, whole: Type<'c>, layout: &DataLayout<'c>) -> Vec<Piece<'c>> {
        let mut pieces: Vec<Piece<'c>> = Vec::new();
        for Touch { bytes, ty, .. } in &self.accesses {
            match pieces.last_mut().filter(|last| bytes.start < last.bytes.end) {
                Some(last) if bytes.end > last.bytes.end => {
                    *last = Piece::raw(layout.context(), last.bytes.start..bytes.end);
                }
                Some(_) => {}
                None => pieces.push(Piece { bytes: bytes.clone(), ty: *ty }),
            }
        }
        let (mut read, mut is_filled) = (Vec::new(), false);
        for touch in &self.bulk {
            read.extend((touch.operand == bulk::SOURCE).then(|| touch.bytes.clone()));
            is_filled |= touch.operand != bulk::SOURCE;
        }
        read.sort_by_key(|bytes| bytes.start);
        read.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        let mut copied = Vec::new();
        for gap in read.iter().flat_map(|bytes| gaps(&pieces, bytes)) {
            let raw = |bytes| Piece::raw(layout.context(), bytes);
            let fields = fields_in(whole, &gap, layout).unwrap_or_else(|| vec![raw(gap.clone())]);
            // What a copy has put into padding may be the rest of a union.
            copied.extend(gaps(&fields, &gap).into_iter().filter(|_| is_filled).map(raw));
            copied.extend(fields);
        }
        pieces.extend(copied);
        pieces.sort_by_key(|piece| piece.bytes.start);
        pieces
    }
}

impl<'c> Piece<'c> {
    /// A piece that has no type of its own.
    fn raw(ctx: &'c Context, bytes: Bytes) -> Self {
        let ty = match bytes.end - bytes.start {
            len @ (1 | 2 | 4 | 8) => bits::integer_type(ctx, len as u32 * 8),
            len => ArrayType::get(len, I8::build(ctx)).into(),
        };
        Self { bytes, ty }
    }
}

/// The indices of the ordered `pieces` that have some of `bytes`.
fn overlapping(pieces: &[Piece<'_>], bytes: &Bytes) -> Range<usize> {
    pieces.partition_point(|piece| piece.bytes.end <= bytes.start)
        ..pieces.partition_point(|piece| piece.bytes.start < bytes.end)
}

/// The runs of `bytes` that none of the ordered `pieces` has.
fn gaps(pieces: &[Piece<'_>], bytes: &Bytes) -> Vec<Bytes> {
    let inside = &pieces[overlapping(pieces, bytes)];
    let starts = [bytes.start].into_iter().chain(inside.iter().map(|piece| piece.bytes.end));
    let ends = inside.iter().map(|piece| piece.bytes.start).chain([bytes.end]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}

/// The scalars of an aggregate that lie within `bytes`, in order, unless they are too many.
fn fields_in<'c>(
    whole: Type<'c>,
    bytes: &Bytes,
    layout: &DataLayout<'c>,
) -> Option<Vec<Piece<'c>>> {
    let (mut fields, mut pending) = (Vec::new(), vec![(whole, 0)]);
    while let Some((ty, start)) = pending.pop() {
        let own = layout.layout(ty).ok()?;
        let wanted =
            bytes.start.saturating_sub(start)..own.size().min(bytes.end.saturating_sub(start));
        if wanted.is_empty() {
            continue;
        } else if let Some(record) = ty.dyn_cast::<StructType>() {
            let (types, offsets) = (record.body()?.elements, own.field_offsets);
            let first = offsets.partition_point(|&it| it <= wanted.start).saturating_sub(1);
            let indices = first..offsets.partition_point(|&it| it < wanted.end);
            pending.extend(indices.rev().map(|index| (types[index], start + offsets[index])));
        } else if let Some(element) = ty.dyn_cast().map(ArrayType::element_type) {
            let stride = layout.layout(element).ok()?.stride();
            let indices = wanted.start / stride..wanted.end.div_ceil(stride);
            (indices.end - indices.start <= MAX_COPIED_FIELDS as u64).then_some(())?;
            pending.extend(indices.rev().map(|index| (element, start + index * stride)));
        } else if wanted == (0..own.size()) {
            fields.push(Piece { bytes: start..start + own.size(), ty });
            (fields.len() <= MAX_COPIED_FIELDS).then_some(())?;
        }
    }
    Some(fields)
}

/// What is known of the alignment `offset` bytes after an address with this one.
fn aligned(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}

/// The address `offset` bytes after another, and its alignment.
fn advance(b: &mut Builder<'_, '_>, (base, alignment): (Value, u64), offset: u64) -> (Value, u64) {
    let address = match offset {
        0 => base,
        _ => GepOp::element(b, base, I8::build(b.context()), offset as i32).result(b),
    };
    (address, aligned(alignment, offset))
}

pub(super) fn split<'c>(
    ir: &mut Ir<'c>,
    slot: AllocaOp<'c>,
    target: &LazyLayout<'c>,
) -> Option<()> {
    let (layout, ty, pointer) = (target.get(ir)?, slot.elem_type(ir), slot.result(ir).ty(ir));
    let whole = layout.layout(ty).ok().filter(|it| !it.is_scalable && it.size() < MAX_BYTES)?;
    let users = Users::of(ir, slot, whole.size(), target)?;
    let pieces = users.pieces(ty, layout);
    let gains_nothing = matches!(&pieces[..], [only] if only.bytes == (0..whole.size()) && Aggregate::matches(only.ty));
    if gains_nothing || pieces.is_empty() && users.bulk.is_empty() {
        return None;
    }

    let b = &mut ir.builder_before(slot);
    let alignment = slot.alignment(b).filter(|&bytes| bytes > 0).unwrap_or(whole.alignment);
    let natural = |ty| layout.layout(ty).map_or(1, |it| it.alignment);
    let count = slot.array_size(b);
    let is_one = super::constant_int(b, count).is_some_and(|count| count.is_one());
    let one = if is_one { count } else { ConstantOp::int(b, I32::build(b.context()), 1).result(b) };
    let build = |piece: &Piece<'c>| {
        let (known, least) = (aligned(alignment, piece.bytes.start), natural(piece.ty));
        let slot =
            AllocaOp::builder(one, piece.ty, pointer).alignment((known > least).then_some(known));
        (slot.build(b).result(b), known.max(least))
    };
    let slots: Vec<(Value, u64)> = pieces.iter().map(build).collect();

    for &Touch { op, operand, ref bytes, ty } in &users.accesses {
        let (index, access) = (overlapping(&pieces, bytes).start, op.cast::<Access>(ir));
        let offset = bytes.start - pieces[index].bytes.start;
        let (address, alignment) = advance(&mut ir.builder_before(op), slots[index], offset);
        ir.set_operand(op, operand, address);
        if access.alignment(ir).filter(|&bytes| bytes > 0).unwrap_or(natural(ty)) > alignment {
            access.set_alignment(ir, Some(alignment));
        }
    }
    for &Touch { op, operand, ref bytes, .. } in &users.bulk {
        let (write, b) = (op.cast::<BulkWrite>(ir), &mut ir.builder_before(op));
        for index in overlapping(&pieces, bytes) {
            let piece = &pieces[index].bytes;
            let shared = piece.start.max(bytes.start)..piece.end.min(bytes.end);
            let pointers = 0..if op.isa::<BulkCopy>(b) { 2 } else { 1 };
            let addresses = pointers.map(|at| match at == operand {
                true => advance(b, slots[index], shared.start - piece.start),
                false => {
                    let other = (op.operand(b, at), bulk::alignment(b, write, at));
                    advance(b, other, shared.start - bytes.start)
                }
            });
            let addresses: Vec<_> = addresses.collect();
            bulk::narrow(b, write, &addresses, shared.end - shared.start);
        }
        ir.erase(op);
    }
    for &declaration in &users.declarations {
        for (piece, &(address, _)) in pieces.iter().zip(&slots) {
            debug::declare_part(ir, declaration, address, &piece.bytes);
        }
        ir.erase(declaration);
    }
    for &(marker, operand) in &users.markers {
        marker.promote(
            &mut ir.builder_before(marker),
            SlotUse { operand, held: None, target },
            None,
        );
        ir.erase(marker);
    }
    users.addresses.iter().rev().for_each(|&op| ir.erase(op));
    ir.erase(slot);
    Some(())
}
