//! Reading a value as another type, as a store and a load would.

use crate::llvm::*;
use dialekt::prelude::*;

/// The bits of a type whose values are whole bytes, and can be cast to and from an integer.
pub(super) fn width<'c>(ir: &Ir<'c>, ty: Type<'c>, target: &LazyLayout<'c>) -> Option<u32> {
    if ty.isa::<PointerType>() {
        return target.get(ir)?.layout(ty).ok()?.bits.try_into().ok();
    }
    let lanes = match ty.dyn_cast::<VectorType>() {
        Some(vector) => vector.num_elements().filter(|_| !vector.is_scalable())?,
        None => 1,
    };
    let lane = ty.element_type_or_self().int_or_float_width().filter(|bits| bits % 8 == 0)?;
    let bits = u32::try_from(lanes).ok()?.checked_mul(lane)?;
    // LLVM's integers end there.
    (is_compatible(ty) && (1..=1 << 23).contains(&bits)).then_some(bits)
}

pub(super) fn integer_type(ctx: &Context, width: u32) -> Type<'_> {
    IntegerType::get(ctx, width).into()
}

pub(super) fn constant(b: &mut Builder<'_, '_>, bits: &ApInt) -> Value {
    let ty = integer_type(b.context(), bits.width());
    ConstantOp::typed(b, IntegerAttr::from_ap_int(ty, bits)).result(b)
}

/// Poison in one part of memory leaves the others alone, but in an integer it takes all the bits.
fn freeze(b: &mut Builder<'_, '_>, value: Value) -> Value {
    FreezeOp::build(b, value).result(b)
}

fn to_integer(b: &mut Builder<'_, '_>, value: Value, width: u32) -> Value {
    let (ty, integer) = (value.ty(b), integer_type(b.context(), width));
    match () {
        () if ty == integer => value,
        () if ty.isa::<PointerType>() => PtrToIntOp::build(b, value, integer).result(b),
        () => {
            let value = if ty.isa::<VectorType>() { freeze(b, value) } else { value };
            BitcastOp::build(b, value, integer).result(b)
        }
    }
}

pub(super) fn from_integer<'c>(b: &mut Builder<'_, 'c>, value: Value, ty: Type<'c>) -> Value {
    match () {
        () if ty == value.ty(b) => value,
        () if ty.isa::<PointerType>() => IntToPtrOp::build(b, value, ty).result(b),
        () => BitcastOp::build(b, value, ty).result(b),
    }
}

/// The first bytes of a value of one type, seen as another type.
#[derive(Clone, Copy)]
pub(super) struct Prefix<'c> {
    whole: Type<'c>,
    whole_width: u32,
    part: Type<'c>,
    part_width: u32,
    /// How many bits lie below the part.
    shift: u32,
}

impl<'c> Prefix<'c> {
    pub(super) fn of(
        ir: &Ir<'c>,
        whole: Type<'c>,
        part: Type<'c>,
        target: &LazyLayout<'c>,
    ) -> Option<Self> {
        let (whole_width, part_width) = (width(ir, whole, target)?, width(ir, part, target)?);
        let rest = whole_width.checked_sub(part_width)?;
        let shift = if rest > 0 && target.get(ir)?.is_big_endian() { rest } else { 0 };
        Some(Self { whole, whole_width, part, part_width, shift })
    }

    pub(super) fn is_whole(self) -> bool {
        self.whole_width == self.part_width
    }

    fn number(self, number: u32) -> ApInt {
        ApInt::from_u64(self.whole_width, number.into())
    }

    pub(super) fn extract(self, b: &mut Builder<'_, 'c>, whole: Value) -> Value {
        let mut bits = to_integer(b, whole, self.whole_width);
        if self.shift > 0 {
            let shift = constant(b, &self.number(self.shift));
            bits = LShrOp::build(b, bits, shift).result(b);
        }
        if !self.is_whole() {
            bits = TruncOp::build(b, bits, integer_type(b.context(), self.part_width)).result(b);
        }
        from_integer(b, bits, self.part)
    }

    /// `old` gives the other bytes, if there are any.
    pub(super) fn insert(self, b: &mut Builder<'_, 'c>, part: Value, old: Option<Value>) -> Value {
        let mut bits = to_integer(b, part, self.part_width);
        if let Some(old) = old {
            let old = to_integer(b, old, self.whole_width);
            let (old, new) = (freeze(b, old), freeze(b, bits));
            bits = ZExtOp::build(b, new, old.ty(b)).result(b);
            let mut mask = ApInt::all_ones(self.part_width).zext(self.whole_width);
            if self.shift > 0 {
                let shift = self.number(self.shift);
                mask = mask.checked_shl(&shift).expect("the part is within the whole");
                let shift = constant(b, &shift);
                bits = ShlOp::build(b, bits, shift).result(b);
            }
            let others = constant(b, &!&mask);
            bits = OrOp::build(b, AndOp::builder(old, others), bits).result(b);
        }
        from_integer(b, bits, self.whole)
    }
}
