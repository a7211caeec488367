//! Comparing and choosing.

use super::patterns::*;
use super::*;

/// Compares two integers.
#[op(
    mnemonic = "cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise, SameTypeOperands),
    fold,
    interfaces(InferRange),
    patterns(narrow_equality)
)]
pub struct CmpIOp<'c> {
    /// The comparison.
    predicate: CmpIPredicate,
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// Whether the comparison holds.
    #[field(bool_like = lhs)]
    result: Output<BoolLike>,
}

/// Compares two floats.
#[op(
    mnemonic = "cmpf",
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    traits(Pure, Elementwise, SameTypeOperands),
    fold,
    patterns(compare_as_integers)
)]
pub struct CmpFOp<'c> {
    /// The comparison.
    predicate: CmpFPredicate,
    /// The left operand.
    lhs: Operand<FloatLike>,
    /// The right operand.
    rhs: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// Whether the comparison holds.
    #[field(bool_like = lhs)]
    result: Output<BoolLike>,
}

/// One of two values. Poison in the one that is not chosen does no harm.
#[op(
    format = "$condition `,` $true_value `,` $false_value attr-dict `:` \
              custom<SelectTypes>(type($condition), type($result))",
    traits(Pure, Elementwise),
    verify,
    fold,
    interfaces(InferRange),
    patterns(nested_select, negated_condition, select_bit)
)]
pub struct SelectOp<'c> {
    /// One `i1` for the whole, or one for each element.
    condition: Operand<BoolLike>,
    /// The result if the condition is true.
    true_value: Operand,
    /// The result if it is false.
    #[field(same_as = true_value)]
    false_value: Operand,
    /// The chosen value.
    #[field(same_as = true_value)]
    result: Output,
}

/// The type of the condition may be left out if it is `i1`.
fn parse_select_types<'c>(parser: &mut OpParser<'_, 'c>) -> Result<(Type<'c>, Type<'c>)> {
    let first = parser.parse()?;
    Ok(if parser.eat(",") { (first, parser.parse()?) } else { (I1::build(first.context()), first) })
}

fn print_select_types<'c>(printer: &mut OpPrinter<'_, 'c>, condition: Type<'c>, result: Type<'c>) {
    if !I1::matches(condition) {
        printer.ty(condition).text(", ");
    }
    printer.ty(result);
}

impl<'c> VerifyOp<'c> for SelectOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (condition, result) = (self.condition(ir).ty(ir), self.result(ir).ty(ir));
        ensure!(
            I1::matches(condition) || bool_like(result) == Some(condition),
            "needs a condition that is `i1` or has the shape of `{result}`, not `{condition}`"
        );
        Ok(())
    }
}
