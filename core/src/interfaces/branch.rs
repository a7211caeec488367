use crate::builtin::Location;
use crate::ir::{Block, Ir, Op, Use, Value, Values};
use crate::{Attribute, Result, Type, ensure, interface};

/// A terminator that passes operands to the arguments of its successors.
///
/// The defaults follow `#[field(operands = ...)]` on the successor fields.
#[interface(op, verify = verify_branch)]
pub trait Branch<'c> {
    /// The operands that each successor gets.
    fn successor_operands<'a>(self, ir: &'a Ir<'c>) -> Vec<Values<'a, 'c>> {
        Into::<Op>::into(self).declared_successor_operands(ir)
    }

    /// Sets the operands that each successor gets.
    fn set_successor_operands(self, ir: &mut Ir<'c>, lists: &[&[Value]]) {
        ir.set_declared_successor_operands(self.into(), lists);
    }

    /// The successor that is taken, given the constant value of each operand that has one.
    fn taken_successor(self, _ir: &Ir<'c>, _constants: &[Option<Attribute<'c>>]) -> Option<Block> {
        None
    }
}

impl<'c> Ir<'c> {
    /// Makes a branch pass one more value, after the others, to its successor with this index.
    ///
    /// # Panics
    /// If the op does not implement [`Branch`], or has no such successor.
    #[track_caller]
    pub fn add_successor_operand(&mut self, branch: impl Into<Op>, successor: usize, value: Value) {
        self.add_edge_operands(vec![(Use { op: branch.into(), index: successor }, value)]);
    }

    /// Makes each edge pass its values, in order, and edits each branch once.
    #[track_caller]
    pub(crate) fn add_edge_operands(&mut self, mut added: Vec<(Use, Value)>) {
        added.sort_by_key(|(edge, _)| edge.op);
        for added in added.chunk_by(|a, b| a.0.op == b.0.op) {
            let branch = added[0].0.op.cast::<AnyBranch<'c>>(self);
            let mut lists: Vec<_> =
                branch.successor_operands(self).iter().map(Values::to_vec).collect();
            added.iter().for_each(|&(edge, value)| lists[edge.index].push(value));
            branch
                .set_successor_operands(self, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
        }
    }

    /// Adds an argument to a block, and makes each edge to it pass the value that `incoming` gives.
    ///
    /// # Panics
    /// If one of the branches does not implement [`Branch`].
    #[track_caller]
    pub fn add_argument_with(
        &mut self,
        block: Block,
        ty: impl Into<Type<'c>>,
        location: Location<'c>,
        mut incoming: impl FnMut(&mut Self, Use) -> Value,
    ) -> Value {
        let edges: Vec<Use> = block.uses(self).collect();
        edges.iter().for_each(|edge| _ = edge.op.cast::<AnyBranch<'c>>(self));
        let argument = self.add_argument(block, ty, location);
        let added = edges.into_iter().rev().map(|edge| (edge, incoming(self, edge))).collect();
        self.add_edge_operands(added);
        argument
    }
}

fn verify_branch<'c>(branch: AnyBranch<'c>, ir: &Ir<'c>) -> Result {
    let (lists, successors) = (branch.successor_operands(ir), branch.successors(ir));
    ensure!(
        lists.len() == successors.len(),
        "has {} successors, but operands for {}",
        successors.len(),
        lists.len()
    );
    for (index, (operands, successor)) in lists.into_iter().zip(successors).enumerate() {
        let arguments = successor.arguments(ir);
        let (given, taken) = (operands.len(), arguments.len());
        ensure!(
            given == taken,
            "passes {given} operands to successor #{index}, which takes {taken}"
        );
        for (position, (given, taken)) in operands.types().zip(arguments.types()).enumerate() {
            ensure!(
                given == taken,
                "passes `{given}` to argument #{position} of successor #{index}, which takes `{taken}`"
            );
        }
    }
    Ok(())
}
