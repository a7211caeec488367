//! Flags, predicates and rounding modes.

use dialekt::number;
use dialekt::prelude::*;
use std::cmp::Ordering;

/// What an integer op may assume. If the assumption fails, the result is poison.
#[attr_def(flags, separator = ", ", mnemonic = "overflow", format = "`<` $value `>`")]
pub enum IntegerOverflowFlags {
    /// Nothing: the result wraps.
    None = 0,
    /// The result does not wrap as a signed number.
    Nsw = 1 << 0,
    /// The result does not wrap as an unsigned number.
    Nuw = 1 << 1,
}

/// The liberties that may be taken with a float op.
#[attr_def(flags, separator = ",", mnemonic = "fastmath", format = "`<` $value `>`")]
pub enum FastMathFlags {
    /// None at all.
    None = 0,
    /// Operations may be regrouped.
    Reassoc = 1 << 0,
    /// A NaN operand or result gives poison.
    Nnan = 1 << 1,
    /// An infinite operand or result gives poison.
    Ninf = 1 << 2,
    /// The sign of a zero does not matter.
    Nsz = 1 << 3,
    /// A division may become a multiplication by the reciprocal.
    Arcp = 1 << 4,
    /// Operations may be fused, and round once.
    Contract = 1 << 5,
    /// Functions may be approximated.
    Afn = 1 << 6,
    /// All of them.
    Fast = 0x7f,
}

/// How a narrowing float cast rounds.
#[attr_def(integer = i32)]
pub enum RoundingMode {
    /// To the nearest value, and on a tie to the even one.
    ToNearestEven = 0,
    /// Toward negative infinity.
    Downward = 1,
    /// Toward positive infinity.
    Upward = 2,
    /// Toward zero.
    TowardZero = 3,
    /// To the nearest value, and on a tie away from zero.
    ToNearestAway = 4,
}

impl From<RoundingMode> for number::RoundingMode {
    fn from(mode: RoundingMode) -> Self {
        match mode {
            RoundingMode::ToNearestEven => Self::NearestTiesToEven,
            RoundingMode::Downward => Self::TowardNegative,
            RoundingMode::Upward => Self::TowardPositive,
            RoundingMode::TowardZero => Self::TowardZero,
            RoundingMode::ToNearestAway => Self::NearestTiesToAway,
        }
    }
}

/// A comparison of integers.
#[attr_def(integer = i64)]
pub enum CmpIPredicate {
    /// Equal.
    Eq = 0,
    /// Not equal.
    Ne = 1,
    /// Less, as signed numbers.
    Slt = 2,
    /// Less or equal, as signed numbers.
    Sle = 3,
    /// Greater, as signed numbers.
    Sgt = 4,
    /// Greater or equal, as signed numbers.
    Sge = 5,
    /// Less, as unsigned numbers.
    Ult = 6,
    /// Less or equal, as unsigned numbers.
    Ule = 7,
    /// Greater, as unsigned numbers.
    Ugt = 8,
    /// Greater or equal, as unsigned numbers.
    Uge = 9,
}

impl CmpIPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverted(self) -> Self {
        use CmpIPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The predicate that says the same of swapped operands.
    pub fn swapped(self) -> Self {
        use CmpIPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// Whether it reads its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it holds for operands in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// Whether it holds for two integers of one width.
    pub fn holds(self, lhs: &ApInt, rhs: &ApInt) -> bool {
        self.accepts(if self.is_signed() { lhs.signed_cmp(rhs) } else { lhs.unsigned_cmp(rhs) })
    }
}

/// A comparison of floats. If an operand is NaN, an *ordered* one fails and an *unordered* one holds.
#[attr_def(integer = i64)]
pub enum CmpFPredicate {
    /// Never.
    #[case(keyword = "false")]
    AlwaysFalse = 0,
    /// Ordered and equal.
    Oeq = 1,
    /// Ordered and greater.
    Ogt = 2,
    /// Ordered and greater or equal.
    Oge = 3,
    /// Ordered and less.
    Olt = 4,
    /// Ordered and less or equal.
    Ole = 5,
    /// Ordered and not equal.
    One = 6,
    /// Neither operand is NaN.
    Ord = 7,
    /// Unordered or equal.
    Ueq = 8,
    /// Unordered or greater.
    Ugt = 9,
    /// Unordered or greater or equal.
    Uge = 10,
    /// Unordered or less.
    Ult = 11,
    /// Unordered or less or equal.
    Ule = 12,
    /// Unordered or not equal.
    Une = 13,
    /// An operand is NaN.
    Uno = 14,
    /// Always.
    #[case(keyword = "true")]
    AlwaysTrue = 15,
}

impl CmpFPredicate {
    /// Whether it holds for operands in this order, which is `None` if one is NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self as u8 >= Self::Ueq as u8 };
        match self {
            Self::AlwaysFalse | Self::Uno => false,
            Self::Oeq | Self::Ueq => order.is_eq(),
            Self::Ogt | Self::Ugt => order.is_gt(),
            Self::Oge | Self::Uge => order.is_ge(),
            Self::Olt | Self::Ult => order.is_lt(),
            Self::Ole | Self::Ule => order.is_le(),
            Self::One | Self::Une => order.is_ne(),
            Self::Ord | Self::AlwaysTrue => true,
        }
    }

    /// Whether it holds for two floats of one format.
    pub fn holds(self, lhs: Float, rhs: Float) -> bool {
        self.accepts(lhs.compare(rhs))
    }
}
