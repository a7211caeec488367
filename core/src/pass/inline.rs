//! The inliner: callees first, and each is simplified before it is copied.

use super::call_graph::{CallGraph, body_of, callables};
use super::inline_call::Inlinable;
use super::isolate::Surroundings;
use super::symbol_dce::erase_dead_symbols;
use super::{Canonicalize, Pass, PassManager, PassOptions, parallel};
use crate::Result;
use crate::interfaces::{AnyCall, Call, Callee};
use crate::ir::{Ir, Op, SymbolTables};
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};

/// Going up a chain of calls copies its last ops once for each link. So a callee with this many
/// levels inlined into it skips callers that will be inlined once and erased, and goes straight to
/// where those end up.
const MAX_HEIGHT: usize = 8;

/// Replaces calls by the bodies of their callees, as the dialects'
/// [`Inliner`](crate::interfaces::Inliner)s allow, and erases the private callees that are then
/// unused. A callee that can reach itself is never inlined.
#[derive(Clone, Debug)]
pub struct Inline {
    /// `default-pipeline`: simplifies each callable, first and after each round of inlining into it.
    pub simplify: PassManager,
    /// `max-iterations`: the most rounds for one callable. Simplifying can make indirect calls direct.
    pub max_rounds: usize,
    /// `max-growth`: a callee that inlining has grown by more ops than this is not copied. That
    /// keeps the IR from doubling with each level of calls.
    pub max_growth: usize,
}

impl Default for Inline {
    fn default() -> Self {
        let simplify = PassManager::new().pass(Canonicalize::default());
        Self { simplify, max_rounds: 4, max_growth: 50_000 }
    }
}

impl Pass for Inline {
    fn name(&self) -> &str {
        "inline"
    }

    fn description(&self) -> &str {
        "Replace calls by the bodies of their callees"
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        if !op.has_trait::<HasSymbolTable>(ir) {
            return Err(op.error(ir, "is not a symbol table, which this pass needs"));
        }
        let has_body = |ir: &Ir<'_>, op| body_of(ir, op).is_some();
        let (simplify, mut surroundings) =
            (self.simplify.clone().verify_each(false), Surroundings::default());
        run_on_each(&simplify, ir, callables(ir, op), &mut surroundings)?;
        erase_dead_symbols(ir, op, has_body)?;

        let mut symbols = SymbolTables::new();
        let graph = CallGraph::new(ir, op, &mut symbols);
        let states = graph.nodes.iter().map(|node| State {
            size: node.op.descendants(ir).count(),
            may_wait: node.is_single_use(ir),
            ..State::default()
        });
        let states = states.collect();
        let mut run = Run { config: self, simplify, surroundings, symbols, graph, states };
        let mut order: Vec<usize> = (0..run.states.len()).collect();
        order.sort_by_key(|&node| run.graph.nodes[node].level);
        let levels = order.chunk_by(|&a, &b| run.graph.nodes[a].level == run.graph.nodes[b].level);
        for level in levels.map(<[usize]>::to_vec).collect::<Vec<_>>() {
            run.settle(ir, level)?;
        }
        // A caller that has waited, and then could not be inlined itself, catches up.
        for node in order.into_iter().rev() {
            if run.states[node].has_waited && !run.states[node].was_inlined {
                run.states[node].may_wait = false;
                run.settle(ir, vec![node])?;
            }
        }
        erase_dead_symbols(ir, op, has_body)
    }

    fn with_options(&self, options: &mut PassOptions<'_>) -> Result<Box<dyn Pass>> {
        Ok(Box::new(Self {
            simplify: options
                .pipeline("default-pipeline")?
                .unwrap_or_else(|| self.simplify.clone()),
            max_rounds: options.get("max-iterations")?.unwrap_or(self.max_rounds),
            max_growth: options.get("max-growth")?.unwrap_or(self.max_growth),
        }))
    }
}

fn run_on_each<'c>(
    pipeline: &PassManager,
    ir: &mut Ir<'c>,
    mut ops: Vec<Op>,
    surroundings: &mut Surroundings<'c>,
) -> Result {
    ops.retain(|op| op.has_trait::<IsolatedFromAbove>(ir));
    let job = |ir: &mut Ir<'_>, op, _: &mut String| pipeline.run_with_log(ir, op, &mut |_| {});
    parallel::run_on_each(ir, &ops, surroundings, &job, &mut |_| {})
}

/// What is known of one node of the graph.
#[derive(Clone, Copy, Default)]
struct State<'c> {
    /// How many ops it had at first.
    size: usize,
    /// How many levels of calls have been inlined into it.
    height: usize,
    may_wait: bool,
    has_waited: bool,
    was_inlined: bool,
    /// Set once it has settled, if it can be inlined.
    inlinable: Option<Inlinable<'c>>,
}

struct Run<'a, 'c> {
    config: &'a Inline,
    simplify: PassManager,
    surroundings: Surroundings<'c>,
    symbols: SymbolTables<'c>,
    graph: CallGraph,
    states: Vec<State<'c>>,
}

impl<'c> Run<'_, 'c> {
    /// Inlines into nodes of one level, and simplifies them.
    fn settle(&mut self, ir: &mut Ir<'c>, nodes: Vec<usize>) -> Result {
        let mut active = nodes.clone();
        for _ in 0..self.config.max_rounds {
            active.retain(|&node| self.inline_into(ir, node));
            if active.is_empty() {
                break;
            }
            let ops = active.iter().map(|&node| self.graph.nodes[node].op).collect();
            run_on_each(&self.simplify, ir, ops, &mut self.surroundings)?;
        }
        for index in nodes {
            let (node, state) = (&self.graph.nodes[index], &mut self.states[index]);
            let growth = node.op.descendants(ir).count().saturating_sub(state.size);
            let is_small = growth <= self.config.max_growth || node.is_single_use(ir);
            state.inlinable =
                (is_small && !node.is_recursive).then(|| Inlinable::new(ir, node.op)).flatten();
        }
        Ok(())
    }

    /// Returns whether it has inlined anything.
    fn inline_into(&mut self, ir: &mut Ir<'c>, caller: usize) -> bool {
        let (op, table) = (self.graph.nodes[caller].op, self.graph.nodes[caller].table);
        let (mut calls, mut ops) = (Vec::<AnyCall<'c>>::new(), op.descendants(ir));
        while let Some(op) = ops.next() {
            calls.extend(op.dyn_cast::<AnyCall<'c>>(ir));
            if op.has_trait::<HasSymbolTable>(ir) {
                ops.skip_nested();
            }
        }
        let mut changed = false;
        // From the last call to the first, so that splitting a block moves each op once.
        while let Some(call) = calls.pop() {
            let Some(callee) = self.callee_of(ir, call, table).filter(|&node| node != caller)
            else {
                continue;
            };
            let State { inlinable: Some(body), height, .. } = self.states[callee] else { continue };
            if body.refers_to_symbols && self.graph.nodes[callee].table != table {
                continue;
            }
            let state = &mut self.states[caller];
            if state.may_wait && height >= MAX_HEIGHT {
                state.has_waited = true;
            } else if body.inline(ir, call, &mut calls).is_some() {
                state.height = state.height.max(height + 1);
                self.states[callee].was_inlined = true;
                changed = true;
            }
        }
        changed
    }

    fn callee_of(&mut self, ir: &Ir<'c>, call: AnyCall<'c>, table: Op) -> Option<usize> {
        let Callee::Symbol(name) = call.is_live(ir).then(|| call.call_target(ir))? else {
            return None;
        };
        self.graph.index.get(&self.symbols.lookup_in(ir, table, name)?).copied()
    }
}
