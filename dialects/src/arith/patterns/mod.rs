//! The canonicalization patterns: simplifications that make new ops.
//!
//! A new op keeps a flag only if that adds no poison.

mod cast;
mod compare;
mod float;
mod integer;

pub(super) use cast::*;
pub(super) use compare::*;
pub(super) use float::*;
pub(super) use integer::*;

use super::*;

type Flags = IntegerOverflowFlags;
