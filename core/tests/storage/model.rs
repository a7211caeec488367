//! Random operations, beside a `HashMap`.

use dialekt::storage::{Erased, Mutable, Storage, StorageUniquer};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::{HashMap, HashSet};
use std::hash::Hasher;

type Key<'k> = (&'k str, &'k [i8], Option<Erased<'k>>);

#[derive(Storage)]
struct Spread<'u>(&'u str, Vec<i8>, Option<Erased<'u>>, Mutable<'u, u8>);

/// Few hashes, so that probes are long and wrap around.
#[derive(Storage)]
#[storage(hash = |key, hasher| hasher.write_usize(key.0.len()))]
struct Crowded<'u>(&'u str, Vec<i8>, Option<Erased<'u>>, Mutable<'u, u8>);

#[derive(Clone, Debug)]
enum Action {
    Find,
    Get,
    Refuse,
    Set(u8),
}

#[derive(Clone, Debug)]
struct Step {
    action: Action,
    text: String,
    numbers: Vec<i8>,
    /// An index into the instances so far.
    child: Option<usize>,
}

fn step() -> impl Strategy<Value = Step> {
    let action = prop_oneof![
        Just(Action::Find),
        Just(Action::Get),
        Just(Action::Refuse),
        (0..2_u8).prop_map(Action::Set)
    ];
    let text = vec(prop_oneof![Just("a"), Just("ä long part")], 0..3).prop_map(|all| all.concat());
    (action, text, vec(-1..1_i8, 0..3), proptest::option::of(0..3_usize))
        .prop_map(|(action, text, numbers, child)| Step { action, text, numbers, child })
}

macro_rules! compare {
    ($kind:ident, $steps:expr, $threading:expr) => {
        let uniquer = StorageUniquer::new();
        uniquer.set_threading($threading);
        let mut made: Vec<Erased<'_>> = Vec::new();
        let (mut instances, mut bodies) = (HashMap::new(), HashMap::new());
        for Step { action, text, numbers, child } in $steps {
            let key: Key<'_> = (text, numbers, child.and_then(|index| made.get(index).copied()));
            let known = instances.get(&key).copied();
            let found = match action {
                Action::Find => uniquer.find::<$kind>(key),
                Action::Refuse => uniquer.try_insert::<$kind, ()>(key, |_| Err(())).ok(),
                Action::Get | Action::Set(_) => Some(uniquer.get::<$kind>(key)),
            };
            if known.is_some() || matches!(action, Action::Find | Action::Refuse) {
                prop_assert_eq!(found.map(|found| found.erase()), known);
            }
            let Some(found) = found else { continue };
            if instances.insert(key, found.erase()).is_none() {
                made.push(found.erase());
            }
            let stored = found.get();
            prop_assert_eq!((stored.0, &stored.1[..], stored.2), key);
            if let Action::Set(body) = *action {
                prop_assert_eq!(
                    stored.3.set(body).is_ok(),
                    *bodies.entry(key).or_insert(body) == body
                );
            }
            prop_assert_eq!(stored.3.get(), bodies.get(&key).copied());
        }
        prop_assert_eq!(HashSet::<_>::from_iter(&made).len(), made.len());
        for (&key, &instance) in &instances {
            prop_assert_eq!(uniquer.get::<$kind>(key).erase(), instance);
        }
    };
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_uniquer_behaves_like_a_map(steps in vec(step(), 0..400), threading: bool) {
        compare!(Spread, &steps, threading);
        compare!(Crowded, &steps, threading);
    }
}
