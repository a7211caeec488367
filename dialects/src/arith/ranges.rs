//! The ranges of integer results, for `--int-range-optimizations`.

use super::cast::CastRule;
use super::*;
use dialekt::number::IntRange;

impl<'c> InferRange<'c> for IntegerBinary<'c> {
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange> {
        let (op, &[lhs, rhs]) = (*self, operands) else { return None };
        Some(match () {
            () if op.isa::<AddIOp>(ir) => lhs.plus(rhs),
            () if op.isa::<SubIOp>(ir) => lhs.minus(rhs),
            () if op.isa::<MulIOp>(ir) => lhs.times(rhs),
            () if op.isa::<DivUIOp>(ir) => lhs.quotient(rhs, false),
            () if op.isa::<DivSIOp>(ir) => lhs.quotient(rhs, true),
            () if op.isa::<RemUIOp>(ir) => lhs.remainder(rhs, false),
            () if op.isa::<RemSIOp>(ir) => lhs.remainder(rhs, true),
            () if op.isa::<MinUIOp>(ir) => lhs.least(rhs, false),
            () if op.isa::<MinSIOp>(ir) => lhs.least(rhs, true),
            () if op.isa::<MaxUIOp>(ir) => lhs.greatest(rhs, false),
            () if op.isa::<MaxSIOp>(ir) => lhs.greatest(rhs, true),
            () if op.isa::<AndIOp>(ir) => lhs.and(rhs),
            () if op.isa::<OrIOp>(ir) => lhs.or(rhs),
            () if op.isa::<XOrIOp>(ir) => lhs.xor(rhs),
            () if op.isa::<ShLIOp>(ir) => lhs.shifted_left(rhs),
            () if op.isa::<ShRUIOp>(ir) => lhs.shifted_right(rhs, false),
            () if op.isa::<ShRSIOp>(ir) => lhs.shifted_right(rhs, true),
            () => return None,
        })
    }

    fn unchanged_operand(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<usize> {
        let (op, &[lhs, rhs]) = (*self, operands) else { return None };
        let is_signed = op.isa::<RemSIOp>(ir) || op.isa::<MinSIOp>(ir) || op.isa::<MaxSIOp>(ir);
        let is_less = lhs.is_less(rhs, is_signed)?;
        if op.isa::<MinUIOp>(ir) || op.isa::<MinSIOp>(ir) {
            Some(usize::from(!is_less))
        } else if op.isa::<MaxUIOp>(ir) || op.isa::<MaxSIOp>(ir) {
            Some(usize::from(is_less))
        } else {
            let is_remainder =
                op.isa::<RemUIOp>(ir) || op.isa::<RemSIOp>(ir) && *lhs.signed().start() >= 0;
            (is_remainder && is_less).then_some(0)
        }
    }
}

impl<'c, From, To, E: CastRule> InferRange<'c> for ElementCast<'c, From, To, E> {
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange> {
        let op: Op = self.into();
        let is_signed = op.isa::<ExtSIOp>(ir) || op.isa::<IndexCastOp>(ir);
        let is_unsigned =
            op.isa::<ExtUIOp>(ir) || op.isa::<IndexCastUIOp>(ir) || op.isa::<TruncIOp>(ir);
        let width = IntRange::of_type(self.result(ir).ty(ir))?.width();
        (is_signed || is_unsigned).then(|| operands[0].resized(width, is_signed))
    }
}

impl<'c> InferRange<'c> for CmpIOp<'c> {
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange> {
        use CmpIPredicate::*;
        let (predicate, &[lhs, rhs]) = (self.predicate(ir), operands) else { return None };
        let is_signed = matches!(predicate, Slt | Sle | Sgt | Sge);
        let known = match predicate {
            Eq | Ne => lhs.is_equal(rhs),
            Slt | Ult | Sge | Uge => lhs.is_less(rhs, is_signed),
            Sgt | Ugt | Sle | Ule => rhs.is_less(lhs, is_signed),
        };
        let is_negated = matches!(predicate, Ne | Sge | Uge | Sle | Ule);
        Some(IntRange::from_bool(known.map(|known| known != is_negated)))
    }
}

impl<'c> InferRange<'c> for SelectOp<'c> {
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange> {
        let picked = self.unchanged_operand(ir, operands).map(|index| operands[index]);
        Some(picked.unwrap_or_else(|| operands[1].union(operands[2])))
    }

    fn unchanged_operand(self, _: &Ir<'c>, operands: &[IntRange]) -> Option<usize> {
        operands[0].as_constant().map(|condition| if condition == 1 { 1 } else { 2 })
    }
}
