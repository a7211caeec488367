//! The loops whose iterations run one after another.

use super::canonicalize::*;
use super::syntax::{Assignments, parse_body, print_assignments, print_body};
use super::{YieldOp, ends_in, expect_arguments, is_number, trips, yielded};
use dialekt::prelude::*;
use std::ops::Range;

/// Counts from a lower bound up to an upper bound, which is left out, and carries values from each
/// iteration to the next.
#[op(
    syntax,
    traits(AutomaticAllocationScope, ImplicitTerminator<YieldOp<'c>>, RecursiveMemoryEffects, RecursivelySpeculatable),
    interfaces(RegionBranch, LoopLike, ConditionallySpeculatable),
    patterns(remove_trivial_loop, simplify_region_inputs),
    verify
)]
pub struct ForOp<'c> {
    /// The first value of the induction variable.
    lower_bound: Operand<SignlessIntegerOrIndex>,
    /// Where it stops.
    #[field(same_as = lower_bound)]
    upper_bound: Operand<SignlessIntegerOrIndex>,
    /// What is added after each iteration. Unless it is positive, the loop makes no trips.
    #[field(same_as = lower_bound)]
    step: Operand<SignlessIntegerOrIndex>,
    /// The carried values before the first iteration.
    inits: Vec<Operand>,
    /// Whether the bounds and the step are unsigned.
    #[field(flag, name = "unsignedCmp")]
    is_unsigned: bool,
    /// The carried values after the last iteration.
    #[field(same_as = inits)]
    outputs: Vec<Output>,
    /// One iteration. It gets the induction variable and the carried values, and yields the next ones.
    #[field(blocks = 1, arguments = |op, ir| op.body_types(ir))]
    body: Region,
}

impl<'c> ForOp<'c> {
    /// Makes a signed loop. The closure gets the induction variable and the carried values, and
    /// returns the next ones.
    pub fn with_body(
        builder: &mut Builder<'_, 'c>,
        lower_bound: Value,
        upper_bound: Value,
        step: Value,
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'_, 'c>, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let op = Self::build(builder, lower_bound, upper_bound, step, inits);
        op.build_body(builder, |builder, arguments| {
            let next = body(builder, arguments[0], &arguments[1..]);
            YieldOp::build(builder, &next);
        })
    }

    /// The body's first argument.
    pub fn induction_variable(self, ir: &Ir<'c>) -> Value {
        self.body(ir).arguments(ir).at(0)
    }

    /// Its bounds and step.
    pub fn range(self, ir: &Ir<'c>) -> LoopRange {
        LoopRange::new(self.lower_bound(ir), self.upper_bound(ir), self.step(ir))
    }

    fn body_types(self, ir: &Ir<'c>) -> Vec<Type<'c>> {
        [self.lower_bound(ir).ty(ir)].into_iter().chain(self.inits(ir).types()).collect()
    }
}

impl<'c> VerifyOp<'c> for ForOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        expect_arguments(ir, self.body(ir), &self.body_types(ir))
    }
}

impl<'c> RegionBranch<'c> for ForOp<'c> {
    fn entry_targets(self, ir: &Ir<'c>) -> Vec<RegionTarget> {
        vec![RegionTarget::Region(self.body(ir)), RegionTarget::Exit]
    }

    fn targets_after(self, ir: &Ir<'c>, _: Region) -> Vec<RegionTarget> {
        self.entry_targets(ir)
    }

    fn entry_operands(self, ir: &Ir<'c>) -> Range<usize> {
        3..self.operands(ir).len()
    }

    fn target_inputs<'a>(self, ir: &'a Ir<'c>, target: RegionTarget) -> Values<'a, 'c> {
        match target {
            RegionTarget::Region(body) => body.arguments(ir).slice(1..),
            RegionTarget::Exit => self.outputs(ir),
        }
    }
}

impl<'c> LoopLike<'c> for ForOp<'c> {
    fn ranges(self, ir: &Ir<'c>) -> Vec<LoopRange> {
        vec![self.range(ir)]
    }

    fn initial_values(self, ir: &Ir<'c>) -> Vec<Value> {
        self.inits(ir).collect()
    }

    fn yielded_values(self, ir: &Ir<'c>) -> Option<Vec<Value>> {
        Some(yielded(ir, self.body(ir)))
    }

    fn trip_count(self, ir: &Ir<'c>) -> Option<u64> {
        trips::trip_count(ir, self.range(ir), !self.is_unsigned(ir))
    }

    fn always_ends(self, _: &Ir<'c>) -> bool {
        true
    }
}

impl<'c> ConditionallySpeculatable<'c> for ForOp<'c> {
    /// Any bound but a constant may be poison.
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        self.operands(ir).slice(..3).all(|bound| is_number(ir, bound))
    }
}

impl<'c> OpSyntax<'c> for ForOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        if parser.eat("unsigned") {
            op.set("unsignedCmp", UnitAttr::get(parser.context()));
        }
        let variable = parser.argument_name()?;
        let mut after = |keyword| parser.expect(keyword).and_then(|()| parser.operand());
        let range = [after("=")?, after("to")?, after("step")?];
        let has_carried = parser.eat("iter_args");
        let carried = if has_carried { Assignments::parse(parser)? } else { Default::default() };
        let mark = parser.mark();
        let types = match has_carried {
            true if !parser.at("->") => return Err(parser.expected("`->`")),
            true => parser.arrow_types()?,
            false => Vec::new(),
        };
        let ty =
            if parser.eat(":") { parser.ty()? } else { IndexType::get(parser.context()).into() };
        parser.resolve_all(&range, &[ty; 3], &mut op.operands)?;
        let mut arguments = carried.resolve(parser, op, (mark, &types))?;
        arguments.insert(0, Argument::new(variable, ty));
        op.types.extend(types);
        parse_body(parser, op, &arguments)
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        let (variable, inits) = (self.induction_variable(ir), self.inits(ir));
        printer.text(if self.is_unsigned(ir) { " unsigned " } else { " " }).value(variable);
        printer.text(" = ").value(self.lower_bound(ir)).text(" to ").value(self.upper_bound(ir));
        printer.text(" step ").value(self.step(ir));
        let carried = self.body(ir).arguments(ir).slice(1..);
        print_assignments(printer, " iter_args", carried, inits.clone());
        if !inits.is_empty() {
            printer.text(" -> (").types(inits.types()).text(")");
        }
        if !variable.ty(ir).is_index() {
            printer.text("  : ").ty(variable.ty(ir));
        }
        print_body(printer, self.body(ir), false);
        printer.attributes(self, &["unsignedCmp"]);
    }
}

/// Runs two regions in turn, until the first one's [`ConditionOp`] says to stop.
#[op(
    syntax,
    traits(SingleBlock, RecursiveMemoryEffects),
    interfaces(RegionBranch, LoopLike),
    patterns(
        assume_condition,
        assume_comparison,
        align_arguments,
        sink_conditional,
        simplify_region_inputs
    ),
    verify
)]
pub struct WhileOp<'c> {
    /// The arguments of `before` in the first iteration.
    inits: Vec<Operand>,
    /// What the condition passes on when it stops the loop.
    outputs: Vec<Output>,
    /// What runs first. It ends in a [`ConditionOp`].
    #[field(blocks = 1, arguments = |op, ir| op.inits(ir).types().collect())]
    before: Region,
    /// What runs while the condition holds. It yields the next arguments of `before`.
    #[field(blocks = 1, arguments = |op, ir| op.outputs(ir).types().collect())]
    after: Region,
}

impl<'c> WhileOp<'c> {
    /// The terminator of `before`.
    pub fn condition_op(self, ir: &Ir<'c>) -> ConditionOp<'c> {
        super::terminator_of(ir, self.before(ir)).cast(ir)
    }
}

impl<'c> VerifyOp<'c> for WhileOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let decides = ends_in::<ConditionOp>(ir, self.before(ir));
        ensure!(decides, "expects its first region to end with 'scf.condition'");
        let yields = ends_in::<YieldOp>(ir, self.after(ir));
        ensure!(yields, "expects its second region to end with 'scf.yield'");
        Ok(())
    }
}

impl<'c> RegionBranch<'c> for WhileOp<'c> {
    fn entry_targets(self, ir: &Ir<'c>) -> Vec<RegionTarget> {
        vec![RegionTarget::Region(self.before(ir))]
    }

    fn targets_after(self, ir: &Ir<'c>, region: Region) -> Vec<RegionTarget> {
        match region == self.before(ir) {
            true => vec![RegionTarget::Exit, RegionTarget::Region(self.after(ir))],
            false => self.entry_targets(ir),
        }
    }

    fn entry_operands(self, ir: &Ir<'c>) -> Range<usize> {
        0..self.inits(ir).len()
    }
}

impl<'c> LoopLike<'c> for WhileOp<'c> {
    fn initial_values(self, ir: &Ir<'c>) -> Vec<Value> {
        self.inits(ir).collect()
    }

    fn yielded_values(self, ir: &Ir<'c>) -> Option<Vec<Value>> {
        Some(yielded(ir, self.after(ir)))
    }

    fn always_ends(self, ir: &Ir<'c>) -> bool {
        let condition = self.condition_op(ir).condition(ir).constant(ir);
        condition.map(BoolAttr::value) == Some(false) || trips::counts_to_a_limit(ir, self)
    }
}

impl<'c> OpSyntax<'c> for WhileOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let carried = if parser.at("(") { Assignments::parse(parser)? } else { Default::default() };
        parser.expect(":")?;
        let (mark, signature) = (parser.mark(), parser.parse::<FunctionType>()?);
        let arguments = carried.resolve(parser, op, (mark, signature.inputs()))?;
        op.types.extend_from_slice(signature.results());
        op.regions.push(parser.region(&arguments)?);
        parser.expect("do")?;
        op.regions.push(parser.region(&[])?);
        parser.attributes_with_keyword(op)
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        print_assignments(printer, " ", self.before(ir).arguments(ir), self.inits(ir));
        print_body(printer.text(" : ").functional_type(*self), self.before(ir), true);
        printer.text(" do ").region(self.after(ir), RegionStyle::FULL);
        printer.attributes_with_keyword(self, &[]);
    }
}

/// Ends the first region of a [`WhileOp`], and decides whether the loop goes on.
#[op(
    format = "`(` $condition `)` attr-dict ($values^ `:` type($values))?",
    traits(Pure, Terminator, HasParent<WhileOp<'c>>),
    interfaces(RegionTerminator)
)]
pub struct ConditionOp<'c> {
    /// Whether the loop goes on.
    condition: Operand<I1>,
    /// The arguments of the second region if it does, and the loop's results if not.
    values: Vec<Operand>,
}

impl<'c> RegionTerminator<'c> for ConditionOp<'c> {
    fn forwarded_operands(self, ir: &Ir<'c>) -> Range<usize> {
        1..self.operands(ir).len()
    }

    fn taken_target(
        self,
        ir: &Ir<'c>,
        constants: &[Option<Attribute<'c>>],
    ) -> Option<RegionTarget> {
        Some(match constants[0]?.dyn_cast::<IntegerAttr>()?.is_zero() {
            true => RegionTarget::Exit,
            false => RegionTarget::Region(self.parent(ir)?.region(ir, 1)),
        })
    }
}
