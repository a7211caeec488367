//! Ops of every form that a rule can meet.

use dialekt::prelude::*;

dialect! {
    pub Alg("alg") {
        ops: [
            ConstOp, InOp, AddOp, MulOp, SubOp, NegOp, VoteOp, SumOp, ListOp, LoadOp, DivRemOp, SplitOp,
            CastOp, TestOp, TwiceOp, BundleOp, ShiftOp, PickOp, OutOp, ScopeOp, StopOp, AbortOp,
        ],
        constants: [ConstOp],
    }
}

#[op(format = "attr-dict $value", traits(Pure, ConstantLike))]
pub struct ConstOp<'c> {
    value: TypedAttr<'c>,
    #[field(same_as = value)]
    result: Output,
}

/// A named unknown.
#[op(format = "$label attr-dict `:` type($result)")]
pub struct InOp<'c> {
    label: &'c str,
    result: Output,
}

#[op(traits(Pure, Commutative, SameOperandsAndResultType))]
pub struct AddOp<'c> {
    lhs: Operand,
    rhs: Operand,
    result: Output,
}

#[op(traits(Pure, Commutative, SameOperandsAndResultType))]
pub struct MulOp<'c> {
    lhs: Operand,
    rhs: Operand,
    result: Output,
}

#[op(traits(Pure, SameOperandsAndResultType))]
pub struct SubOp<'c> {
    lhs: Operand,
    rhs: Operand,
    result: Output,
}

#[op(traits(Pure, SameOperandsAndResultType), patterns(crate::matching::double_negation))]
pub struct NegOp<'c> {
    operand: Operand,
    result: Output,
}

#[op(traits(Pure, Commutative, SameOperandsAndResultType))]
pub struct VoteOp<'c> {
    a: Operand,
    b: Operand,
    c: Operand,
    result: Output,
}

#[op(traits(Pure, Commutative, SameOperandsAndResultType))]
pub struct SumOp<'c> {
    terms: Vec<Operand>,
    result: Output,
}

#[op(traits(Pure))]
pub struct ListOp<'c> {
    items: Vec<Operand>,
    result: Output,
}

#[op(traits(Pure))]
pub struct LoadOp<'c> {
    address: Operand,
    mask: Option<Operand>,
    offsets: Vec<Operand>,
    #[field(default = 1)]
    align: i64,
    #[field(flag)]
    volatile: bool,
    tag: Option<&'c str>,
    result: Output,
}

#[op(traits(Pure, SameOperandsAndResultType))]
pub struct DivRemOp<'c> {
    lhs: Operand,
    rhs: Operand,
    quotient: Output,
    remainder: Output,
}

#[op(traits(Pure))]
pub struct SplitOp<'c> {
    whole: Operand,
    parts: Vec<Output>,
}

#[op(traits(Pure))]
pub struct CastOp<'c> {
    input: Operand,
    result: Output<SignlessInteger>,
}

/// Its result type cannot be derived from a scalar.
#[op(traits(Pure))]
pub struct TestOp<'c> {
    input: Operand,
    #[field(element_of = input)]
    result: Output,
}

/// Has an integer of twice the width.
#[op(traits(Pure), infer)]
pub struct TwiceOp<'c> {
    input: Operand,
    result: Output,
}

impl<'c> InferTypes<'c> for TwiceOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        let width = self.input(ir).ty(ir).int_or_index_width().ok_or(Error::new("needs bits"))?;
        Ok(vec![IntegerType::get(ir.context(), width * 2).into()])
    }
}

#[op(traits(Pure))]
pub struct BundleOp<'c> {
    groups: Vec<Vec<Operand>>,
    result: Output<I32>,
}

#[op(format = "$value `,` $amount attr-dict `:` type($value)", traits(Pure))]
pub struct ShiftOp<'c> {
    value: Operand,
    amount: Operand<I8>,
    #[field(same_as = value)]
    result: Output,
}

#[op(traits(Pure))]
pub struct PickOp<'c> {
    condition: Operand,
    yes: Operand,
    #[field(same_as = yes)]
    no: Operand,
    #[field(same_as = yes)]
    result: Output,
}

#[op]
pub struct OutOp<'c> {
    values: Vec<Operand>,
}

#[op(format = "$body attr-dict")]
pub struct ScopeOp<'c> {
    body: Region,
}

#[op(format = "attr-dict", traits(Terminator))]
pub struct StopOp<'c> {}

#[op(format = "attr-dict", traits(Terminator))]
pub struct AbortOp<'c> {}
