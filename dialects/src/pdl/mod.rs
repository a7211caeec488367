//! Rewrite patterns as IR. They are read, verified and printed, but not run.

mod ops;
mod syntax;
mod types;
mod verify;

pub use ops::*;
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
