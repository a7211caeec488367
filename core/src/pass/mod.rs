//! Passes, and pipelines of them.

mod canonicalize;

pub use canonicalize::Canonicalize;

use crate::Result;
use crate::ir::{Ir, Op};

/// A transformation of an op and all that it holds.
pub trait Pass: Send + Sync {
    /// Its name in pipelines and on the command line.
    fn name(&self) -> &str;

    /// What it does, in a line.
    fn description(&self) -> &str {
        ""
    }

    /// Runs on a valid op, and leaves it valid.
    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result;
}
