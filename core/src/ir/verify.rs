//! The verifier: structure, each op's own rules, dominance and isolation, in one walk.
//!
//! An op is checked after its operands and the ops around it, and before those inside it. Its
//! `verify_regions` runs after those inside it, and symbol uses are checked when all ops are sound.
//! After a fault, only ops that are independent of it are checked, so no fault causes another.

use super::arenas::{ARGUMENT, linked};
use super::{Block, DominatorTrees, Ir, Op, Region, SymbolTables, Value};
use crate::diagnostic::{self, Diagnostic};
use crate::interfaces::{AnySymbolUser, SymbolUser};
use crate::op::traits::{
    GraphRegions, HasSymbolTable, IsolatedFromAbove, NoTerminator, Symbol, Terminator,
};
use crate::sparse_map::SparseMap;
use crate::{Error, Result, threads};
use hashbrown::HashMap;
use std::collections::VecDeque;

impl Ir<'_> {
    /// Checks an op and all that it holds.
    ///
    /// The error holds the first fault of each function, or other isolated op, in the order of the
    /// IR. Warnings and remarks go to the context's sink.
    pub fn verify(&self, op: impl Into<Op>) -> Result {
        let root = op.into();
        diagnostic::fail_on_errors(self.context(), || verify(self, root))
    }

    /// Whether [`verify`](Self::verify) would pass. It reports nothing.
    pub fn is_valid(&self, op: impl Into<Op>) -> bool {
        diagnostic::capture(self.context(), || self.verify(op)).0.is_ok()
    }
}

fn verify(ir: &Ir<'_>, root: Op) -> Result {
    let mut verifier = Verifier::new(ir, false);
    verifier.enter(root)?;
    verifier.check_independent_children();
    verifier.finish_walk();
    Error::all(verifier.faults)?;
    // Looking a symbol up reads other ops, so all of them are checked first.
    let mut tables = SymbolTables::new();
    Error::all(verifier.symbol_users.into_iter().filter_map(|user| {
        user.verify_symbol_uses(ir, &mut tables).err().map(|error| user.blame(ir, error))
    }))
}

/// Whether no value links it, or anything in it, to another op: a function or a global.
fn is_independent(ir: &Ir<'_>, op: Op) -> bool {
    op.results(ir).is_empty()
        && op.operands(ir).is_empty()
        && (op.has_trait::<IsolatedFromAbove>(ir)
            || op.has_trait::<Symbol>(ir) && op.regions(ir).is_empty())
}

/// Where the walk is in one of the ops that it is inside.
struct Level {
    parent: Op,
    region_index: usize,
    region: Region,
    block: Block,
    /// The op being checked, or the one whose regions are.
    current: Option<Op>,
    is_graph: bool,
    is_reachable: bool,
    /// Whether the fields of the ops in the rest of the region have been checked.
    has_looked_ahead: bool,
    /// The innermost level, this one included, whose op is isolated from above.
    isolated: Option<usize>,
    is_in_symbol_table: bool,
}

/// What another thread has found in an independent op.
struct Findings<'c> {
    op: Op,
    emitted: Vec<Diagnostic>,
    verdict: Result,
    symbol_users: Vec<AnySymbolUser<'c>>,
}

struct Verifier<'a, 'c> {
    ir: &'a Ir<'c>,
    levels: Vec<Level>,
    /// The level of each region that the walk is in.
    depths: HashMap<Region, usize>,
    dominance: DominatorTrees,
    /// By index, the blocks that the walk has left for the next one of their region.
    passed_blocks: SparseMap,
    symbol_users: Vec<AnySymbolUser<'c>>,
    starts_in_symbol_table: bool,
    faults: Vec<Error>,
    /// How many of the outermost levels have a fault in them.
    faulty_levels: usize,
    /// In the order of the walk.
    findings: VecDeque<Findings<'c>>,
}

impl<'a, 'c> Verifier<'a, 'c> {
    fn new(ir: &'a Ir<'c>, starts_in_symbol_table: bool) -> Self {
        Self {
            ir,
            levels: Vec::new(),
            depths: HashMap::new(),
            dominance: DominatorTrees::default(),
            passed_blocks: SparseMap::default(),
            symbol_users: Vec::new(),
            starts_in_symbol_table,
            faults: Vec::new(),
            faulty_levels: 0,
            findings: VecDeque::new(),
        }
    }

    /// Checks the independent ops in the first block of a large root on several threads. The walk
    /// would check each of them whatever it found before, and takes the findings in their place.
    fn check_independent_children(&mut self) {
        let (ir, ctx) = (self.ir, self.ir.context());
        let Some(&Level { parent, block, is_in_symbol_table, .. }) = self.levels.first() else {
            return;
        };
        let threads = parent.thread_count(ir);
        if threads == 1 {
            return;
        }
        let children: Vec<Op> = block.ops(ir).filter(|&op| is_independent(ir, op)).collect();
        let shares: Vec<&[Op]> = children.chunks(children.len().div_ceil(threads).max(1)).collect();
        if shares.is_empty() {
            return;
        }
        let found = threads::run(ctx, shares.len(), |index| {
            let mut verifier = Self::new(ir, is_in_symbol_table);
            let check = |&op: &Op| {
                let (verdict, emitted) = diagnostic::capture(ctx, || {
                    verifier.enter(op)?;
                    verifier.finish_walk();
                    Error::all(verifier.faults.drain(..))
                });
                let symbol_users = verifier.symbol_users.drain(..).collect();
                Findings { op, emitted, verdict, symbol_users }
            };
            shares[index].iter().map(check).collect::<Vec<_>>()
        });
        self.findings = found.into_iter().flatten().collect();
    }

    fn finish_walk(&mut self) {
        while let Err(fault) = self.walk_to_next_fault() {
            self.faults.push(fault);
            self.faulty_levels = self.levels.len();
        }
    }

    fn walk_to_next_fault(&mut self) -> Result {
        let ir = self.ir;
        loop {
            let is_after_fault = self.levels.len() <= self.faulty_levels;
            let Some(level) = self.levels.last_mut() else { return Ok(()) };
            level.current = level.current.map_or(level.block.first_op(ir), |op| op.next(ir));
            match level.current {
                None => self.leave_block(is_after_fault)?,
                Some(op) if is_after_fault && !is_independent(ir, op) => {}
                Some(op) => match self.findings.pop_front_if(|found| found.op == op) {
                    Some(found) => {
                        ir.emit(found.emitted);
                        self.symbol_users.extend(found.symbol_users);
                        found.verdict?;
                    }
                    None => {
                        self.check_operands(op)?;
                        self.enter(op)?;
                    }
                },
            }
        }
    }

    fn is_in_symbol_table(&self) -> bool {
        self.levels.last().map_or(self.starts_in_symbol_table, |level| level.is_in_symbol_table)
    }

    #[inline]
    fn enter(&mut self, op: Op) -> Result {
        let ir = self.ir;
        crate::op::verify_op(ir, op).map_err(|error| op.blame(ir, error))?;
        let is_plain = op.is_plain(ir);
        if !is_plain && op.successors(ir).len() > 0 {
            check_successors(ir, op)?;
        }
        // References are checked with the symbol table that they are in.
        if let Some(user) =
            op.dyn_cast::<AnySymbolUser<'_>>(ir).filter(|_| self.is_in_symbol_table())
        {
            self.symbol_users.push(user);
        }
        if is_plain { leave(ir, op) } else { self.enter_regions(op, 0) }
    }

    /// Goes into the first block of the regions from `first` on; with none left, the op is done.
    #[inline(never)]
    fn enter_regions(&mut self, parent: Op, first: usize) -> Result {
        let ir = self.ir;
        let mut regions = parent.regions(ir).iter().enumerate().skip(first);
        let Some((region_index, region, block)) =
            regions.find_map(|(index, &region)| Some((index, region, region.entry(ir)?)))
        else {
            return leave(ir, parent);
        };
        if block.has_uses(ir) {
            let message = format_args!("has a branch to the entry block of region #{region_index}");
            return Err(parent.error(ir, message));
        }
        if parent.has_trait::<GraphRegions>(ir) && block.next(ir).is_some() {
            let message =
                format_args!("expects graph region #{region_index} to have 0 or 1 blocks");
            return Err(parent.error(ir, message));
        }
        let isolated = match parent.has_trait::<IsolatedFromAbove>(ir) {
            true => Some(self.levels.len()),
            false => self.levels.last().and_then(|outer| outer.isolated),
        };
        let is_in_symbol_table =
            parent.has_trait::<HasSymbolTable>(ir) || self.is_in_symbol_table();
        self.depths.insert(region, self.levels.len());
        self.levels.push(Level {
            parent,
            region_index,
            region,
            block,
            current: None,
            is_graph: region.is_graph(ir),
            is_reachable: true,
            has_looked_ahead: false,
            isolated,
            is_in_symbol_table,
        });
        Ok(())
    }

    /// Goes on to the next block or region. After a fault, the rest of the op is left unchecked.
    fn leave_block(&mut self, is_after_fault: bool) -> Result {
        let (ir, depth) = (self.ir, self.levels.len() - 1);
        let level = &mut self.levels[depth];
        let Level { parent, region_index, region, block, .. } = *level;
        let verdict = if is_after_fault { Ok(()) } else { check_terminator(ir, level) };
        if let Some(next) = block.next(ir).filter(|_| !is_after_fault && verdict.is_ok()) {
            self.passed_blocks.insert(block.index(), 0);
            (level.block, level.is_reachable) = (next, self.dominance.is_reachable(ir, next));
            return Ok(());
        }
        self.levels.pop();
        self.depths.remove(&region);
        self.faulty_levels = self.faulty_levels.min(depth);
        verdict?;
        if is_after_fault { Ok(()) } else { self.enter_regions(parent, region_index + 1) }
    }

    #[inline]
    fn check_operands(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let user = &ir.ops[op.index];
        for (index, operand) in user.operands.range().map(|slot| &ir.operands[slot]).enumerate() {
            let value = &ir.values[operand.target];
            let is_just_above = match value.position & ARGUMENT {
                0 => {
                    let definer = &ir.ops[value.owner];
                    definer.links.parent == user.links.parent && definer.order < user.order
                }
                _ => value.owner == user.links.parent,
            };
            if !is_just_above {
                self.check_distant_operand(op, index, linked(ir.value_at(operand.target)))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn check_distant_operand(&mut self, op: Op, index: usize, value: Value) -> Result {
        let ir = self.ir;
        let (home, region) = (value.block(ir), value.region(ir));
        let innermost = self.levels.len() - 1;
        let Level { is_reachable, isolated, .. } = self.levels[innermost];
        let depth = match region {
            Some(region) if region == self.levels[innermost].region => Some(innermost),
            _ => region.and_then(|region| self.depths.get(&region).copied()),
        };
        if let Some(isolated) = isolated {
            let Level { parent, region: inside, .. } = self.levels[isolated];
            let is_inside = || region.is_some_and(|region| inside.contains(ir, region));
            if !depth.map_or_else(is_inside, |depth| depth >= isolated) {
                return Err(isolation_fault(ir, op, index, parent));
            }
        }
        let definer = value.defining_op(ir);
        let (dominates, is_ahead) = match home.zip(depth.map(|depth| &self.levels[depth])) {
            Some((home, level)) if home == level.block => {
                let pair = definer.zip(level.current);
                let is_above = pair.is_none_or(|(definer, user)| definer.is_before(ir, user));
                (is_above || level.is_graph, !is_above)
            }
            Some((home, level)) => (
                self.dominance.dominates_in_region(ir, home, level.block),
                definer.is_some() && self.passed_blocks.get(home.index()).is_none(),
            ),
            // The value is from around the op that the walk started at, or is out of reach.
            None => (self.dominance.value_dominates(ir, value, self.levels[0].parent), false),
        };
        if !dominates && is_reachable {
            return Err(dominance_fault(ir, op, index, value));
        }
        if is_ahead { self.look_ahead(isolated.unwrap_or(0)) } else { Ok(()) }
    }

    /// A verifier may read the ops that its operands come from, and theirs in turn. When one is
    /// further on, this makes the accessors of every such op safe, from the level `outermost` in.
    fn look_ahead(&mut self, outermost: usize) -> Result {
        let ir = self.ir;
        let levels = self.levels[outermost..].iter_mut().rev();
        for level in levels.take_while(|level| !level.has_looked_ahead) {
            level.has_looked_ahead = true;
            let rest_of_block = std::iter::successors(level.current, |op| op.next(ir));
            let later_blocks = std::iter::successors(level.block.next(ir), |block| block.next(ir));
            let ahead = rest_of_block.chain(later_blocks.flat_map(|block| block.ops(ir)));
            for op in ahead.filter(|op| !op.results(ir).is_empty()) {
                crate::op::verify_fields(ir, op).map_err(|error| op.blame(ir, error))?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn leave(ir: &Ir<'_>, op: Op) -> Result {
    crate::op::verify_regions(ir, op).map_err(|error| op.blame(ir, error))
}

fn check_terminator(ir: &Ir<'_>, &Level { parent, region, block, .. }: &Level) -> Result {
    let last = block.last_op(ir);
    if last.is_some_and(|last| last.name(ir).might_have_trait::<Terminator>())
        || region.single_block(ir).is_some() && parent.name(ir).might_have_trait::<NoTerminator>()
    {
        return Ok(());
    }
    Err(match last {
        Some(last) => last.error(ir, "ends a block with no terminator"),
        None => parent.error(ir, "has an empty block: expect at least a terminator"),
    })
}

#[inline(never)]
fn check_successors(ir: &Ir<'_>, op: Op) -> Result {
    if op.next(ir).is_some() {
        return Err(op.error(ir, "has successors, so it must terminate its parent block"));
    }
    match op.successors(ir).position(|successor| successor.region(ir) != op.parent_region(ir)) {
        Some(index) => Err(op.error(ir, format_args!("has successor #{index} in another region"))),
        None => Ok(()),
    }
}

#[cold]
fn isolation_fault(ir: &Ir<'_>, op: Op, index: usize, isolated: Op) -> Error {
    let message = format_args!("is using value defined outside the region, as operand #{index}");
    let reason =
        format_args!("required by region isolation constraints of '{}'", isolated.name(ir));
    op.error(ir, message).note(isolated.location(ir), reason)
}

#[cold]
fn dominance_fault(ir: &Ir<'_>, op: Op, index: usize, value: Value) -> Error {
    let regions = value.region(ir).zip(op.parent_region(ir));
    let relation = match regions {
        _ if value.block(ir) == op.block(ir) => "the same block",
        Some((home, own)) if home == own => "the same region",
        Some((home, own)) if home.contains(ir, own) => "a parent region",
        Some((home, own)) if own.contains(ir, home) => "a child region",
        _ => "an unrelated region",
    };
    let owner = if value.defining_op(ir).is_some() { "op" } else { "argument of a block" };
    op.error(ir, format_args!("operand #{index} does not dominate this use"))
        .note(value.location(ir), format_args!("operand defined here ({owner} in {relation})"))
}
