//! `scf.forall` and its terminator.

use super::canonicalize::*;
use super::syntax::{Assignments, parse_body, parse_index_argument, print_assignments, print_body};
use super::{expect_arguments, terminator_of, trips};
use dialekt::prelude::*;

/// An attribute that ties a dimension of a [`ForallOp`] to a unit of hardware.
#[interface(attr)]
pub trait DeviceMapping<'c> {}

/// An op that may stand in an [`InParallelOp`]: it writes a part of a shared tensor.
#[interface(op)]
pub trait ParallelCombining<'c> {
    /// The argument of the loop's body that it writes to.
    fn destination(self, ir: &Ir<'c>) -> Value;
}

/// Runs its body for each point of a grid, in any order or at once. Each run may fill a part of
/// the shared tensors, which become the results.
///
/// Each list of fixed numbers has [`DYNAMIC`] where the next of its operands stands instead.
/// [`over`](Self::over) and [`ranges`](LoopLike::ranges) hide that.
#[op(
    syntax,
    build = build_from_lists,
    traits(ImplicitTerminator<InParallelOp<'c>>, RecursiveMemoryEffects),
    interfaces(RegionBranch, LoopLike),
    patterns(absorb_constant_bounds, unshare_unwritten, shrink_forall),
    verify
)]
pub struct ForallOp<'c> {
    /// The lower bounds that are not fixed.
    dynamic_lower_bounds: Vec<Operand<Index>>,
    /// The upper bounds that are not fixed.
    dynamic_upper_bounds: Vec<Operand<Index>>,
    /// The steps that are not fixed.
    dynamic_steps: Vec<Operand<Index>>,
    /// The first index of each dimension.
    #[field(name = "staticLowerBound")]
    static_lower_bounds: &'c [i64],
    /// The end of each, which is left out.
    #[field(name = "staticUpperBound")]
    static_upper_bounds: &'c [i64],
    /// The step of each. Unless all are positive, the grid has no points.
    #[field(name = "staticStep")]
    static_steps: &'c [i64],
    /// The shared tensors before the loop.
    shared_outs: Vec<Operand<RankedTensorType<'c>>>,
    /// The unit of hardware for each dimension. An unregistered attribute may be one.
    #[field(constraint = ArrayOf<AnyOf<(AnyDeviceMapping<'c>, OpaqueAttr<'c>)>>)]
    mapping: Option<ArrayAttr<'c>>,
    /// The shared tensors after the loop.
    #[field(same_as = shared_outs)]
    outputs: Vec<Output>,
    /// What runs for each point. It gets the indices and the shared tensors.
    #[field(blocks = 1, arguments = |op, ir| op.body_types(ir))]
    body: Region,
}

/// Parts a list into its operands and its fixed numbers.
fn separate(ctx: &Context, bounds: impl Iterator<Item = LoopBound>) -> (Vec<Value>, &[i64]) {
    let mut values = Vec::new();
    let number = |bound| match bound {
        LoopBound::Fixed(number) => number,
        LoopBound::Value(value) => {
            values.push(value);
            DYNAMIC
        }
    };
    let numbers: Vec<i64> = bounds.map(number).collect();
    (values, DenseI64ArrayAttr::get(ctx, &numbers).values())
}

impl<'c> ForallOp<'c> {
    /// Makes a loop over a grid, without a body, which [`build_body`](Self::build_body) gives it.
    pub fn over(
        builder: &mut Builder<'_, 'c>,
        ranges: &[LoopRange],
        shared_outs: &[Value],
    ) -> Self {
        let ctx = builder.context();
        let lower = separate(ctx, ranges.iter().map(|range| range.lower));
        let upper = separate(ctx, ranges.iter().map(|range| range.upper));
        let steps = separate(ctx, ranges.iter().map(|range| range.step));
        let (operands, numbers) = ([&lower.0, &upper.0, &steps.0], [lower.1, upper.1, steps.1]);
        let ([a, b, c], [lower, upper, steps]) = (operands, numbers);
        Self::build_from_lists(builder, a, b, c, lower, upper, steps, shared_outs)
    }

    /// The number of dimensions.
    pub fn rank(self, ir: &Ir<'c>) -> usize {
        self.static_steps(ir).len()
    }

    /// The terminator of the body.
    pub fn in_parallel_op(self, ir: &Ir<'c>) -> InParallelOp<'c> {
        terminator_of(ir, self.body(ir)).cast(ir)
    }

    fn body_types(self, ir: &Ir<'c>) -> Vec<Type<'c>> {
        let indices = std::iter::repeat_n(IndexType::get(ir.context()).into(), self.rank(ir));
        indices.chain(self.shared_outs(ir).types()).collect()
    }

    fn lists<'a>(self, ir: &'a Ir<'c>) -> [(&'c [i64], Values<'a, 'c>); 3] {
        [
            (self.static_lower_bounds(ir), self.dynamic_lower_bounds(ir)),
            (self.static_upper_bounds(ir), self.dynamic_upper_bounds(ir)),
            (self.static_steps(ir), self.dynamic_steps(ir)),
        ]
    }
}

impl<'c> VerifyOp<'c> for ForallOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let rank = self.rank(ir);
        for (noun, (numbers, values)) in
            ["lower bounds", "upper bounds", "steps"].into_iter().zip(self.lists(ir))
        {
            ensure!(numbers.len() == rank, "has {rank} steps, but {} {noun}", numbers.len());
            let (open, given) = (numbers.iter().filter(|&&n| n == DYNAMIC).count(), values.len());
            ensure!(open == given, "has {open} dynamic {noun}, but {given} operands for them");
        }
        let mapping = self.mapping(ir).map_or(&[][..], ArrayAttr::values);
        let mapped = mapping.len();
        // One unregistered attribute may be a mask, which picks units and maps no dimension.
        let has_mask = mapped == rank + 1 && mapping.iter().any(|attr| attr.isa::<OpaqueAttr>());
        ensure!(
            mapped == 0 || mapped == rank || has_mask,
            "has {rank} dimensions, but maps {mapped}"
        );
        expect_arguments(ir, self.body(ir), &self.body_types(ir))
    }
}

/// The results are put together by the terminator, so no edge passes values.
impl<'c> RegionBranch<'c> for ForallOp<'c> {
    fn entry_targets(self, ir: &Ir<'c>) -> Vec<RegionTarget> {
        vec![RegionTarget::Region(self.body(ir)), RegionTarget::Exit]
    }

    fn target_inputs<'a>(self, ir: &'a Ir<'c>, _: RegionTarget) -> Values<'a, 'c> {
        self.outputs(ir).slice(..0)
    }
}

impl<'c> LoopLike<'c> for ForallOp<'c> {
    fn ranges(self, ir: &Ir<'c>) -> Vec<LoopRange> {
        let [lower, upper, steps] = self.lists(ir).map(|(numbers, mut values)| {
            numbers.iter().filter_map(move |&number| match number {
                DYNAMIC => values.next().map(LoopBound::Value),
                _ => Some(LoopBound::Fixed(number)),
            })
        });
        let ranges = lower.zip(upper).zip(steps);
        ranges.map(|((lower, upper), step)| LoopRange { lower, upper, step }).collect()
    }

    fn initial_values(self, ir: &Ir<'c>) -> Vec<Value> {
        self.shared_outs(ir).collect()
    }

    fn trip_count(self, ir: &Ir<'c>) -> Option<u64> {
        trips::grid_trip_count(ir, &self.ranges(ir))
    }

    fn always_ends(self, _: &Ir<'c>) -> bool {
        true
    }
}

/// `(1, %n, ...)`, with a bound for each of `rank` indices.
fn parse_bounds(parser: &mut OpParser<'_, '_>, rank: usize) -> Result<Vec<LoopBound>> {
    let (mark, index) = (parser.mark(), IndexType::get(parser.context()));
    let bounds = parser.list("(", ")", |parser| match parser.peek() {
        TokenKind::PercentId => {
            parser.operand().and_then(|name| parser.resolve(name, index)).map(LoopBound::Value)
        }
        _ => parser.integer().map(LoopBound::Fixed),
    })?;
    if bounds.len() != rank {
        return Err(
            parser.error_at(mark, format_args!("expected {rank} bounds, one for each index"))
        );
    }
    Ok(bounds)
}

impl<'c> OpSyntax<'c> for ForallOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let mut arguments = parser.list("(", ")", parse_index_argument)?;
        let (rank, is_short) = (arguments.len(), parser.at("in"));
        let mut after = |keyword| parser.expect(keyword).and_then(|()| parse_bounds(parser, rank));
        let lists = match is_short {
            true => [vec![0.into(); rank], after("in")?, vec![1.into(); rank]],
            false => [after("=")?, after("to")?, after("step")?],
        };
        let mut sizes = Vec::new();
        for (name, list) in ["staticLowerBound", "staticUpperBound", "staticStep"].iter().zip(lists)
        {
            let (values, numbers) = separate(parser.context(), list.into_iter());
            sizes.push(values.len());
            op.set(name, numbers).operands.extend(values);
        }
        if parser.eat("shared_outs") {
            let shared =
                if parser.at("(") { Assignments::parse(parser)? } else { Default::default() };
            let (mark, types) = (parser.mark(), parser.arrow_types()?);
            arguments.extend(shared.resolve(parser, op, (mark, &types))?);
            op.types.extend(types);
        }
        sizes.push(op.types.len());
        op.set_operand_segments(&sizes);
        parse_body(parser, op, &arguments)
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        let (ranges, arguments) = (self.ranges(ir), self.body(ir).arguments(ir));
        printer.text(" (").values(arguments.slice(..ranges.len())).text(")");
        let mut list = |opening: &str, pick: fn(&LoopRange) -> LoopBound| {
            printer.text(opening).comma_separated(&ranges, |printer, range| match pick(range) {
                LoopBound::Fixed(number) => _ = printer.print(number),
                LoopBound::Value(value) => _ = printer.value(value),
            });
            printer.text(")");
        };
        let counts_from_zero = |range: &LoopRange| {
            range.lower.as_i64(ir) == Some(0) && range.step.as_i64(ir) == Some(1)
        };
        if ranges.iter().all(counts_from_zero) {
            list(" in (", |range| range.upper);
        } else {
            list(" = (", |range| range.lower);
            list(" to (", |range| range.upper);
            list(" step (", |range| range.step);
        }
        let shared = self.shared_outs(ir);
        print_assignments(printer, " shared_outs", arguments.slice(ranges.len()..), shared.clone());
        if !shared.is_empty() {
            printer.text(" -> (").types(shared.types()).text(")");
        }
        print_body(printer, self.body(ir), !shared.is_empty());
        printer.attributes(self, &["staticLowerBound", "staticUpperBound", "staticStep"]);
    }
}

/// Ends the body of a [`ForallOp`], and holds the ops that fill its shared tensors.
#[op(
    mnemonic = "forall.in_parallel",
    format = "custom<Updates>($updates) attr-dict",
    traits(Terminator, HasParent<ForallOp<'c>>, NoTerminator, NoRegionArguments, GraphRegions),
    interfaces(MemoryEffects),
    verify
)]
pub struct InParallelOp<'c> {
    /// The [`ParallelCombining`] ops, and unregistered ones, which may be such.
    #[field(blocks = 1)]
    updates: Region,
}

impl<'c> InParallelOp<'c> {
    /// Whether it holds any op.
    pub fn has_updates(self, ir: &Ir<'c>) -> bool {
        self.updates(ir).ops(ir).next().is_some()
    }
}

/// A [`ParallelCombining`] op only fills a tensor, but an unregistered one may do anything.
impl<'c> MemoryEffects<'c> for InParallelOp<'c> {
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>) {
        if self.updates(ir).ops(ir).any(|op| !op.name(ir).is_registered()) {
            let kinds = [EffectKind::Read, EffectKind::Write, EffectKind::Free];
            effects.extend(kinds.map(|kind| Effect { kind, on: None }));
        }
    }
}

impl<'c> VerifyOp<'c> for InParallelOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let forall = self.enclosing::<ForallOp>(ir).expect("the parent has been checked");
        let (body, rank) = (forall.body(ir).entry(ir), forall.rank(ir));
        for op in self.updates(ir).ops(ir).filter(|op| op.name(ir).is_registered()) {
            let Some(update) = op.dyn_cast::<AnyParallelCombining>(ir) else {
                bail!("holds '{}', which does not combine in parallel", op.name(ir));
            };
            let is_shared = matches!(update.destination(ir).definition(ir),
                Definition::Argument(block, index) if Some(block) == body && index >= rank);
            ensure!(is_shared, "holds '{}', which writes to no shared tensor", op.name(ir));
        }
        Ok(())
    }
}

/// A region in which `{}` is an empty block.
fn parse_updates(parser: &mut OpParser<'_, '_>) -> Result<Region> {
    let (region, ir) = (parser.region(&[])?, parser.ir());
    if region.is_empty(ir) {
        ir.builder(InsertPoint::Detached).append_block(region, &[]);
    }
    Ok(region)
}

fn print_updates(printer: &mut OpPrinter<'_, '_>, region: Region) {
    printer.region(region, RegionStyle::FULL);
}
