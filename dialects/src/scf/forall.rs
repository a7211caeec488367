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
#[op(
    syntax,
    traits(AutomaticAllocationScope, ImplicitTerminator<InParallelOp<'c>>, RecursiveMemoryEffects),
    interfaces(RegionBranch, LoopLike),
    patterns(absorb_constant_bounds, unshare_unwritten, shrink_forall),
    verify
)]
pub struct ForallOp<'c> {
    /// The first index of each dimension.
    #[field(name = "staticLowerBound")]
    lower_bounds: DynamicIndexList,
    /// The end of each, which is left out.
    #[field(name = "staticUpperBound")]
    upper_bounds: DynamicIndexList,
    /// The step of each. Unless all are positive, the grid has no points.
    #[field(name = "staticStep")]
    steps: DynamicIndexList,
    /// The shared tensors before the loop.
    shared_outs: Vec<Operand<RankedTensorType<'c>>>,
    /// The unit of hardware for each dimension. An unregistered attribute may be one.
    #[field(constraint = ArrayOf<MightBe<AnyDeviceMapping<'c>>>)]
    mapping: Option<ArrayAttr<'c>>,
    /// The shared tensors after the loop.
    #[field(same_as = shared_outs)]
    outputs: Vec<Output>,
    /// What runs for each point. It gets the indices and the shared tensors.
    #[field(blocks = 1, arguments = |op, ir| op.body_types(ir))]
    body: Region,
}

fn to_index(bound: LoopBound) -> MixedIndex {
    match bound {
        LoopBound::Fixed(number) => number.into(),
        LoopBound::Value(value) => value.into(),
    }
}

fn to_bound(index: MixedIndex) -> LoopBound {
    match index {
        MixedIndex::Static(number) => number.into(),
        MixedIndex::Dynamic(value) => value.into(),
    }
}

impl<'c> ForallOp<'c> {
    /// Makes a loop over a grid, without a body, which [`build_body`](Self::build_body) gives it.
    pub fn over(
        builder: &mut Builder<'_, 'c>,
        ranges: &[LoopRange],
        shared_outs: &[Value],
    ) -> Self {
        let list = |pick: fn(&LoopRange) -> LoopBound| -> Vec<MixedIndex> {
            ranges.iter().map(pick).map(to_index).collect()
        };
        let (lower, upper, steps) = (list(|r| r.lower), list(|r| r.upper), list(|r| r.step));
        Self::build(builder, &lower, &upper, &steps, shared_outs)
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
}

impl<'c> VerifyOp<'c> for ForallOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let rank = self.rank(ir);
        let (lower, upper) = (self.static_lower_bounds(ir), self.static_upper_bounds(ir));
        for (noun, bounds) in [("lower", lower), ("upper", upper)] {
            ensure!(bounds.len() == rank, "has {rank} steps, but {} {noun} bounds", bounds.len());
        }
        let mapping = self.mapping(ir).map_or(&[][..], ArrayAttr::values);
        let mapped = mapping.len();
        // One unregistered attribute may be a mask, which picks units and maps no dimension.
        let has_mask = mapped == rank + 1 && mapping.iter().any(|attr| attr.is_unregistered());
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
        let [lower, upper, steps] = [self.lower_bounds(ir), self.upper_bounds(ir), self.steps(ir)]
            .map(|list| list.into_iter().map(to_bound));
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
fn parse_bounds(parser: &mut OpParser<'_, '_>, rank: usize) -> Result<(Vec<ValueName>, Vec<i64>)> {
    let (mark, (names, numbers)) = (parser.mark(), parser.index_list("(", ")")?);
    if numbers.len() != rank {
        let message = format_args!("expected {rank} bounds, one for each index");
        return Err(parser.error_at(mark, message));
    }
    Ok((names, numbers))
}

/// The attributes that the syntax shows as bounds and steps.
const LISTS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

impl<'c> OpSyntax<'c> for ForallOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let mut arguments = parser.list("(", ")", parse_index_argument)?;
        let (rank, is_short) = (arguments.len(), parser.at("in"));
        let mut after = |keyword| parser.expect(keyword).and_then(|()| parse_bounds(parser, rank));
        let lists = match is_short {
            true => [(vec![], vec![0; rank]), after("in")?, (vec![], vec![1; rank])],
            false => [after("=")?, after("to")?, after("step")?],
        };
        let (mut sizes, index) = (Vec::new(), Index::build(parser.context()));
        for (name, (names, numbers)) in LISTS.into_iter().zip(lists) {
            sizes.push(names.len());
            parser.resolve_all(&names, &vec![index; names.len()], &mut op.operands)?;
            op.set(name, DenseI64ArrayAttr::get(parser.context(), &numbers));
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
        let lists = [
            (" = (", self.dynamic_lower_bounds(ir), self.static_lower_bounds(ir)),
            (" to (", self.dynamic_upper_bounds(ir), self.static_upper_bounds(ir)),
            (" step (", self.dynamic_steps(ir), self.static_steps(ir)),
        ];
        let counts_from_zero = |range: &LoopRange| {
            range.lower.as_i64(ir) == Some(0) && range.step.as_i64(ir) == Some(1)
        };
        if ranges.iter().all(counts_from_zero) {
            printer.index_list(
                " in (",
                ")",
                self.dynamic_upper_bounds(ir),
                self.static_upper_bounds(ir),
            );
        } else {
            for (opening, values, numbers) in lists {
                printer.index_list(opening, ")", values, numbers);
            }
        }
        let shared = self.shared_outs(ir);
        print_assignments(printer, " shared_outs", arguments.slice(ranges.len()..), shared.clone());
        if !shared.is_empty() {
            printer.text(" -> (").types(shared.types()).text(")");
        }
        print_body(printer, self.body(ir), !shared.is_empty());
        printer.attributes(self, &LISTS);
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
