//! Editing several isolated ops of one `Ir` at once, in safe Rust.
//!
//! A fork is an `Ir` whose pools are copy-on-write views of the original's. So it has the same ids,
//! and all of the IR can be read in it, as it was when the forks were made. Its edits become a patch,
//! which is committed afterwards, provided that they stay within the fork's op.

use super::arenas::{
    BlockData, Ends, Extra, Links, NONE, OpData, RegionData, Span, UseData, ValueData, link,
};
use super::pool::{PoolPatch, SharedPool};
use super::{Change, Ir, Op};
use crate::builtin::{Location, ModuleOp, NoneType};
use crate::op::OpName;
use crate::{Attribute, Context, threads};
use std::mem::take;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Below this many ops in all, waking threads takes longer than the work.
const OPS_FOR_THREADS: usize = 2048;

/// What makes an `Ir` a fork.
#[derive(Clone)]
pub(super) struct Fork<'c> {
    /// The op that it may edit.
    pub(super) target: Op,
    /// The IR as it was when the forks were made.
    pub(super) snapshot: Arc<Ir<'c>>,
    /// Whether a symbol outside the target has been looked up.
    pub(super) has_looked_outside: Arc<AtomicBool>,
}

/// The edits of one fork. It has to be committed or discarded.
#[must_use]
pub(crate) struct Patch<'c> {
    pools: Option<Box<PoolPatches<'c>>>,
    changes: Vec<Change>,
    edits: u64,
    stamps_taken: u32,
    /// Whether only the target's attributes, location and contents have changed.
    pub(crate) is_contained: bool,
    pub(crate) has_looked_outside: bool,
}

macro_rules! pools {
    (|$ctx:ident| $($pool:ident: $record:ty = $vacant:expr,)*) => {
        struct SharedPools<'c> {
            $($pool: SharedPool<$record>,)*
        }

        struct PoolPatches<'c> {
            $($pool: PoolPatch<$record>,)*
        }

        impl<'c> SharedPools<'c> {
            fn take_from(ir: &mut Ir<'c>) -> Self {
                let $ctx: &Context = ir.ctx;
                Self { $($pool: SharedPool::new(take(&mut ir.$pool), $vacant),)* }
            }

            fn give_views_to(&self, ir: &mut Ir<'c>) {
                $(ir.$pool = self.$pool.view();)*
            }

            fn give_back_to(self, ir: &mut Ir<'c>) {
                $(ir.$pool = self.$pool.into_pool();)*
            }
        }

        impl<'c> PoolPatches<'c> {
            fn open_windows(fork: &mut Ir<'c>) {
                $(fork.$pool.open_window();)*
            }

            /// Nothing if no record has changed. The flag says whether only the fork's own have.
            fn take_from(fork: &mut Ir<'c>) -> (Option<Box<Self>>, bool) {
                $(let $pool = fork.$pool.take_patch();)*
                let (is_empty, is_contained) = ($($pool.0.is_empty())&&*, $($pool.1)&&*);
                ((!is_empty).then(|| Box::new(Self { $($pool: $pool.0,)* })), is_contained)
            }

            fn commit(self, ir: &mut Ir<'c>) {
                $(ir.$pool.commit(self.$pool);)*
            }

            fn discard(self, ir: &mut Ir<'c>) {
                $(ir.$pool.discard(self.$pool);)*
            }
        }
    };
}

pools! { |ctx|
    ops: OpData<'c> = OpData {
        stamp: None,
        links: Links::DETACHED,
        name: OpName::of::<ModuleOp<'_>>(ctx),
        order: 0,
        operands: Span::default(),
        results: Span::default(),
        properties: NONE,
        extra: NONE,
    },
    locations: Location<'c> = Location::unknown(ctx),
    values: ValueData<'c> = ValueData {
        stamp: None,
        ty: NoneType::get(ctx).into(),
        first_use: NONE,
        owner: NONE,
        position: 0,
    },
    operands: UseData = UseData::UNUSED,
    successors: UseData = UseData::UNUSED,
    properties: Option<Attribute<'c>> = None,
    extras: Extra<'c> = Extra::default(),
    blocks: BlockData<'c> = BlockData {
        stamp: None,
        links: Links::DETACHED,
        ops: Ends::EMPTY,
        first_use: NONE,
        arguments: Vec::new(),
    },
    regions: RegionData = RegionData { stamp: None, parent: NONE, blocks: Ends::EMPTY },
}

impl<'c> Ir<'c> {
    /// Runs `job(fork, index)` for each of `targets`, none of which holds another, on several
    /// threads if that pays. Nothing that a job can see depends on their number. The IR stays as it
    /// is, also if a job panics.
    pub(crate) fn fork_each<R: Send>(
        &mut self,
        targets: &[Op],
        job: &(dyn Fn(&mut Ir<'c>, usize) -> R + Sync),
    ) -> Vec<(R, Patch<'c>)> {
        let mut ops = targets.iter().flat_map(|target| target.descendants(self));
        let is_large = targets.len() > 1 && ops.nth(OPS_FOR_THREADS).is_some();
        drop(ops);
        let threads = if is_large { self.ctx.thread_count() } else { 1 };

        let pools = SharedPools::take_from(self);
        let mut snapshot = Self::with_stamps(self.ctx, self.stamps);
        pools.give_views_to(&mut snapshot);
        (snapshot.journal, snapshot.fork) = (self.journal.continued(), self.fork.clone());
        snapshot.symbols = self.symbols.clone();
        let (snapshot, is_recorded) = (Arc::new(snapshot), self.journal.has_listeners());
        let new_fork = || {
            let mut fork = Self::with_stamps(self.ctx, self.stamps);
            pools.give_views_to(&mut fork);
            fork
        };
        let work = |fork: &mut Self, index| {
            fork.stamps = snapshot.stamps.of_fork(index, targets.len());
            fork.run_job(&snapshot, targets[index], is_recorded, |ir| job(ir, index))
        };
        let work_all = || threads::map_indices(self.ctx, threads, targets.len(), new_fork, work);
        let done = panic::catch_unwind(AssertUnwindSafe(work_all));
        drop(snapshot);
        pools.give_back_to(self);
        self.locations.grow_to(self.ops.limit(), Location::unknown(self.ctx));

        let done = done.unwrap_or_else(|payload| panic::resume_unwind(payload));
        let most_stamps = done.iter().map(|(_, patch)| patch.stamps_taken).max();
        self.stamps.skip_forks(targets.len(), most_stamps.unwrap_or(0));
        done
    }

    fn run_job<R>(
        &mut self,
        snapshot: &Arc<Self>,
        target: Op,
        is_recorded: bool,
        job: impl FnOnce(&mut Self) -> R,
    ) -> (R, Patch<'c>) {
        self.own_records_of(snapshot, target);
        PoolPatches::open_windows(self);
        self.journal = snapshot.journal.continued();
        (self.symbols, self.cache) = Default::default();
        let has_looked_outside = Arc::new(AtomicBool::new(false));
        self.fork = Some(Fork {
            target,
            snapshot: snapshot.clone(),
            has_looked_outside: has_looked_outside.clone(),
        });
        let (listener, mut changes) = (is_recorded.then(|| self.listen()), Vec::new());

        let result = job(self);

        assert!(
            self.stamps.owner == snapshot.stamps.owner,
            "a nested pass cannot replace its `Ir`"
        );
        listener.inspect(|listener| listener.drain(self, &mut changes));
        let keeps_its_place = self.boundary_of(target) == snapshot.boundary_of(target);
        self.locations.own_like(&mut self.ops);
        let (pools, is_contained) = PoolPatches::take_from(self);
        let is_changed = self.revision() != snapshot.revision();
        let patch = Patch {
            pools,
            changes,
            edits: if is_changed { self.journal.edits - snapshot.journal.edits } else { 0 },
            stamps_taken: self.stamps.taken,
            is_contained: is_contained && keeps_its_place,
            has_looked_outside: has_looked_outside.load(Ordering::Relaxed),
        };
        (result, patch)
    }

    /// What ties an op to the IR around it.
    fn boundary_of(&self, op: Op) -> Option<impl PartialEq + use<'c>> {
        op.is_live(self).then(|| {
            let OpData { links, order, operands, results, .. } = self.ops[op.index];
            (links, order, operands, results, op.successor_span(self))
        })
    }

    /// Lets the views change the records of `target` and of all that it holds, but for the target's
    /// operands, results and successors, which are linked to records outside.
    fn own_records_of(&mut self, source: &Self, target: Op) {
        for op in target.descendants(source) {
            let data = &source.ops[op.index];
            self.ops.own(Span::one(op.index));
            if let Some(start) = link(data.properties) {
                self.properties
                    .own(Span { start, len: data.name.default_properties().len() as u32 });
            }
            if op != target {
                self.operands.own(data.operands);
                self.values.own(data.results);
            }
            let Some(extra) = source.extras.get(data.extra) else { continue };
            self.extras.own(Span::one(data.extra));
            if op != target {
                self.successors.own(extra.successors);
            }
            for region in &extra.regions {
                self.regions.own(Span::one(region.index));
                for block in region.blocks(source) {
                    self.blocks.own(Span::one(block.index));
                    let arguments = &source.blocks[block.index].arguments;
                    arguments.iter().for_each(|&(value, _)| self.values.own(Span::one(value)));
                }
            }
        }
        self.locations.own_like(&mut self.ops);
    }

    /// Makes the edits of a fork, and tells the listeners.
    pub(crate) fn commit(&mut self, patch: Patch<'c>) {
        assert!(patch.is_contained, "the patches of forks must not overlap");
        patch.pools.into_iter().for_each(|pools| pools.commit(self));
        patch.changes.into_iter().for_each(|change| self.journal.push(change));
        self.journal.edits += patch.edits;
    }

    /// Drops the edits of a fork.
    pub(crate) fn discard(&mut self, patch: Patch<'c>) {
        patch.pools.into_iter().for_each(|pools| pools.discard(self));
    }

    /// If this is a fork and `op` is outside its target, the IR that the fork was made from.
    pub(crate) fn snapshot_for(&self, op: Op) -> Option<&Self> {
        let Fork { target, snapshot, .. } = self.fork.as_ref()?;
        (op.is_live(snapshot) && !target.contains(snapshot, op)).then_some(snapshot)
    }
}
