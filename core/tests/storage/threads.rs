//! Races on real threads. `.ci/model-check` explores small ones exhaustively.

use crate::Name;
use crate::dropping::{Guard, Log};
use crate::hooks::Chain;
use crate::mutable::Record;
use dialekt::storage::{Storage, StorageUniquer};
use std::collections::HashSet;
use std::sync::Barrier;

const THREADS: usize = 10;

fn on_each_thread<R: Send>(work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let (barrier, work) = (&Barrier::new(THREADS), &work);
    std::thread::scope(|scope| {
        let start = |index| {
            scope.spawn(move || {
                barrier.wait();
                work(index)
            })
        };
        let threads: Vec<_> = (0..THREADS).map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn racing_threads_get_one_instance_with_threading_on_or_off() {
    let keys: Vec<String> = (0..1500).map(|key| key.to_string()).collect();
    for threading in [true, false] {
        let uniquer = StorageUniquer::new();
        uniquer.set_threading(threading);
        assert_eq!(uniquer.is_threaded(), threading);
        let get_all = |_| Vec::from_iter(keys.iter().map(|key| uniquer.get::<Name>(key)));
        let (raced, settled) = (on_each_thread(get_all), get_all(0));
        assert!(raced.iter().all(|names| *names == settled));
        assert!(settled.iter().map(|name| name.0).eq(&keys));
    }
}

#[test]
fn switching_threading_keeps_the_instances() {
    let uniquer = StorageUniquer::new();
    let get_all = || Vec::from_iter((0..100).map(|key| uniquer.get::<Name>(&key.to_string())));
    let before = get_all();
    uniquer.set_threading(false);
    assert_eq!(before, get_all());
}

#[test]
fn the_losers_of_a_race_are_dropped_once_too() {
    /// No thread finishes constructing before all have started.
    #[derive(Storage)]
    #[storage(
        key = (u32, &Log, &'_ Barrier),
        hash = |_, _| (),
        eq = |_, _| true,
        construct = |(id, log, barrier), _| {
            barrier.wait();
            Contested(log.guard(id))
        },
    )]
    struct Contested(Guard);

    let (uniquer, log, barrier) = (StorageUniquer::new(), Log::default(), Barrier::new(THREADS));
    let winners = on_each_thread(|id| uniquer.get::<Contested>((id as u32, &log, &barrier)).0.id);
    assert_eq!(HashSet::<u32>::from_iter(winners).len(), 1);
    drop(uniquer);
    assert_eq!(log.sorted(), Vec::from_iter(0..THREADS as u32));
}

#[test]
fn racing_constructors_can_nest() {
    let uniquer = StorageUniquer::new();
    for chain in on_each_thread(|index| uniquer.get::<Chain>(50 + index as u32)) {
        let mut links = std::iter::successors(Some(chain), |link| link.rest);
        assert!(links.all(|link| uniquer.find::<Chain>(link.length) == Some(link)));
    }
}

#[test]
fn one_of_the_racing_bodies_wins() {
    let uniquer = StorageUniquer::new();
    let records = Vec::from_iter((0..200).map(|key| uniquer.get::<Record>(&key.to_string())));
    let successes = on_each_thread(|index| {
        let name = index.to_string();
        Vec::from_iter(records.iter().map(|&this| this.get().members.set(&[(&name, this)]).is_ok()))
    });
    for (place, record) in records.iter().enumerate() {
        let winners = (0..THREADS).filter(|&index| successes[index][place]);
        let body = record.get().members.get().unwrap();
        assert_eq!(Vec::from_iter(winners.map(|index| index.to_string())), [body[0].0]);
    }
}
