//! Destructors run once, with the uniquer.

use crate::{Name, NameRef, panic_of};
use dialekt::storage::{Mutable, Storage, StorageUniquer};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The ids of the guards that have been dropped.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<u32>>>);

impl Log {
    pub fn sorted(&self) -> Vec<u32> {
        let mut ids = self.0.lock().unwrap().clone();
        ids.sort_unstable();
        ids
    }

    pub fn guard(&self, id: u32) -> Guard {
        Guard { id, log: self.clone(), panics: false }
    }
}

pub struct Guard {
    pub id: u32,
    log: Log,
    panics: bool,
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.log.0.lock().unwrap().push(self.id);
        assert!(!self.panics, "destructor {}", self.id);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Panic {
    Never,
    InConstructor,
    InDestructor,
}

#[derive(Storage)]
#[storage(
    key = (u32, Panic, &'u Log),
    hash = |_, _| (),
    eq = |tracked, (id, ..)| tracked.0.id == id,
    construct = |(id, panic, log), arena| {
        let guard = Guard { id, log: log.clone(), panics: panic == Panic::InDestructor };
        let names = vec![arena.uniquer().get::<Name>("held")];
        assert!(panic != Panic::InConstructor, "constructor");
        Tracked(guard, names)
    },
)]
struct Tracked<'u>(Guard, Vec<NameRef<'u>>);

fn filled(log: &Log, panics: &[Panic]) -> StorageUniquer {
    let uniquer = StorageUniquer::new();
    for (id, &panic) in (0..).zip(panics) {
        assert_eq!(uniquer.get::<Tracked>((id, panic, log)).1[0].0, "held");
    }
    uniquer
}

#[test]
fn a_destructor_sets_a_flag_when_the_uniquer_goes() {
    static DROPPED: AtomicBool = AtomicBool::new(false);

    #[derive(Storage)]
    struct Flagged(u32);

    impl Drop for Flagged {
        fn drop(&mut self) {
            DROPPED.store(true, Relaxed);
        }
    }

    let uniquer = StorageUniquer::new();
    uniquer.get::<Flagged>(1);
    uniquer.get::<Flagged>(1);
    assert!(!DROPPED.load(Relaxed));
    drop(uniquer);
    assert!(DROPPED.load(Relaxed));
}

#[test]
fn each_instance_is_dropped_once_even_on_another_thread() {
    let log = Log::default();
    let uniquer = filled(&log, &[Panic::Never; 50]);
    uniquer.get::<Tracked>((7, Panic::Never, &log));
    assert_eq!((uniquer.destructor_count(), log.sorted()), (50, vec![]));
    std::thread::spawn(|| drop(uniquer)).join().unwrap();
    assert_eq!(log.sorted(), Vec::from_iter(0..50));
}

#[test]
fn plain_storage_registers_no_destructor() {
    #[derive(Storage)]
    struct Plain<'u>(&'u [&'u str], Option<NameRef<'u>>, f64, Mutable<'u, &'u str>);
    #[derive(Storage)]
    struct Owning(String);

    let uniquer = StorageUniquer::new();
    let plain = uniquer.get::<Plain>((&["a"], Some(uniquer.get::<Name>("b")), 1.0));
    plain.get().3.set("body").unwrap();
    assert_eq!(uniquer.destructor_count(), 0);
    uniquer.get::<Owning>("a");
    assert_eq!(uniquer.destructor_count(), 1);
}

#[test]
fn a_panicking_constructor_leaves_the_uniquer_usable() {
    let log = Log::default();
    let uniquer = filled(&log, &[Panic::Never]);
    assert_eq!(panic_of(|| uniquer.get::<Tracked>((1, Panic::InConstructor, &log))), "constructor");
    assert_eq!(log.sorted(), [1]);
    assert!(uniquer.find::<Tracked>((1, Panic::Never, &log)).is_none());
    uniquer.get::<Tracked>((1, Panic::Never, &log));
    drop(uniquer);
    assert_eq!(log.sorted(), [0, 1, 1]);
}

#[test]
fn a_refused_instance_is_dropped_once() {
    let log = Log::default();
    let uniquer = StorageUniquer::new();
    assert!(uniquer.try_insert::<Tracked, ()>((0, Panic::Never, &log), |_| Err(())).is_err());
    panic_of(|| uniquer.try_insert::<Tracked, ()>((1, Panic::Never, &log), |_| panic!("verify")));
    drop(uniquer);
    assert_eq!(log.sorted(), [0, 1]);
}

#[test]
fn panicking_destructors_do_not_stop_the_others() {
    let (log, bad) = (Log::default(), Panic::InDestructor);
    let uniquer = filled(&log, &[Panic::Never, bad, Panic::Never, bad, Panic::Never]);
    assert!(panic_of(|| drop(uniquer)).starts_with("destructor"));
    assert_eq!(log.sorted(), [0, 1, 2, 3, 4]);
}

#[test]
fn a_panicking_destructor_does_not_abort_an_unwinding_thread() {
    let log = Log::default();
    let message = panic_of(|| {
        let _uniquer = filled(&log, &[Panic::Never, Panic::InDestructor]);
        panic!("first");
    });
    assert_eq!((message.as_str(), log.sorted()), ("first", vec![0, 1]));
}
