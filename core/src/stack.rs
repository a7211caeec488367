//! Recursion as deep as the input, on any thread and without `unsafe`: when a recursion has used
//! its share of the caller's stack, it continues on a new thread with a large one.

use std::cell::Cell;

/// What we allow ourselves of a stack whose size we do not know.
const BORROWED: usize = 384 << 10;
const OWN: usize = 64 << 20;
const RESERVE: usize = 2 << 20;

thread_local! {
    /// Where the outermost recursion started, and how much it may use.
    static BUDGET: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// Runs one level of a recursion whose depth the input decides.
#[inline]
pub(crate) fn recurse<R: Send>(level: impl FnOnce() -> R + Send) -> R {
    let budget = BUDGET.get();
    if budget.is_some_and(|(start, size)| start.abs_diff(stack_position()) > size) {
        let (mut level, mut result) = (Some(level), None);
        on_new_stack(&mut || result = level.take().map(|level| level()));
        return result.expect("the level has run");
    }
    let _outermost = budget.is_none().then(|| Budget::start(BORROWED));
    level()
}

struct Budget;

impl Budget {
    #[inline]
    fn start(size: usize) -> Self {
        BUDGET.set(Some((stack_position(), size)));
        Self
    }
}

impl Drop for Budget {
    #[inline]
    fn drop(&mut self) {
        BUDGET.set(None);
    }
}

#[cold]
fn on_new_stack(level: &mut (dyn FnMut() + Send)) {
    let spawned = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(OWN).spawn_scoped(scope, || {
            let _budget = Budget::start(OWN - RESERVE);
            level();
        });
        thread.map(std::thread::ScopedJoinHandle::join)
    });
    match spawned {
        Ok(Ok(())) => {}
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        // A target without threads has only the one stack.
        Err(_) => level(),
    }
}
