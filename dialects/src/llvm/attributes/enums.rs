//! The flags and predicates of instructions.

use dialekt::prelude::*;

/// Which overflows give poison.
#[attr_def(flags, separator = ", ", integer = i32)]
pub enum OverflowFlags {
    /// None: the result wraps around.
    None = 0,
    /// Signed ones.
    Nsw = 1,
    /// Unsigned ones.
    Nuw = 2,
}

/// [`OverflowFlags`] on their own. Ops hold them as an integer.
#[attr_def]
pub struct OverflowAttr<'c> {
    /// The flags.
    value: OverflowFlags,
}

/// What may be assumed of a computation with floats.
#[attr_def(flags, separator = ", ", mnemonic = "fastmath")]
pub enum FastmathFlags {
    /// Nothing.
    None = 0,
    /// No value is NaN.
    Nnan = 1,
    /// No value is infinite.
    Ninf = 2,
    /// The sign of a zero does not matter.
    Nsz = 4,
    /// A division may multiply by the reciprocal.
    Arcp = 8,
    /// A product and a sum may be rounded once.
    Contract = 16,
    /// Functions may be approximated.
    Afn = 32,
    /// Operands may be regrouped.
    Reassoc = 64,
    /// All of these.
    Fast = 127,
}

/// When the computation of an address gives poison.
#[attr_def(flags, separator = "|", integer = i32)]
pub enum GepFlags {
    /// Never: it wraps around.
    None = 0,
    /// The bit that `INBOUNDS` adds to `NUSW`. It cannot be used alone.
    InboundsFlag = 1,
    /// If adding the signed offset wraps.
    Nusw = 2,
    /// If adding the unsigned offset wraps.
    Nuw = 4,
    /// If it leaves the object.
    Inbounds = 3,
}

/// A comparison of integers or pointers. `S` reads them as signed, and `U` as unsigned.
#[attr_def(integer = i64)]
pub enum ICmpPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

/// A comparison of floats. With a NaN, those in `O` fail and those in `U` hold.
#[attr_def(integer = i64)]
pub enum FCmpPredicate {
    #[case(keyword = "_false")]
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    Uno,
    #[case(keyword = "_true")]
    True,
}

/// How an access to memory is ordered with those of other threads, as in C++.
#[attr_def(integer = i64)]
pub enum AtomicOrdering {
    /// A race with it is undefined.
    NotAtomic = 0,
    /// It is not torn, and no more.
    Unordered = 1,
    /// What C++ calls relaxed.
    Monotonic = 2,
    Acquire = 4,
    Release = 5,
    AcqRel = 6,
    SeqCst = 7,
}

/// How an atomic update combines the old value with its operand.
#[attr_def(integer = i64)]
pub enum AtomicBinOp {
    Xchg,
    Add,
    Sub,
    #[case(keyword = "_and")]
    And,
    Nand,
    #[case(keyword = "_or")]
    Or,
    #[case(keyword = "_xor")]
    Xor,
    Max,
    Min,
    Umax,
    Umin,
    Fadd,
    Fsub,
    Fmax,
    Fmin,
    UincWrap,
    UdecWrap,
    UsubCond,
    UsubSat,
    Fmaximum,
    Fminimum,
}

/// The syntax of inline assembly for x86.
#[attr_def(integer = i64)]
pub enum AsmDialect {
    Att,
    Intel,
}

/// How a constrained operation rounds.
#[attr_def(integer = i64)]
pub enum RoundingMode {
    #[case(keyword = "towardzero")]
    TowardZero = 0,
    #[case(keyword = "tonearest")]
    NearestTiesToEven = 1,
    Upward = 2,
    Downward = 3,
    #[case(keyword = "tonearestaway")]
    NearestTiesToAway = 4,
    /// As the processor is set when it runs.
    Dynamic = 7,
}

/// Whether the floating-point exceptions of a constrained operation are observed.
#[attr_def(integer = i64)]
pub enum FpExceptionBehavior {
    /// They are not.
    Ignore,
    /// They may be lost, but none may be added.
    #[case(keyword = "maytrap")]
    MayTrap,
    /// They are kept exactly.
    Strict,
}
