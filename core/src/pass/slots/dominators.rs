//! A dominator tree whose queries cost as much as their answers, however large the graph is.
//!
//! All frontiers together can be quadratic, so they are not stored. A node is named by its *place*
//! in the pre-order of the tree, and what it dominates is a range of places.

use super::min_tree::MinTree;
use crate::ir::dominator_tree;
use smallvec::SmallVec;
use std::ops::Range;

pub(super) type Place = u32;

/// The place of a node that no path leads to. It comes after all others.
pub(super) const UNREACHABLE: Place = Place::MAX;

pub(super) type Neighbors = SmallVec<[u32; 2]>;

/// An edge puts `to` into the frontiers of the dominators of `from` that come after `above`. That is
/// the immediate dominator of `to` or its previous predecessor, so no frontier gets a node twice.
struct JoinEdge {
    from: Place,
    to: Place,
    above: Place,
    /// The immediate dominator of `to`.
    parent: Place,
}

impl JoinEdge {
    /// Below `[place, !root]` if `to` is in the frontier of `place` and strictly below `root`.
    fn point(&self) -> [u32; 2] {
        [self.above, !self.parent - 1]
    }
}

pub(super) struct Dominators {
    /// By node.
    places: Vec<Place>,
    /// By place: the end of what it dominates.
    ends: Vec<Place>,
    /// By place: its immediate dominator.
    parents: MinTree<1>,
    /// Ordered by `from`.
    edges: Vec<JoinEdge>,
    /// The point of each edge.
    points: MinTree<2>,
}

impl Dominators {
    /// Node 0 is the entry.
    pub(super) fn new(successors: &[Neighbors]) -> Self {
        let mut numbers = vec![UNREACHABLE; successors.len()];
        let (mut parents, mut predecessors) = (Vec::new(), Vec::<Neighbors>::new());
        let mut pending = vec![(0, 0)];
        while let Some((node, from)) = pending.pop() {
            let number = &mut numbers[node as usize];
            if *number == UNREACHABLE {
                *number = parents.len() as u32;
                parents.push(from);
                predecessors.push(Neighbors::new());
                pending.extend(successors[node as usize].iter().rev().map(|&to| (to, *number)));
            }
            predecessors[*number as usize].push(from);
        }
        let tree = dominator_tree(&parents, |number| predecessors[number].iter().copied());
        let place_of =
            |number: u32| tree.get(number as usize).map_or(UNREACHABLE, |it| it.1.position);

        let (mut ends, mut edges) = (vec![0; tree.len()], Vec::new());
        for (&(parent, place), sources) in tree.iter().zip(&mut predecessors) {
            let (to, parent) = (place.position, place_of(parent));
            let mut above = parent;
            (ends[to as usize], parents[to as usize]) = (to + place.size, parent);
            sources.iter_mut().for_each(|source| *source = place_of(*source));
            sources.sort_unstable();
            for &from in sources.iter() {
                edges.extend((above < from).then_some(JoinEdge { from, to, above, parent }));
                above = from;
            }
        }
        edges.sort_unstable_by_key(|edge| edge.from);
        Self {
            places: numbers.into_iter().map(place_of).collect(),
            ends,
            parents: MinTree::new(parents.into_iter().map(|parent| [parent])),
            points: MinTree::new(edges.iter().map(JoinEdge::point)),
            edges,
        }
    }

    pub(super) fn place(&self, node: u32) -> Place {
        self.places[node as usize]
    }

    /// The places that one dominates, which start with itself.
    pub(super) fn subtree(&self, place: Place) -> Range<Place> {
        place..self.ends[place as usize]
    }

    /// The nearest place that dominates all from `first` to `last`.
    pub(super) fn common_dominator(&self, first: Place, last: Place) -> Place {
        self.parents.min(first as usize + 1..last as usize + 1).map_or(first, |[parent]| parent)
    }

    /// The places strictly below `root` where what is defined at `pending` meets something else.
    pub(super) fn iterated_frontier(&mut self, root: Place, mut pending: Vec<Place>) -> Vec<Place> {
        let (inside, mut taken) = (root + 1..self.subtree(root).end, Vec::new());
        let mut frontier = Vec::new();
        pending.retain(|place| inside.contains(place));
        while let Some(place) = pending.pop() {
            let Range { start, end } = self.subtree(place);
            let [first, last] = [start, end].map(|it| self.edges.partition_point(|e| e.from < it));
            let known = taken.len();
            self.points.find_below(first..last, [place, !root], &mut taken);
            for &edge in &taken[known..] {
                // An edge is found once, whichever frontiers it is in.
                self.points.set(edge, [Place::MAX; 2]);
                pending.push(self.edges[edge].to);
                frontier.push(self.edges[edge].to);
            }
        }
        taken.into_iter().for_each(|edge| self.points.set(edge, self.edges[edge].point()));
        frontier.sort_unstable();
        frontier.dedup();
        frontier
    }
}
