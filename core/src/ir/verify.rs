//! The verifier: structure, each op's own rules, dominance and isolation, in one walk.
//!
//! An op is checked after the ops around it and before those inside it. Its `verify_regions` runs
//! after those inside it, and symbol uses are checked when the whole symbol table is sound.

use super::arenas::{ARGUMENT, linked};
use super::{Block, Dominance, Ir, Op, Region, SymbolTables, Value};
use crate::interfaces::{AnySymbolUser, SymbolUser};
use crate::op::traits::{
    GraphRegions, HasSymbolTable, IsolatedFromAbove, NoTerminator, Terminator,
};
use crate::{Error, Result, threads};
use hashbrown::HashMap;
use std::collections::VecDeque;

/// With fewer blocks, checking dominance is too little work for a thread of its own.
const BLOCKS_FOR_TWO_WALKS: usize = 2048;

impl Ir<'_> {
    /// Checks an op and all that it holds, and returns the first fault.
    pub fn verify(&self, op: impl Into<Op>) -> Result {
        let root = op.into();
        let mut verifier = Verifier::new(self, false);
        verifier.enter(root)?;
        let threads = if verifier.levels.is_empty() { 1 } else { root.thread_count(self) };
        let is_shared = threads > 1 && verifier.check_isolated_children(root, threads);
        if threads > 1 && !is_shared && self.block_limit() > BLOCKS_FOR_TWO_WALKS {
            verifier.finish_walk_in_two(root)?;
        } else {
            verifier.finish_walk()?;
        }
        // Looking a symbol up reads other ops, so all of them are checked first.
        let mut tables = SymbolTables::new();
        verifier.symbol_users.into_iter().try_for_each(|user| {
            user.verify_symbol_uses(self, &mut tables).map_err(|error| user.blame(self, error))
        })
    }

    /// Whether [`verify`](Self::verify) would pass. It reports nothing.
    pub fn is_valid(&self, op: impl Into<Op>) -> bool {
        crate::diagnostic::capture(self.context(), || self.verify(op)).0.is_ok()
    }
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
    /// The innermost level, this one included, whose op is isolated from above.
    isolated: Option<usize>,
    is_in_symbol_table: bool,
}

/// What a walk checks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checks {
    All,
    /// The structure and each op's own rules, but for those that need the uses inside to be sound.
    Ops,
    /// Dominance and isolation, which run no user code and so need no op to be valid.
    Uses,
}

struct Verifier<'a, 'c> {
    ir: &'a Ir<'c>,
    levels: Vec<Level>,
    /// The level of each region that the walk is in.
    depths: HashMap<Region, usize>,
    dominance: Dominance,
    symbol_users: Vec<AnySymbolUser<'c>>,
    starts_in_symbol_table: bool,
    checks: Checks,
    /// The ops whose `verify_regions` a walk of [`Checks::Ops`] has left for later, in order.
    postponed: Vec<Op>,
    /// Ops that have passed already, in the order of the walk, with the symbol users in them.
    checked: VecDeque<(Op, Vec<AnySymbolUser<'c>>)>,
}

impl<'a, 'c> Verifier<'a, 'c> {
    fn new(ir: &'a Ir<'c>, starts_in_symbol_table: bool) -> Self {
        let (levels, depths, dominance, symbol_users, checked) = Default::default();
        Self {
            ir,
            levels,
            depths,
            dominance,
            symbol_users,
            starts_in_symbol_table,
            checks: Checks::All,
            postponed: Vec::new(),
            checked,
        }
    }

    /// Checks the isolated ops directly inside a large root on several threads, for the walk to
    /// skip. Returns false if that would not share the work. A fault is left for the walk to find
    /// again, so that the first one is reported.
    fn check_isolated_children(&mut self, root: Op, threads: usize) -> bool {
        let ir = self.ir;
        let children: Vec<Op> =
            root.children(ir).filter(|op| op.has_trait::<IsolatedFromAbove>(ir)).collect();
        let has_body = |op: &&Op| op.regions(ir).iter().any(|body| !body.is_empty(ir));
        let (is_table, share) =
            (root.has_trait::<HasSymbolTable>(ir), children.len().div_ceil(threads).max(1));
        let shares: Vec<&[Op]> = children.chunks(share).collect();
        if shares.len() < 2 || children.iter().filter(has_body).count() == 1 {
            return false;
        }
        let found = threads::run(ir.context(), shares.len(), |index| {
            let mut verifier = Self::new(ir, is_table);
            let mut check = |&child: &Op| {
                let before = verifier.symbol_users.len();
                verifier.enter(child).and_then(|()| verifier.finish_walk()).ok()?;
                Some((child, verifier.symbol_users.split_off(before)))
            };
            shares[index].iter().map_while(&mut check).collect::<Vec<_>>()
        });
        self.checked = found.into_iter().flatten().collect();
        true
    }

    /// Leaves the uses to a second thread. After a fault, one walk finds the first.
    fn finish_walk_in_two(&mut self, root: Op) -> Result {
        let ir = self.ir;
        let walk = |checks| {
            let mut verifier = Self { checks, ..Self::new(ir, false) };
            verifier.enter(root).and_then(|()| verifier.finish_walk())
        };
        self.checks = Checks::Ops;
        match threads::join(ir.context(), 2, || self.finish_walk(), || walk(Checks::Uses)) {
            (Ok(()), Ok(())) => self.postponed.iter().try_for_each(|&op| leave(ir, op)),
            _ => walk(Checks::All),
        }
    }

    fn finish_walk(&mut self) -> Result {
        let ir = self.ir;
        while let Some(level) = self.levels.last_mut() {
            level.current = level.current.map_or(level.block.first_op(ir), |op| op.next(ir));
            if let Some(op) = level.current {
                if self.checks != Checks::Ops {
                    self.check_operands(op)?;
                }
                match self.checked.pop_front_if(|(done, _)| *done == op) {
                    Some((_, symbol_users)) => self.symbol_users.extend(symbol_users),
                    None => self.enter(op)?,
                }
            } else if let Some(Level { parent, region_index, region, block, .. }) =
                self.levels.pop()
            {
                match block.next(ir) {
                    Some(next) => self.enter_block(parent, region_index, next)?,
                    None => {
                        self.depths.remove(&region);
                        self.enter_regions(parent, region_index + 1)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn is_in_symbol_table(&self) -> bool {
        self.levels.last().map_or(self.starts_in_symbol_table, |level| level.is_in_symbol_table)
    }

    #[inline]
    fn enter(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if self.checks == Checks::Uses {
            return if op.is_plain(ir) { Ok(()) } else { self.enter_regions(op, 0) };
        }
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
    fn enter_regions(&mut self, op: Op, first: usize) -> Result {
        let ir = self.ir;
        for (index, region) in op.regions(ir).iter().enumerate().skip(first) {
            let Some(entry) = region.entry(ir) else { continue };
            if entry.has_uses(ir) {
                return Err(op.error(
                    ir,
                    format_args!("has a branch to the entry block of region #{index}"),
                ));
            }
            if op.has_trait::<GraphRegions>(ir) && entry.next(ir).is_some() {
                return Err(op.error(
                    ir,
                    format_args!("expects graph region #{index} to have 0 or 1 blocks"),
                ));
            }
            self.depths.insert(*region, self.levels.len());
            return self.enter_block(op, index, entry);
        }
        match self.checks {
            Checks::Uses => {}
            Checks::Ops if !op.regions(ir).is_empty() => self.postponed.push(op),
            _ => leave(ir, op)?,
        }
        Ok(())
    }

    fn enter_block(&mut self, parent: Op, region_index: usize, block: Block) -> Result {
        let ir = self.ir;
        let region = parent.region(ir, region_index);
        let is_exempt =
            region.single_block(ir).is_some() && parent.name(ir).might_have_trait::<NoTerminator>();
        match block.last_op(ir) {
            _ if is_exempt => {}
            None => {
                return Err(parent.error(ir, "has an empty block: expected at least a terminator"));
            }
            Some(last) if !last.name(ir).might_have_trait::<Terminator>() => {
                return Err(last.error(ir, "ends a block but is no terminator"));
            }
            Some(_) => {}
        }
        let is_graph = region.is_graph(ir);
        let is_reachable = self.checks == Checks::Ops || self.dominance.is_reachable(ir, block);
        let outer = self.levels.last();
        let isolated = parent
            .has_trait::<IsolatedFromAbove>(ir)
            .then_some(self.levels.len())
            .or_else(|| outer?.isolated);
        let is_in_symbol_table =
            parent.has_trait::<HasSymbolTable>(ir) || self.is_in_symbol_table();
        self.levels.push(Level {
            isolated,
            is_in_symbol_table,
            parent,
            region_index,
            region,
            block,
            current: None,
            is_graph,
            is_reachable,
        });
        Ok(())
    }

    #[inline]
    fn check_operands(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let user = &ir.ops[op.index];
        for (index, operand) in user.operands.range().map(|slot| &ir.operands[slot]).enumerate() {
            let value = &ir.values[operand.target];
            let is_just_above = match value.position & ARGUMENT {
                0 => ir.ops.get(value.owner).is_some_and(|definer| {
                    definer.links.parent == user.links.parent && definer.order < user.order
                }),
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
        let fault = |message: &str| -> Error {
            let error = op.error(ir, format_args!("operand #{index} {message}"));
            error.note(value.location(ir).position(), "operand defined here")
        };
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
                let reason = format_args!("required by the isolation of '{}'", parent.name(ir));
                let error = fault("uses a value defined outside the region");
                return Err(error.note(parent.location(ir).position(), reason));
            }
        }
        let dominates = match home.zip(depth.map(|depth| &self.levels[depth])) {
            Some((home, level)) => match value.defining_op(ir).zip(level.current) {
                Some((definer, user)) if home == level.block => {
                    level.is_graph || definer.is_before(ir, user)
                }
                _ => self.dominance.dominates_in_region(ir, home, level.block),
            },
            // The value is from around the op that the walk started at, or is out of reach.
            None => self.dominance.value_dominates(ir, value, self.levels[0].parent),
        };
        if dominates || !is_reachable { Ok(()) } else { Err(fault("does not dominate this use")) }
    }
}

#[inline(always)]
fn leave(ir: &Ir<'_>, op: Op) -> Result {
    crate::op::verify_regions(ir, op).map_err(|error| op.blame(ir, error))
}

#[inline(never)]
fn check_successors(ir: &Ir<'_>, op: Op) -> Result {
    if op.next(ir).is_some() {
        return Err(op.error(ir, "has successors, so it must end its block"));
    }
    match op.successors(ir).position(|successor| successor.region(ir) != op.parent_region(ir)) {
        Some(index) => Err(op.error(ir, format_args!("has successor #{index} in another region"))),
        None => Ok(()),
    }
}
