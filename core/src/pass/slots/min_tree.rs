//! A segment tree: a list of points that finds those with small coordinates in any range.

use smallvec::SmallVec;
use std::ops::Range;

/// The points are the second half. Each entry of the first has the least coordinates of its children.
pub(super) struct MinTree<const N: usize>(Vec<[u32; N]>);

fn least<const N: usize>(a: [u32; N], b: [u32; N]) -> [u32; N] {
    std::array::from_fn(|axis| a[axis].min(b[axis]))
}

impl<const N: usize> MinTree<N> {
    pub(super) fn new(points: impl ExactSizeIterator<Item = [u32; N]>) -> Self {
        let len = points.len();
        let mut nodes = vec![[0; N]; len];
        nodes.extend(points);
        (1..len).rev().for_each(|node| nodes[node] = least(nodes[2 * node], nodes[2 * node + 1]));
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

    pub(super) fn min(&self, range: Range<usize>) -> Option<[u32; N]> {
        self.cover(range).into_iter().map(|node| self.0[node]).reduce(least)
    }

    /// Adds the index of each point in `range` whose coordinates are all below those of `limit`.
    pub(super) fn find_below(&self, range: Range<usize>, limit: [u32; N], found: &mut Vec<usize>) {
        let mut pending = self.cover(range);
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.len()) {
                _ if (0..N).any(|axis| self.0[node][axis] >= limit[axis]) => {}
                Some(index) => found.push(index),
                None => pending.extend([2 * node, 2 * node + 1]),
            }
        }
    }

    pub(super) fn set(&mut self, index: usize, point: [u32; N]) {
        let mut node = index + self.len();
        self.0[node] = point;
        while node > 1 {
            node /= 2;
            let new = least(self.0[2 * node], self.0[2 * node + 1]);
            if std::mem::replace(&mut self.0[node], new) == new {
                break;
            }
        }
    }
}
