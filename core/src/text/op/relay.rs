//! Lets several threads write one text.
//!
//! Every thread walks all the IR and counts the ops, which cuts the text into the same legs for each
//! of them. A thread formats the next leg that no other has taken. If the legs before it are not out
//! yet, it leaves the text for the thread that writes them, and goes on.

use hashbrown::HashMap;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

/// How many ops a leg has.
const OPS_IN_LEG: usize = 1024;
/// With this much text left for later, a thread waits for its turn.
const MAX_WAITING_BYTES: usize = 2 << 20;

pub(super) struct Relay<'s> {
    untaken_leg: AtomicUsize,
    baton: Mutex<Baton<'s>>,
    handed_on: Condvar,
}

struct Baton<'s> {
    /// The leg that may be written, or nothing once a thread has panicked.
    leg: Option<usize>,
    /// The text of later legs, and whether it is all of it.
    waiting: HashMap<usize, (Vec<u8>, bool)>,
    waiting_bytes: usize,
    /// Nothing while a thread writes to it.
    sink: Option<&'s mut (dyn Write + Send)>,
    outcome: io::Result<()>,
}

/// One thread's part. It is also that thread's sink, which drops the text of others' legs.
pub(super) struct Runner<'r, 's> {
    relay: &'r Relay<'s>,
    /// The leg that the walk is in, and the next one that is this thread's.
    current_leg: AtomicUsize,
    own_leg: AtomicUsize,
}

impl<'s> Relay<'s> {
    /// Runs `print` on `runners` threads, and returns the first error.
    pub(super) fn run(
        ctx: &crate::Context,
        runners: usize,
        sink: &'s mut (dyn Write + Send),
        print: impl Fn(&Runner<'_, 's>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let (waiting, waiting_bytes) = Default::default();
        let baton =
            Baton { leg: Some(0), waiting, waiting_bytes, sink: Some(sink), outcome: Ok(()) };
        let relay =
            Self { untaken_leg: 0.into(), baton: Mutex::new(baton), handed_on: Condvar::new() };
        let printed = crate::threads::run(ctx, runners, |_| {
            let runner =
                Runner { relay: &relay, current_leg: 0.into(), own_leg: relay.take_leg().into() };
            let printed = print(&runner);
            runner.own_current_leg().into_iter().for_each(|leg| relay.hand_in(leg, &[], true));
            printed
        });
        relay.baton.into_inner().outcome.and(printed.into_iter().collect())
    }

    fn take_leg(&self) -> usize {
        self.untaken_leg.fetch_add(1, Ordering::Relaxed)
    }

    /// Writes more of a leg's text, now or later.
    fn hand_in(&self, leg: usize, text: &[u8], is_last: bool) {
        let mut baton = self.baton.lock();
        self.handed_on.wait_while(&mut baton, |baton| {
            let is_early = baton.leg.is_some_and(|turn| turn != leg || baton.sink.is_none());
            is_early && baton.waiting_bytes + text.len() > MAX_WAITING_BYTES
        });
        if baton.leg == Some(leg) && baton.sink.is_some() {
            Self::write(&mut baton, text, is_last);
            while let Some((text, is_last)) = baton.leg.and_then(|leg| baton.waiting.remove(&leg)) {
                baton.waiting_bytes -= text.len();
                Self::write(&mut baton, &text, is_last);
            }
            self.handed_on.notify_all();
        } else if baton.leg.is_some() {
            baton.waiting_bytes += text.len();
            let waiting = baton.waiting.entry(leg).or_default();
            waiting.0.extend_from_slice(text);
            waiting.1 = is_last;
        }
    }

    /// Writes text whose turn it is, while others may hand in theirs. After an error, it writes nothing.
    fn write(baton: &mut MutexGuard<'_, Baton<'s>>, text: &[u8], is_last: bool) {
        if baton.outcome.is_ok()
            && let Some(sink) = baton.sink.take()
        {
            baton.outcome = MutexGuard::unlocked(baton, || sink.write_all(text));
            baton.sink = Some(sink);
        }
        baton.leg = baton.leg.map(|leg| leg + usize::from(is_last));
    }
}

impl Runner<'_, '_> {
    fn own_current_leg(&self) -> Option<usize> {
        let leg = self.current_leg.load(Ordering::Relaxed);
        (leg == self.own_leg.load(Ordering::Relaxed)).then_some(leg)
    }

    /// What its printer keeps.
    pub(super) fn legs(&self) -> Legs<'_> {
        Legs { runner: Some(self), ops_left: OPS_IN_LEG, is_own: self.own_current_leg().is_some() }
    }
}

/// A [`Runner`] without its lifetimes.
trait NextLeg: Sync {
    /// Ends a leg whose text has been flushed, and returns whether the next is this thread's.
    fn next_leg(&self) -> bool;
}

impl NextLeg for Runner<'_, '_> {
    fn next_leg(&self) -> bool {
        if let Some(leg) = self.own_current_leg() {
            self.relay.hand_in(leg, &[], true);
            self.own_leg.store(self.relay.take_leg(), Ordering::Relaxed);
        }
        self.current_leg.fetch_add(1, Ordering::Relaxed);
        self.own_current_leg().is_some()
    }
}

/// Where a printer is in the text, and whether that part is its own to write.
pub(super) struct Legs<'a> {
    runner: Option<&'a dyn NextLeg>,
    ops_left: usize,
    pub(super) is_own: bool,
}

impl Legs<'_> {
    /// For a printer that writes the whole text.
    pub(super) const ALONE: Self = Self { runner: None, ops_left: usize::MAX, is_own: true };

    /// Counts the op that is next. If it starts a leg, `flush` has to write out the text so far.
    #[inline]
    pub(super) fn count_op(&mut self, flush: impl FnOnce()) {
        self.ops_left -= 1;
        if self.ops_left == 0 {
            flush();
            (self.ops_left, self.is_own) = (OPS_IN_LEG, self.runner.is_none_or(NextLeg::next_leg));
        }
    }
}

impl Write for &Runner<'_, '_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.own_current_leg().into_iter().for_each(|leg| self.relay.hand_in(leg, text, false));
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
