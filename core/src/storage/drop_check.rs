//! Has the compiler show that dropping an instance reads nothing borrowed from the uniquer.
//!
//! No order of destructors would be safe without this: a trait object can hide a cell, and so let
//! two instances refer to each other.

use super::Storage;
use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Started,
    UniquerDropped,
    InstanceDroppedLater,
}

/// Stands in for a uniquer in [`Storage::check_drop`].
pub struct DropCheck<S: ?Sized> {
    progress: Rc<Cell<Progress>>,
    kind: PhantomData<*mut S>,
}

/// Stands in for an instance in [`Storage::check_drop`]. To the compiler, dropping it drops a `T`,
/// so it can outlast its [`DropCheck`] only if that reads nothing borrowed.
pub struct StandIn<T> {
    _instance: Option<T>,
    _invariant: PhantomData<*mut T>,
    _witness: Witness,
}

/// Apart from `StandIn`, where a `Drop` impl would count as reading the `T`.
struct Witness(Rc<Cell<Progress>>);

impl<S: Storage + ?Sized> DropCheck<S> {
    /// Stands in for an instance that borrows from `self`.
    pub fn instance(&self) -> StandIn<S::At<'_>> {
        let witness = Witness(Rc::clone(&self.progress));
        StandIn { _instance: None, _invariant: PhantomData, _witness: witness }
    }

    /// The compiler has accepted the drops of `check_drop`; running it shows their order.
    pub(super) fn passes() -> bool {
        let progress = Rc::new(Cell::new(Progress::Started));
        S::check_drop(Self { progress: Rc::clone(&progress), kind: PhantomData });
        progress.get() == Progress::InstanceDroppedLater
    }
}

impl<S: ?Sized> Drop for DropCheck<S> {
    fn drop(&mut self) {
        self.progress.set(Progress::UniquerDropped);
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        if self.0.get() == Progress::UniquerDropped {
            self.0.set(Progress::InstanceDroppedLater);
        }
    }
}
