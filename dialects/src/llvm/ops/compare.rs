//! Comparing and choosing.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! { pub(in crate::llvm) group Comparisons { ops: [ICmpOp, FCmpOp, SelectOp, FreezeOp] } }

fn parse_quoted<'c, P: Parameter<'c>>(parser: &mut Parser<'_, 'c>) -> Result<P> {
    match parser.peek() {
        TokenKind::String => parser.parse(),
        _ => Err(parser.expected("a predicate in quotes")),
    }
}

fn print_quoted<'c>(printer: &mut Printer<'_, 'c>, predicate: impl Parameter<'c>) {
    printer.text("\"").print(predicate).text("\"");
}

/// Compares two integers or pointers.
#[op(
    mnemonic = "icmp",
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, SameTypeOperands),
    fold
)]
pub struct ICmpOp<'c> {
    /// What is asked.
    predicate: ICmpPredicate,
    /// The left operand.
    lhs: Operand<AnyOf<(Integers, Pointers)>>,
    /// The right operand.
    rhs: Operand,
    /// Whether it holds, lane by lane for vectors.
    #[field(bool_like = lhs)]
    result: Output,
}

impl<'c> Fold<'c> for ICmpOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (predicate, lhs, rhs) = (self.predicate(ir), self.lhs(ir), self.rhs(ir));
        // In another address space, null may be an address on the stack.
        let is_slot_and_null = |slot: Value, null: Value| {
            slot.defined_by::<AllocaOp>(ir).is_some()
                && null.defined_by::<ZeroOp>(ir).is_some()
                && DefaultPointer::matches(slot.ty(ir))
        };
        let is_known = lhs == rhs || is_slot_and_null(lhs, rhs) || is_slot_and_null(rhs, lhs);
        if !is_known || !matches!(predicate, ICmpPredicate::Eq | ICmpPredicate::Ne) {
            return None;
        }
        let holds = BoolAttr::get(ir.context(), (lhs == rhs) == (predicate == ICmpPredicate::Eq));
        match self.result(ir).ty(ir).dyn_cast::<VectorType>() {
            Some(vector) => DenseElementsAttr::splat(vector, holds).ok().map(Into::into),
            None => Some(holds.into()),
        }
    }
}

/// Compares two floats.
#[op(
    mnemonic = "fcmp",
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, SameTypeOperands)
)]
pub struct FCmpOp<'c> {
    /// What is asked.
    predicate: FCmpPredicate,
    /// The left operand.
    lhs: Operand<Floats>,
    /// The right operand.
    rhs: Operand,
    /// What may be assumed of them.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
    /// Whether it holds, lane by lane for vectors.
    #[field(bool_like = lhs)]
    result: Output,
}

/// Chooses one of two values, lane by lane if the condition is a vector.
#[op(format = "operands attr-dict `:` type($condition) `,` type($result)", traits(Pure))]
pub struct SelectOp<'c> {
    /// What decides.
    condition: Operand<ScalarOrLanes<I1>>,
    /// The value if it holds.
    true_value: Operand<LlvmType>,
    /// The value otherwise.
    #[field(same_as = true_value)]
    false_value: Operand,
    /// What may be assumed of floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
    /// The one that is chosen.
    #[field(same_as = true_value)]
    result: Output,
}

/// Gives its operand, or some fixed value if that is poison or undefined.
#[op(format = "$value attr-dict `:` type($value)", traits(Pure, SameOperandsAndResultType))]
pub struct FreezeOp<'c> {
    /// The value before.
    value: Operand<LlvmType>,
    /// The value after.
    result: Output<LlvmType>,
}
