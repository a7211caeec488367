//! The table of each storage kind, and the directory that finds it.

use super::shard::Shard;
use super::sync::OnceLock;
use super::{KindInfo, StorageUniquer, hash_type};
use std::any::{Any, TypeId};
use std::mem::ManuallyDrop;

const SHARDS: usize = 8;
const BUCKETS: usize = 128;

pub(super) struct Kind {
    pub(super) id: TypeId,
    /// An alias of the owner, so that a handle can lend it out wherever the owner has moved.
    uniquer: ManuallyDrop<StorageUniquer>,
    info: Option<(TypeId, KindInfo)>,
    shard_mask: usize,
    shards: [Shard; SHARDS],
    next_in_bucket: OnceLock<Box<Kind>>,
}

impl Kind {
    pub(super) fn new(id: TypeId, uniquer: &StorageUniquer, info: Option<KindInfo>) -> Box<Self> {
        Box::new(Self {
            id,
            uniquer: uniquer.alias(),
            info: info.map(|info| ((*info).type_id(), info)),
            shard_mask: if uniquer.is_threaded() { SHARDS - 1 } else { 0 },
            shards: Default::default(),
            next_in_bucket: OnceLock::new(),
        })
    }

    #[inline]
    pub(super) fn uniquer(&self) -> &StorageUniquer {
        &self.uniquer
    }

    /// Like `Any::downcast_ref`, without the virtual call.
    #[inline]
    pub(super) fn info<T: Any>(&self) -> Option<&T> {
        let (id, info) = self.info.as_ref()?;
        // SAFETY: `id` is the type of the boxed value.
        (*id == TypeId::of::<T>()).then(|| unsafe { &*std::ptr::from_ref(&**info).cast::<T>() })
    }

    /// Picks by bits that the shard, which sees the low half only, does not use.
    #[inline]
    pub(super) fn shard(&self, hash: u64) -> &Shard {
        &self.shards[(hash >> (64 - SHARDS.ilog2())) as usize & self.shard_mask]
    }
}

pub(super) struct Kinds([OnceLock<Box<Kind>>; BUCKETS]);

impl Kinds {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| OnceLock::new()))
    }

    /// The index is a constant once this is inlined.
    #[inline(always)]
    fn bucket(&self, id: TypeId) -> &OnceLock<Box<Kind>> {
        &self.0[hash_type(id) % BUCKETS]
    }

    #[inline(always)]
    pub(super) fn find(&self, id: TypeId) -> Option<&Kind> {
        let mut kind = self.bucket(id).get()?;
        while kind.id != id {
            kind = kind.next_in_bucket.get()?;
        }
        Some(kind)
    }

    /// Adds a kind, or returns the one that another thread has added first.
    pub(super) fn insert(&self, new: Box<Kind>) -> &Kind {
        let id = new.id;
        let (mut link, mut new) = (self.bucket(id), Some(new));
        loop {
            let kind = link.get_or_init(|| new.take().expect("the loop ends once it is taken"));
            if kind.id == id {
                return kind;
            }
            link = &kind.next_in_bucket;
        }
    }
}
