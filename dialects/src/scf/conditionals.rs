//! The ops that run one of their regions once.

use super::canonicalize::*;
use super::{YieldOp, block_of, is_number, types_of};
use dialekt::prelude::*;
use std::collections::HashSet;

/// Runs one of two regions.
#[op(
    format = "$condition (custom<ResultList>(type($outputs))^)?
        $then_region (`else` $else_region^)? attr-dict",
    traits(
        ImplicitTerminator<YieldOp<'c>>,
        NoRegionArguments,
        RecursiveMemoryEffects,
        RecursivelySpeculatable
    ),
    interfaces(RegionBranch, ConditionallySpeculatable),
    patterns(
        combine_neighbours,
        combine_nested,
        propagate_condition,
        select_outer_values,
        drop_idle_else,
        take_constant_branch,
        yield_condition,
        simplify_region_inputs
    ),
    fold,
    verify
)]
pub struct IfOp<'c> {
    /// What decides.
    condition: Operand<I1>,
    /// What the region that has run yields.
    outputs: Vec<Output>,
    /// What runs if the condition holds.
    #[field(blocks = 1)]
    then_region: Region,
    /// What runs otherwise. Without results it may have no block.
    else_region: Region,
}

impl<'c> IfOp<'c> {
    /// Makes the op with both regions. Each closure returns what its region yields, which gives
    /// the types of the results.
    pub fn with_branches(
        builder: &mut Builder<'_, 'c>,
        condition: Value,
        then: impl FnOnce(&mut Builder<'_, 'c>) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Builder<'_, 'c>) -> Vec<Value>,
    ) -> Self {
        let block = builder.new_block([]);
        let mut inside = builder.at(InsertPoint::End(block));
        let values = then(&mut inside);
        YieldOp::build(&mut inside, &values);
        let op = Self::build(builder, condition, &types_of(builder, &values));
        let then_region = op.then_region(builder);
        builder.move_block(block, then_region, None);
        op.build_else_region(builder, |builder, _| {
            let values = otherwise(builder);
            YieldOp::build(builder, &values);
        })
    }
}

impl<'c> VerifyOp<'c> for IfOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let is_complete = self.outputs(ir).is_empty() || !self.else_region(ir).is_empty(ir);
        ensure!(is_complete, "has results, so it needs an `else` region");
        Ok(())
    }
}

impl<'c> RegionBranch<'c> for IfOp<'c> {
    fn taken_entry(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<RegionTarget> {
        let is_false = constants[0]?.dyn_cast::<IntegerAttr>()?.is_zero();
        Some(self.entry_targets(ir)[usize::from(is_false)])
    }
}

impl<'c> ConditionallySpeculatable<'c> for IfOp<'c> {
    /// Any condition but a constant may be poison.
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        is_number(ir, self.condition(ir))
    }
}

/// `-> type` or `-> (types)`
fn parse_result_list<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Option<Vec<Type<'c>>>> {
    parser.at("->").then(|| parser.arrow_types()).transpose()
}

fn print_result_list<'c>(printer: &mut OpPrinter<'_, 'c>, types: Vec<Type<'c>>) {
    printer.text("-> (").types(types).text(")");
}

use parse_result_list as parse_results;

/// Writes one type without brackets, unless it is a function type.
fn print_results<'c>(printer: &mut OpPrinter<'_, 'c>, types: Vec<Type<'c>>) {
    match types[..] {
        [only] if !only.isa::<FunctionType>() => _ = printer.text("-> ").ty(only),
        _ => print_result_list(printer, types),
    }
}

/// Runs its region once. That gives room for several blocks where only one is allowed.
#[op(
    format = "(custom<Results>(type($outputs))^)? (`no_inline` $no_inline^)? $body attr-dict",
    traits(NoRegionArguments, RecursiveMemoryEffects),
    interfaces(RegionBranch),
    patterns(inline_region, simplify_region_inputs)
)]
pub struct ExecuteRegionOp<'c> {
    /// Keeps canonicalization from replacing the op by its contents.
    #[field(flag)]
    no_inline: bool,
    /// What the region yields.
    outputs: Vec<Output>,
    /// What runs.
    #[field(min_blocks = 1)]
    body: Region,
}

impl<'c> RegionBranch<'c> for ExecuteRegionOp<'c> {}

/// Runs the region of the case that equals an index, or else a default region.
#[op(
    format = "$index attr-dict (`->` type($outputs)^)?
        custom<Cases>($cases, $case_regions) `\\n` `` `default` $default_region",
    traits(ImplicitTerminator<YieldOp<'c>>, NoRegionArguments, RecursiveMemoryEffects),
    interfaces(RegionBranch),
    patterns(take_constant_case, simplify_region_inputs),
    verify
)]
pub struct IndexSwitchOp<'c> {
    /// What decides.
    index: Operand<Index>,
    /// The index of each case. No two are equal.
    cases: &'c [i64],
    /// What the region that has run yields.
    outputs: Vec<Output>,
    /// What runs if no case fits.
    #[field(blocks = 1)]
    default_region: Region,
    /// What runs in each case.
    #[field(blocks = 1)]
    case_regions: Vec<Region>,
}

impl<'c> IndexSwitchOp<'c> {
    /// Makes the op with an empty region for each case.
    pub fn with_cases(
        builder: &mut Builder<'_, 'c>,
        index: Value,
        cases: &[i64],
        results: &[Type<'c>],
    ) -> Self {
        let cases = DenseI64ArrayAttr::get(builder.context(), cases).values();
        Self::build(builder, index, cases, results, cases.len())
    }

    /// The block that runs when the index is `number`.
    pub fn block_for(self, ir: &Ir<'c>, number: i64) -> Block {
        let case = self.cases(ir).iter().position(|&case| case == number);
        block_of(ir, case.map_or(self.default_region(ir), |case| self.case_regions(ir)[case]))
    }
}

impl<'c> VerifyOp<'c> for IndexSwitchOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (cases, regions) = (self.cases(ir), self.case_regions(ir).len());
        ensure!(
            cases.len() == regions,
            "has {} cases, but {regions} regions for them",
            cases.len()
        );
        let mut seen = HashSet::new();
        for case in cases {
            ensure!(seen.insert(case), "has the case {case} twice");
        }
        Ok(())
    }
}

impl<'c> RegionBranch<'c> for IndexSwitchOp<'c> {
    fn taken_entry(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<RegionTarget> {
        let number = constants[0]?.dyn_cast::<IntegerAttr>()?.as_i64()?;
        let case = self.cases(ir).iter().position(|&case| case == number);
        Some(RegionTarget::Region(self.region(ir, case.map_or(0, |case| case + 1))))
    }
}

/// `case 1 { ... } case 2 { ... }`
fn parse_cases<'c>(parser: &mut OpParser<'_, 'c>) -> Result<(&'c [i64], Vec<Region>)> {
    let (mut cases, mut regions) = (Vec::new(), Vec::new());
    while parser.eat("case") {
        cases.push(parser.integer()?);
        regions.push(parser.region(&[])?);
    }
    Ok((DenseI64ArrayAttr::get(parser.context(), &cases).values(), regions))
}

fn print_cases(printer: &mut OpPrinter<'_, '_>, cases: &[i64], regions: &[Region]) {
    for (&case, &region) in cases.iter().zip(regions) {
        printer.newline().text("case ").print(case).text(" ").region(region, RegionStyle::FULL);
    }
}
