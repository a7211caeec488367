//! The arenas that hold the records of an `Ir`, and link them by index.

mod free_list;
mod overlay;

pub(super) use overlay::{PoolPatch, SharedPool};

use free_list::{FreeList, capacity_of};
use overlay::Overlay;
use std::ops::{Index, IndexMut, Range};

/// The link that leads nowhere.
pub(super) const NONE: u32 = u32::MAX;

/// A run of records in a pool.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline]
    pub(super) fn one(start: u32) -> Self {
        Self { start, len: 1 }
    }

    #[inline]
    pub(super) fn range(self) -> Range<u32> {
        self.start..self.end()
    }

    #[inline]
    fn end(self) -> u32 {
        self.start + self.len
    }

    /// With the padding that follows it.
    #[inline]
    fn with_capacity(self) -> Self {
        Self { len: capacity_of(self.len), ..self }
    }
}

/// Records in runs, whose places are used again when they are freed.
#[derive(Clone)]
pub(super) struct Pool<T> {
    /// All of the records. In a fork, a window of them, which begins at the index `start`.
    records: Vec<T>,
    start: u32,
    free: FreeList,
    /// In a fork, what is outside the window.
    overlay: Option<Box<Overlay<T>>>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { records: Vec::new(), start: 0, free: FreeList::default(), overlay: None }
    }
}

/// The limit of a pool after it has grown by `count` records.
fn grown_limit(limit: usize, count: usize) -> u32 {
    assert!(limit + count < NONE as usize, "one `Ir` holds at most 2^32 records of a kind");
    (limit + count) as u32
}

impl<T: Clone> Pool<T> {
    /// One more than the highest index in use.
    pub(super) fn limit(&self) -> usize {
        self.overlay.as_ref().map_or(self.records.len(), |overlay| overlay.limit as usize)
    }

    #[inline(always)]
    fn offset_of(&self, index: u32) -> usize {
        index.wrapping_sub(self.start) as usize
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> Option<&T> {
        match self.records.get(self.offset_of(index)) {
            None if index != NONE => self.get_outside(index),
            found => found,
        }
    }

    #[cold]
    #[inline(never)]
    fn get_outside(&self, index: u32) -> Option<&T> {
        Some(self.overlay.as_ref()?.get(index))
    }

    /// A run that has been stored as a whole, with [`put_run`](Self::put_run).
    #[inline]
    pub(super) fn run(&self, span: Span) -> &[T] {
        match self.records.get(self.offset_of(span.start)..) {
            Some(rest) if rest.len() >= span.len as usize => &rest[..span.len as usize],
            _ => self.overlay.as_ref().expect("links lead to records").run(span),
        }
    }

    /// Finds the place for a run, which the caller fills in order with [`put`](Self::put).
    #[inline(always)]
    pub(super) fn claim(&mut self, len: usize, padding: impl FnOnce() -> T) -> Span {
        let start = match len {
            0 => 0,
            1..=4 => self.claim_short(len as u32),
            _ => self.claim_padded(len, padding()),
        };
        Span { start, len: len as u32 }
    }

    #[inline(always)]
    pub(super) fn claim_one(&mut self) -> u32 {
        self.claim_short(1)
    }

    #[inline(always)]
    fn claim_short(&mut self, len: u32) -> u32 {
        let appends = self.free.is_empty() && self.overlay.is_none();
        let reused = if appends { None } else { self.reuse(len) };
        reused.unwrap_or(self.records.len() as u32)
    }

    #[inline(never)]
    fn claim_padded(&mut self, len: usize, padding: T) -> u32 {
        self.reuse(grown_limit(0, len)).unwrap_or_else(|| {
            let start = self.records.len();
            let limit = grown_limit(start, len.next_power_of_two());
            self.records.resize(limit as usize, padding);
            start as u32
        })
    }

    /// A place other than the end of the records.
    #[inline(never)]
    fn reuse(&mut self, len: u32) -> Option<u32> {
        self.free.take(len).or_else(|| Some(self.overlay.as_mut()?.claim(len)))
    }

    #[inline]
    pub(super) fn alloc_one(&mut self, record: T) -> u32 {
        let index = self.claim_one();
        self.put(index, record);
        index
    }

    /// Stores a record at an index that is in use or has been claimed.
    #[inline(always)]
    pub(super) fn put(&mut self, index: u32, record: T) {
        let offset = self.offset_of(index);
        if offset < self.records.len() {
            self.records[offset] = record;
        } else if let Some(overlay) = &mut self.overlay {
            overlay.put(index, record);
        } else {
            if self.records.len() == self.records.capacity() {
                self.reserve(1);
            }
            self.records.push(record);
        }
    }

    /// Stores records so that [`run`](Self::run) can give them as one slice.
    pub(super) fn put_run(&mut self, start: u32, records: &[T]) {
        let is_outside = self.offset_of(start) >= self.records.len();
        match &mut self.overlay {
            Some(overlay) if is_outside => overlay.put_run(start, records),
            _ => (start..).zip(records).for_each(|(index, record)| self.put(index, record.clone())),
        }
    }

    #[cold]
    #[inline(never)]
    fn reserve(&mut self, count: usize) {
        // Appending checks the limit only when it comes here.
        let room = (NONE - grown_limit(self.records.len(), count)) as usize;
        self.records.reserve_exact(count.max(self.records.len().max(4).min(room)));
    }

    /// Finds the place for all the records of another pool.
    pub(super) fn claim_for(&mut self, other: &Self) -> u32 {
        let (len, limit) = (other.records.len() as u32, self.records.len());
        match &mut self.overlay {
            Some(overlay) => overlay.claim_extent(len),
            None => self.free.take_extent(len, limit).unwrap_or(limit as u32),
        }
    }

    /// Moves the records of another pool to the place that was claimed, and lets `relink` mend each.
    #[inline]
    pub(super) fn absorb(&mut self, start: u32, other: &mut Self, relink: impl FnMut(&mut T)) {
        other.records.iter_mut().for_each(relink);
        let place = start as usize..start as usize + other.records.len();
        if let Some(overlay) = &mut self.overlay {
            overlay.put_run(start, &other.records);
            other.records.clear();
        } else if place.start == self.records.len() {
            if self.records.capacity() < place.end {
                self.reserve(place.len());
            }
            self.records.append(&mut other.records);
        } else {
            self.records[place].swap_with_slice(&mut other.records);
            other.records.clear();
        }
        self.free.append(std::mem::take(&mut other.free), start);
    }

    #[inline]
    pub(super) fn release(&mut self, span: Span) {
        if span.len > 0 {
            self.free.add(span);
        }
    }

    #[inline]
    pub(super) fn release_one(&mut self, start: u32) {
        self.release(Span::one(start));
    }
}

impl<T: Clone> Index<u32> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        #[cold]
        #[inline(never)]
        fn outside<T: Clone>(pool: &Pool<T>, index: u32) -> &T {
            pool.overlay.as_ref().expect("links lead to records").get(index)
        }
        self.records.get(self.offset_of(index)).unwrap_or_else(|| outside(self, index))
    }
}

impl<T: Clone> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        #[cold]
        #[inline(never)]
        fn outside<T: Clone>(overlay: &mut Option<Box<Overlay<T>>>, index: u32) -> &mut T {
            overlay.as_mut().expect("links lead to records").get_mut(index)
        }
        let offset = self.offset_of(index);
        self.records.get_mut(offset).unwrap_or_else(|| outside(&mut self.overlay, index))
    }
}
