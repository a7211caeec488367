//! The primitives of the lock-free tables, in one place so that a model checker can replace them.

#[cfg(all(test, dialekt_loom))]
pub(super) use super::model_check::primitives::*;
#[cfg(not(all(test, dialekt_loom)))]
pub(super) use {
    parking_lot::Mutex,
    std::sync::OnceLock,
    std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering},
};

/// Keeps a value that one thread writes off the cache lines that others read.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct OwnCacheLine<T>(pub(super) T);
