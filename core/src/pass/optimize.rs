use super::*;
use crate::ir::Op;
use crate::{Context, Result, pass};

/// Optimise with a default pipeline.
///
/// It promotes memory to values, inlines, propagates constants, simplifies, and moves and removes code.
#[pass(name = "O", prepare)]
#[derive(Clone, Debug)]
pub struct Optimize {
    /// The passes that it runs.
    #[option(default = default_pipeline())]
    pub pipeline: PassManager,
}

fn default_pipeline() -> PassManager {
    let simplify = |pipeline: PassManager| pipeline.pass(Canonicalize::default()).pass(Cse);
    // Callees are simplified first, so that the inliner knows what they cost.
    let promote = PassManager::new().pass(Sroa).pass(Mem2Reg);
    let inline = Inline { default_pipeline: simplify(promote), ..Inline::default() };
    let merge = Canonicalize {
        region_simplify: RegionSimplification::Aggressive,
        ..Canonicalize::default()
    };
    let whole = PassManager::new().pass(inline).pass(Sccp).pass(Canonicalize::default());
    let moves = PassManager::new().pass(IntRangeOptimizations).pass(LoopInvariantCodeMotion);
    let functions = simplify(moves).pass(ControlFlowSink).pass(merge);
    whole.pass(RemoveDeadValues).nest(functions).pass(SymbolDce)
}

impl<'c> PreparePass<'c> for Optimize {
    fn prepare(&self, ctx: &'c Context) -> Result<BoundPass<'_, 'c>> {
        // The pipeline around this pass verifies once, after all of them.
        let pipeline = self.pipeline.prepare(ctx)?.verify_each(false);
        Ok(BoundPass::new(move |cx, op: Op| cx.run_pipeline(&pipeline, op)))
    }
}
