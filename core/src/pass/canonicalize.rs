use super::{Limit, PassContext, PassOption, RunPass};
use crate::ir::{Ir, Op};
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove, Symbol};
use crate::rewrite::Greedy;
use crate::{Result, ensure, pass};

/// Fold, simplify, and remove dead code.
///
/// It runs the greedy driver with each op's own patterns. The functions of a module are rewritten
/// in parallel.
#[pass(verify = Self::check)]
#[derive(Clone, Debug)]
pub struct Canonicalize {
    /// Whether a round starts at the first op, and not at the last.
    #[option(default = true)]
    pub top_down: bool,
    /// What is done about blocks and their arguments.
    pub region_simplify: RegionSimplification,
    /// The most rounds.
    #[option(default = Limit(Greedy::canonicalizer().max_rounds))]
    pub max_iterations: Limit,
    /// The most rewrites in a round.
    #[option(default = Limit::NONE)]
    pub max_num_rewrites: Limit,
    /// Whether it is an error if the last round still changes the IR.
    pub test_convergence: bool,
    /// The names of patterns that are not tried.
    pub disable_patterns: Vec<String>,
    /// The names of the only patterns that are tried. If there are none, all are.
    pub enable_patterns: Vec<String>,
}

/// How far [`Canonicalize`] simplifies regions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PassOption)]
pub enum RegionSimplification {
    /// Not at all.
    Disabled,
    /// It removes unreachable blocks, dead block arguments and dead cycles.
    #[default]
    Normal,
    /// It also merges identical blocks, and removes arguments that always get the same value.
    Aggressive,
}

impl Canonicalize {
    fn check(&self) -> Result {
        ensure!(self.max_iterations.0 > 0, "`max-iterations` must be at least 1");
        Ok(())
    }

    fn tries(&self, pattern: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|name| name == pattern);
        !is_in(&self.disable_patterns)
            && (self.enable_patterns.is_empty() || is_in(&self.enable_patterns))
    }
}

impl<'c> RunPass<'c> for Canonicalize {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: Op) -> Result {
        let is_filtered = !(self.disable_patterns.is_empty() && self.enable_patterns.is_empty());
        let filter = |pattern: &str| self.tries(pattern);
        let driver = Greedy {
            filter: is_filtered.then_some(&filter),
            top_down: self.top_down,
            simplify_regions: self.region_simplify != RegionSimplification::Disabled,
            merge_blocks: self.region_simplify == RegionSimplification::Aggressive,
            max_rewrites: self.max_num_rewrites.0,
            max_rounds: self.max_iterations.0,
            ..Greedy::canonicalizer()
        };
        let functions = functions_in(cx, op);
        // A limit on rewrites counts for all functions together.
        let outcome = match functions.len() > 1 && self.max_num_rewrites == Limit::NONE {
            true => driver.run_by_function(cx, op, &functions)?,
            false => driver.run(cx, op)?,
        };
        if self.test_convergence && !outcome.settled {
            let rounds = driver.max_rounds;
            return Err(op.error(cx, format_args!("still changes after {rounds} iterations")));
        }
        Ok(())
    }
}

/// The isolated symbols with contents in the table `root`, and in the tables in that.
fn functions_in(ir: &Ir<'_>, root: Op) -> Vec<Op> {
    let (mut functions, mut ops) = (Vec::new(), root.descendants(ir));
    while let Some(op) = ops.next() {
        if !op.has_trait::<HasSymbolTable>(ir) {
            ops.skip_nested();
            let is_function = op.has_trait::<Symbol>(ir) && op.has_trait::<IsolatedFromAbove>(ir);
            functions.extend((is_function && op.children(ir).next().is_some()).then_some(op));
        }
    }
    functions
}
