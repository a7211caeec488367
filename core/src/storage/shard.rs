//! A hash table of instances that is read without locks and written under one.
//!
//! Entries are never removed and outgrown tables are kept, so a reader can at worst miss a recent
//! entry. It then takes the write path, which notices.

use super::Arena;
use super::handle::{Erased, Header};
use super::sync::{AtomicPtr, AtomicU64, Mutex, OnceLock, Ordering, OwnCacheLine};
use std::alloc::Layout;
use std::marker::PhantomData;
use std::ptr::NonNull;

const SLOTS: usize = 8;
/// A table grows when its groups hold this many entries on average.
pub(super) const MAX_LOAD: usize = 5;

/// One cache line of entries. They fill from the front.
#[derive(Default)]
#[repr(C, align(64))]
struct Slots([AtomicPtr<Header>; SLOTS]);

/// Byte `i` of `tags` is 0 until slot `i` is filled. A table's tags are together, so that they stay
/// in the cache when its slots do not: they alone show that a key is new.
#[derive(Clone, Copy)]
struct Group<'s> {
    tags: &'s AtomicU64,
    slots: &'s Slots,
}

#[inline]
fn tag(hash: u32) -> u8 {
    hash as u8 | 0x80
}

/// The first slot that has the tag of `hash`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn first_match(tags: u64, hash: u32) -> Option<usize> {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_cvtsi64_si128, _mm_movemask_epi8, _mm_set1_epi8};
    #[inline]
    #[target_feature(enable = "sse2")]
    fn marks(tags: u64, tag: u8) -> i32 {
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_cvtsi64_si128(tags as i64), _mm_set1_epi8(tag as i8)))
    }
    // SAFETY: every x86-64 processor has SSE2.
    let marks = unsafe { marks(tags, tag(hash)) };
    (marks != 0).then(|| marks.trailing_zeros() as usize)
}

#[cfg(not(target_arch = "x86_64"))]
use portable_first_match as first_match;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable_first_match(tags: u64, hash: u32) -> Option<usize> {
    const EVERY_SLOT: u64 = u64::MAX / 0xff;
    // The lowest mark is that of the lowest zero byte; a borrow can mark only higher ones.
    let different = tags ^ (u64::from(tag(hash)) * EVERY_SLOT);
    let marks = different.wrapping_sub(EVERY_SLOT) & !different & (EVERY_SLOT << 7);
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
    table: AtomicPtr<Slots>,
    /// The number of entries. Its lock is the one that writers hold.
    len: OnceLock<Box<OwnCacheLine<Mutex<usize>>>>,
}

/// A power of two of groups, indexed by the top bits of a hash.
#[derive(Clone, Copy)]
struct Table<'s> {
    /// The slots of the groups are from here on, and their tags before here, backwards.
    middle: NonNull<Slots>,
    /// The bits of a hash that are not part of its index: there are `1 << (32 - shift)` groups.
    shift: usize,
    groups: PhantomData<Group<'s>>,
}

impl<'s> Table<'s> {
    /// An empty table of `len` groups, which is a power of two.
    fn new(len: usize, arena: &Arena<'s>) -> Self {
        let shift = 32_u32.checked_sub(len.ilog2()).expect("a table has its limit") as usize;
        let (tags, slots) = (Layout::array::<AtomicU64>(len), Layout::array::<Slots>(len));
        let layout = tags.and_then(|tags| tags.extend(slots?)).expect("a table fits in memory");
        // SAFETY: the offset is that of the slots within the allocation.
        let middle = unsafe { arena.alloc_uninit(layout.0).add(layout.1) }.cast();
        let table = Self { middle, shift, groups: PhantomData };
        for (tags, slots) in (0..len).map(|index| table.addresses(index)) {
            // SAFETY: the allocation is fresh, and has room for the tags of `len` groups.
            unsafe { tags.write(AtomicU64::default()) };
            // SAFETY: as for the tags.
            unsafe { slots.write(Slots::default()) };
        }
        table
    }

    #[inline(always)]
    fn len(self) -> usize {
        1 << (32 - self.shift)
    }

    #[inline(always)]
    fn addresses(self, index: usize) -> (*mut AtomicU64, *mut Slots) {
        let middle = self.middle.as_ptr();
        (middle.cast::<AtomicU64>().wrapping_sub(index + 1), middle.wrapping_add(index))
    }

    /// The group where the search for `hash` starts.
    #[inline(always)]
    fn home(self, hash: u32) -> Group<'s> {
        let (tags, slots) = self.addresses((u64::from(hash) >> self.shift) as usize);
        // SAFETY: the index is below the number of groups, each of which `new` has filled in.
        let tags = unsafe { &*tags };
        // SAFETY: as for the tags.
        Group { tags, slots: unsafe { &*slots } }
    }

    fn groups(self) -> impl Iterator<Item = Group<'s>> {
        (0..self.len() as u64).map(move |index| self.home((index << self.shift) as u32))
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
            if let Some(slot) = group.slots.0.get(filled) {
                slot.store(entry.as_ptr().as_ptr(), Ordering::Relaxed);
                group.tags.store(tags | u64::from(tag(hash)) << (8 * filled), Ordering::Release);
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
        let low_bits = align_of::<Slots>() - 1;
        let middle = NonNull::new(tagged.map_addr(|address| address & !low_bits))?;
        // `grow` published this table, and it is in the memory of the uniquer that owns `self`.
        Some(Table { middle, shift: tagged.addr() & low_bits, groups: PhantomData })
    }

    /// The first entry that [`find`](Self::find) would try, unless that takes a search.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u32) -> Option<Erased<'_>> {
        let group = self.table()?.home(hash);
        group.entry(first_match(group.tags.load(Ordering::Acquire), hash)?)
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
        let table = match self.table() {
            Some(table) if *len < table.len() * MAX_LOAD => table,
            outgrown => self.grow(outgrown, &Arena::new(entry.uniquer())),
        };
        *len += 1;
        table.place(entry, hash);
        true
    }

    #[cold]
    fn grow<'u>(&self, old: Option<Table<'_>>, arena: &Arena<'u>) -> Table<'u> {
        let table = Table::new(old.map_or(1, |old| old.len() * 2), arena);
        for group in old.into_iter().flat_map(Table::groups) {
            for entry in (0..SLOTS).map_while(|slot| group.entry(slot)) {
                table.place(entry, entry.header().hash);
            }
        }
        let tagged = table.middle.as_ptr().map_addr(|address| address | table.shift);
        self.table.store(tagged, Ordering::Release);
        table
    }
}

impl<'s> Group<'s> {
    /// The caller holds the lock or has read the slot's tag, either of which orders the load.
    #[inline]
    fn entry(self, slot: usize) -> Option<Erased<'s>> {
        let instance = NonNull::new(self.slots.0.get(slot)?.load(Ordering::Relaxed))?;
        // SAFETY: `place` stored a finished instance of the uniquer that owns this table.
        Some(unsafe { Erased::new(instance) })
    }
}

#[test]
fn both_searches_find_the_first_slot_with_a_tag() {
    let slots = [0x81, 0x80, 0xff, 0x80, 0x82, 0, 0xfe, 0x83];
    for hash in 0..256 {
        let expected = slots.iter().position(|&slot| slot == tag(hash));
        assert_eq!(first_match(u64::from_le_bytes(slots), hash), expected);
        assert_eq!(portable_first_match(u64::from_le_bytes(slots), hash), expected);
    }
}
