//! Passes, and pipelines of them.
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

mod canonicalize;
mod context;
mod cse;
mod dead_values;
mod definition;
mod inline;
mod inline_call;
mod instrument;
mod licm;
mod manager;
mod optimize;
mod option_types;
mod options;
mod pipeline_text;
mod registry;
mod runner;
mod sccp;
mod sink;
mod slots;
mod statistics;
mod strip;
mod symbol_dce;

pub use canonicalize::{Canonicalize, RegionSimplification};
pub use context::PassContext;
pub use cse::Cse;
pub use dead_values::RemoveDeadValues;
#[doc(hidden)]
pub use definition::glue;
pub use definition::{Anchor, BoundPass, Pass, PreparePass, RunPass, from_fn};
pub use dialekt_macros::PassOption;
pub use inline::{Inline, InlineHook};
pub use instrument::*;
pub use licm::LoopInvariantCodeMotion;
pub use manager::{
    PassManager, PipelineEntry, PreparedPass, PreparedPipeline, ScopedPass, ScopedPipeline,
};
pub use optimize::Optimize;
pub use option_types::{Limit, PassOption};
pub use options::{OptionInfo, OptionValue, PassOptions};
pub use registry::PassRegistry;
pub use sccp::{IntRangeOptimizations, Sccp};
pub use sink::ControlFlowSink;
pub use slots::*;
pub use statistics::{Statistic, Statistics};
pub use strip::StripDebugInfo;
pub use symbol_dce::SymbolDce;
