//! Safe code that breaks every rule it can. What must not even compile is in `ui-tests`.

use crate::mutable::Record;
use crate::{Name, NameRef, panic_of};
use dialekt::builtin::{IntegerType, TupleType};
use dialekt::storage::{
    Arena, DropCheck, Erased, Field, Interned, KeyHasher, KindInfo, Mutable, Storage,
    StorageUniquer, Stored,
};
use dialekt::{Context, Type};
use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A hand-written singleton, with the methods that the test is about.
macro_rules! singleton {
    ($name:ident, <$u:lifetime> $at:ty, |$arena:pat_param| $make:expr, { $($methods:tt)* }) => {
        struct $name;

        impl Storage for $name {
            type At<$u> = $at;
            type KeyTy<'k> = ();

            fn hash_key((): (), _: &mut KeyHasher) {}

            fn matches<'a>(_: &'a Self::At<'a>, (): ()) -> bool {
                true
            }

            fn construct<$u>((): (), $arena: &Arena<$u>) -> Self::At<$u> {
                $make
            }

            $($methods)*
        }
    };
}

#[test]
fn a_moved_uniquer_is_not_reached_at_its_old_place() {
    let mut slot = Box::new(StorageUniquer::new());
    slot.get::<Record>("made before the move");
    let uniquer = std::mem::take(&mut *slot);
    let record = uniquer.get::<Record>("made before the move");
    assert_eq!(record.get().members.set(&[("own", record)]), Ok(()));
    drop(slot);
    assert_eq!(record.get().members.get().unwrap()[0].0, "own");
    assert_eq!(record.erase().uniquer(), &uniquer);
}

#[test]
fn a_body_set_under_a_short_borrow_is_a_copy() {
    let uniquer = StorageUniquer::new();
    let record = uniquer.get::<Record>("a");
    {
        let brief = String::from("brief");
        let shortened: &Record<'_> = record.get();
        shortened.members.set(&[(&brief, record)]).unwrap();
    }
    assert_eq!(record.get().members.get().unwrap()[0].0, "brief");
}

#[test]
fn a_handle_of_another_uniquer_cannot_be_stored() {
    #[derive(Storage)]
    struct List<'u>(String, &'u [Option<NameRef<'u>>]);

    let (uniquer, other) = (StorageUniquer::new(), StorageUniquer::new());
    let (own, foreign) = (uniquer.get::<Name>("a"), other.get::<Name>("a"));
    uniquer.get::<List>(("list", &[Some(own)]));
    assert!(uniquer.find::<List>(("list", &[Some(foreign)])).is_none());
    let message = panic_of(|| uniquer.get::<List>(("list", &[Some(foreign)])));
    assert!(message.contains("another context or uniquer"));
}

#[test]
fn a_type_of_another_context_is_an_error_and_cannot_be_a_replacement() {
    let (ctx, other) = (Context::new(), Context::new());
    let (own, foreign) = (IntegerType::get(&ctx, 8).into(), IntegerType::get(&other, 8).into());
    let error = TupleType::get_checked(&ctx, &[own, foreign]).unwrap_err();
    assert!(error.message().contains("another context"));
    let tuple = Type::from(TupleType::get(&ctx, &[own]));
    let error = tuple.replace(|part| (part == own.into()).then(|| foreign.into())).unwrap_err();
    assert!(error.message().contains("another context"));
}

#[test]
fn a_field_that_hides_a_foreign_handle_cannot_store_it_in_a_body() {
    #[derive(Clone, Copy)]
    struct Hidden<'u>(Erased<'u>);

    impl Field for Hidden<'_> {
        type At<'u> = Hidden<'u>;
        type Key<'k> = Erased<'k>;

        fn key<'k>(stored: &'k Hidden<'k>) -> Erased<'k> {
            stored.0
        }

        fn hash(_: Erased<'_>, _: &mut KeyHasher) {}

        fn same(_: Erased<'_>, _: Erased<'_>) -> bool {
            true
        }

        fn store<'u>(key: Erased<'_>, arena: &Arena<'u>) -> Hidden<'u> {
            Hidden(arena.adopt(key, Some))
        }
    }

    #[derive(Storage)]
    struct Holder<'u>(Mutable<'u, Hidden<'u>>);

    let (uniquer, other) = (StorageUniquer::new(), StorageUniquer::new());
    let body = &uniquer.get::<Holder>(()).get().0;
    assert!(panic_of(|| body.set(other.get::<Name>("a").erase())).contains("another context"));
    assert_eq!(body.get(), None);
}

#[test]
fn a_false_proof_of_covariance_gives_no_handle() {
    singleton!(Invariant, <'u> Option<&'u Mutex<&'u str>>, |_| None, {
        fn shorten<'a, 'u: 'a>(_: &'a Self::At<'u>) -> &'a Self::At<'a> {
            &None
        }
    });

    let message = panic_of(|| StorageUniquer::new().get::<Invariant>(()).is_some());
    assert_eq!(message, "`shorten` must return its argument");
}

#[test]
fn a_false_proof_about_the_destructor_gives_no_instance() {
    struct Reader<'u>(&'u StorageUniquer);

    impl Drop for Reader<'_> {
        fn drop(&mut self) {
            self.0.get::<Name>("too late");
        }
    }

    macro_rules! refused {
        ($($check_drop:tt)*) => {{
            singleton!(Kind, <'u> Reader<'u>, |arena| Reader(arena.uniquer()), {
                fn shorten<'a, 'u: 'a>(instance: &'a Reader<'u>) -> &'a Reader<'a> {
                    instance
                }

                $($check_drop)*
            });
            let uniquer = StorageUniquer::new();
            for _ in 0..2 {
                assert!(panic_of(|| uniquer.get::<Kind>(())).ends_with("`Storage::check_drop`"));
            }
            assert_eq!(uniquer.destructor_count(), 0);
        }};
    }
    refused!();
    refused!(
        fn check_drop(uniquer: DropCheck<Self>) {
            drop(uniquer.instance());
            drop(uniquer);
        }
    );
    refused!(
        fn check_drop(uniquer: DropCheck<Self>) {
            let mut instance = std::mem::ManuallyDrop::new(Some(uniquer.instance()));
            instance.take();
            drop(uniquer);
        }
    );
}

#[test]
fn hand_written_storage_can_own_memory_and_have_kind_info() {
    singleton!(Names, <'u> Vec<NameRef<'u>>, |arena| vec![arena.uniquer().get::<Name>("a")], {
        fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a> {
            instance
        }

        fn check_drop(uniquer: DropCheck<Self>) {
            let _instance = uniquer.instance();
            drop(uniquer);
        }

        fn kind_info(uniquer: &StorageUniquer) -> Option<KindInfo> {
            Some(Box::new(uniquer.get::<Name>("info").0.to_owned()))
        }
    });

    let uniquer = StorageUniquer::new();
    let names = uniquer.get::<Names>(());
    assert_eq!(names[0].0, "a");
    assert_eq!(names.erase().kind_info::<String>().unwrap(), "info");
    assert_eq!(names.erase().kind_info::<Vec<u8>>(), None);
    assert_eq!(names.erase().kind_info::<KindInfo>().map(|_| ()), None);
}

#[test]
fn a_false_kind_for_a_handle_confuses_no_types() {
    struct Impostor;

    impl Stored for Impostor {
        type Kind = Name<'static>;
    }

    singleton!(Adopter, <'u> NameRef<'u>, |arena| {
        <Interned<'_, Impostor>>::store(arena.uniquer().get::<Name>("a"), arena);
        arena.adopt(arena.uniquer().get::<Record>("a").erase(), Erased::downcast::<Name>)
    }, {
        fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a> {
            instance
        }
    });

    let uniquer = StorageUniquer::new();
    assert_eq!(panic_of(|| uniquer.get::<Adopter>(())), "a handle keeps its kind");
}

#[test]
fn subtyping_cannot_swap_the_field_impl_of_a_body() {
    type General = for<'a> fn(&'a u8);
    type Special = fn(&'static u8);

    #[derive(Clone, Copy)]
    struct Callback<F>(F);

    macro_rules! field {
        ($ty:ty, $function:expr) => {
            #[allow(coherence_leak_check)]
            impl Field for Callback<$ty> {
                type At<'u> = Self;
                type Key<'k> = ();

                fn key(_: &Self) {}

                fn hash((): (), _: &mut KeyHasher) {}

                fn same((): (), (): ()) -> bool {
                    true
                }

                fn store((): (), _: &Arena<'_>) -> Self {
                    Self($function)
                }
            }
        };
    }
    field!(General, |_| {});
    field!(Special, |_: &'static u8| {});

    #[derive(Storage)]
    struct Holder<'u>(Mutable<'u, Callback<General>>);

    let uniquer = StorageUniquer::new();
    let general = &uniquer.get::<Holder>(()).get().0;
    let special: &Mutable<'_, Callback<Special>> = general;
    assert!(panic_of(|| special.set(())).contains("another type"));
    assert_eq!(general.get(), None);
}

#[test]
fn lying_hashes_and_equality_cost_only_uniqueness() {
    static NOISE: AtomicU64 = AtomicU64::new(0);

    #[derive(Storage)]
    #[storage(hash = |_, hasher| hasher.write_u64(NOISE.fetch_add(1, Relaxed) % 7))]
    struct Restless(String);
    #[derive(Storage)]
    #[storage(hash = |_, _| (), eq = |_, _| false)]
    struct NeverEqual(String);
    #[derive(Storage)]
    #[storage(hash = |_, _| (), eq = |_, _| true)]
    struct AlwaysEqual(String);

    let uniquer = StorageUniquer::new();
    for key in (0..200).map(|key| (key % 50).to_string()) {
        assert_eq!(uniquer.get::<Restless>(&key).0, key);
        assert_eq!(uniquer.get::<NeverEqual>(&key).0, key);
        assert_eq!(uniquer.get::<AlwaysEqual>(&key).0, "0");
    }
}

#[test]
fn a_panic_in_hash_equality_or_clone_leaves_the_tables_whole() {
    /// Counts calls of user code, and panics at the one that makes it 0.
    static FUSE: AtomicU64 = AtomicU64::new(0);

    struct Brittle(u64);

    impl Brittle {
        fn read(&self) -> u64 {
            if FUSE.fetch_sub(1, Relaxed) == 1 {
                std::panic::resume_unwind(Box::new(()));
            }
            self.0
        }
    }

    impl Hash for Brittle {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            hasher.write_u64(self.read() % 2);
        }
    }

    impl PartialEq for Brittle {
        fn eq(&self, other: &Self) -> bool {
            self.read() == other.0
        }
    }

    impl Eq for Brittle {}

    impl Clone for Brittle {
        fn clone(&self) -> Self {
            Self(self.read())
        }
    }

    #[derive(Storage)]
    struct Entry(String, #[storage(owned)] Brittle);

    let uniquer = StorageUniquer::new();
    let get = |key| uniquer.get::<Entry>(("text", &Brittle(key))).erase();
    let insist = |key| {
        let mut attempts = (1..).map(|calls| {
            FUSE.store(calls, Relaxed);
            std::panic::catch_unwind(|| get(key).address())
        });
        assert!(attempts.next().unwrap().is_err());
        attempts.find_map(Result::ok).unwrap()
    };
    let made = Vec::from_iter((0..16).map(insist));
    FUSE.store(0, Relaxed);
    assert_eq!(made, Vec::from_iter((0..16).map(|key| get(key).address())));
    assert_eq!(uniquer.destructor_count(), 16);
}

#[test]
fn hash_and_equality_can_grow_the_table_that_is_being_searched() {
    /// With a uniquer in its key, a lookup adds entries each time it runs user code.
    #[derive(Storage)]
    #[storage(
        key = (u64, Option<&StorageUniquer>),
        hash = |key, hasher| hasher.write_u64(meddle(key)),
        eq = |entry, key| entry.0 == meddle(key),
        construct = |key, _| Entry(meddle(key)),
    )]
    struct Entry(u64);

    fn meddle((key, uniquer): (u64, Option<&StorageUniquer>)) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1000);
        for uniquer in [uniquer; 20].into_iter().flatten() {
            uniquer.get::<Entry>((NEXT.fetch_add(1, Relaxed), None));
        }
        key
    }

    let uniquer = StorageUniquer::new();
    uniquer.set_threading(false);
    for key in 0..20 {
        let entry = uniquer.get::<Entry>((key, Some(&uniquer)));
        assert!(entry.0 == key && entry == uniquer.get::<Entry>((key, Some(&uniquer))));
    }
}

#[test]
fn an_iterator_can_lie_about_its_length_and_use_the_arena() {
    struct Claiming<I>(usize, I);

    impl<I: Iterator> Iterator for Claiming<I> {
        type Item = I::Item;

        fn next(&mut self) -> Option<I::Item> {
            self.1.next()
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.0, Some(self.0))
        }
    }

    impl<I: Iterator> ExactSizeIterator for Claiming<I> {}

    #[derive(Storage)]
    #[storage(construct = |claimed, arena| {
        let items = ["a", "b", "c"].into_iter().map(|item| arena.copy_str(&item.repeat(5000)));
        Items(claimed, arena.alloc_slice(Claiming(claimed, items)))
    })]
    struct Items<'u>(usize, #[storage(skip)] &'u [&'u str]);

    let uniquer = StorageUniquer::new();
    panic_of(|| uniquer.get::<Items>(4));
    panic_of(|| uniquer.get::<Items>(usize::MAX));
    assert_eq!(uniquer.get::<Items>(2).1, ["a".repeat(5000), "b".repeat(5000)]);
}

#[test]
fn over_aligned_fields_are_aligned() {
    #[derive(Clone, Copy, Field)]
    #[repr(align(4096))]
    struct Page(u8);

    #[derive(Storage)]
    struct Pages<'u>(String, Page, &'u [Page], Mutable<'u, Page>);

    let uniquer = StorageUniquer::new();
    for key in 0..10 {
        let pages = uniquer.get::<Pages>(("a", Page(key), &[Page(key)])).get();
        pages.3.set(Page(key)).unwrap();
        for page in [&pages.1, &pages.2[0], &pages.3.get().unwrap()] {
            assert_eq!((std::ptr::from_ref(page).addr() % 4096, page.0), (0, key));
        }
    }
}

#[test]
fn zero_sized_instances_have_addresses_and_destructors() {
    static DROPS: AtomicU64 = AtomicU64::new(0);

    #[derive(Storage)]
    #[storage(hash = |(), _| (), eq = |_, ()| false)]
    #[repr(align(256))]
    struct Empty;

    impl Drop for Empty {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }

    #[derive(Storage)]
    struct Units<'u>(&'u [()], Mutable<'u, ()>);

    let uniquer = StorageUniquer::new();
    assert!(uniquer.get::<Empty>(()) != uniquer.get::<Empty>(()));
    assert!(uniquer.get::<Units>(&[(); 2]) != uniquer.get::<Units>(&[(); 3]));
    let body = &uniquer.get::<Units>(&[]).get().1;
    assert_eq!((body.get(), body.set(()), body.get()), (None, Ok(()), Some(())));
    drop(uniquer);
    assert_eq!(DROPS.load(Relaxed), 2);
}
