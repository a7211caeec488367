//! A stable sort that is compiled once. Each use of the standard ones adds to users' first build,
//! and most lists here are a few items long.

use std::cmp::Ordering;

/// Up to this many items are sorted in place.
pub(crate) const SHORT: usize = 16;

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |left, right| key(left).cmp(&key(right)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        let order = order(items.len(), &|left, right| compare(&items[left], &items[right]));
        return arrange(order, &mut |left, right| items.swap(left, right));
    }
    for mut index in 1..items.len() {
        while index > 0 && compare(&items[index - 1], &items[index]).is_gt() {
            items.swap(index - 1, index);
            index -= 1;
        }
    }
}

/// For each place, the index of the item that belongs there.
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_by(|&left, &right| compare(left, right));
    order
}

fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    for len in 0..100_u32 {
        let mut items: Vec<_> = (0..len).map(|index| ((index * 7919 + len) % 13, index)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        by_key(&mut items, |item| item.0);
        assert_eq!(items, expected);
    }
}
