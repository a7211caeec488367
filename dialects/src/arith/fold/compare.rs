use super::*;
use std::cmp::Ordering;

impl<'c> Fold<'c> for CmpIOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: CmpIOpConstants<'_, 'c>) -> Option<Folded<'c>> {
        let (predicate, lhs, rhs) = (self.predicate(ir), self.lhs(ir), self.rhs(ir));
        if lhs == rhs {
            let holds = predicate.accepts(Ordering::Equal);
            return int_of(self.result(ir).ty(ir), holds.into()).map(Into::into);
        }
        if let Some(bit) = known.rhs.and_then(|rhs| tested_bit(ir, predicate, lhs, rhs)) {
            return Some(bit.into());
        }
        let Some(known_rhs) = known.rhs else {
            // The constant goes last, where the other folds and patterns look for it.
            known.lhs?;
            self.set_predicate(ir, predicate.swapped());
            self.set_lhs(ir, rhs);
            self.set_rhs(ir, lhs);
            return Some(Folded::InPlace);
        };
        let compare = |a: &ApInt, b: &ApInt| Some(ApInt::from_bool(predicate.holds(a, b)));
        zip(self.result(ir).ty(ir), known.lhs?, known_rhs, &compare).map(Into::into)
    }
}

/// The `i1` that a comparison with a constant merely passes on.
fn tested_bit<'c>(
    ir: &Ir<'c>,
    predicate: CmpIPredicate,
    lhs: Value,
    rhs: Attribute<'c>,
) -> Option<Value> {
    let bit = match predicate {
        CmpIPredicate::Eq if uniform_int(rhs)?.is_one() => lhs,
        CmpIPredicate::Ne if uniform_int(rhs)?.is_zero() => {
            let widened = input_of::<ExtSIOp>(ir, lhs).or_else(|| input_of::<ExtUIOp>(ir, lhs));
            widened.unwrap_or(lhs)
        }
        _ => return None,
    };
    BoolLike::matches(bit.ty(ir)).then_some(bit)
}

impl<'c> Fold<'c> for CmpFOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: CmpFOpConstants<'_, 'c>) -> Option<Folded<'c>> {
        let order = match [known.lhs(), known.rhs()].map(|known| known.map(FloatAttr::value)) {
            [Some(lhs), Some(rhs)] => lhs.compare(rhs),
            [Some(only), None] | [None, Some(only)] if only.is_nan() => None,
            _ => return None,
        };
        Some(BoolAttr::get(ir.context(), self.predicate(ir).accepts(order)).into())
    }
}

impl<'c> Fold<'c> for SelectOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: SelectOpConstants<'_, 'c>) -> Option<Folded<'c>> {
        let (condition, yes, no) = (self.condition(ir), self.true_value(ir), self.false_value(ir));
        let as_bool = |known: Option<Attribute<'c>>| known?.dyn_cast().map(BoolAttr::value);
        let chosen = match known.condition.and_then(uniform_int) {
            _ if yes == no => yes,
            Some(bit) if bit.is_one() => yes,
            Some(_) => no,
            None if known.true_value.is_some_and(is_poison) => no,
            None if known.false_value.is_some_and(is_poison) => yes,
            None if [known.true_value, known.false_value].map(as_bool)
                == [Some(true), Some(false)] =>
            {
                condition
            }
            None => {
                return unequal_choice(ir, condition, yes, no).map(Into::into).or_else(|| {
                    blend(known.condition()?, known.true_value()?, known.false_value()?)
                });
            }
        };
        Some(chosen.into())
    }
}

/// If the condition asks whether the two choices are equal, the one for when they are not.
fn unequal_choice(ir: &Ir<'_>, condition: Value, yes: Value, no: Value) -> Option<Value> {
    let comparison = condition.defined_by::<CmpIOp>(ir)?;
    let compared = (comparison.lhs(ir), comparison.rhs(ir));
    if compared != (yes, no) && compared != (no, yes) {
        return None;
    }
    match comparison.predicate(ir) {
        CmpIPredicate::Eq => Some(no),
        CmpIPredicate::Ne => Some(yes),
        _ => None,
    }
}

/// Chooses element by element.
fn blend<'c>(
    mask: DenseElementsAttr<'c>,
    yes: DenseElementsAttr<'c>,
    no: DenseElementsAttr<'c>,
) -> Option<Folded<'c>> {
    let mut data = Vec::new();
    for (index, bit) in mask.values::<bool>()?.enumerate() {
        let chosen = if bit { yes } else { no };
        let size = chosen.data().len() / chosen.len();
        let element = || &chosen.data()[index * size..][..size];
        data.extend_from_slice(if chosen.is_splat() { chosen.data() } else { element() });
    }
    DenseElementsAttr::from_bytes(yes.ty(), &data).ok().map(Into::into)
}
