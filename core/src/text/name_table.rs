//! The names of values, blocks or aliases that are in scope while parsing.

use super::{Mark, lexer, scan};
use std::hash::BuildHasher;

/// A name in the text, such as `%x` or `^x`, ready to be looked up.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    text: &'a [u8],
    start: u32,
    /// Only a long name needs it.
    len: u32,
    /// A short name's bytes. For a long one: `LONG`, a hash, and its last two bytes.
    key: u64,
}

/// Names are ASCII, so a short one does not have this bit.
const LONG: u64 = 1 << 63;

impl<'a> Name<'a> {
    /// `len` counts the sigil.
    #[inline(always)]
    pub(super) fn new(text: &'a str, Mark(start): Mark, len: u32) -> Self {
        let text = text.as_bytes();
        let key = match len {
            0 => 0,
            1..=8 => scan::packed(text, start as usize, len as usize),
            _ => long_key(&text[start as usize..][..len as usize]),
        };
        Self { text, start, len, key }
    }

    #[inline(never)]
    fn is_spelled_at(self, other: u32) -> bool {
        let other = lexer::token_at(self.text, other as usize);
        self.text[other.start..other.end] == self.text[self.start as usize..][..self.len as usize]
    }
}

#[inline(never)]
fn long_key(name: &[u8]) -> u64 {
    let stem = name.len() - 2;
    let hash = foldhash::fast::FixedState::default().hash_one(&name[..stem]);
    LONG | hash << 16 | scan::packed(name, stem, 2)
}

/// Most names are numbered in order. Those that differ only in their last two digits get
/// neighbouring buckets, so that a function too large for the cache seldom misses it.
#[inline(always)]
fn hash(key: u64) -> usize {
    let product = u128::from(key >> 16 ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    let stem = product as u64 ^ (product >> 64) as u64;
    stem.wrapping_add((key >> 8 & 0xff) * 10 + (key & 0xff)) as usize
}

#[derive(Clone, Copy)]
pub(super) struct Entry<T> {
    key: u64,
    /// Where the name was first met.
    pub(super) mark: Mark,
    /// The next older entry of the same bucket.
    older: Link,
    pub(super) meaning: T,
}

impl<T> Entry<T> {
    /// Its name, to look up in another table.
    #[inline(always)]
    pub(super) fn name<'a>(&self, text: &'a str) -> Name<'a> {
        let (text, Mark(start), key) = (text.as_bytes(), self.mark, self.key);
        let end = || lexer::token_at(text, start as usize).end as u32;
        Name { text, start, len: if key & LONG == 0 { 0 } else { end() - start }, key }
    }
}

/// An entry's index plus one, or zero.
type Link = u32;

/// Entries are a stack, so leaving a region pops its names.
#[derive(Clone)]
pub(super) struct NameTable<T> {
    entries: Vec<Entry<T>>,
    /// The newest entry of each bucket. There is a power of two of them, or none.
    buckets: Vec<Link>,
    /// How many entries are hidden by a region that shadows names.
    hidden: usize,
}

/// What [`NameTable::leave`] restores.
pub(super) struct Scope {
    entries: usize,
    hidden: usize,
}

impl<T> Default for NameTable<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: Vec::new(), hidden: 0 }
    }
}

impl<T> NameTable<T> {
    pub(super) fn enter(&mut self, shadows: bool) -> Scope {
        let scope = Scope { entries: self.entries.len(), hidden: self.hidden };
        if shadows {
            self.hidden = self.entries.len();
        }
        scope
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        let mask = self.buckets.len().wrapping_sub(1);
        for entry in self.entries.drain(scope.entries..).rev() {
            self.buckets[hash(entry.key) & mask] = entry.older;
        }
        self.hidden = scope.hidden;
    }

    /// The entries that leaving `scope` would remove, oldest first.
    pub(super) fn added_in(&self, scope: &Scope) -> &[Entry<T>] {
        &self.entries[scope.entries..]
    }

    /// Every entry, hidden or not.
    pub(super) fn all(&self) -> &[Entry<T>] {
        &self.entries
    }

    /// The entries that are not hidden, oldest first.
    pub(super) fn visible(&self) -> &[Entry<T>] {
        &self.entries[self.hidden..]
    }

    #[inline(always)]
    fn index_of(&self, name: Name<'_>) -> Option<usize> {
        let bucket = hash(name.key) & self.buckets.len().wrapping_sub(1);
        let mut link = *self.buckets.get(bucket)? as usize;
        while link > self.hidden {
            let entry = &self.entries[link - 1];
            if entry.key == name.key && (name.key & LONG == 0 || name.is_spelled_at(entry.mark.0)) {
                return Some(link - 1);
            }
            link = entry.older as usize;
        }
        None
    }

    #[inline(always)]
    pub(super) fn find(&self, name: Name<'_>) -> Option<&Entry<T>> {
        self.index_of(name).map(|index| &self.entries[index])
    }

    #[inline(always)]
    pub(super) fn find_mut(&mut self, name: Name<'_>) -> Option<&mut Entry<T>> {
        self.index_of(name).map(|index| &mut self.entries[index])
    }

    /// Adds a name that [`find`](Self::find) has not found.
    #[inline(always)]
    pub(super) fn add(&mut self, name: Name<'_>, meaning: T) {
        if self.entries.len() * 2 == self.buckets.len() {
            self.grow();
        }
        let bucket = hash(name.key) & (self.buckets.len() - 1);
        let older = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as Link + 1);
        self.entries.push(Entry { key: name.key, mark: Mark(name.start), older, meaning });
    }

    #[cold]
    fn grow(&mut self) {
        let count = (self.buckets.len() * 2).max(256);
        self.buckets.clear();
        self.buckets.resize(count, 0);
        for (link, entry) in (1..).zip(&mut self.entries) {
            entry.older = std::mem::replace(&mut self.buckets[hash(entry.key) & (count - 1)], link);
        }
    }
}
