//! Tensors become buffers, and the ops on them loops. `--convert-to-llvm` takes it from there.

use crate::dialect::*;
use dialekt::prelude::*;
use dialekt_dialects::to_llvm::{LowerToLlvm, c_string, call_external};
use dialekt_dialects::{arith, func, llvm, memref, scf};

impl<'c> LowerToLlvm<'c> for Toy {
    fn to_ready_made(self, _: &'c Context) -> Option<Conversion<'c>> {
        let mut types = TypeConverter::new();
        types.add(|tensor: RankedTensorType| {
            tensor
                .has_static_shape()
                .then(|| MemRefType::get(tensor.shape(), tensor.element_type()))
        });
        let mut conversion = Conversion::new(types);
        conversion.illegal_dialect::<Toy>();
        conversion.final_pattern(function).final_pattern(constant).final_pattern(transpose);
        conversion.final_pattern(print);
        conversion.final_pattern(|op: ReshapeOp, rewriter| reshape(*op, rewriter));
        conversion.final_pattern(|op: CastOp, rewriter| reshape(*op, rewriter));
        conversion.final_pattern(|op: AddOp, rewriter| {
            elementwise(*op, rewriter, |b, x, y| arith::AddFOp::build(b, x, y).result(b))
        });
        conversion.final_pattern(|op: MulOp, rewriter| {
            elementwise(*op, rewriter, |b, x, y| arith::MulFOp::build(b, x, y).result(b))
        });
        conversion.final_pattern(|op: ReturnOp, rewriter| {
            rewriter.replace_with(op, |b| func::ReturnOp::build(b, &[]));
            Ok(())
        });
        Some(conversion)
    }
}

fn function<'c>(op: FuncOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Result {
    let (name, signature, body) =
        (op.sym_name(rewriter), op.signature(rewriter), op.body(rewriter));
    ensure!(
        signature.inputs().is_empty() && signature.results().is_empty(),
        "must be inlined before it is lowered, since it has arguments or results"
    );
    let new_body = func::FuncOp::build(rewriter, name, signature.into()).body(rewriter);
    rewriter.move_blocks(body, new_body, None);
    rewriter.erase(op);
    Ok(())
}

fn buffer_type<'c>(rewriter: &ConversionRewriter<'_, 'c>, tensor: Value) -> Result<MemRefType<'c>> {
    let ty = rewriter.converted_type(tensor).and_then(Type::dyn_cast);
    ty.ok_or_else(|| Error::new("needs static shapes: run `--infer-shapes` first"))
}

fn operand_buffers(op: Op, rewriter: &mut ConversionRewriter<'_, '_>) -> Result<Vec<Value>> {
    op.operands(rewriter).try_for_each(|tensor| buffer_type(rewriter, tensor).map(drop))?;
    Ok(rewriter.converted_operands(op))
}

/// A buffer for the result of `op`. A Toy function is one block, so it is freed at the end of that.
fn result_buffer(op: Op, rewriter: &mut ConversionRewriter<'_, '_>) -> Result<Value> {
    let ty = buffer_type(rewriter, op.result(rewriter, 0))?;
    let buffer = memref::AllocOp::build(rewriter, &[], &[], ty).memref(rewriter);
    if let Some(end) = op.block(rewriter).and_then(|block| block.terminator(rewriter)) {
        memref::DeallocOp::build(&mut rewriter.at(InsertPoint::Before(end)), buffer);
    }
    Ok(buffer)
}

/// Builds a loop for each dimension of `shape`. The innermost gets its body from the indices.
fn loop_nest<'c>(
    b: &mut Builder<'_, 'c>,
    shape: &[i64],
    body: impl FnOnce(&mut Builder<'_, 'c>, &[Value]),
) {
    let point = b.point();
    let (b, mut indices) = (&mut b.at(point), Vec::new());
    for &size in shape {
        let [zero, size, one] = [0, size, 1].map(|it| arith::ConstantOp::index(b, it).result(b));
        let level = scf::ForOp::with_body(b, zero, size, one, &[], |_, _, _| Vec::new());
        indices.push(level.induction_variable(b));
        let inside = level.body(b).entry(b).expect("a loop has a body");
        b.set_point(InsertPoint::Start(inside));
    }
    body(b, &indices);
}

/// Replaces `op` by a buffer, each element of which is computed from its indices.
fn fill<'c>(
    op: Op,
    rewriter: &mut ConversionRewriter<'_, 'c>,
    element: impl FnOnce(&mut Builder<'_, 'c>, &[Value]) -> Value,
) -> Result {
    let buffer = result_buffer(op, rewriter)?;
    let shape = buffer.ty(rewriter).cast::<MemRefType>().shape();
    loop_nest(rewriter, shape, |b, indices| {
        let value = element(b, indices);
        memref::StoreOp::build(b, value, buffer, indices);
    });
    rewriter.replace_op(op, &[buffer]);
    Ok(())
}

fn elementwise<'c>(
    op: Op,
    rewriter: &mut ConversionRewriter<'_, 'c>,
    combine: fn(&mut Builder<'_, 'c>, Value, Value) -> Value,
) -> Result {
    let operands = operand_buffers(op, rewriter)?;
    fill(op, rewriter, |b, indices| {
        let [x, y] = [0, 1].map(|side| memref::LoadOp::build(b, operands[side], indices).result(b));
        combine(b, x, y)
    })
}

fn transpose<'c>(op: TransposeOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Result {
    let input = operand_buffers(*op, rewriter)?[0];
    fill(*op, rewriter, |b, indices| {
        let reversed: Vec<_> = indices.iter().rev().copied().collect();
        memref::LoadOp::build(b, input, &reversed).result(b)
    })
}

/// A view of a buffer in another shape.
fn reshaped<'c>(b: &mut Builder<'_, 'c>, buffer: Value, ty: MemRefType<'c>) -> Value {
    // An empty buffer has no strides to speak of.
    let strides =
        memref::StridedLayout::row_major(ty.shape()).strides.into_iter().map(|it| it.max(0));
    let strides: Vec<_> = strides.map(MixedIndex::Static).collect();
    let sizes = MixedIndex::join(ty.shape(), []);
    memref::ReinterpretCastOp::build(b, buffer, ty, &[0.into()], &sizes, &strides).result(b)
}

fn reshape(op: Op, rewriter: &mut ConversionRewriter<'_, '_>) -> Result {
    let (input, ty) =
        (operand_buffers(op, rewriter)?[0], buffer_type(rewriter, op.result(rewriter, 0))?);
    let view = reshaped(rewriter, input, ty);
    rewriter.replace_op(op, &[view]);
    Ok(())
}

fn constant<'c>(op: ConstantOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Result {
    let elements = op.value(rewriter);
    if let Some(number) = elements.splat_value() {
        return fill(*op, rewriter, |b, _| arith::ConstantOp::build(b, number.cast()).result(b));
    }
    let buffer = result_buffer(*op, rewriter)?;
    let list = MemRefType::get(&[elements.len() as i64], elements.ty().element_type());
    let list = reshaped(rewriter, buffer, list);
    for (position, number) in (0..).zip(elements.attrs()) {
        let position = arith::ConstantOp::index(rewriter, position).result(rewriter);
        let number = arith::ConstantOp::build(rewriter, number.cast());
        memref::StoreOp::build(rewriter, number, list, &[position]);
    }
    rewriter.replace_op(op, &[buffer]);
    Ok(())
}

fn printf(b: &mut Builder<'_, '_>, format: &str, values: &[Value]) {
    let (format, int) = (c_string(b, format), I32::build(b.context()));
    let signature = llvm::FuncType::get_with(int, &[format.ty(b)], true);
    call_external(b, "printf", signature, &[&[format], values].concat());
}

/// Prints a line for each row.
fn print<'c>(op: PrintOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Result {
    let buffer = operand_buffers(*op, rewriter)?[0];
    let shape = buffer.ty(rewriter).cast::<MemRefType>().shape();
    let (rows, columns) = shape.split_at(shape.len().saturating_sub(1));
    loop_nest(rewriter, rows, |b, row| {
        loop_nest(b, columns, |b, column| {
            let number = memref::LoadOp::build(b, buffer, &[row, column].concat()).result(b);
            printf(b, "%g ", &[number]);
        });
        printf(b, "\n", &[]);
    });
    rewriter.erase(op);
    Ok(())
}
