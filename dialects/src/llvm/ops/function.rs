//! `llvm.func`.

use super::globals::{parse_comdat, print_comdat, verify_comdat};
use super::shapes::WithParameterAttrs;
use crate::llvm::syntax::{parse_keyword, parse_unless_zero, print_unless_zero};
use crate::llvm::*;
use dialekt::prelude::*;
use std::collections::HashSet;

/// A function. Without a body it declares one that the linker provides.
#[op(
    shape = WithParameterAttrs,
    syntax,
    traits(IsolatedFromAbove, Symbol, AutomaticAllocationScope),
    interfaces(FunctionLike, Callable, SymbolUser),
    verify
)]
pub struct FuncOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its signature.
    function_type: FuncType<'c>,
    /// Its visibility to MLIR's passes, which is `public` by default.
    sym_visibility: Option<StringAttr<'c>>,
    /// How it combines with others of its name.
    #[field(default = Linkage::External)]
    linkage: Linkage,
    /// Who sees it from outside its shared object.
    #[field(default = Visibility::Default, name = "visibility_")]
    visibility: Visibility,
    /// Where its address has no meaning.
    unnamed_addr: Option<UnnamedAddr>,
    /// Whether it is in the same shared object as its users.
    #[field(flag)]
    dso_local: bool,
    /// The [`ComdatSelectorOp`] of its group of sections.
    comdat: Option<SymbolRefAttr<'c>>,
    /// The section that it goes into.
    section: Option<StringAttr<'c>>,
    /// The alignment of its code, in bytes.
    alignment: Option<u64>,
    /// Its calling convention.
    #[field(default = CConv::C, name = "CConv")]
    cconv: CConv,
    /// The function that decides which exceptions it catches.
    personality: Option<FlatSymbolRefAttr<'c>>,
    /// The name of its strategy for garbage collection.
    #[field(name = "garbageCollector")]
    garbage_collector: Option<StringAttr<'c>>,
    /// LLVM's other attributes: each is a name, or an array of a name and a value.
    passthrough: Option<ArrayAttr<'c>>,
    /// How often a profile saw it called.
    function_entry_count: Option<u64>,
    /// What it may do to memory.
    memory_effects: Option<MemoryEffectsAttr<'c>>,
    /// Whether the threads of a group must call it together.
    #[field(flag)]
    convergent: bool,
    /// Whether it never throws.
    #[field(flag)]
    no_unwind: bool,
    /// Whether it always returns.
    #[field(flag)]
    will_return: bool,
    /// Keeps calls of it from being inlined.
    #[field(flag)]
    no_inline: bool,
    /// Asks for calls of it to be inlined.
    #[field(flag)]
    always_inline: bool,
    /// Suggests that they be inlined.
    #[field(flag)]
    inline_hint: bool,
    /// Keeps LLVM from optimising it.
    #[field(flag)]
    optimize_none: bool,
    /// Whether it keeps a frame pointer.
    frame_pointer: Option<FramePointerKind>,
    /// Where its frame can be unwound.
    uwtable_kind: Option<UnwindTableKind>,
    /// A function that is called when it starts.
    instrument_function_entry: Option<StringAttr<'c>>,
    /// A function that is called when it returns.
    instrument_function_exit: Option<StringAttr<'c>>,
    /// The processor whose instructions it may use.
    target_cpu: Option<StringAttr<'c>>,
    /// The processor that it should be fastest on.
    tune_cpu: Option<StringAttr<'c>>,
    /// The features that it may use, or must not.
    target_features: Option<TargetFeaturesAttr<'c>>,
    /// The bits of the vectors that its loops should use.
    prefer_vector_width: Option<StringAttr<'c>>,
    /// The range of the factor in the size of scalable vectors.
    vscale_range: Option<VScaleRangeAttr<'c>>,
    /// Which divisions and roots may be estimated.
    reciprocal_estimates: Option<StringAttr<'c>>,
    /// Whether no float is infinite.
    no_infs_fp_math: Option<bool>,
    /// Whether no float is NaN.
    no_nans_fp_math: Option<bool>,
    /// Whether the sign of a zero does not matter.
    no_signed_zeros_fp_math: Option<bool>,
    /// What happens to subnormal floats.
    denormal_fp_math: Option<StringAttr<'c>>,
    /// What happens to those of type `f32`.
    denormal_fp_math_f32: Option<StringAttr<'c>>,
    /// When a product and a sum may be rounded once.
    fp_contract: Option<StringAttr<'c>>,
    /// Whether it is called in Arm's streaming mode.
    #[field(flag)]
    arm_streaming: bool,
    /// Whether it switches to that mode itself.
    #[field(flag)]
    arm_locally_streaming: bool,
    /// Whether it works in both modes.
    #[field(flag)]
    arm_streaming_compatible: bool,
    /// Whether it has a matrix register ZA of its own.
    #[field(flag)]
    arm_new_za: bool,
    /// Whether it reads its caller's ZA.
    #[field(flag)]
    arm_in_za: bool,
    /// Whether it writes that.
    #[field(flag)]
    arm_out_za: bool,
    /// Whether it does both.
    #[field(flag)]
    arm_inout_za: bool,
    /// Whether it leaves that as it is.
    #[field(flag)]
    arm_preserves_za: bool,
    /// The type that an OpenCL kernel mostly computes in.
    vec_type_hint: Option<VecTypeHintAttr<'c>>,
    /// The likely size of its workgroups.
    work_group_size_hint: Option<&'c [i32]>,
    /// The size that they must have.
    reqd_work_group_size: Option<&'c [i32]>,
    /// The size that their subgroups must have.
    intel_reqd_sub_group_size: Option<i32>,
    /// What it does.
    #[field(arguments = |op, ir| op.function_type(ir).inputs().to_vec())]
    body: Region,
}

impl<'c> FuncOp<'c> {
    /// Makes a function without a body, which [`build_body`](Self::build_body) gives it. From inside
    /// another function, it is put in front of that one.
    pub fn named(builder: &mut Builder<'_, 'c>, name: &str, signature: FuncType<'c>) -> Self {
        let name = StringAttr::get(builder.context(), name);
        Self::build(&mut super::globals::among_symbols(builder), name, signature)
    }

    /// An attribute of one argument, such as `llvm.byval`.
    pub fn parameter_attr(self, ir: &Ir<'c>, index: usize, name: &str) -> Option<Attribute<'c>> {
        self.arg_attrs(ir)?.values().get(index)?.cast::<DictionaryAttr>().lookup(name)
    }

    pub(in crate::llvm) fn has_argument_with(self, ir: &Ir<'c>, names: &[&str]) -> bool {
        let has = |index| names.iter().any(|name| self.parameter_attr(ir, index, name).is_some());
        (0..self.function_type(ir).inputs().len()).any(has)
    }

    /// Whether one of these names is in its `passthrough`.
    pub(in crate::llvm) fn passes_through(self, ir: &Ir<'c>, names: &[&str]) -> bool {
        let given = self.passthrough(ir).into_iter().flatten();
        given
            .filter_map(|attr| attr.dyn_cast().and_then(StringAttr::as_str))
            .any(|name| names.contains(&name))
    }

    /// Its debug info, which its location is fused with.
    pub fn subprogram(self, ir: &Ir<'c>) -> Option<DiSubprogramAttr<'c>> {
        let (mut pending, mut seen) =
            (vec![Entity::from(self.location(ir).to_attr().as_attr())], HashSet::new());
        while let Some(location) = pending.pop() {
            if let Some(found) =
                location.attr_as::<FusedLoc>().and_then(|it| it.metadata()?.dyn_cast())
            {
                return Some(found);
            }
            location.for_each_child(|child| {
                pending.extend(
                    Some(child)
                        .filter(|it| it.attr_as::<LocationAttr>().is_some() && seen.insert(*it)),
                );
            });
        }
        None
    }
}

impl<'c> FunctionLike<'c> for FuncOp<'c> {
    fn signature(self, ir: &Ir<'c>) -> FunctionType<'c> {
        let ty = self.function_type(ir);
        FunctionType::get(ir.context(), ty.inputs(), ty.value_type().as_slice())
    }

    /// # Panics
    /// If the signature has several results, or types that a [`FuncType`] cannot have.
    fn set_signature(self, ir: &mut Ir<'c>, signature: FunctionType<'c>) {
        let is_variadic = self.function_type(ir).is_variadic();
        let ty = func_type(ir.context(), signature.inputs(), signature.results(), is_variadic);
        self.set_function_type(ir, ty.expect("the signature suits 'llvm.func'"));
    }

    fn may_be_public_without_body(self, _: &Ir<'c>) -> bool {
        true
    }
}

impl<'c> Callable<'c> for FuncOp<'c> {
    fn is_transparent(self, ir: &Ir<'c>) -> bool {
        !(self.function_type(ir).is_variadic()
            || self.linkage(ir).is_replaceable()
            || self.passes_through(ir, &["naked"])
            // Such an argument is the address of a copy.
            || self.has_argument_with(ir, &["llvm.byval", "llvm.inalloca", "llvm.preallocated"]))
    }
}

fn func_type<'c>(
    ctx: &'c Context,
    inputs: &[Type<'c>],
    results: &[Type<'c>],
    is_variadic: bool,
) -> Result<FuncType<'c>> {
    ensure!(results.len() <= 1, "a function has at most one result: return a struct");
    let result = results.first().copied().unwrap_or_else(|| VoidType::get(ctx).into());
    FuncType::get_with_checked(result, inputs, is_variadic)
}

fn verify_compatible<'c>(mut types: impl Iterator<Item = Type<'c>>) -> Result {
    match types.find(|&ty| !is_compatible(ty)) {
        Some(ty) => bail!("has `{ty}` in its signature, which is not a type of LLVM IR"),
        None => Ok(()),
    }
}

impl<'c> OpSyntax<'c> for FuncOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let ctx = parser.context();
        op.set("linkage", parse_keyword(parser)?.unwrap_or(Linkage::External));
        op.set("visibility_", parse_unless_zero::<Visibility>(parser)?);
        op.set("unnamed_addr", parse_unless_zero::<UnnamedAddr>(parser)?);
        op.set("CConv", parse_keyword(parser)?.unwrap_or(CConv::C));
        op.set("sym_name", StringAttr::from_bytes(ctx, &parser.symbol_name()?));

        let signature = parser.signature()?;
        verify_compatible(signature.inputs.iter().chain(&signature.results).copied())?;
        op.set(
            "function_type",
            func_type(ctx, &signature.inputs, &signature.results, signature.is_variadic)?,
        );
        for (name, attrs) in
            [("arg_attrs", signature.arg_attrs), ("res_attrs", signature.res_attrs)]
        {
            attrs.into_iter().for_each(|attrs| _ = op.set(name, attrs));
        }
        if parser.eat("vscale_range") {
            let mut end = |before| {
                parser
                    .expect(before)
                    .and_then(|()| parser.integer())
                    .map(|value: i32| value.to_attr(ctx).cast::<IntegerAttr>())
            };
            op.set("vscale_range", VScaleRangeAttr::get(end("(")?, end(",")?));
            parser.expect(")")?;
        }
        parse_comdat(parser, op)?;
        parser.attributes_with_keyword(op)?;
        parser.optional_region(&signature.arguments).map(|body| op.regions.push(body))
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        let (ty, body) = (self.function_type(ir), self.body(ir));
        print_unless_zero(printer, self.linkage(ir));
        print_unless_zero(printer, self.visibility(ir));
        print_unless_zero(printer, self.unnamed_addr(ir).unwrap_or(UnnamedAddr::None));
        print_unless_zero(printer, self.cconv(ir));
        printer.text(" ").symbol_name(self.sym_name(ir).bytes());
        printer.signature_inputs(
            ty.inputs().iter().copied(),
            Some(body),
            self.arg_attrs(ir),
            ty.is_variadic(),
        );
        printer.signature_results(ty.value_type().as_slice(), self.res_attrs(ir));
        if let Some(range) = self.vscale_range(ir) {
            printer.text(" vscale_range(").attr_without_type(range.min_range());
            printer.text(", ").attr_without_type(range.max_range()).text(")");
        }
        print_comdat(printer, self.comdat(ir));
        #[rustfmt::skip]
        printer.attributes_with_keyword(self, &[
            "linkage", "visibility_", "unnamed_addr", "CConv", "sym_name", "function_type",
            "arg_attrs", "res_attrs", "vscale_range", "comdat",
        ]);
        if !body.is_empty(ir) {
            printer.text(" ").region(body, RegionStyle::WITHOUT_ARGUMENTS);
        }
    }
}

impl<'c> VerifyOp<'c> for FuncOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let linkage = self.linkage(ir);
        ensure!(linkage != Linkage::Common, "cannot have `common` linkage");
        if self.is_external(ir) {
            ensure!(
                matches!(linkage, Linkage::External | Linkage::ExternWeak),
                "has no body, so its linkage must be `external` or `extern_weak`, not `{linkage}`"
            );
            return Ok(());
        }
        let no_inline = self.no_inline(ir);
        ensure!(
            !no_inline || !self.always_inline(ir),
            "cannot be both `no_inline` and `always_inline`"
        );
        ensure!(no_inline || !self.optimize_none(ir), "must be `no_inline` to be `optimize_none`");
        verify_compatible(self.function_type(ir).inputs().iter().copied())
    }

    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let (mut exception_type, mut tags) = (None, HashSet::new());
        for op in self.body(ir).descendants(ir) {
            let landed = op.dyn_cast(ir).map(|pad: LandingpadOp| pad.result(ir));
            if let Some(exception) =
                landed.or_else(|| op.dyn_cast(ir).map(|it: ResumeOp| it.value(ir)))
            {
                let ty = exception.ty(ir);
                let first = *exception_type.get_or_insert(ty);
                if ty != first {
                    return Err(op.error(
                        ir,
                        format_args!(
                            "has an exception of type `{ty}`, but the function's are `{first}`"
                        ),
                    ));
                }
            } else if op.dyn_cast(ir).is_some_and(|it: BlockTagOp| !tags.insert(it.tag(ir))) {
                return Err(op.error(ir, "repeats a tag of its function"));
            }
        }
        Ok(())
    }
}

impl<'c> SymbolUser<'c> for FuncOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        verify_comdat(ir, symbols, *self, self.comdat(ir))
    }
}
