//! A side table for indices and addresses that is as small as what it holds.

use hashbrown::HashMap;

const PAGE: usize = 64;

/// Maps numbers to numbers below `u32::MAX`. Keys that are close together share a page, so going
/// through things in the order in which they were made seldom misses the cache.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseMap {
    /// Where each page starts.
    pages: HashMap<usize, usize>,
    /// Each value plus one, or zero.
    values: Vec<u32>,
}

impl SparseMap {
    #[inline]
    pub(crate) fn get(&self, key: usize) -> Option<u32> {
        self.values[self.pages.get(&(key / PAGE))? + key % PAGE].checked_sub(1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: usize, value: u32) {
        let start = *self.pages.entry(key / PAGE).or_insert_with(|| {
            self.values.extend_from_slice(&[0; PAGE]);
            self.values.len() - PAGE
        });
        self.values[start + key % PAGE] = value + 1;
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn it_agrees_with_a_hash_map(entries in proptest::collection::vec((0..500usize, 0..9u32), 0..99)) {
        let mut map = SparseMap::default();
        entries.iter().for_each(|&(key, value)| map.insert(key, value));
        let expected: HashMap<usize, u32> = entries.into_iter().collect();
        (0..600).for_each(|key| assert_eq!(map.get(key), expected.get(&key).copied()));
    }
}
