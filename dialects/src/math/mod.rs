//! Functions of floats and integers beyond those of [`arith`].
//!
//! Only results that are the same on every host are folded.
//!
//! ```
//! use dialekt::prelude::*;
//! use dialekt_dialects::arith::{ConstantOp, constant_float};
//! use dialekt_dialects::math::SqrtOp;
//!
//! let ctx = Context::new();
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("")?;
//! let b = &mut ir.builder(InsertPoint::End(module.body_block(&ir)));
//! let area = ConstantOp::float(b, F32::build(&ctx), 6.25);
//! let root = SqrtOp::build(b, area);
//! let side = b.folded(root)[0];
//! assert_eq!(constant_float(b, side).map(Float::to_f64), Some(2.5));
//! # Ok::<(), Error>(())
//! ```

mod fold;
mod ops;

pub use ops::*;

use crate::arith::{self, Arith};
use dialekt::prelude::*;

dialect! {
    /// Functions of floats and integers.
    pub Math("math") {
        ops: [
            AbsIOp, CountLeadingZerosOp, CountTrailingZerosOp, CtPopOp, IPowIOp, IsFiniteOp,
            IsInfOp, IsNaNOp, IsNormalOp, AbsFOp, CopySignOp, CeilOp, FloorOp, TruncOp, RoundOp,
            RoundEvenOp, SqrtOp, RsqrtOp, CbrtOp, PowFOp, ExpOp, Exp2Op, ExpM1Op, LogOp, Log2Op,
            Log10Op, Log1pOp, SinOp, CosOp, TanOp, AsinOp, AcosOp, AtanOp, Atan2Op, SinhOp, CoshOp,
            TanhOp, AsinhOp, AcoshOp, AtanhOp, ErfOp, ErfcOp, SincosOp, FmaOp, ClampFOp, FPowIOp,
        ],
        depends_on: [Arith],
        materialize: arith::materialize,
        interfaces: [Inliner],
        syntax: pure,
    }
}

impl Inliner<'_> for Math {}
