//! The dominator tree of a graph of numbers: Lengauer and Tarjan's algorithm with path compression.

/// A node dominates those at `position..position + size` in the pre-order of the tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TreePlace {
    pub(crate) position: u32,
    pub(crate) size: u32,
}

impl TreePlace {
    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        other.position.wrapping_sub(self.position) < self.size
    }
}

/// The immediate dominator and the place of each node. The nodes are numbered in the pre-order of a
/// depth-first search from node 0, which gives their `parents`.
pub(crate) fn dominator_tree<P: Iterator<Item = u32>>(
    parents: &[u32],
    predecessors: impl Fn(usize) -> P,
) -> Vec<(u32, TreePlace)> {
    let dominators = immediate_dominators(parents, predecessors);
    let count = dominators.len();
    let mut places = vec![TreePlace { position: 0, size: 1 }; count];
    (1..count).rev().for_each(|node| places[dominators[node] as usize].size += places[node].size);
    let mut next_child = vec![1; count];
    for node in 1..count {
        let parent = dominators[node] as usize;
        places[node].position = next_child[parent];
        next_child[parent] += places[node].size;
        next_child[node] = places[node].position + 1;
    }
    dominators.into_iter().zip(places).collect()
}

fn immediate_dominators<P: Iterator<Item = u32>>(
    parents: &[u32],
    predecessors: impl Fn(usize) -> P,
) -> Vec<u32> {
    let count = parents.len();
    let identity: Vec<u32> = (0..count as u32).collect();
    let mut forest = Forest {
        ancestor: identity.clone(),
        best: identity.clone(),
        semi: identity,
        path: Vec::new(),
    };
    let mut dominators = vec![0u32; count];
    // For each node, a linked list of those whose semidominator it is. Node 0 is in none.
    let (mut bucket, mut next_in_bucket) = (vec![0u32; count], vec![0u32; count]);
    for node in (1..count).rev() {
        for predecessor in predecessors(node) {
            let best = forest.lowest_on_path(predecessor);
            forest.semi[node] = forest.semi[node].min(forest.semi[best]);
        }
        next_in_bucket[node] =
            std::mem::replace(&mut bucket[forest.semi[node] as usize], node as u32);
        let parent = parents[node];
        forest.ancestor[node] = parent;
        let mut waiting = std::mem::take(&mut bucket[parent as usize]);
        while waiting != 0 {
            let best = forest.lowest_on_path(waiting);
            dominators[waiting as usize] =
                if forest.semi[best] < parent { best as u32 } else { parent };
            waiting = next_in_bucket[waiting as usize];
        }
    }
    for node in 1..count {
        if dominators[node] != forest.semi[node] {
            dominators[node] = dominators[dominators[node] as usize];
        }
    }
    dominators
}

/// The part of the depth-first tree that has been processed. A root is its own ancestor.
struct Forest {
    ancestor: Vec<u32>,
    best: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the lowest semidominator between `start` and its root, the root aside.
    fn lowest_on_path(&mut self, start: u32) -> usize {
        let mut node = start as usize;
        while self.ancestor[self.ancestor[node] as usize] != self.ancestor[node] {
            self.path.push(node);
            node = self.ancestor[node] as usize;
        }
        while let Some(node) = self.path.pop() {
            let above = self.ancestor[node] as usize;
            if self.semi[self.best[above] as usize] < self.semi[self.best[node] as usize] {
                self.best[node] = self.best[above];
            }
            self.ancestor[node] = self.ancestor[above];
        }
        self.best[start as usize] as usize
    }
}
