//! Building at an insertion point.

use super::{Block, Ir, IrMap, Op, OpState, Region, Value};
use crate::Type;
use crate::builtin::Location;
use std::ops::{Deref, DerefMut};

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// In no block.
    Detached,
    /// Just before an op.
    Before(Op),
    /// Just after an op.
    After(Op),
    /// First in a block.
    Start(Block),
    /// Last in a block.
    End(Block),
}

impl InsertPoint {
    /// [`Before`](Self::Before) an op of any kind.
    pub fn before(op: impl Into<Op>) -> Self {
        Self::Before(op.into())
    }

    /// [`After`](Self::After) an op of any kind.
    pub fn after(op: impl Into<Op>) -> Self {
        Self::After(op.into())
    }
}

/// An [`Ir`] with an insertion point and a current location, which new ops take. Ops built one
/// after another come out in that order.
///
/// It dereferences to the `Ir`, so it serves wherever that is asked for: `add.lhs(builder)`.
#[derive(Debug)]
pub struct Builder<'a, 'c> {
    ir: &'a mut Ir<'c>,
    /// Never `After` or `Start`.
    point: InsertPoint,
    location: Location<'c>,
}

impl<'c> Ir<'c> {
    /// A builder at `point`, with an unknown location.
    #[track_caller]
    pub fn builder(&mut self, point: InsertPoint) -> Builder<'_, 'c> {
        Builder { point: self.anchored(point), location: Location::unknown(self.ctx), ir: self }
    }

    /// A builder just before `op`, with its location.
    #[inline]
    #[track_caller]
    pub fn builder_before(&mut self, op: impl Into<Op>) -> Builder<'_, 'c> {
        let op: Op = op.into();
        let point =
            if op.block(self).is_some() { InsertPoint::Before(op) } else { InsertPoint::Detached };
        Builder { point, location: op.location(self), ir: self }
    }
}

impl<'c> Builder<'_, 'c> {
    /// Where the next op goes.
    #[inline]
    pub fn point(&self) -> InsertPoint {
        self.point
    }

    /// Moves the insertion point.
    #[inline]
    #[track_caller]
    pub fn set_point(&mut self, point: InsertPoint) -> &mut Self {
        self.point = self.ir.anchored(point);
        self
    }

    /// The block that the next op goes into.
    #[inline]
    pub fn current_block(&self) -> Option<Block> {
        self.ir.resolve(self.point).map(|place| place.0)
    }

    /// The location that new ops take.
    #[inline]
    pub fn current_location(&self) -> Location<'c> {
        self.location
    }

    /// Sets the location that new ops take.
    #[inline]
    pub fn use_location(&mut self, location: impl Into<Location<'c>>) -> &mut Self {
        self.location = location.into();
        self
    }

    /// A builder at another point, with the same location. This one stays where it is.
    #[inline]
    #[track_caller]
    pub fn at(&mut self, point: InsertPoint) -> Builder<'_, 'c> {
        Builder { point: self.ir.anchored(point), location: self.location, ir: self.ir }
    }

    /// Makes an op of any kind here.
    #[track_caller]
    pub fn insert(&mut self, state: &OpState<'c>) -> Op {
        self.ir.create(state, self.location, self.point)
    }

    /// Copies an op to here: see [`Ir::clone_op`].
    #[track_caller]
    pub fn insert_clone(&mut self, op: impl Into<Op>, map: &mut IrMap) -> Op {
        self.ir.clone_op(op, self.point, map)
    }

    /// Adds a block with arguments of these types to the end of `region`. The builder stays where it is.
    #[track_caller]
    pub fn append_block(&mut self, region: Region, types: &[Type<'c>]) -> Block {
        let block = self.ir.new_block(types.iter().map(|&ty| (ty, self.location)));
        self.ir.move_block(block, region, None);
        block
    }

    /// [`Ir::erase`], and an insertion point just before the op moves past it.
    #[track_caller]
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        self.step_over(op);
        self.ir.erase(op);
    }

    /// [`Ir::replace_op`], and an insertion point just before the op moves past it.
    #[track_caller]
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        self.step_over(op);
        self.ir.replace_op(op, values);
    }

    /// Replaces `op` by the results of the op that `build` makes just before it, at its location.
    #[track_caller]
    pub fn replace_with<T: Into<Op> + Copy>(
        &mut self,
        op: impl Into<Op>,
        build: impl FnOnce(&mut Builder<'_, 'c>) -> T,
    ) -> T {
        let op = op.into();
        let new = build(&mut self.ir.builder_before(op));
        let values: smallvec::SmallVec<[Value; 4]> = new.into().results(self).collect();
        self.replace_op(op, &values);
        new
    }

    /// Says why a pattern does not apply, and returns `None`: `return rewriter.decline("why")`.
    /// The reason appears in the trace of patterns, and when a conversion fails. It is formatted only then.
    pub fn decline<T>(&mut self, reason: impl std::fmt::Display) -> Option<T> {
        if let Some(slot) = &mut self.ir.journal.decline_reason {
            *slot = Some(reason.to_string());
        }
        None
    }

    #[inline]
    fn step_over(&mut self, op: Op) {
        if self.point == InsertPoint::Before(op) {
            self.set_point(InsertPoint::After(op));
        }
    }
}

impl<'c> Deref for Builder<'_, 'c> {
    type Target = Ir<'c>;

    #[inline]
    fn deref(&self) -> &Ir<'c> {
        self.ir
    }
}

impl<'c> DerefMut for Builder<'_, 'c> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir<'c> {
        self.ir
    }
}
