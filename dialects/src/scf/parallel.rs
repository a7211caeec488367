//! `scf.parallel` and its reductions.

use super::canonicalize::*;
use super::syntax::{parse_body, parse_index_argument, print_body};
use super::{ends_in, expect_arguments, terminator_of, trips};
use dialekt::op::listed;
use dialekt::prelude::*;
use std::ops::Range;

/// Runs its body for each point of a grid, in any order or at once, and reduces values over them.
#[op(
    syntax,
    traits(AutomaticAllocationScope, ImplicitTerminator<ReduceOp<'c>>, RecursiveMemoryEffects),
    interfaces(RegionBranch, LoopLike),
    patterns(shrink_parallel, merge_parallel_nest),
    verify
)]
pub struct ParallelOp<'c> {
    /// The first index of each dimension.
    lower_bounds: Vec<Operand<Index>>,
    /// The end of each, which is left out.
    upper_bounds: Vec<Operand<Index>>,
    /// The step of each. Unless all are positive, the grid has no points, and a constant must be.
    steps: Vec<Operand<Index>>,
    /// What each reduction starts from.
    inits: Vec<Operand>,
    /// The reduced values.
    #[field(same_as = inits)]
    outputs: Vec<Output>,
    /// What runs for each point. It gets the indices, and ends in a [`ReduceOp`].
    #[field(blocks = 1, arguments = |op, ir| op.steps(ir).types().collect())]
    body: Region,
}

impl<'c> ParallelOp<'c> {
    /// The terminator of the body.
    pub fn reduce_op(self, ir: &Ir<'c>) -> ReduceOp<'c> {
        terminator_of(ir, self.body(ir)).cast(ir)
    }
}

impl<'c> VerifyOp<'c> for ParallelOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (lower, upper) = (self.lower_bounds(ir).len(), self.upper_bounds(ir).len());
        let steps = self.steps(ir).len();
        ensure!(steps > 0, "needs at least one dimension");
        ensure!(
            lower == steps && upper == steps,
            "has {lower} lower bounds, {upper} upper bounds and {steps} steps"
        );
        for step in self.steps(ir).filter_map(|step| LoopBound::from(step).as_i64(ir)) {
            ensure!(step > 0, "has the step {step}, which is not positive");
        }
        expect_arguments(ir, self.body(ir), &self.steps(ir).types().collect::<Vec<_>>())?;
        let (reduced, outputs) = (self.reduce_op(ir).values(ir).types(), self.outputs(ir).types());
        ensure!(
            reduced.clone().eq(outputs.clone()),
            "reduces ({}), but has the results ({})",
            listed(reduced),
            listed(outputs)
        );
        Ok(())
    }
}

/// The results come from the reductions, so no edge passes values.
impl<'c> RegionBranch<'c> for ParallelOp<'c> {
    fn entry_targets(self, ir: &Ir<'c>) -> Vec<RegionTarget> {
        vec![RegionTarget::Region(self.body(ir)), RegionTarget::Exit]
    }

    fn targets_after(self, ir: &Ir<'c>, _: Region) -> Vec<RegionTarget> {
        self.entry_targets(ir)
    }

    fn target_inputs<'a>(self, ir: &'a Ir<'c>, _: RegionTarget) -> Values<'a, 'c> {
        self.outputs(ir).slice(..0)
    }
}

impl<'c> LoopLike<'c> for ParallelOp<'c> {
    fn ranges(self, ir: &Ir<'c>) -> Vec<LoopRange> {
        let ranges = self.lower_bounds(ir).zip(self.upper_bounds(ir)).zip(self.steps(ir));
        ranges.map(|((lower, upper), step)| LoopRange::new(lower, upper, step)).collect()
    }

    fn trip_count(self, ir: &Ir<'c>) -> Option<u64> {
        trips::grid_trip_count(ir, &self.ranges(ir))
    }

    fn always_ends(self, _: &Ir<'c>) -> bool {
        true
    }
}

impl<'c> OpSyntax<'c> for ParallelOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let indices = parser.list("(", ")", parse_index_argument)?;
        let types: Vec<_> = indices.iter().map(|index| index.ty).collect();
        let rank = indices.len();
        for keyword in ["=", "to", "step"] {
            parser.expect(keyword)?;
            let (mark, names) = (parser.mark(), parser.list("(", ")", OpParser::operand)?);
            if names.len() != rank {
                let message = format_args!("expected {rank} operands, one for each index");
                return Err(parser.error_at(mark, message));
            }
            parser.resolve_all(&names, &types, &mut op.operands)?;
        }
        let inits =
            if parser.eat("init") { parser.list("(", ")", OpParser::operand)? } else { vec![] };
        let results = parser.arrow_types()?;
        parser.resolve_all(&inits, &results, &mut op.operands)?;
        op.types.extend(results);
        op.set_operand_segments(&[rank, rank, rank, inits.len()]);
        parse_body(parser, op, &indices)
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        printer.text(" (").values(self.body(ir).arguments(ir));
        printer.text(") = (").values(self.lower_bounds(ir));
        printer.text(") to (").values(self.upper_bounds(ir));
        printer.text(") step (").values(self.steps(ir)).text(")");
        if !self.inits(ir).is_empty() {
            printer.text(" init (").values(self.inits(ir)).text(")");
            printer.arrow_types(self.outputs(ir).types());
        }
        print_body(printer, self.body(ir), true);
        printer.attributes(self, &[]);
    }
}

/// Ends the body of a [`ParallelOp`], and adds a value to each of its reductions.
#[op(
    format = "(`(` $values^ `:` type($values) `)`)?
        custom<Reductions>(ref($values), $reductions) attr-dict",
    traits(Terminator, HasParent<ParallelOp<'c>>, RecursiveMemoryEffects),
    interfaces(RegionTerminator),
    verify
)]
pub struct ReduceOp<'c> {
    /// What this point adds to each reduction.
    values: Vec<Operand>,
    /// For each value, how two of its type are combined. It ends in a [`ReduceReturnOp`].
    #[field(blocks = 1)]
    reductions: Vec<Region>,
}

impl<'c> ReduceOp<'c> {
    /// Makes the op with its regions. The closure gets the index of a reduction and two values,
    /// and returns their combination.
    pub fn with_reductions(
        builder: &mut Builder<'_, 'c>,
        values: &[Value],
        mut combine: impl FnMut(&mut Builder<'_, 'c>, usize, Value, Value) -> Value,
    ) -> Self {
        let op = Self::build(builder, values, values.len());
        for (index, value) in values.iter().enumerate() {
            builder.append_block(op.region(builder, index), &[value.ty(builder); 2]);
            op.build_reductions(builder, index, |builder, pair| {
                let combined = combine(builder, index, pair[0], pair[1]);
                ReduceReturnOp::build(builder, combined);
            });
        }
        op
    }
}

impl<'c> VerifyOp<'c> for ReduceOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (values, regions) = (self.values(ir), self.reductions(ir));
        ensure!(
            values.len() == regions.len(),
            "has {} values, but {} regions to reduce them",
            values.len(),
            regions.len()
        );
        for (ty, &region) in values.types().zip(regions) {
            expect_arguments(ir, region, &[ty; 2])?;
            let returns = ends_in::<ReduceReturnOp>(ir, region);
            ensure!(returns, "expects its regions to end with 'scf.reduce.return'");
        }
        Ok(())
    }
}

impl<'c> RegionTerminator<'c> for ReduceOp<'c> {
    fn forwarded_operands(self, _: &Ir<'c>) -> Range<usize> {
        0..0
    }
}

/// A region for each value. With none, a `{` starts the attributes.
fn parse_reductions(parser: &mut OpParser<'_, '_>, values: &[ValueName]) -> Result<Vec<Region>> {
    let mut regions = Vec::new();
    if !values.is_empty() {
        parser.comma_separated(|parser| parser.region(&[]).map(|region| regions.push(region)))?;
    }
    Ok(regions)
}

fn print_reductions(printer: &mut OpPrinter<'_, '_>, _: Values<'_, '_>, regions: &[Region]) {
    printer.comma_separated(regions, |printer, &region| {
        printer.region(region, RegionStyle::FULL);
    });
}

/// Ends a region of a [`ReduceOp`].
#[op(
    mnemonic = "reduce.return",
    format = "$value attr-dict `:` type($value)",
    traits(Pure, Terminator, HasParent<ReduceOp<'c>>),
    verify
)]
pub struct ReduceReturnOp<'c> {
    /// The combination of the region's two arguments.
    value: Operand,
}

impl<'c> VerifyOp<'c> for ReduceReturnOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.value(ir).ty(ir);
        let reduced = self.block(ir).and_then(|block| block.arguments(ir).types().next());
        let reduced = reduced.unwrap_or(ty);
        ensure!(ty == reduced, "returns `{ty}`, but its region reduces `{reduced}`");
        Ok(())
    }
}
