//! Arithmetic on integers and floats, and element by element on vectors and tensors of them.
//!
//! Here `index` has 64 bits: folds and patterns rely on that.
//!
//! ```
//! use dialekt::prelude::*;
//! use dialekt_dialects::arith::{AddIOp, ConstantOp, constant_i64};
//!
//! let ctx = Context::new();
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("")?;
//! let body = module.region(&ir, 0).entry(&ir).unwrap();
//! let b = &mut ir.builder(InsertPoint::End(body));
//! let two = ConstantOp::index(b, 2).result(b);
//! let sum = AddIOp::build(b, two, two);
//! let four = b.folded(sum)[0];
//! assert_eq!(constant_i64(b, four), Some(4));
//! # Ok::<(), Error>(())
//! ```

mod attributes;
mod cast;
mod compare;
mod constant;
mod float;
pub(crate) mod fold;
mod integer;
mod matching;
mod patterns;
mod ranges;

pub use attributes::*;
pub use cast::*;
pub use compare::*;
pub use constant::*;
pub use float::*;
pub use integer::*;

use dialekt::prelude::*;
pub(crate) use matching::*;

dialect! {
    /// Arithmetic on integers and floats.
    pub Arith("arith") {
        attrs: [FastMathFlagsAttr, IntegerOverflowFlagsAttr],
        ops: [
            ConstantOp,
            AddIOp, SubIOp, MulIOp, AddUIExtendedOp, MulSIExtendedOp, MulUIExtendedOp,
            DivUIOp, DivSIOp, CeilDivUIOp, CeilDivSIOp, FloorDivSIOp, RemUIOp, RemSIOp,
            AndIOp, OrIOp, XOrIOp, ShLIOp, ShRUIOp, ShRSIOp, MaxSIOp, MaxUIOp, MinSIOp, MinUIOp,
            NegFOp, AddFOp, SubFOp, MulFOp, DivFOp, RemFOp,
            MaximumFOp, MaxNumFOp, MinimumFOp, MinNumFOp,
            ExtUIOp, ExtSIOp, TruncIOp, ExtFOp, TruncFOp, ScalingExtFOp, ScalingTruncFOp,
            UIToFPOp, SIToFPOp, FPToUIOp, FPToSIOp, IndexCastOp, IndexCastUIOp, BitcastOp,
            CmpIOp, CmpFOp, SelectOp,
        ],
        materialize: constant::materialize,
        on_load: |ctx| _ = ctx.load::<crate::ub::Ub>(),
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl Inliner<'_> for Arith {}

/// A signless integer or `index`, or a vector or tensor of that.
pub type IntegerLike = Like<SignlessIntegerOrIndex>;

/// A float, or a vector or tensor of floats.
pub type FloatLike = Like<AnyFloat>;

/// `i1`, or a vector or tensor of `i1`.
pub type BoolLike = Like<I1>;
