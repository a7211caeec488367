//! Rewrite patterns as IR. [`load`] and the pass [`ApplyPdl`] run them.

mod ops;
mod run;
mod syntax;
mod types;
mod verify;

pub use ops::*;
pub use run::{ApplyPdl, Handle, Natives, load, load_from};
pub use types::*;

dialekt::dialect! {
    /// Rewrite patterns as IR.
    pub Pdl("pdl") {
        types: [AttributeType, OperationType, RangeType, TypeType, ValueType],
        ops: [
            ApplyNativeConstraintOp, ApplyNativeRewriteOp, AttributeOp, EraseOp, OperandOp,
            OperandsOp, OperationOp, PatternOp, RangeOp, ReplaceOp, ResultOp, ResultsOp, RewriteOp,
            TypeOp, TypesOp,
        ],
        syntax: pure,
    }
}
