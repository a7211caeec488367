//! Keys are borrowed, and copied only on a miss.
#![allow(unsafe_code)]

use crate::{Name, NameRef};
use dialekt::storage::{Field, Storage, StorageUniquer};
use num_bigint::BigInt;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated(action: impl FnOnce()) -> usize {
    let before = ALLOCATED.get();
    action();
    ALLOCATED.get() - before
}

#[derive(Field)]
enum Label {
    Text(String),
}

#[derive(Storage)]
struct Everything<'u> {
    text: &'u str,
    nested: &'u [&'u [&'u str]],
    handle: Option<NameRef<'u>>,
    string: String,
    strings: Vec<String>,
    shared: Arc<str>,
    big: BigInt,
    label: Label,
    #[storage(owned)]
    path: std::path::PathBuf,
}

#[test]
fn a_hit_allocates_nothing() {
    let uniquer = StorageUniquer::new();
    // Too long to fit in the arena's spare room, where a copy would go unnoticed.
    let text = "long ".repeat(2000);
    let (strings, shared) = ([text.clone()], Arc::from("shared"));
    let (big, label, path) = (BigInt::from(7) << 500, Label::Text(text.clone()), "a/b".into());
    let (handle, nested): (_, &[&[&str]]) = (Some(uniquer.get::<Name>("n")), &[&[&text], &[]]);
    let key = (&*text, nested, handle, &*text, &strings[..], &shared, &big, &label, &path);

    assert!(bytes_allocated(|| _ = uniquer.get::<Everything>(key)) > 5 * text.len());
    assert_eq!(bytes_allocated(|| (0..100).for_each(|_| _ = uniquer.get::<Everything>(key))), 0);
    assert_eq!(Arc::strong_count(&shared), 2);
}

#[test]
fn find_allocates_nothing() {
    let uniquer = StorageUniquer::new();
    assert_eq!(bytes_allocated(|| assert!(uniquer.find::<Name>("a").is_none())), 0);
    uniquer.get::<Name>("a");
    assert_eq!(bytes_allocated(|| assert!(uniquer.find::<Name>("b").is_none())), 0);
}

#[derive(Storage)]
struct Number(u32);

fn bytes_for(threading: bool, keys: u32) -> usize {
    let uniquer = StorageUniquer::new();
    uniquer.set_threading(threading);
    bytes_allocated(|| (0..keys).for_each(|key| _ = uniquer.get::<Number>(key)))
}

#[test]
fn shards_are_made_lazily_and_only_with_threading() {
    assert_eq!(bytes_for(true, 1), bytes_for(false, 1));
    assert!(bytes_for(true, 5) > bytes_for(false, 5));
}

#[test]
fn memory_grows_in_step_with_the_keys() {
    assert!(bytes_for(true, 32_000) <= 20 * bytes_for(true, 2_000));
    assert!(bytes_for(true, 32_000) <= 32_000 * 128);
}
