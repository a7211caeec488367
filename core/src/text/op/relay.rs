//! Lets several threads write one text.
//!
//! Every thread walks all the IR and counts the ops, which cuts the text into the same legs for each
//! of them. A thread formats every n-th leg, and writes it when the legs before it are out.

use parking_lot::{Condvar, Mutex, MutexGuard};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

/// How many ops a leg has. Its text should fit the printer's buffer, or its thread waits.
const OPS_IN_LEG: usize = 512;

pub(super) struct Relay<'s> {
    runners: usize,
    baton: Mutex<Baton<'s>>,
    handed_on: Condvar,
}

struct Baton<'s> {
    /// The leg that may be written, or nothing once a thread has panicked.
    leg: Option<usize>,
    sink: &'s mut (dyn Write + Send),
    has_failed: bool,
}

/// One thread's part. It is also that thread's sink, which drops the text of others' legs.
pub(super) struct Runner<'r, 's> {
    relay: &'r Relay<'s>,
    index: usize,
    ops: AtomicUsize,
}

impl<'s> Relay<'s> {
    /// Runs `print` on `runners` threads, and returns the first error.
    pub(super) fn run(
        runners: usize,
        sink: &'s mut (dyn Write + Send),
        print: impl Fn(&Runner<'_, 's>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let baton = Mutex::new(Baton { leg: Some(0), sink, has_failed: false });
        let relay = Self { runners, baton, handed_on: Condvar::new() };
        let run = |index| print(&Runner { relay: &relay, index, ops: AtomicUsize::new(0) });
        crate::threads::run(runners, run).into_iter().collect()
    }
}

/// A [`Runner`] without its lifetimes, for the printer.
pub(super) trait Legs: Sync {
    /// Whether the next op starts a leg, so that the text so far has to be flushed before it is counted.
    fn is_at_end_of_leg(&self) -> bool;

    fn count_op(&self);

    /// Whether the op last counted is this thread's to write.
    fn is_own(&self) -> bool;
}

impl<'s> Runner<'_, 's> {
    fn own_leg(&self) -> Option<usize> {
        Some(self.ops.load(Ordering::Relaxed) / OPS_IN_LEG)
            .filter(|leg| leg % self.relay.runners == self.index)
    }

    /// The baton, once it has reached the current leg, if that is this thread's.
    fn baton(&self) -> Option<MutexGuard<'_, Baton<'s>>> {
        let (own, mut baton) = (self.own_leg()?, self.relay.baton.lock());
        self.relay
            .handed_on
            .wait_while(&mut baton, |baton| baton.leg.is_some_and(|leg| leg != own));
        baton.leg.is_some().then_some(baton)
    }
}

impl Legs for Runner<'_, '_> {
    fn is_at_end_of_leg(&self) -> bool {
        (self.ops.load(Ordering::Relaxed) + 1).is_multiple_of(OPS_IN_LEG)
    }

    fn count_op(&self) {
        if let Some(mut baton) = self.is_at_end_of_leg().then(|| self.baton()).flatten() {
            baton.leg = baton.leg.map(|leg| leg + 1);
            self.relay.handed_on.notify_all();
        }
        self.ops.store(self.ops.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    }

    fn is_own(&self) -> bool {
        self.own_leg().is_some()
    }
}

impl Write for &Runner<'_, '_> {
    /// Only the thread that meets an error reports it; the others then write nothing.
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if let Some(mut baton) = self.baton().filter(|baton| !baton.has_failed) {
            baton.sink.write_all(text).inspect_err(|_| baton.has_failed = true)?;
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Runner<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.relay.baton.lock().leg = None;
            self.relay.handed_on.notify_all();
        }
    }
}
