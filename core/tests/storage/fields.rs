//! Every kind of field.

use crate::{Name, NameRef};
use dialekt::number::ApInt;
use dialekt::storage::{Erased, Field, Storage, StorageUniquer};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Checks that different keys have different instances, that each key finds its own again, and
/// that it reads back. The second kind hashes nothing, so equality alone must tell the keys apart.
macro_rules! distinct {
    ($uniquer:ident, $ty:ty, [$($key:expr),* $(,)?]) => {{
        #[derive(Storage)]
        struct Hashed<'u>($ty, #[storage(skip)] std::marker::PhantomData<&'u ()>);
        #[derive(Storage)]
        #[storage(hash = |_, _| ())]
        struct Unhashed<'u>($ty, #[storage(skip)] std::marker::PhantomData<&'u ()>);

        let all = || [$($uniquer.get::<Hashed>($key).erase(), $uniquer.get::<Unhashed>($key).erase()),*];
        let first = all();
        assert_eq!(first, all());
        assert_eq!(BTreeSet::from(first.map(Erased::address)).len(), first.len());
        fn read<'u>(stored: &'u Hashed<'u>) -> <$ty as Field>::Key<'u> {
            <$ty as Field>::key(&stored.0)
        }
        $(assert_eq!(format!("{:?}", read($uniquer.get::<Hashed>($key).get())), format!("{:?}", $key));)*
    }};
}

#[test]
fn integers() {
    let uniquer = StorageUniquer::new();
    macro_rules! each {
        ($($ty:ty),*) => {$(distinct!(uniquer, $ty, [0, 1, <$ty>::MAX, <$ty>::MAX / 2, !<$ty>::MAX + 2]);)*};
    }
    each!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
    distinct!(uniquer, bool, [false, true]);
    distinct!(uniquer, char, ['a', '\0', '𝄞']);
}

#[test]
fn floats_count_by_bits() {
    let uniquer = StorageUniquer::new();
    let other_nan = f64::from_bits(f64::NAN.to_bits() | 1);
    distinct!(uniquer, f64, [0.0, -0.0, 1.5, f64::INFINITY, f64::NAN, -f64::NAN, other_nan]);
    distinct!(uniquer, f32, [0.0, -0.0, f32::NAN]);
    distinct!(uniquer, &'u [f64], [&[0.0], &[-0.0], &[f64::NAN]]);
    distinct!(uniquer, Option<(f32, u8)>, [Some((0.0, 1)), Some((-0.0, 1)), Some((f32::NAN, 1))]);
}

#[test]
fn strings_and_bytes() {
    let uniquer = StorageUniquer::new();
    distinct!(uniquer, &'u str, ["", "\0", "a", "A", "größe"]);
    distinct!(uniquer, String, ["", "a", "ab"]);
    distinct!(uniquer, Box<str>, ["", "a", "ab"]);
    distinct!(uniquer, &'u [u8], [b"", b"\0", b"\0\0", b"\xff"]);
    distinct!(uniquer, (&'u str, &'u str), [("ab", ""), ("a", "b"), ("", "ab")]);
}

#[test]
fn every_byte_of_a_string_counts() {
    for len in 0..80 {
        let plain = "a".repeat(len);
        assert!(<&str>::same(&plain, &plain.clone()));
        assert!(!<&str>::same(&plain, &"a".repeat(len + 1)));
        for place in 0..len {
            let mut changed = plain.clone();
            changed.replace_range(place..=place, "b");
            assert!(!<&str>::same(&plain, &changed), "{changed}");
        }
    }
}

#[test]
fn bytes_are_aligned_for_wider_numbers() {
    #[derive(Storage)]
    struct Blob<'u>(&'u str, &'u [u8]);

    let uniquer = StorageUniquer::new();
    for len in 0..20 {
        assert_eq!(uniquer.get::<Blob>(("odd", &vec![1; len])).1.as_ptr().addr() % 8, 0);
    }
}

#[test]
fn sequences() {
    let uniquer = StorageUniquer::new();
    distinct!(uniquer, &'u [i64], [&[0; 0], &[0], &[0, 0], &[1, 2], &[2, 1]]);
    distinct!(uniquer, &'u [&'u [u32]], [&[&[1, 2][..]], &[&[1][..], &[2]], &[&[][..], &[1, 2]]]);
    distinct!(uniquer, &'u [&'u str], [&[""], &["", ""], &["a", "b"], &["ab"]]);
    distinct!(uniquer, Vec<u16>, [&[1], &[1, 1]]);
    distinct!(uniquer, Vec<String>, [&["a".to_owned()], &["b".to_owned()]]);
    distinct!(uniquer, Box<[&'u str]>, [&["a"], &["a", "b"]]);
    distinct!(uniquer, [&'u str; 2], [["a", "b"], ["b", "a"], ["a", "a"]]);
}

#[test]
fn options_and_tuples() {
    let uniquer = StorageUniquer::new();
    distinct!(
        uniquer,
        Option<Option<u64>>,
        [None::<Option<u64>>, Some(None::<u64>), Some(Some(0))]
    );
    distinct!(uniquer, Option<String>, [None::<&str>, Some("")]);
    distinct!(uniquer, (u8, (&'u str, bool)), [(0, ("", false)), (0, ("", true)), (1, ("", true))]);
}

#[test]
fn handles() {
    let uniquer = StorageUniquer::new();
    let (a, b) = (uniquer.get::<Name>("a"), uniquer.get::<Name>("b"));
    distinct!(uniquer, NameRef<'u>, [a, b]);
    distinct!(uniquer, Erased<'u>, [a.erase(), b.erase()]);
    distinct!(uniquer, &'u [NameRef<'u>], [&[a, b], &[b, a], &[a]]);
    distinct!(uniquer, Vec<NameRef<'u>>, [&[a, b], &[b, a], &[a]]);
}

#[test]
fn owned_values() {
    let uniquer = StorageUniquer::new();
    let big = BigInt::from(1) << 300_u32;
    distinct!(uniquer, Arc<str>, [&Arc::<str>::from("a"), &Arc::<str>::from("b")]);
    distinct!(uniquer, BigInt, [&big, &-big.clone(), &BigInt::ZERO]);
    distinct!(uniquer, BigUint, [big.magnitude(), &BigUint::ZERO]);
    distinct!(
        uniquer,
        ApInt,
        [&ApInt::one(8), &ApInt::one(9), &ApInt::one(200), &ApInt::zero(200)]
    );
}

#[derive(Clone, Copy, Debug, Field)]
struct Point {
    x: i32,
    y: f32,
}

#[derive(Clone, Copy, Debug, Field)]
enum Size<'u> {
    Unknown,
    Dynamic,
    Fixed(u32),
    Scalable(u32),
    Named { name: &'u str, of: &'u [Size<'u>] },
}

#[derive(Debug, Field)]
struct Owning(String, Vec<Point>);

#[derive(Debug, Field)]
#[storage(by_ref)]
struct Wrapper(Owning);

#[derive(Debug, Field)]
struct Pair<T>(T, T);

#[test]
fn structs_and_enums_of_the_user() {
    let uniquer = StorageUniquer::new();
    distinct!(uniquer, Point, [Point { x: 0, y: 0.0 }, Point { x: 0, y: -0.0 }]);
    distinct!(uniquer, Size<'u>, [Size::Unknown, Size::Dynamic, Size::Fixed(1), Size::Scalable(1)]);
    let named = |name, of| Size::Named { name, of };
    let (one, two) = ([named("a", &[Size::Fixed(1)])], [named("a", &[Size::Fixed(2)])]);
    distinct!(uniquer, Size<'u>, [named("a", &one), named("a", &two), named("b", &one)]);
    let owning = |x| Owning("a".into(), vec![Point { x, y: 1.0 }]);
    distinct!(uniquer, Owning, [&owning(1), &owning(2)]);
    distinct!(uniquer, Wrapper, [&Wrapper(owning(1)), &Wrapper(owning(2))]);
    distinct!(uniquer, Pair<u8>, [&Pair(1, 2), &Pair(2, 1)]);
}

#[test]
fn nested_borrows_are_copied() {
    #[derive(Storage)]
    struct Deep<'u>(&'u [&'u [&'u str]], Option<Size<'u>>, Vec<&'u str>);

    let uniquer = StorageUniquer::new();
    let mut text = String::from("first");
    let size = Size::Named { name: "", of: &[Size::Named { name: &text, of: &[] }] };
    let deep = uniquer.get::<Deep>((&[&[&text]], Some(size), &[&text]));
    text.make_ascii_uppercase();
    assert_eq!((deep.0[0][0], deep.2[0]), ("first", "first"));
    assert!(matches!(deep.1, Some(Size::Named { of: [Size::Named { name: "first", .. }], .. })));
}

#[test]
fn visit_reports_every_nested_handle() {
    #[derive(Clone, Copy, Field)]
    enum Part<'u> {
        One(Option<NameRef<'u>>),
        Many(&'u [(u8, NameRef<'u>)], [NameRef<'u>; 1]),
    }

    let uniquer = StorageUniquer::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| uniquer.get::<Name>(name));
    let mut seen = Vec::new();
    let parts = [Part::One(None), Part::One(Some(a)), Part::Many(&[(0, b)], [c])];
    <&[Part<'_>]>::visit(&parts, &mut |handle| seen.push(handle.address()));
    assert_eq!(seen, [a, b, c].map(|name| name.erase().address()));
}
