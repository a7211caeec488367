//! Visiting nested ops. Nothing here recurses, so any depth is fine.

use super::arenas::{NONE, OpData, link};
use super::{Ir, Op, OpCast, Region};
use crate::Result;
use std::ops::ControlFlow::{self, Break, Continue};

/// Whether an op is visited before or after those that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkOrder {
    /// Before them.
    Pre,
    /// After them.
    Post,
}

/// How a walk goes on. A visitor that returns `()` always continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    /// Go on.
    Continue,
    /// Go on, but in pre-order leave out what this op holds.
    Skip,
    /// End the walk.
    Stop,
}

/// What the closure of a walk may return.
///
/// | it returns | the walk stops at | and returns |
/// |---|---|---|
/// | `()` or a [`Walk`] | `Walk::Stop` | whether it got to the end |
/// | a [`Result`] of one of those | the same, or an error | a `Result` of the same |
/// | an `Option` | the first `Some` | that |
/// | a [`ControlFlow`] | the first `Break` | that |
#[diagnostic::on_unimplemented(
    message = "the closure of a walk cannot return `{Self}`",
    note = "it may return `()`, a `Walk`, a `Result` of those, an `Option` or a `ControlFlow`"
)]
pub trait WalkResult {
    /// What the walk returns.
    type Output;

    /// Whether to enter the op's regions, or what the walk ends with.
    fn step(self) -> ControlFlow<Self::Output, bool>;

    /// What a walk that gets to the end returns.
    fn finished() -> Self::Output;
}

impl WalkResult for Walk {
    type Output = bool;

    #[inline]
    fn step(self) -> ControlFlow<bool, bool> {
        if self == Self::Stop { Break(false) } else { Continue(self == Self::Continue) }
    }

    fn finished() -> bool {
        true
    }
}

impl WalkResult for () {
    type Output = bool;

    #[inline]
    fn step(self) -> ControlFlow<bool, bool> {
        Continue(true)
    }

    fn finished() -> bool {
        true
    }
}

impl<W: WalkResult> WalkResult for Result<W> {
    type Output = Result<W::Output>;

    #[inline]
    fn step(self) -> ControlFlow<Self::Output, bool> {
        self.map_or_else(|error| Break(Err(error)), |next| next.step().map_break(Ok))
    }

    fn finished() -> Self::Output {
        Ok(W::finished())
    }
}

impl<T> WalkResult for Option<T> {
    type Output = Self;

    #[inline]
    fn step(self) -> ControlFlow<Self, bool> {
        if self.is_some() { Break(self) } else { Continue(true) }
    }

    fn finished() -> Self {
        None
    }
}

impl<T> WalkResult for ControlFlow<T> {
    type Output = Self;

    #[inline]
    fn step(self) -> ControlFlow<Self, bool> {
        if self.is_break() { Break(self) } else { Continue(true) }
    }

    fn finished() -> Self {
        Continue(())
    }
}

/// An op and all ops nested in it, in pre-order.
#[derive(Clone)]
pub struct Descendants<'a, 'c> {
    ir: &'a Ir<'c>,
    /// The op last returned, whose regions have yet to be entered.
    unentered: u32,
    next: u32,
    is_root: bool,
    /// Where to go on when a block ends: the first ops of other blocks, and the ops after parents.
    resume: Vec<u32>,
}

impl Descendants<'_, '_> {
    /// Leaves out what the op last returned holds.
    #[inline]
    pub fn skip_nested(&mut self) {
        self.unentered = NONE;
    }

    fn enter(&mut self, extra: u32) {
        self.resume.extend(link(std::mem::replace(&mut self.next, NONE)));
        self.resume.extend(self.ir.first_ops_backwards(extra));
    }
}

impl Ir<'_> {
    #[inline]
    fn has_regions(&self, extra: u32) -> bool {
        self.extras.get(extra).is_some_and(|extra| !extra.regions.is_empty())
    }

    /// The first op of each block in an op's regions, from the last block to the first.
    fn first_ops_backwards(&self, extra: u32) -> impl Iterator<Item = u32> {
        let blocks = self.extras[extra].regions.iter().rev().flat_map(|region| {
            let last = link(self.regions[region.index].blocks.last);
            std::iter::successors(last, |&block| link(self.blocks[block].links.previous))
        });
        blocks.filter_map(|block| link(self.blocks[block].ops.first))
    }
}

impl Iterator for Descendants<'_, '_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        if self.unentered != NONE {
            self.enter(self.unentered);
            self.unentered = NONE;
        }
        let index = link(self.next).or_else(|| self.resume.pop())?;
        let data = &self.ir.ops[index];
        self.next = if std::mem::take(&mut self.is_root) { NONE } else { data.links.next };
        if self.ir.has_regions(data.extra) {
            self.unentered = data.extra;
        }
        self.ir.op_at(index)
    }
}

/// An op and all ops nested in it, in post-order.
struct PostOrder<'a, 'c> {
    ir: &'a Ir<'c>,
    root: u32,
    next: u32,
    /// Where to go on when a block ends, and whether that op's regions have been entered.
    resume: Vec<(u32, bool)>,
}

impl<'a, 'c> PostOrder<'a, 'c> {
    #[inline]
    #[track_caller]
    fn new(ir: &'a Ir<'c>, root: Op) -> Self {
        ir.op_data(root);
        Self { ir, root: root.index, next: root.index, resume: Vec::new() }
    }

    /// The op to visit when a block has ended, or the next op has regions.
    fn descend(&mut self) -> Option<u32> {
        self.resume.extend(link(self.next).map(|next| (next, false)));
        loop {
            let (index, is_entered) = self.resume.pop()?;
            let extra = self.ir.ops[index].extra;
            if is_entered || !self.ir.has_regions(extra) {
                return Some(index);
            }
            self.resume.push((index, true));
            self.resume.extend(self.ir.first_ops_backwards(extra).map(|first| (first, false)));
        }
    }
}

impl Iterator for PostOrder<'_, '_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let is_leaf = |data: &OpData<'_>| !self.ir.has_regions(data.extra);
        let index = if self.ir.ops.get(self.next).is_some_and(is_leaf) {
            self.next
        } else {
            self.descend()?
        };
        self.next = if index == self.root { NONE } else { self.ir.ops[index].links.next };
        self.ir.op_at(index)
    }
}

impl Op {
    /// Itself and all ops nested in it, in pre-order.
    #[inline]
    #[track_caller]
    pub fn descendants<'a, 'c>(self, ir: &'a Ir<'c>) -> Descendants<'a, 'c> {
        ir.op_data(self);
        Descendants { ir, unentered: NONE, next: self.index, is_root: true, resume: Vec::new() }
    }

    /// Itself and all ops nested in it, in post-order.
    #[track_caller]
    pub fn post_order(self, ir: &Ir<'_>) -> Vec<Op> {
        PostOrder::new(ir, self).collect()
    }

    /// The ops directly in its regions.
    #[inline]
    #[track_caller]
    pub fn children<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + 'a {
        self.regions(ir).iter().flat_map(|region| region.ops(ir))
    }
}

impl Region {
    /// All ops nested in it, in pre-order.
    pub fn descendants<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + 'a {
        self.ops(ir).flat_map(|op| op.descendants(ir))
    }
}

impl<'c> Ir<'c> {
    /// Visits the ops that are a `T` among `root` and all nested in it. The closure may steer, fail
    /// or find a value: see [`WalkResult`].
    #[inline]
    #[track_caller]
    pub fn walk<T: OpCast<'c>, W: WalkResult>(
        &self,
        root: impl Into<Op>,
        order: WalkOrder,
        mut visit: impl FnMut(T) -> W,
    ) -> W::Output {
        let mut step = |op: Op| op.dyn_cast(self).map_or(Continue(true), |op| visit(op).step());
        if order == WalkOrder::Post {
            let end = PostOrder::new(self, root.into()).find_map(|op| step(op).break_value());
            return end.unwrap_or_else(W::finished);
        }
        let mut ops = root.into().descendants(self);
        while let Some(op) = ops.next() {
            match step(op) {
                Continue(true) => {}
                Continue(false) => ops.skip_nested(),
                Break(end) => return end,
            }
        }
        W::finished()
    }

    /// Like [`walk`](Self::walk), and the visitor may edit anything. Ops that it erases are not
    /// visited. Nor are ops that it adds, except, in pre-order, to regions not yet entered.
    #[track_caller]
    pub fn walk_mut<T: OpCast<'c>, W: WalkResult>(
        &mut self,
        root: impl Into<Op>,
        order: WalkOrder,
        mut visit: impl FnMut(&mut Self, T) -> W,
    ) -> W::Output {
        let root = root.into();
        self.op_data(root);
        let mut pending = if order == WalkOrder::Pre { vec![root] } else { root.post_order(self) };
        pending.reverse();
        while let Some(op) = pending.pop() {
            let typed = op.is_live(self).then(|| op.dyn_cast(self)).flatten();
            match typed.map_or(Continue(true), |typed| visit(self, typed).step()) {
                Break(end) => return end,
                Continue(true) if order == WalkOrder::Pre && op.is_live(self) => {
                    let first_child = pending.len();
                    pending.extend(op.children(self));
                    pending[first_child..].reverse();
                }
                Continue(_) => {}
            }
        }
        W::finished()
    }
}

impl Op {
    /// How many threads should verify or print it.
    pub(crate) fn thread_count(self, ir: &Ir<'_>) -> usize {
        /// Fewer ops than this are done before a thread has paid for itself.
        const OPS_FOR_THREADS: usize = 8192;
        let is_large =
            ir.op_limit() > OPS_FOR_THREADS && self.descendants(ir).nth(OPS_FOR_THREADS).is_some();
        if is_large { crate::threads::available(ir.context()) } else { 1 }
    }
}
