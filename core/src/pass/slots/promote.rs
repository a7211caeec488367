//! Replacing the slots of a frame by values, one after another.
//!
//! Branches and ops with regions are edited once, at the end, since each edit copies their operands.
//! Until then a *carrier*, an op in no block, holds what a join brings for one slot. That keeps those
//! values in use, and its result stands for the one that an op with regions will get.

use super::Frame;
use super::accesses::{Access, Accesses, User};
use super::dominators::UNREACHABLE;
use super::flow::Flow;
use super::joins::Target;
use super::plan::{Definition, Plan};
use crate::builtin::UnrealizedConversionCastOp;
use crate::interfaces::{AnyMemorySlot, LazyLayout, MemorySlot, ReturnsTwice, SlotUse, SlotUser};
use crate::ir::{InsertPoint, Ir, Op, SymbolTables, Value};
use crate::rewrite::rebuild_with_results;
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Counts {
    pub(super) slots: usize,
    pub(super) inputs: usize,
}

struct Promotion<'c> {
    flow: Flow<'c>,
    target: LazyLayout<'c>,
    /// With the index of the join of each.
    carriers: Vec<(usize, Op)>,
    counts: Counts,
}

pub(super) fn promote_all<'c>(ir: &mut Ir<'c>, frame: &Frame<'c>) -> Counts {
    let (flow, mut symbols) = (Flow::of(ir, frame), SymbolTables::new());
    let calls = frame.calls.iter().filter(|call| call.returns_twice(ir, &mut symbols));
    let reentries = calls.map(|&call| {
        let (place, _) = flow.locate(ir, *call)?;
        Some(Access { place, op: *call, user: None, reads: false, writes: true })
    });
    let Some(reentries) = reentries.collect::<Option<Vec<_>>>() else { return Counts::default() };

    // Down a chain of copies, this order replaces each value once, and not again for each link.
    let mut slots = frame.slots.clone();
    slots.retain(|slot| slot.is_promotable(ir));
    slots.sort_by_cached_key(|slot| {
        slot.result(ir, 0).users(ir).filter(|user| user.has_uses(ir)).min()
    });

    let target = LazyLayout::at(frame.root);
    let mut this = Promotion { flow, target, carriers: Vec::new(), counts: Counts::default() };
    // A slot whose address is stored in another one gets a new chance when that store has gone.
    let mut waiting = HashMap::<Op, SmallVec<[AnyMemorySlot<'c>; 1]>>::new();
    let mut pending = VecDeque::from(slots);
    while let Some(slot) = pending.pop_front() {
        match Accesses::of(ir, slot, &this.flow, &reentries, &this.target) {
            Ok(accesses) => {
                if this.promote(ir, slot, &accesses).is_some() && !waiting.is_empty() {
                    let gone = accesses.ordered.iter().map(|access| access.op).chain([*slot]);
                    pending.extend(gone.filter_map(|op| waiting.remove(&op)).flatten());
                }
            }
            Err(obstacle) => waiting.entry(obstacle).or_default().push(slot),
        }
    }
    this.connect(ir);
    this.counts
}

impl<'c> Promotion<'c> {
    /// If the slot has to stay, nothing changes.
    fn promote(
        &mut self,
        ir: &mut Ir<'c>,
        slot: AnyMemorySlot<'c>,
        accesses: &Accesses<'c>,
    ) -> Option<()> {
        let plan = Plan::of(ir, &mut self.flow, accesses)?;
        let (held, location) = (slot.held_type(ir), slot.location(ir));
        let mut initial = slot.initial_value(ir);
        if plan.needs_initial && initial.is_none() {
            initial = Some(slot.build_initial(&mut ir.builder_before(slot), accesses.ty?)?);
        }
        let call = |ir: &mut Ir<'c>, (user, operand): User<'c>, point, content| {
            let location = user.location(ir);
            let at = SlotUse { operand, held, target: &self.target };
            user.promote(ir.builder(point).use_location(location), at, content)
        };
        let describe = |ir: &mut Ir<'c>, point, content| {
            accesses.describers.iter().for_each(|&user| _ = call(ir, user, point, content));
        };
        if slot.initial_value(ir).is_some() {
            describe(ir, InsertPoint::before(slot), initial);
        }

        let (mut merged, first_carrier) = (HashMap::new(), self.carriers.len());
        for &(index, _) in &plan.joins {
            let ty = accesses.ty.expect("a slot that is read has a type");
            let builder = &mut ir.builder(InsertPoint::Detached);
            let carrier = *UnrealizedConversionCastOp::build(builder, &[], &[ty]);
            self.carriers.push((index, carrier));
            for &(node, target) in &self.flow.joins[index].targets {
                let (input, start) = match target {
                    Target::Arguments(block) => {
                        (ir.add_argument(block, ty, location), InsertPoint::Start(block))
                    }
                    Target::Results(op) => (carrier.result(ir, 0), InsertPoint::After(op)),
                };
                let place = self.flow.tree.place(node);
                if plan.merges.contains(&place) {
                    merged.insert(place, input);
                    describe(ir, start, Some(input));
                }
                self.counts.inputs += 1;
            }
        }

        let value_of = |definition, written: &[Option<Value>]| {
            let value = match definition {
                Definition::Initial => initial,
                Definition::Access(index) => written[index],
                Definition::Merge(place) => merged.get(&place).copied(),
            };
            value.expect("`SlotUser::promote` of a write returns the new content")
        };
        let mut written = Vec::with_capacity(accesses.ordered.len());
        for (access, &found) in accesses.ordered.iter().zip(&plan.found) {
            let point = InsertPoint::Before(access.op);
            let content = access.user.and_then(|user| {
                let content = access.reads.then(|| value_of(found, &written));
                let content = call(ir, user, point, content);
                if access.writes && access.place != UNREACHABLE {
                    describe(ir, point, content);
                }
                ir.erase(access.op);
                content
            });
            written.push(content);
        }
        for ((_, brought), &(_, carrier)) in plan.joins.iter().zip(&self.carriers[first_carrier..])
        {
            let values: SmallVec<[_; 4]> =
                brought.iter().map(|&it| value_of(it, &written)).collect();
            ir.set_operands(carrier, &values);
        }

        for &marker in &accesses.markers {
            call(ir, marker, InsertPoint::before(marker.0), None);
        }
        accesses.markers.iter().chain(&accesses.describers).for_each(|&(user, _)| ir.erase(user));
        accesses.aliases.iter().rev().for_each(|&alias| ir.erase(alias));
        ir.erase(slot);
        self.counts.slots += 1;
        Some(())
    }

    /// Gives the branches and the ops with regions what the carriers hold.
    fn connect(&mut self, ir: &mut Ir<'c>) {
        self.carriers.sort_by_key(|&(join, _)| join);
        let by_join = || self.carriers.chunk_by(|a, b| a.0 == b.0);
        let mut edges = Vec::new();
        for carriers in by_join() {
            for (index, (_, source)) in self.flow.joins[carriers[0].0].sources.iter().enumerate() {
                let values = carriers.iter().map(|(_, carrier)| carrier.operand(ir, index));
                source.pass(ir, values.collect(), &mut edges);
            }
        }
        ir.add_edge_operands(edges);
        for carriers in by_join() {
            for &(_, target) in &self.flow.joins[carriers[0].0].targets {
                let Target::Results(op) = target else { continue };
                let added = carriers.iter().map(|(_, carrier)| carrier.result(ir, 0));
                let results: Vec<Value> = op.results(ir).chain(added).collect();
                let types: Vec<_> = results.iter().map(|result| result.ty(ir)).collect();
                let new = rebuild_with_results(ir, op, &types);
                for (index, old) in results.into_iter().enumerate() {
                    ir.replace_uses(old, new.result(ir, index));
                }
                ir.erase(op);
            }
        }
        self.carriers.iter().for_each(|&(_, carrier)| ir.erase(carrier));
    }
}
