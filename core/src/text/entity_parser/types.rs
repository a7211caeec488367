//! Builtin types.

use crate::builtin::*;
use crate::context::{EntityKind, glue::assume_type};
use crate::number::{ApInt, FloatFormat};
use crate::text::lexer::Token;
use crate::text::{Parser, TokenKind, scan};
use crate::{Attribute, Result, Type};
use smallvec::SmallVec;

const ANY_TYPE: &str = "non-function type or '('";

type Shape = SmallVec<[i64; 8]>;
type Types<'c> = SmallVec<[Type<'c>; 8]>;

/// The types of short keywords that have been met, by a hash of the keyword's bytes.
#[derive(Default)]
pub(super) struct ScalarCache<'c>([Option<(u64, Type<'c>)>; 32]);

impl<'c> ScalarCache<'c> {
    #[inline(always)]
    fn slot(&mut self, keyword: u64) -> &mut Option<(u64, Type<'c>)> {
        &mut self.0[(keyword.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize]
    }
}

/// The signedness and digits of `i32`, `si32` or `ui32`.
fn integer_keyword(keyword: &[u8]) -> Option<(Signedness, &[u8])> {
    let (signedness, digits) = match keyword {
        [b'i', digits @ ..] => (Signedness::Signless, digits),
        [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
        [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then_some((signedness, digits))
}

impl<'a, 'c> Parser<'a, 'c> {
    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type<'c>> {
        if let Some(key) = self.short_keyword()
            && let Some((known, ty)) = *self.entities.scalars.slot(key)
            && known == key
        {
            self.advance();
            return Ok(ty);
        }
        self.unremembered_type()
    }

    /// The next token as a number, if it is a keyword of up to eight bytes.
    #[inline(always)]
    fn short_keyword(&self) -> Option<u64> {
        let Token { kind, start, end } = self.token;
        (kind == TokenKind::BareId && end - start <= 8)
            .then(|| scan::packed(self.source.text.as_bytes(), start, end - start))
    }

    #[inline(never)]
    fn unremembered_type(&mut self) -> Result<Type<'c>> {
        match self.peek() {
            TokenKind::BareId => self.keyword_type(),
            TokenKind::BangId if self.at_alias() => self.dialect_type(),
            TokenKind::BangId => {
                self.remembering(|parser| parser.dialect_type().map(Type::erase)).map(assume_type)
            }
            _ if self.at("(") => self.nested(|parser| {
                let (mut inputs, mut results) = (Types::new(), Types::new());
                parser.inline_function_type(&mut inputs, &mut results)?;
                Ok(FunctionType::get(parser.context(), &inputs, &results).into())
            }),
            _ => Err(self.expected(ANY_TYPE)),
        }
    }

    /// Whether the next token can start a type.
    pub fn at_type(&self) -> bool {
        match (self.peek(), self.token_text()) {
            (TokenKind::BangId, _) | (_, "(") => true,
            (_, "index" | "none" | "tensor" | "memref" | "vector" | "complex" | "tuple") => true,
            (TokenKind::BareId, keyword) => {
                integer_keyword(keyword.as_bytes()).is_some()
                    || FloatFormat::from_keyword(keyword.as_bytes()).is_some()
            }
            _ => false,
        }
    }

    /// Reads `: type`.
    pub fn colon_type(&mut self) -> Result<Type<'c>> {
        self.expect(":")?;
        self.ty()
    }

    /// Reads one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type<'c>>> {
        let mut types = Vec::new();
        self.comma_separated(|parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `-> type` or `-> (types)`. Without an arrow there are no types.
    pub fn arrow_types(&mut self) -> Result<Vec<Type<'c>>> {
        let mut types = Vec::new();
        if self.eat("->") {
            self.result_types(&mut types)?;
        }
        Ok(types)
    }

    /// Reads a function type, and adds its inputs and results to the lists.
    pub fn function_type(
        &mut self,
        inputs: &mut impl Extend<Type<'c>>,
        results: &mut impl Extend<Type<'c>>,
    ) -> Result {
        if self.at("(") {
            return self.inline_function_type(inputs, results);
        }
        let (mark, ty) = (self.mark(), self.ty()?);
        let function: FunctionType = self.narrow(mark, ty, || "a function type".into())?;
        inputs.extend(function.inputs().iter().copied());
        results.extend(function.results().iter().copied());
        Ok(())
    }

    fn inline_function_type(
        &mut self,
        inputs: &mut impl Extend<Type<'c>>,
        results: &mut impl Extend<Type<'c>>,
    ) -> Result {
        self.delimited("(", ")", |parser| parser.ty().map(|ty| inputs.extend([ty])))?;
        self.expect_for("->", "in function type")?;
        self.result_types(results)
    }

    fn result_types(&mut self, results: &mut impl Extend<Type<'c>>) -> Result {
        let mut one = |parser: &mut Self| parser.ty().map(|ty| results.extend([ty]));
        if self.at("(") { self.delimited("(", ")", one) } else { one(self) }
    }

    #[inline]
    fn keyword_type(&mut self) -> Result<Type<'c>> {
        let mark = self.mark();
        let shaped = match self.token_text() {
            "tensor" => Self::tensor_type,
            "memref" => Self::memref_type,
            "vector" => Self::vector_type,
            "complex" => return self.run_hook(ComplexType::DEF, mark).map(assume_type),
            "tuple" => return self.run_hook(TupleType::DEF, mark).map(assume_type),
            keyword => return self.scalar_type(keyword.as_bytes()),
        };
        let ty = self.remembering(|parser| {
            parser.advance();
            parser.expect("<")?;
            let ty = parser.nested(shaped);
            parser.locate(mark, ty).map(Type::erase)
        });
        ty.map(assume_type)
    }

    fn scalar_type(&mut self, keyword: &[u8]) -> Result<Type<'c>> {
        let ty = self.new_scalar_type(keyword)?;
        if let Some(key) = self.short_keyword() {
            *self.entities.scalars.slot(key) = Some((key, ty));
        }
        self.advance();
        Ok(ty)
    }

    fn new_scalar_type(&self, keyword: &[u8]) -> Result<Type<'c>> {
        let ctx = self.context();
        if let Some((signedness, digits)) = integer_keyword(keyword) {
            let width = ApInt::from_decimal(32, digits).and_then(|width| width.to_u64());
            let width = width.map_or(u32::MAX, |width| width as u32);
            let integer = IntegerType::get_with_checked(ctx, width, signedness);
            return self.locate(self.mark(), integer).map(Into::into);
        }
        match (keyword, FloatFormat::from_keyword(keyword)) {
            (_, Some(format)) => Ok(FloatType::get(ctx, format).into()),
            (b"index", _) => Ok(IndexType::get(ctx).into()),
            (b"none", _) => Ok(NoneType::get(ctx).into()),
            _ => Err(self.expected(ANY_TYPE)),
        }
    }

    /// Reads the sizes before an element type, each with its `x`: `2x?x`. `?` is [`DYNAMIC`].
    pub fn dimensions(&mut self) -> Result<Vec<i64>> {
        self.shape().map(Shape::into_vec)
    }

    /// Reads one or more sizes with `x` between them: `2x?`. `?` is [`DYNAMIC`].
    pub fn dimension_list(&mut self) -> Result<Vec<i64>> {
        let mut shape = vec![self.size()?];
        while self.eat_x() {
            shape.push(self.size()?);
        }
        Ok(shape)
    }

    /// Reads an integer, or `?` for [`DYNAMIC`].
    pub fn integer_or_dynamic(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        match (self.mark(), self.integer()?) {
            (mark, DYNAMIC) => Err(self.error_at(mark, "this integer is too far below zero")),
            (_, value) => Ok(value),
        }
    }

    #[inline]
    fn shape(&mut self) -> Result<Shape> {
        let mut shape = Shape::new();
        self.plain_dimensions(&mut shape);
        while self.peek() == TokenKind::Integer || self.at("?") {
            shape.push(self.size()?);
            self.expect_x()?;
        }
        Ok(shape)
    }

    /// Takes dimensions without spaces straight from the bytes: as tokens, each `x` would be the
    /// start of a name that runs to the end of the type.
    #[inline]
    fn plain_dimensions(&mut self, shape: &mut Shape) {
        let text = self.source.text.as_bytes();
        let mut rest = &text[self.token.start..];
        loop {
            let digits = rest.iter().take(18).take_while(|byte| byte.is_ascii_digit()).count();
            let (size, after) = match (digits, &rest[digits..]) {
                (0, [b'?', b'x', after @ ..]) => (DYNAMIC, after),
                (1.., [b'x', after @ ..]) => {
                    let add = |size, digit: &u8| size * 10 + i64::from(digit - b'0');
                    (rest[..digits].iter().fold(0, add), after)
                }
                _ => break,
            };
            shape.push(size);
            rest = after;
        }
        if rest.len() != text.len() - self.token.start {
            self.seek(text.len() - rest.len());
        }
    }

    fn size(&mut self) -> Result<i64> {
        if self.eat("?") {
            Ok(DYNAMIC)
        } else if self.peek() != TokenKind::Integer {
            Err(self.expected("the size of a dimension"))
        } else if self.token_text().starts_with("0x") {
            // In a shape this is a zero and a separator.
            self.seek(self.token.start + 1);
            Ok(0)
        } else {
            self.integer()
        }
    }

    fn eat_x(&mut self) -> bool {
        let found = self.peek() == TokenKind::BareId && self.token_text().starts_with('x');
        if found {
            self.seek(self.token.start + 1);
        }
        found
    }

    fn expect_x(&mut self) -> Result {
        if self.eat_x() { Ok(()) } else { Err(self.expected("'x' in dimension list")) }
    }

    fn shape_or_star(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") { self.expect_x().map(|()| None) } else { self.shape().map(Some) }
    }

    fn tensor_type(&mut self) -> Result<Type<'c>> {
        let (shape, element) = (self.shape_or_star()?, self.ty()?);
        let has_encoding = self.eat(",") && self.at_attr();
        if has_encoding && shape.is_none() {
            return Err(self.error("an unranked tensor cannot have an encoding"));
        }
        let encoding = if has_encoding { Some(self.attr()?) } else { None };
        self.expect_for(">", "in tensor type")?;
        match shape {
            Some(shape) => {
                RankedTensorType::get_with_checked(&shape, element, encoding).map(Into::into)
            }
            None => UnrankedTensorType::get_checked(element).map(Into::into),
        }
    }

    fn memref_type(&mut self) -> Result<Type<'c>> {
        let (shape, element) = (self.shape_or_star()?, self.ty()?);
        let (mut layout, mut space) = (None, None::<Attribute>);
        while self.eat(",") {
            let (mark, attr) = (self.mark(), self.attr()?);
            // An unregistered attribute is known to be the layout only by what follows it.
            if shape.is_some() && layout.is_none() && !attr.isa::<AnyMemRefLayout>() {
                layout = space.take_if(|first| first.isa::<OpaqueAttr>());
            }
            if space.is_some() {
                return Err(self.error_at(mark, "nothing can follow the memory space of a memref"));
            } else if !attr.isa::<AnyMemRefLayout>() {
                space = Some(attr);
            } else if shape.is_some() {
                layout = Some(attr);
            } else {
                return Err(self.error_at(mark, "an unranked memref cannot have a layout"));
            }
        }
        if !self.eat(">") {
            return Err(self.expected("',' or '>' in memref type"));
        }
        match shape {
            Some(shape) => {
                MemRefType::get_with_checked(&shape, element, layout, space).map(Into::into)
            }
            None => UnrankedMemRefType::get_checked(element, space).map(Into::into),
        }
    }

    fn vector_type(&mut self) -> Result<Type<'c>> {
        let (mut shape, mut scalable) = (Shape::new(), SmallVec::<[bool; 16]>::new());
        loop {
            self.plain_dimensions(&mut shape);
            scalable.resize(shape.len(), false);
            let is_scalable = self.eat("[");
            if !is_scalable && self.peek() != TokenKind::Integer {
                break;
            }
            shape.push(self.size()?);
            scalable.push(is_scalable);
            if is_scalable {
                self.expect("]")?;
            }
            self.expect_x()?;
        }
        let element = self.ty()?;
        self.expect_for(">", "in vector type")?;
        VectorType::get_with_checked(&shape, element, &scalable).map(Into::into)
    }
}
