use crate::ir::{Block, Ir, Op, Value, Values};
use crate::{Attribute, Result, ensure, interface};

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
