//! Branches between the blocks of a region.

mod canonicalize;
mod edge;
pub(crate) mod edit;
mod switch;

pub use switch::{SwitchOp, SwitchOpBuilder};

use canonicalize::*;
use dialekt::prelude::*;

dialect! {
    /// Branches between the blocks of a region.
    pub Cf("cf") {
        ops: [AssertOp, BranchOp, CondBranchOp, SwitchOp],
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl Inliner<'_> for Cf {}

/// Stops the program with a message, unless a condition holds.
#[op(
    format = "$condition `,` $msg attr-dict",
    traits(WritesMemory),
    patterns(erase_true_assertion)
)]
pub struct AssertOp<'c> {
    /// What must hold.
    condition: Operand<I1>,
    /// The message.
    msg: StringAttr<'c>,
}

/// Goes to a block.
#[op(
    mnemonic = "br",
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch),
    patterns(join_blocks, shorten_jump)
)]
pub struct BranchOp<'c> {
    /// The block.
    #[field(operands = dest_operands)]
    dest: Successor,
    /// Its arguments.
    dest_operands: Vec<Operand>,
}

impl<'c> Branch<'c> for BranchOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, _: &[Option<Attribute<'c>>]) -> Option<Block> {
        Some(self.dest(ir))
    }
}

/// Goes to one of two blocks.
#[op(
    mnemonic = "cond_br",
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_dest (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
        $false_dest (`(` $false_operands^ `:` type($false_operands) `)`)? attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch),
    patterns(
        take_constant_branch,
        shorten_branches,
        unite_branches,
        repeat_decision,
        propagate_decision,
        avoid_unreachable
    ),
    verify
)]
pub struct CondBranchOp<'c> {
    /// What decides.
    condition: Operand<I1>,
    /// Where it goes if the condition holds.
    #[field(operands = true_operands)]
    true_dest: Successor,
    /// The arguments of that block.
    true_operands: Vec<Operand>,
    /// Where it goes otherwise.
    #[field(operands = false_operands)]
    false_dest: Successor,
    /// The arguments of that block.
    false_operands: Vec<Operand>,
    /// How likely each way is, relative to the other.
    branch_weights: Option<&'c [i32]>,
}

impl<'c> VerifyOp<'c> for CondBranchOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let weights = self.branch_weights(ir).unwrap_or_default();
        ensure!(matches!(weights.len(), 0 | 2), "has 2 successors, but {} weights", weights.len());
        ensure!(weights != [0, 0], "must have a weight that is not zero");
        Ok(())
    }
}

impl<'c> Branch<'c> for CondBranchOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<Block> {
        let holds = constants[0]?.dyn_cast::<BoolAttr>()?.value();
        Some(if holds { self.true_dest(ir) } else { self.false_dest(ir) })
    }
}
