use super::Pass;
use crate::Result;
use crate::ir::{Ir, Op};
use crate::rewrite::Greedy;

/// Folds, applies each op's canonicalization patterns, and removes dead code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Canonicalize;

impl Pass for Canonicalize {
    fn name(&self) -> &str {
        "canonicalize"
    }

    fn description(&self) -> &str {
        "Fold, simplify, and remove dead code"
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        Greedy::canonicalizer().run(ir, op).map(drop)
    }
}
