//! The types and ops of Mini. Its functions come from `func`, and its loops and branches from `scf`.
//!
//! The optimiser knows nothing of Mini but what is declared here.

use dialekt::number::IntRange;
use dialekt::prelude::*;
use dialekt_dialects::to_llvm::LowerToLlvm;

dialect! {
    pub Mini("mini") {
        types: [ArrayType, StructType, RefType],
        ops: [
            ConstantOp, AddOp, SubOp, MulOp, DivOp, RemOp, LessOp, EqualOp, NotOp,
            VarOp, FieldOp, ElementOp, LoadOp, StoreOp, RequireOp, PrintOp,
        ],
        constants: [ConstantOp],
        interfaces: [Inliner, LowerToLlvm],
    }
}

impl Inliner<'_> for Mini {}

/// Values of one type, in a row.
#[type_def(format = "`<` $length `of` $element `>`", context = element)]
pub struct ArrayType<'c> {
    length: u32,
    element: Type<'c>,
}

/// Values of any types, under a name.
#[type_def(format = "`<` $name `(` $fields `)` `>`")]
pub struct StructType<'c> {
    name: &'c str,
    fields: &'c [Type<'c>],
}

/// Where a variable or a part of one is kept.
#[type_def(format = "`<` $target `>`", context = target)]
pub struct RefType<'c> {
    target: Type<'c>,
}

/// What a reference refers to.
pub fn target_of(ty: Type<'_>) -> Option<Type<'_>> {
    ty.dyn_cast().map(RefType::target)
}

/// How many numbers and truth values a type holds. Each takes a word of memory.
pub fn words_in(ty: Type<'_>) -> i64 {
    match (ty.dyn_cast::<ArrayType>(), ty.dyn_cast::<StructType>()) {
        (Some(array), _) => i64::from(array.length()) * words_in(array.element()),
        (_, Some(record)) => record.fields().iter().copied().map(words_in).sum(),
        _ => 1,
    }
}

/// A number or a truth value.
#[op(format = "attr-dict $value", traits(Pure, ConstantLike))]
pub struct ConstantOp<'c> {
    value: IntegerAttr<'c>,
    #[field(same_as = value)]
    result: Output,
}

/// An operator on two numbers. Arithmetic wraps around.
#[op_shape(format = "$lhs `,` $rhs attr-dict", fold = fold_by_range, shared(interfaces(InferRange)))]
pub struct Binary<'c, R = I64> {
    lhs: Operand<I64>,
    rhs: Operand<I64>,
    #[field(fixed)]
    result: Output<R>,
}

#[op(shape = Binary, traits(Pure, Commutative), patterns(simplify_sum))]
pub struct AddOp<'c>;

#[op(shape = Binary, traits(Pure))]
pub struct SubOp<'c>;

#[op(shape = Binary, traits(Pure, Commutative), patterns(simplify_product))]
pub struct MulOp<'c>;

/// It is not `Pure`, so it stays behind the check that its divisor is positive.
#[op(shape = Binary, traits(NoMemoryEffect))]
pub struct DivOp<'c>;

#[op(shape = Binary, traits(NoMemoryEffect))]
pub struct RemOp<'c>;

#[op(shape = Binary<I1>, traits(Pure))]
pub struct LessOp<'c>;

#[op(shape = Binary<I1>, traits(Pure, Commutative))]
pub struct EqualOp<'c>;

impl<'c, R> InferRange<'c> for Binary<'c, R> {
    fn infer_range(self, ir: &Ir<'c>, operands: &[IntRange]) -> Option<IntRange> {
        let (op, lhs, rhs): (Op, _, _) = (self.into(), operands[0], operands[1]);
        Some(match () {
            () if op.isa::<AddOp>(ir) => lhs.plus(rhs),
            () if op.isa::<SubOp>(ir) => lhs.minus(rhs),
            () if op.isa::<MulOp>(ir) => lhs.times(rhs),
            () if op.isa::<DivOp>(ir) => lhs.quotient(rhs, true),
            () if op.isa::<RemOp>(ir) => lhs.remainder(rhs, true),
            () if op.isa::<LessOp>(ir) => IntRange::from_bool(lhs.is_less(rhs, true)),
            () => IntRange::from_bool(lhs.is_equal(rhs)),
        })
    }
}

/// A constant is a range with one member, so the ranges say what an operator folds to.
fn fold_by_range<'c>(
    ir: &mut Ir<'c>,
    op: Op,
    constants: &[Option<Attribute<'c>>],
) -> Option<Folded<'c>> {
    let range_of = |known: &Option<Attribute<'c>>| {
        Some(IntRange::constant(64, (*known)?.dyn_cast::<IntegerAttr>()?.as_i64()? as u64))
    };
    let operands = [range_of(&constants[0])?, range_of(&constants[1])?];
    let range = op.dyn_cast::<AnyInferRange>(ir)?.infer_range(ir, &operands)?;
    Some(range.to_attr(op.result(ir, 0).ty(ir))?.into())
}

#[op(format = "$input attr-dict", traits(Pure, Involution), fold)]
pub struct NotOp<'c> {
    input: Operand<I1>,
    result: Output<I1>,
}

impl<'c> Fold<'c> for NotOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        Some(BoolAttr::get(ir.context(), !known.input::<BoolAttr>()?.value()).into())
    }
}

/// A new variable, full of zeros.
#[op(format = "attr-dict `:` type($place)")]
pub struct VarOp<'c> {
    #[field(slot, initial = |b, ty| ConstantOp::build(b, IntegerAttr::get(ty, 0)))]
    place: Output<RefType<'c>>,
}

#[op(format = "$whole `[` $index `]` attr-dict `:` type($whole) `->` type($part)", traits(Pure))]
pub struct FieldOp<'c> {
    #[field(part = index)]
    whole: Operand<RefType<'c>>,
    index: u32,
    part: Output<RefType<'c>>,
}

#[op(format = "$whole `[` $index `]` attr-dict `:` type($whole) `->` type($part)", traits(Pure))]
pub struct ElementOp<'c> {
    whole: Operand<RefType<'c>>,
    index: Operand<I64>,
    part: Output<RefType<'c>>,
}

#[op(format = "$place attr-dict `:` type($place)")]
pub struct LoadOp<'c> {
    #[field(loads)]
    place: Operand<RefType<'c>>,
    #[field(from = place, via = target_of)]
    value: Output,
}

#[op(format = "$value `to` $place attr-dict `:` type($place)")]
pub struct StoreOp<'c> {
    #[field(from = place, via = target_of)]
    value: Operand,
    #[field(stores = value)]
    place: Operand<RefType<'c>>,
}

/// Ends the program with a message unless the condition holds.
#[op(format = "$condition `or` $message attr-dict", patterns(drop_met_requirement))]
pub struct RequireOp<'c> {
    condition: Operand<I1>,
    message: &'c str,
}

#[op(format = "$number attr-dict")]
pub struct PrintOp<'c> {
    number: Operand<I64>,
}

rules! {
    simplify_sum: {
        AddOp(x, const 0) => x;
        AddOp(AddOp(x, const a), const b) => AddOp(x, const a + b);
    }
    simplify_product: {
        MulOp(x, const 1) => x;
        MulOp(_, const 0) => const 0;
    }
    drop_met_requirement: RequireOp(const true) => ();
}
