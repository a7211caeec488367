//! Arithmetic on `index`, whose width is that of the target.
//!
//! Constants are held in 64 bits, of which a 32-bit target takes the low half. Every fold and
//! pattern is right for both widths.
//!
//! ```
//! use dialekt::prelude::*;
//! use dialekt_dialects::index::{ConstantOp, DivUOp};
//!
//! let ctx = Context::new();
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("")?;
//! let b = &mut ir.builder(InsertPoint::End(module.body_block(&ir)));
//! let [small, large, two] = [6, 1 << 32, 2].map(|value| ConstantOp::build(b, value));
//! let halves = [small, large].map(|value| DivUOp::build(b, value, two));
//! assert_eq!(halves.map(|half| b.fold(*half).is_some()), [true, false]);
//! # Ok::<(), Error>(())
//! ```

mod fold;
mod ops;

pub use ops::*;

use crate::arith::CmpIPredicate;
use dialekt::prelude::*;

dialect! {
    /// Arithmetic on `index`, whose width is that of the target.
    pub Index("index") {
        attrs: [CmpPredicateAttr],
        ops: [
            ConstantOp, BoolConstantOp, SizeOfOp, CastSOp, CastUOp, CmpOp,
            AddOp, SubOp, MulOp, AndOp, OrOp, XOrOp, ShlOp, ShrSOp, ShrUOp,
            DivSOp, DivUOp, CeilDivSOp, CeilDivUOp, FloorDivSOp, RemSOp, RemUOp,
            MaxSOp, MaxUOp, MinSOp, MinUOp,
        ],
        constants: [ConstantOp, BoolConstantOp],
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl Inliner<'_> for Index {}

/// A comparison of indices.
#[attr_def(format = "$value")]
pub enum CmpPredicate {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Less, as signed numbers.
    Slt,
    /// Less or equal, as signed numbers.
    Sle,
    /// Greater, as signed numbers.
    Sgt,
    /// Greater or equal, as signed numbers.
    Sge,
    /// Less, as unsigned numbers.
    Ult,
    /// Less or equal, as unsigned numbers.
    Ule,
    /// Greater, as unsigned numbers.
    Ugt,
    /// Greater or equal, as unsigned numbers.
    Uge,
}

impl From<CmpPredicate> for CmpIPredicate {
    fn from(predicate: CmpPredicate) -> Self {
        use CmpIPredicate::*;
        [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge][predicate as usize]
    }
}
