//! Number literals.

use crate::builtin::scalar::{Scalar, write_float};
use crate::builtin::{FloatAttr, FloatType, IntegerAttr, IntegerType, OpaqueType, Signedness};
use crate::number::{ApInt, Float, FloatFormat};
use crate::text::{Mark, Parser, TokenKind};
use crate::{Attribute, Error, Result, Type};

/// A number whose type may not be known yet.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    mark: Mark,
    negative: bool,
    is_float: bool,
    digits: &'a str,
}

impl Literal<'_> {
    #[inline]
    fn magnitude(self, width: u32) -> Option<ApInt> {
        match self.digits.as_bytes() {
            [b'0', b'x', hex @ ..] => ApInt::from_hex(width, hex),
            decimal => ApInt::from_decimal(width, decimal),
        }
    }
}

impl<'a, 'c> Parser<'a, 'c> {
    /// Whether the next token can start a number.
    pub fn at_number(&self) -> bool {
        matches!(self.peek(), TokenKind::Integer | TokenKind::Float) || self.at("-")
    }

    /// Reads a float of this format: a decimal with a point, or its bits in hexadecimal.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        let literal = self.literal()?;
        self.float_value(literal, format)
    }

    /// Reads an integer of any size, in as few bits as hold it as a signed number.
    pub fn any_integer(&mut self) -> Result<ApInt> {
        let literal = self.integer_literal()?;
        // A digit takes at most four bits.
        let width = (literal.digits.len() as u64 * 4 + 1).min(ApInt::MAX_WIDTH.into()) as u32;
        let value = self.integer_of_width(literal, width, Signedness::Signed)?;
        Ok(value.trunc(value.significant_bits().max(1)))
    }

    /// Reads an integer that fits in `width` bits, as a signed or as an unsigned number.
    pub fn ap_int(&mut self, width: u32) -> Result<ApInt> {
        let literal = self.integer_literal()?;
        self.integer_of_width(literal, width, Signedness::Signless)
    }

    fn integer_literal(&mut self) -> Result<Literal<'a>> {
        let (mark, negative) = (self.mark(), self.eat("-"));
        let digits =
            self.eat_token(TokenKind::Integer).ok_or_else(|| self.expected("integer value"))?;
        let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'x'));
        Ok(Literal { mark, negative: negative && !is_zero, is_float: false, digits })
    }

    fn integer_of_width(
        &self,
        literal: Literal<'_>,
        width: u32,
        sign: Signedness,
    ) -> Result<ApInt> {
        let fault = |message: &dyn std::fmt::Display| self.error_at(literal.mark, message);
        if width > ApInt::MAX_WIDTH {
            return Err(fault(&format_args!("an integer has at most {} bits", ApInt::MAX_WIDTH)));
        }
        self.integer_value(literal, width, sign).ok_or_else(|| {
            fault(&format_args!("integer value too large: it does not fit in {width} bits"))
        })
    }

    #[inline(always)]
    pub(super) fn literal(&mut self) -> Result<Literal<'a>> {
        let (mark, negative) = (self.mark(), self.eat("-"));
        let (is_float, digits) = (self.peek() == TokenKind::Float, self.token_text());
        if !is_float && self.peek() != TokenKind::Integer {
            return Err(self.expected("a number"));
        }
        self.advance();
        Ok(Literal { mark, negative, is_float, digits })
    }

    #[inline]
    fn float_value(&self, literal: Literal<'_>, format: FloatFormat) -> Result<Float> {
        let fault = |message: &dyn std::fmt::Display| self.error_at(literal.mark, message);
        if literal.is_float {
            Float::parse_decimal(format, literal.digits, literal.negative)
                .map_err(|reason| fault(&format_args!("this is no `{format}`: {reason}")))
        } else if !literal.digits.starts_with("0x") {
            Err(fault(&format_args!(
                "unexpected decimal integer literal for a floating point value: a decimal `{format}` needs a point, as in `1.0`"
            )))
        } else if literal.negative {
            Err(fault(&"the hexadecimal bits of a float include its sign: remove the `-`"))
        } else {
            let bits = literal.magnitude(format.width());
            bits.map(|bits| Float::from_int_bits(format, &bits))
                .ok_or_else(|| fault(&format_args!("these bits do not fit in `{format}`")))
        }
    }

    #[inline]
    fn integer_value(&self, literal: Literal<'_>, width: u32, sign: Signedness) -> Option<ApInt> {
        let magnitude = literal.magnitude(width).filter(|_| !literal.is_float)?;
        match (literal.negative, sign) {
            (true, Signedness::Unsigned) => None,
            (true, _) => Some(magnitude.overflowing_sneg().0).filter(ApInt::is_negative),
            (false, Signedness::Signed) => (!magnitude.is_negative()).then_some(magnitude),
            (false, _) => Some(magnitude),
        }
    }

    #[cold]
    fn unfit_integer(&self, literal: Literal<'_>, ty: Type<'_>) -> Error {
        let problem = match literal {
            Literal { is_float: true, .. } => "floating point value not valid for specified type",
            Literal { negative: true, digits: "0", .. } => "zero has no sign in",
            _ => "integer constant out of range for attribute: it is out of the range of",
        };
        self.error_at(literal.mark, format_args!("{problem} `{ty}`"))
    }

    /// Reads a number and, unless its type is given, any `: type` after it.
    pub(super) fn number_attr(&mut self, given: Option<Type<'c>>) -> Result<Attribute<'c>> {
        let (ctx, literal, end) = (self.context(), self.literal()?, self.previous_end);
        let ty = match given {
            Some(ty) => ty,
            None if self.eat(":") => self.ty()?,
            None if literal.is_float => FloatType::get(ctx, FloatFormat::F64).into(),
            None => IntegerType::get(ctx, 64).into(),
        };
        match Scalar::of(ty) {
            Some(Scalar::Float(format)) => {
                Ok(FloatAttr::get(ctx, self.float_value(literal, format)?).into())
            }
            Some(Scalar::Integer(width, sign)) => match self.integer_value(literal, width, sign) {
                Some(value) => Ok(IntegerAttr::from_ap_int(ty, &value).into()),
                None => Err(self.unfit_integer(literal, ty)),
            },
            None if literal.is_float && ty.isa::<OpaqueType>() => {
                self.opaque_literal(literal.mark.0 as usize..end, ty)
            }
            None if literal.is_float => Err(self.unfit_integer(literal, ty)),
            None => {
                let message = format_args!("integer literal not valid for specified type `{ty}`");
                Err(self.error_at(literal.mark, message))
            }
        }
    }

    /// Reads one number of a dense attribute, and appends its bytes. `scalar` is made from `ty`.
    #[inline]
    pub(super) fn scalar_into(
        &mut self,
        scalar: Scalar,
        ty: Type<'c>,
        out: &mut Vec<u8>,
    ) -> Result {
        match scalar {
            Scalar::Float(format) => write_float(self.float(format)?, out),
            Scalar::Integer(1, _) if !self.at_number() => out.push(self.parse::<bool>()?.into()),
            Scalar::Integer(width, sign) => {
                let literal = self.literal()?;
                let value = self.integer_value(literal, width, sign);
                value.ok_or_else(|| self.unfit_integer(literal, ty))?.write_le_bytes(out);
                if width > 512 && out.len() > MAX_WIDE_BYTES {
                    let limit = MAX_WIDE_BYTES >> 20;
                    let message =
                        format_args!("these `{ty}` elements exceed the limit of {limit} MiB");
                    return Err(self.error_at(literal.mark, message));
                }
            }
        }
        Ok(())
    }
}

/// A digit can stand for two megabytes of a very wide integer.
const MAX_WIDE_BYTES: usize = 64 << 20;
