//! The record of edits, which rewrite drivers and users listen to.

use super::{Ir, Op, Value};
use std::sync::{Arc, Weak};

/// An edit, as a [`Listener`] learns of it. The ids may have been erased since.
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

/// Gets every edit of an [`Ir`], whichever method or pass makes it, until it is dropped.
#[derive(Debug)]
pub struct Listener(Arc<()>);

/// A moment in the life of an [`Ir`], for [`Ir::forget_changes_since`].
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    revision: u64,
    recorded: usize,
}

#[derive(Default)]
pub(super) struct Journal {
    pub(super) edits: u64,
    /// A number of edits at which the IR was as at an earlier revision, and that revision.
    undone: (u64, u64),
    /// What each listener has yet to read.
    unread: Vec<(Weak<()>, Vec<Change>)>,
    /// How many changes have been given to listeners.
    recorded: usize,
    /// The listener of [`Ir::record_changes`].
    default: Option<Listener>,
    /// Why the latest pattern has declined, if a driver wants to know.
    pub(super) decline_reason: Option<Option<String>>,
}

impl Journal {
    #[inline]
    pub(super) fn is_on(&self) -> bool {
        !self.unread.is_empty()
    }

    /// Unlike [`is_on`](Self::is_on), this notices at once that the last listener has gone.
    pub(super) fn has_listeners(&self) -> bool {
        self.unread.iter().any(|(listener, _)| listener.strong_count() > 0)
    }

    #[inline(never)]
    pub(super) fn push(&mut self, change: Change) {
        self.recorded = self.recorded.wrapping_add(1);
        self.unread.retain(|(listener, _)| listener.strong_count() > 0);
        self.unread.iter_mut().for_each(|(_, unread)| unread.push(change));
    }

    /// An empty journal whose revisions follow those of this one.
    pub(super) fn continued(&self) -> Self {
        Self { edits: self.edits, undone: self.undone, ..Self::default() }
    }
}

impl Listener {
    /// Moves the edits that it has not read yet to the end of `changes`.
    ///
    /// # Panics
    /// If it listens to another `Ir`.
    #[inline]
    #[track_caller]
    pub fn drain(&self, ir: &mut Ir<'_>, changes: &mut Vec<Change>) {
        let is_own = |entry: &&mut (Weak<()>, _)| entry.0.as_ptr() == Arc::as_ptr(&self.0);
        let own = ir.journal.unread.iter_mut().find(is_own);
        changes.append(&mut own.expect("this listener belongs to another `Ir`").1);
    }
}

impl Ir<'_> {
    /// A number that grows with every edit of an op, or of what an op holds.
    #[inline]
    pub fn revision(&self) -> u64 {
        let Journal { edits, undone, .. } = self.journal;
        if edits == undone.0 { undone.1 } else { edits }
    }

    /// A new listener. There may be any number, and each gets every later edit.
    pub fn listen(&mut self) -> Listener {
        let listener = Listener(Arc::new(()));
        self.journal.unread.retain(|(listener, _)| listener.strong_count() > 0);
        self.journal.unread.push((Arc::downgrade(&listener.0), Vec::new()));
        listener
    }

    /// Turns on or off a [`Listener`] that the `Ir` keeps itself, and returns whether it was on.
    pub fn record_changes(&mut self, record: bool) -> bool {
        let listener = self.journal.default.take();
        let was_on = listener.is_some();
        self.journal.default = record.then(|| listener.unwrap_or_else(|| self.listen()));
        was_on
    }

    /// [`Listener::drain`] for the listener of [`record_changes`](Self::record_changes).
    pub fn drain_changes(&mut self, changes: &mut Vec<Change>) {
        if let Some(listener) = self.journal.default.take() {
            listener.drain(self, changes);
            self.journal.default = Some(listener);
        }
    }

    /// This moment, for [`forget_changes_since`](Self::forget_changes_since).
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { revision: self.revision(), recorded: self.journal.recorded }
    }

    /// Declares that every edit since the checkpoint has been undone. Listeners do not learn of
    /// those that they have not read, and the [`revision`](Self::revision) is what it was.
    pub fn forget_changes_since(&mut self, checkpoint: Checkpoint) {
        let journal = &mut self.journal;
        let count = journal.recorded.wrapping_sub(checkpoint.recorded);
        for (_, unread) in &mut journal.unread {
            unread.truncate(unread.len().saturating_sub(count));
        }
        journal.recorded = checkpoint.recorded;
        journal.edits += 1;
        journal.undone = (journal.edits, checkpoint.revision);
    }

    #[inline]
    pub(super) fn record(&mut self, change: impl FnOnce(&Self) -> Change) {
        self.journal.edits += 1;
        if self.journal.is_on() {
            self.journal.push(change(self));
        }
    }

    /// Runs a pattern, and returns why it has declined, if it has said.
    pub(crate) fn asking_why(&mut self, pattern: impl FnOnce(&mut Self)) -> Option<String> {
        let outer = self.journal.decline_reason.replace(None);
        pattern(self);
        std::mem::replace(&mut self.journal.decline_reason, outer).flatten()
    }
}
