//! MLIR's bytecode, versions 0 to 6: the form in which IR is stored and shipped.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! let ctx = Context::new();
//! let ir = &mut Ir::new(&ctx);
//! let module = ir.parse("module @main {}")?;
//! let bytes = module.to_bytecode(ir)?.to_vec();
//!
//! let copy = ir.read_bytecode(&bytes)?;
//! assert_eq!(copy.display(ir).to_string(), module.display(ir).to_string());
//! # Ok::<(), Error>(())
//! ```

mod assemble;
mod builtin;
mod decoder;
mod draft;
mod encoder;
mod fields;
mod file;
mod format;
mod op_reader;
mod op_writer;
mod properties;
mod read;
mod resources;
mod use_order;

pub use decoder::Decoder;
pub use draft::Bytecode;
pub use encoder::Encoder;
pub use fields::{CompactDef, Encode};
pub use format::{VERSION, is_bytecode};
pub use read::LazyModule;

use crate::Result;
use crate::builtin::ModuleOp;
use crate::ir::Ir;

/// Brings the IR of a file up to date, given the version of the dialect that wrote it. The IR has
/// not been verified yet.
pub type UpgradeFn = for<'c> fn(&mut Ir<'c>, ModuleOp<'c>, u64) -> Result;
