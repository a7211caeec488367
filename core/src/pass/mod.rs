//! Passes, pipelines of them, and the analyses that they share.
//!
//! ```
//! use dialekt::pass::{PassRegistry, from_fn};
//! use dialekt::prelude::*;
//!
//! let mut registry = PassRegistry::new();
//! registry.add(from_fn("mark", "Mark an op", |ir, op| Ok(ir.set_attr(op, "my.mark", true))));
//! let pipeline = registry.pipeline("builtin.module(builtin.module(mark), symbol-dce)")?;
//!
//! let ctx = Context::new();
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("module @a {} module @b {}")?;
//! pipeline.run(&mut ir, module)?;
//! assert_eq!(module.display(&ir).to_string().matches("my.mark").count(), 2);
//! # Ok::<(), Error>(())
//! ```

mod analysis;
mod call_graph;
mod canonicalize;
mod context;
mod cse;
mod definition;
mod inline;
mod inline_call;
mod instrument;
mod manager;
mod option_types;
mod options;
mod pipeline_text;
mod registry;
mod runner;
mod statistics;
mod symbol_dce;

pub use analysis::{Analyses, Analysis};
pub use canonicalize::{Canonicalize, RegionSimplification};
pub use context::PassContext;
pub use cse::Cse;
#[doc(hidden)]
pub use definition::glue;
pub use definition::{Anchor, BoundPass, Pass, PreparePass, RunPass, from_fn};
pub use dialekt_macros::PassOption;
pub use inline::Inline;
pub use instrument::*;
pub use manager::{
    PassManager, PipelineEntry, PreparedPass, PreparedPipeline, ScopedPass, ScopedPipeline,
};
pub use option_types::{Limit, PassOption};
pub use options::{OptionInfo, OptionValue, PassOptions};
pub use registry::PassRegistry;
pub use statistics::{Statistic, Statistics};
pub use symbol_dce::SymbolDce;
