use dialekt::prelude::*;
use dialekt::rewrite::FallbackFold;

dialect! {
    pub T("t") {
        ops: [
            FuncOp, ReturnOp, CallOp, BrOp, ConstOp, AddOp, NegOp, AbsOp, SameOp, CastOp, DivremOp,
            ShiftOp, UseOp, LoadOp, StoreOp, AllocOp, WrapOp, YieldOp, BoxOp, PinnedOp,
        ],
        materialize: materialize,
        interfaces: [FallbackFold, Inliner],
    }
}

/// There are no negative constants.
fn materialize<'c>(builder: &mut Builder<'_, 'c>, value: Attribute<'c>, _: Type<'c>) -> Option<Op> {
    let value = value.dyn_cast::<IntegerAttr>().filter(|value| !value.is_negative())?;
    Some(*ConstOp::build(builder, value))
}

impl<'c> FallbackFold<'c> for T {
    fn fold_op(self, ir: &mut Ir<'c>, op: Op, _: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
        Some(op.dyn_cast::<SameOp>(ir)?.input(ir).into())
    }
}

impl<'c> Inliner<'c> for T {
    fn can_inline_op(self, ir: &Ir<'c>, op: Op) -> bool {
        !op.isa::<PinnedOp>(ir)
    }

    fn build_jump(self, builder: &mut Builder<'_, 'c>, to: Block, values: &[Value]) -> Option<Op> {
        Some(*BrOp::build(builder, to, values))
    }

    fn build_cast(
        self,
        builder: &mut Builder<'_, 'c>,
        value: Value,
        ty: Type<'c>,
    ) -> Option<Value> {
        (!ty.is_float()).then(|| CastOp::build(builder, value, ty).result(builder))
    }
}

#[op(syntax = function, traits(IsolatedFromAbove, Symbol), interfaces(FunctionLike, Callable))]
pub struct FuncOp<'c> {
    sym_name: StringAttr<'c>,
    function_type: Type<'c>,
    sym_visibility: Option<StringAttr<'c>>,
    arg_attrs: Option<ArrayAttr<'c>>,
    body: Region,
}

impl<'c> FunctionLike<'c> for FuncOp<'c> {}

impl<'c> Callable<'c> for FuncOp<'c> {}

#[op(
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<FuncOp<'c>>)
)]
pub struct ReturnOp<'c> {
    values: Vec<Operand>,
}

#[op(
    format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
    interfaces(Call, SymbolUser)
)]
pub struct CallOp<'c> {
    callee: SymbolRefAttr<'c>,
    arguments: Vec<Operand>,
    outputs: Vec<Output>,
}

impl<'c> Call<'c> for CallOp<'c> {
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c> {
        Callee::Symbol(self.callee(ir))
    }
}

impl<'c> SymbolUser<'c> for CallOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        ensure!(self.resolve_callee(ir, symbols).is_some(), "calls nothing");
        Ok(())
    }
}

#[op(
    format = "$dest (`(` $values^ `:` type($values) `)`)? attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch)
)]
pub struct BrOp<'c> {
    #[field(operands = values)]
    dest: Successor,
    values: Vec<Operand>,
}

impl<'c> Branch<'c> for BrOp<'c> {}

#[op(format = "attr-dict $value", traits(Pure, ConstantLike))]
pub struct ConstOp<'c> {
    value: IntegerAttr<'c>,
    result: Output<I32>,
}

fn int<'c>(ir: &Ir<'c>, value: i64) -> IntegerAttr<'c> {
    IntegerAttr::get(I32::build(ir.context()), value)
}

#[op(format = "$lhs `,` $rhs attr-dict", traits(Pure, Commutative), fold)]
pub struct AddOp<'c> {
    lhs: Operand<I32>,
    rhs: Operand<I32>,
    result: Output<I32>,
}

impl<'c> Fold<'c> for AddOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        match known.rhs::<IntegerAttr>()?.as_i64()? {
            0 => Some(self.lhs(ir).into()),
            rhs => Some(int(ir, known.lhs::<IntegerAttr>()?.as_i64()? + rhs).into()),
        }
    }
}

#[op(format = "$input attr-dict", traits(Pure, Involution))]
pub struct NegOp<'c> {
    input: Operand<I32>,
    result: Output<I32>,
}

#[op(format = "$input attr-dict", traits(Pure, Idempotent))]
pub struct AbsOp<'c> {
    input: Operand<I32>,
    result: Output<I32>,
}

/// Only the dialect knows how to fold it.
#[op(format = "$input attr-dict", traits(Pure))]
pub struct SameOp<'c> {
    input: Operand<I32>,
    result: Output<I32>,
}

#[op(format = "$input attr-dict `:` type($input) `to` type($result)", traits(Pure, CastLike))]
pub struct CastOp<'c> {
    input: Operand,
    result: Output,
}

#[op(format = "$lhs `,` $rhs attr-dict", traits(NoMemoryEffect), fold)]
pub struct DivremOp<'c> {
    lhs: Operand<I32>,
    rhs: Operand<I32>,
    quotient: Output<I32>,
    remainder: Output<I32>,
}

impl<'c> Fold<'c> for DivremOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        let rhs = known.rhs::<IntegerAttr>()?.as_i64()?;
        if rhs == 1 {
            return Some([FoldResult::from(self.lhs(ir)), int(ir, 0).into()].into_iter().collect());
        }
        let lhs = known.lhs::<IntegerAttr>()?.as_i64()?;
        Some([lhs.checked_div(rhs)?, lhs % rhs].map(|value| int(ir, value)).into_iter().collect())
    }
}

#[op(format = "$input `by` $amount attr-dict", traits(Pure), fold)]
pub struct ShiftOp<'c> {
    input: Operand<I32>,
    amount: i64,
    result: Output<I32>,
}

impl<'c> Fold<'c> for ShiftOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let inner = self.input(ir).defined_by::<Self>(ir)?;
        ir.set_attr(self, "amount", self.amount(ir) + inner.amount(ir));
        ir.set_operand(*self, 0, inner.input(ir));
        Some(Folded::InPlace)
    }
}

/// May do anything.
#[op(format = "$values attr-dict")]
pub struct UseOp<'c> {
    values: Vec<Operand<I32>>,
}

#[op(format = "$address attr-dict")]
pub struct LoadOp<'c> {
    #[field(reads)]
    address: Operand<I32>,
    result: Output<I32>,
}

#[op(format = "$address attr-dict")]
pub struct StoreOp<'c> {
    #[field(writes)]
    address: Operand<I32>,
}

#[op(format = "attr-dict")]
pub struct AllocOp<'c> {
    #[field(allocates)]
    result: Output<I32>,
}

#[op(format = "$body attr-dict", traits(RecursiveMemoryEffects, SingleBlock))]
pub struct WrapOp<'c> {
    body: Region,
    result: Output<I32>,
}

#[op(format = "$value attr-dict", traits(Pure, ReturnLike))]
pub struct YieldOp<'c> {
    value: Operand<I32>,
}

/// Isolated, but with an operand and a result.
#[op(format = "$input $body attr-dict", traits(IsolatedFromAbove))]
pub struct BoxOp<'c> {
    input: Operand<I32>,
    body: Region,
    result: Output<I32>,
}

/// Cannot be inlined.
#[op(format = "attr-dict")]
pub struct PinnedOp<'c> {}
