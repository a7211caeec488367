use super::kind::Kind;
use super::{Storage, StorageUniquer};
use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::{fmt, ops::Deref};

/// What every instance starts with.
pub(super) struct Header {
    pub(super) kind: NonNull<Kind>,
    /// Kept so that a table grows without running user code.
    pub(super) hash: u32,
}

#[repr(C)]
pub(super) struct Instance<T> {
    pub(super) header: Header,
    pub(super) value: T,
}

/// A handle to an instance of any kind. It compares and hashes by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Erased<'u> {
    /// Points to a live `Instance<S::At>`, where `S` is the kind that the header names.
    instance: NonNull<Header>,
    uniquer: PhantomData<&'u StorageUniquer>,
}

// SAFETY: a handle gives shared access only, and `Storage::At` and the uniquer are `Sync`.
unsafe impl Send for Erased<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Erased<'_> {}

impl<'u> Erased<'u> {
    /// # Safety
    /// `instance` is a whole, initialised instance of a uniquer that lives for `'u`.
    #[inline]
    pub(super) unsafe fn new(instance: NonNull<Header>) -> Self {
        Self { instance, uniquer: PhantomData }
    }

    #[inline]
    pub(super) fn as_ptr(self) -> NonNull<Header> {
        self.instance
    }

    #[inline]
    pub(super) fn header(self) -> &'u Header {
        // SAFETY: the instance lives for `'u`, and its header is never written again.
        unsafe { self.instance.as_ref() }
    }

    #[inline]
    fn kind(self) -> &'u Kind {
        // SAFETY: kinds are boxed, and freed only after the last instance has been dropped.
        unsafe { self.header().kind.as_ref() }
    }

    /// The instance's address: its identity while the uniquer lives.
    #[inline]
    pub fn address(self) -> usize {
        self.instance.addr().get()
    }

    /// A number that no other live instance has. Instances made in turn have numbers close together.
    #[inline]
    pub(crate) fn number(self) -> usize {
        self.address() / size_of::<Header>()
    }

    /// The uniquer that owns the instance.
    #[inline]
    pub fn uniquer(self) -> &'u StorageUniquer {
        self.kind().uniquer()
    }

    /// The identity of the instance's [`Storage`] kind.
    #[inline]
    pub fn kind_id(self) -> TypeId {
        self.kind().id
    }

    /// What [`Storage::kind_info`] made for the instance's kind, if it is a `T`.
    #[inline]
    #[doc(hidden)]
    pub fn kind_info<T: Any>(self) -> Option<&'u T> {
        self.kind().info()
    }

    /// The typed handle, if the instance is of kind `S`.
    #[inline]
    pub fn downcast<S: Storage>(self) -> Option<Interned<'u, S::At<'u>>> {
        if self.kind_id() != TypeId::of::<S>() {
            return None;
        }
        // SAFETY: the kind has just been compared.
        Some(unsafe { self.assume::<S>() })
    }

    /// # Safety
    /// The instance is of kind `S`.
    #[inline]
    pub(super) unsafe fn assume<S: Storage>(self) -> Interned<'u, S::At<'u>> {
        // SAFETY: the instance is an `S::At<'_>` that borrows only from its uniquer. The `'static`
        // is seen by `shorten` alone, which is generic over it and so cannot rely on it.
        let stored = unsafe { &self.instance.cast::<Instance<S::At<'static>>>().as_ref().value };
        // An honest `shorten` makes this vanish.
        assert!(ptr::addr_eq(S::shorten(stored), stored), "`shorten` must return its argument");
        Interned { erased: self, value: PhantomData }
    }
}

impl fmt::Debug for Erased<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Erased({:p})", self.instance)
    }
}

/// A handle to the one instance of `T` with its key. It compares and hashes by address.
pub struct Interned<'u, T> {
    erased: Erased<'u>,
    value: PhantomData<&'u T>,
}

impl<'u, T> Interned<'u, T> {
    /// The instance, for as long as the uniquer is borrowed.
    #[inline]
    pub fn get(self) -> &'u T {
        // SAFETY: only `Erased::assume` makes handles, after `shorten` has shown the value to be a `T`.
        unsafe { &self.erased.instance.cast::<Instance<T>>().as_ref().value }
    }

    /// The handle without its kind.
    #[inline]
    pub fn erase(self) -> Erased<'u> {
        self.erased
    }
}

impl<T> Deref for Interned<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.get()
    }
}

impl<T> Clone for Interned<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Interned<'_, T> {}

impl<T> PartialEq for Interned<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.erased == other.erased
    }
}

impl<T> Eq for Interned<'_, T> {}

impl<T> Hash for Interned<'_, T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.erased.hash(state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Interned<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
