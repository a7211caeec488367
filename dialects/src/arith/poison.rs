//! Whether a value can be poison, for rewrites that would make an op depend on it more often.

use super::*;
use crate::ub::PoisonOp;

/// How many ops are looked at before the answer is a cautious yes.
const REACH: usize = 256;

/// Whether an `arith` or `ub` op that `value` is computed from can make poison. Block arguments
/// and the results of other dialects' ops are taken to be well defined.
pub fn may_be_poison(ir: &Ir<'_>, value: Value) -> bool {
    let (mut seen, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        let is_ours = |op: &Op| ["arith", "ub"].contains(&op.name(ir).dialect_name());
        let Some(op) = value.defining_op(ir).filter(|op| is_ours(op) && !seen.contains(op)) else {
            continue;
        };
        if seen.len() == REACH || makes_poison(ir, op) {
            return true;
        }
        seen.push(op);
        pending.extend(op.operands(ir));
    }
    false
}

fn makes_poison(ir: &Ir<'_>, op: Op) -> bool {
    let is_promise = |attr: Attribute<'_>| {
        let finite = FastMathFlags::NNAN | FastMathFlags::NINF;
        IntegerOverflowFlags::from_attr(attr).is_some_and(|flags| !flags.is_empty())
            || FastMathFlags::from_attr(attr).is_some_and(|flags| !(flags & finite).is_empty())
    };
    let is_shift = op.isa::<ShLIOp>(ir) || op.isa::<ShRUIOp>(ir) || op.isa::<ShRSIOp>(ir);
    let is_in_range =
        |amount: ApInt| amount.to_u64().is_some_and(|bits| bits < amount.width().into());
    op.isa::<PoisonOp>(ir)
        || op.isa::<FPToSIOp>(ir)
        || op.isa::<FPToUIOp>(ir)
        || op.attr::<UnitAttr>(ir, "isExact").is_some()
        || op.properties(ir).iter().flatten().copied().any(is_promise)
        || is_shift && !constant_int(ir, op.operand(ir, 1)).is_some_and(is_in_range)
}
