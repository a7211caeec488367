//! Bodies that are set after their instance is made.

use dialekt::storage::{Interned, Mutable, SetBodyError, Storage, StorageUniquer};

#[derive(Debug, Storage)]
pub struct Record<'u> {
    pub name: String,
    pub members: Mutable<'u, &'u [(&'u str, Interned<'u, Record<'u>>)]>,
}

#[test]
fn the_key_fixes_the_identity_and_the_body_is_set_once() {
    let uniquer = StorageUniquer::new();
    let list = uniquer.get::<Record>("list");
    let members = &list.get().members;
    assert_eq!(members.get(), None);
    assert_eq!(members.set(&[(&String::from("next"), list)]), Ok(()));
    assert_eq!(members.set(&[("next", list)]), Ok(()));
    assert_eq!(members.set(&[]), Err(SetBodyError::AlreadySet));
    assert_eq!(uniquer.get::<Record>("list"), list);
    assert_eq!(members.get(), Some(&[("next", list)][..]));
}

#[test]
fn records_with_destructors_can_form_a_cycle() {
    let uniquer = StorageUniquer::new();
    let [even, odd] = ["even", "odd"].map(|name| uniquer.get::<Record>(name).get());
    even.members.set(&[("next", uniquer.get::<Record>("odd"))]).unwrap();
    odd.members.set(&[("next", uniquer.get::<Record>("even"))]).unwrap();
    let ring = std::iter::successors(Some(even), |record| Some(record.members.get()?[0].1.get()));
    assert!(ring.map(|record| &record.name).take(3).eq(["even", "odd", "even"]));
    assert_eq!(format!("{even:?}"), r#"Record { name: "even", members: Mutable { .. } }"#);

    let mut seen = Vec::new();
    even.members.visit(&mut |handle| seen.push(handle.address()));
    assert_eq!(seen, [uniquer.get::<Record>("odd").erase().address()]);
}

#[test]
fn a_foreign_body_is_refused_and_changes_nothing() {
    let (uniquer, other) = (StorageUniquer::new(), StorageUniquer::new());
    let members = &uniquer.get::<Record>("a").get().members;
    assert_eq!(members.set(&[("", other.get::<Record>("b"))]), Err(SetBodyError::ForeignHandle));
    assert_eq!(members.get(), None);
    assert_eq!(members.set(&[]), Ok(()));
}
