//! Ids, and the records behind them.
//!
//! Records link to one another by bare index. The ids given to users also name their `Ir`, and carry
//! the record's stamp, which tells it from the others that have had its index.

use super::Ir;
pub(super) use super::pool::{NONE, Pool, Span};
use crate::Type;
use crate::builtin::{DictionaryAttr, Location};
use crate::op::OpName;
use parking_lot::Mutex;
use std::fmt;
use std::num::NonZeroU32;
use thin_vec::ThinVec;

#[inline]
pub(super) fn link(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// Numbers the records of one `Ir` in the order that they are made.
#[derive(Clone, Copy)]
pub(super) struct Stamps {
    /// Tells the `Ir` and its forks from all others.
    pub(super) owner: u64,
    /// The stamps are `first`, `first + step` and so on. Forks interleave theirs.
    first: u32,
    step: u32,
    pub(super) taken: u32,
}

impl Stamps {
    pub(super) fn new() -> Self {
        // Not every target has atomics this wide.
        static OWNERS: Mutex<u64> = Mutex::new(0);
        let mut owner = OWNERS.lock();
        *owner += 1;
        Self { owner: *owner, first: 1, step: 1, taken: 0 }
    }

    /// The stamp that follows `count` more.
    #[inline]
    pub(super) fn after(&self, count: u32) -> NonZeroU32 {
        let stamp = self.first.wrapping_add(self.taken.wrapping_add(count).wrapping_mul(self.step));
        NonZeroU32::new(stamp).unwrap_or(NonZeroU32::MIN)
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<NonZeroU32> {
        let stamp = self.after(0);
        self.skip(1);
        Some(stamp)
    }

    #[inline]
    pub(super) fn skip(&mut self, count: u32) {
        self.taken = self.taken.wrapping_add(count);
    }

    /// The stamps of one of `count` forks. They do not depend on which thread runs it, or when.
    pub(super) fn of_fork(&self, index: usize, count: usize) -> Self {
        let step = self.step.wrapping_mul(Self::stride(count));
        Self { first: self.after(index as u32).get(), step, taken: 0, ..*self }
    }

    /// Passes the stamps of `count` forks, of which none has taken more than `most`.
    pub(super) fn skip_forks(&mut self, count: usize, most: u32) {
        self.skip(Self::stride(count).wrapping_mul(most));
    }

    /// An odd step goes through all 2^32 stamps before it repeats one.
    fn stride(forks: usize) -> u32 {
        forks as u32 | 1
    }
}

/// A place in a doubly linked list, and the list's owner.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Links {
    pub(super) parent: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

impl Links {
    pub(super) const DETACHED: Self = Self { parent: NONE, previous: NONE, next: NONE };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ends {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Ends {
    pub(super) const EMPTY: Self = Self { first: NONE, last: NONE };
}

/// In each record, a stamp of `None` marks a free slot.
#[derive(Clone, PartialEq)]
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
#[derive(Clone, Default, PartialEq)]
pub(super) struct Extra<'c> {
    pub(super) attributes: Option<DictionaryAttr<'c>>,
    pub(super) successors: Span,
    pub(super) regions: ThinVec<Region>,
}

#[derive(Clone, PartialEq)]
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
#[derive(Clone, Copy, PartialEq)]
pub(super) struct UseData {
    pub(super) target: u32,
    pub(super) owner: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
}

impl UseData {
    pub(super) const UNUSED: Self = Self { target: NONE, owner: NONE, previous: NONE, next: NONE };
}

#[derive(Clone, PartialEq)]
pub(super) struct BlockData<'c> {
    pub(super) stamp: Option<NonZeroU32>,
    pub(super) links: Links,
    pub(super) ops: Ends,
    pub(super) first_use: u32,
    /// The index of each one's value, and its location.
    pub(super) arguments: Vec<(u32, Location<'c>)>,
}

#[derive(Clone, PartialEq)]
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
        ///
        /// The ids of an `Ir` are ordered by when they were made, the same at any number of threads.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $id {
            pub(super) owner: u64,
            pub(super) stamp: NonZeroU32,
            pub(super) index: u32,
        }

        impl $id {
            #[doc = concat!("Whether the ", $noun, " belongs to `ir` and has not been erased.")]
            #[inline]
            pub fn is_live(self, ir: &Ir<'_>) -> bool {
                self.owner == ir.stamps.owner
 && ir.$pool.get(self.index).is_some_and(|data| data.stamp == Some(self.stamp))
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
                    Some(data) if data.stamp == Some(id.stamp) && id.owner == self.stamps.owner => data,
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
                Some($id { owner: self.stamps.owner, index, stamp: self.$pool.get(index)?.stamp? })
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
    assert_eq!(size_of::<Option<Value>>(), 16);
    assert_eq!(size_of::<Extra<'_>>(), 24);
}
