//! Explores the interleavings and memory orders of small races. `.ci/model-check` runs this.

pub(super) mod primitives;

use super::shard::MAX_LOAD;
use super::{Arena, Field, KeyHasher, Mutable, SetBodyError, Storage, StorageUniquer};
use loom::cell::UnsafeCell;
use loom::thread::JoinHandle;
use std::sync::Arc;

/// Plain memory: loom reports a read that is not ordered after its creation.
struct Watched(UnsafeCell<u32>);

// SAFETY: it is written only when it is made.
unsafe impl Sync for Watched {}

impl Watched {
    fn read(&self) -> u32 {
        // SAFETY: nothing writes.
        self.0.with(|value| unsafe { *value })
    }
}

impl Field for Watched {
    type At<'u> = Self;
    type Key<'k> = u32;

    fn key(stored: &Self) -> u32 {
        stored.read()
    }

    /// Keys of the same parity collide.
    fn hash(key: u32, hasher: &mut KeyHasher) {
        u32::hash(key % 2, hasher);
    }

    fn same(left: u32, right: u32) -> bool {
        left == right
    }

    fn store(key: u32, _: &Arena<'_>) -> Self {
        Self(UnsafeCell::new(key))
    }
}

#[derive(Storage)]
struct Item(Watched);

fn get(uniquer: &StorageUniquer, key: u32) -> usize {
    let item = uniquer.get::<Item>(key);
    assert_eq!(item.0.read(), key);
    item.erase().address()
}

/// loom's default stacks are too small for an unoptimised build.
fn spawn<R: Send + 'static>(work: impl FnOnce() -> R + Send + 'static) -> JoinHandle<R> {
    loom::thread::Builder::new().stack_size(1 << 16).spawn(work).unwrap()
}

/// Runs `left` and `right` at once on a uniquer that `prepare` has filled, then `check`.
fn race<L: Send + 'static, R: 'static>(
    prepare: fn(&StorageUniquer),
    left: fn(&StorageUniquer) -> L,
    right: fn(&StorageUniquer) -> R,
    check: fn(&StorageUniquer, L, R),
) {
    let mut model = loom::model::Builder::new();
    model.max_branches = 10_000;
    model.preemption_bound.get_or_insert(3);
    let run = move || {
        let uniquer = Arc::new(StorageUniquer::new());
        // With one shard, all keys meet in one table.
        uniquer.set_threading(false);
        prepare(&uniquer);
        let shared = Arc::clone(&uniquer);
        let other = spawn(move || left(&shared));
        let right = right(&uniquer);
        check(&uniquer, other.join().unwrap(), right);
    };
    model.check(move || spawn(run).join().unwrap());
}

fn add_one(uniquer: &StorageUniquer) {
    get(uniquer, 0);
}

/// The next insertion grows the table.
fn fill_table(uniquer: &StorageUniquer) {
    (0..MAX_LOAD as u32).for_each(|key| _ = get(uniquer, key));
}

fn race_for_one_key(prepare: fn(&StorageUniquer)) {
    let insert = |uniquer: &StorageUniquer| get(uniquer, 100);
    race(prepare, insert, insert, |uniquer, left, right| {
        assert_eq!([left, right], [get(uniquer, 100); 2]);
    });
}

#[test]
fn threads_that_race_to_create_a_kind_get_one_instance() {
    race_for_one_key(|_| {});
}

#[test]
fn threads_that_race_on_a_key_get_one_instance() {
    race_for_one_key(add_one);
}

#[test]
fn threads_that_race_to_grow_the_table_get_one_instance() {
    race_for_one_key(fill_table);
}

#[test]
fn colliding_keys_that_race_are_both_kept() {
    let check = |uniquer: &StorageUniquer, left, right| {
        assert_ne!(left, right);
        assert_eq!([left, right], [get(uniquer, 100), get(uniquer, 102)]);
    };
    race(fill_table, |uniquer| get(uniquer, 100), |uniquer| get(uniquer, 102), check);
}

#[test]
fn a_reader_sees_a_whole_instance_or_none() {
    for prepare in [add_one, fill_table] {
        race(
            prepare,
            |uniquer| uniquer.find::<Item>(100).map(|item| item.erase().address()),
            |uniquer| get(uniquer, 100),
            |_, found, made| assert!(found.is_none_or(|found| found == made)),
        );
    }
}

#[test]
fn a_reader_finds_old_entries_while_the_table_grows() {
    race(
        fill_table,
        |uniquer| [0, 3].map(|key| uniquer.find::<Item>(key).map(|item| item.0.read())),
        |uniquer| get(uniquer, 100),
        |_, found, _| assert_eq!(found, [Some(0), Some(3)]),
    );
}

/// A body that leads to memory made just before it was set.
#[derive(Storage)]
struct Holder<'u>(Mutable<'u, super::Interned<'u, Item>>);

fn add_holder(uniquer: &StorageUniquer) {
    add_one(uniquer);
    uniquer.get::<Holder>(());
}

fn set(uniquer: &StorageUniquer, key: u32) -> Result<(), SetBodyError> {
    uniquer.get::<Holder>(()).get().0.set(uniquer.get::<Item>(key))
}

fn body(uniquer: &StorageUniquer) -> Option<u32> {
    uniquer.get::<Holder>(()).get().0.get().map(|item| item.0.read())
}

#[test]
fn a_reader_sees_a_whole_body_or_none() {
    let check = |uniquer: &StorageUniquer, seen, set| {
        assert!(matches!(seen, None | Some(7)));
        assert_eq!((set, body(uniquer)), (Ok(()), Some(7)));
    };
    race(add_holder, body, |uniquer| set(uniquer, 7), check);
}

#[test]
fn one_of_two_different_bodies_wins() {
    let check = |uniquer: &StorageUniquer, left, right| match (left, right) {
        (Ok(()), Err(SetBodyError::AlreadySet)) => assert_eq!(body(uniquer), Some(0)),
        (Err(SetBodyError::AlreadySet), Ok(())) => assert_eq!(body(uniquer), Some(7)),
        other => panic!("{other:?}"),
    };
    race(add_holder, |uniquer| set(uniquer, 0), |uniquer| set(uniquer, 7), check);
}

#[test]
fn equal_bodies_both_succeed() {
    let set_zero = |uniquer: &StorageUniquer| set(uniquer, 0);
    race(add_holder, set_zero, set_zero, |_, left, right| assert_eq!([left, right], [Ok(()); 2]));
}
