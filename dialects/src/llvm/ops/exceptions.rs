//! Calls that may throw, and what catches and rethrows.

use super::branches::verify_weights;
use super::call_syntax::*;
use super::calls::CallLike;
use crate::llvm::syntax::{TypedOperands, parse_keyword, print_keyword};
use crate::llvm::*;
use dialekt::prelude::*;

dialect! { pub(in crate::llvm) group Exceptions { ops: [InvokeOp, LandingpadOp, ResumeOp] } }

/// Calls a function, and goes to one block if that returns and to another if it throws.
#[op(
    shape = CallLike,
    format = "(custom<Keyword>($cconv)^)? custom<Callee>($callee, $callee_operands)
        `to` $normal_dest (`(` $normal_operands^ `:` type($normal_operands) `)`)?
        `unwind` $unwind_dest (`(` $unwind_operands^ `:` type($unwind_operands) `)`)?
        (`vararg` `(` $var_callee_type^ `)`)?
        `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags) attr-dict `:`
        custom<CallType>(ref($callee), type($callee_operands), type($result), $arg_attrs, $res_attrs)",
    traits(Terminator),
    interfaces(Branch),
    verify
)]
pub struct InvokeOp<'c> {
    /// Where it goes if the function returns.
    #[field(operands = normal_operands)]
    normal_dest: Successor,
    /// The arguments of that block.
    normal_operands: Vec<Operand<LlvmType>>,
    /// Where it goes if the function throws. That block starts with a [`LandingpadOp`].
    #[field(operands = unwind_operands)]
    unwind_dest: Successor,
    /// The arguments of that block.
    unwind_operands: Vec<Operand<LlvmType>>,
    /// The operands of each bundle, which passes values beside the arguments.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    /// How likely each way is, relative to the other.
    branch_weights: Option<&'c [i32]>,
}

impl<'c> Branch<'c> for InvokeOp<'c> {}

impl<'c> VerifyOp<'c> for InvokeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let lands = self.unwind_dest(ir).first_op(ir).is_some_and(|op| op.isa::<LandingpadOp>(ir));
        ensure!(lands, "must unwind to a block that starts with 'llvm.landingpad'");
        verify_weights(ir, *self, self.branch_weights(ir))?;
        verify_bundles(self.op_bundle_operands(ir).len(), self.op_bundle_tags(ir))
    }
}

/// Receives an exception.
#[op(
    format = "(`cleanup` $cleanup^)? custom<Clauses>($clauses, type($clauses)) attr-dict `` `:` type($result)",
    verify
)]
pub struct LandingpadOp<'c> {
    /// Whether it receives every exception, to run destructors.
    #[field(flag)]
    cleanup: bool,
    /// The address of each type that it catches, or an array of the types that may pass.
    clauses: Vec<Operand<LlvmType>>,
    /// What the personality function says of the exception.
    result: Output<LlvmType>,
}

fn parse_clauses<'c>(parser: &mut OpParser<'_, 'c>) -> Result<TypedOperands<'c>> {
    let (mut names, mut types) = (Vec::new(), Vec::new());
    while parser.eat("(") {
        if !parser.eat("catch") && !parser.eat("filter") {
            return Err(parser.expected("`catch` or `filter`"));
        }
        names.push(parser.operand()?);
        types.push(parser.colon_type()?);
        parser.expect(")")?;
    }
    Ok((names, types))
}

fn print_clauses<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    clauses: Values<'_, 'c>,
    types: Vec<Type<'c>>,
) {
    for (clause, ty) in clauses.zip(types) {
        printer.text(if ty.isa::<ArrayType>() { "(filter " } else { "(catch " });
        printer.value(clause).text(" : ").ty(ty).text(") ");
    }
}

impl<'c> VerifyOp<'c> for LandingpadOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(
            self.enclosing::<FuncOp>(ir).is_none_or(|function| function.personality(ir).is_some()),
            "must be in a function with a `personality`"
        );
        ensure!(self.cleanup(ir) || !self.clauses(ir).is_empty(), "needs a clause or `cleanup`");
        let is_address = |value: Value| value.defined_by::<AddressOfOp>(ir).is_some();
        for (index, clause) in self.clauses(ir).enumerate() {
            let cast = clause.defined_by::<BitcastOp>(ir);
            ensure!(
                clause.ty(ir).isa::<ArrayType>()
                    || clause.defined_by::<ZeroOp>(ir).is_some()
                    || is_address(clause)
                    || cast.is_some_and(|cast| cast.operands(ir).any(is_address)),
                "needs null or the address of a global as clause #{index}"
            );
        }
        Ok(())
    }
}

/// Goes on unwinding with an exception that has been received.
#[op(format = "$value attr-dict `:` type($value)", traits(Terminator))]
pub struct ResumeOp<'c> {
    /// What the [`LandingpadOp`] gave.
    value: Operand<LlvmType>,
}
