//! A hash table of instances that is read without locks and written under one.
//!
//! Entries are never removed and outgrown tables are kept, so a reader can at worst miss a recent
//! entry. It then takes the write path, which notices.

use super::Arena;
use super::handle::{Erased, Header};
use super::sync::{AtomicPtr, AtomicU64, Mutex, OnceLock, Ordering, OwnCacheLine};
use std::marker::PhantomData;
use std::ptr::NonNull;

const SLOTS: usize = 7;
/// A table grows when its groups hold this many entries on average.
pub(super) const MAX_LOAD: usize = 5;
const EVERY_SLOT: u64 = 0x0001_0101_0101_0101;
const OCCUPIED: u64 = EVERY_SLOT << 7;

/// One cache line. Slots fill from the front; byte `i` of `tags` is 0 until slot `i` is filled.
#[derive(Default)]
#[repr(C, align(64))]
struct Group {
    tags: AtomicU64,
    slots: [AtomicPtr<Header>; SLOTS],
}

#[inline]
fn tag(hash: u32) -> u64 {
    u64::from(hash as u8 | 0x80)
}

/// The first slot that has the tag of `hash`.
#[inline(always)]
fn first_match(tags: u64, hash: u32) -> Option<usize> {
    // The lowest mark is that of the lowest zero byte; a borrow can mark only higher ones.
    let different = tags ^ (tag(hash) * EVERY_SLOT);
    let marks = different.wrapping_sub(EVERY_SLOT) & !different & OCCUPIED;
    (marks != 0).then(|| marks.trailing_zeros() as usize / 8)
}

/// How many slots of a group are filled.
#[inline]
fn filled(tags: u64) -> usize {
    (71 - tags.leading_zeros() as usize) / 8
}

#[derive(Default)]
pub(super) struct Shard {
    /// The current table, with its [`Table::shift`] in the low bits; null when empty.
    table: AtomicPtr<Group>,
    /// The number of entries. Its lock is the one that writers hold.
    len: OnceLock<Box<OwnCacheLine<Mutex<usize>>>>,
}

/// A power of two of groups, indexed by the top bits of a hash.
#[derive(Clone, Copy)]
struct Table<'s> {
    first: NonNull<Group>,
    /// The bits of a hash that are not part of its index: there are `1 << (32 - shift)` groups.
    shift: usize,
    groups: PhantomData<&'s [Group]>,
}

impl<'s> Table<'s> {
    fn new(groups: &'s [Group]) -> Self {
        let shift = 32_u32.checked_sub(groups.len().ilog2()).expect("a table has its limit");
        Self { first: NonNull::from(groups).cast(), shift: shift as usize, groups: PhantomData }
    }

    #[inline]
    fn groups(self) -> &'s [Group] {
        // SAFETY: this is the slice that the table was made from.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), 1 << (32 - self.shift)) }
    }

    /// The group where the search for `hash` starts.
    #[inline(always)]
    fn home(self, hash: u32) -> &'s Group {
        // SAFETY: the index is below `1 << (32 - shift)`, the number of groups.
        unsafe { &*self.first.as_ptr().wrapping_add((u64::from(hash) >> self.shift) as usize) }
    }

    /// A hash whose home is the group after that of `hash`, or else the first.
    #[inline(always)]
    fn next(self, hash: u32) -> u32 {
        (u64::from(hash) + (1 << self.shift)) as u32
    }

    /// Stores an entry in the first group with room. The caller holds the lock.
    #[inline]
    fn place(self, entry: Erased<'_>, hash: u32) {
        let mut probe = hash;
        loop {
            let group = self.home(probe);
            let tags = group.tags.load(Ordering::Relaxed);
            let filled = filled(tags);
            if let Some(slot) = group.slots.get(filled) {
                slot.store(entry.as_ptr().as_ptr(), Ordering::Relaxed);
                group.tags.store(tags | tag(hash) << (8 * filled), Ordering::Release);
                return;
            }
            probe = self.next(probe);
        }
    }
}

impl Shard {
    #[inline(always)]
    fn table(&self) -> Option<Table<'_>> {
        let tagged = self.table.load(Ordering::Acquire);
        let low_bits = align_of::<Group>() - 1;
        let first = NonNull::new(tagged.map_addr(|address| address & !low_bits))?;
        // `grow` published this table, and it is in the memory of the uniquer that owns `self`.
        Some(Table { first, shift: tagged.addr() & low_bits, groups: PhantomData })
    }

    /// The first entry that [`find`](Self::find) would try, unless that takes a search.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u32) -> Option<Erased<'_>> {
        let group = self.table()?.home(hash);
        group.entry(first_match(group.tags.load(Ordering::Acquire), hash)?)
    }

    /// [`find`](Self::find), compiled once for all kinds.
    #[cold]
    #[inline(never)]
    pub(super) fn search<'u>(
        &'u self,
        hash: u32,
        accept: &dyn Fn(Erased<'u>) -> bool,
    ) -> Option<Erased<'u>> {
        self.find(hash, accept)
    }

    /// The first entry that may have this hash and that `accept`s.
    #[inline]
    pub(super) fn find<'u>(
        &'u self,
        hash: u32,
        mut accept: impl FnMut(Erased<'u>) -> bool,
    ) -> Option<Erased<'u>> {
        let table = self.table()?;
        let mut probe = hash;
        loop {
            let group = table.home(probe);
            let tags = group.tags.load(Ordering::Acquire);
            let mut untried = tags;
            while let Some(slot) = first_match(untried, hash) {
                let entry = group.entry(slot)?;
                if accept(entry) {
                    return Some(entry);
                }
                untried &= !(0xff << (8 * slot));
            }
            if filled(tags) < SLOTS {
                return None;
            }
            probe = table.next(probe);
        }
    }

    /// Adds `entry`, which is of this shard's uniquer, unless the shard now has more than the `rivals` entries of equal hash that the
    /// caller has ruled out. Counting them keeps the user's equality from running under the lock.
    pub(super) fn insert<'u>(&'u self, entry: Erased<'u>, rivals: usize) -> bool {
        let hash = entry.header().hash;
        let mut len = self.len.get_or_init(Box::default).0.lock();
        let mut same_hash = 0;
        self.find(hash, |other| {
            same_hash += usize::from(other.header().hash == hash);
            false
        });
        if same_hash != rivals {
            return false;
        }
        let groups = self.table().map_or(&[][..], Table::groups);
        if *len >= groups.len() * MAX_LOAD {
            self.grow(groups, &Arena::new(entry.uniquer()));
        }
        *len += 1;
        self.table().expect("a table has been made").place(entry, hash);
        true
    }

    #[cold]
    fn grow(&self, old: &[Group], arena: &Arena<'_>) {
        let table = Table::new(arena.alloc_defaults((old.len() * 2).max(1)));
        // Reading a hash misses the cache. In a loop of their own, many such reads overlap.
        let mut batch = Vec::new();
        for groups in old.chunks(64) {
            for group in groups {
                batch
                    .extend((0..SLOTS).map_while(|slot| group.entry(slot)).map(|entry| (entry, 0)));
            }
            batch.iter_mut().for_each(|(entry, hash)| *hash = entry.header().hash);
            batch.drain(..).for_each(|(entry, hash)| table.place(entry, hash));
        }
        let tagged = table.first.as_ptr().map_addr(|address| address | table.shift);
        self.table.store(tagged, Ordering::Release);
    }
}

impl Group {
    /// The caller holds the lock or has read the slot's tag, either of which orders the load.
    #[inline]
    fn entry(&self, slot: usize) -> Option<Erased<'_>> {
        let instance = NonNull::new(self.slots.get(slot)?.load(Ordering::Relaxed))?;
        // SAFETY: `place` stored a finished instance of the uniquer that owns this table.
        Some(unsafe { Erased::new(instance) })
    }
}
