//! Lowers `scf` to branches.

use super::edit::{
    bound_value, flatten, flatten_execute_region, replace_by_arguments, splice_grid_point,
    take_terminator,
};
use super::{
    ExecuteRegionOp, ForOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, ReduceOp, WhileOp, YieldOp,
    block_of, trips, types_of,
};
use crate::arith::{
    AddIOp, Arith, CmpIOp, CmpIPredicate, ConstantOp, IndexCastOp, SelectOp, SubIOp,
};
use crate::cf::{BranchOp, Cf, CondBranchOp, SwitchOp};
use InsertPoint::{Before, End};
use dialekt::pass::{PassContext, RunPass};
use dialekt::prelude::*;

/// Replace structured control flow by branches.
///
/// Every op of `scf` becomes blocks and the branches of `cf`. The pass fails, with nothing changed,
/// on an op in a region that can have only one block, and on a [`ForallOp`] with shared tensors or
/// updates.
#[pass(name = "convert-scf-to-cf", depends_on(Arith, Cf))]
#[derive(Clone, Copy, Debug)]
pub struct ConvertToCf;

impl<'c> RunPass<'c> for ConvertToCf {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        let ir: &mut Ir<'c> = cx;
        let mut ops = root.post_order(ir);
        ops.retain(|&op| op != root && is_structured(ir, op));
        ops.iter().try_for_each(|&op| check(ir, root, op).map_err(|error| op.blame(ir, error)))?;
        // Outer ops first and later ops first, so that no op or block is moved again and again.
        ops.into_iter().rev().for_each(|op| lower(&mut ir.builder_before(op), op));
        Ok(())
    }
}

fn is_structured(ir: &Ir<'_>, op: Op) -> bool {
    type Structured = (
        ExecuteRegionOp<'static>,
        ForOp<'static>,
        ForallOp<'static>,
        IfOp<'static>,
        IndexSwitchOp<'static>,
        ParallelOp<'static>,
        WhileOp<'static>,
    );
    !op.regions(ir).is_empty() && Structured::contains(ir, op)
}

fn check(ir: &Ir<'_>, root: Op, op: Op) -> Result {
    let has_shared = op.isa::<ForallOp>(ir) && !op.results(ir).is_empty();
    ensure!(!has_shared, "cannot be lowered to branches while it has shared tensors");
    let has_updates =
        op.dyn_cast(ir).is_some_and(|op: ForallOp| op.in_parallel_op(ir).has_updates(ir));
    ensure!(!has_updates, "cannot be lowered to branches while its terminator holds ops");
    let (Some(block), Some(parent)) = (op.block(ir), op.parent(ir)) else { return Ok(()) };
    if parent != root && (is_structured(ir, parent) || parent.isa::<ReduceOp>(ir)) {
        return Ok(());
    }
    let position = parent.regions(ir).iter().position(|&region| Some(region) == block.region(ir));
    let max_blocks = position.and_then(|position| parent.name(ir).max_blocks(position));
    let has_room = !parent.has_trait::<SingleBlock>(ir)
        && !parent.has_trait::<GraphRegions>(ir)
        && max_blocks.is_none_or(|limit| limit > 1)
        && block.terminator(ir).is_some();
    ensure!(
        has_room,
        "cannot be lowered to branches: '{}' has room for one block",
        parent.name(ir)
    );
    Ok(())
}

fn lower(builder: &mut Builder<'_, '_>, op: Op) {
    if let Some(op) = op.dyn_cast(builder) {
        lower_for(builder, op);
    } else if let Some(op) = op.dyn_cast(builder) {
        lower_if(builder, op);
    } else if let Some(op) = op.dyn_cast(builder) {
        lower_while(builder, op);
    } else if let Some(op) = op.dyn_cast(builder) {
        lower_index_switch(builder, op);
    } else if let Some(op) = op.dyn_cast::<ExecuteRegionOp>(builder) {
        let parts = split(builder, *op);
        flatten_execute_region(builder, op, parts);
    } else {
        let inits = op.dyn_cast::<ParallelOp>(builder).map(|op| op.inits(builder).to_vec());
        lower_grid(builder, op.cast(builder), inits.unwrap_or_default());
    }
}

/// The block of `op`, and a new one after it that starts with `op`.
fn split(ir: &mut Ir<'_>, op: Op) -> (Block, Block) {
    (op.block(ir).expect("the op is in a block"), ir.split_block(Before(op)))
}

/// Moves the block of a region of `op` in front of `next`.
fn hoist(ir: &mut Ir<'_>, op: Op, region: usize, next: Block) -> Block {
    let (block, outer) = (block_of(ir, op.region(ir, region)), next.region(ir));
    ir.move_block(block, outer.expect("the block is in a region"), Some(next));
    block
}

/// The attributes of a loop that LLVM reads from the branch that repeats it.
fn keep_llvm_attrs(ir: &mut Ir<'_>, from: Op, branch: Op) {
    let mut attrs = from.discardable_attrs(ir).to_vec();
    attrs.retain(|attr| attr.value.dyn_cast().is_some_and(|v: OpaqueAttr| v.dialect() == "llvm"));
    ir.set_discardable_attrs(branch, &attrs);
}

/// The upper bound, or the lower one if the step is not positive and so there are no trips.
fn effective_upper_bound<'c>(b: &mut Builder<'_, 'c>, op: ForOp<'c>) -> Value {
    let (lower, upper, step) = (op.lower_bound(b), op.upper_bound(b), op.step(b));
    if let Some(is_positive) = trips::is_positive(b, step.into(), !op.is_unsigned(b)) {
        return if is_positive { upper } else { lower };
    }
    let above = if op.is_unsigned(b) { CmpIPredicate::Ugt } else { CmpIPredicate::Sgt };
    let zero = ConstantOp::int(b, step.ty(b), 0).result(b);
    let is_positive = CmpIOp::build(b, above, step, zero).result(b);
    SelectOp::build(b, is_positive, upper, lower).result(b)
}

fn lower_for<'c>(builder: &mut Builder<'_, 'c>, op: ForOp<'c>) {
    let (variable, upper) = (op.induction_variable(builder), effective_upper_bound(builder, op));
    let (step, is_unsigned) = (op.step(builder), op.is_unsigned(builder));
    let (head, tail) = split(builder, *op);
    let header = hoist(builder, *op, 0, tail);
    let body = builder.split_block(InsertPoint::Start(header));

    let mut next = take_terminator(builder, body);
    let b = &mut builder.at(End(body));
    let mut stepped = AddIOp::build(b, variable, step).result(b);
    if trips::last_step_may_wrap(b, op.range(b), !is_unsigned) {
        let left = SubIOp::build(b, upper, variable).result(b);
        let goes_on = CmpIOp::build(b, CmpIPredicate::Ugt, left, step).result(b);
        stepped = SelectOp::build(b, goes_on, stepped, upper).result(b);
    }
    next.insert(0, stepped);
    let repeat = BranchOp::build(b, header, &next);
    keep_llvm_attrs(b, *op, *repeat);

    let first: Vec<Value> = [op.lower_bound(b)].into_iter().chain(op.inits(b)).collect();
    BranchOp::build(b.set_point(End(head)), header, &first);
    let below = if is_unsigned { CmpIPredicate::Ult } else { CmpIPredicate::Slt };
    let goes_on = CmpIOp::build(b.set_point(End(header)), below, variable, upper).result(b);
    CondBranchOp::build(b, goes_on, body, &[], tail, &[]);
    let results = header.arguments(b).slice(1..).to_vec();
    builder.replace_op(op, &results);
}

fn lower_if<'c>(builder: &mut Builder<'_, 'c>, op: IfOp<'c>) {
    // Its fold removes a negation of the condition.
    builder.fold(*op);
    let (head, join) = split(builder, *op);
    if !op.outputs(builder).is_empty() {
        let rest = builder.split_block(InsertPoint::Start(join));
        BranchOp::build(&mut builder.at(End(join)), rest, &[]);
    }
    let [then, otherwise] = [op.then_region(builder), op.else_region(builder)]
        .map(|region| if region.is_empty(builder) { join } else { flatten(builder, region, join) });
    let condition = op.condition(builder);
    CondBranchOp::build(&mut builder.at(End(head)), condition, then, &[], otherwise, &[]);
    replace_by_arguments(builder, *op, join);
}

fn lower_while<'c>(builder: &mut Builder<'_, 'c>, op: WhileOp<'c>) {
    let (head, tail) = split(builder, *op);
    let (inits, after) = (op.initial_values(builder), block_of(builder, op.after(builder)));
    let only_yield = after.first_op(builder).and_then(|first| first.dyn_cast::<YieldOp>(builder));
    let only_repeats =
        only_yield.is_some_and(|end| end.values(builder).eq(after.arguments(builder)));
    let before = hoist(builder, *op, 0, tail);
    BranchOp::build(&mut builder.at(End(head)), before, &inits);

    let decision = take_terminator(builder, before);
    let (condition, values) = (decision[0], &decision[1..]);
    let next = if only_repeats { before } else { hoist(builder, *op, 1, tail) };
    let mut repeat =
        *CondBranchOp::build(&mut builder.at(End(before)), condition, next, values, tail, &[]);
    if !only_repeats {
        let again = take_terminator(builder, after);
        repeat = *BranchOp::build(&mut builder.at(End(after)), before, &again);
    }
    keep_llvm_attrs(builder, *op, repeat);
    builder.replace_op(op, values);
}

fn lower_index_switch<'c>(builder: &mut Builder<'_, 'c>, op: IndexSwitchOp<'c>) {
    let (head, tail) = split(builder, *op);
    let regions = op.case_regions(builder).to_vec();
    let blocks: Vec<_> = regions.into_iter().map(|case| flatten(builder, case, tail)).collect();
    let default = flatten(builder, op.default_region(builder), tail);
    // A narrower flag would send an index to a case that only its low bits equal.
    let b = &mut builder.at(End(head));
    let flag = IndexCastOp::build(b, op.index(b), IntegerType::get(b.context(), 64)).result(b);
    let cases = op.cases(b).iter().zip(blocks);
    let cases = cases.map(|(&case, block)| (ApInt::from_i64(64, case), block, &[][..]));
    SwitchOp::with_cases(b, flag, (default, &[]), cases);
    replace_by_arguments(builder, *op, tail);
}

/// Runs the points of a grid one after another, in a nest of loops.
fn lower_grid<'c>(builder: &mut Builder<'_, 'c>, op: AnyLoopLike<'c>, mut carried: Vec<Value>) {
    let ranges = op.ranges(builder);
    let mut list = |pick: fn(&LoopRange) -> LoopBound| -> Vec<Value> {
        ranges.iter().map(|range| bound_value(builder, pick(range))).collect()
    };
    let (lower, upper, steps) = (list(|r| r.lower), list(|r| r.upper), list(|r| r.step));
    let (mut nest, mut indices, mut point) = (Vec::new(), Vec::new(), Before(*op));
    for ((lower, upper), step) in lower.into_iter().zip(upper).zip(steps) {
        let level = ForOp::build(&mut builder.at(point), lower, upper, step, &carried);
        carried.insert(0, lower);
        let body = builder.append_block(level.body(builder), &types_of(builder, &carried));
        indices.push(body.argument(builder, 0));
        (carried, point) = (body.arguments(builder).slice(1..).to_vec(), End(body));
        nest.push((level, body));
    }
    let body = block_of(builder, op.region(builder, 0));
    let mut results = splice_grid_point(builder, body, point, &indices, &carried);
    for &(level, body) in nest.iter().rev() {
        YieldOp::build(&mut builder.at(End(body)), &results);
        results = level.outputs(builder).to_vec();
    }
    builder.replace_op(op, &results);
    nest.into_iter().for_each(|(level, _)| lower_for(&mut builder.builder_before(*level), level));
}
