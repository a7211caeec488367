//! A segment tree: a list of numbers that finds the small ones in any range.

use smallvec::SmallVec;
use std::ops::Range;

/// The numbers are the second half. Each entry of the first is the least of its two children.
pub(super) struct MinTree(Vec<u32>);

impl MinTree {
    pub(super) fn new(numbers: impl ExactSizeIterator<Item = u32>) -> Self {
        let len = numbers.len();
        let mut nodes = vec![0; len];
        nodes.extend(numbers);
        (1..len).rev().for_each(|node| nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]));
        Self(nodes)
    }

    fn len(&self) -> usize {
        self.0.len() / 2
    }

    /// The nodes whose leaves make up a range.
    fn cover(&self, range: Range<usize>) -> SmallVec<[usize; 32]> {
        let (mut start, mut end) = (range.start + self.len(), range.end + self.len());
        let mut nodes = SmallVec::new();
        while start < end {
            nodes.extend((start % 2 == 1).then_some(start));
            nodes.extend((end % 2 == 1).then_some(end - 1));
            (start, end) = (start.div_ceil(2), end / 2);
        }
        nodes
    }

    pub(super) fn min(&self, range: Range<usize>) -> Option<u32> {
        self.cover(range).into_iter().map(|node| self.0[node]).min()
    }

    /// Adds the index of each number in `range` that is below `limit`.
    pub(super) fn find_below(&self, range: Range<usize>, limit: u32, found: &mut Vec<usize>) {
        let mut pending = self.cover(range);
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.len()) {
                _ if self.0[node] >= limit => {}
                Some(index) => found.push(index),
                None => pending.extend([2 * node, 2 * node + 1]),
            }
        }
    }

    pub(super) fn set(&mut self, index: usize, number: u32) {
        let mut node = index + self.len();
        self.0[node] = number;
        while node > 1 {
            node /= 2;
            let least = self.0[2 * node].min(self.0[2 * node + 1]);
            if std::mem::replace(&mut self.0[node], least) == least {
                break;
            }
        }
    }
}
