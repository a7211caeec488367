//! The memory of a uniquer, and the destructors of what lives in it.

use super::sync::Mutex;
use super::{Erased, StorageUniquer};
use bumpalo::Bump;
use std::alloc::Layout;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use thread_local::ThreadLocal;

/// What [`Arena::adopt`] hands out in place of a handle, by the handle's address.
pub(crate) type Substitutions<'u> = hashbrown::HashMap<usize, Erased<'u>>;

/// What a constructor builds with: the only source of data that lives as long as the uniquer.
pub struct Arena<'u> {
    uniquer: &'u StorageUniquer,
    chunks: &'u Bump,
    substitutions: Option<&'u Substitutions<'u>>,
    refused_substitute: Cell<Option<Erased<'u>>>,
}

impl<'u> Arena<'u> {
    /// What is built may keep `uniquer`, so a constructor needs the alias in its kind: the owner
    /// can move.
    #[inline]
    pub(super) fn new(uniquer: &'u StorageUniquer) -> Self {
        let chunks = uniquer.memory().chunks.get_or_default();
        Self { uniquer, chunks, substitutions: None, refused_substitute: Cell::new(None) }
    }

    /// The uniquer, for interning other things.
    #[inline]
    pub fn uniquer(&self) -> &'u StorageUniquer {
        self.uniquer
    }

    /// Copies a string.
    #[inline]
    pub fn copy_str(&self, text: &str) -> &'u str {
        self.chunks.alloc_str(text)
    }

    /// Copies a slice as it is. Anything that its items borrow must already last for `'u`.
    #[inline]
    pub fn copy_slice<T: Copy>(&self, items: &[T]) -> &'u [T] {
        self.chunks.alloc_slice_copy(items)
    }

    /// Copies bytes to an address aligned to 8, so that they can be viewed as wider numbers.
    #[inline]
    pub fn copy_bytes(&self, bytes: &[u8]) -> &'u [u8] {
        let layout = Layout::for_value(bytes).align_to(8).expect("the bytes fit in memory");
        let start = self.chunks.alloc_layout(layout).as_ptr();
        // SAFETY: the allocation is fresh and as long as `bytes`.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        // SAFETY: it has just been filled, and lives as long as the bump.
        unsafe { std::slice::from_raw_parts(start, bytes.len()) }
    }

    /// Stores a value. Being `Copy`, it has no destructor to run.
    #[inline]
    pub fn alloc<T: Copy>(&self, value: T) -> &'u T {
        self.chunks.alloc(value)
    }

    /// Stores a slice. Being `Copy`, its items have no destructors to run.
    #[inline]
    pub fn alloc_slice<T: Copy>(&self, items: impl ExactSizeIterator<Item = T>) -> &'u [T] {
        self.chunks.alloc_slice_fill_iter(items)
    }

    /// Memory that the caller fills at once.
    pub(super) fn alloc_uninit(&self, layout: Layout) -> NonNull<u8> {
        self.chunks.alloc_layout(layout)
    }

    /// Gives a handle the uniquer's lifetime. `cast` restores its type.
    ///
    /// # Panics
    /// If another uniquer owns the handle, or `cast` refuses it.
    #[inline]
    pub fn adopt<H>(&self, handle: Erased<'_>, cast: impl Fn(Erased<'u>) -> Option<H>) -> H {
        if let Some(&substitute) = self.substitutions.and_then(|all| all.get(&handle.address())) {
            match cast(substitute) {
                Some(typed) => return typed,
                None => self.refused_substitute.set(Some(substitute)),
            }
        }
        let own = self.uniquer.adopt(handle);
        let own = own.expect("a handle in this key belongs to another context or uniquer");
        cast(own).expect("a handle keeps its kind")
    }

    /// Runs `build` with a throw-away arena that replaces handles as it adopts them.
    /// Also returns a substitute that was not of the kind that its field holds.
    pub(crate) fn substituting<R>(
        uniquer: &'u StorageUniquer,
        substitutions: &Substitutions<'u>,
        build: impl FnOnce(&Arena<'_>) -> R,
    ) -> (R, Option<Erased<'u>>) {
        let chunks = Bump::default();
        let substitutions = Some(substitutions);
        let arena =
            Arena { uniquer, chunks: &chunks, substitutions, refused_substitute: Cell::new(None) };
        (build(&arena), arena.refused_substitute.get().and_then(|refused| uniquer.adopt(refused)))
    }

    /// Moves a value into the uniquer's memory, to be dropped with it if it needs that.
    ///
    /// # Safety
    /// `self` comes from [`Arena::new`], and dropping `value` reads nothing borrowed and
    /// may happen on another thread.
    #[inline]
    pub(super) unsafe fn keep<T>(&self, value: T) -> NonNull<u8> {
        unsafe fn drop_erased<T>(value: NonNull<u8>) {
            // SAFETY: the caller passes the `T` that was registered with this function, once.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        let kept = self.chunks.alloc_layout(const { Layout::new::<T>() });
        // SAFETY: the allocation is fresh, and has the layout of a `T`.
        unsafe { kept.cast::<T>().write(value) };
        if const { std::mem::needs_drop::<T>() } {
            let destructor = Destructor { value: kept, drop: drop_erased::<T> };
            self.uniquer.memory().destructors.lock().push(destructor);
        }
        kept
    }
}

struct Destructor {
    value: NonNull<u8>,
    drop: unsafe fn(NonNull<u8>),
}

// SAFETY: `Arena::keep` accepts only values that may be dropped on another thread.
unsafe impl Send for Destructor {}

#[derive(Default)]
pub(super) struct Memory {
    /// One for each thread, so that constructors take no lock and can nest.
    chunks: ThreadLocal<Bump>,
    /// In order of creation.
    destructors: Mutex<Vec<Destructor>>,
}

impl Memory {
    pub(super) fn destructor_count(&self) -> usize {
        self.destructors.lock().len()
    }

    /// Runs every destructor, newest first, and returns the first panic.
    ///
    /// # Safety
    /// Nothing uses the values afterwards.
    pub(super) unsafe fn run_destructors(&self) -> std::thread::Result<()> {
        let destructors = std::mem::take(&mut *self.destructors.lock());
        let mut outcome = Ok(());
        for Destructor { value, drop } in destructors.into_iter().rev() {
            // SAFETY: each value was registered once, with its own drop glue, and is still alive.
            let dropped = catch_unwind(AssertUnwindSafe(|| unsafe { drop(value) }));
            // Dropping a second payload could panic again, before the rest are dropped.
            match (&outcome, dropped) {
                (Ok(()), dropped) => outcome = dropped,
                (Err(_), Err(payload)) if !(payload.is::<&str>() || payload.is::<String>()) => {
                    std::mem::forget(payload);
                }
                (Err(_), _) => {}
            }
        }
        outcome
    }
}
