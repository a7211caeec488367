//! What the optimiser and the debugger are told, and traps.

use crate::llvm::call_syntax::{parse_bundles, print_bundles, verify_bundles};
use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Hints {
        ops: [
            AssumeOp, ExpectOp, ExpectWithProbabilityOp, SsaCopyOp, IsConstantOp, VarAnnotationOp,
            PtrAnnotationOp, AnnotationOp, DbgDeclareOp, DbgValueOp, DbgLabelOp, EhTypeidForOp,
            TrapOp, DebugTrapOp, UbsanTrapOp,
        ],
    }
}

/// Says that a condition holds. It is undefined if that is wrong.
#[op(
    mnemonic = "intr.assume",
    format = "$condition `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags)
        `:` type($condition) attr-dict",
    verify
)]
pub struct AssumeOp<'c> {
    /// The condition.
    condition: Operand<I1>,
    /// The operands of each further fact.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    /// The kind of each, such as `align`.
    op_bundle_tags: Option<&'c [StringAttr<'c>]>,
}

impl<'c> VerifyOp<'c> for AssumeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_bundles(self.op_bundle_operands(ir).len(), self.op_bundle_tags(ir))
    }
}

/// Gives an integer, and says what it is likely to be.
#[op_shape(prefix = "intr.", traits(Pure, SameOperandsAndResultType))]
pub struct Expectation<'c> {
    /// The integer.
    value: Operand<SignlessInteger>,
    /// Its likely value.
    expected: Operand<SignlessInteger>,
    /// The integer again.
    result: Output<LlvmType>,
}

/// Says that a value is very likely.
#[op(shape = Expectation, format = "$value `,` $expected attr-dict `:` type($value)")]
pub struct ExpectOp<'c>;

/// Says how likely a value is.
#[op(
    shape = Expectation,
    mnemonic = "expect.with.probability",
    format = "$value `,` $expected `,` $probability attr-dict `:` type($value)"
)]
pub struct ExpectWithProbabilityOp<'c> {
    /// From 0 to 1.
    #[field(name = "prob")]
    probability: f64,
}

/// Gives its operand under a new name, to which facts can be attached.
#[op(
    mnemonic = "intr.ssa.copy",
    format = "$value attr-dict `:` type($value)",
    traits(Pure, SameOperandsAndResultType)
)]
pub struct SsaCopyOp<'c> {
    /// The value.
    value: Operand,
    /// The value again.
    result: Output<LlvmType>,
}

/// Whether the optimiser has found a value to be constant.
#[op(mnemonic = "intr.is.constant", traits(Pure))]
pub struct IsConstantOp<'c> {
    /// The value.
    value: Operand<LlvmType>,
    /// Whether it has.
    result: Output<I1>,
}

/// Attaches a string of the source to a value.
#[op_shape(prefix = "intr.")]
pub struct Annotated<'c, T> {
    /// The value.
    value: Operand<T>,
    /// The string.
    annotation: Operand<Pointer>,
    /// The name of the file that it is in.
    #[field(same_as = annotation)]
    file_name: Operand,
    /// The line there.
    line: Operand<I32>,
}

/// Annotates a local variable.
#[op(shape = Annotated<Pointer>, mnemonic = "var.annotation")]
pub struct VarAnnotationOp<'c> {
    /// The arguments of the annotation.
    #[field(same_as = annotation)]
    arguments: Operand,
}

/// Annotates a pointer to a field.
#[op(shape = Annotated<Pointer>, mnemonic = "ptr.annotation")]
pub struct PtrAnnotationOp<'c> {
    /// The arguments of the annotation.
    #[field(same_as = annotation)]
    arguments: Operand,
    /// The value again.
    #[field(same_as = value)]
    result: Output,
}

/// Annotates an integer.
#[op(shape = Annotated<SignlessInteger>)]
pub struct AnnotationOp<'c> {
    /// The value again.
    #[field(same_as = value)]
    result: Output,
}

/// Tells the debugger about a variable of the source.
#[op_shape(
    prefix = "intr.dbg.",
    format = "qualified($variable) (qualified($expression)^)? `=` $value `:` type($value) attr-dict"
)]
pub struct DebugVariable<'c, T> {
    /// What the expression starts from.
    value: Operand<T>,
    /// The variable.
    #[field(name = "varInfo")]
    variable: DiLocalVariableAttr<'c>,
    /// Leads from the operand to the variable.
    #[field(name = "locationExpr", default = |ctx| DiExpressionAttr::get(ctx))]
    expression: DiExpressionAttr<'c>,
}

/// Says that a variable lives at an address.
#[op(shape = DebugVariable<Pointer>, mnemonic = "declare")]
pub struct DbgDeclareOp<'c>;

/// Says that a variable has a value from here on.
#[op(shape = DebugVariable<LlvmType>, mnemonic = "value")]
pub struct DbgValueOp<'c>;

/// Says that a label of the source is here.
#[op(mnemonic = "intr.dbg.label", format = "$label attr-dict")]
pub struct DbgLabelOp<'c> {
    /// The label.
    label: DiLabelAttr<'c>,
}

/// The number that a [`LandingpadOp`] gives for a type of exception.
#[op(
    mnemonic = "intr.eh.typeid.for",
    format = "$type_info attr-dict `:` functional-type(operands, results)"
)]
pub struct EhTypeidForOp<'c> {
    /// The description of the type.
    type_info: Operand<Pointer>,
    /// The number.
    result: Output<LlvmType>,
}

/// Stops the program.
#[op(mnemonic = "intr.trap", format = "attr-dict")]
pub struct TrapOp<'c>;

/// Stops in the debugger.
#[op(mnemonic = "intr.debugtrap", format = "attr-dict")]
pub struct DebugTrapOp<'c>;

/// Stops the program because a check for undefined behaviour has failed.
#[op(mnemonic = "intr.ubsantrap", format = "prop-dict attr-dict")]
pub struct UbsanTrapOp<'c> {
    /// Which check.
    #[field(name = "failureKind")]
    failure_kind: u8,
}
