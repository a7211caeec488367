//! Side tables for indices that cost as much as what they hold, whatever the indices are.

use hashbrown::HashMap;

const LEAF_BITS: u32 = 6;
const BRANCH_BITS: u32 = 8;
const LEAF: usize = 1 << LEAF_BITS;
const BRANCH: usize = 1 << BRANCH_BITS;

/// A radix tree that acts as an endless `Vec` of default values, for the indices of an `Ir`.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseVec<T> {
    /// These two levels hold the number of a node of the next level, or [`MISSING`].
    root: Vec<u32>,
    branches: Vec<[u32; BRANCH]>,
    leaves: Vec<[T; LEAF]>,
}

const MISSING: u32 = u32::MAX;

impl<T: Copy + Default> SparseVec<T> {
    #[inline]
    fn leaf_of(&self, index: usize) -> Option<usize> {
        let branch = *self.root.get(index >> (LEAF_BITS + BRANCH_BITS))?;
        let leaf = self.branches.get(branch as usize)?[(index >> LEAF_BITS) % BRANCH] as usize;
        (leaf < self.leaves.len()).then_some(leaf)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> T {
        self.leaf_of(index).map_or_else(T::default, |leaf| self.leaves[leaf][index % LEAF])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        let leaf = self.leaf_of(index).unwrap_or_else(|| self.add_leaf(index));
        &mut self.leaves[leaf][index % LEAF]
    }

    /// Stores a value, and returns the one before.
    #[inline]
    pub(crate) fn replace(&mut self, index: usize, value: T) -> T {
        std::mem::replace(self.get_mut(index), value)
    }

    #[cold]
    fn add_leaf(&mut self, index: usize) -> usize {
        let top = index >> (LEAF_BITS + BRANCH_BITS);
        if self.root.len() <= top {
            self.root.resize(top + 1, MISSING);
        }
        if self.root[top] == MISSING {
            self.root[top] = self.branches.len() as u32;
            self.branches.push([MISSING; BRANCH]);
        }
        let branch = &mut self.branches[self.root[top] as usize];
        branch[(index >> LEAF_BITS) % BRANCH] = self.leaves.len() as u32;
        self.leaves.push([T::default(); LEAF]);
        self.leaves.len() - 1
    }

    pub(crate) fn clear(&mut self) {
        self.root.clear();
        self.branches.clear();
        self.leaves.clear();
    }
}

/// Maps any numbers to numbers below `u32::MAX`. Keys that are close together share a page, so going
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
        self.values[self.pages.get(&(key / LEAF))? + key % LEAF].checked_sub(1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: usize, value: u32) {
        let start = *self.pages.entry(key / LEAF).or_insert_with(|| {
            self.values.extend_from_slice(&[0; LEAF]);
            self.values.len() - LEAF
        });
        self.values[start + key % LEAF] = value + 1;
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
    fn both_agree_with_a_hash_map(
        entries in proptest::collection::vec((0..500usize, 0..9u32), 0..99),
        spread in 1..999usize,
    ) {
        let (mut map, mut vec) = (SparseMap::default(), SparseVec::default());
        for &(key, value) in &entries {
            map.insert(key * spread, value);
            vec.replace(key * spread, Some(value));
        }
        let expected: HashMap<usize, u32> = entries.into_iter().collect();
        for key in 0..600 {
            let expected = expected.get(&key).copied();
            assert_eq!((map.get(key * spread), vec.get(key * spread)), (expected, expected));
        }
    }
}
