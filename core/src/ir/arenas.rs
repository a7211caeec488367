//! Ids, the records behind them, and the pools that hold the records.
//!
//! Records link to one another by bare index. Only the ids given to users carry a stamp.

use super::Ir;
use crate::Type;
use crate::builtin::{DictionaryAttr, Location};
use crate::op::OpName;
use smallvec::SmallVec;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};
use std::sync::atomic::{AtomicU32, Ordering};

/// The link that leads nowhere.
pub(super) const NONE: u32 = u32::MAX;

#[inline]
pub(super) fn link(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// Hands out stamps that no other `Ir` has, until the 32-bit counter wraps.
pub(super) struct Stamps {
    /// The stamp of every slot that is used for the first time.
    pub(super) first: NonZeroU32,
    last: u32,
}

impl Stamps {
    const BATCH: u32 = 256;

    fn reserve() -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        NEXT.fetch_add(Self::BATCH, Ordering::Relaxed) + 1
    }

    pub(super) fn new() -> Self {
        let last = Self::reserve();
        Self { first: NonZeroU32::new(last).unwrap_or(NonZeroU32::MIN), last }
    }

    /// The stamp for a slot of `pool` that is about to be filled with `len` records.
    #[inline]
    pub(super) fn next<T>(&mut self, pool: &Pool<T>, len: usize) -> Option<NonZeroU32> {
        if !pool.would_reuse(len) {
            return Some(self.first);
        }
        self.last = if (self.last + 1).is_multiple_of(Self::BATCH) {
            Self::reserve()
        } else {
            self.last + 1
        };
        NonZeroU32::new(self.last)
    }
}

/// A run of records in a pool.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline]
    pub(super) fn range(self) -> Range<u32> {
        self.start..self.start + self.len
    }
}

/// Records in runs. Freed runs are reused by size class: exact up to 4, then powers of two.
pub(super) struct Pool<T> {
    records: Vec<T>,
    /// For each class, its free runs. Those freed one after another share an entry.
    free: Vec<Vec<Span>>,
    /// A bit for each class that has a free run.
    free_classes: u64,
}

#[inline]
fn class_and_capacity(len: usize) -> (usize, usize) {
    match len {
        0..=4 => (len, len),
        _ => (2 + len.next_power_of_two().trailing_zeros() as usize, len.next_power_of_two()),
    }
}

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self { records: Vec::new(), free: Vec::new(), free_classes: 0 }
    }

    /// One more than the highest index in use.
    pub(super) fn limit(&self) -> usize {
        self.records.len()
    }

    #[inline(always)]
    fn would_reuse(&self, len: usize) -> bool {
        self.free_classes != 0 && self.free_classes >> class_and_capacity(len).0 & 1 != 0
    }

    /// Finds the place for a run, which the caller fills in order with [`put`](Self::put).
    #[inline(always)]
    pub(super) fn claim(&mut self, len: usize, padding: impl FnOnce() -> T) -> Span
    where
        T: Clone,
    {
        let start = match len {
            0 => 0,
            _ if self.would_reuse(len) => self.take_free(len),
            1..=4 => self.limit() as u32,
            _ => self.add_padded(len, padding()),
        };
        Span { start, len: len as u32 }
    }

    #[inline(never)]
    fn add_padded(&mut self, len: usize, padding: T) -> u32
    where
        T: Clone,
    {
        let (start, capacity) = (self.limit(), class_and_capacity(len).1);
        self.make_room(capacity);
        self.records.resize(start + capacity, padding);
        start as u32
    }

    #[inline(always)]
    pub(super) fn claim_one(&mut self) -> u32 {
        if self.would_reuse(1) { self.take_free(1) } else { self.limit() as u32 }
    }

    #[inline]
    pub(super) fn alloc_one(&mut self, record: T) -> u32 {
        let index = self.claim_one();
        self.put(index, record);
        index
    }

    /// Stores a record at an index up to the limit.
    #[inline(always)]
    pub(super) fn put(&mut self, index: u32, record: T) {
        if index as usize != self.records.len() {
            self.records[index as usize] = record;
            return;
        }
        if self.records.len() == self.records.capacity() {
            self.make_room(1);
        }
        self.records.push(record);
    }

    /// Moves the records of another pool to after the limit, and lets `relink` mend each.
    #[inline]
    pub(super) fn append(&mut self, other: &mut Self, relink: impl FnMut(&mut T)) {
        let start = self.limit();
        self.make_room(other.limit());
        self.records.append(&mut other.records);
        self.records[start..].iter_mut().for_each(relink);
        (other.free, other.free_classes) = Default::default();
    }

    #[inline]
    fn take_free(&mut self, len: usize) -> u32 {
        let (class, capacity) = class_and_capacity(len);
        let free = &mut self.free[class];
        let last = free.last_mut().expect("a run is free");
        last.len -= capacity as u32;
        let start = last.start + last.len;
        if last.len == 0 {
            free.pop();
            self.free_classes ^= u64::from(free.is_empty()) << class;
        }
        start
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, count: usize) {
        let needed = self.records.len() + count;
        assert!(needed < NONE as usize, "one `Ir` holds at most 2^32 records of a kind");
        self.records.reserve(count);
    }

    #[inline]
    pub(super) fn release(&mut self, span: Span) {
        if span.len > 0 {
            let (class, capacity) = class_and_capacity(span.len as usize);
            match self.free.get_mut(class).and_then(|free| free.last_mut()) {
                Some(last) if last.range().end == span.start => last.len += capacity as u32,
                _ => self.add_free(class, Span { start: span.start, len: capacity as u32 }),
            }
        }
    }

    fn add_free(&mut self, class: usize, run: Span) {
        if self.free.len() <= class {
            self.free.resize_with(class + 1, Vec::new);
        }
        self.free[class].push(run);
        self.free_classes |= 1 << class;
    }

    #[inline]
    pub(super) fn release_one(&mut self, start: u32) {
        self.release(Span { start, len: 1 });
    }

    #[inline]
    pub(super) fn run(&self, span: Span) -> &[T] {
        &self.records[span.start as usize..][..span.len as usize]
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&T> {
        self.records.get(index as usize)
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.records[index as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.records[index as usize]
    }
}

/// A place in a doubly linked list, and the list's owner.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub(super) parent: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

impl Links {
    pub(super) const DETACHED: Self = Self { parent: NONE, previous: NONE, next: NONE };
}

#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Ends {
    pub(super) const EMPTY: Self = Self { first: NONE, last: NONE };
}

/// In each record, a stamp of `None` marks a free slot.
pub(super) struct OpData<'c> {
    pub(super) stamp: Option<NonZeroU32>,
    pub(super) links: Links,
    pub(super) name: OpName<'c>,
    /// Grows along the block, with gaps.
    pub(super) order: u64,
    pub(super) operands: Span,
    pub(super) results: Span,
    /// The first of as many slots as the name has properties, or `NONE` while all are the defaults.
    pub(super) properties: u32,
    pub(super) extra: u32,
}

/// What most ops do not have.
#[derive(Default)]
pub(super) struct Extra<'c> {
    pub(super) attributes: Option<DictionaryAttr<'c>>,
    pub(super) successors: Span,
    pub(super) regions: SmallVec<[Region; 2]>,
}

#[derive(Clone)]
pub(super) struct ValueData<'c> {
    pub(super) stamp: Option<NonZeroU32>,
    pub(super) ty: Type<'c>,
    pub(super) first_use: u32,
    /// An op or a block.
    pub(super) owner: u32,
    /// The index among the owner's results, or among its arguments with `ARGUMENT` set.
    pub(super) position: u32,
}

pub(super) const ARGUMENT: u32 = 1 << 31;

/// An operand or a successor, linked to the other uses of its value or block.
#[derive(Clone, Copy)]
pub(super) struct UseData {
    pub(super) target: u32,
    pub(super) owner: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

pub(super) struct BlockData<'c> {
    pub(super) stamp: Option<NonZeroU32>,
    pub(super) links: Links,
    pub(super) ops: Ends,
    pub(super) first_use: u32,
    pub(super) arguments: Vec<(Value, Location<'c>)>,
}

pub(super) struct RegionData {
    pub(super) stamp: Option<NonZeroU32>,
    pub(super) parent: u32,
    pub(super) blocks: Ends,
}

#[cold]
#[track_caller]
fn stale(noun: &str) -> ! {
    panic!("this {noun} has been erased, or belongs to another `Ir`")
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident, $noun:literal, $pool:ident: $data:ty, $read:ident, $write:ident, $at:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $id {
            pub(super) index: u32,
            pub(super) stamp: NonZeroU32,
        }

        impl $id {
            #[doc = concat!("Whether the ", $noun, " belongs to `ir` and has not been erased.")]
            #[inline]
            pub fn is_live(self, ir: &Ir<'_>) -> bool {
                ir.$pool.get(self.index).is_some_and(|data| data.stamp == Some(self.stamp))
            }

            #[doc = concat!("A small number that no other live ", $noun, " of its `Ir` has, for side tables.")]
            #[inline]
            pub fn index(self) -> usize {
                self.index as usize
            }
        }

        impl std::hash::Hash for $id {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_u32(self.index);
            }
        }

        impl fmt::Debug for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}#{}", $noun, self.index)
            }
        }

        impl<'c> Ir<'c> {
            #[inline]
            #[track_caller]
            pub(super) fn $read(&self, id: $id) -> &$data {
                match self.$pool.get(id.index) {
                    Some(data) if data.stamp == Some(id.stamp) => data,
                    _ => stale($noun),
                }
            }

            #[inline]
            #[track_caller]
            #[allow(dead_code)]
            pub(super) fn $write(&mut self, id: $id) -> &mut $data {
                self.$read(id);
                &mut self.$pool[id.index]
            }

            /// The id behind a link.
            #[inline]
            pub(super) fn $at(&self, index: u32) -> Option<$id> {
                Some($id { index, stamp: self.$pool.get(index)?.stamp? })
            }
        }
    )*};
}

ids! {
    /// An operation of any kind.
    Op, "op", ops: OpData<'c>, op_data, op_data_mut, op_at;
    /// An op's result or a block's argument.
    Value, "value", values: ValueData<'c>, value_data, value_data_mut, value_at;
    /// A list of ops, with arguments.
    Block, "block", blocks: BlockData<'c>, block_data, block_data_mut, block_at;
    /// A list of blocks that an op holds.
    Region, "region", regions: RegionData, region_data, region_data_mut, region_at;
}

/// What a link between live records is known to lead to.
#[inline]
pub(super) fn linked<T>(id: Option<T>) -> T {
    id.expect("links lead to live records")
}

impl Ir<'_> {
    /// One more than the highest [`Op::index`].
    pub fn op_limit(&self) -> usize {
        self.ops.limit()
    }

    /// One more than the highest [`Value::index`].
    pub fn value_limit(&self) -> usize {
        self.values.limit()
    }

    /// One more than the highest [`Block::index`].
    pub fn block_limit(&self) -> usize {
        self.blocks.limit()
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
#[test]
fn hot_records_stay_small() {
    assert_eq!(
        [size_of::<OpData<'_>>(), size_of::<ValueData<'_>>(), size_of::<UseData>()],
        [56, 24, 16]
    );
    assert_eq!(size_of::<Option<Value>>(), 8);
}
