use crate::builtin::{IndexType, IntegerAttr, IntegerType};
use crate::ir::Ir;
use crate::number::{ApInt, IntRange};
use crate::{Type, interface};

/// An op with one integer result, whose range follows from those of its operands.
#[interface(op)]
pub trait InferRange<'c> {
    /// A range that holds the result, unless that is poison. It is asked only if every operand and
    /// the result is an integer or `index` of up to 64 bits.
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange>;

    /// The index of an operand that the result is equal to, if the operands have these ranges.
    fn unchanged_operand(self, _ir: &Ir<'c>, _operands: &[IntRange]) -> Option<usize> {
        None
    }
}

impl IntRange {
    /// Every value of an integer type of 1 to 64 bits, or of `index`, which counts as 64 bits.
    pub fn of_type(ty: Type<'_>) -> Option<Self> {
        let width =
            if ty.isa::<IndexType<'_>>() { 64 } else { ty.dyn_cast::<IntegerType<'_>>()?.width() };
        (1..=64).contains(&width).then(|| Self::full(width))
    }

    /// Its member as an attribute of this type, if it has just one.
    pub fn to_attr(self, ty: Type<'_>) -> Option<IntegerAttr<'_>> {
        IntegerAttr::from_ap_int_checked(ty, &ApInt::from_u64(self.width(), self.as_constant()?))
            .ok()
    }
}
