//! Common subexpression elimination, in one walk down the dominator trees.

use super::Pass;
use crate::Result;
use crate::interfaces::{Effect, EffectKind};
use crate::ir::{Block, Dominance, Ir, IrMap, Op, Region, Value};
use crate::op::traits::{
    Commutative, IsolatedFromAbove, NoMemoryEffect, RecursiveMemoryEffects, Symbol, Terminator,
};
use hashbrown::{DefaultHashBuilder, HashMap};
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash, Hasher};

/// Replaces each op by an equal one that dominates it, and erases unused ops.
///
/// An op qualifies if it has no effects, or if it only reads and nothing writes between the two in
/// their block. Its regions must have one block at most.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cse;

impl Pass for Cse {
    fn name(&self) -> &str {
        "cse"
    }

    fn description(&self) -> &str {
        "Merge equal ops, and erase unused ones"
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        let mut walk = Walk {
            ir,
            known: Known::default(),
            frames: Vec::new(),
            effects: Vec::new(),
            redundant: Vec::new(),
        };
        walk.run(op);
        // An op comes after those inside it.
        walk.redundant.into_iter().for_each(|op| ir.erase(op));
        Ok(())
    }
}

/// What an op does to memory, as bits.
const READS: u8 = 1;
const ALLOCATES: u8 = 2;
const WRITES: u8 = 4;
const UNKNOWN: u8 = 8;

/// The ops that dominate the place of the walk.
#[derive(Default)]
struct Known {
    hasher: DefaultHashBuilder,
    entries: Vec<Entry>,
    /// By hash, the newest entry.
    newest: HashMap<u64, u32>,
}

struct Entry {
    op: Op,
    hash: u64,
    /// The entry before it with the same hash.
    shadows: Option<u32>,
    /// How many ops that may write came before it in its region.
    writes: u32,
}

impl Known {
    fn push(&mut self, op: Op, hash: u64, writes: u32) {
        let shadows = self.newest.insert(hash, self.entries.len() as u32);
        self.entries.push(Entry { op, hash, shadows, writes });
    }

    fn truncate(&mut self, len: usize) {
        for entry in self.entries.drain(len..).rev() {
            match entry.shadows {
                Some(index) => self.newest.insert(entry.hash, index),
                None => self.newest.remove(&entry.hash),
            };
        }
    }

    /// The newest entry from `floor` on that is equal to `op`.
    fn find(&self, ir: &Ir<'_>, op: Op, hash: u64, floor: usize) -> Option<&Entry> {
        let newest = self.newest.get(&hash).copied();
        std::iter::successors(newest, |&index| self.entries[index as usize].shadows)
            .take_while(|&index| index as usize >= floor)
            .map(|index| &self.entries[index as usize])
            .find(|entry| are_equal(ir, entry.op, op))
    }

    #[inline]
    fn hash(&self, ir: &Ir<'_>, op: Op) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        self.hash_into(ir, op, &mut SmallVec::new(), &mut hasher);
        hasher.finish()
    }

    /// `inside` has the regions around `op` of the op that is hashed. Their values differ between
    /// equal ops. Deep ops are left out, or a deep nest would be read once for each level.
    fn hash_into(
        &self,
        ir: &Ir<'_>,
        op: Op,
        inside: &mut SmallVec<[Region; 4]>,
        hasher: &mut impl Hasher,
    ) {
        (op.name(ir), op.properties(ir), op.discardable_dictionary(ir)).hash(hasher);
        op.results(ir).types().for_each(|ty| ty.hash(hasher));
        let is_outside = |value: &Value| {
            inside.is_empty() || value.region(ir).is_none_or(|region| !inside.contains(&region))
        };
        let operands = op.operands(ir).filter(is_outside);
        if op.has_trait::<Commutative>(ir) {
            let hashes = operands.map(|value| self.hasher.hash_one(value));
            hasher.write_u64(hashes.fold(0, u64::wrapping_add));
        } else {
            operands.for_each(|value| value.hash(hasher));
        }
        if inside.len() < inside.inline_size() {
            for &region in op.regions(ir) {
                inside.push(region);
                region.ops(ir).for_each(|inner| self.hash_into(ir, inner, inside, hasher));
                inside.pop();
            }
        }
    }
}

fn are_equal(ir: &Ir<'_>, first: Op, second: Op) -> bool {
    let have_same_operands = |first: Op, second: Op, map: &IrMap| {
        let mapped = first.operands(ir).map(|value| map.value(value));
        let sorted = |mut values: SmallVec<[Value; 4]>| {
            values.sort_by_key(|value| value.index());
            values
        };
        mapped.clone().eq(second.operands(ir))
            || first.has_trait::<Commutative>(ir)
                && sorted(mapped.collect()) == sorted(second.operands(ir).collect())
    };
    let mut map = IrMap::new();
    if first.regions(ir).is_empty() {
        return first.has_same_shape(ir, second, ir) && have_same_operands(first, second, &map);
    }
    first.has_same_structure(ir, second, ir, &mut map)
        && first.descendants(ir).zip(second.descendants(ir)).all(|(op, twin)| {
            have_same_operands(op, twin, &map)
                && op.successors(ir).map(|block| map.block(block)).eq(twin.successors(ir))
        })
}

/// Where the walk is in one of the ops that it is inside.
struct Frame {
    parent: Op,
    next_region: usize,
    /// The blocks of the region that are left, the next one last, with their immediate dominators.
    blocks: Vec<(Block, Option<Block>)>,
    /// The path down the dominator tree, with the number of known ops before each block.
    path: Vec<(Block, usize)>,
    next_op: Option<Op>,
    /// The known ops below this are outside an isolated op.
    floor: usize,
    is_graph: bool,
    writes: u32,
    /// Of all the ops seen inside.
    effects: u8,
}

struct Walk<'a, 'c> {
    ir: &'a mut Ir<'c>,
    known: Known,
    frames: Vec<Frame>,
    effects: Vec<Effect>,
    redundant: Vec<Op>,
}

impl Walk<'_, '_> {
    fn run(&mut self, root: Op) {
        self.enter(root, 0);
        while let Some(frame) = self.frames.last_mut() {
            let ir = &*self.ir;
            if let Some(op) = frame.next_op {
                frame.next_op = op.next(ir);
                let floor = frame.floor;
                if op.regions(ir).is_empty() {
                    self.visit(op, 0)
                } else {
                    self.enter(op, floor)
                }
                continue;
            }
            let next_block = frame.blocks.pop();
            let dominator = next_block.and_then(|(_, dominator)| dominator);
            while let Some((_, len)) = frame.path.pop_if(|(block, _)| Some(*block) != dominator) {
                self.known.truncate(len);
            }
            if let Some((block, _)) = next_block {
                frame.path.push((block, self.known.entries.len()));
                frame.next_op = block.first_op(ir);
            } else if let Some(&region) = frame.parent.regions(ir).get(frame.next_region) {
                frame.next_region += 1;
                frame.is_graph = region.is_graph(ir);
                match region.single_block(ir) {
                    Some(block) => frame.blocks.push((block, None)),
                    None if region.is_empty(ir) => {}
                    None => {
                        let mut dominance = Dominance::new();
                        for block in dominance.tree_order(ir, region).to_vec().into_iter().rev() {
                            frame.blocks.push((block, dominance.immediate_dominator(ir, block)));
                        }
                    }
                }
                // Unreachable blocks are not visited, so what they do is not seen.
                if frame.blocks.len() != region.blocks(ir).count() {
                    frame.effects |= UNKNOWN;
                }
            } else if let Some(Frame { parent, effects, .. }) = self.frames.pop() {
                self.visit(parent, effects);
            }
        }
    }

    fn enter(&mut self, parent: Op, floor: usize) {
        let is_isolated = parent.name(self.ir).might_have_trait::<IsolatedFromAbove>();
        self.frames.push(Frame {
            parent,
            next_region: 0,
            blocks: Vec::new(),
            path: Vec::new(),
            next_op: None,
            floor: if is_isolated { self.known.entries.len() } else { floor },
            is_graph: false,
            writes: 0,
            effects: 0,
        });
    }

    #[inline]
    fn effects_of(&mut self, op: Op, inside: u8) -> u8 {
        if op.has_trait::<NoMemoryEffect>(self.ir) {
            return 0;
        }
        self.effects.clear();
        if !op.own_effects(self.ir, &mut self.effects) {
            return UNKNOWN;
        }
        let inherited = if op.has_trait::<RecursiveMemoryEffects>(self.ir) { inside } else { 0 };
        self.effects.iter().fold(inherited, |bits, effect| {
            bits | match effect.kind {
                EffectKind::Read => READS,
                EffectKind::Allocate => ALLOCATES,
                EffectKind::Write | EffectKind::Free => WRITES,
            }
        })
    }

    /// Deals with an op, after the ops inside it, whose effects are `inside`.
    fn visit(&mut self, op: Op, inside: u8) {
        let effects = self.effects_of(op, inside);
        let Some(frame) = self.frames.last_mut() else { return };
        let ir = &mut *self.ir;
        frame.effects |= effects;
        frame.writes += u32::from(effects & (WRITES | UNKNOWN) != 0);
        if op.has_trait::<Terminator>(ir) || op.has_trait::<Symbol>(ir) || effects & UNKNOWN != 0 {
            return;
        }
        let only_reads = effects & !READS == 0;
        if !op.has_uses(ir) && (only_reads || effects & ALLOCATES != 0 && op.is_removable(ir)) {
            return self.redundant.push(op);
        }
        if !only_reads
            || op.regions(ir).iter().any(|region| region.entry(ir) != region.last_block(ir))
        {
            return;
        }
        let hash = self.known.hash(ir, op);
        let reads_the_same =
            |entry: &&Entry| entry.op.block(ir) == op.block(ir) && entry.writes == frame.writes;
        let found = self.known.find(ir, op, hash, frame.floor);
        let Some(&Entry { op: first, .. }) =
            found.filter(|entry| effects == 0 || reads_the_same(entry))
        else {
            return self.known.push(op, hash, frame.writes);
        };
        for index in 0..op.results(ir).len() {
            let (old, new) = (op.result(ir, index), first.result(ir, index));
            // In a graph region a user may be known already, under a hash of its operands.
            ir.replace_uses_if(old, new, |ir, found| {
                !frame.is_graph
                    || self
                        .known
                        .find(ir, found.op, self.known.hash(ir, found.op), frame.floor)
                        .is_none()
            });
        }
        if first.location(ir).is_unknown() {
            ir.set_location(first, op.location(ir));
        }
        if !op.has_uses(ir) {
            self.redundant.push(op);
        }
    }
}
