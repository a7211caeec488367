//! The runs of a pool that can be used again.

use super::Span;

/// Adjacent free runs with at least this many records are kept as one extent.
const EXTENT: u32 = 256;

/// Freed runs are reused by size class: exact up to 4, then powers of two.
#[derive(Clone, Default)]
pub(super) struct FreeList {
    /// For each class, its free runs. Those freed one after another share an entry.
    /// Class 0 has the extents, from which a run of any length can be cut.
    by_class: Vec<Vec<Span>>,
    /// A bit for each class that has a free run.
    classes: u64,
    /// How many records have been freed since the runs were last coalesced.
    freed: usize,
}

#[inline]
fn class_of(len: u32) -> usize {
    if len <= 4 { len as usize } else { 2 + len.next_power_of_two().trailing_zeros() as usize }
}

/// How many records a run of this length takes up.
#[inline]
pub(super) fn capacity_of(len: u32) -> u32 {
    if len <= 4 { len } else { len.next_power_of_two() }
}

impl FreeList {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.classes == 0
    }

    /// The start of a free run for `len` records.
    #[inline]
    pub(super) fn take(&mut self, len: u32) -> Option<u32> {
        let (class, capacity) = (class_of(len), capacity_of(len));
        if self.classes >> class & 1 != 0 {
            return Some(self.cut(class, self.by_class[class].len() - 1, capacity));
        }
        if self.classes & 1 == 0 { None } else { self.cut_from_extent(capacity) }
    }

    /// The start of exactly `len` free records, in a pool with `limit` of them in all.
    pub(super) fn take_extent(&mut self, len: u32, limit: usize) -> Option<u32> {
        if self.freed > limit / 8 {
            self.coalesce();
        }
        self.cut_from_extent(len)
    }

    fn cut_from_extent(&mut self, len: u32) -> Option<u32> {
        // What is left of an extent must not lengthen every search.
        let is_scrap = |extent: &mut Span| extent.len < len.min(EXTENT);
        while let Some(scrap) = self.by_class.first_mut()?.pop_if(is_scrap) {
            self.classes ^= u64::from(self.by_class[0].is_empty());
            self.add_entry(1, scrap);
        }
        let place = self.by_class[0].iter().rposition(|extent| extent.len >= len)?;
        Some(self.cut(0, place, len))
    }

    #[inline]
    fn cut(&mut self, class: usize, place: usize, len: u32) -> u32 {
        let runs = &mut self.by_class[class];
        let start = runs[place].start;
        runs[place] = Span { len: runs[place].len - len, start: start + len };
        if runs[place].len == 0 {
            runs.remove(place);
            self.classes ^= u64::from(runs.is_empty()) << class;
        }
        start
    }

    /// Adds a run that held `span.len` records.
    #[inline]
    pub(super) fn add(&mut self, span: Span) {
        self.add_to_class(class_of(span.len), span.with_capacity());
    }

    /// Adds `count` runs in a row, each for `len` records.
    pub(super) fn add_many(&mut self, start: u32, len: u32, count: u32) {
        self.add_to_class(class_of(len), Span { start, len: capacity_of(len) * count });
    }

    #[inline]
    fn add_to_class(&mut self, class: usize, runs: Span) {
        self.freed += runs.len as usize;
        match self.by_class.get_mut(class).and_then(|free| free.last_mut()) {
            Some(last) if last.end() == runs.start => last.len += runs.len,
            _ => self.add_entry(class, runs),
        }
    }

    fn add_entry(&mut self, class: usize, runs: Span) {
        if self.by_class.len() <= class {
            self.by_class.resize_with(class + 1, Vec::new);
        }
        self.by_class[class].push(runs);
        self.classes |= 1 << class;
    }

    /// Adds the runs of another list, `offset` records further on.
    pub(super) fn append(&mut self, other: Self, offset: u32) {
        for (runs, class) in other.into_entries() {
            self.add_to_class(class, Span { start: runs.start + offset, ..runs });
        }
    }

    fn into_entries(self) -> impl Iterator<Item = (Span, usize)> {
        let classes = self.by_class.into_iter().enumerate();
        classes.flat_map(|(class, free)| free.into_iter().map(move |runs| (runs, class)))
    }

    fn coalesce(&mut self) {
        let mut entries: Vec<_> = std::mem::take(self).into_entries().collect();
        entries.sort_unstable_by_key(|(runs, _)| runs.start);
        // The lowest are added last, and so are used first.
        for adjacent in entries.chunk_by(|a, b| a.0.end() == b.0.start).rev() {
            let len = adjacent.iter().map(|(runs, _)| runs.len).sum();
            if len >= EXTENT {
                self.add_entry(0, Span { start: adjacent[0].0.start, len });
            } else {
                adjacent.iter().for_each(|&(runs, class)| self.add_entry(class, runs));
            }
        }
    }
}
