//! Kinds of operation: what `#[op]` emits, the traits that its options ask for, and the logic
//! that all ops share.

mod build;
mod constant;
pub(crate) mod def;
pub(crate) mod format;
pub(crate) mod glue;
mod groups;
mod hooks;
mod index_list;
mod name;
mod operands;
mod shape;
pub mod traits;
mod verify;

pub(crate) use build::{apply_rule, ensure_terminator, finish_results, try_build_op};
pub(crate) use def::*;
pub(crate) use groups::{OPERAND_SEGMENTS, RESULT_SEGMENTS, even_split, segments_attr};
pub use hooks::{Fold, FoldResult, Folded, HasConstants, InferTypes, Materializer, VerifyOp};
pub use index_list::{
    DynamicIndexList, MixedIndex, parse_dynamic_index_list, print_dynamic_index_list,
};
pub use name::{OpClass, OpKind, OpName};
pub use operands::{AsValue, IntoValue, OneResult, Unbuilt};
pub use traits::{OpTrait, TraitDef};
pub use verify::listed;
pub(crate) use verify::{
    types_in, verify_equally_many, verify_fields, verify_op, verify_properties, verify_regions,
};

use crate::Type;
use std::marker::PhantomData;

/// In an `#[op]` struct: an operand whose type meets the constraint `C`. Wrap it in `Option` or
/// `Vec` for an optional or variadic one.
pub struct Operand<C = Type<'static>>(PhantomData<C>);

/// In an `#[op]` struct: a result whose type meets the constraint `C`. Wrap it in `Option` or
/// `Vec` for an optional or variadic one.
pub struct Output<C = Type<'static>>(PhantomData<C>);

/// In an `#[op]` struct: a block that the op may branch to. Wrap it in `Vec` for any number.
pub enum Successor {}
