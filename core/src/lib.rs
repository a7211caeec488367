//! Compiler IR defined as Rust structs.

// The builtin dialect uses the macros, whose code names this crate.
extern crate self as dialekt;

pub mod builtin;
pub mod context;
pub mod conversion;
pub mod diagnostic;
pub mod interfaces;
pub mod ir;
pub mod number;
pub mod op;
#[cfg(feature = "opt")]
pub mod opt;
pub mod pass;
pub mod prelude;
pub mod rewrite;
pub mod runtime;
mod stack;
pub mod storage;
pub mod text;
mod threads;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use context::{Attribute, Context, Type};
pub use diagnostic::{Error, Result};
pub use dialekt_macros::{Model, attr_def, dialect, interface, op, type_def};
