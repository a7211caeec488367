//! The Toy dialect: tensors of `f64` and structs of them. A function's tensors have no shape until
//! it is inlined.

use crate::shapes::InferShape;
use crate::simplify::{merge_reshapes, undo_transpose};
use dialekt::prelude::*;
use dialekt_dialects::to_llvm::LowerToLlvm;

dialect! {
    pub Toy("toy") {
        types: [StructType],
        ops: [
            ConstantOp, StructConstantOp, FieldOp, AddOp, MulOp, TransposeOp, ReshapeOp, CastOp,
            PrintOp, FuncOp, CallOp, ReturnOp,
        ],
        materialize: materialize,
        interfaces: [Inliner, LowerToLlvm],
    }
}

impl<'c> Inliner<'c> for Toy {
    /// A tensor with a shape is passed to a function that takes any.
    fn build_cast(
        self,
        builder: &mut Builder<'_, 'c>,
        value: Value,
        ty: Type<'c>,
    ) -> Option<Value> {
        are_compatible(value.ty(builder), ty)
            .then(|| CastOp::build(builder, value, ty).result(builder))
    }
}

fn materialize<'c>(
    builder: &mut Builder<'_, 'c>,
    value: Attribute<'c>,
    ty: Type<'c>,
) -> Option<Op> {
    check_constant(value, ty).ok()?;
    Some(match value.dyn_cast() {
        Some(fields) => *StructConstantOp::build(builder, fields, ty),
        None => *ConstantOp::build(builder, value.cast(), ty),
    })
}

pub type Tensor = TensorOf<F64>;

/// Whether one value could have both types.
fn are_compatible<'c>(a: Type<'c>, b: Type<'c>) -> bool {
    a == b || Tensor::matches(a) && Tensor::matches(b) && have_compatible_shapes([a, b].into_iter())
}

fn check_types<'c>(what: &str, found: Values<'_, 'c>, wanted: &[Type<'c>]) -> Result {
    ensure!(found.len() == wanted.len(), "has {} {what}s, but needs {}", found.len(), wanted.len());
    for (found, &wanted) in found.types().zip(wanted) {
        ensure!(are_compatible(found, wanted), "has the {what} `{found}` in place of `{wanted}`");
    }
    Ok(())
}

/// Tensors and other structs, together.
#[type_def(format = "`<` $fields `>`", verify)]
pub struct StructType<'c> {
    fields: &'c [Type<'c>],
}

impl Verify for StructType<'_> {
    fn verify(self) -> Result {
        ensure!(!self.fields().is_empty(), "a struct needs a field");
        for &field in self.fields() {
            ensure!(
                Tensor::matches(field) || field.isa::<StructType>(),
                "`{field}` cannot be a field"
            );
        }
        Ok(())
    }
}

/// A tensor's constant is dense elements, and a struct's is an array with one for each field.
fn check_constant<'c>(value: Attribute<'c>, ty: Type<'c>) -> Result {
    let mut pending = vec![(value, ty)];
    while let Some((value, ty)) = pending.pop() {
        match (value.dyn_cast::<ArrayAttr>(), ty.dyn_cast::<StructType>()) {
            (Some(array), Some(ty)) if array.values().len() == ty.fields().len() => {
                pending.extend(array.values().iter().copied().zip(ty.fields().iter().copied()));
            }
            _ => ensure!(
                value
                    .dyn_cast()
                    .is_some_and(|dense: DenseElementsAttr| are_compatible(dense.ty().into(), ty)),
                "`{value}` is not a constant of type `{ty}`"
            ),
        }
    }
    Ok(())
}

/// A constant tensor.
#[op(
    format = "$value attr-dict `->` type($result)",
    traits(Pure, ConstantLike),
    interfaces(InferShape),
    verify
)]
pub struct ConstantOp<'c> {
    value: DenseElementsAttr<'c>,
    result: Output<Tensor>,
}

impl<'c> VerifyOp<'c> for ConstantOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        check_constant(self.value(ir).into(), self.result(ir).ty(ir))
    }
}

/// A constant struct.
#[op(format = "$value attr-dict `->` qualified(type($result))", traits(Pure, ConstantLike), verify)]
pub struct StructConstantOp<'c> {
    value: ArrayAttr<'c>,
    result: Output<StructType<'c>>,
}

impl<'c> VerifyOp<'c> for StructConstantOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        check_constant(self.value(ir).into(), self.result(ir).ty(ir))
    }
}

/// One field of a struct.
#[op(
    format = "$input `[` $index `]` attr-dict `:` qualified(type($input))",
    traits(Pure),
    infer,
    fold
)]
pub struct FieldOp<'c> {
    input: Operand<StructType<'c>>,
    index: i64,
    result: Output,
}

impl<'c> InferTypes<'c> for FieldOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        let (ty, index) = (self.input(ir).ty(ir), self.index(ir));
        let fields = ty.dyn_cast().map_or(&[][..], StructType::fields);
        match usize::try_from(index).ok().and_then(|index| fields.get(index)) {
            Some(&field) => Ok(vec![field]),
            None => bail!("asks for field {index}, which `{ty}` does not have"),
        }
    }
}

/// The sum, element by element.
#[op(
    format = "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameOperandsAndResultShape),
    interfaces(InferShape)
)]
pub struct AddOp<'c> {
    lhs: Operand<Tensor>,
    rhs: Operand<Tensor>,
    result: Output<Tensor>,
}

/// The product, element by element.
#[op(
    format = "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameOperandsAndResultShape),
    interfaces(InferShape)
)]
pub struct MulOp<'c> {
    lhs: Operand<Tensor>,
    rhs: Operand<Tensor>,
    result: Output<Tensor>,
}

/// The tensor with its dimensions in reverse order.
#[op(
    format = "$input attr-dict `:` type($input) `to` type($result)",
    traits(Pure),
    interfaces(InferShape),
    patterns(undo_transpose),
    verify
)]
pub struct TransposeOp<'c> {
    input: Operand<Tensor>,
    result: Output<Tensor>,
}

impl<'c> VerifyOp<'c> for TransposeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        check_types("result", self.results(ir), &[self.inferred_type(ir)])
    }
}

/// The same elements in another shape.
#[op(
    format = "$input attr-dict `:` type($input) `to` type($result)",
    traits(Pure, CastLike),
    patterns(merge_reshapes),
    verify,
    fold
)]
pub struct ReshapeOp<'c> {
    input: Operand<Tensor>,
    result: Output<Tensor>,
}

impl<'c> VerifyOp<'c> for ReshapeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let count = |value: Value| value.ty(ir).cast::<ShapedType>().num_elements();
        let Some(to) = count(self.result(ir)) else { bail!("needs a result of static shape") };
        let from = count(self.input(ir)).unwrap_or(to);
        ensure!(from == to, "cannot make {to} elements out of {from}");
        Ok(())
    }
}

/// The same tensor, with more or less known about its shape.
#[op(
    format = "$input attr-dict `:` type($input) `to` type($result)",
    traits(Pure, CastLike, SameOperandsAndResultShape),
    interfaces(InferShape)
)]
pub struct CastOp<'c> {
    input: Operand<Tensor>,
    result: Output<Tensor>,
}

/// Prints a tensor.
#[op(format = "$input attr-dict `:` type($input)", traits(WritesMemory))]
pub struct PrintOp<'c> {
    input: Operand<Tensor>,
}

/// A function.
#[op(syntax = function, traits(IsolatedFromAbove, Symbol, SingleBlock), interfaces(FunctionLike, Callable))]
pub struct FuncOp<'c> {
    sym_name: StringAttr<'c>,
    #[field(constraint = TypeAttrOf<FunctionType<'c>>)]
    function_type: Type<'c>,
    sym_visibility: Option<StringAttr<'c>>,
    body: Region,
}

impl<'c> FunctionLike<'c> for FuncOp<'c> {}

impl<'c> Callable<'c> for FuncOp<'c> {}

/// Calls a function. Its tensors may know more or less about their shapes than the function does.
#[op(
    format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
    interfaces(Call, SymbolUser)
)]
pub struct CallOp<'c> {
    callee: FlatSymbolRefAttr<'c>,
    arguments: Vec<Operand>,
    outputs: Vec<Output>,
}

impl<'c> Call<'c> for CallOp<'c> {
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c> {
        Callee::Symbol(self.callee(ir).into())
    }
}

impl<'c> SymbolUser<'c> for CallOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let Some(callee) = self.resolve_callee(ir, symbols) else {
            bail!("calls {}, which is not a function", self.callee(ir));
        };
        check_types("argument", self.arguments(ir), callee.argument_types(ir))?;
        check_types("result", self.outputs(ir), callee.result_types(ir))
    }
}

/// Returns from a function.
#[op(
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<FuncOp<'c>>),
    verify
)]
pub struct ReturnOp<'c> {
    values: Vec<Operand>,
}

impl<'c> VerifyOp<'c> for ReturnOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let function = self.enclosing::<FuncOp>(ir).expect("the parent has been checked");
        check_types("value", self.values(ir), function.signature(ir).results())
    }
}
