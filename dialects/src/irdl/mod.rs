//! MLIR's description format for dialects, and [`load`], which registers the dialects described.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! # fn main() -> Result {
//! let ctx = Context::new();
//! dialekt_dialects::irdl::load(&ctx, "irdl.dialect @task { irdl.type @token }")?;
//! assert_eq!(Type::parse(&ctx, "!task.token")?.descriptor().name(), "task.token");
//! # Ok(())
//! # }
//! ```

mod constraints;
mod load;
mod ops;
mod signature;
mod syntax;
mod verify;

pub use load::{load, load_from};
pub use ops::*;

dialekt::dialect! {
    /// Descriptions of dialects.
    pub Irdl("irdl") {
        types: [AttributeType, RegionType],
        attrs: [VariadicityAttr, VariadicityArrayAttr],
        ops: [
            DialectOp, TypeOp, AttributeOp, OperationOp,
            ParametersOp, OperandsOp, ResultsOp, AttributesOp, RegionsOp, RegionOp,
            IsOp, BaseOp, ParametricOp, AnyOp, AnyOfOp, AllOfOp, CPredOp,
        ],
        syntax: pure,
    }
}
