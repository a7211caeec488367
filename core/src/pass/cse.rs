//! Common subexpression elimination, in one walk down the dominator trees.

use super::{PassContext, RunPass};
use crate::interfaces::{Effect, EffectKind};
use crate::ir::{Block, Dominance, DominatorTrees, Ir, IrMap, Op, Region, Value};
use crate::op::traits::{
    Commutative, IsolatedFromAbove, NoMemoryEffect, RecursiveMemoryEffects, Symbol, Terminator,
};
use crate::{Result, pass};
use hashbrown::{DefaultHashBuilder, HashMap};
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash, Hasher};

/// Merge equal ops, and erase unused ones.
///
/// An op is replaced by an equal one that dominates it if it has no effects, or if it only reads and
/// nothing writes between the two in their block. Its regions must have one block at most.
#[pass(statistics(num_merged = "Ops replaced by an equal one", num_erased = "Unused ops erased"))]
#[derive(Clone, Copy, Debug)]
pub struct Cse;

impl<'c> RunPass<'c> for Cse {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: Op) -> Result {
        cx.preserve::<Dominance>();
        let dominance = cx.analysis::<Dominance>(op);
        let (known, frames, effects, redundant, merged) = Default::default();
        let dominance = &mut dominance.trees();
        let mut walk = Walk { ir: cx, dominance, known, frames, effects, redundant, merged };
        walk.run(op);
        let Walk { redundant, merged, .. } = walk;
        cx.count(Self::NUM_MERGED, merged);
        cx.count(Self::NUM_ERASED, redundant.len() - merged);
        // An op comes after those inside it.
        redundant.into_iter().for_each(|op| cx.erase(op));
        Ok(())
    }
}

/// What an op does to memory, as bits.
const READS: u8 = 1;
const ALLOCATES: u8 = 2;
const WRITES: u8 = 4;
const UNKNOWN: u8 = 8;
const MAY_NOT_END: u8 = 16;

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

    /// The hash to keep `op` under, and the newest entry from `floor` on that is equal to it.
    #[inline]
    fn find(&self, ir: &Ir<'_>, op: Op, floor: usize) -> (u64, Option<&Entry>) {
        let entries_with = |hash| {
            let newest = self.newest.get(&hash).copied();
            std::iter::successors(newest, |&index| self.entries[index as usize].shadows)
                .take_while(|&index| index as usize >= floor)
                .map(|index| &self.entries[index as usize])
        };
        let is_equal = |entry: &&Entry| are_equal(ir, entry.op, op);
        let hash = self.hash(ir, op);
        let found = entries_with(hash).find(is_equal);
        if found.is_some() || op.regions(ir).is_empty() || entries_with(hash).next().is_none() {
            return (hash, found);
        }
        // Another op differs only in what the quick hash leaves out, and there may be many such.
        let hash = self.full_hash(ir, op);
        (hash, entries_with(hash).find(is_equal))
    }

    fn full_hash(&self, ir: &Ir<'_>, root: Op) -> u64 {
        let defined = root.descendants(ir).flat_map(|op| {
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir)))
        });
        let numbers: HashMap<Value, usize> = defined.zip(0..).collect();
        let mut hasher = self.hasher.build_hasher();
        for op in root.descendants(ir) {
            let operands = op.operands(ir).map(|value| numbers.get(&value).ok_or(value));
            self.hash_one(ir, op, operands, &mut hasher);
        }
        hasher.finish()
    }

    #[inline]
    fn hash_one(
        &self,
        ir: &Ir<'_>,
        op: Op,
        operands: impl Iterator<Item: Hash>,
        hasher: &mut impl Hasher,
    ) {
        (op.name(ir), op.properties(ir), op.discardable_dictionary(ir)).hash(hasher);
        op.results(ir).types().for_each(|ty| ty.hash(hasher));
        if op.has_trait::<Commutative>(ir) {
            let hashes = operands.map(|operand| self.hasher.hash_one(operand));
            hasher.write_u64(hashes.fold(0, u64::wrapping_add));
        } else {
            operands.for_each(|operand| operand.hash(hasher));
        }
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
        let is_outside = |value: &Value| {
            inside.is_empty() || value.region(ir).is_none_or(|region| !inside.contains(&region))
        };
        self.hash_one(ir, op, op.operands(ir).filter(is_outside), hasher);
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
    dominance: &'a mut DominatorTrees,
    known: Known,
    frames: Vec<Frame>,
    effects: Vec<Effect>,
    redundant: Vec<Op>,
    /// How many of those were replaced, and not just unused.
    merged: usize,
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
                        let dominance = &mut *self.dominance;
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
        let effects =
            self.effects_of(op, inside) | if op.may_not_end(self.ir) { MAY_NOT_END } else { 0 };
        let Some(frame) = self.frames.last_mut() else { return };
        let ir = &mut *self.ir;
        frame.effects |= effects;
        frame.writes += u32::from(effects & (WRITES | UNKNOWN) != 0);
        if op.has_trait::<Terminator>(ir) || op.has_trait::<Symbol>(ir) || effects & UNKNOWN != 0 {
            return;
        }
        let only_reads = effects & !(READS | MAY_NOT_END) == 0;
        if !op.has_uses(ir)
            && (effects & !READS == 0 || effects & ALLOCATES != 0 && op.is_removable(ir))
        {
            return self.redundant.push(op);
        }
        if !only_reads
            || op.regions(ir).iter().any(|region| region.entry(ir) != region.last_block(ir))
        {
            return;
        }
        let reads_the_same =
            |entry: &&Entry| entry.op.block(ir) == op.block(ir) && entry.writes == frame.writes;
        let (hash, found) = self.known.find(ir, op, frame.floor);
        let Some(&Entry { op: first, .. }) =
            found.filter(|entry| effects & READS == 0 || reads_the_same(entry))
        else {
            return self.known.push(op, hash, frame.writes);
        };
        for index in 0..op.results(ir).len() {
            let (old, new) = (op.result(ir, index), first.result(ir, index));
            // In a graph region a user may be known already, under a hash of its operands.
            ir.replace_uses_if(old, new, |ir, found| {
                !frame.is_graph || self.known.find(ir, found.op, frame.floor).1.is_none()
            });
        }
        if first.location(ir).is_unknown() {
            ir.set_location(first, op.location(ir));
        }
        if !op.has_uses(ir) {
            self.redundant.push(op);
            self.merged += 1;
        }
    }
}
