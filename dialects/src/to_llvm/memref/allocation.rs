//! Memory on the heap, on the stack and in globals.

use super::descriptor::{element_type, pointers_of, row_major};
use super::*;
use crate::scf;
use crate::to_llvm::constants::lowered_attr;
use crate::to_llvm::symbols::call_c;
use dialekt::data_layout::DataLayout;
use llvm::{Linkage, intr};

/// The bytes that any `malloc` aligns to.
const MALLOC_ALIGNMENT: u64 = 8;

/// What MLIR gives as the allocated pointer of a global, so that a runtime knows not to free it.
const NOT_ALLOCATED: i64 = 0xdead_beef;

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    add(c, |op: memref::AllocOp<'c>, rw| allocate(op.cast(rw), rw, on_heap));
    add(c, |op: memref::AllocaOp<'c>, rw| {
        release_stack_around(rw, *op);
        allocate(op.cast(rw), rw, on_stack)
    });
    add(c, reallocate);
    add(c, |op: memref::DeallocOp<'c>, rw| {
        let memref = op.memref(rw);
        let [allocated, _] = pointers_of(rw, memref)?;
        free(rw, allocated);
        rw.erase(op);
        Ok(())
    });
    add(c, scope);
    add(c, global);
    add(c, get_global);
}

/// Room for some elements.
struct Request<'c> {
    element: Type<'c>,
    count: MixedIndex,
    alignment: Option<u64>,
}

type Allocator = for<'c> fn(&mut Lowerer<'_, 'c>, Request<'c>) -> Result<[Value; 2]>;

fn on_heap<'c>(rw: &mut Lowerer<'_, 'c>, request: Request<'c>) -> Result<[Value; 2]> {
    let (ctx, index) = (rw.context(), index_type(rw));
    let natural = match request.element.int_or_float_width() {
        Some(width) => u64::from(width.div_ceil(8).next_power_of_two().min(16)),
        None => DataLayout::new(ctx).layout(request.element)?.alignment,
    };
    let alignment = request.alignment.unwrap_or(1).max(natural);
    let slack = if alignment > MALLOC_ALIGNMENT { alignment as i64 - 1 } else { 0 };
    let bytes = rw.size_of(request.element, request.count, index);
    let bytes = if slack > 0 { rw.add(bytes, slack) } else { bytes };
    let allocated = call_c(rw, "malloc", &[bytes], Some(pointer_type(ctx))).result(rw, 0);
    if slack == 0 {
        return Ok([allocated; 2]);
    }
    let (zero, address) = (rw.int(index, 0), rw.make::<llvm::PtrToIntOp>(&[allocated], index));
    let negated = rw.sub(zero, address);
    let padding = rw.and(negated, slack);
    Ok([allocated, rw.advance(allocated, I8::build(ctx), Dynamic(padding))])
}

fn on_stack<'c>(rw: &mut Lowerer<'_, 'c>, request: Request<'c>) -> Result<[Value; 2]> {
    let (index, pointer) = (index_type(rw), pointer_type(rw.context()));
    let memory = llvm::AllocaOp::builder(rw.int(index, request.count), request.element, pointer);
    Ok([memory.alignment(request.alignment).build(rw).result(rw); 2])
}

fn free(b: &mut Builder<'_, '_>, allocated: Value) {
    let pointer = pointer_type(b.context());
    let allocated = b.cast_to::<llvm::AddrSpaceCastOp>(allocated, pointer);
    call_c(b, "free", &[allocated], None);
}

fn allocate<'c>(
    op: memref::Allocation<'c>,
    rw: &mut Lowerer<'_, 'c>,
    allocator: Allocator,
) -> Result {
    let ty = op.memref(rw).ty(rw).cast::<MemRefType>();
    let (element, sizes) = (element_type(rw, ty.into())?, op.sizes(rw));
    let sizes = lowered_list(rw, sizes)?;
    let (offset, strides, count) =
        match ty.layout().and_then(Attribute::dyn_cast::<AnyMemRefLayout>) {
            Some(layout) => {
                strided_layout(ty)?;
                let symbols = op.symbols(rw).to_vec();
                let (symbols, mut strides) =
                    (lowered_parts(rw, &symbols)?, vec![Static(0); sizes.len()]);
                let offset =
                    linear_terms(rw, layout.affine_map().results()[0], &symbols, &mut strides)?;
                let count = span(rw, offset, &sizes, &strides);
                (offset, strides, count)
            }
            None => {
                let strides = row_major(rw, &sizes, Static(1));
                let count = sizes.first().map_or(Static(1), |&size| rw.product(size, strides[0]));
                (Static(0), strides, count)
            }
        };
    let alignment = op.alignment(rw).map(i64::unsigned_abs);
    let [allocated, aligned] = allocator(rw, Request { element, count, alignment })?;
    Descriptor { allocated, aligned, offset, sizes, strides, element }.replace(*op, rw)
}

/// Returns the constant term of a layout's expression, and adds the factor of each dimension to `strides`.
fn linear_terms(
    b: &mut Builder<'_, '_>,
    expression: AffineExpr<'_>,
    symbols: &[Value],
    strides: &mut [MixedIndex],
) -> Result<MixedIndex> {
    let (mut offset, mut terms) = (Static(0), vec![(expression, Static(1))]);
    while let Some((term, factor)) = terms.pop() {
        let (sum, amount) = match term.kind() {
            AffineKind::Dim(dim) => (&mut strides[dim as usize], Static(1)),
            AffineKind::Symbol(symbol) => (&mut offset, Dynamic(symbols[symbol as usize])),
            AffineKind::Constant(number) => (&mut offset, Static(number)),
            AffineKind::Binary(AffineOp::Add, left, right) => {
                terms.extend([(right, factor), (left, factor)]);
                continue;
            }
            AffineKind::Binary(AffineOp::Mul, left, right) => {
                let (term, scale) = if right.is_symbolic() { (left, right) } else { (right, left) };
                let scale = linear_terms(b, scale, symbols, &mut [])?;
                terms.push((term, b.product(factor, scale)));
                continue;
            }
            AffineKind::Binary(..) => bail!("its layout divides"),
        };
        let amount = b.product(amount, factor);
        *sum = b.sum(*sum, amount);
    }
    Ok(offset)
}

/// How many elements there are from the base up to the last one that a layout reaches.
fn span(
    b: &mut Builder<'_, '_>,
    offset: MixedIndex,
    sizes: &[MixedIndex],
    strides: &[MixedIndex],
) -> MixedIndex {
    let first = b.sum(offset, Static(1));
    sizes.iter().zip(strides).fold(first, |span, (&size, &stride)| {
        let steps = b.sum(size, Static(-1));
        let reach = match b.product(steps, stride) {
            Static(reach) => Static(reach.max(0)),
            Dynamic(reach) => Dynamic(b.smax(reach, 0)),
        };
        b.sum(span, reach)
    })
}

fn reallocate<'c>(op: memref::ReallocOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (source, index) = (op.source(rw), index_type(rw));
    let old = Descriptor::of(rw, source)?;
    let sizes =
        MixedIndex::join(op.result(rw).ty(rw).cast::<MemRefType>().shape(), op.dynamic_size(rw));
    let (sizes, element) = (lowered_list(rw, sizes)?, old.element);
    let alignment = op.alignment(rw).map(i64::unsigned_abs);
    let pointers = on_heap(rw, Request { element, count: sizes[0], alignment })?;
    let old_size = rw.int(index, old.sizes[0]);
    let kept = rw.umin(old_size, sizes[0]);
    let bytes = rw.size_of(element, Dynamic(kept), index);
    move_bytes(rw, pointers[1], old.aligned, bytes);
    free(rw, old.allocated);
    Descriptor::contiguous(rw, pointers, sizes, element).replace(op, rw)
}

/// Has each trip of the loops inside `root` give back the stack memory that it allocates.
pub(in crate::to_llvm) fn release_stack_in_loops(ir: &mut Ir<'_>, root: Op) {
    let has_alloca = |scope: &Op| {
        let mut ops = scope.descendants(ir);
        while let Some(op) = ops.next() {
            if op.isa::<memref::AllocaOp>(ir) {
                return true;
            } else if op != *scope && is_scope(ir, op) {
                ops.skip_nested();
            }
        }
        false
    };
    let loops = root.descendants(ir).filter(|&op| is_scope(ir, op) && is_loop(ir, op));
    for scope in loops.filter(has_alloca).collect::<Vec<_>>() {
        release_stack(ir, scope);
    }
}

fn is_scope(ir: &Ir<'_>, op: Op) -> bool {
    op.has_trait::<AutomaticAllocationScope>(ir)
}

fn is_loop(ir: &Ir<'_>, scope: Op) -> bool {
    scope.name(ir).dialect_name() == "scf"
}

/// A pattern may have built the loop around an alloca since the last sweep.
fn release_stack_around(ir: &mut Ir<'_>, alloca: Op) {
    let scope = alloca.ancestors(ir).find(|&op| is_scope(ir, op));
    scope.filter(|&scope| is_loop(ir, scope)).inspect(|&scope| release_stack(ir, scope));
}

/// Has the block of `scope` leave the stack as it found it, unless it does already. An unranked
/// memref that leaves the block may have its descriptor there.
fn release_stack(ir: &mut Ir<'_>, scope: Op) {
    let Some(body) = scope.region(ir, 0).entry(ir) else { return };
    let Some((first, last)) = body.first_op(ir).zip(body.last_op(ir)) else { return };
    let restores = |op: Op| {
        op.isa::<intr::StackRestoreOp>(ir) && op.operand(ir, 0).defining_op(ir) == Some(first)
    };
    let is_done = first.isa::<intr::StackSaveOp>(ir) && first.result(ir, 0).users(ir).any(restores);
    if !is_done && !scope.results(ir).types().any(|ty| ty.isa::<UnrankedMemRefType>()) {
        let (pointer, b) = (pointer_type(ir.context()), &mut ir.builder_before(scope));
        let saved = b.set_point(InsertPoint::Start(body)).make::<intr::StackSaveOp>(&[], pointer);
        intr::StackRestoreOp::build(b.set_point(InsertPoint::Before(last)), saved);
    }
}

fn scope<'c>(op: memref::AllocaScopeOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (body, types) = (op.body(rw), op.outputs(rw).types().collect::<Vec<_>>());
    release_stack(rw, *op);
    let end = body.entry(rw).and_then(|block| block.last_op(rw)).expect("the op has a terminator");
    let values = end.operands(rw).to_vec();
    rw.replace_with(end, |b| scf::YieldOp::build(b, &values));
    let new = scf::ExecuteRegionOp::build(rw, &types);
    let (region, results) = (new.body(rw), new.outputs(rw).to_vec());
    rw.move_blocks(body, region, None);
    Builder::replace_op(rw, op, &results);
    Ok(())
}

fn global<'c>(op: memref::GlobalOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let ty = op.memref_type(rw).cast::<MemRefType>();
    let (layout, element) = (strided_layout(ty)?, element_type(rw, ty.into())?);
    let is_dense = layout.offset == 0 && layout.is_contiguous(ty.shape());
    ensure!(
        is_dense || memref::has_identity_layout(ty),
        "the layout of `{ty}` is not that of an array"
    );
    let (mut stored, initial) = (arrays_of(ty.shape(), element), op.initial_value(rw));
    let value = initial.filter(|value| !value.isa::<UnitAttr>());
    let mut value = value.map(|value| lowered_attr(rw, value)).transpose()?;
    if value.is_some() && ty.shape().is_empty() {
        match value.and_then(|value| value.dyn_cast::<DenseElementsAttr>()) {
            Some(dense) => value = dense.attr_at(0),
            None => stored = arrays_of(&[1], element),
        }
    }
    let is_visible = initial.is_none() || op.visibility(rw) == dialekt::ir::Visibility::Public;
    let linkage = if is_visible { Linkage::External } else { Linkage::Private };
    let new = llvm::GlobalOp::builder(op.sym_name(rw), linkage, stored)
        .value(value)
        .constant(op.is_constant(rw))
        .alignment(op.alignment(rw).map(i64::unsigned_abs))
        .addr_space(pointer_into(ty.into())?.cast::<llvm::PointerType>().address_space())
        .build(rw);
    let attrs = op.discardable_attrs(rw);
    keep_attrs(rw, attrs, *new);
    if initial.is_some() && value.is_none() {
        new.build_initializer(rw, |b, _| {
            let undefined = b.make::<llvm::UndefOp>(&[], stored);
            llvm::ReturnOp::builder().value(undefined).build(b);
        });
    }
    rw.erase(op);
    Ok(())
}

fn get_global<'c>(op: memref::GetGlobalOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (ty, name, index) = (op.result(rw).ty(rw), op.global(rw), index_type(rw));
    let (element, pointer) = (element_type(rw, ty)?, pointer_into(ty)?);
    let aligned = llvm::AddressOfOp::build(rw, name, pointer).result(rw);
    let mark = rw.int(index, NOT_ALLOCATED);
    let allocated = rw.make::<llvm::IntToPtrOp>(&[mark], pointer);
    let sizes = MixedIndex::join(ty.cast::<MemRefType>().shape(), []);
    Descriptor::contiguous(rw, [allocated, aligned], sizes, element).replace(op, rw)
}
