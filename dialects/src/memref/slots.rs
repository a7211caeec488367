//! Buffers on the stack as slots: one of a single element can become a value, and one whose indices
//! are all constant can become a buffer for each element.

use super::*;
use crate::{arith, ub};

impl<'c> MemorySlot<'c> for AllocaOp<'c> {
    fn is_promotable(self, ir: &Ir<'c>) -> bool {
        memref_type(ir, self.memref(ir)).shape().iter().all(|&size| size == 1)
    }

    fn held_type(self, ir: &Ir<'c>) -> Option<Type<'c>> {
        Some(memref_type(ir, self.memref(ir)).element_type())
    }

    /// New memory holds some number, whereas poison would spread to all that is computed from it.
    fn build_initial(self, builder: &mut Builder<'_, 'c>, ty: Type<'c>) -> Option<Value> {
        let constant = zero(ty).and_then(|zero| arith::materialize(builder, zero, ty));
        let op = constant.unwrap_or_else(|| *ub::PoisonOp::builder(ty).build(builder));
        Some(op.result(builder, 0))
    }
}

fn zero(ty: Type<'_>) -> Option<Attribute<'_>> {
    let element = ty.element_type_or_self();
    let number: Attribute = match element.dyn_cast::<FloatType>() {
        Some(float) => FloatAttr::from_f64(float, 0.0)?.into(),
        None if element.isa::<IntegerType>() || element.isa::<IndexType>() => {
            IntegerAttr::get(element, 0).into()
        }
        None => return None,
    };
    match ty.dyn_cast::<VectorType>() {
        Some(vector) => DenseElementsAttr::splat(vector, number).ok().map(Into::into),
        None => (ty == element).then_some(number),
    }
}

/// The element at these indices, if they are constant and within the bounds.
fn element<'c>(ir: &Ir<'c>, memref: Value, indices: Values<'_, 'c>) -> Option<PartOfSlot<'c>> {
    let ty = memref_type(ir, memref);
    let is_plain = !ty.shape().is_empty() && has_identity_layout(ty);
    let numbers = indices.zip(ty.shape()).map(|(index, &size)| {
        arith::constant_i64(ir, index).filter(|number| (0..size).contains(number))
    });
    let numbers = numbers.collect::<Option<Vec<i64>>>().filter(|_| is_plain)?;
    Some(PartOfSlot {
        key: DenseI64ArrayAttr::get(ir.context(), &numbers).into(),
        address_type: MemRefType::get_with(&[], ty.element_type(), None, ty.memory_space()).into(),
        address: None,
    })
}

impl<'c> SlotUser<'c> for LoadOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        is_whole(ir, self.memref(ir), at, 0).then(|| SlotRole::Read(self.result(ir).ty(ir)))
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        _: SlotUse<'_, 'c>,
        content: Option<Value>,
    ) -> Option<Value> {
        let result = self.result(b);
        b.replace_uses(result, content?);
        None
    }
}

impl<'c> SlotUser<'c> for StoreOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        is_whole(ir, self.memref(ir), at, 1).then(|| SlotRole::Write(self.value(ir).ty(ir)))
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        _: SlotUse<'_, 'c>,
        _: Option<Value>,
    ) -> Option<Value> {
        Some(self.value(b))
    }
}

/// Whether the slot is the buffer, which is the operand with this index, and has one element.
fn is_whole<'c>(ir: &Ir<'c>, memref: Value, at: SlotUse<'_, 'c>, index: usize) -> bool {
    at.operand == index && memref_type(ir, memref).shape().iter().all(|&size| size == 1)
}

macro_rules! impl_slot_part {
    ($($op:ident at $index:literal),*) => {$(
        impl<'c> SlotPart<'c> for $op<'c> {
            fn selected_part(self, ir: &Ir<'c>, operand: usize) -> Option<PartOfSlot<'c>> {
                element(ir, self.memref(ir), self.indices(ir)).filter(|_| operand == $index)
            }

            fn redirect(self, ir: &mut Ir<'c>, address: Value) {
                self.set_memref(ir, address);
                self.set_indices(ir, &[]);
                self.set_alignment(ir, None);
            }
        }
    )*};
}

impl_slot_part!(LoadOp at 0, StoreOp at 1);
