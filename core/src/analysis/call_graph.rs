//! Which callables call or refer to which.

use super::{Analyses, Analysis, list, title};
use crate::interfaces::{AnyCall, AnyCallable, Call, Callable, Callee};
use crate::ir::{Ir, Op, Region, SymbolTables, SymbolUses, Visibility};
use crate::op::traits::HasSymbolTable;
use hashbrown::HashMap;
use std::fmt::{self, Display};

/// The symbols with bodies that can be called, in a symbol table and in the tables in that.
///
/// Any reference is an edge, since a function that is passed as a value may be called by its receiver.
#[derive(Debug)]
pub struct CallGraph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) index: HashMap<Op, usize>,
    /// By call, the node that it is sure to call.
    callees: HashMap<Op, usize>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) table: Op,
    /// Whether it can reach itself.
    pub(crate) is_recursive: bool,
    /// Above that of each node that it refers to, but for those in a cycle with it.
    pub(crate) level: usize,
    references: Vec<usize>,
    calls: Vec<Op>,
    /// Whether it is not private, or something refers to it in another way than by calling it.
    may_have_unknown_calls: bool,
}

impl Node {
    /// Whether it is dead once its one call has been inlined.
    pub(crate) fn is_single_use(&self) -> bool {
        self.calls.len() == 1 && !self.may_have_unknown_calls && !self.is_recursive
    }
}

pub(crate) fn body_of(ir: &Ir<'_>, op: Op) -> Option<Region> {
    op.dyn_cast::<AnyCallable<'_>>(ir)?.callable_region(ir)
}

/// The callable symbols with bodies in the table `root` and in the tables in that.
pub(crate) fn callables(ir: &Ir<'_>, root: Op) -> Vec<Op> {
    let (mut found, mut ops) = (Vec::new(), root.descendants(ir));
    ops.next();
    while let Some(op) = ops.next() {
        let is_callable = op.is_symbol(ir) && body_of(ir, op).is_some();
        found.extend(is_callable.then_some(op));
        if is_callable || !op.has_trait::<HasSymbolTable>(ir) {
            ops.skip_nested();
        }
    }
    found
}

impl Analysis for CallGraph {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, _: &mut Analyses<'c>) -> Self {
        let node = |op: Op| Node {
            op,
            table: op.parent(ir).unwrap_or(root),
            is_recursive: false,
            level: 0,
            references: Vec::new(),
            calls: Vec::new(),
            may_have_unknown_calls: op.visibility(ir) != Visibility::Private,
        };
        let nodes: Vec<Node> = callables(ir, root).into_iter().map(node).collect();
        let index = nodes.iter().map(|node| node.op).zip(0..).collect();
        let mut graph = Self { nodes, index, callees: HashMap::new() };
        if !graph.nodes.is_empty() {
            graph.add_references(ir, root);
            graph.find_cycles();
        }
        graph
    }
}

impl CallGraph {
    /// The callables, each after those that it refers to, unless they are in a cycle with it.
    pub fn callees_first(&self) -> Vec<Op> {
        let mut nodes: Vec<&Node> = self.nodes.iter().collect();
        nodes.sort_by_key(|node| node.level);
        nodes.into_iter().map(|node| node.op).collect()
    }

    fn node(&self, callable: Op) -> Option<&Node> {
        self.index.get(&callable).map(|&index| &self.nodes[index])
    }

    /// The callable that a call names, if it is in the graph.
    pub fn callee_of(&self, call: impl Into<Op>) -> Option<Op> {
        self.callees.get(&call.into()).map(|&index| self.nodes[index].op)
    }

    /// The calls that name a callable, in the order of the text.
    pub fn calls_to(&self, callable: impl Into<Op>) -> &[Op] {
        self.node(callable.into()).map_or(&[], |node| &node.calls)
    }

    /// The callables that one calls or refers to, each once.
    pub fn referred_to_by(&self, callable: impl Into<Op>) -> Vec<Op> {
        let mut targets =
            self.node(callable.into()).map_or(Vec::new(), |node| node.references.clone());
        targets.sort_unstable();
        targets.dedup();
        targets.into_iter().map(|index| self.nodes[index].op).collect()
    }

    /// Whether a callable may be called in other ways than by [`calls_to`](Self::calls_to).
    pub fn may_have_unknown_calls(&self, callable: impl Into<Op>) -> bool {
        self.node(callable.into()).is_none_or(|node| node.may_have_unknown_calls)
    }

    /// Whether a callable can reach itself through references.
    pub fn is_recursive(&self, callable: impl Into<Op>) -> bool {
        self.node(callable.into()).is_some_and(|node| node.is_recursive)
    }

    /// Shows what each callable refers to.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            self.nodes.iter().try_for_each(|node| {
                let targets = self.referred_to_by(node.op).into_iter().map(|op| title(ir, op));
                let mark = if node.is_recursive { ", recursive" } else { "" };
                writeln!(f, "{}: {}{mark}", title(ir, node.op), list(targets))
            })
        })
    }

    fn add_references<'c>(&mut self, ir: &Ir<'c>, root: Op) {
        let (mut symbols, mut uses, mut references) =
            (SymbolTables::new(), SymbolUses::default(), Vec::new());
        let mut ops = root.descendants(ir);
        while let Some(outer) = ops.next() {
            let from = self.index.get(&outer).copied();
            let extent = if from.is_some() { usize::MAX } else { 1 };
            let mut around = (None, None);
            for op in outer.descendants(ir).take(extent) {
                if around.0 != op.block(ir) {
                    around = (op.block(ir), op.parent(ir).and_then(|it| symbols.scope_of(ir, it)));
                }
                // The references on a table may be meant for the symbols in it.
                let own = op.might_be_symbol_table(ir).then(|| symbols.scope_of(ir, op)).flatten();
                for scope in around.1.into_iter().chain(own.filter(|&own| own == op)) {
                    uses.visit(ir, op, scope, &mut |reference| references.push(reference));
                    let mut called =
                        op.dyn_cast::<AnyCall<'c>>(ir).map(|call| call.call_target(ir));
                    for reference in references.drain(..) {
                        let is_call =
                            called.take_if(|it| *it == Callee::Symbol(reference)).is_some();
                        let mut scopes = Some(scope);
                        // What an unregistered op has in it may hide a symbol outside, or not.
                        let mut is_certain = true;
                        while let Some(scope) = scopes {
                            let target = symbols.lookup_in(ir, scope, reference);
                            is_certain &= target.is_none() || scope.has_trait::<HasSymbolTable>(ir);
                            if let Some(&to) = target.and_then(|target| self.index.get(&target)) {
                                self.add_reference(from, to, (is_call && is_certain).then_some(op));
                            }
                            scopes = symbols.outer_scope(ir, scope);
                        }
                    }
                }
            }
            if from.is_some() {
                ops.skip_nested();
            }
        }
    }

    fn add_reference(&mut self, from: Option<usize>, to: usize, call: Option<Op>) {
        from.into_iter().for_each(|from| self.nodes[from].references.push(to));
        self.nodes[to].calls.extend(call);
        self.nodes[to].may_have_unknown_calls |= call.is_none();
        self.callees.extend(call.map(|call| (call, to)));
    }

    /// Tarjan's algorithm, which finishes a component after all that it refers to.
    fn find_cycles(&mut self) {
        const FINISHED: usize = usize::MAX;
        // By node: 0 until it is met, then the lowest place on `open` that it reaches, plus 1.
        let mut lowest = vec![0; self.nodes.len()];
        let mut open = Vec::new();
        for start in 0..self.nodes.len() {
            // Each node with its next reference and its own place on `open`.
            let mut path = Vec::from_iter((lowest[start] == 0).then_some((start, 0, 0)));
            while let Some((node, next, place)) = path.last_mut() {
                let node = *node;
                if lowest[node] == 0 {
                    *place = open.len();
                    open.push(node);
                    lowest[node] = open.len();
                }
                match self.nodes[node].references.get(*next) {
                    Some(&target) if lowest[target] == 0 => path.push((target, 0, 0)),
                    Some(&target) => {
                        lowest[node] = lowest[node].min(lowest[target]);
                        *next += 1;
                    }
                    None => {
                        if lowest[node] == *place + 1 {
                            self.finish_component(&open[*place..]);
                            open.drain(*place..).for_each(|member| lowest[member] = FINISHED);
                        }
                        path.pop();
                    }
                }
            }
        }
    }

    fn finish_component(&mut self, members: &[usize]) {
        let targets = members.iter().flat_map(|&member| &self.nodes[member].references);
        let is_recursive = members.len() > 1 || targets.clone().any(|&to| to == members[0]);
        let level = 1 + targets.map(|&to| self.nodes[to].level).max().unwrap_or(0);
        for &member in members {
            (self.nodes[member].is_recursive, self.nodes[member].level) = (is_recursive, level);
        }
    }
}
