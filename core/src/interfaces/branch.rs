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
        self.add_successor_operands(branch.into(), &[(successor, value)]);
    }

    #[track_caller]
    fn add_successor_operands(&mut self, branch: Op, added: &[(usize, Value)]) {
        let branch = branch.cast::<AnyBranch<'c>>(self);
        let mut lists: Vec<_> =
            branch.successor_operands(self).iter().map(Values::to_vec).collect();
        added.iter().for_each(|&(successor, value)| lists[successor].push(value));
        branch.set_successor_operands(self, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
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
        let mut edges: Vec<Use> = block.uses(self).collect();
        edges.iter().for_each(|edge| _ = edge.op.cast::<AnyBranch<'c>>(self));
        edges.sort_by_key(|edge| (edge.op, edge.index));
        let argument = self.add_argument(block, ty, location);
        for edges in edges.chunk_by(|a, b| a.op == b.op) {
            let added: Vec<_> =
                edges.iter().map(|&edge| (edge.index, incoming(self, edge))).collect();
            self.add_successor_operands(edges[0].op, &added);
        }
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
