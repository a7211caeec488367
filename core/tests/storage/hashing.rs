//! Keys with the patterns that real ones have must spread over the tables.

use dialekt::storage::{Field, Storage, StorageUniquer};
use std::cell::Cell;

thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

const KEYS: u64 = 4096;

/// Inserts distinct keys, for which every comparison is a collision.
macro_rules! spreads {
    ($ty:ty, |$index:ident| $key:expr) => {{
        #[derive(Storage)]
        #[storage(hash = <$ty>::hash, eq = same)]
        struct Counted($ty);

        fn same(stored: &Counted, key: <$ty as Field>::Key<'_>) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            <$ty>::same(<$ty>::key(&stored.0), key)
        }

        let uniquer = StorageUniquer::new();
        COMPARISONS.set(0);
        (0..KEYS).for_each(|$index| _ = uniquer.get::<Counted>($key));
        let collisions = COMPARISONS.get();
        assert!(collisions < KEYS as usize / 4, "{collisions} for {}", stringify!($key));
    }};
}

#[test]
fn numbers_in_steps() {
    for shift in [0, 3, 6, 12, 25, 32, 44, 52] {
        spreads!(u64, |index| index << shift);
    }
    spreads!(u64, |index| 0x7f12_3456_0000 - 48 * index);
    spreads!(i64, |index| -(index as i64));
    spreads!(f64, |index| index as f64);
    spreads!(u128, |index| u128::from(index) << 64 | u128::from(index));
}

#[test]
fn grids_of_small_numbers() {
    spreads!((u64, u64), |index| (index / 64, index % 64));
    spreads!([bool; 12], |index| std::array::from_fn(|bit| index >> bit & 1 == 1));
    spreads!(Vec<u64>, |index| &[index / 256, index / 16 % 16, index % 16]);
    spreads!(Vec<u64>, |index| &[1, index / 64, index % 64, 1, 1]);
    spreads!([Option<u64>; 2], |index| [(index / 64).checked_sub(1), (index % 64).checked_sub(1)]);
}

#[test]
fn names_with_counters() {
    for padding in [0, 6, 14, 16, 28, 60] {
        let padding = "x".repeat(padding);
        spreads!(String, |index| &format!("{padding}{index}"));
        spreads!(String, |index| &format!("{index}{padding}"));
    }
}
