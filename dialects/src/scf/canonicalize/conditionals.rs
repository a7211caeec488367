//! `scf.if`, `scf.index_switch` and `scf.execute_region`.

use super::{is_from, is_idle, replace_by_block, replace_within, sole_op, uses_within};
use crate::arith::{ConstantOp, SelectOp, XOrIOp, constant_i64};
use crate::cf::edit::{assume, split};
use crate::scf::edit::{flatten_execute_region, splice, take_terminator};
use crate::scf::{
    ExecuteRegionOp, IfOp, IndexSwitchOp, YieldOp, block_of, terminator_of, types_of,
};
use dialekt::prelude::*;

/// So many neighbours are combined at once, since each step would move all that has been gathered.
/// Fewer go in pairs, as in MLIR, so that other patterns get the same turns.
const LONG_RUN: usize = 8;

/// An op with more results than this does not take in its neighbours one at a time, as they become
/// such. It waits for its own turn, which for a large op is after theirs, and takes them all.
const MANY_RESULTS: usize = 64;

fn truth(ir: &Ir<'_>, value: Value) -> Option<bool> {
    value.constant(ir).map(BoolAttr::value)
}

/// The value of which this one is the negation.
fn negated(ir: &Ir<'_>, value: Value) -> Option<Value> {
    let xor = value.defined_by::<XOrIOp>(ir)?;
    truth(ir, xor.rhs(ir))?.then(|| xor.lhs(ir))
}

impl<'c> IfOp<'c> {
    fn branch(self, ir: &Ir<'c>, truth: bool) -> Region {
        if truth { self.then_region(ir) } else { self.else_region(ir) }
    }

    /// For each result, what the two regions yield.
    fn choices(self, ir: &Ir<'c>) -> Vec<(Value, Value)> {
        if self.outputs(ir).is_empty() {
            return Vec::new();
        }
        let [yes, no] = [true, false].map(|truth| terminator_of(ir, self.branch(ir, truth)));
        yes.operands(ir).zip(no.operands(ir)).collect()
    }
}

/// Moves the block of one region to another, where it yields `values` instead.
fn move_branch(ir: &mut Ir<'_>, from: Region, to: Region, values: &[Value]) {
    ir.move_blocks(from, to, None);
    ir.set_operands(terminator_of(ir, to), values);
}

/// Tests a condition and not its negation, with the regions swapped.
impl<'c> Fold<'c> for IfOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let condition = negated(ir, self.condition(ir))?;
        let (then, otherwise) = (self.then_region(ir), self.else_region(ir));
        let (first, second) = (then.entry(ir)?, otherwise.entry(ir)?);
        self.set_condition(ir, condition);
        ir.move_block(second, then, None);
        ir.move_block(first, otherwise, None);
        Some(Folded::InPlace)
    }
}

/// An `if` that tests `condition` or its negation, and whether it is the former.
fn with_sense<'c>(ir: &Ir<'c>, op: Op, condition: Value) -> Option<(IfOp<'c>, bool)> {
    let op = op.dyn_cast::<IfOp>(ir)?;
    let own = op.condition(ir);
    let is_opposite = negated(ir, own) == Some(condition) || negated(ir, condition) == Some(own);
    (own == condition || is_opposite).then_some((op, own == condition))
}

/// Makes one op of neighbours that test a condition or its negation.
pub fn combine_neighbours<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let is_wide = |op: IfOp<'c>| op.outputs(ir).len() > MANY_RESULTS;
    let related = |other: Option<Op>| Some(with_sense(ir, other?, op.condition(ir))?.0);
    let takes_all = is_wide(op) && related(op.next(ir)).is_some();
    let first = match takes_all {
        true => std::iter::successors(Some(op), |op| related(op.previous(ir))).last()?,
        false => related(op.previous(ir)).filter(|&previous| !is_wide(previous))?,
    };
    let condition = first.condition(ir);
    let following = std::iter::successors(Some(*first), |op| op.next(ir));
    let mut run: Vec<_> = following.map_while(|op| with_sense(ir, op, condition)).collect();
    (run.len() > 1).then_some(())?;
    if run.len() < LONG_RUN && !takes_all {
        run.truncate(2);
    }
    let results: Vec<Value> = run.iter().flat_map(|(op, _)| op.outputs(ir)).collect();
    let types = types_of(ir, &results);
    let combined = IfOp::build(&mut rewriter.at(InsertPoint::Before(*first)), condition, &types);
    for truth in [true, false] {
        let parts: Vec<Region> =
            run.iter().map(|&(op, is_same)| op.branch(rewriter, truth == is_same)).collect();
        concatenate(rewriter, &parts, combined.branch(rewriter, truth), &results);
    }
    for (index, &result) in results.iter().enumerate() {
        let new = combined.result(rewriter, index);
        rewriter.replace_uses(result, new);
    }
    run.into_iter().for_each(|(op, _)| rewriter.erase(op));
    Some(())
}

/// Fills `target` with the ops of `parts`, in which what earlier parts yield stands for `results`.
fn concatenate(
    rewriter: &mut Rewriter<'_, '_>,
    parts: &[Region],
    target: Region,
    results: &[Value],
) {
    let blocks: Vec<Block> = parts.iter().filter_map(|part| part.entry(rewriter)).collect();
    let Some((&first, others)) = blocks.split_first() else { return };
    rewriter.move_block(first, target, None);
    let (mut values, end) = (take_terminator(rewriter, first), InsertPoint::End(first));
    values.extend(others.iter().flat_map(|&block| splice(rewriter, block, end, &[])));
    let terminator = YieldOp::build(&mut rewriter.at(end), &values);
    for (index, &result) in results.iter().enumerate() {
        let value = terminator.operand(rewriter, index);
        replace_within(rewriter, target, result, value);
    }
}

/// An `if` that holds only another, and in which neither does anything otherwise, tests both
/// conditions at once. A select joins them, and not `andi`: the inner one may be poison where the
/// outer one is false.
pub fn combine_nested<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let inner = sole_op::<IfOp>(ir, op.then_region(ir))?;
    (is_idle(ir, op.else_region(ir)) && is_idle(ir, inner.else_region(ir))).then_some(())?;
    let (mut choices, inner_choices) = (op.choices(ir), inner.choices(ir));
    // What comes from outside depends on the outer condition alone.
    let mut selected = Vec::new();
    for (position, (yes, no)) in choices.iter_mut().enumerate() {
        match yes.definition(ir) {
            Definition::Result(owner, index) if owner == *inner => {
                (inner_choices[index].1 == *no).then_some(())?;
                *yes = inner_choices[index].0;
            }
            _ => selected.push(position),
        }
    }
    let (outer_condition, inner_condition) = (op.condition(ir), inner.condition(ir));
    let (yes, no): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    let never = ConstantOp::bool(rewriter, false).result(rewriter);
    let both = SelectOp::build(rewriter, outer_condition, inner_condition, never).result(rewriter);
    let select = |&position: &usize| {
        SelectOp::build(rewriter, outer_condition, yes[position], no[position]).result(rewriter)
    };
    let selects: Vec<Value> = selected.iter().map(select).collect();
    let combined = IfOp::build(rewriter, both, &types_of(rewriter, &yes));
    let (from, to) = (inner.then_region(rewriter), combined.then_region(rewriter));
    move_branch(rewriter, from, to, &yes);
    if !no.is_empty() {
        combined.build_else_region(rewriter, |builder, _| _ = YieldOp::build(builder, &no));
    }
    let mut results = combined.outputs(rewriter).to_vec();
    selected.into_iter().zip(selects).for_each(|(position, select)| results[position] = select);
    rewriter.replace_op(op, &results);
    Some(())
}

/// In each region, the condition is known.
pub fn propagate_condition<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let condition = op.condition(rewriter);
    if condition.has_one_use(rewriter) || condition.constant::<Attribute>(rewriter).is_some() {
        return None;
    }
    let changed = [true, false].map(|truth| {
        let uses = uses_within(rewriter, op.branch(rewriter, truth), condition);
        assume(rewriter, &uses, truth)
    });
    changed.contains(&true).then_some(())
}

/// A result for which both regions yield values from outside is a select.
pub fn select_outer_values<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let (choices, then, otherwise) = (op.choices(ir), op.then_region(ir), op.else_region(ir));
    let is_inner =
        |&(yes, no): &(Value, Value)| is_from(ir, then, yes) || is_from(ir, otherwise, no);
    (!choices.iter().all(is_inner)).then_some(())?;
    let stays: Vec<bool> = choices.iter().map(is_inner).collect();
    let (yes, no): (Vec<_>, Vec<_>) = choices.iter().copied().filter(is_inner).unzip();
    let condition = op.condition(ir);
    let rest = IfOp::build(rewriter, condition, &types_of(rewriter, &yes));
    let (new_then, new_otherwise) = (rest.then_region(rewriter), rest.else_region(rewriter));
    move_branch(rewriter, then, new_then, &yes);
    move_branch(rewriter, otherwise, new_otherwise, &no);
    let mut kept = rest.outputs(rewriter).to_vec().into_iter();
    let mut above = rewriter.at(InsertPoint::Before(*rest));
    let result = |((yes, no), stays)| match stays {
        true => kept.next(),
        false if yes == no => Some(yes),
        false => Some(SelectOp::build(&mut above, condition, yes, no).result(&above)),
    };
    let results: Vec<Value> = choices.into_iter().zip(stays).filter_map(result).collect();
    rewriter.replace_op(op, &results);
    Some(())
}

pub fn drop_idle_else<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let otherwise = op.else_region(rewriter);
    let is_needless = op.outputs(rewriter).is_empty() && is_idle(rewriter, otherwise);
    (is_needless && !otherwise.is_empty(rewriter)).then(|| rewriter.clear_region(otherwise))
}

pub fn take_constant_branch<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    match op.branch(rewriter, truth(rewriter, op.condition(rewriter))?).entry(rewriter) {
        Some(block) => replace_by_block(rewriter, *op, block, &[]),
        None => rewriter.erase(op),
    }
    Some(())
}

/// A result for which the regions yield opposite constants is the condition, or its negation.
pub fn yield_condition<'c>(op: IfOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (condition, mut changed) = (op.condition(rewriter), None);
    for (index, (yes, no)) in op.choices(rewriter).into_iter().enumerate() {
        let result = op.result(rewriter, index);
        let replacement = match (truth(rewriter, yes), truth(rewriter, no)) {
            _ if !result.has_uses(rewriter) => continue,
            (Some(true), Some(false)) => condition,
            (Some(false), Some(true)) => {
                let one = ConstantOp::bool(rewriter, true).result(rewriter);
                XOrIOp::build(rewriter, condition, one).result(rewriter)
            }
            _ => continue,
        };
        rewriter.replace_uses(result, replacement);
        changed = Some(());
    }
    changed
}

pub fn take_constant_case<'c>(
    op: IndexSwitchOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    let block = op.block_for(rewriter, constant_i64(rewriter, op.index(rewriter))?);
    replace_by_block(rewriter, *op, block, &[]);
    Some(())
}

/// Replaces the op by its contents: one block anywhere, and several where there is room for them.
pub fn inline_region<'c>(op: ExecuteRegionOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (ir, body) = (&**rewriter, op.body(rewriter));
    (!op.no_inline(ir)).then_some(())?;
    if body.single_block(ir).is_some() && terminator_of(ir, body).isa::<YieldOp>(ir) {
        replace_by_block(rewriter, *op, block_of(rewriter, body), &[]);
        return Some(());
    }
    let parent = op.parent(ir)?;
    (parent.isa::<AnyFunctionLike>(ir) || parent.isa::<ExecuteRegionOp>(ir)).then_some(())?;
    // An unknown terminator without successors may be a way of yielding.
    let is_known = |end: Op| end.name(ir).is_registered() || end.successors(ir).len() > 0;
    body.blocks(ir).all(|block| block.last_op(ir).is_some_and(is_known)).then_some(())?;
    let parts = split(rewriter, *op);
    flatten_execute_region(rewriter, op, parts);
    Some(())
}
