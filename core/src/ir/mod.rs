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
mod dominator_tree;
mod edit;
mod equivalence;
mod errors;
mod fork;
mod journal;
mod layout;
mod op_set;
mod operation;
mod owned;
mod pool;
mod symbol_table;
mod symbol_uses;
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
pub(crate) use dominance::DominatorTrees;
pub(crate) use dominator_tree::{TreePlace, dominator_tree};
pub use journal::{Change, Checkpoint, Listener};
pub(crate) use op_set::OpSet;
pub use operation::OpCast;
pub use owned::OwnedModule;
pub use symbol_table::{SymbolTable, SymbolTables};
pub(crate) use symbol_uses::SymbolUses;
pub use symbols::Visibility;
pub use value::{Definition, Use, Values};
pub use walk::{Descendants, Walk, WalkOrder, WalkResult};

use crate::builtin::Location;
use crate::op::{OpDef, OpName};
use crate::{Attribute, Context};
use arenas::{BlockData, Extra, OpData, Pool, RegionData, Stamps, UseData, ValueData};
use fork::Fork;
use journal::Journal;
use std::any::Any;
use std::sync::OnceLock;
use symbol_table::SymbolCache;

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
    journal: Journal,
    symbols: SymbolCache,
    cache: OnceLock<Box<dyn Any + Send + Sync>>,
    fork: Option<Fork<'c>>,
    /// The names of ops that were built lately, by the address of their description.
    recent_names: [Option<OpName<'c>>; 16],
}

impl<'c> Ir<'c> {
    /// Empty IR whose types and attributes come from `ctx`.
    pub fn new(ctx: &'c Context) -> Self {
        Self::with_stamps(ctx, Stamps::new())
    }

    fn with_stamps(ctx: &'c Context, stamps: Stamps) -> Self {
        Self {
            ctx,
            stamps,
            ops: Pool::default(),
            locations: Pool::default(),
            values: Pool::default(),
            operands: Pool::default(),
            successors: Pool::default(),
            properties: Pool::default(),
            extras: Pool::default(),
            blocks: Pool::default(),
            regions: Pool::default(),
            journal: Journal::default(),
            symbols: SymbolCache::default(),
            cache: OnceLock::new(),
            fork: None,
            recent_names: [None; 16],
        }
    }

    /// The context.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// What the printer keeps between calls. One type may use it.
    pub(crate) fn cache<T: Default + Send + Sync + 'static>(&self) -> &T {
        let cache = self.cache.get_or_init(|| Box::new(T::default()));
        cache.downcast_ref().expect("one type uses the cache")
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
