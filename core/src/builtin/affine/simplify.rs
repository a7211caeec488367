//! The rewrites that apply as an expression is built. They are those that show in MLIR's output,
//! except that a rewrite whose constants would overflow is not made.

use super::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr as Expr, AffineKind};

/// A simpler form of `left op right`, if a rule gives one.
pub(super) fn simplified<'c>(op: AffineOp, left: Expr<'c>, right: Expr<'c>) -> Option<Expr<'c>> {
    if let (Some(a), Some(b)) = (left.as_constant(), right.as_constant()) {
        return op.apply(a, b).map(|value| Expr::constant(left.context(), value));
    }
    crate::stack::recurse(|| match op {
        Add => sum(left, right),
        Mul => product(left, right),
        Mod => remainder(left, right),
        FloorDiv | CeilDiv => quotient(op, left, right),
    })
}

/// `x` and `c`, if the expression is `x op c` for a number `c`.
fn with_constant(expr: Expr<'_>, op: AffineOp) -> Option<(Expr<'_>, i64)> {
    let (left, right) = expr.operands_of(op)?;
    Some((left, right.as_constant()?))
}

/// Numbers go last, and before them what has no dimension.
fn is_out_of_order(left: Expr<'_>, right: Expr<'_>) -> bool {
    left.as_constant().is_some() || (left.is_symbolic() && !right.is_symbolic())
}

fn is_multiple(expr: Expr<'_>, factor: i64) -> bool {
    expr.largest_known_divisor().is_multiple_of(factor.unsigned_abs())
}

fn sum<'c>(left: Expr<'c>, right: Expr<'c>) -> Option<Expr<'c>> {
    if is_out_of_order(left, right) {
        return Some(right + left);
    }
    let offset = with_constant(left, Add);
    match (offset, right.as_constant()) {
        (_, Some(0)) => return Some(left),
        (Some((rest, first)), Some(second)) => return Some(rest + first.checked_add(second)?),
        _ => {}
    }
    let scaled = |term| with_constant(term, Mul).unwrap_or((term, 1));
    let ((left_term, left_factor), (right_term, right_factor)) = (scaled(left), scaled(right));
    if left_term == right_term {
        return Some(left_term * left_factor.checked_add(right_factor)?);
    }
    if let Some((rest, offset)) = offset {
        return Some(rest + right + offset);
    }

    // What is left of `x` after taking away `(x floordiv q) * q` is `x mod q`.
    let (factor, multiplier) = right.operands_of(Mul)?;
    if let (Some(-1), Some((rounded, modulus))) =
        (multiplier.as_constant(), factor.operands_of(Mul))
    {
        return (rounded.operands_of(FloorDiv)? == (left, modulus)).then(|| left % modulus);
    }
    let (dividend, divisor) = factor.operands_of(FloorDiv)?;
    let is_positive = divisor.as_constant().is_some_and(|divisor| divisor > 0);
    if is_positive && dividend == left && divisor == -multiplier {
        return Some(left % divisor);
    }
    let (rest, last) = left.operands_of(Add)?;
    Some(rest + simplified(Add, last, right)?)
}

fn product<'c>(left: Expr<'c>, right: Expr<'c>) -> Option<Expr<'c>> {
    if !left.is_symbolic() && !right.is_symbolic() {
        return None;
    }
    if is_out_of_order(left, right) {
        return Some(right * left);
    }
    match (with_constant(left, Mul), right.as_constant()) {
        (_, Some(1)) => Some(left),
        (_, Some(0)) => Some(right),
        (Some((rest, first)), Some(second)) => Some(rest * first.checked_mul(second)?),
        (Some((rest, factor)), None) => Some(rest * right * factor),
        (None, _) => None,
    }
}

fn quotient<'c>(op: AffineOp, left: Expr<'c>, right: Expr<'c>) -> Option<Expr<'c>> {
    let divisor = right.as_constant().filter(|&divisor| divisor != 0)?;
    if divisor == 1 {
        return Some(left);
    }
    if let Some((rest, factor)) = with_constant(left, Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| rest * (factor / divisor));
    }
    let (first, second) = left.operands_of(Add).filter(|_| op == FloorDiv)?;
    (is_multiple(first, divisor) || is_multiple(second, divisor))
        .then(|| first.floor_div(right) + second.floor_div(right))
}

fn remainder<'c>(left: Expr<'c>, right: Expr<'c>) -> Option<Expr<'c>> {
    let modulus = right.as_constant().filter(|&modulus| modulus > 0)?;
    if is_multiple(left, modulus) {
        return Some(Expr::constant(left.context(), 0));
    }
    let reduced = match left.operands_of(Add) {
        Some((first, second)) if is_multiple(first, modulus) => second,
        Some((first, second)) if is_multiple(second, modulus) => first,
        _ => with_constant(left, Mod).filter(|&(_, inner)| inner > 0 && inner % modulus == 0)?.0,
    };
    Some(reduced % right)
}

/// A number that divides every value of an expression, from those of its operands.
pub(super) fn known_divisor(kind: AffineKind<'_>) -> u64 {
    let (op, left, right) = match kind {
        AffineKind::Dim(_) | AffineKind::Symbol(_) => return 1,
        AffineKind::Constant(value) => return value.unsigned_abs(),
        AffineKind::Binary(op, left, right) => (op, left, right),
    };
    let (mut a, mut b) = (left.largest_known_divisor(), right.largest_known_divisor());
    match op {
        Mul => a.checked_mul(b).unwrap_or(a.max(b)),
        Add | Mod => {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        }
        FloorDiv | CeilDiv => {
            let is_exact = right.as_constant().is_some() && b != 0 && a.is_multiple_of(b);
            if is_exact { a / b } else { 1 }
        }
    }
}
