//! Dialects whose names and behaviour a program learns while it runs.
//!
//! Put [`OpDefinition`]s and [`KindDefinition`]s in a [`DialectBuilder`], and give that to
//! [`Context::register_dialect`](crate::Context::register_dialect). Every hook is a closure, which
//! is dropped with the context.
//!
//! ```
//! use dialekt::prelude::*;
//! use dialekt::runtime::{DialectBuilder, KindDefinition, OpDefinition};
//!
//! # fn main() -> Result {
//! let arity = 0;
//! let mut dialect = DialectBuilder::default();
//! dialect.define_type(KindDefinition::new("token"))?;
//! dialect.define_op(OpDefinition::new("start").verify(move |ir, op| {
//!     ensure!(op.operands(ir).len() == arity, "takes {arity} operands");
//!     Ok(())
//! }))?;
//!
//! let ctx = Context::new();
//! ctx.register_dialect("task", dialect)?;
//! Ir::new(&ctx).parse(r#"%0 = "task.start"() : () -> !task.token"#)?;
//! # Ok(())
//! # }
//! ```

mod entity;
mod kept;
mod members;
mod op;

pub use crate::context::{DialectBuilder, RuntimeKind};
pub use entity::{KindDefinition, RuntimeAttr, RuntimeType};
pub use kept::Kept;
pub use op::{OpDefinition, RuntimeOp};
