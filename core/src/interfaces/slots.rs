//! Memory that can become values: what `mem2reg` and `sroa` ask of ops.
//!
//! Most ops say it on a field, with `#[field(slot)]`, `loads`, `stores` or `part`.

mod parts;

pub use parts::{AnySlotPart, PartOfSlot, SlotPart};

use crate::builtin::TypeAttr;
use crate::data_layout::DataLayout;
use crate::ir::{Builder, Ir, Op, OpState, SymbolTables, Value};
use crate::op::verify_op;
use crate::{Type, interface};
use std::cell::OnceCell;

/// An op that makes new memory, which only its one result, the address, leads to.
#[interface(op)]
pub trait MemorySlot<'c> {
    /// Whether a value could stand for all that the slot holds, if its users allow it.
    fn is_promotable(self, _ir: &Ir<'c>) -> bool {
        true
    }

    /// The type of that value. Without one, it is the type that all accesses agree on.
    fn held_type(self, _ir: &Ir<'c>) -> Option<Type<'c>> {
        None
    }

    /// What the slot starts with, if that is a value that exists already.
    fn initial_value(self, _ir: &Ir<'c>) -> Option<Value> {
        None
    }

    /// Builds what the slot starts with otherwise, which may stand for undefined contents. Without
    /// either, a slot that can be read before it is written stays in memory.
    fn build_initial(self, _builder: &mut Builder<'_, 'c>, _ty: Type<'c>) -> Option<Value> {
        None
    }

    /// Replaces the slot by one for each part that is used, and returns whether it has. The default
    /// does so if each user is a [`SlotPart`].
    fn split(self, ir: &mut Ir<'c>, target: &LazyLayout<'c>) -> bool {
        parts::split(ir, self.into(), target)
    }

    /// Builds the slot for a [part](SlotPart), whose address has the type `address`. The default is
    /// a copy of the op, unless that has operands or an attribute that is a type.
    fn build_part(self, builder: &mut Builder<'_, 'c>, address: Type<'c>) -> Option<Op> {
        let mut state = OpState::like(builder, self);
        let names_type = state.properties.iter().flatten().any(|it| it.isa::<TypeAttr<'c>>());
        if names_type || !state.operands.is_empty() {
            return None;
        }
        state.types[0] = address;
        let part = builder.insert(&state);
        if verify_op(builder, part).is_err() {
            builder.erase(part);
            return None;
        }
        Some(part)
    }

    /// What the inliner does with the slot. The default hoists one that has no operands, which is
    /// right only if its contents start undefined.
    fn inlining(self, ir: &Ir<'c>) -> SlotInlining {
        match Into::<Op>::into(self).operands(ir).is_empty() && self.initial_value(ir).is_none() {
            true => SlotInlining::Hoist,
            false => SlotInlining::Stay,
        }
    }
}

/// How a callee's slot is kept from taking more of the stack in each iteration of a caller's loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotInlining {
    /// If it is in the callee's entry block, it moves to the start of the caller. If not, it stays.
    Hoist,
    /// It cannot move, so the callee is inlined only at a call that runs at most once.
    Stay,
    /// [`Inliner::adapt_body`](super::Inliner::adapt_body) sees to it.
    Adapted,
}

/// What an op does with a slot. A type is that of all that the slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole<'c> {
    /// It reads the slot.
    Read(Type<'c>),
    /// It overwrites all of the slot.
    Write(Type<'c>),
    /// It writes something that depends on what the slot held.
    Update(Type<'c>),
    /// Its one result is the same address. It is erased with the slot.
    Alias,
    /// It means nothing once the slot has gone, as a mark of its lifetime does.
    Marker,
    /// It tells a debugger what the slot holds, wherever that changes.
    Describe,
}

/// An operand that is the address of a slot.
#[derive(Clone, Copy, Debug)]
pub struct SlotUse<'a, 'c> {
    /// Its index among the op's operands.
    pub operand: usize,
    /// The slot's [`held_type`](MemorySlot::held_type).
    pub held: Option<Type<'c>>,
    /// The sizes of types.
    pub target: &'a LazyLayout<'c>,
}

/// An op that can do without a slot whose address it takes. It has no regions or successors.
#[interface(op)]
pub trait SlotUser<'c> {
    /// What it does with the slot, or nothing if that needs memory.
    fn slot_role(self, ir: &Ir<'c>, at: SlotUse<'_, 'c>) -> Option<SlotRole<'c>>;

    /// Builds what takes the op's place, and replaces the uses of its results. The pass erases it.
    ///
    /// A `Read` or an `Update` gets what the slot holds as `content`, and a `Write` or an `Update`
    /// returns what it holds afterwards. A `Describe` is called with each new content, and with the
    /// builder where that begins. An `Alias` is not called.
    fn promote(
        self,
        _builder: &mut Builder<'_, 'c>,
        _at: SlotUse<'_, 'c>,
        _content: Option<Value>,
    ) -> Option<Value> {
        None
    }
}

/// An op that may return a second time, long after the first, as a call of `setjmp` does.
#[interface(op)]
pub trait ReturnsTwice<'c> {
    /// Whether this one may.
    fn returns_twice(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> bool;
}

/// The [`DataLayout`] at an op, which is read when it is first asked for.
pub struct LazyLayout<'c> {
    op: Op,
    layout: OnceCell<Option<DataLayout<'c>>>,
}

impl std::fmt::Debug for LazyLayout<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LazyLayout").field("op", &self.op).finish_non_exhaustive()
    }
}

impl<'c> LazyLayout<'c> {
    /// The one at `op`.
    pub fn at(op: impl Into<Op>) -> Self {
        Self { op: op.into(), layout: OnceCell::new() }
    }

    /// The layout, unless its description is wrong.
    pub fn get(&self, ir: &Ir<'c>) -> Option<&DataLayout<'c>> {
        self.layout.get_or_init(|| DataLayout::of(ir, self.op).ok()).as_ref()
    }
}
