//! Calls of functions, of intrinsics by name, and of inline assembly.

use super::branches::verify_result;
use super::call_syntax::*;
use super::shapes::WithParameterAttrs;
use crate::llvm::syntax::{parse_keyword, print_keyword};
use crate::llvm::*;
use dialekt::op::listed;
use dialekt::prelude::*;

dialect! { pub(in crate::llvm) group Calls { ops: [CallOp, CallIntrinsicOp, InlineAsmOp, VaArgOp] } }

/// A [`CallOp`] or an [`InvokeOp`].
#[op_shape(shape = WithParameterAttrs, shared(verify, interfaces(Call)))]
pub struct CallLike<'c> {
    /// The function, unless it is called through a pointer.
    callee: Option<FlatSymbolRefAttr<'c>>,
    /// The pointer, if there is one, and then the arguments.
    callee_operands: Vec<Operand<LlvmType>>,
    /// The signature of the function, if that is variadic.
    var_callee_type: Option<FuncType<'c>>,
    /// The calling convention, which must be the function's.
    #[field(default = CConv::C, name = "CConv")]
    cconv: CConv,
    /// The name of each bundle.
    op_bundle_tags: Option<&'c [StringAttr<'c>]>,
    /// The result, unless the function returns nothing.
    result: Option<Output<LlvmType>>,
}

impl<'c> Call<'c> for CallLike<'c> {
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c> {
        match self.callee(ir) {
            Some(name) => Callee::Symbol(name.into()),
            None => Callee::Value(self.operand(ir, 0)),
        }
    }

    fn call_arguments<'a>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        self.callee_operands(ir).slice(usize::from(self.callee(ir).is_none())..)
    }
}

impl<'c> VerifyOp<'c> for CallLike<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let first = self.callee_operands(ir).types().next();
        ensure!(
            self.callee(ir).is_some() || first.is_some_and(Pointer::matches),
            "needs a `callee`, or a pointer as its first operand"
        );
        verify_parameter_attrs(ir, *self, self.call_arguments(ir).len())?;
        let Some(signature) = self.var_callee_type(ir) else { return Ok(()) };
        ensure!(
            signature.is_variadic(),
            "has the `vararg` type `{signature}`, which is not variadic"
        );
        self.verify_signature(ir, signature)
    }
}

impl<'c> CallLike<'c> {
    fn verify_signature(self, ir: &Ir<'c>, signature: FuncType<'c>) -> Result {
        let (given, inputs) = (self.call_arguments(ir).types(), signature.inputs());
        let fixed = if signature.is_variadic() { inputs.len() } else { given.len() };
        ensure!(
            given.clone().take(fixed).eq(inputs.iter().copied()),
            "passes ({}) to a function of type `{signature}`",
            listed(given)
        );
        verify_result(ir, "gives", self.result(ir), signature)
    }
}

/// Calls a function, by name or through a pointer.
#[op(
    shape = CallLike,
    format = "(custom<Keyword>($cconv)^)? (custom<Keyword>($tail_call_kind)^)?
        custom<Callee>($callee, $callee_operands) (`vararg` `(` $var_callee_type^ `)`)?
        `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags) attr-dict `:`
        custom<CallType>(ref($callee), type($callee_operands), type($result), $arg_attrs, $res_attrs)",
    interfaces(SymbolUser),
    verify
)]
pub struct CallOp<'c> {
    /// The operands of each bundle, which passes values beside the arguments.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    /// What may be assumed of the floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
    /// Whether it reuses the caller's frame.
    #[field(default = TailCallKind::None, name = "TailCallKind")]
    tail_call_kind: TailCallKind,
    /// What the function may do to memory.
    memory_effects: Option<MemoryEffectsAttr<'c>>,
    /// Whether the threads of a group must reach it together.
    #[field(flag)]
    convergent: bool,
    /// Whether it never throws.
    #[field(flag)]
    no_unwind: bool,
    /// Whether it always returns.
    #[field(flag)]
    will_return: bool,
    /// Keeps it from being inlined.
    #[field(flag)]
    no_inline: bool,
    /// Asks for it to be inlined.
    #[field(flag)]
    always_inline: bool,
    /// Suggests that it be inlined.
    #[field(flag)]
    inline_hint: bool,
    /// The groups that a loop can declare it independent through.
    access_groups: Option<&'c [AccessGroupAttr<'c>]>,
    /// The scopes that it is in.
    alias_scopes: Option<&'c [AliasScopeAttr<'c>]>,
    /// The scopes whose accesses it does not overlap.
    noalias_scopes: Option<&'c [AliasScopeAttr<'c>]>,
    /// The types through which it accesses memory.
    tbaa: Option<&'c [TbaaTagAttr<'c>]>,
}

impl<'c> CallOp<'c> {
    /// Makes a call of `function`, which may be variadic.
    pub fn of(builder: &mut Builder<'_, 'c>, function: FuncOp<'c>, arguments: &[Value]) -> Self {
        Self::with_signature(function.function_type(builder), arguments)
            .callee(FlatSymbolRefAttr::from_name(function.sym_name(builder)))
            .cconv(function.cconv(builder))
            .build(builder)
    }

    /// Makes a call of the function of this signature that `pointer` points to.
    pub fn indirect(
        builder: &mut Builder<'_, 'c>,
        signature: FuncType<'c>,
        pointer: Value,
        arguments: &[Value],
    ) -> Self {
        Self::with_signature(signature, &[&[pointer], arguments].concat()).build(builder)
    }

    fn with_signature<'a>(signature: FuncType<'c>, operands: &'a [Value]) -> CallOpBuilder<'a, 'c> {
        Self::builder(operands, &[])
            .result(signature.value_type())
            .var_callee_type(signature.is_variadic().then_some(signature))
    }
}

/// The syntax shows each dictionary beside its type, so there cannot be more or fewer.
fn verify_parameter_attrs(ir: &Ir<'_>, op: Op, arguments: usize) -> Result {
    for (name, needed) in [("arg_attrs", arguments), ("res_attrs", op.results(ir).len())] {
        let given = op.attr::<ArrayAttr>(ir, name).map_or(needed, |all| all.values().len());
        ensure!(given == needed, "needs {needed} entries in `{name}`, but has {given}");
    }
    Ok(())
}

impl<'c> VerifyOp<'c> for CallOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_bundles(self.op_bundle_operands(ir).len(), self.op_bundle_tags(ir))
    }
}

impl<'c> SymbolUser<'c> for CallOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let Some(name) = self.callee(ir) else { return Ok(()) };
        let callee = symbols.lookup(ir, self, name);
        let function = callee.and_then(|op| op.dyn_cast::<FuncOp>(ir));
        let signature = function.map(|function| function.function_type(ir));
        let of_ifunc = || callee?.dyn_cast::<IFuncOp>(ir)?.i_func_type(ir).dyn_cast();
        let Some(signature) = signature.or_else(of_ifunc) else {
            bail!("refers to {name}, which is not a function");
        };
        ensure!(
            !signature.is_variadic() || self.var_callee_type(ir).is_some(),
            "calls a variadic function, so it needs `vararg({signature})`"
        );
        // Inlined code could not say where it was called from.
        let is_described = |it: FuncOp<'c>| !it.is_external(ir) && it.subprogram(ir).is_some();
        ensure!(
            !(self.location(ir).is_unknown()
                && function.is_some_and(is_described)
                && self.enclosing(ir).is_some_and(is_described)),
            "needs a location, as it is in a function with debug info and calls another"
        );
        self.cast::<CallLike>(ir).verify_signature(ir, signature)
    }
}

/// Calls an intrinsic that has no op of its own.
#[op(
    shape = WithParameterAttrs,
    format = "$intrin `(` $arguments `)`
        `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags) attr-dict `:`
        custom<Signature>(type($arguments), type($result), $arg_attrs, $res_attrs)",
    verify
)]
pub struct CallIntrinsicOp<'c> {
    /// Its name, which starts with `llvm.`.
    intrin: StringAttr<'c>,
    /// Its arguments.
    arguments: Vec<Operand<LlvmType>>,
    /// The operands of each bundle, which passes values beside the arguments.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    /// The name of each bundle.
    op_bundle_tags: Option<&'c [StringAttr<'c>]>,
    /// What may be assumed of the floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
    /// Its result, if it has one.
    result: Option<Output<LlvmType>>,
}

impl<'c> VerifyOp<'c> for CallIntrinsicOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let name = self.intrin(ir);
        ensure!(
            name.bytes().starts_with(b"llvm."),
            "needs a name that starts with `llvm.`, not {name}"
        );
        verify_bundles(self.op_bundle_operands(ir).len(), self.op_bundle_tags(ir))?;
        verify_parameter_attrs(ir, *self, self.arguments(ir).len())
    }
}

/// Runs a piece of assembly.
#[op(
    format = "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
        (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
        (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints
        operands `:` functional-type(operands, results)",
    interfaces(MemoryEffects),
    verify
)]
pub struct InlineAsmOp<'c> {
    /// Its inputs.
    arguments: Vec<Operand<LlvmType>>,
    /// Its text.
    asm_string: StringAttr<'c>,
    /// Where its outputs and inputs go, and what it overwrites.
    constraints: StringAttr<'c>,
    /// Whether it does more than the constraints show.
    #[field(flag)]
    has_side_effects: bool,
    /// Whether it needs an aligned stack.
    #[field(flag)]
    is_align_stack: bool,
    /// Whether it leaves the caller's frame alone.
    #[field(default = TailCallKind::None)]
    tail_call_kind: TailCallKind,
    /// The syntax of its text.
    asm_dialect: Option<AsmDialect>,
    /// A dictionary for each input.
    operand_attrs: Option<ArrayAttr<'c>>,
    /// Its output, or a struct of them.
    result: Option<Output<LlvmType>>,
}

impl<'c> VerifyOp<'c> for InlineAsmOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(self.tail_call_kind(ir) != TailCallKind::MustTail, "cannot be `musttail`");
        Ok(())
    }
}

impl<'c> MemoryEffects<'c> for InlineAsmOp<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        // `*` marks an operand that is the address of memory which the assembly uses.
        let constraints = String::from_utf8_lossy(self.constraints(ir).bytes());
        let uses_memory = constraints.contains('*') || constraints.contains("{memory}");
        pin_if(self.has_side_effects(ir) || uses_memory, effects);
    }
}

/// Takes the next argument of a variadic function.
#[op(format = "$list attr-dict `:` functional-type($list, $result)")]
pub struct VaArgOp<'c> {
    /// The `va_list`, which it advances.
    list: Operand<Pointer>,
    /// The argument.
    result: Output<LlvmType>,
}
