//! Chooses the printed names of values and blocks, as MLIR does.
//!
//! A region's own values are named before those of the regions inside it. In custom form, sibling
//! regions start from the same counters; in generic form, every number is used once.

use crate::interfaces::{AnyAsmNames, AsmNames};
use crate::ir::{Block, Definition, Ir, Op, Region, Value};
use crate::sparse_map::SparseVec;
use crate::text::append;
use hashbrown::{HashMap, HashTable};
use std::fmt::Display;
use std::hash::BuildHasher;
use std::io::Write;
use std::ops::Range;

/// The names that an op suggests, through [`AsmNames`].
#[derive(Default)]
pub struct ValueNames {
    text: Vec<u8>,
    suggested: Vec<(Value, Range<usize>)>,
}

impl ValueNames {
    /// Suggests a name, without the `%`. It is made valid and unique.
    pub fn set(&mut self, value: Value, name: impl Display) {
        let start = self.text.len();
        let _ = write!(self.text, "{name}");
        self.suggested.push((value, start..self.text.len()));
    }
}

/// What a value's entry holds: nothing, a number, or an index of a name.
const UNNAMED: u32 = 0;
const NAMED: u32 = 1 << 31;
/// Set in addition for the results of an op that has several.
const ONE_OF_SEVERAL: u32 = 1 << 30;

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

#[derive(Default)]
pub(super) struct Names {
    /// For each value: a number plus one, or `NAMED` and an index into `name_ends`.
    values: SparseVec<u32>,
    /// For each block: its number within its region, plus one.
    blocks: SparseVec<u32>,
    text: Vec<u8>,
    name_ends: Vec<u32>,
    /// For an op whose results have several names, where each group starts.
    groups: HashMap<Op, Vec<u32>>,
}

impl Names {
    pub(super) fn new(ir: &Ir<'_>, root: Op, generic: bool) -> Self {
        let (names, taken, in_scope, suggestions) = Default::default();
        let mut namer = Namer {
            ir,
            generic,
            names,
            counters: Counters::default(),
            taken,
            in_scope,
            suggestions,
        };
        namer.name_results(root);
        let entry = |namer: &Namer<'_, '_>, region| (region, namer.counters, namer.in_scope.len());
        let mut pending: Vec<_> =
            root.regions(ir).iter().map(|&region| entry(&namer, region)).collect();
        let mut nested = Vec::new();
        while let Some((region, counters, scope)) = pending.pop() {
            if !generic {
                namer.counters = counters;
            }
            namer.leave_scopes(scope);
            namer.name_region(region, &mut nested);
            pending.extend(nested.drain(..).map(|region| entry(&namer, region)));
        }
        if root.block(ir).is_some() {
            namer.name_outer(root);
        }
        namer.names
    }

    #[inline]
    fn range(&self, index: u32) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.name_ends[previous as usize]);
        start as usize..self.name_ends[index as usize] as usize
    }

    /// Writes a use of a value.
    #[inline]
    pub(super) fn write_value(&self, ir: &Ir<'_>, value: Value, out: &mut Vec<u8>) {
        // Its name is found by index alone, which a stale id shares with another value.
        assert!(value.is_live(ir), "this value has been erased, or belongs to another `Ir`");
        match self.values.get(value.index()) {
            entry if entry & ONE_OF_SEVERAL == 0 => self.write_entry(entry, out),
            _ => self.write_one_of_several(ir, value, out),
        }
    }

    #[inline(never)]
    fn write_one_of_several(&self, ir: &Ir<'_>, value: Value, out: &mut Vec<u8>) {
        let Definition::Result(op, index) = value.definition(ir) else { return };
        let group = self.group(op, index, op.results(ir).len());
        self.write(op.result(ir, group.start), out);
        if group.len() > 1 {
            out.push(b'#');
            append::decimal(out, index - group.start);
        }
    }

    /// Writes the name of a value that starts a group.
    #[inline]
    pub(super) fn write(&self, value: Value, out: &mut Vec<u8>) {
        self.write_entry(self.values.get(value.index()) & !ONE_OF_SEVERAL, out);
    }

    #[inline]
    fn write_entry(&self, entry: u32, out: &mut Vec<u8>) {
        if entry == UNNAMED {
            return out.extend_from_slice(b"<<UNKNOWN SSA VALUE>>");
        }
        out.push(b'%');
        match entry {
            ..NAMED => append::decimal(out, entry - 1),
            _ => out.extend_from_slice(&self.text[self.range(entry & !NAMED)]),
        }
    }

    pub(super) fn write_block(&self, block: Block, out: &mut Vec<u8>) {
        let Some(number) = self.block(block) else {
            return out.extend_from_slice(b"^INVALIDBLOCK");
        };
        out.extend_from_slice(b"^bb");
        append::decimal(out, number);
    }

    #[inline]
    fn is_named(&self, value: Value) -> bool {
        self.values.get(value.index()) != UNNAMED
    }

    /// The group of results that has the one with this index.
    #[inline]
    pub(super) fn group(&self, op: Op, index: usize, count: usize) -> Range<usize> {
        let Some(starts) = (count > 1).then(|| self.groups.get(&op)).flatten() else {
            return 0..count;
        };
        let next = starts.partition_point(|&start| start as usize <= index);
        starts[next - 1] as usize..starts.get(next).map_or(count, |&end| end as usize)
    }

    pub(super) fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block.index()).checked_sub(1)
    }
}

struct Namer<'a, 'c> {
    ir: &'a Ir<'c>,
    generic: bool,
    names: Names,
    counters: Counters,
    /// The names in scope, as a set and as a stack.
    taken: HashTable<Taken>,
    in_scope: Vec<Taken>,
    suggestions: ValueNames,
}

/// A name, by its index.
#[derive(Clone, Copy, PartialEq)]
struct Taken {
    index: u32,
    hash: u32,
}

fn hash(name: &[u8]) -> u32 {
    foldhash::fast::FixedState::default().hash_one(name) as u32
}

/// The table takes its tags from the top bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Namer<'_, '_> {
    fn leave_scopes(&mut self, len: usize) {
        for name in self.in_scope.drain(len..) {
            let found = self.taken.find_entry(widen(name.hash), |&other| other == name);
            let _ = found.map(|entry| entry.remove());
        }
    }

    fn name_region(&mut self, region: Region, nested: &mut Vec<Region>) {
        let ir = self.ir;
        if let Some(op) = region
            .parent(ir)
            .filter(|_| !self.generic)
            .and_then(|op| op.dyn_cast::<AnyAsmNames<'_>>(ir))
        {
            op.name_arguments(ir, region, &mut self.suggestions);
            self.take_suggestions();
        }
        for (number, block) in region.blocks(ir).enumerate() {
            self.names.blocks.replace(block.index(), number as u32 + 1);
            for argument in block.arguments(ir) {
                if number > 0 {
                    self.number(argument);
                } else if !self.names.is_named(argument) {
                    self.names.text.extend_from_slice(b"arg");
                    append::decimal(&mut self.names.text, self.counters.argument);
                    self.counters.argument += 1;
                    self.finish_name(argument);
                }
            }
            for op in block.ops(ir) {
                self.name_results(op);
                op.regions(ir).iter().for_each(|&region| nested.push(region));
            }
        }
    }

    /// Names what `root` uses and does not hold, in the order of use.
    fn name_outer(&mut self, root: Op) {
        let (ir, mut values, mut blocks) = (self.ir, 0_u32, 1);
        for value in root.descendants(ir).flat_map(|op| op.operands(ir)) {
            if !self.names.is_named(value) {
                self.names.text.extend_from_slice(b"outer");
                append::decimal(&mut self.names.text, values);
                values += 1;
                self.finish_name(value);
            }
        }
        for block in root.successors(ir) {
            if self.names.block(block).is_none() {
                blocks += 1;
                self.names.blocks.replace(block.index(), blocks);
            }
        }
    }

    #[inline]
    fn name_results(&mut self, op: Op) {
        let ir = self.ir;
        let results = op.results(ir);
        let Some(first) = results.get(0) else { return };
        if let Some(def) = op.name(ir).def().filter(|_| !self.generic) {
            if let Some(op) = op.dyn_cast::<AnyAsmNames<'_>>(ir) {
                op.name_results(ir, &mut self.suggestions);
            } else if !def.result_name.is_empty() {
                self.suggestions.set(first, def.result_name);
            } else if def.results.len() > 1 {
                for (index, field) in def.results.iter().enumerate() {
                    op.result_field(ir, index)
                        .take(1)
                        .for_each(|value| self.suggestions.set(value, field.name));
                }
            }
            if !self.suggestions.suggested.is_empty() {
                self.take_suggestions();
                let is_named =
                    |&index: &usize| index == 0 || self.names.is_named(results.at(index));
                if (1..results.len()).any(|index| is_named(&index)) {
                    let starts =
                        (0..results.len()).filter(is_named).map(|index| index as u32).collect();
                    self.names.groups.insert(op, starts);
                }
            }
        }
        self.number(first);
        if results.len() > 1 {
            let values = &mut self.names.values;
            results.for_each(|it| *values.get_mut(it.index()) |= ONE_OF_SEVERAL);
        }
    }

    #[inline]
    fn number(&mut self, value: Value) {
        if !self.names.is_named(value) {
            self.counters.value += 1;
            self.names.values.replace(value.index(), self.counters.value);
        }
    }

    fn take_suggestions(&mut self) {
        let mut suggestions = std::mem::take(&mut self.suggestions);
        for (value, range) in suggestions.suggested.drain(..) {
            let (name, text) = (&suggestions.text[range], &mut self.names.text);
            if name.is_empty() {
                self.number(value);
                continue;
            }
            for &byte in name {
                match byte {
                    b' ' => text.push(b'_'),
                    b'$' | b'.' | b'_' | b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                        text.push(byte)
                    }
                    other => _ = write!(text, "{other:X}"),
                }
            }
            self.finish_name(value);
        }
        suggestions.text.clear();
        self.suggestions = suggestions;
    }

    /// Gives `value` the name at the end of the text, with a suffix if that is taken.
    fn finish_name(&mut self, value: Value) {
        let Self { names, taken, counters, .. } = self;
        let start = names.name_ends.last().map_or(0, |&end| end as usize);
        if names.text[start].is_ascii_digit() {
            names.text.insert(start, b'_');
        }
        let stem_end = names.text.len();
        let mut name_hash = hash(&names.text[start..]);
        let is_taken = |names: &Names, hash: u32| {
            let is_it = |other: &Taken| {
                other.hash == hash && names.text[names.range(other.index)] == names.text[start..]
            };
            taken.find(widen(hash), is_it).is_some()
        };
        while is_taken(names, name_hash) {
            names.text.truncate(stem_end);
            names.text.push(b'_');
            append::decimal(&mut names.text, counters.conflict);
            counters.conflict += 1;
            name_hash = hash(&names.text[start..]);
        }
        let name = Taken { index: names.name_ends.len() as u32, hash: name_hash };
        names.name_ends.push(names.text.len() as u32);
        names.values.replace(value.index(), NAMED | name.index);
        taken.insert_unique(widen(name.hash), name, |other| widen(other.hash));
        self.in_scope.push(name);
    }
}
