//! Functions, calls and returns.

use dialekt::op::listed;
use dialekt::prelude::*;

dialect! {
    /// Functions, calls and returns.
    pub Func("func") {
        ops: [FuncOp, ReturnOp, CallOp, CallIndirectOp, ConstantOp],
        constants: [ConstantOp],
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl<'c> Inliner<'c> for Func {
    fn can_inline_call(self, ir: &Ir<'c>, call: Op, callee: Op) -> bool {
        !call.dyn_cast(ir).is_some_and(|call: CallOp| call.no_inline(ir))
            && !callee.dyn_cast(ir).is_some_and(|function: FuncOp| function.no_inline(ir))
    }

    #[cfg(feature = "cf")]
    fn build_jump(self, builder: &mut Builder<'_, 'c>, to: Block, values: &[Value]) -> Option<Op> {
        Some(*crate::cf::BranchOp::build(builder, to, values))
    }
}

/// A function. Without a body it declares one that is defined elsewhere.
#[op(
    syntax = function,
    default_dialect = "func",
    traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol),
    interfaces(FunctionLike, Callable)
)]
pub struct FuncOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// The types of its arguments and results.
    #[field(constraint = TypeAttrOf<FunctionType<'c>>)]
    function_type: Type<'c>,
    /// `public`, which is the default, `private` or `nested`.
    sym_visibility: Option<StringAttr<'c>>,
    /// A dictionary for each argument.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    arg_attrs: Option<ArrayAttr<'c>>,
    /// A dictionary for each result.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    res_attrs: Option<ArrayAttr<'c>>,
    /// Keeps calls of it from being inlined.
    #[field(flag)]
    no_inline: bool,
    /// What it does.
    #[field(arguments = |op, ir| op.signature(ir).inputs().to_vec())]
    body: Region,
}

impl<'c> FuncOp<'c> {
    /// Makes a function without a body, which [`build_body`](Self::build_body) gives it.
    pub fn named(
        builder: &mut Builder<'_, 'c>,
        name: &str,
        inputs: &[Type<'c>],
        results: &[Type<'c>],
    ) -> Self {
        let ctx = builder.context();
        Self::build(
            builder,
            StringAttr::get(ctx, name),
            FunctionType::get(ctx, inputs, results).into(),
        )
    }
}

impl<'c> FunctionLike<'c> for FuncOp<'c> {}

impl<'c> Callable<'c> for FuncOp<'c> {}

/// Returns from a function.
#[op(
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<FuncOp<'c>>),
    verify
)]
pub struct ReturnOp<'c> {
    /// The function's results.
    values: Vec<Operand>,
}

impl<'c> VerifyOp<'c> for ReturnOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let function = self.enclosing::<FuncOp>(ir).expect("the parent has been checked");
        expect_types(
            "returns",
            self.values(ir),
            function.sym_name(ir),
            function.signature(ir).results(),
        )
    }
}

fn expect_types<'c>(
    verb: &str,
    values: Values<'_, 'c>,
    function: StringAttr<'c>,
    wanted: &[Type<'c>],
) -> Result {
    let wanted = wanted.iter().copied();
    ensure!(
        values.types().eq(wanted.clone()),
        "{verb} ({}), but the signature of {function} has ({})",
        listed(values.types()),
        listed(wanted)
    );
    Ok(())
}

fn find_function<'c>(
    ir: &Ir<'c>,
    symbols: &mut SymbolTables<'c>,
    user: Op,
    name: FlatSymbolRefAttr<'c>,
) -> Result<FuncOp<'c>> {
    let function = symbols.lookup(ir, user, name).and_then(|op| op.dyn_cast(ir));
    function.ok_or_else(|| Error::new(format_args!("refers to {name}, which is not a function")))
}

/// Calls a function by name.
#[op(
    format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
    interfaces(Call, SymbolUser)
)]
pub struct CallOp<'c> {
    /// The function.
    callee: FlatSymbolRefAttr<'c>,
    /// Its arguments.
    arguments: Vec<Operand>,
    /// A dictionary for each argument.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    arg_attrs: Option<ArrayAttr<'c>>,
    /// A dictionary for each result.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    res_attrs: Option<ArrayAttr<'c>>,
    /// Keeps this call from being inlined.
    #[field(flag)]
    no_inline: bool,
    /// Its results.
    outputs: Vec<Output>,
}

impl<'c> CallOp<'c> {
    /// Makes a call of `function`.
    pub fn of(builder: &mut Builder<'_, 'c>, function: FuncOp<'c>, arguments: &[Value]) -> Self {
        let callee = FlatSymbolRefAttr::from_name(function.sym_name(builder));
        Self::build(builder, callee, arguments, function.signature(builder).results())
    }
}

impl<'c> Call<'c> for CallOp<'c> {
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c> {
        Callee::Symbol(self.callee(ir).into())
    }
}

impl<'c> SymbolUser<'c> for CallOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let function = find_function(ir, symbols, *self, self.callee(ir))?;
        let (name, signature) = (function.sym_name(ir), function.signature(ir));
        expect_types("passes", self.arguments(ir), name, signature.inputs())?;
        expect_types("has the results", self.outputs(ir), name, signature.results())
    }
}

/// Calls a function that is a value.
#[op(
    format = "$callee `(` $arguments `)` attr-dict `:` type($callee)",
    interfaces(Call),
    patterns(call_known_function)
)]
pub struct CallIndirectOp<'c> {
    /// The function.
    callee: Operand<FunctionType<'c>>,
    /// Its arguments.
    #[field(inputs_of = callee)]
    arguments: Vec<Operand>,
    /// A dictionary for each argument.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    arg_attrs: Option<ArrayAttr<'c>>,
    /// A dictionary for each result.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    res_attrs: Option<ArrayAttr<'c>>,
    /// Its results.
    #[field(results_of = callee)]
    outputs: Vec<Output>,
}

impl<'c> Call<'c> for CallIndirectOp<'c> {
    fn call_target(self, ir: &Ir<'c>) -> Callee<'c> {
        Callee::Value(self.callee(ir))
    }

    fn call_arguments<'a>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        self.arguments(ir)
    }
}

rules! {
    call_known_function:
        CallIndirectOp(const callee @ FlatSymbolRefAttr, arguments) { arg_attrs, res_attrs }
        => CallOp(arguments) { callee, arg_attrs, res_attrs };
}

/// A function as a value.
#[op(
    format = "attr-dict $value `:` type($function)",
    traits(Pure, ConstantLike),
    interfaces(SymbolUser, AsmNames)
)]
pub struct ConstantOp<'c> {
    /// The function's name.
    value: FlatSymbolRefAttr<'c>,
    /// The function.
    function: Output<FunctionType<'c>>,
}

impl<'c> SymbolUser<'c> for ConstantOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        let (name, ty) = (self.value(ir), self.function(ir).ty(ir));
        let signature = find_function(ir, symbols, *self, name)?.signature(ir);
        ensure!(ty == signature, "has type `{ty}`, but {name} has type `{signature}`");
        Ok(())
    }
}

impl<'c> AsmNames<'c> for ConstantOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.function(ir), "f");
    }
}
