//! Copy-on-write views of a pool, which threads edit side by side, and the patches that they give.
//!
//! A view has the indices of its base. It copies the densest stretch of its own records as a window,
//! which is as fast as a plain pool, and any other record when that is first written.

use super::free_list::{FreeList, capacity_of};
use super::{Pool, Span, grown_limit};
use crate::sparse_map::SparseVec;
use parking_lot::Mutex;
use std::mem::take;
use std::sync::Arc;

/// About how many records a view takes from the supply at once.
const BATCH: u32 = 64;
/// A window holds at most this many records of others for each of the view's own.
const MAX_GAP_PER_RECORD: i64 = 8;

/// The unused indices of a pool, which all of its views draw on.
struct Supply {
    free: FreeList,
    limit: u32,
}

/// The indices that one view has drawn and not used yet. They go back when it is dropped.
struct Reserve {
    supply: Arc<Mutex<Supply>>,
    free: FreeList,
}

impl Reserve {
    fn new(supply: &Arc<Mutex<Supply>>) -> Self {
        Self { supply: supply.clone(), free: FreeList::default() }
    }

    fn take(&mut self, len: u32) -> u32 {
        loop {
            if let Some(start) = self.free.take(len) {
                return start;
            }
            let (mut supply, mut wanted) = (self.supply.lock(), BATCH.div_ceil(capacity_of(len)));
            while wanted > 0
                && let Some(start) = supply.free.take(len)
            {
                self.free.add(Span { start, len });
                wanted -= 1;
            }
            if wanted == BATCH.div_ceil(capacity_of(len)) {
                self.free.add_many(supply.limit, len, wanted);
                let count = (capacity_of(len) * wanted) as usize;
                supply.limit = grown_limit(supply.limit as usize, count);
            }
        }
    }
}

/// An index can be in one reserve only.
impl Clone for Reserve {
    fn clone(&self) -> Self {
        Self::new(&self.supply)
    }
}

impl Drop for Reserve {
    fn drop(&mut self) {
        self.supply.lock().free.append(take(&mut self.free), 0);
    }
}

#[derive(Clone)]
pub(super) struct Overlay<T> {
    base: Arc<Pool<T>>,
    pub(super) limit: u32,
    /// What is read at an index that has been drawn but not written.
    vacant: T,
    /// The records outside the window that have been written, and their indices.
    copies: Vec<T>,
    indices: Vec<u32>,
    /// By index, the place among the copies plus one, or zero.
    places: SparseVec<u32>,
    /// The records of the base that the view may change, with their padding.
    owned: Vec<Span>,
    /// The runs that it has taken from its reserve.
    claimed: Vec<Span>,
    reserve: Reserve,
}

impl<T: Clone> Overlay<T> {
    #[inline]
    fn place_of(&self, index: u32) -> Option<usize> {
        (self.places.get(index as usize) as usize).checked_sub(1)
    }

    #[inline]
    fn in_base(&self, index: u32) -> &T {
        self.base.get(index).unwrap_or(&self.vacant)
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> &T {
        self.place_of(index).map_or_else(|| self.in_base(index), |place| &self.copies[place])
    }

    pub(super) fn get_mut(&mut self, index: u32) -> &mut T {
        let place = match self.place_of(index) {
            Some(place) => place,
            None => self.push(index, self.in_base(index).clone()),
        };
        &mut self.copies[place]
    }

    #[cold]
    pub(super) fn run(&self, span: Span) -> &[T] {
        match self.place_of(span.start) {
            Some(place) => &self.copies[place..][..span.len as usize],
            None => self.base.run(span),
        }
    }

    fn push(&mut self, index: u32, record: T) -> usize {
        self.copies.push(record);
        self.indices.push(index);
        self.places.replace(index as usize, self.copies.len() as u32);
        self.copies.len() - 1
    }

    #[inline(never)]
    pub(super) fn put(&mut self, index: u32, record: T) {
        match self.place_of(index) {
            Some(place) => self.copies[place] = record,
            None => _ = self.push(index, record),
        }
    }

    pub(super) fn put_run(&mut self, start: u32, records: &[T]) {
        let is_in_a_row = |&first: &usize| {
            (0..records.len()).all(|at| self.place_of(start + at as u32) == Some(first + at))
        };
        match self.place_of(start).filter(is_in_a_row) {
            Some(first) => self.copies[first..][..records.len()].clone_from_slice(records),
            None => {
                (start..).zip(records).for_each(|(at, record)| _ = self.push(at, record.clone()))
            }
        }
    }

    pub(super) fn claim(&mut self, len: u32) -> u32 {
        let start = self.reserve.take(len);
        self.note_claimed(Span { start, len });
        start
    }

    /// The start of exactly `len` new records.
    pub(super) fn claim_extent(&mut self, len: u32) -> u32 {
        let start = {
            let limit = &mut self.reserve.supply.lock().limit;
            std::mem::replace(limit, grown_limit(*limit as usize, len as usize))
        };
        (start..start + len).for_each(|index| self.note_claimed(Span::one(index)));
        start
    }

    fn note_claimed(&mut self, span: Span) {
        self.claimed.push(span);
        self.limit = self.limit.max(span.with_capacity().end());
    }
}

/// Adds a span to a list, as part of the last if it follows that.
#[inline]
fn push_merging(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.end() == span.start => last.len += span.len,
        _ => spans.push(span),
    }
}

/// Among sorted spans, the stretch that best covers them without covering much else.
fn densest(spans: &[Span]) -> Span {
    let (mut best, mut best_score) = (Span::default(), 0);
    let (mut current, mut score) = (Span::default(), 0);
    for span in spans {
        score -= i64::from(span.start - current.end());
        if score <= 0 {
            (current.start, score) = (span.start, 0);
        }
        current.len = span.end() - current.start;
        score += MAX_GAP_PER_RECORD * i64::from(span.len);
        if score > best_score {
            (best, best_score) = (current, score);
        }
    }
    best
}

/// A test of whether one of these sorted spans has an index, which is quick for indices in order.
fn covered_by(spans: &[Span]) -> impl FnMut(&u32) -> bool {
    let mut nearest = Span::default();
    move |index| {
        if !nearest.range().contains(index) {
            let after = spans.partition_point(|span| span.start <= *index);
            nearest = after.checked_sub(1).map_or(nearest, |place| spans[place]);
        }
        nearest.range().contains(index)
    }
}

/// What a view has done to its base.
pub(in crate::ir) struct PoolPatch<T> {
    records: Vec<(u32, T)>,
    claimed: Vec<Span>,
    freed: FreeList,
}

impl<T> PoolPatch<T> {
    pub(in crate::ir) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.claimed.is_empty()
    }
}

/// A pool that is only read, for as long as it has views.
pub(in crate::ir) struct SharedPool<T> {
    base: Arc<Pool<T>>,
    supply: Arc<Mutex<Supply>>,
    vacant: T,
}

impl<T: Clone> SharedPool<T> {
    pub(in crate::ir) fn new(mut base: Pool<T>, vacant: T) -> Self {
        let supply = match &base.overlay {
            Some(overlay) => overlay.reserve.supply.clone(),
            None => {
                let (free, limit) = (take(&mut base.free), base.limit() as u32);
                Arc::new(Mutex::new(Supply { free, limit }))
            }
        };
        Self { base: Arc::new(base), supply, vacant }
    }

    pub(in crate::ir) fn view(&self) -> Pool<T> {
        let (copies, indices, places, owned, claimed) = Default::default();
        let (base, limit) = (self.base.clone(), self.base.limit() as u32);
        let (reserve, vacant) = (Reserve::new(&self.supply), self.vacant.clone());
        let overlay =
            Overlay { base, limit, vacant, copies, indices, places, owned, claimed, reserve };
        Pool { overlay: Some(Box::new(overlay)), ..Pool::default() }
    }

    /// The pool, with a vacant record at each index that the views have drawn.
    pub(in crate::ir) fn into_pool(self) -> Pool<T> {
        let mut pool = Arc::unwrap_or_clone(self.base);
        if pool.overlay.is_none() {
            let mut supply = self.supply.lock();
            pool.free = take(&mut supply.free);
            pool.grow_to(supply.limit as usize, self.vacant);
        }
        pool
    }
}

impl<T: Clone + PartialEq> Pool<T> {
    fn as_view(&mut self) -> &mut Overlay<T> {
        self.overlay.as_mut().expect("the pool is a view")
    }

    /// Lets a view change a run of its base.
    #[inline]
    pub(in crate::ir) fn own(&mut self, span: Span) {
        if span.len > 0 {
            push_merging(&mut self.as_view().owned, span.with_capacity());
        }
    }

    /// Lets a view change what another may, or has made, whose indices it shares.
    pub(in crate::ir) fn own_like<U: Clone + PartialEq>(&mut self, other: &mut Pool<U>) {
        let Overlay { owned, claimed, .. } = other.as_view();
        self.as_view().owned = [&owned[..], claimed].concat();
    }

    /// Copies the window, once the view knows what it owns.
    pub(in crate::ir) fn open_window(&mut self) {
        let view = self.overlay.as_mut().expect("the pool is a view");
        view.owned.sort_by_key(|span| span.start);
        let window = densest(&view.owned);
        self.start = window.start;
        self.records.extend(window.range().map(|index| view.in_base(index).clone()));
    }

    /// Takes the edits out of a view, which is then like its base again. Also returns whether it
    /// has changed only what it owns.
    pub(in crate::ir) fn take_patch(&mut self) -> (PoolPatch<T>, bool) {
        let view = self.as_view();
        let (mut owned, claimed) = (take(&mut view.owned), take(&mut view.claimed));
        claimed.iter().for_each(|span| push_merging(&mut owned, span.with_capacity()));
        owned.sort_by_key(|span| span.start);
        let mut changed = self.changed_indices();
        let is_contained = changed.iter().all(covered_by(&owned));
        if self.as_view().base.overlay.is_some() && !(changed.is_empty() && claimed.is_empty()) {
            // A base that is a view itself keeps a run in a row only if it gets all of it.
            changed = owned.iter().flat_map(|span| span.range()).collect();
        }
        let records = changed.iter().map(|&index| (index, self[index].clone())).collect();

        self.records.clear();
        let view = self.as_view();
        view.copies.clear();
        view.indices.clear();
        view.places.clear();
        owned.clear();
        view.owned = owned;
        (PoolPatch { records, claimed, freed: take(&mut self.free) }, is_contained)
    }

    fn changed_indices(&self) -> Vec<u32> {
        let view = self.overlay.as_ref().expect("the pool is a view");
        let written = (self.start..).take(self.records.len()).chain(view.indices.iter().copied());
        written.filter(|&index| self[index] != *view.in_base(index)).collect()
    }

    /// Makes the edits of a view in the pool that was its base.
    pub(in crate::ir) fn commit(&mut self, patch: PoolPatch<T>) {
        self.adopt(&patch.claimed);
        for (index, record) in patch.records {
            let offset = self.offset_of(index);
            match self.records.get_mut(offset) {
                Some(place) => *place = record,
                None => _ = self.as_view().push(index, record),
            }
        }
        self.free.append(patch.freed, 0);
    }

    /// Frees what a view has claimed, and leaves its edits unmade.
    pub(in crate::ir) fn discard(&mut self, patch: PoolPatch<T>) {
        self.adopt(&patch.claimed);
        patch.claimed.into_iter().for_each(|span| self.release(span));
    }

    fn adopt(&mut self, claimed: &[Span]) {
        if let Some(overlay) = &mut self.overlay {
            claimed.iter().for_each(|&span| overlay.note_claimed(span));
        }
    }
}

impl<T: Clone> Pool<T> {
    /// Adds records up to `limit`. A view needs none, as it can write at any index.
    pub(in crate::ir) fn grow_to(&mut self, limit: usize, vacant: T) {
        if self.overlay.is_none() && self.records.len() < limit {
            self.records.resize(limit, vacant);
        }
    }
}
