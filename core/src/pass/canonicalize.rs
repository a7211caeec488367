use super::isolate::Surroundings;
use super::{Pass, PassOptions, parallel};
use crate::interfaces::AnyFunctionLike;
use crate::ir::{Ir, Op};
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove, Symbol};
use crate::rewrite::Greedy;
use crate::{Result, ensure};

/// Folds, applies each op's canonicalization patterns, and removes dead code.
///
/// In a module that holds only functions, it runs on each as a nested pipeline would.
#[derive(Clone, Copy, Debug)]
pub struct Canonicalize {
    /// `max-iterations`: see [`Greedy::max_rounds`].
    pub max_rounds: usize,
    /// `region-simplify=normal|disabled`: see [`Greedy::simplify_regions`].
    pub simplify_regions: bool,
    /// `test-convergence`: whether it is an error if the last round still changes the IR.
    pub must_settle: bool,
}

impl Default for Canonicalize {
    fn default() -> Self {
        let Greedy { max_rounds, simplify_regions, .. } = Greedy::canonicalizer();
        Self { max_rounds, simplify_regions, must_settle: false }
    }
}

impl Canonicalize {
    fn rewrite(self, ir: &mut Ir<'_>, op: Op) -> Result {
        let Self { max_rounds, simplify_regions, must_settle } = self;
        let outcome =
            Greedy { max_rounds, simplify_regions, ..Greedy::canonicalizer() }.run(ir, op)?;
        if must_settle && !outcome.settled {
            return Err(op.error(ir, format_args!("still changes after {max_rounds} iterations")));
        }
        Ok(())
    }
}

/// Whether all that there is to rewrite about `op` is inside it.
fn is_plain_function(ir: &Ir<'_>, op: Op) -> bool {
    op.isa::<AnyFunctionLike<'_>>(ir)
        && op.has_trait::<IsolatedFromAbove>(ir)
        && op.has_trait::<Symbol>(ir)
        && op.name(ir).def().is_some_and(|def| def.fold.is_none() && def.patterns.is_empty())
}

impl Pass for Canonicalize {
    fn name(&self) -> &str {
        "canonicalize"
    }

    fn description(&self) -> &str {
        "Fold, simplify, and remove dead code"
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        if op.has_trait::<HasSymbolTable>(ir)
            && op.children(ir).all(|child| is_plain_function(ir, child))
        {
            let has_body = |function: &Op| function.children(ir).next().is_some();
            let functions: Vec<Op> = op.children(ir).filter(has_body).collect();
            // A function that is most of the module would be in memory twice for no gain.
            let is_large =
                |function: &Op| function.descendants(ir).nth(ir.op_limit() / 2).is_some();
            if !functions.iter().any(is_large) {
                let rewrite = |ir: &mut Ir<'_>, op, _: &mut String| self.rewrite(ir, op);
                let surroundings = &mut Surroundings::default();
                return parallel::run_on_each(ir, &functions, surroundings, &rewrite, &mut |_| {});
            }
        }
        self.rewrite(ir, op)
    }

    fn with_options(&self, options: &mut PassOptions<'_>) -> Result<Box<dyn Pass>> {
        let levels = [("normal", true), ("disabled", false)];
        let pass = Self {
            max_rounds: options.get("max-iterations")?.unwrap_or(self.max_rounds),
            simplify_regions: options
                .choice("region-simplify", &levels)?
                .unwrap_or(self.simplify_regions),
            must_settle: options.flag("test-convergence")?.unwrap_or(self.must_settle),
        };
        ensure!(pass.max_rounds > 0, "`max-iterations` must be at least 1");
        Ok(Box::new(pass))
    }
}
