//! What a lowered memref knows of itself.

use super::*;
use crate::to_llvm::symbols::call_c;
use llvm::GepIndex;

/// A ranked memref, as a pattern that lowers to `llvm` sees it.
///
/// The numbers count elements. Those that the type says are static, and the others are values of
/// the integer type that `index` becomes.
#[derive(Clone, Debug)]
pub struct Descriptor<'c> {
    /// The pointer that the memory is freed by.
    pub allocated: Value,
    /// The pointer from which the offset counts.
    pub aligned: Value,
    /// The place of the first element.
    pub offset: MixedIndex,
    /// The size of each dimension.
    pub sizes: Vec<MixedIndex>,
    /// The distance between neighbours along each dimension.
    pub strides: Vec<MixedIndex>,
    /// The type of LLVM IR that each element has in memory.
    pub element: Type<'c>,
}

impl<'c> Descriptor<'c> {
    /// The descriptor of a memref, which is a value from before the conversion.
    pub fn of(rewriter: &mut ConversionRewriter<'_, 'c>, memref: Value) -> Result<Self> {
        let ty = memref.ty(rewriter);
        let Some(ranked) = ty.dyn_cast::<MemRefType>() else {
            bail!("`{ty}` is not a ranked memref")
        };
        let (layout, element) = (strided_layout(ranked)?, element_type(rewriter, ty)?);
        let parts = rewriter.converted_parts(memref);
        let &[allocated, aligned, ref numbers @ ..] = &parts[..] else {
            return Err(pointer_into(ty)
                .err()
                .unwrap_or_else(|| Error::new("it has no descriptor")));
        };
        let numbers = &mut numbers.iter().copied();
        let offset = match layout.offset {
            DYNAMIC => numbers.next().map_or(Static(0), Dynamic),
            offset => Static(offset),
        };
        let sizes = MixedIndex::join(ranked.shape(), &mut *numbers);
        let strides = MixedIndex::join(&layout.strides, numbers);
        Ok(Self { allocated, aligned, offset, sizes, strides, element })
    }

    /// The address of an element, from a lowered index for each dimension.
    pub fn address(&self, builder: &mut Builder<'_, 'c>, indices: &[Value]) -> Value {
        let place = self.place(builder, indices.iter().copied().map(Dynamic));
        builder.advance(self.aligned, self.element, place)
    }

    /// How many elements after the aligned pointer the one at these indices is.
    pub(super) fn place(
        &self,
        b: &mut Builder<'_, 'c>,
        indices: impl IntoIterator<Item = MixedIndex>,
    ) -> MixedIndex {
        indices.into_iter().zip(&self.strides).fold(self.offset, |place, (index, &stride)| {
            let distance = b.product(index, stride);
            b.sum(place, distance)
        })
    }

    /// The values that replace a memref of the type `ty`, for
    /// [`replace_op`](ConversionRewriter::replace_op). What the type says must be true. If it is
    /// unranked, the descriptor is put on the stack.
    pub fn parts(
        &self,
        rewriter: &mut ConversionRewriter<'_, 'c>,
        ty: Type<'c>,
    ) -> Result<Vec<Value>> {
        let (rw, pointer) = (rewriter, pointer_into(ty)?);
        let (index, rank) = (index_type(rw), self.sizes.len());
        let pointers = [self.allocated, self.aligned];
        let mut parts =
            pointers.map(|it| rw.cast_to::<llvm::AddrSpaceCastOp>(it, pointer)).to_vec();
        let numbers = [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides);
        let Some(ranked) = ty.dyn_cast::<MemRefType>() else {
            let rank = rw.int(index, rank as i64);
            let unranked = Unranked::on_stack(rw, ty, rank)?;
            unranked.set_pointers(rw, [parts[0], parts[1]]);
            for (position, &number) in (0..).zip(numbers) {
                let (number, address) =
                    (rw.int(index, number), unranked.number_at(rw, Static(position)));
                rw.store(number, address);
            }
            return Ok(unranked.parts().into());
        };
        ensure!(ranked.shape().len() == rank, "`{ty}` does not have rank {rank}");
        let layout = strided_layout(ranked)?;
        let claims = [&layout.offset].into_iter().chain(ranked.shape()).chain(&layout.strides);
        let dynamic = numbers.zip(claims).filter(|(_, claim)| **claim == DYNAMIC);
        parts.extend(dynamic.map(|(&number, _)| rw.int(index, number)));
        Ok(parts)
    }

    /// Replaces an op whose one result is this memref.
    pub(super) fn replace(&self, op: impl Into<Op>, rw: &mut Lowerer<'_, 'c>) -> Result {
        let op = op.into();
        let ty = op.result(rw, 0).ty(rw);
        let parts = self.parts(rw, ty)?;
        rw.replace_op(op, &parts);
        Ok(())
    }

    /// Elements that follow one another from `aligned` on, in row-major order.
    pub(super) fn contiguous(
        b: &mut Builder<'_, 'c>,
        [allocated, aligned]: [Value; 2],
        sizes: Vec<MixedIndex>,
        element: Type<'c>,
    ) -> Self {
        let strides = row_major(b, &sizes, Static(1));
        Self { allocated, aligned, offset: Static(0), sizes, strides, element }
    }
}

/// The strides of dimensions that leave no gaps, of which the last has the stride `innermost`.
pub(super) fn row_major(
    b: &mut Builder<'_, '_>,
    sizes: &[MixedIndex],
    innermost: MixedIndex,
) -> Vec<MixedIndex> {
    let mut strides = vec![innermost; sizes.len()];
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = b.product(strides[dim], sizes[dim]);
    }
    strides
}

/// The type that the elements of a memref have in memory.
pub(super) fn element_type<'c>(rw: &Lowerer<'_, 'c>, memref: Type<'c>) -> Result<Type<'c>> {
    Ok(Form::of(rw, memref.element_type_or_self())?.whole)
}

/// An unranked memref: its rank, and the address of a ranked descriptor. That holds two pointers and
/// then the *numbers*: the offset, the sizes and the strides.
#[derive(Clone, Copy)]
pub(in crate::to_llvm) struct Unranked<'c> {
    pub(super) rank: Value,
    address: Value,
    pointer: Type<'c>,
    index: Type<'c>,
}

impl<'c> Unranked<'c> {
    pub(in crate::to_llvm) fn new(ir: &Ir<'c>, ty: Type<'c>, parts: &[Value]) -> Result<Self> {
        let pointer = pointer_into(ty)?;
        Ok(Self { rank: parts[0], address: parts[1], pointer, index: parts[0].ty(ir) })
    }

    /// That of a memref, unless it is ranked.
    pub(super) fn of(rw: &mut Lowerer<'_, 'c>, memref: Value) -> Result<Option<Self>> {
        let ty = memref.ty(rw);
        if !ty.isa::<UnrankedMemRefType>() {
            return Ok(None);
        }
        let parts = rw.converted_parts(memref);
        Self::new(rw, ty, &parts).map(Some)
    }

    /// A new one, whose descriptor has yet to be written.
    pub(super) fn on_stack(b: &mut Builder<'_, 'c>, ty: Type<'c>, rank: Value) -> Result<Self> {
        let unplaced = Self::new(b, ty, &[rank, rank])?;
        let bytes = unplaced.byte_size(b);
        Ok(unplaced.in_new_stack_memory(b, bytes))
    }

    fn in_new_stack_memory(self, b: &mut Builder<'_, 'c>, bytes: Value) -> Self {
        let ctx = b.context();
        let memory = llvm::AllocaOp::builder(bytes, I8::build(ctx), pointer_type(ctx));
        Self { address: memory.alignment(8).build(b).result(b), ..self }
    }

    pub(in crate::to_llvm) fn parts(self) -> [Value; 2] {
        [self.rank, self.address]
    }

    fn pointer_at(self, b: &mut Builder<'_, 'c>, position: i64) -> Value {
        b.advance(self.address, self.pointer, Static(position))
    }

    pub(super) fn number_at(self, b: &mut Builder<'_, 'c>, position: MixedIndex) -> Value {
        let header = struct_of(b.context(), &[self.pointer, self.pointer, self.index]);
        let indices = [GepIndex::Constant(0), GepIndex::Constant(2)];
        let first =
            llvm::GepOp::with_indices(b, self.address, header.expect("it is valid"), &indices);
        let first = first.result(b);
        b.advance(first, self.index, position)
    }

    pub(super) fn size_at(self, b: &mut Builder<'_, 'c>, dim: Value) -> Value {
        let position = b.add(dim, 1);
        self.number_at(b, Dynamic(position))
    }

    pub(super) fn stride_at(self, b: &mut Builder<'_, 'c>, dim: Value) -> Value {
        let later = b.add(dim, self.rank);
        self.size_at(b, later)
    }

    pub(super) fn number(self, b: &mut Builder<'_, 'c>, position: i64) -> Value {
        let address = self.number_at(b, Static(position));
        b.load(address, self.index)
    }

    pub(super) fn size(self, b: &mut Builder<'_, 'c>, dim: Value) -> Value {
        let address = self.size_at(b, dim);
        b.load(address, self.index)
    }

    pub(super) fn stride(self, b: &mut Builder<'_, 'c>, dim: Value) -> Value {
        let address = self.stride_at(b, dim);
        b.load(address, self.index)
    }

    /// The allocated and the aligned pointer.
    pub(super) fn pointers(self, b: &mut Builder<'_, 'c>) -> [Value; 2] {
        [0, 1].map(|position| {
            let address = self.pointer_at(b, position);
            b.load(address, self.pointer)
        })
    }

    pub(super) fn set_pointers(self, b: &mut Builder<'_, 'c>, pointers: [Value; 2]) {
        for (position, pointer) in (0..).zip(pointers) {
            let pointer = b.cast_to::<llvm::AddrSpaceCastOp>(pointer, self.pointer);
            let address = self.pointer_at(b, position);
            b.store(pointer, address);
        }
    }

    /// Reads the descriptor, which must have this rank or a higher one. With rank 0, that is just the
    /// pointers and the offset.
    pub(super) fn ranked(
        self,
        b: &mut Builder<'_, 'c>,
        rank: usize,
        element: Type<'c>,
    ) -> Descriptor<'c> {
        let ([allocated, aligned], rank) = (self.pointers(b), rank as i64);
        let offset = Dynamic(self.number(b, 0));
        let [sizes, strides] = [1, 1 + rank]
            .map(|first| (first..first + rank).map(|at| Dynamic(self.number(b, at))).collect());
        Descriptor { allocated, aligned, offset, sizes, strides, element }
    }

    pub(super) fn number_count(self, b: &mut Builder<'_, 'c>) -> MixedIndex {
        let both = b.add(self.rank, self.rank);
        Dynamic(b.add(both, 1))
    }

    fn byte_size(self, b: &mut Builder<'_, 'c>) -> Value {
        let null = b.make::<llvm::ZeroOp>(&[], pointer_type(self.index.context()));
        let count = self.number_count(b);
        let end = Self { address: null, ..self }.number_at(b, count);
        b.make::<llvm::PtrToIntOp>(&[end], self.index)
    }

    /// A descriptor that is returned must outlive the stack frame of its function.
    pub(in crate::to_llvm) fn copy_to_heap(self, b: &mut Builder<'_, 'c>) -> Self {
        let (bytes, pointer) = (self.byte_size(b), pointer_type(self.index.context()));
        let address = call_c(b, "malloc", &[bytes], Some(pointer)).result(b, 0);
        move_bytes(b, address, self.address, bytes);
        Self { address, ..self }
    }

    /// The caller frees what [`copy_to_heap`](Self::copy_to_heap) has allocated.
    pub(in crate::to_llvm) fn move_to_stack(self, b: &mut Builder<'_, 'c>) -> Self {
        let bytes = self.byte_size(b);
        let moved = self.in_new_stack_memory(b, bytes);
        move_bytes(b, moved.address, self.address, bytes);
        call_c(b, "free", &[self.address], None);
        moved
    }
}

/// The descriptor of any memref. Of an unranked one, `rank` sizes and strides are read.
pub(super) fn descriptor_of<'c>(
    rw: &mut Lowerer<'_, 'c>,
    memref: Value,
    rank: usize,
) -> Result<Descriptor<'c>> {
    let Some(unranked) = Unranked::of(rw, memref)? else { return Descriptor::of(rw, memref) };
    let element = element_type(rw, memref.ty(rw))?;
    Ok(unranked.ranked(rw, rank, element))
}

/// The allocated and the aligned pointer of any memref.
pub(super) fn pointers_of(rw: &mut Lowerer<'_, '_>, memref: Value) -> Result<[Value; 2]> {
    match Unranked::of(rw, memref)? {
        Some(unranked) => Ok(unranked.pointers(rw)),
        None => Descriptor::of(rw, memref).map(|it| [it.allocated, it.aligned]),
    }
}
