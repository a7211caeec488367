//! A hash table of instances that is read without locks and written under one.
//!
//! Entries are never removed and outgrown tables are kept, so a reader can at worst miss a recent
//! entry. It then takes the write path, which notices.

use super::handle::{Erased, Header};
use super::sync::{AtomicPtr, AtomicU64, Mutex, OnceLock, Ordering, OwnCacheLine};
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
    u64::from(hash >> 25 | 0x80)
}

#[derive(Default)]
struct Writer {
    len: usize,
    /// Every table so far, the current one last.
    tables: Vec<Vec<Group>>,
}

#[derive(Default)]
pub(super) struct Shard {
    /// The current table, with the logarithm of its length in the low bits; null when empty.
    table: AtomicPtr<Group>,
    writer: OnceLock<Box<OwnCacheLine<Mutex<Writer>>>>,
}

impl Shard {
    #[inline]
    fn groups(&self) -> Option<&[Group]> {
        let tagged = NonNull::new(self.table.load(Ordering::Acquire))?.as_ptr();
        let low_bits = align_of::<Group>() - 1;
        let first = tagged.map_addr(|address| address & !low_bits);
        // SAFETY: `grow` published a table of this length, and `Writer` keeps it as long as `self`.
        Some(unsafe { std::slice::from_raw_parts(first, 1 << (tagged.addr() & low_bits)) })
    }

    /// The first entry that may have this hash and that `accept`s.
    #[inline(always)]
    pub(super) fn find<'u>(
        &'u self,
        hash: u32,
        mut accept: impl FnMut(Erased<'u>) -> bool,
    ) -> Option<Erased<'u>> {
        let groups = self.groups()?;
        let mut index = hash as usize;
        loop {
            let group = &groups[index & (groups.len() - 1)];
            let tags = group.tags.load(Ordering::Acquire);
            // Exact: a byte keeps its top bit only if it is occupied and equals the tag.
            let different = tags ^ (tag(hash) * EVERY_SLOT);
            let low_sevens = EVERY_SLOT * 0x7f;
            let mut candidates = !(((different & low_sevens) + low_sevens) | different) & OCCUPIED;
            while candidates != 0 {
                let entry = group.entry(candidates.trailing_zeros() as usize / 8)?;
                if accept(entry) {
                    return Some(entry);
                }
                candidates &= candidates - 1;
            }
            if tags & OCCUPIED != OCCUPIED {
                return None;
            }
            index = index.wrapping_add(1);
        }
    }

    /// Adds `entry`, unless the shard now has more than the `rivals` entries of equal hash that the
    /// caller has ruled out. Counting them keeps the user's equality from running under the lock.
    pub(super) fn insert<'u>(&'u self, entry: Erased<'u>, rivals: usize) -> bool {
        let hash = entry.header().hash;
        let mut writer = self.writer.get_or_init(Box::default).0.lock();
        let mut same_hash = 0;
        self.find(hash, |other| {
            same_hash += usize::from(other.header().hash == hash);
            false
        });
        if same_hash != rivals {
            return false;
        }
        if writer.len >= writer.tables.last().map_or(0, Vec::len) * MAX_LOAD {
            self.grow(&mut writer);
        }
        writer.len += 1;
        place(writer.tables.last().expect("a table has been made"), entry);
        true
    }

    #[cold]
    fn grow(&self, writer: &mut Writer) {
        let old = writer.tables.last().map_or(&[][..], Vec::as_slice);
        let new: Vec<Group> = (0..(old.len() * 2).max(1)).map(|_| Group::default()).collect();
        for group in old {
            (0..SLOTS).map_while(|slot| group.entry(slot)).for_each(|entry| place(&new, entry));
        }
        let log_len = new.len().trailing_zeros() as usize;
        self.table.store(new.as_ptr().cast_mut().map_addr(|a| a | log_len), Ordering::Release);
        writer.tables.push(new);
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

/// Stores an entry in the first group with room. The caller holds the lock.
#[inline]
fn place(groups: &[Group], entry: Erased<'_>) {
    let hash = entry.header().hash;
    for index in hash as usize & (groups.len() - 1).. {
        let group = &groups[index & (groups.len() - 1)];
        let tags = group.tags.load(Ordering::Relaxed);
        let filled = (71 - tags.leading_zeros() as usize) / 8;
        if let Some(slot) = group.slots.get(filled) {
            slot.store(entry.as_ptr().as_ptr(), Ordering::Relaxed);
            group.tags.store(tags | tag(hash) << (8 * filled), Ordering::Release);
            return;
        }
    }
}
