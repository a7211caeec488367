//! Keeps a debugger's view of the variables whose slots go.

use crate::llvm::intr::{DbgDeclareOp, DbgValueOp};
use crate::llvm::*;
use dialekt::prelude::*;
use std::ops::Range;

/// The offset and the size in bits, if the expression says nothing but which part of a variable it is.
fn as_fragment(expression: DiExpressionAttr<'_>) -> Option<(u64, u64)> {
    let [only] = expression.operations() else { return None };
    let &[offset, size] = only.arguments() else { return None };
    (only.opcode() == DwarfOperation::DW_OP_LLVM_fragment).then_some((offset, size))
}

fn size_in_bits(variable: DiLocalVariableAttr<'_>) -> Option<u64> {
    let mut ty = variable.ty()?.as_attr();
    // A typedef or a qualifier has the size of its base.
    while let Some(derived) = ty.dyn_cast::<DiDerivedTypeAttr>() {
        if derived.size_in_bits() > 0 {
            return Some(derived.size_in_bits());
        }
        ty = derived.base_type()?.as_attr();
    }
    let basic = ty.dyn_cast().map(DiBasicTypeAttr::size_in_bits);
    let text = || ty.dyn_cast().map(DiStringTypeAttr::size_in_bits);
    let size = basic.or_else(text).or_else(|| ty.dyn_cast().map(DiCompositeTypeAttr::size_in_bits));
    size.filter(|&bits| bits > 0)
}

/// Declares that the slot at `address` holds these bytes of the one that `whole` speaks of.
pub(super) fn declare_part<'c>(
    ir: &mut Ir<'c>,
    whole: DbgDeclareOp<'c>,
    address: Value,
    bytes: &Range<u64>,
) -> Option<()> {
    let (ctx, variable, mut expression) = (ir.context(), whole.variable(ir), whole.expression(ir));
    let (base, size) = match expression.operations() {
        [] => (0, size_in_bits(variable).unwrap_or(u64::MAX)),
        _ => as_fragment(expression)?,
    };
    let bits = bytes.start * 8..size.min(bytes.end * 8);
    // LLVM refuses a fragment that is all of a variable, or goes past its end.
    if bits != (0..size) {
        let arguments =
            [base.checked_add(bits.start)?, bits.end.checked_sub(bits.start).filter(|&it| it > 0)?];
        let fragment = DiExpressionElemAttr::get(ctx, DwarfOperation::DW_OP_LLVM_fragment);
        expression = expression.with_operations(&[fragment.with_arguments(&arguments)]);
    }
    DbgDeclareOp::builder(address, variable)
        .expression(expression)
        .build(&mut ir.builder_before(whole));
    Some(())
}

impl<'c> SlotUser<'c> for DbgDeclareOp<'c> {
    fn slot_role(self, ir: &Ir<'c>, _: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        // Any other expression computes with the address, and would be wrong for the content.
        let expression = self.expression(ir);
        let fits_content = match expression.operations() {
            [] => true,
            [only] if only.opcode() == DwarfOperation::DW_OP_deref => true,
            _ => as_fragment(expression).is_some(),
        };
        Some(if fits_content { SlotRole::Describe } else { SlotRole::Marker })
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        _: SlotUse<'_, 'c>,
        content: Option<Value>,
    ) -> Option<Value> {
        if let InsertPoint::Before(next) = b.point()
            && next.isa::<LandingpadOp>(b)
        {
            b.set_point(InsertPoint::After(next));
        }
        DbgValueOp::builder(content?, self.variable(b)).expression(self.expression(b)).build(b);
        None
    }
}

/// A variable that pointed to the slot has no value any more.
impl<'c> SlotUser<'c> for DbgValueOp<'c> {
    fn slot_role(self, _: &Ir<'c>, _: SlotUse<'_, 'c>) -> Option<SlotRole<'c>> {
        Some(SlotRole::Marker)
    }

    fn promote(
        self,
        b: &mut Builder<'_, 'c>,
        _: SlotUse<'_, 'c>,
        _: Option<Value>,
    ) -> Option<Value> {
        let unknown = UndefOp::builder(self.value(b).ty(b));
        DbgValueOp::builder(unknown, self.variable(b)).expression(self.expression(b)).build(b);
        None
    }
}
