//! Polynomials with 64-bit coefficients.

use dialekt::prelude::*;

/// A polynomial of bounded degree.
#[type_def(format = "`<` $degree `>`", verify)]
pub struct PolyType<'c> {
    degree: u32,
}

impl Verify for PolyType<'_> {
    fn verify(self) -> Result {
        ensure!(self.degree() > 0, "the degree must be above 0");
        Ok(())
    }
}

/// The coefficients of a polynomial.
#[attr_def(format = "`<` `[` $values `]` `>`")]
pub struct CoeffsAttr<'c> {
    values: &'c [i64],
}

/// What happens when a coefficient overflows.
#[attr_def]
pub enum Mode {
    Wrap,
    Saturate,
}

/// A constant polynomial.
#[op(format = "$value attr-dict `:` type($result)", traits(Pure, ConstantLike))]
pub struct ConstantOp<'c> {
    value: CoeffsAttr<'c>,
    result: Output<PolyType<'c>>,
}

/// Adds two polynomials.
#[op(
    format = "$lhs `,` $rhs $mode attr-dict `:` type($sum)",
    traits(Pure, Commutative, SameOperandsAndResultType),
    fold
)]
pub struct AddOp<'c> {
    lhs: Operand<PolyType<'c>>,
    rhs: Operand<PolyType<'c>>,
    mode: Mode,
    sum: Output<PolyType<'c>>,
}

impl<'c> Fold<'c> for AddOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: AddOpConstants<'_, 'c>) -> Option<Folded<'c>> {
        let lhs = known.lhs::<CoeffsAttr>()?.values();
        let rhs = known.rhs::<CoeffsAttr>()?.values();
        let add = match self.mode(ir) {
            Mode::Wrap => i64::wrapping_add,
            Mode::Saturate => i64::saturating_add,
        };
        let sum: Vec<i64> = lhs.iter().zip(rhs).map(|(&a, &b)| add(a, b)).collect();
        (lhs.len() == rhs.len()).then(|| CoeffsAttr::get(ir.context(), &sum).into())
    }
}

/// The value of a polynomial at a point.
#[op(format = "$poly `at` $point attr-dict `:` type($poly)", traits(Pure))]
pub struct EvalOp<'c> {
    poly: Operand<PolyType<'c>>,
    point: Operand<I32>,
    result: Output<I32>,
}

dialect! {
    pub Poly("poly") {
        types: [PolyType],
        attrs: [CoeffsAttr, ModeAttr],
        ops: [ConstantOp, AddOp, EvalOp],
        constants: [ConstantOp],
    }
}
