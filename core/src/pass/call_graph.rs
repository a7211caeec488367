//! Which callables refer to which, and an order in which to inline.

use crate::interfaces::{AnyCall, AnyCallable, Callable};
use crate::ir::{Ir, Op, Region, SymbolTables, SymbolUses, Visibility};
use crate::op::traits::HasSymbolTable;
use hashbrown::HashMap;

/// The symbols that can be called and have a body. Any reference is an edge, since a function that
/// is passed as a value may be called directly once its receiver is inlined.
pub(super) struct CallGraph {
    pub(super) nodes: Vec<Node>,
    pub(super) index: HashMap<Op, usize>,
}

pub(super) struct Node {
    pub(super) op: Op,
    pub(super) table: Op,
    /// Whether it can reach itself.
    pub(super) is_recursive: bool,
    /// Above that of each node that it refers to, but for those in a cycle with it.
    pub(super) level: usize,
    references: Vec<usize>,
    uses: usize,
    is_called: bool,
}

impl Node {
    /// Whether it is dead once its one call has been inlined.
    pub(super) fn is_single_use(&self, ir: &Ir<'_>) -> bool {
        self.uses == 1
            && self.is_called
            && !self.is_recursive
            && self.op.visibility(ir) == Visibility::Private
    }
}

pub(super) fn body_of(ir: &Ir<'_>, op: Op) -> Option<Region> {
    op.dyn_cast::<AnyCallable<'_>>(ir)?.callable_region(ir)
}

/// The callable symbols with bodies in the table `root` and in the tables in that.
pub(super) fn callables(ir: &Ir<'_>, root: Op) -> Vec<Op> {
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

impl CallGraph {
    pub(super) fn new<'c>(ir: &Ir<'c>, root: Op, symbols: &mut SymbolTables<'c>) -> Self {
        let node = |op: Op| Node {
            op,
            table: op.parent(ir).unwrap_or(root),
            is_recursive: false,
            level: 0,
            references: Vec::new(),
            uses: 0,
            is_called: false,
        };
        let mut nodes: Vec<Node> = callables(ir, root).into_iter().map(node).collect();
        let index: HashMap<Op, usize> = nodes.iter().map(|node| node.op).zip(0..).collect();
        let mut uses = SymbolUses::default();
        for from in 0..nodes.len() {
            let table = nodes[from].table;
            for op in nodes[from].op.descendants(ir) {
                uses.visit(ir, op, table, &mut |reference| {
                    let target = symbols.lookup_in(ir, table, reference);
                    if let Some(&to) = target.and_then(|target| index.get(&target)) {
                        nodes[from].references.push(to);
                        nodes[to].uses += 1;
                        nodes[to].is_called = op.isa::<AnyCall<'_>>(ir);
                    }
                });
            }
        }
        let mut graph = Self { nodes, index };
        graph.find_cycles();
        graph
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
