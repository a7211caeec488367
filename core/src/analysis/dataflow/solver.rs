//! The fixpoint that every kind of analysis shares: facts that only grow, and a worklist.

use super::Lattice;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A fact that changes in more sweeps than this is widened.
const SWEEPS_BEFORE_WIDENING: u32 = 3;

/// Tasks are numbered in the order in which they had best run, and run in sweeps over those numbers.
pub(super) struct Solver<F> {
    pub(super) facts: Vec<Option<F>>,
    /// For each fact, the last sweep in which it changed, and in how many it has.
    changes: Vec<(u32, u32)>,
    /// By sweep, and then by task.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    is_queued: Vec<bool>,
    /// The sweep, and the task that is running.
    now: (u32, Option<u32>),
}

impl<F: Lattice> Solver<F> {
    pub(super) fn new(facts: usize, tasks: usize) -> Self {
        let (changes, is_queued) = (vec![(0, 0); facts], vec![false; tasks]);
        Self {
            facts: vec![None; facts],
            changes,
            queue: BinaryHeap::new(),
            is_queued,
            now: (1, None),
        }
    }

    #[inline]
    pub(super) fn fact(&self, index: u32) -> Option<&F> {
        self.facts[index as usize].as_ref()
    }

    /// Joins a fact into what is known, and returns whether that has changed.
    #[inline]
    pub(super) fn update(&mut self, index: u32, fact: &F) -> bool {
        let Some(old) = &mut self.facts[index as usize] else {
            self.facts[index as usize] = Some(fact.clone());
            return true;
        };
        let joined = old.join(fact);
        if joined == *old {
            return false;
        }
        let (sweep, count) = &mut self.changes[index as usize];
        *count += u32::from(std::mem::replace(sweep, self.now.0) != self.now.0);
        *old = if *count > SWEEPS_BEFORE_WIDENING { old.widen(&joined) } else { joined };
        true
    }

    #[inline]
    pub(super) fn schedule(&mut self, task: u32) {
        if !std::mem::replace(&mut self.is_queued[task as usize], true) {
            let sweep = self.now.0 + u32::from(Some(task) <= self.now.1);
            self.queue.push(Reverse((sweep, task)));
        }
    }

    #[inline]
    pub(super) fn next_task(&mut self) -> Option<u32> {
        let Reverse((sweep, task)) = self.queue.pop()?;
        (self.is_queued[task as usize], self.now) = (false, (sweep, Some(task)));
        Some(task)
    }
}

/// Lists of numbers by number, in one allocation.
#[derive(Debug, Default)]
pub(super) struct Adjacency {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Adjacency {
    /// From pairs of a key below `keys` and an item. Each list keeps the order of its items.
    pub(super) fn new(
        keys: usize,
        pairs: impl DoubleEndedIterator<Item = (u32, u32)> + Clone,
    ) -> Self {
        let mut starts = vec![0; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key as usize] += 1);
        (1..=keys).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![0; starts[keys] as usize];
        pairs.rev().for_each(|(key, item)| {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        });
        Self { starts, items }
    }

    #[inline]
    pub(super) fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}
