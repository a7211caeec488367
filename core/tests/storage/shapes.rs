//! Named, tuple, unit and generic structs, and their handles.

use crate::{Name, NameRef};
use dialekt::storage::{Erased, Interned, Storage, StorageUniquer};
use std::any::TypeId;
use std::collections::HashSet;

#[derive(Debug, Storage)]
struct Named<'u> {
    r#type: &'u str,
    key: u32,
    arena: bool,
}

#[derive(Storage)]
struct Unit;

#[derive(Storage)]
struct Tree<'u, T, const N: usize> {
    values: [T; N],
    parent: Option<Interned<'u, Tree<'u, T, N>>>,
}

#[test]
fn a_key_is_the_fields_in_order() {
    #[derive(Storage)]
    struct Tuple<'u>(u8, #[storage(skip)] u8, &'u str);

    let uniquer = StorageUniquer::new();
    let named = uniquer.get::<Named>(("a", 1, true));
    assert_eq!(format!("{named:?}"), r#"Named { type: "a", key: 1, arena: true }"#);
    assert_eq!(named, uniquer.get::<Named>(("a", 1, true)));
    assert_ne!(named, uniquer.get::<Named>(("a", 1, false)));
    let tuple = uniquer.get::<Tuple>((3, "b"));
    assert_eq!((tuple.0, tuple.1, tuple.2), (3, 0, "b"));
}

#[test]
fn a_struct_without_a_key_is_a_singleton() {
    #[derive(Storage)]
    struct Settings {
        #[storage(skip = 8)]
        width: u32,
    }

    let (one, other) = (StorageUniquer::new(), StorageUniquer::new());
    assert!(one.find::<Unit>(()).is_none());
    assert!(one.get::<Unit>(()) == one.get::<Unit>(()));
    assert!(one.get::<Unit>(()) != other.get::<Unit>(()));
    assert_eq!(one.get::<Settings>(()).width, 8);
}

#[test]
fn each_instantiation_of_a_generic_struct_is_a_kind() {
    let uniquer = StorageUniquer::new();
    let root = uniquer.get::<Tree<u8, 1>>(([1], None));
    let child = uniquer.get::<Tree<u8, 1>>(([1], Some(root)));
    assert!(child != root && child.parent == Some(root));
    assert_ne!(root.erase(), uniquer.get::<Tree<i8, 1>>(([1], None)).erase());
    assert!(root.erase().downcast::<Tree<i8, 1>>().is_none());
    assert!(root.erase().downcast::<Tree<u8, 2>>().is_none());
    assert_eq!(uniquer.get::<Tree<String, 2>>((["a", "b"], None)).values, ["a", "b"]);
}

#[test]
fn hundreds_of_kinds_stay_apart() {
    #[derive(Storage)]
    struct Kind<const HIGH: u8, const LOW: u8>;

    let uniquer = StorageUniquer::new();
    macro_rules! all {
        ($($high:literal)*) => { [$(all!($high: 0 1 2 3 4 5 6 7 8 9)),*].concat() };
        ($high:literal: $($low:literal)*) => { [$(uniquer.get::<Kind<$high, $low>>(()).erase()),*] };
    }
    let all = || all!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
    assert_eq!(all(), all());
    assert_eq!(HashSet::<_>::from_iter(all()).len(), 200);
}

#[test]
fn a_handle_is_one_pointer_that_knows_its_kind_and_owner() {
    assert_eq!(size_of::<Option<NameRef<'_>>>(), size_of::<usize>());
    assert_eq!(size_of::<Option<Erased<'_>>>(), size_of::<usize>());
    let (uniquer, other) = (StorageUniquer::new(), StorageUniquer::new());
    let name = uniquer.get::<Name>("a");
    assert_eq!(name.erase().kind_id(), TypeId::of::<Name<'static>>());
    assert_eq!(name.erase().downcast::<Name>(), Some(name));
    assert!(name.erase().downcast::<Unit>().is_none());
    assert_eq!(name.erase().uniquer(), &uniquer);
    assert_eq!(
        (uniquer.adopt(name.erase()), other.adopt(name.erase())),
        (Some(name.erase()), None)
    );
}

#[test]
fn a_refused_instance_is_not_published() {
    let uniquer = StorageUniquer::new();
    assert_eq!(uniquer.try_insert::<Name, _>("a", |_| Err("no")), Err("no"));
    assert_eq!(uniquer.find::<Name>("a"), None);
    let accepted = uniquer.try_insert::<Name, &str>("a", |_| Ok(()));
    assert_eq!(accepted.ok(), uniquer.find::<Name>("a"));
    assert_eq!(uniquer.try_insert::<Name, _>("a", |_| Err("not asked")), accepted);
}
