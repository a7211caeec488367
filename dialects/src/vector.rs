//! Reductions of vectors.
//!
//! This is a part of MLIR's `vector` dialect: the attribute `#vector.kind` and the op
//! `vector.reduction`, without its canonicalization. Where unregistered dialects are allowed, the
//! other ops and attributes pass through in generic form, unchecked.

use crate::arith::{Arith, FastMathFlags};
use dialekt::prelude::*;

dialect! {
    /// Reductions of vectors.
    pub Vector("vector") {
        attrs: [CombiningKindAttr],
        ops: [ReductionOp],
        depends_on: [Arith],
        interfaces: [Inliner],
        unknown_ops: unregistered,
        syntax: pure,
    }
}

impl Inliner<'_> for Vector {}

/// How two elements are made one.
#[attr_def(mnemonic = "kind", format = "`<` $value `>`")]
pub enum CombiningKind {
    /// The sum.
    Add,
    /// The product.
    Mul,
    /// The lesser of two unsigned integers.
    #[case(keyword = "minui")]
    MinUI,
    /// The lesser of two signed integers.
    #[case(keyword = "minsi")]
    MinSI,
    /// The lesser of two floats, where a number beats a NaN.
    #[case(keyword = "minnumf")]
    MinNumF,
    /// The greater of two unsigned integers.
    #[case(keyword = "maxui")]
    MaxUI,
    /// The greater of two signed integers.
    #[case(keyword = "maxsi")]
    MaxSI,
    /// The greater of two floats, where a number beats a NaN.
    #[case(keyword = "maxnumf")]
    MaxNumF,
    /// The bits that both have.
    And,
    /// The bits that either has.
    Or,
    /// The bits that only one has.
    Xor,
    /// The lesser of two floats, or NaN if either is.
    #[case(keyword = "minimumf")]
    MinimumF,
    /// The greater of two floats, or NaN if either is.
    #[case(keyword = "maximumf")]
    MaximumF,
}

impl CombiningKind {
    /// Whether it can combine elements of this type.
    pub fn accepts(self, element: Type<'_>) -> bool {
        use CombiningKind::*;
        match self {
            Add | Mul => element.is_int_or_index_or_float(),
            MinUI | MinSI | MaxUI | MaxSI | And | Or | Xor => element.is_int_or_index(),
            MinNumF | MaxNumF | MinimumF | MaximumF => element.is_float(),
        }
    }
}

/// Combines all the elements of a vector of at most one dimension.
#[op(
    format = "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($vector) `into` type($result)",
    traits(Pure),
    verify
)]
pub struct ReductionOp<'c> {
    /// How elements are combined.
    kind: CombiningKind,
    /// The elements.
    vector: Operand<VectorType<'c>>,
    /// A value to start from.
    #[field(same_as = result)]
    acc: Option<Operand>,
    /// The liberties that may be taken with floats.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The combination.
    #[field(element_of = vector)]
    result: Output,
}

impl<'c> VerifyOp<'c> for ReductionOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (kind, vector) = (self.kind(ir), self.vector(ir).ty(ir).cast::<VectorType>());
        let (rank, element) = (vector.shape().len(), vector.element_type());
        ensure!(rank <= 1, "needs a vector of at most one dimension, not {rank}");
        ensure!(kind.accepts(element), "cannot combine elements of type `{element}` with `{kind}`");
        Ok(())
    }
}
