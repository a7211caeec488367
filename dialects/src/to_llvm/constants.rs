//! Constants and poison.

use super::emit::*;
use super::types::{Form, lowered_type};
use crate::{arith, index, llvm, ub};
use dialekt::prelude::*;

pub(super) fn add_to<'c>(c: &mut Conversion<'c>) {
    add(c, |op: arith::ConstantOp<'c>, rw| constant(*op, op.value(rw).into(), rw));
    add(c, |op: index::ConstantOp<'c>, rw| constant(*op, op.value(rw).into(), rw));
    add(c, |op: index::BoolConstantOp<'c>, rw| {
        constant(*op, op.value(rw).to_attr(rw.context()), rw)
    });
    add(c, poison);
}

fn constant<'c>(op: Op, value: Attribute<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let original = op.result(rw, 0).ty(rw);
    let ty = lowered_type(rw, original)?;
    let value = if ty == original { value } else { lowered_attr(rw, value)? };
    let new = llvm::ConstantOp::build(rw, value, ty);
    let attrs = op.discardable_attrs(rw);
    keep_attrs(rw, attrs, *new);
    let result = new.result(rw);
    rw.replace_op(op, &[result]);
    Ok(())
}

/// The same number or elements, with the type that their numbers become.
pub(super) fn lowered_attr<'c>(
    rw: &Lowerer<'_, 'c>,
    value: Attribute<'c>,
) -> Result<Attribute<'c>> {
    let original = value.ty().element_type_or_self();
    if value.isa::<ArrayAttr>() || original.isa::<ComplexType>() {
        return Ok(value);
    }
    let ty = lowered_type(rw, original)?;
    let resized = |bits: ApInt| bits.trunc(width_of(ty));
    if ty == original {
        Ok(value)
    } else if let Some(integer) = value.dyn_cast::<IntegerAttr>() {
        Ok(IntegerAttr::from_ap_int(ty, &resized(integer.value())).into())
    } else if let Some(float) = value.dyn_cast::<FloatAttr>() {
        Ok(IntegerAttr::from_ap_int(ty, &float.value().to_int_bits()).into())
    } else if let Some(dense) = value.dyn_cast::<DenseElementsAttr>() {
        let Some(numbers) = dense.ints() else { return Ok(dense.bitcast(ty)?.into()) };
        let numbers = numbers.take(if dense.is_splat() { 1 } else { dense.len() }).map(resized);
        Ok(DenseElementsAttr::from_ints(dense.ty().clone_with_element_type(ty)?, numbers)?.into())
    } else if let Some(sparse) = value.dyn_cast::<SparseElementsAttr>() {
        let (whole, values) = (sparse.ty().clone_with_element_type(ty)?, sparse.values());
        Ok(SparseElementsAttr::get_checked(whole, sparse.indices(), lowered_attr(rw, values)?)?
            .into())
    } else {
        let is_kept = original.int_or_index_width().unwrap_or(width_of(original)) == width_of(ty);
        ensure!(is_kept, "the elements of its value cannot be changed to `{ty}`");
        Ok(value)
    }
}

fn poison<'c>(op: ub::PoisonOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let value = op.value(rw);
    ensure!(value.isa::<ub::PoisonAttr>(), "it is not known which parts `{value}` makes poison");
    let form = Form::of(rw, op.result(rw).ty(rw))?;
    let parts: Vec<_> = form.part_types().map(|ty| rw.poison(ty)).collect();
    rw.replace_op(op, &parts);
    Ok(())
}
