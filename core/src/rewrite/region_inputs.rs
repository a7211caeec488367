//! Simplifies the values that flow into, round and out of the regions of an op.

use super::{Rewriter, keep_results, remove_operands};
use crate::interfaces::{AnyRegionBranch, RegionBranch, RegionEdge, RegionTarget};
use crate::ir::{Ir, Op, Use, Value};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

/// A pattern for any [`RegionBranch`] op: `patterns(simplify_region_inputs)`.
///
/// An input is a result or region argument that edges pass values to. The pattern replaces one that
/// can only be one value from outside, or that always equals another, and removes unused ones.
pub fn simplify_region_inputs(op: impl Into<Op>, rewriter: &mut Rewriter<'_, '_>) -> Option<()> {
    let op = op.into();
    let flow = Flow::of(rewriter, op.dyn_cast(rewriter)?);
    if flow.inputs.is_empty() {
        return None;
    }
    let changed = flow.replace(flow.sole_origins(rewriter), rewriter)
        || flow.replace(flow.duplicates(rewriter), rewriter)
        || flow.remove_unused(rewriter);
    changed.then_some(())
}

struct Input {
    value: Value,
    target: RegionTarget,
    /// The operand that each edge to the target passes to it.
    sources: SmallVec<[Use; 2]>,
}

impl Input {
    fn passed<'a>(&'a self, ir: &'a Ir<'_>) -> impl Iterator<Item = Value> + 'a {
        self.sources.iter().map(|source| source.op.operand(ir, source.index))
    }
}

/// What is known of the values, other than inputs, that can reach an input.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    None,
    One(Value),
    Many,
}

impl Origin {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, known) | (known, Self::None) => known,
            _ if self == other => self,
            _ => Self::Many,
        }
    }
}

/// What can go together.
#[derive(Default)]
struct Unused {
    inputs: HashSet<Value>,
    operands: HashSet<Use>,
    ops: Vec<Op>,
}

struct Flow {
    op: Op,
    inputs: Vec<Input>,
    positions: HashMap<Value, usize>,
}

impl Flow {
    fn of<'c>(ir: &Ir<'c>, op: AnyRegionBranch<'c>) -> Self {
        let (mut inputs, mut positions) = (Vec::new(), HashMap::new());
        for RegionEdge { source, operands, target } in op.edges(ir) {
            for (index, value) in operands.zip(op.target_inputs(ir, target)) {
                let position = *positions.entry(value).or_insert_with(|| {
                    inputs.push(Input { value, target, sources: SmallVec::new() });
                    inputs.len() - 1
                });
                inputs[position].sources.push(Use { op: source, index });
            }
        }
        Self { op: *op, inputs, positions }
    }

    /// Replaces each input that has a replacement. Returns whether one of those was used.
    fn replace(&self, replacements: Vec<Option<Value>>, ir: &mut Ir<'_>) -> bool {
        let mut changed = false;
        for (input, replacement) in self.inputs.iter().zip(replacements) {
            if let Some(replacement) = replacement.filter(|_| input.value.has_uses(ir)) {
                ir.replace_uses(input.value, replacement);
                changed = true;
            }
        }
        changed
    }

    /// For each input, the value from outside the op that is the only one to reach it.
    fn sole_origins(&self, ir: &Ir<'_>) -> Vec<Option<Value>> {
        let mut origins = vec![Origin::None; self.inputs.len()];
        let mut followers = vec![SmallVec::<[usize; 2]>::new(); self.inputs.len()];
        for (position, input) in self.inputs.iter().enumerate() {
            for passed in input.passed(ir) {
                match self.positions.get(&passed) {
                    Some(&leader) => followers[leader].push(position),
                    None => origins[position] = origins[position].join(Origin::One(passed)),
                }
            }
        }
        let mut pending: Vec<usize> = (0..origins.len()).collect();
        while let Some(leader) = pending.pop() {
            for &follower in &followers[leader] {
                let joined = origins[follower].join(origins[leader]);
                if std::mem::replace(&mut origins[follower], joined) != joined {
                    pending.push(follower);
                }
            }
        }
        let is_outside =
            |value: Value| value.block(ir).and_then(|at| at.parent(ir)) != Some(self.op);
        let usable = |origin| match origin {
            Origin::One(value) if is_outside(value) => Some(value),
            _ => None,
        };
        origins.into_iter().map(usable).collect()
    }

    /// For each input, an earlier one of its target to which every edge passes the same.
    fn duplicates(&self, ir: &Ir<'_>) -> Vec<Option<Value>> {
        let mut firsts = HashMap::new();
        let original = |input: &Input| {
            let passed: SmallVec<[Value; 2]> = input.passed(ir).collect();
            let first = *firsts.entry((input.target, passed)).or_insert(input.value);
            (first != input.value).then_some(first)
        };
        self.inputs.iter().map(original).collect()
    }

    /// The inputs that share an operand with another, directly or not, stay or go together.
    fn tied_groups(&self) -> Vec<SmallVec<[usize; 2]>> {
        let mut receivers: HashMap<Use, SmallVec<[usize; 2]>> = HashMap::new();
        for (position, input) in self.inputs.iter().enumerate() {
            for &source in &input.sources {
                receivers.entry(source).or_default().push(position);
            }
        }
        let mut is_new = vec![true; self.inputs.len()];
        let group_of = |first: usize| {
            std::mem::take(&mut is_new[first]).then(|| {
                let (mut group, mut next) = (SmallVec::<[usize; 2]>::from_slice(&[first]), 0);
                while let Some(&member) = group.get(next) {
                    let sources = self.inputs[member].sources.iter();
                    let tied = sources.filter_map(|source| receivers.remove(source)).flatten();
                    group.extend(tied.filter(|&other| std::mem::take(&mut is_new[other])));
                    next += 1;
                }
                group
            })
        };
        (0..self.inputs.len()).filter_map(group_of).collect()
    }

    /// Finds the unused inputs, and those that are unused once these and the ops that only they need
    /// have gone. Removing one at a time would rebuild the op for each link of a chain.
    fn unused(&self, ir: &Ir<'_>) -> Unused {
        let mut unused = Unused::default();
        if self.inputs.iter().all(|input| input.value.has_uses(ir)) {
            return unused;
        }
        let groups = self.tied_groups();
        let mut group_of = vec![0; self.inputs.len()];
        for (group, members) in groups.iter().enumerate() {
            members.iter().for_each(|&member| group_of[member] = group);
        }
        let mut used_members: Vec<usize> = groups.iter().map(SmallVec::len).collect();
        let mut uses_left: HashMap<Value, usize> = HashMap::new();
        let values = self.inputs.iter().map(|input| input.value);
        let mut without_uses: Vec<Value> = values.filter(|value| !value.has_uses(ir)).collect();
        let is_inside =
            |value: Value| value.block(ir).and_then(|at| at.parent(ir)) == Some(self.op);
        let mut released = Vec::new();
        while let Some(value) = without_uses.pop() {
            if let Some(group) = self.positions.get(&value).map(|&position| group_of[position]) {
                used_members[group] -= 1;
                for &member in groups[group].iter().filter(|_| used_members[group] == 0) {
                    let Input { value, sources, .. } = &self.inputs[member];
                    unused.inputs.insert(*value);
                    let sources = sources.iter().filter(|&&source| unused.operands.insert(source));
                    released.extend(sources.map(|source| source.op.operand(ir, source.index)));
                }
            } else if let Some(op) = value.defining_op(ir)
                && op.results(ir).len() == 1
                && op.regions(ir).is_empty()
                && op.is_removable(ir)
            {
                unused.ops.push(op);
                released.extend(op.operands(ir));
            }
            for value in released.drain(..).filter(|&value| is_inside(value)) {
                let left = uses_left.entry(value).or_insert_with(|| value.uses(ir).count());
                *left -= 1;
                without_uses.extend((*left == 0).then_some(value));
            }
        }
        unused
    }

    fn remove_unused(&self, rewriter: &mut Rewriter<'_, '_>) -> bool {
        let has_result_groups =
            self.op.name(rewriter).def().is_some_and(|def| def.result_segments.is_some());
        let Unused { inputs, operands, ops } = self.unused(rewriter);
        if has_result_groups || inputs.is_empty() {
            return false;
        }
        let mut users: Vec<Op> = operands.iter().map(|source| source.op).collect();
        users.sort_unstable();
        users.dedup();
        users.into_iter().for_each(|user| remove_operands(rewriter, user, &operands));
        rewriter.erase_all(&ops, &[]);
        let is_unused = |value: Value| inputs.contains(&value);
        for region in self.op.regions(rewriter).to_vec() {
            let Some(entry) = region.entry(rewriter) else { continue };
            let arguments = entry.arguments(rewriter).to_vec();
            rewriter.erase_arguments(entry, |index| is_unused(arguments[index]));
        }
        if self.op.results(rewriter).any(is_unused) {
            let kept: Vec<Value> = self.op.results(rewriter).filter(|&v| !is_unused(v)).collect();
            keep_results(rewriter, self.op, &kept);
        }
        true
    }
}
