//! Everything that generated code names. Not public API.

#[path = "private/mistakes.rs"]
mod mistakes;
#[path = "private/mnemonics.rs"]
mod mnemonics;

pub use crate::builtin;
pub use crate::context::glue::*;
pub use crate::context::*;
pub use crate::diagnostic::{Error, Result};
pub use crate::interfaces::{
    EffectKind, MemorySlot, PartOfSlot, SlotInlining, SlotPart, SlotRole, SlotUse, SlotUser,
};
pub use crate::ir::{Block, Builder, Ir, Op, OpCast, OpState, Region, Value, Values};
pub use crate::op::def::*;
pub use crate::op::format::*;
pub use crate::op::glue::*;
pub use crate::op::traits::are_compatible_types;
pub use crate::op::{
    AsValue, DynamicIndexList, Fold, HasConstants, InferTypes, IntoValue, MixedIndex, OneResult,
    OpClass, OpKind, OpTrait, Operand, Output, Successor, TraitDef, Unbuilt, VerifyOp,
};
pub use crate::pass;
pub use crate::rewrite::rule::glue as rule;
pub use crate::storage::*;
pub use crate::text::*;
pub use crate::{
    __enum_value as enum_value, __flag_set as flag_set, __handle_field as handle_field,
    __model_upcasts as model_upcasts, __op_handle as op_handle,
};
pub use core::any::TypeId;
pub use core::clone::Clone;
pub use core::cmp::{Eq, Ord, PartialEq, PartialOrd};
pub use core::convert::{From, Into};
pub use core::default::Default;
pub use core::fmt::{self, Debug};
pub use core::hash::{Hash, Hasher};
pub use core::iter::Iterator;
pub use core::marker::{Copy, PhantomData, Send, Sync};
pub use core::ops::{self, FnMut, FnOnce};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, str, u32, u64, usize};
pub use core::result::Result::{Err, Ok};
pub use core::str::FromStr;
pub use dialekt_macros::{attr_def, op, op_shape, resume_op, type_def};
pub use mistakes::*;
pub use mnemonics::*;
pub use std::string::String;
pub use std::vec::Vec;
