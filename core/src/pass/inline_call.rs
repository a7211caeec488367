//! Replacing one call by the body of its callee.

use super::InlineHook;
use super::slots::CalleeSlots;
use crate::Type;
use crate::builtin::Location;
use crate::interfaces::{AnyCall, AnyCallable, AnyInliner, Call, Callable, Inliner, ReturnFinder};
use crate::ir::{Block, Definition, InsertPoint, Ir, IrMap, Op, Region, SymbolUses, Value};
use crate::op::traits::{GraphRegions, SingleBlock};

/// The op that ends `block` and what it returns, if it returns.
fn return_of<'c>(ir: &Ir<'c>, block: Block) -> Option<(Op, Vec<Value>)> {
    let last = block.last_op(ir)?;
    Some((last, last.inliner(ir)?.returned_values(ir, last)?))
}

/// A callable that can be inlined, as far as that does not depend on the call.
#[derive(Clone, Copy)]
pub(super) struct Inlinable<'c> {
    callee: AnyCallable<'c>,
    body: Region,
    /// Whether the body is one block that returns. If not, the caller gets new blocks.
    is_straight: bool,
    slots: CalleeSlots,
    /// How many ops the body has.
    pub(super) size: usize,
    /// What their dialects say that copying them costs.
    pub(super) cost: usize,
}

impl<'c> Inlinable<'c> {
    pub(super) fn new(ir: &mut Ir<'c>, callee: Op) -> Option<Self> {
        let callee = callee.dyn_cast::<AnyCallable<'c>>(ir)?;
        let body = callee.callable_region(ir)?;
        let (mut size, mut cost, mut finder) = (0, 0, ReturnFinder::default());
        for op in body.descendants(ir) {
            let inliner = op.inliner(ir).filter(|inliner| inliner.can_inline_op(ir, op))?;
            // A copy of an early return would return from the caller.
            (finder.may_return_from(ir, op) != Some(*callee)).then_some(())?;
            (size, cost) = (size + 1, inliner.op_cost(ir, op).saturating_add(cost));
        }
        let returns: Vec<_> = body.blocks(ir).filter_map(|block| return_of(ir, block)).collect();
        let is_straight = body.single_block(ir).is_some() && !returns.is_empty();
        let types = callee.result_types(ir);
        for (op, values) in returns {
            let fits = values.iter().map(|value| value.ty(ir)).eq(types.iter().copied());
            (fits && (is_straight || can_jump(ir, op, types))).then_some(())?;
        }
        // A return that is not known as one would end the caller.
        let is_understood = |block: Block| {
            block.successors(ir).next().is_some()
                || return_of(ir, block).is_some()
                || block.last_op(ir).is_some_and(|last| last.is_dead_end(ir))
        };
        let slots = CalleeSlots::of(ir, body);
        body.blocks(ir).all(is_understood).then_some(Self {
            callee,
            body,
            is_straight,
            slots,
            size,
            cost,
        })
    }

    /// Whether the body has references, which would name other things in another table.
    pub(super) fn refers_to_symbols(self, ir: &Ir<'c>) -> bool {
        let (mut uses, mut refers) = (SymbolUses::default(), false);
        for op in self.body.descendants(ir) {
            uses.visit(ir, op, *self.callee, &mut |_| refers = true);
        }
        refers
    }

    fn suits(self, ir: &Ir<'c>, call: AnyCall<'c>) -> Option<AnyInliner<'c>> {
        let (target, parent) = (call.parent_region(ir)?, call.parent(ir)?);
        let fits = call.call_arguments(ir).len() == self.body.arguments(ir).len()
            && call.results(ir).len() == self.callee.result_types(ir).len()
            && call.block(ir)?.terminator(ir) != Some(*call)
            && (self.is_straight || takes_many_blocks(ir, parent, target))
            && self.slots.allow(ir, *call)
            && parent.inliner(ir)?.can_inline_into(ir, target, self.body);
        call.inliner(ir).filter(|inliner| fits && inliner.can_inline_call(ir, *call, *self.callee))
    }

    /// Replaces `call`, and adds the calls that take its place to `calls`. If that is not possible,
    /// nothing changes.
    pub(super) fn inline(
        self,
        ir: &mut Ir<'c>,
        call: AnyCall<'c>,
        calls: &mut Vec<AnyCall<'c>>,
        hook: &InlineHook,
    ) -> Option<()> {
        let inliner = self.suits(ir, call)?;
        let (location, target) = (call.location(ir), call.parent_region(ir)?);
        // The casts go into blocks of their own first, as one may turn out to be impossible.
        let before = ir.new_block([]);
        let after = ir.new_block(self.callee.result_types(ir).iter().map(|&ty| (ty, location)));
        let arguments = call.call_arguments(ir).zip(self.body.arguments(ir).types()).collect();
        let results = after.arguments(ir).zip(call.results(ir).types()).collect();
        let arguments = cast_all(ir, inliner, before, location, arguments);
        let results = cast_all(ir, inliner, after, location, results);
        let Some((arguments, results)) = arguments.zip(results) else {
            ir.erase_all(&[], &[before, after]);
            return None;
        };

        let (copy, mut map) = (ir.new_region(), IrMap::new());
        ir.clone_blocks(self.body, copy, None, &mut map);
        let ops: Vec<Op> = copy.descendants(ir).collect();
        mark_call_site(ir, copy, &ops, location);
        if let Some(inliner) = self.callee.inliner(ir) {
            inliner.adapt_body(ir, *call, *self.callee, copy);
        }
        self.slots.hoist(ir, *call, copy);
        hook.call(ir, *call, *self.callee, copy);
        calls.extend(copy.descendants(ir).filter_map(|op| op.dyn_cast::<AnyCall<'c>>(ir)));

        let (entry, here) = (map.block(self.body.entry(ir)?), InsertPoint::Before(*call));
        ir.inline_block(before, here, &[]);
        let mut returned = Vec::new();
        for block in copy.blocks(ir).collect::<Vec<_>>() {
            let Some((op, values)) = return_of(ir, block) else { continue };
            if !self.is_straight {
                op.inliner(ir)
                    .and_then(|inliner| {
                        inliner.build_jump(&mut ir.builder_before(op), after, &values)
                    })
                    .expect("the dialect has built a jump for this op before");
            }
            ir.erase(op);
            returned = values;
        }
        // A straight body may return its own arguments, which are about to go.
        let passed_in = |value: Value| match value.definition(ir) {
            Definition::Argument(block, index) if block == entry => arguments[index],
            _ => value,
        };
        let returned: Vec<Value> = returned.into_iter().map(passed_in).collect();
        ir.inline_block(entry, here, &arguments);
        for (index, &result) in results.iter().enumerate() {
            ir.replace_uses(call.result(ir, index), result);
        }
        if self.is_straight {
            ir.inline_block(after, here, &returned);
        } else {
            let rest = ir.split_block(here);
            ir.move_blocks(copy, target, Some(rest));
            ir.move_block(after, target, Some(rest));
            ir.merge_blocks(rest, after, &[]);
        }
        ir.erase(call);
        ir.erase_region(copy);
        Some(())
    }
}

/// Whether the dialect of `terminator` can branch with values of these types.
fn can_jump<'c>(ir: &mut Ir<'c>, terminator: Op, types: &[Type<'c>]) -> bool {
    let (inliner, location) = (terminator.inliner(ir), terminator.location(ir));
    let trial = ir.new_block(types.iter().map(|&ty| (ty, location)));
    let values = trial.arguments(ir).to_vec();
    let builder = &mut ir.builder(InsertPoint::End(trial));
    let jump = inliner.and_then(|inliner| inliner.build_jump(builder, trial, &values));
    ir.erase_block(trial);
    jump.is_some()
}

fn takes_many_blocks(ir: &Ir<'_>, parent: Op, region: Region) -> bool {
    let index = parent.regions(ir).iter().position(|&other| other == region).unwrap_or(0);
    let fields = parent.name(ir).def().map_or(&[][..], |def| def.regions);
    !parent.has_trait::<SingleBlock>(ir)
        && !parent.has_trait::<GraphRegions>(ir)
        && fields.get(index).or(fields.last()).is_some_and(|field| field.max_blocks == u32::MAX)
}

fn cast_all<'c>(
    ir: &mut Ir<'c>,
    inliner: AnyInliner<'c>,
    block: Block,
    location: Location<'c>,
    values: Vec<(Value, Type<'c>)>,
) -> Option<Vec<Value>> {
    let mut builder = ir.builder(InsertPoint::End(block));
    builder.use_location(location);
    let cast = |(value, ty): (Value, Type<'c>)| {
        if value.ty(&builder) == ty {
            Some(value)
        } else {
            inliner.build_cast(&mut builder, value, ty)
        }
    };
    values.into_iter().map(cast).collect()
}

/// Says in the location of everything in `body`, which holds `ops`, where it was called from.
fn mark_call_site<'c>(ir: &mut Ir<'c>, body: Region, ops: &[Op], call: Location<'c>) {
    let regions = ops.iter().flat_map(|op| op.regions(ir)).chain([&body]);
    let blocks = regions.flat_map(|region| region.blocks(ir));
    for argument in blocks.flat_map(|block| block.arguments(ir)).collect::<Vec<_>>() {
        ir.set_value_location(argument, Location::call_site(argument.location(ir), call));
    }
    for &op in ops {
        ir.set_location(op, Location::call_site(op.location(ir), call));
    }
}
