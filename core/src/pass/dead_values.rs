use super::{PassContext, RunPass};
use crate::analysis::dataflow::{FlowGraph, Node, UNKNOWN};
use crate::analysis::{CallGraph, body_of};
use crate::interfaces::{ARG_ATTRS, AnyBranch, AnyFunctionLike, Branch, FunctionLike, RES_ATTRS};
use crate::ir::{Definition, Ir, Op, Use, Value};
use crate::rewrite::{can_drop_operand, can_drop_results, keep_results, remove_operands};
use crate::{Result, pass};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

/// Remove the values that no effect depends on, with the arguments and results that only pass them on.
///
/// That includes what loops carry, and the arguments and results of functions whose calls are all known.
#[pass(statistics(num_ops = "Ops erased", num_values = "Arguments and results removed"))]
#[derive(Clone, Copy, Debug)]
pub struct RemoveDeadValues;

impl<'c> RunPass<'c> for RemoveDeadValues {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        cx.erase_unreachable_blocks(root);
        let (graph, calls) = (cx.analysis::<FlowGraph>(root), cx.analysis::<CallGraph>(root));
        let Marks { is_live, needs, live_ops: kept_ops, .. } = Marks::of(cx, &graph, &calls, root);
        let is_dead_input =
            |node: Node| !is_live[node as usize] && !needs[node as usize].is_empty();
        let is_dead = |value: Value| graph.node(value).is_some_and(is_dead_input);

        let (mut dead_ops, mut live_ops, mut ops) = (Vec::new(), Vec::new(), root.descendants(cx));
        while let Some(op) = ops.next() {
            match kept_ops.contains(&op) {
                true => live_ops.push(op),
                false => {
                    dead_ops.push(op);
                    ops.skip_nested();
                }
            }
        }
        let dropped = graph.transfers.iter().filter(|transfer| is_dead_input(transfer.to));
        let dropped: HashSet<Use> = dropped.filter_map(|transfer| transfer.operand).collect();
        let sources: HashSet<Op> = dropped.iter().map(|operand| operand.op).collect();
        live_ops
            .iter()
            .filter(|op| sources.contains(*op))
            .for_each(|&op| drop_operands(cx, op, &dropped));
        cx.erase_all(&dead_ops, &[]);
        cx.count(Self::NUM_OPS, dead_ops.len());

        let mut removed = 0;
        for &op in &live_ops {
            let dead_results: Vec<bool> = graph.returned(op).map(is_dead_input).collect();
            trim_function(cx, op, &is_dead, &dead_results);
            let blocks = op.regions(cx).iter().flat_map(|region| region.blocks(cx));
            for block in blocks.collect::<Vec<_>>() {
                let arguments = block.arguments(cx).to_vec();
                cx.erase_arguments(block, |index| is_dead(arguments[index]));
                removed += arguments.len() - block.arguments(cx).len();
            }
            let kept: Vec<Value> = op.results(cx).filter(|&result| !is_dead(result)).collect();
            if kept.len() < op.results(cx).len() {
                removed += op.results(cx).len() - kept.len();
                keep_results(&mut cx.builder_before(op), op, &kept);
            }
        }
        cx.count(Self::NUM_VALUES, removed);
        cx.simplify_regions(root);
        Ok(())
    }
}

fn drop_operands(ir: &mut Ir<'_>, op: Op, dropped: &HashSet<Use>) {
    let Some(branch) = op.dyn_cast::<AnyBranch<'_>>(ir) else {
        return remove_operands(ir, op, dropped);
    };
    let kept = |list: crate::ir::Values<'_, '_>| -> Vec<Value> {
        let start = list.operand_range(op).map_or(usize::MAX / 2, |range| range.start);
        list.zip(start..)
            .filter(|&(_, index)| !dropped.contains(&Use { op, index }))
            .map(|it| it.0)
            .collect()
    };
    let lists: Vec<_> = branch.successor_operands(ir).into_iter().map(kept).collect();
    branch.set_successor_operands(ir, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
}

fn trim_function(ir: &mut Ir<'_>, op: Op, is_dead: &dyn Fn(Value) -> bool, dead_results: &[bool]) {
    let Some((function, body)) = op.dyn_cast::<AnyFunctionLike<'_>>(ir).zip(body_of(ir, op)) else {
        return;
    };
    let dead_arguments: Vec<bool> = body.arguments(ir).map(is_dead).collect();
    if dead_arguments.contains(&true) || dead_results.contains(&true) {
        function.trim_signature(ir, &dead_arguments, dead_results);
    }
}

/// Everything is dead until an op that has to stay is found to need it.
struct Marks<'a, 'c> {
    ir: &'a Ir<'c>,
    graph: &'a FlowGraph,
    is_live: Vec<bool>,
    live_ops: HashSet<Op>,
    /// For each node that edges pass values to, the nodes that are live if it is: those values, and
    /// the other nodes that get the same operand or result.
    needs: Vec<SmallVec<[Node; 2]>>,
    pending: Vec<Node>,
}

impl<'a, 'c> Marks<'a, 'c> {
    fn of(ir: &'a Ir<'c>, graph: &'a FlowGraph, calls: &CallGraph, root: Op) -> Self {
        let (is_live, needs) =
            (vec![false; graph.values.len()], vec![SmallVec::new(); graph.values.len()]);
        let mut marks =
            Self { ir, graph, is_live, live_ops: HashSet::new(), needs, pending: Vec::new() };
        marks.keep(UNKNOWN);
        let mut receivers: HashMap<Use, Node> = HashMap::new();
        for transfer in &graph.transfers {
            let (from, to) = (transfer.from, transfer.to);
            marks.needs[to as usize].push(from);
            let twin = match transfer.operand {
                Some(operand) => receivers.insert(operand, to),
                None => Some(from),
            };
            // With `UNKNOWN`, which is live, this keeps what comes from outside.
            if let Some(twin) = twin {
                marks.needs[twin as usize].push(to);
                marks.needs[to as usize].push(twin);
            }
            let is_branch = |operand: Use| operand.op.isa::<AnyBranch<'c>>(ir);
            let is_fixed =
                transfer.operand.is_some_and(|it| !is_branch(it) && !can_drop_operand(ir, it));
            let result_of = graph.values[to as usize].and_then(|value| value.defining_op(ir));
            if is_fixed || result_of.is_some_and(|op| !can_drop_results(ir, op)) {
                marks.keep(to);
            }
        }
        marks.live_ops.insert(root);
        terminators_in(ir, root).for_each(|terminator| marks.keep_op(terminator));
        for op in root.post_order(ir).into_iter().filter(|&op| op != root) {
            if op.has_own_effect(ir) {
                marks.keep_op(op);
            }
            if body_of(ir, op).is_some() {
                marks.keep_fixed_signature(op, calls);
            }
        }
        while let Some(node) = marks.pending.pop() {
            (0..marks.needs[node as usize].len())
                .for_each(|at| marks.keep(marks.needs[node as usize][at]));
            match graph.values[node as usize].map(|value| value.definition(ir)) {
                Some(Definition::Result(op, _)) if graph.is_inside(op) => marks.keep_op(op),
                _ => {}
            }
        }
        marks
    }

    fn keep_fixed_signature(&mut self, callable: Op, calls: &CallGraph) {
        let (ir, calls) = (self.ir, calls.calls_to(callable));
        let can_change = callable
            .dyn_cast::<AnyFunctionLike<'c>>(ir)
            .is_some_and(|it| it.can_change_signature(ir))
            && calls.iter().all(|&call| self.graph.follows(call) && !has_argument_attrs(ir, call));
        let arguments = body_of(ir, callable).into_iter().flat_map(|body| body.arguments(ir));
        let nodes = arguments
            .filter_map(|value| self.graph.node(value))
            .chain(self.graph.returned(callable));
        nodes.filter(|_| !can_change).for_each(|node| self.keep(node));
    }

    fn keep(&mut self, node: Node) {
        if !std::mem::replace(&mut self.is_live[node as usize], true) {
            self.pending.push(node);
        }
    }

    /// Keeps an op, the ops around it, and the terminators that those need to stay valid.
    fn keep_op(&mut self, op: Op) {
        let (ir, mut pending) = (self.ir, vec![op]);
        while let Some(op) = pending.pop() {
            if !self.live_ops.insert(op) {
                continue;
            }
            let passed = self.graph.passed_operands(op);
            let own = op
                .operands(ir)
                .enumerate()
                .filter(|(index, _)| passed.binary_search(index).is_err());
            own.filter_map(|(_, value)| self.graph.node(value)).for_each(|node| self.keep(node));
            pending.extend(terminators_in(ir, op).chain(op.parent(ir)));
        }
    }
}

fn terminators_in<'a>(ir: &'a Ir<'_>, op: Op) -> impl Iterator<Item = Op> + 'a {
    let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
    blocks.filter_map(|block| block.terminator(ir))
}

/// Such attributes go by position, and only the op's dialect could trim them.
fn has_argument_attrs(ir: &Ir<'_>, call: Op) -> bool {
    [ARG_ATTRS, RES_ATTRS].iter().any(|name| call.attr::<crate::Attribute<'_>>(ir, name).is_some())
}
