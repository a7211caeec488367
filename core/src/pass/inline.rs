//! The inliner: callees first, and each is simplified before it is copied.

use super::inline_call::Inlinable;
use super::manager::Step;
use super::symbol_dce::erase_dead_symbols;
use super::{
    BoundPass, Canonicalize, Limit, PassContext, PassManager, PreparePass, PreparedPipeline,
};
use crate::analysis::{CallGraph, body_of, callables};
use crate::interfaces::{AnyCall, AnyInliner, Call, Callee, Inliner};
use crate::ir::{Ir, Op, Region, SymbolTables};
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};
use crate::{Context, Result, ensure, pass};
use std::sync::Arc;

/// Going up a chain of calls copies its last ops once for each link. So a callee with this many
/// levels inlined into it skips callers that will be inlined once and erased, and goes straight to
/// where those end up.
const MAX_HEIGHT: usize = 8;

/// All copies together may have this many times `max_growth` ops, and this many for each op of the
/// input. So the output grows no faster than the input, however the calls fan out.
const BUDGET_PER_GROWTH: usize = 4;
const BUDGET_PER_OP: usize = 16;

/// Replace calls by the bodies of their callees.
///
/// It does so as the dialects' [`Inliner`](crate::interfaces::Inliner)s allow, and erases the private
/// callees that are then unused. A callee that can reach itself is never inlined.
#[pass(prepare, verify = Self::check, statistics(num_inlined = "Calls replaced by a body"))]
#[derive(Clone, Debug)]
pub struct Inline {
    /// Simplifies each callable, first and after each round of inlining into it.
    #[option(default = PassManager::new().pass(Canonicalize::default()))]
    pub default_pipeline: PassManager,
    /// Pipelines that take its place for some kinds of callable, as in `func.func(cse)`.
    pub op_pipelines: PassManager,
    /// The most rounds for one callable. Simplifying can make indirect calls direct.
    #[option(default = 4)]
    pub max_iterations: usize,
    /// A callee is not inlined if it has more ops than this percentage of its caller's.
    #[option(default = Limit::NONE)]
    pub inlining_threshold: Limit,
    /// A callee that costs more than this is not copied. Most ops cost 1.
    #[option(default = Limit(200))]
    pub max_cost: Limit,
    /// The most ops by which copies may grow one callable.
    #[option(default = 50_000)]
    pub max_growth: usize,
    /// Is told of each call that is inlined.
    #[option(skip)]
    pub hook: InlineHook,
}

type Hook = dyn Fn(&mut Ir<'_>, Op, Op, Region) + Send + Sync;

/// What [`Inline`] calls just before it replaces a call. The default does nothing.
#[derive(Clone, Default)]
pub struct InlineHook(Option<Arc<Hook>>);

impl InlineHook {
    /// It gets the call, the callee and the copy of the body, whose ops it may change.
    pub fn new(hook: impl Fn(&mut Ir<'_>, Op, Op, Region) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(hook)))
    }

    pub(super) fn call(&self, ir: &mut Ir<'_>, call: Op, callee: Op, body: Region) {
        self.0.iter().for_each(|hook| hook(ir, call, callee, body));
    }
}

impl std::fmt::Debug for InlineHook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("InlineHook").finish_non_exhaustive()
    }
}

impl Inline {
    fn check(&self) -> Result {
        let is_anchored = |step: &Step<_>| matches!(step, Step::Nested(it) if it.anchor.is_some());
        ensure!(
            self.op_pipelines.steps.iter().all(is_anchored),
            "each of `op-pipelines` must name its op, as in `func.func(cse)`"
        );
        Ok(())
    }
}

impl<'c> PreparePass<'c> for Inline {
    fn prepare(&self, ctx: &'c Context) -> Result<BoundPass<'_, 'c>> {
        let special = self.op_pipelines.steps.iter().filter_map(|step| match step {
            Step::Nested(nested) => Some(nested),
            Step::Pass(_) => None,
        });
        let pipelines = special.chain([&self.default_pipeline]).map(|it| it.prepare(ctx));
        let pipelines: Vec<_> =
            pipelines.map(|it| Ok(it?.verify_each(false))).collect::<Result<_>>()?;
        Ok(BoundPass::new(move |cx, op| inline_all(self, &pipelines, cx, op)))
    }
}

fn inline_all<'c>(
    config: &Inline,
    pipelines: &[PreparedPipeline<'_, 'c>],
    cx: &mut PassContext<'_, 'c>,
    root: Op,
) -> Result {
    if !root.has_trait::<HasSymbolTable>(cx) {
        return Err(root.error(cx, "is not a symbol table, which this pass needs"));
    }
    let has_body = |ir: &Ir<'_>, op| body_of(ir, op).is_some();
    simplify(pipelines, cx, callables(cx, root))?;
    erase_dead_symbols(cx, root, has_body)?;

    let (symbols, graph) = (SymbolTables::new(), cx.analysis::<CallGraph>(root));
    let state = |may_wait| State { may_wait, ..State::default() };
    let states = graph.nodes.iter().map(|node| state(node.is_single_use())).collect();
    let for_input = BUDGET_PER_OP * root.descendants(cx).count();
    let budget = config.max_growth.saturating_mul(BUDGET_PER_GROWTH).saturating_add(for_input);
    let mut run = Run { config, pipelines, symbols, graph, states, budget, inlined: 0 };
    let mut order: Vec<usize> = (0..run.states.len()).collect();
    order.sort_by_key(|&node| run.graph.nodes[node].level);
    let levels = order.chunk_by(|&a, &b| run.graph.nodes[a].level == run.graph.nodes[b].level);
    for level in levels.map(<[usize]>::to_vec).collect::<Vec<_>>() {
        run.settle(cx, level)?;
    }
    // A caller that has waited, and then could not be inlined itself, catches up.
    for node in order.into_iter().rev() {
        if run.states[node].has_waited && !run.states[node].was_inlined {
            run.states[node].may_wait = false;
            run.settle(cx, vec![node])?;
        }
    }
    cx.count(Inline::NUM_INLINED, run.inlined);
    erase_dead_symbols(cx, root, has_body).map(drop)
}

/// Runs on each callable the first of the pipelines that is for its kind of op.
fn simplify<'c>(
    pipelines: &[PreparedPipeline<'_, 'c>],
    cx: &mut PassContext<'_, 'c>,
    mut ops: Vec<Op>,
) -> Result {
    ops.retain(|op| op.has_trait::<IsolatedFromAbove>(cx));
    for pipeline in pipelines {
        let suits =
            |op: &mut Op| pipeline.anchor.as_ref().is_none_or(|it| it == op.name(cx).as_str());
        let suited: Vec<Op> = ops.extract_if(.., suits).collect();
        cx.run_on_each(pipeline, &suited)?;
    }
    Ok(())
}

/// What is known of one node of the graph.
#[derive(Clone, Copy, Default)]
struct State<'c> {
    /// How many levels of calls have been inlined into it.
    height: usize,
    /// How many ops have been copied into it.
    copied: usize,
    may_wait: bool,
    has_waited: bool,
    was_inlined: bool,
    /// Set once it has settled, if it can be inlined.
    inlinable: Option<Inlinable<'c>>,
    /// Known once it has been called from another table.
    refers_to_symbols: Option<bool>,
}

struct Run<'a, 'c> {
    config: &'a Inline,
    pipelines: &'a [PreparedPipeline<'a, 'c>],
    symbols: SymbolTables<'c>,
    graph: Arc<CallGraph>,
    states: Vec<State<'c>>,
    /// How many more ops may be copied.
    budget: usize,
    inlined: usize,
}

impl<'c> Run<'_, 'c> {
    /// Inlines into nodes of one level, and simplifies them.
    fn settle(&mut self, ir: &mut PassContext<'_, 'c>, nodes: Vec<usize>) -> Result {
        let mut active = nodes.clone();
        for _ in 0..self.config.max_iterations {
            active.retain(|&node| self.inline_into(ir, node));
            if active.is_empty() {
                break;
            }
            let ops = active.iter().map(|&node| self.graph.nodes[node].op).collect();
            simplify(self.pipelines, ir, ops)?;
        }
        for index in nodes {
            let (node, state) = (&self.graph.nodes[index], &mut self.states[index]);
            state.refers_to_symbols = None;
            state.inlinable = (!node.is_recursive).then(|| Inlinable::new(ir, node.op)).flatten();
        }
        Ok(())
    }

    /// Returns whether it has inlined anything.
    fn inline_into(&mut self, ir: &mut Ir<'c>, caller: usize) -> bool {
        let (mut calls, mut size) = (Vec::<AnyCall<'c>>::new(), 0usize);
        let mut ops = self.graph.nodes[caller].op.descendants(ir);
        while let Some(op) = ops.next() {
            size += 1;
            calls.extend(op.dyn_cast::<AnyCall<'c>>(ir));
            if op.has_trait::<HasSymbolTable>(ir) {
                ops.skip_nested();
            }
        }
        let mut changed = false;
        // From the last call to the first, so that splitting a block moves each op once.
        while let Some(call) = calls.pop() {
            let Some(callee) = self.callee_of(ir, call).filter(|&node| node != caller) else {
                continue;
            };
            let State { inlinable: Some(body), height, .. } = self.states[callee] else { continue };
            // The last copy takes the place of the callee.
            let is_moved =
                self.graph.nodes[callee].is_single_use() && !self.states[callee].was_inlined;
            let copied = if is_moved { 0 } else { body.size };
            let threshold = self.config.inlining_threshold.0.saturating_mul(size);
            let always =
                |it: AnyInliner<'c>| it.always_inlines(ir, *call, self.graph.nodes[callee].op);
            let is_costly = !is_moved && body.cost > self.config.max_cost.0
                || (body.size + 1).saturating_mul(100) > threshold;
            let is_too_large = is_costly && !call.inliner(ir).is_some_and(always)
                || copied > self.budget.min(self.config.max_growth - self.states[caller].copied);
            if is_too_large || self.would_change_references(ir, call, callee, body) {
                continue;
            }
            let state = &mut self.states[caller];
            if state.may_wait && height >= MAX_HEIGHT {
                state.has_waited = true;
            } else if body.inline(ir, call, &mut calls, &self.config.hook).is_some() {
                state.copied += copied;
                state.height = state.height.max(height + 1);
                self.states[callee].was_inlined = true;
                (self.budget, self.inlined) = (self.budget - copied, self.inlined + 1);
                (size, changed) = (size + body.size, true);
            }
        }
        changed
    }

    fn would_change_references(
        &mut self,
        ir: &Ir<'c>,
        call: AnyCall<'c>,
        callee: usize,
        body: Inlinable<'c>,
    ) -> bool {
        self.symbols.scope_of(ir, *call) != Some(self.graph.nodes[callee].table)
            && *self.states[callee]
                .refers_to_symbols
                .get_or_insert_with(|| body.refers_to_symbols(ir))
    }

    fn callee_of(&mut self, ir: &Ir<'c>, call: AnyCall<'c>) -> Option<usize> {
        let Callee::Symbol(name) = call.is_live(ir).then(|| call.call_target(ir))? else {
            return None;
        };
        self.graph.index.get(&self.symbols.lookup(ir, call, name)?).copied()
    }
}
