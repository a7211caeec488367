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

mod call_graph;
mod canonicalize;
mod cse;
mod inline;
mod inline_call;
mod instrument;
mod isolate;
mod manager;
mod options;
mod parallel;
mod registry;
mod symbol_dce;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
pub use inline::Inline;
pub use instrument::*;
pub use manager::PassManager;
pub use options::PassOptions;
pub use registry::PassRegistry;
pub use symbol_dce::SymbolDce;

use crate::ir::{Ir, Op};
use crate::{Result, bail};

/// A transformation of an op and all that it holds.
pub trait Pass: Send + Sync {
    /// Its name in pipelines and on the command line.
    fn name(&self) -> &str;

    /// What it does, in a line.
    fn description(&self) -> &str {
        ""
    }

    /// Runs on a valid op, and leaves it valid. It changes nothing outside the op.
    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result;

    /// The pass with these options, as in `name{key=value}`. It is called only if there are any.
    /// An option that it does not ask for is reported as unknown.
    fn with_options(&self, _options: &mut PassOptions<'_>) -> Result<Box<dyn Pass>> {
        bail!("`{}` takes no options", self.name())
    }
}

/// A pass that calls a function or closure.
pub fn from_fn<F>(name: &str, description: &str, run: F) -> impl Pass + use<F>
where
    F: Fn(&mut Ir<'_>, Op) -> Result + Send + Sync,
{
    FnPass { name: name.into(), description: description.into(), run }
}

struct FnPass<F> {
    name: String,
    description: String,
    run: F,
}

impl<F: Fn(&mut Ir<'_>, Op) -> Result + Send + Sync> Pass for FnPass<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        (self.run)(ir, op)
    }
}
