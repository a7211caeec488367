use super::arena::Memory;
use super::handle::{Header, Instance};
use super::kind::{Kind, Kinds};
use super::shard::Shard;
use super::sync::{AtomicBool, Ordering};
use super::{Arena, DropCheck, Erased, Interned, KeyHasher, KindInfo, Storage};
use std::any::{Any, TypeId};
use std::convert::Infallible;
use std::hash::Hasher;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// Owns one instance for each distinct key of each [`Storage`] kind, until it is dropped.
///
/// It can be shared between threads. Finding an instance takes no lock and writes nothing.
pub struct StorageUniquer {
    /// An owned box. It is a raw pointer because kinds hold aliases of it.
    shared: NonNull<Shared>,
}

struct Shared {
    kinds: Kinds,
    memory: Memory,
    threaded: AtomicBool,
}

// SAFETY: instances, bodies and kind infos are `Send + Sync`; the rest is atomic or locked.
unsafe impl Send for StorageUniquer {}
// SAFETY: as for `Send`.
unsafe impl Sync for StorageUniquer {}

// A panic in user code leaves no lock held and no table half written.
impl std::panic::UnwindSafe for StorageUniquer {}
impl std::panic::RefUnwindSafe for StorageUniquer {}

impl StorageUniquer {
    /// An empty uniquer.
    pub fn new() -> Self {
        let shared = Box::new(Shared {
            kinds: Kinds::new(),
            memory: Memory::default(),
            threaded: AtomicBool::new(true),
        });
        Self { shared: NonNull::from(Box::leak(shared)) }
    }

    /// With threading off, kinds met from now on get one table in place of a set of shards.
    /// Sharing the uniquer between threads stays safe, only slower.
    pub fn set_threading(&self, enabled: bool) {
        self.shared().threaded.store(enabled, Ordering::Relaxed);
    }

    /// Whether threading is on, as it is by default.
    pub fn is_threaded(&self) -> bool {
        self.shared().threaded.load(Ordering::Relaxed)
    }

    /// The instance with this key, made if it is new.
    ///
    /// # Panics
    /// If a new key holds a handle of another uniquer.
    #[inline]
    pub fn get<'u, S: Storage>(&'u self, key: S::KeyTy<'_>) -> Interned<'u, S::At<'u>> {
        self.find::<S>(key).unwrap_or_else(|| {
            let Ok(new) = self.try_insert::<S, Infallible>(key, |_| Ok(()));
            new
        })
    }

    /// The instance with this key, if there is one.
    #[inline(always)]
    pub fn find<'u, S: Storage>(&'u self, key: S::KeyTy<'_>) -> Option<Interned<'u, S::At<'u>>> {
        let hash = hash_key::<S>(key);
        let shard = self.shared().kinds.find(TypeId::of::<S>())?.shard(hash);
        // The guess is nearly always right. Keeping the search out of line keeps this free of loops.
        if let Some(guess) = shard.guess(hash as u32) {
            // SAFETY: the table of kind `S` holds only instances of `S`.
            let guess = unsafe { guess.assume::<S>() };
            if S::matches(guess.get(), key) {
                return Some(guess);
            }
        }
        // SAFETY: the shard is of kind `S`.
        let found = unsafe { search(shard, hash, &KeyOf::<S>(key)) }?;
        // SAFETY: as for the guess.
        Some(unsafe { found.assume::<S>() })
    }

    /// The instance with this key. A new one is published only if `verify` accepts it.
    ///
    /// This is the slow path: try [`find`](Self::find) first.
    #[cold]
    #[inline(never)]
    pub fn try_insert<'u, S: Storage, E>(
        &'u self,
        key: S::KeyTy<'_>,
        verify: impl Fn(Erased<'u>) -> Result<(), E>,
    ) -> Result<Interned<'u, S::At<'u>>, E> {
        let kind = self.kind(TypeId::of::<S>(), admit::<S>);
        // SAFETY: `kind` is that of `S`, and has been admitted.
        match unsafe { self.publish(kind, hash_key::<S>(key), &KeyOf::<S>(key), &verify) } {
            // SAFETY: the entries of `kind` are of kind `S`.
            Ok(entry) => Ok(unsafe { entry.assume::<S>() }),
            Err(error) => Err(error),
        }
    }

    /// The part of insertion that is the same for every kind. An instance that is refused or loses
    /// a race stays in the arena, unpublished, because `verify` may have kept its handle.
    ///
    /// # Safety
    /// `kind` is that of `key`, and [`admit`] has accepted it.
    unsafe fn publish<'u, E>(
        &'u self,
        kind: &'u Kind,
        hash: u64,
        key: &dyn AnyKey,
        verify: &dyn Fn(Erased<'u>) -> Result<(), E>,
    ) -> Result<Erased<'u>, E> {
        let shard = kind.shard(hash);
        let mut built = None;
        loop {
            let mut rivals = 0;
            let existing = shard.find(hash as u32, |entry| {
                let same_hash = entry.header().hash == hash as u32;
                rivals += usize::from(same_hash);
                // SAFETY: the entry is of the key's kind.
                same_hash && unsafe { key.matches(entry) }
            });
            if let Some(existing) = existing {
                return Ok(existing);
            }
            let new = match built {
                Some(new) => new,
                None => {
                    let header = Header { kind: NonNull::from(kind), hash: hash as u32 };
                    // SAFETY: the kind has been admitted, and the arena is from `Arena::new`.
                    let instance = unsafe { key.construct(header, &Arena::new(kind.uniquer())) };
                    // SAFETY: it is finished, and in this uniquer's memory. `Storage::construct` is
                    // generic over `'u`, so it borrows only from the uniquer.
                    let new = unsafe { Erased::new(instance) };
                    verify(new)?;
                    *built.insert(new)
                }
            };
            if shard.insert(new, rivals) {
                return Ok(new);
            }
        }
    }

    /// What [`Storage::kind_info`] made for `S`, if it is a `T`.
    #[doc(hidden)]
    pub fn kind_info<S: Storage, T: Any>(&self) -> Option<&T> {
        self.kind(TypeId::of::<S>(), admit::<S>).info()
    }

    #[inline]
    fn kind(&self, id: TypeId, info: fn(&Self) -> Option<KindInfo>) -> &Kind {
        let kinds = &self.shared().kinds;
        kinds.find(id).unwrap_or_else(|| kinds.insert(Kind::new(id, self, info(self))))
    }

    /// Whether this uniquer made the handle.
    #[inline]
    pub fn owns(&self, handle: Erased<'_>) -> bool {
        handle.uniquer() == self
    }

    /// The same handle, valid for as long as `self` is borrowed, if this uniquer made it.
    #[inline]
    pub fn adopt<'u>(&'u self, handle: Erased<'_>) -> Option<Erased<'u>> {
        // SAFETY: an instance lives as long as its owner, which is `self`.
        self.owns(handle).then(|| unsafe { Erased::new(handle.as_ptr()) })
    }

    /// Copies a slice into the uniquer's memory, without uniquing it.
    pub fn keep_slice<'u, T: Copy>(&'u self, items: &[T]) -> &'u [T] {
        Arena::new(self).copy_slice(items)
    }

    /// How many values will be dropped with the uniquer. The others are never visited.
    pub fn destructor_count(&self) -> usize {
        self.memory().destructor_count()
    }

    #[inline]
    fn shared(&self) -> &Shared {
        // SAFETY: the box is freed when the owner is dropped, after every user of an alias.
        unsafe { self.shared.as_ref() }
    }

    #[inline]
    pub(super) fn memory(&self) -> &Memory {
        &self.shared().memory
    }

    /// A second name for this uniquer, to be kept inside it and lent out by shared reference only.
    pub(super) fn alias(&self) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self { shared: self.shared })
    }
}

/// A key of any kind, for the code that all kinds share. One trait is much less to compile for each
/// kind than a closure for each method.
trait AnyKey {
    /// # Safety
    /// `entry` is of the key's kind.
    unsafe fn matches(&self, entry: Erased<'_>) -> bool;

    /// # Safety
    /// `arena` comes from [`Arena::new`], and [`admit`] has accepted the key's kind.
    unsafe fn construct(&self, header: Header, arena: &Arena<'_>) -> NonNull<Header>;
}

struct KeyOf<'k, S: Storage>(S::KeyTy<'k>);

impl<S: Storage> AnyKey for KeyOf<'_, S> {
    unsafe fn matches(&self, entry: Erased<'_>) -> bool {
        // SAFETY: the caller vouches for the kind.
        S::matches(unsafe { entry.assume::<S>() }.get(), self.0)
    }

    unsafe fn construct(&self, header: Header, arena: &Arena<'_>) -> NonNull<Header> {
        let instance = Instance { header, value: S::construct(self.0, arena) };
        // SAFETY: `admit` has checked the drop of `S::At`, which is `Send`.
        unsafe { arena.keep(instance) }.cast()
    }
}

/// # Safety
/// `shard` is of the kind of `key`.
#[cold]
#[inline(never)]
unsafe fn search<'u>(shard: &'u Shard, hash: u64, key: &dyn AnyKey) -> Option<Erased<'u>> {
    // SAFETY: the shard's entries are of its kind.
    shard.find(hash as u32, |entry| unsafe { key.matches(entry) })
}

/// Runs before a kind gets its table.
fn admit<S: Storage>(uniquer: &StorageUniquer) -> Option<KindInfo> {
    if const { std::mem::needs_drop::<S::At<'static>>() } {
        let name = std::any::type_name::<S>();
        assert!(DropCheck::<S>::passes(), "`{name}` needs dropping: see `Storage::check_drop`");
    }
    S::kind_info(uniquer)
}

#[inline(always)]
fn hash_key<S: Storage>(key: S::KeyTy<'_>) -> u64 {
    let mut hasher = KeyHasher::new();
    S::hash_key(key, &mut hasher);
    hasher.finish()
}

impl Default for StorageUniquer {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for StorageUniquer {
    fn drop(&mut self) {
        // SAFETY: `&mut self` shows that no handle is left outside, and destructors use none.
        let outcome = unsafe { self.memory().run_destructors() };
        // SAFETY: this is the owner, since aliases are never dropped.
        drop(unsafe { Box::from_raw(self.shared.as_ptr()) });
        if let Err(panic) = outcome
            && !std::thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

/// Uniquers are equal only to themselves.
impl PartialEq for StorageUniquer {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.shared == other.shared
    }
}

impl Eq for StorageUniquer {}

impl std::fmt::Debug for StorageUniquer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "StorageUniquer({:p})", self.shared)
    }
}

/// Defines a newtype of [`StorageUniquer`] that a reference to a uniquer converts to.
macro_rules! uniquer_wrapper {
    ($(#[$meta:meta])* pub struct $name:ident;) => {
        $(#[$meta])*
        #[repr(transparent)]
        pub struct $name($crate::storage::StorageUniquer);

        impl $name {
            #[inline]
            #[allow(unsafe_code)]
            pub(crate) fn wrap(uniquer: &$crate::storage::StorageUniquer) -> &Self {
                // SAFETY: the struct is a transparent wrapper.
                unsafe { &*std::ptr::from_ref(uniquer).cast() }
            }
        }
    };
}
pub(crate) use uniquer_wrapper;
