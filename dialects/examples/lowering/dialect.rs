//! Gaussian integers: complex numbers whose parts are 64-bit integers, which wrap.

use dialekt::prelude::*;
use dialekt_dialects::to_llvm::LowerToLlvm;

dialect! {
    pub Gauss("gauss") {
        types: [IntType],
        ops: [MakeOp, PartsOp, AddOp, MulOp],
        interfaces: [LowerToLlvm],
    }
}

/// A Gaussian integer.
#[type_def]
pub struct IntType<'c>;

/// The number `re + im * i`.
#[op(format = "$re `,` $im attr-dict `:` type($result)", traits(Pure))]
pub struct MakeOp<'c> {
    re: Operand<I64>,
    im: Operand<I64>,
    result: Output<IntType<'c>>,
}

/// The real and the imaginary part.
#[op(format = "$number attr-dict `:` type($number)", traits(Pure))]
pub struct PartsOp<'c> {
    number: Operand<IntType<'c>>,
    re: Output<I64>,
    im: Output<I64>,
}

/// The sum.
#[op(format = "$lhs `,` $rhs attr-dict `:` type($sum)", traits(Pure, SameOperandsAndResultType))]
pub struct AddOp<'c> {
    lhs: Operand<IntType<'c>>,
    rhs: Operand<IntType<'c>>,
    sum: Output<IntType<'c>>,
}

/// The product.
#[op(
    format = "$lhs `,` $rhs attr-dict `:` type($product)",
    traits(Pure, SameOperandsAndResultType)
)]
pub struct MulOp<'c> {
    lhs: Operand<IntType<'c>>,
    rhs: Operand<IntType<'c>>,
    product: Output<IntType<'c>>,
}
