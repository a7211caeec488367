//! Compiler IR defined as Rust structs, in the model and the formats of MLIR 22.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! /// Reverses the bits of an integer.
//! #[op(
//!     format = "$value attr-dict `:` type($value)",
//!     traits(Pure, Involution, SameOperandsAndResultType)
//! )]
//! pub struct ReverseOp<'c> {
//!     value: Operand<SignlessInteger>,
//!     reversed: Output<SignlessInteger>,
//! }
//!
//! dialect! { pub Bits("bits") { ops: [ReverseOp] } }
//!
//! let ctx = Context::new();
//! ctx.load::<Bits>();
//! let error = Ir::new(&ctx).parse("%0 = bits.reverse %0 : f32").unwrap_err();
//! assert!(error.message().starts_with("'bits.reverse' op operand #0 must be"));
//! ```
//!
//! | to | see |
//! |---|---|
//! | define a dialect | [`macro@type_def`], [`macro@attr_def`], [`macro@op`], [`macro@interface`], [`dialect!`], or [`runtime`] |
//! | use types and attributes | [`Context`], [`builtin`] |
//! | build, edit, read and print IR | [`ir`], [`text`] |
//! | store and ship it | [`bytecode`] |
//! | analyse it | [`analysis`] |
//! | transform it | [`rewrite`], [`conversion`], [`mod@pass`] |
//! | unique your own values, without IR | [`storage`] |
//!
//! The cargo feature `opt` adds a command-line driver, and `parallel` reads, verifies, prints and
//! runs passes on several threads. The manual is in the repository's `docs` folder.

// The builtin dialect uses the macros, whose code names this crate.
extern crate self as dialekt;

pub mod analysis;
pub mod builtin;
pub mod bytecode;
pub mod context;
pub mod conversion;
pub mod data_layout;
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
mod sparse_map;
mod stack;
pub mod storage;
pub mod text;
mod threads;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use context::{Attribute, Context, Type};
pub use diagnostic::{Error, Result};
pub use dialekt_macros::{
    Model, attr_def, dialect, interface, op, op_shape, pass, rules, type_def,
};
pub use stack::recurse;
