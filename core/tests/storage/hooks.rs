//! The options of the derive, and constructors that intern.

use crate::{Name, NameRef};
use dialekt::storage::{Arena, Field, Interned, KeyHasher, Storage, StorageUniquer};
use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

fn hash_caseless(text: &str, hasher: &mut KeyHasher) {
    text.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
}

#[test]
fn own_hash_and_equality() {
    #[derive(Debug, Storage)]
    #[storage(hash = hash_caseless, eq = |word, key| word.0.eq_ignore_ascii_case(key))]
    struct Word<'u>(&'u str);

    let uniquer = StorageUniquer::new();
    let word = uniquer.get::<Word>("Tensor");
    assert_eq!(word, uniquer.get::<Word>("TENSOR"));
    assert_ne!(word, uniquer.get::<Word>("vector"));
    assert_eq!(word.0, "Tensor");
}

#[test]
fn own_construction_runs_once_for_a_key() {
    static CALLS: AtomicU32 = AtomicU32::new(0);

    #[derive(Storage)]
    #[storage(construct = |sizes, arena| {
        CALLS.fetch_add(1, Relaxed);
        Shape { sizes: arena.alloc_slice(sizes.iter().copied()), count: sizes.iter().product() }
    })]
    struct Shape<'u> {
        sizes: &'u [i64],
        #[storage(skip)]
        count: i64,
    }

    let uniquer = StorageUniquer::new();
    assert_eq!([[2, 3], [4, 5], [2, 3]].map(|key| uniquer.get::<Shape>(&key).count), [6, 20, 6]);
    assert_eq!(CALLS.load(Relaxed), 2);
}

#[test]
fn own_key() {
    #[derive(Storage)]
    #[storage(key = &'u str, hash = hash_caseless, eq = Path::is, construct = Path::new)]
    struct Path<'u> {
        parts: Vec<NameRef<'u>>,
        /// Not a `Field`, which only a generated key would need.
        unique: BTreeSet<String>,
    }

    impl<'u> Path<'u> {
        fn is(&self, text: &str) -> bool {
            self.parts.iter().map(|part| part.0).eq(text.split('.'))
        }

        fn new(text: &str, arena: &Arena<'u>) -> Self {
            let parts = text.split('.').map(|part| arena.uniquer().get::<Name>(part)).collect();
            Self { parts, unique: text.split('.').map(String::from).collect() }
        }
    }

    let uniquer = StorageUniquer::new();
    let path = uniquer.get::<Path>("a.b.a");
    assert!(path == uniquer.get::<Path>("a.b.a") && path != uniquer.get::<Path>("A.b.a"));
    assert_eq!((path.parts[1], path.unique.len()), (uniquer.get::<Name>("b"), 2));
}

#[test]
fn owned_takes_any_hashable_value() {
    #[derive(Storage)]
    struct Set(#[storage(owned)] BTreeSet<u8>);

    let uniquer = StorageUniquer::new();
    let set = uniquer.get::<Set>(&[1, 2].into());
    assert!(set == uniquer.get::<Set>(&[2, 1].into()) && set != uniquer.get::<Set>(&[1].into()));
    assert_eq!(set.0, [1, 2].into());
}

#[test]
fn with_replaces_the_rules_of_one_field() {
    struct Caseless;

    impl Field for Caseless {
        type At<'u> = &'u str;
        type Key<'k> = &'k str;

        fn key<'k>(stored: &'k &'k str) -> &'k str {
            stored
        }

        fn hash(key: &str, hasher: &mut KeyHasher) {
            hash_caseless(key, hasher);
        }

        fn same(left: &str, right: &str) -> bool {
            left.eq_ignore_ascii_case(right)
        }

        fn store<'u>(key: &str, arena: &Arena<'u>) -> &'u str {
            arena.copy_str(&key.to_ascii_lowercase())
        }
    }

    #[derive(Debug, Storage)]
    struct Entry<'u>(#[storage(with = Caseless)] &'u str, &'u str);

    let uniquer = StorageUniquer::new();
    let entry = uniquer.get::<Entry>(("Key", "Value"));
    assert_eq!((entry.0, entry.1), ("key", "Value"));
    assert_eq!(entry, uniquer.get::<Entry>(("KEY", "Value")));
    assert_ne!(entry, uniquer.get::<Entry>(("Key", "VALUE")));
}

#[test]
fn a_skipped_field_is_shared_and_not_compared() {
    #[derive(Storage)]
    struct Cached {
        number: u32,
        #[storage(skip)]
        text: OnceLock<String>,
        #[storage(skip = AtomicU32::new(10))]
        uses: AtomicU32,
    }

    let uniquer = StorageUniquer::new();
    let first = uniquer.get::<Cached>(7);
    first.text.get_or_init(|| first.number.to_string());
    first.uses.fetch_add(1, Relaxed);
    let again = uniquer.get::<Cached>(7);
    assert_eq!((again.text.get().unwrap().as_str(), again.uses.load(Relaxed)), ("7", 11));
    assert_eq!(uniquer.get::<Cached>(8).text.get(), None);
}

/// Its constructor interns its predecessor, in the same table.
#[derive(Storage)]
#[storage(construct = Chain::new)]
pub struct Chain<'u> {
    pub length: u32,
    #[storage(skip)]
    pub rest: Option<Interned<'u, Chain<'u>>>,
    #[storage(skip)]
    pub text: &'u str,
}

impl<'u> Chain<'u> {
    fn new(length: u32, arena: &Arena<'u>) -> Self {
        let text = arena.copy_str(&length.to_string());
        let rest = length.checked_sub(1).map(|rest| arena.uniquer().get::<Chain>(rest));
        Self { length, rest, text }
    }
}

#[test]
fn constructors_nest_while_their_table_grows() {
    for threading in [true, false] {
        let uniquer = StorageUniquer::new();
        uniquer.set_threading(threading);
        let links = std::iter::successors(Some(uniquer.get::<Chain>(200)), |link| link.rest);
        let intact = links.filter(|&link| {
            uniquer.find::<Chain>(link.length) == Some(link) && link.text == link.length.to_string()
        });
        assert_eq!(intact.count(), 201);
    }
}

#[test]
fn a_constructor_that_interns_its_own_key_yields_to_that_instance() {
    static CALLS: AtomicU32 = AtomicU32::new(0);

    #[derive(Storage)]
    #[storage(construct = |key, arena| {
        let call = CALLS.fetch_add(1, Relaxed);
        if call == 0 {
            arena.uniquer().get::<Eager>(key);
        }
        Eager(key, call)
    })]
    struct Eager(u8, #[storage(skip)] u32);

    let uniquer = StorageUniquer::new();
    assert_eq!([uniquer.get::<Eager>(1).1, uniquer.get::<Eager>(1).1], [1, 1]);
}
