//! Getting a new thread onto a core of its own. In a virtual machine, Linux takes a sleeping core
//! for a busy one, and leaves the thread to share its parent's for several milliseconds.

/// The core that a thread was on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Core(Option<usize>);

#[cfg(all(target_os = "linux", not(miri)))]
impl Core {
    pub(crate) fn current() -> Self {
        // SAFETY: this only asks the system.
        Self(usize::try_from(unsafe { libc::sched_getcpu() }).ok())
    }

    /// Moves the calling thread to another core that it may use, if it is on this one. It is free
    /// to come back.
    pub(crate) fn leave(self) {
        const SIZE: usize = size_of::<libc::cpu_set_t>();
        let Some(core) = self.0.filter(|&core| self == Self::current() && core < 8 * SIZE) else {
            return;
        };
        // SAFETY: a set is an array of integers.
        let mut allowed: libc::cpu_set_t = unsafe { std::mem::zeroed() };
        // SAFETY: the set has `SIZE` bytes.
        if unsafe { libc::sched_getaffinity(0, SIZE, &mut allowed) } == 0 {
            let mut others = allowed;
            // SAFETY: the set has a bit for the core.
            unsafe { libc::CPU_CLR(core, &mut others) };
            for cores in [others, allowed] {
                // SAFETY: the set has `SIZE` bytes.
                unsafe { libc::sched_setaffinity(0, SIZE, &cores) };
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
impl Core {
    pub(crate) fn current() -> Self {
        Self(None)
    }

    pub(crate) fn leave(self) {}
}

#[test]
fn a_thread_that_has_left_a_core_may_use_as_many_as_before() {
    let cores = || std::thread::available_parallelism().ok();
    let before = cores();
    Core::current().leave();
    assert_eq!(cores(), before);
}
