//! Mutable IR: operations, blocks, regions and values.
//!
//! An [`Ir`] owns them in arenas, and they are named by small `Copy` ids. Ids read through the
//! `Ir` (`op.operand(ir, 0)`), and the `Ir` edits (`ir.erase(op)`). An id carries a stamp, so using
//! one that was erased, or one of another `Ir`, panics with a message and is never misread.

mod absorb;
mod arenas;
mod block;
mod builder;
mod clone;
mod create;
mod dominance;
mod edit;
mod equivalence;
mod errors;
mod layout;
mod operation;
mod symbols;
mod uses;
mod value;
mod verify;
mod walk;

pub(crate) use absorb::Moved;
pub use arenas::{Block, Op, Region, Value};
pub use builder::{Builder, InsertPoint};
pub use clone::IrMap;
pub(crate) use create::OpParts;
pub use create::OpState;
pub use dominance::Dominance;
pub use operation::OpCast;
pub use symbols::{SymbolTable, SymbolTables, Visibility};
pub use value::{Definition, Use, Values};
pub use walk::{Descendants, Walk, WalkOrder};

use crate::builtin::Location;
use crate::op::{OpDef, OpName};
use crate::{Attribute, Context};
use arenas::{BlockData, Extra, OpData, Pool, RegionData, Stamps, UseData, ValueData};

/// Owns operations, blocks, regions and values: one module, or any number of them.
pub struct Ir<'c> {
    ctx: &'c Context,
    stamps: Stamps,
    ops: Pool<OpData<'c>>,
    /// By the op's index. They are seldom read, so walks do not pay for them.
    locations: Pool<Location<'c>>,
    values: Pool<ValueData<'c>>,
    operands: Pool<UseData>,
    successors: Pool<UseData>,
    properties: Pool<Option<Attribute<'c>>>,
    extras: Pool<Extra<'c>>,
    blocks: Pool<BlockData<'c>>,
    regions: Pool<RegionData>,
    journal: Option<Vec<Change>>,
    revision: u64,
    /// The names of ops that were built lately, by the address of their description.
    recent_names: [Option<OpName<'c>>; 16],
}

/// An edit, as [`Ir::drain_changes`] reports it. The ids may have been erased since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The op, with all that it holds, was put into a block: it is new, or has moved.
    Inserted(Op),
    /// The op's operands, attributes, successors or result types changed, or the blocks of its regions.
    Modified(Op),
    /// The op was erased. Each op nested in it is reported too.
    Erased(Op),
    /// The value lost a use.
    Released(Value),
}

impl<'c> Ir<'c> {
    /// Empty IR whose types and attributes come from `ctx`.
    pub fn new(ctx: &'c Context) -> Self {
        Self {
            ctx,
            stamps: Stamps::new(),
            ops: Pool::new(),
            locations: Pool::new(),
            values: Pool::new(),
            operands: Pool::new(),
            successors: Pool::new(),
            properties: Pool::new(),
            extras: Pool::new(),
            blocks: Pool::new(),
            regions: Pool::new(),
            journal: None,
            revision: 0,
            recent_names: [None; 16],
        }
    }

    /// The context.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// A number that grows with every edit of an op, or of what an op holds.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Starts or stops recording every edit, and returns whether they were being recorded.
    /// Rewrite drivers learn so what a pattern did, whichever methods it used.
    pub fn record_changes(&mut self, record: bool) -> bool {
        let was_recording = self.journal.is_some();
        self.journal = record.then(|| self.journal.take().unwrap_or_default());
        was_recording
    }

    /// Moves the edits recorded so far to the end of `changes`.
    #[inline]
    pub fn drain_changes(&mut self, changes: &mut Vec<Change>) {
        if let Some(journal) = &mut self.journal {
            changes.append(journal);
        }
    }

    #[inline]
    fn record(&mut self, change: impl FnOnce(&Self) -> Change) {
        self.revision += 1;
        if self.journal.is_some() {
            self.add_to_journal(change(self));
        }
    }

    #[inline(never)]
    fn add_to_journal(&mut self, change: Change) {
        self.journal.get_or_insert_default().push(change);
    }

    /// [`OpName::of_def`], mostly without a lookup.
    #[inline]
    pub(crate) fn name_of(&mut self, def: &'static OpDef) -> OpName<'c> {
        let position = std::ptr::from_ref(def).addr() >> size_of::<OpDef>().ilog2();
        let recent = &mut self.recent_names[position % self.recent_names.len()];
        match *recent {
            Some(name) if name.def().is_some_and(|own| std::ptr::eq(own, def)) => name,
            _ => *recent.insert(OpName::of_def(self.ctx, def)),
        }
    }

    /// Stops a handle of another context from entering.
    #[inline]
    #[track_caller]
    fn check_own(&self, owner: &Context, what: &str) {
        #[cold]
        #[track_caller]
        fn foreign(what: &str) -> ! {
            panic!("this {what} belongs to another context than the IR")
        }
        if owner != self.ctx {
            foreign(what);
        }
    }
}

impl std::fmt::Debug for Ir<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ir").finish_non_exhaustive()
    }
}
