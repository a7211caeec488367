//! Slots whose parts have names or numbers, and splitting them.

use super::{AnyMemorySlot, AnySlotUser, LazyLayout, MemorySlot, SlotRole, SlotUse, SlotUser};
use crate::ir::{Ir, Op, Use, Value};
use crate::{Attribute, Type, interface};
use hashbrown::HashMap;

/// One part of a slot, as an op selects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartOfSlot<'c> {
    /// Tells it from the others. Parts with different keys do not overlap.
    pub key: Attribute<'c>,
    /// The type that the address of a slot for this part alone has.
    pub address_type: Type<'c>,
    /// The op's result, if that is the address of the part.
    pub address: Option<Value>,
}

/// An op that touches, or gives the address of, one fixed part of a slot.
#[interface(op)]
pub trait SlotPart<'c> {
    /// The part that it selects of the slot whose address is this operand, if that is known.
    fn selected_part(self, ir: &Ir<'c>, operand: usize) -> Option<PartOfSlot<'c>>;

    /// Makes it use the slot that the part has become. The default replaces the op by `address`.
    fn redirect(self, ir: &mut Ir<'c>, address: Value) {
        ir.replace_op(self, &[address]);
    }
}

fn selection<'c>(ir: &Ir<'c>, at: Use) -> Option<(AnySlotPart<'c>, PartOfSlot<'c>)> {
    let user = at.op.dyn_cast::<AnySlotPart<'c>>(ir)?;
    Some((user, user.selected_part(ir, at.index)?))
}

/// Whether an op that is not understood gets the address of a part, and so might reach the others.
fn may_escape<'c>(ir: &Ir<'c>, address: Value, target: &LazyLayout<'c>) -> bool {
    let mut pending = vec![address];
    while let Some(address) = pending.pop() {
        for at in address.uses(ir) {
            if let Some((_, part)) = selection(ir, at) {
                pending.extend(part.address);
                continue;
            }
            let user = at.op.dyn_cast::<AnySlotUser<'c>>(ir);
            let operand = SlotUse { operand: at.index, held: None, target };
            match user.and_then(|user| user.slot_role(ir, operand)) {
                Some(SlotRole::Alias) => pending.push(at.op.result(ir, 0)),
                Some(_) => {}
                None => return true,
            }
        }
    }
    false
}

/// Splits a slot, and then its parts.
pub(super) fn split<'c>(ir: &mut Ir<'c>, slot: Op, target: &LazyLayout<'c>) -> bool {
    let mut pending = Vec::new();
    if may_escape(ir, slot.result(ir, 0), target) || split_once(ir, slot, &mut pending).is_none() {
        return false;
    }
    while let Some(part) = pending.pop() {
        split_once(ir, part, &mut pending);
    }
    true
}

fn split_once<'c>(ir: &mut Ir<'c>, slot: Op, made: &mut Vec<Op>) -> Option<()> {
    let whole = slot.dyn_cast::<AnyMemorySlot<'c>>(ir).filter(|_| slot.has_uses(ir))?;
    let (mut users, mut types, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
    for at in slot.result(ir, 0).uses(ir) {
        let (user, part) = selection(ir, at)?;
        let number = *numbers.entry(part.key).or_insert_with(|| {
            types.push(part.address_type);
            types.len() - 1
        });
        (types[number] == part.address_type).then_some(())?;
        users.push((user, number));
    }
    let builder = &mut ir.builder_before(slot);
    let parts: Vec<Op> = types.iter().map_while(|&ty| whole.build_part(builder, ty)).collect();
    if parts.len() < types.len() {
        ir.erase_all(&parts, &[]);
        return None;
    }
    for (user, number) in users {
        let address = parts[number].result(ir, 0);
        user.redirect(ir, address);
    }
    ir.erase(slot);
    made.extend(parts);
    Some(())
}
