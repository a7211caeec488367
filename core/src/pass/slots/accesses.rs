//! The ops that use a slot, in the order of dominance.

use super::dominators::{Place, UNREACHABLE};
use super::flow::Flow;
use crate::Type;
use crate::interfaces::{
    AnyMemorySlot, AnySlotUser, LazyLayout, MemorySlot, SlotRole, SlotUse, SlotUser,
};
use crate::ir::{Ir, Op};
use crate::op::traits::Terminator;
use smallvec::{SmallVec, smallvec};
use std::cmp::Ordering;

/// An op, and the index of its operand that is the address.
pub(super) type User<'c> = (AnySlotUser<'c>, usize);

/// A read or a write.
#[derive(Clone, Copy)]
pub(super) struct Access<'c> {
    pub(super) place: Place,
    pub(super) op: Op,
    /// Nothing for an op that returns twice, after which the slot may hold any later write.
    pub(super) user: Option<User<'c>>,
    pub(super) reads: bool,
    pub(super) writes: bool,
}

pub(super) struct Accesses<'c> {
    /// The place of the slot.
    pub(super) place: Place,
    /// The type of the content, unless nothing reads or writes it.
    pub(super) ty: Option<Type<'c>>,
    pub(super) ordered: Vec<Access<'c>>,
    pub(super) markers: Vec<User<'c>>,
    pub(super) describers: Vec<User<'c>>,
    /// Each comes after the one that it uses.
    pub(super) aliases: Vec<Op>,
}

impl<'c> Accesses<'c> {
    /// The users of a slot, or an op that keeps it in memory. `reentries` are the ops that return twice.
    pub(super) fn of(
        ir: &Ir<'c>,
        slot: AnyMemorySlot<'c>,
        flow: &Flow<'c>,
        reentries: &[Access<'c>],
        target: &LazyLayout<'c>,
    ) -> Result<Self, Op> {
        let home = flow.locate(ir, *slot).filter(|home| home.0 != UNREACHABLE);
        let ((place, barriers), held) = (home.ok_or(*slot)?, slot.held_type(ir));
        let mut ty = held.or_else(|| Some(slot.initial_value(ir)?.ty(ir)));
        let (mut ordered, mut markers, mut describers, mut aliases) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut addresses: SmallVec<[_; 4]> = smallvec![slot.result(ir, 0)];
        while let Some(address) = addresses.pop() {
            for at in address.uses(ir) {
                let (op, operand) = (at.op, at.index);
                let is_plain = op.regions(ir).is_empty() && !op.has_trait::<Terminator>(ir);
                let user = op.dyn_cast::<AnySlotUser<'c>>(ir).filter(|_| is_plain).ok_or(op)?;
                let role = user.slot_role(ir, SlotUse { operand, held, target }).ok_or(op)?;
                let (accessed, reads, writes) = match role {
                    SlotRole::Read(ty) => (ty, true, false),
                    SlotRole::Write(ty) => (ty, false, true),
                    SlotRole::Update(ty) => (ty, true, true),
                    SlotRole::Alias => {
                        aliases.push(op);
                        addresses.push(op.result(ir, 0));
                        continue;
                    }
                    SlotRole::Marker => {
                        markers.push((user, operand));
                        continue;
                    }
                    SlotRole::Describe => {
                        describers.push((user, operand));
                        continue;
                    }
                };
                let (place, inner) = flow.locate(ir, op).ok_or(op)?;
                let is_in_reach =
                    inner.reads == barriers.reads && (!writes || inner.writes == barriers.writes);
                if !is_in_reach || *ty.get_or_insert(accessed) != accessed {
                    return Err(op);
                }
                ordered.push(Access { place, op, user: Some((user, operand)), reads, writes });
            }
        }

        let precedes = |write: &Access<'c>, call: &Access<'c>| {
            write.place == flow.start()
                && (call.place != write.place || write.op.is_before(ir, call.op))
        };
        let is_late =
            |it: &Access<'c>| it.writes && !reentries.iter().all(|call| precedes(it, call));
        if ordered.iter().any(is_late) {
            let scope = flow.tree.subtree(place);
            let is_in_scope = |call: &&Access<'c>| {
                scope.contains(&call.place) && (call.place != place || slot.is_before(ir, call.op))
            };
            ordered.extend(reentries.iter().filter(is_in_scope));
        }
        ordered.sort_unstable_by(|a, b| {
            a.place.cmp(&b.place).then_with(|| match a.place {
                _ if a.op == b.op => Ordering::Equal,
                UNREACHABLE => a.op.cmp(&b.op),
                _ if a.op.is_before(ir, b.op) => Ordering::Less,
                _ => Ordering::Greater,
            })
        });
        // An op such as a copy of the slot to itself.
        if let Some(twice) = ordered.windows(2).find(|pair| pair[0].op == pair[1].op) {
            return Err(twice[0].op);
        }
        markers.sort_unstable_by_key(|(user, _)| **user);
        markers.dedup_by_key(|(user, _)| **user);
        Ok(Self { place, ty, ordered, markers, describers, aliases })
    }
}
