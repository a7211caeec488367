//! Integer and float constants.

use super::{FloatType, IndexType, IntegerType};
use crate::context::{TypeHandle, Verify, glue::valid};
use crate::number::{ApInt, Float, FloatFormat};
use crate::{Context, Error, Result, Type, attr_def, ensure};

/// An integer of any width, or an index: `42 : i32`.
#[attr_def(syntax, verify, get = unique, context = ty)]
pub struct IntegerAttr<'c> {
    /// An integer type or `index`.
    #[field(own_type)]
    ty: Type<'c>,
    /// The value if it fits, and otherwise zero. It is signed unless the type is unsigned, so a
    /// wide type costs nothing, and replacing the type keeps the number.
    #[field(private)]
    small: i64,
    /// A value that does not fit, in as few words of two's complement as hold it.
    #[field(private)]
    wide: &'c [u64],
}

#[inline]
fn width_of(ty: Type<'_>) -> Result<u32> {
    let unfit = || Error::new(format_args!("an integer cannot have the type `{ty}`"));
    ty.int_or_index_width().ok_or_else(unfit)
}

impl<'c> IntegerAttr<'c> {
    /// `value`, sign-extended or truncated to the type's width.
    ///
    /// # Panics
    /// If the type is not an integer type or `index`.
    #[inline]
    #[track_caller]
    pub fn get(ty: impl Into<Type<'c>>, value: i64) -> Self {
        let ty = ty.into();
        let width = valid(width_of(ty), "IntegerAttr");
        if width == 0 || ty.is_unsigned_integer() {
            return Self::from_ap_int(ty, &ApInt::from_i64(width, value));
        }
        let unused = 64u32.saturating_sub(width);
        Self::unique(ty, value << unused >> unused, &[])
    }

    /// The `index` of this value.
    #[inline]
    pub fn index(ctx: &'c Context, value: i64) -> Self {
        Self::unique(IndexType::get(ctx), value, &[])
    }

    /// The constant of these bits.
    ///
    /// # Panics
    /// If the type is not an integer type or `index` of the value's width.
    #[inline]
    #[track_caller]
    pub fn from_ap_int(ty: impl Into<Type<'c>>, value: &ApInt) -> Self {
        valid(Self::from_ap_int_checked(ty.into(), value), "IntegerAttr")
    }

    /// The constant of these bits, or why the type does not suit them.
    #[inline]
    pub fn from_ap_int_checked(ty: Type<'c>, value: &ApInt) -> Result<Self> {
        ensure!(width_of(ty)? == value.width(), "`{ty}` does not have {} bits", value.width());
        let is_unsigned = ty.is_unsigned_integer();
        let small = if is_unsigned {
            value.to_u64().and_then(|it| it.try_into().ok())
        } else {
            value.to_i64()
        };
        if let Some(small) = small {
            return Self::unique_checked(ty, small, &[]);
        }
        let bits = if is_unsigned { value.active_bits() + 1 } else { value.significant_bits() };
        let mut words = value.words().to_vec();
        words.resize(bits.div_ceil(64) as usize, 0);
        let unused = (words.len() as u32 * 64).saturating_sub(value.width());
        if let Some(top) = words.last_mut().filter(|_| !is_unsigned) {
            *top = ((*top as i64) << unused >> unused) as u64;
        }
        Self::unique_checked(ty, 0, &words)
    }

    /// The number of bits.
    #[inline]
    pub fn width(self) -> u32 {
        self.ty().int_or_index_width().unwrap_or_default()
    }

    /// The bits.
    #[inline]
    pub fn value(self) -> ApInt {
        let width = self.width();
        match self.wide() {
            [] => ApInt::from_i64(width, self.small()),
            words => ApInt::from_words(width.min(words.len() as u32 * 64), words).sext(width),
        }
    }

    /// The value, if it fits. It is read as signed unless the type is unsigned.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        self.wide().is_empty().then(|| self.small())
    }

    /// The bits read as unsigned, if they fit.
    #[inline]
    pub fn as_u64(self) -> Option<u64> {
        self.value().to_u64()
    }

    /// Whether it is zero.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.as_i64() == Some(0)
    }

    /// Whether it is below zero. It is read as signed unless the type is unsigned.
    pub fn is_negative(self) -> bool {
        self.top_word() < 0
    }

    fn top_word(self) -> i64 {
        self.wide().last().map_or(self.small(), |&top| top as i64)
    }
}

impl Verify for IntegerAttr<'_> {
    fn verify(self) -> Result {
        let (ty, top, words) = (self.ty(), self.top_word(), self.wide().len().max(1));
        let needed = words as u32 * 64 + 1 - (top ^ (top >> 63)).leading_zeros();
        let (width, is_unsigned) = (width_of(ty)?, ty.is_unsigned_integer());
        let fits = if is_unsigned { top >= 0 && needed <= width + 1 } else { needed <= width };
        ensure!(fits || self.is_zero(), "the integer does not fit in `{ty}`");
        Ok(())
    }
}

/// An `i1` constant: `true` or `false`.
#[attr_def(view = |integer| integer.ty().is_signless_integer(1))]
pub struct BoolAttr<'c>(IntegerAttr<'c>);

impl<'c> BoolAttr<'c> {
    /// `true` or `false`.
    #[inline]
    pub fn get(ctx: &'c Context, value: bool) -> Self {
        Self(IntegerAttr::get(IntegerType::get(ctx, 1), value.into()))
    }

    /// Which of the two it is.
    #[inline]
    pub fn value(self) -> bool {
        !self.0.is_zero()
    }
}

/// A float of any format, kept bit for bit: `1.5 : f32`.
#[attr_def(syntax, verify, get = unique, context = ty)]
pub struct FloatAttr<'c> {
    /// The type.
    #[field(own_type)]
    ty: FloatType<'c>,
    #[field(private)]
    bits: [u64; 2],
    /// Keeps a replacement of the type from giving the bits another meaning.
    #[field(private)]
    format: FloatFormat,
}

impl<'c> FloatAttr<'c> {
    /// The constant of this value, which may be an `f32` or an `f64`, in the value's format.
    #[inline]
    pub fn get(ctx: &'c Context, value: impl Into<Float>) -> Self {
        let value = value.into();
        let bits = [value.bits() as u64, (value.bits() >> 64) as u64];
        Self::unique(FloatType::get(ctx, value.format()), bits, value.format())
    }

    /// The value of the type that is nearest to `value`, if there is one: see [`Float::convert`].
    pub fn from_f64(ty: FloatType<'c>, value: f64) -> Option<Self> {
        Float::from_f64(ty.format(), value).map(|value| Self::get(ty.context(), value))
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Float {
        let [low, high] = self.bits().map(u128::from);
        Float::from_bits(self.format(), high << 64 | low)
    }

    /// The nearest `f64`.
    #[inline]
    pub fn as_f64(self) -> f64 {
        self.value().to_f64()
    }
}

impl Verify for FloatAttr<'_> {
    fn verify(self) -> Result {
        let (format, ty) = (self.format(), self.ty());
        ensure!(format == ty.format(), "a value of `{format}` cannot have the type `{ty}`");
        Ok(())
    }
}
