use super::*;

/// What the two operands of `op` are the negations of.
fn unnegated(ir: &Ir<'_>, op: Op) -> Option<(Value, Value)> {
    let negated = |index| Some(producer::<NegFOp>(ir, op.operand(ir, index))?.operand(ir));
    negated(0).zip(negated(1))
}

/// `-x * -y` is `x * y`.
pub fn product_of_negations<'c>(op: MulFOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (x, y) = unnegated(rewriter, *op)?;
    let product = MulFOp::builder(x, y).fastmath(op.fastmath(rewriter));
    replace(rewriter, op, |builder| product.build(builder))
}

/// `-x / -y` is `x / y`.
pub fn quotient_of_negations<'c>(op: DivFOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (x, y) = unnegated(rewriter, *op)?;
    let quotient = DivFOp::builder(x, y).fastmath(op.fastmath(rewriter));
    replace(rewriter, op, |builder| quotient.build(builder))
}
