//! The table of float formats.

use std::fmt;

/// How a format encodes the values that are not ordinary numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The top exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity. The largest magnitude is NaN.
    NanIsAllOnes,
    /// No infinity. The pattern of negative zero is NaN.
    NanIsNegativeZero,
    /// Every pattern is a number.
    FiniteOnly,
}

struct Layout {
    keyword: &'static str,
    width: u32,
    precision: u32,
    min_exponent: i32,
    specials: Specials,
}

macro_rules! float_formats {
    ($($name:ident $keyword:literal $width:literal $precision:literal, $min_exponent:literal
       $specials:ident $summary:literal;)*) => {
        /// One of MLIR's float types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $keyword, "`: ", $summary, ".")] $name,)*
        }

        impl FloatFormat {
            /// Every format, narrowest first. A format's index is `format as usize`.
            pub const ALL: [Self; 18] = [$(Self::$name),*];

            /// The format that MLIR's text spells as `keyword`.
            #[inline]
            pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
                $(if keyword == $keyword.as_bytes() {
                    return Some(Self::$name);
                })*
                None
            }
        }

        const LAYOUTS: &[Layout; 18] = &[$(Layout {
            keyword: $keyword,
            width: $width,
            precision: $precision,
            min_exponent: $min_exponent,
            specials: Specials::$specials,
        }),*];
    };
}

float_formats! {
    F4E2M1FN      "f4E2M1FN"      4   2,   0      FiniteOnly        "no infinity or NaN";
    F6E2M3FN      "f6E2M3FN"      6   4,   0      FiniteOnly        "no infinity or NaN";
    F6E3M2FN      "f6E3M2FN"      6   3,   -2     FiniteOnly        "no infinity or NaN";
    F8E5M2        "f8E5M2"        8   3,   -14    Ieee              "follows IEEE 754's rules";
    F8E4M3        "f8E4M3"        8   4,   -6     Ieee              "follows IEEE 754's rules";
    F8E4M3FN      "f8E4M3FN"      8   4,   -6     NanIsAllOnes      "no infinity";
    F8E5M2FNUZ    "f8E5M2FNUZ"    8   3,   -15    NanIsNegativeZero "no infinity or negative zero";
    F8E4M3FNUZ    "f8E4M3FNUZ"    8   4,   -7     NanIsNegativeZero "no infinity or negative zero";
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8   4,   -10    NanIsNegativeZero "`f8E4M3FNUZ` with a bias of 11";
    F8E3M4        "f8E3M4"        8   5,   -2     Ieee              "follows IEEE 754's rules";
    F8E8M0FNU     "f8E8M0FNU"     8   1,   -127   NanIsAllOnes      "positive powers of two and NaN";
    BF16          "bf16"          16  8,   -126   Ieee              "the upper half of an `f32`";
    F16           "f16"           16  11,  -14    Ieee              "IEEE 754 half precision";
    TF32          "tf32"          19  11,  -126   Ieee              "the upper 19 bits of an `f32`";
    F32           "f32"           32  24,  -126   Ieee              "IEEE 754 single precision";
    F64           "f64"           64  53,  -1022  Ieee              "IEEE 754 double precision";
    F80           "f80"           80  64,  -16382 Ieee              "x87 extended precision";
    F128          "f128"          128 113, -16382 Ieee              "IEEE 754 quadruple precision";
}

impl FloatFormat {
    #[inline]
    const fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }

    /// The type's spelling in MLIR's text.
    #[inline]
    pub const fn keyword(self) -> &'static str {
        self.layout().keyword
    }

    /// The number of bits in a value: 19 for `tf32`.
    #[inline]
    pub const fn width(self) -> u32 {
        self.layout().width
    }

    /// The number of bits in the significand, counting the leading one.
    #[inline]
    pub const fn precision(self) -> u32 {
        self.layout().precision
    }

    /// The power of two of the smallest normal value.
    #[inline]
    pub const fn min_exponent(self) -> i32 {
        self.layout().min_exponent
    }

    /// The power of two of the leading bit of the largest finite value.
    pub fn max_exponent(self) -> i32 {
        let field = (self.largest_magnitude() >> self.fraction_bits()) as i32;
        self.min_exponent() + field - i32::from(self.has_zero())
    }

    /// Whether the format has infinities.
    #[inline]
    pub fn has_infinity(self) -> bool {
        self.specials() == Specials::Ieee
    }

    /// Whether the format has a NaN.
    #[inline]
    pub fn has_nan(self) -> bool {
        self.specials() != Specials::FiniteOnly
    }

    /// Whether the format has a zero.
    #[inline]
    pub fn has_zero(self) -> bool {
        self != Self::F8E8M0FNU
    }

    /// Whether the format has a negative zero.
    #[inline]
    pub fn has_negative_zero(self) -> bool {
        self.has_zero() && self.specials() != Specials::NanIsNegativeZero
    }

    /// Whether the format has negative values.
    #[inline]
    pub fn has_sign(self) -> bool {
        self != Self::F8E8M0FNU
    }

    #[inline]
    pub(super) fn specials(self) -> Specials {
        self.layout().specials
    }

    #[inline]
    pub(super) fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    /// The mask of the sign, which is empty in a format without one.
    #[inline]
    pub(super) fn sign_bit(self) -> u128 {
        u128::from(self.has_sign()) << (self.width() - 1)
    }

    /// The magnitude with every bit set.
    ///
    /// A magnitude is the exponent field followed by the fraction, without the sign and without
    /// the leading bit that `f80` stores. Magnitudes are ordered as their values are.
    #[inline]
    pub(super) fn full_magnitude(self) -> u128 {
        let other_bits = u32::from(self.has_sign()) + u32::from(self == Self::F80);
        (1 << (self.width() - other_bits)) - 1
    }

    /// The magnitude of the largest finite value. Infinity, where there is one, comes next.
    #[inline]
    pub(super) fn largest_magnitude(self) -> u128 {
        self.full_magnitude()
            - match self.specials() {
                Specials::Ieee => 1 << self.fraction_bits(),
                Specials::NanIsAllOnes => 1,
                Specials::NanIsNegativeZero | Specials::FiniteOnly => 0,
            }
    }
}

impl fmt::Display for FloatFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.keyword())
    }
}
