//! Dense arrays, and dense, sparse and resource elements.
//!
//! A literal comes before its type. The parser skips ahead to the type and then comes back, so that
//! each element goes straight into its bytes.

use crate::builtin::scalar::ElementLayout;
use crate::builtin::*;
use crate::text::{Mark, Parser, TokenKind, hex, lexer};
use crate::{Attribute, Result, Type, ensure};
use std::borrow::Cow;

/// The shape that brackets show. A lone element shows none.
type ShownShape = Option<Vec<i64>>;

enum ElementsType<'c> {
    Shaped(ShapedType<'c>),
    /// An unregistered type, which may be shaped.
    Opaque(Type<'c>),
}

enum Contents<'a> {
    Bytes(Vec<u8>),
    Hex(Vec<u8>),
    Strings(Vec<Cow<'a, [u8]>>),
}

impl Contents<'_> {
    fn into_attr(self, ty: ShapedType<'_>) -> Result<Attribute<'_>> {
        let data = match self {
            Self::Strings(all) => {
                return DenseStringElementsAttr::get_checked(ty, &all).map(Into::into);
            }
            Self::Hex(packed) if ty.element_type().is_integer(1) => unpack_bits(&packed, ty)?,
            Self::Bytes(data) | Self::Hex(data) => data,
        };
        DenseElementsAttr::from_bytes(ty, &data).map(Into::into)
    }
}

fn unpack_bits(packed: &[u8], ty: ShapedType<'_>) -> Result<Vec<u8>> {
    let count = static_len(ty)?;
    if let ([byte @ (0 | 255)], _) | ([byte], 1) = (packed, count) {
        return Ok(vec![u8::from(*byte != 0)]);
    }
    let (needed, given) = (count.div_ceil(8), packed.len());
    ensure!(needed == given, "`{ty}` takes {needed} bytes of bits, and {given} are given");
    Ok((0..count).map(|index| packed[index / 8] >> (index % 8) & 1).collect())
}

impl<'a, 'c> Parser<'a, 'c> {
    pub(super) fn dense_array(&mut self) -> Result<Attribute<'c>> {
        self.advance();
        self.expect("<")?;
        let (mark, ty) = (self.mark(), self.ty()?);
        self.locate(mark, DenseArrayAttr::scalar_for(ty))?;
        let is_empty = !self.eat(":");
        let array = self.array_elements(ty, is_empty)?;
        self.expect(">").map(|()| array)
    }

    /// Reads `[1, 2]` as a dense array of `ty`, or else any attribute.
    pub(crate) fn bracketed_array(&mut self, ty: Type<'c>) -> Result<Attribute<'c>> {
        if !self.eat("[") {
            return self.attr();
        }
        let array = self.array_elements(ty, self.at("]"))?;
        self.expect("]").map(|()| array)
    }

    fn array_elements(&mut self, ty: Type<'c>, is_empty: bool) -> Result<Attribute<'c>> {
        let scalar = DenseArrayAttr::scalar_for(ty)?;
        let (mut data, mut len) = (Vec::new(), 0);
        if !is_empty {
            self.comma_separated(|parser| {
                if scalar.width() == 1 && parser.at_number() {
                    return Err(parser.expected("'true' or 'false' values for i1 type"));
                }
                len += 1;
                parser.scalar_into(scalar, ty, &mut data)
            })?;
        }
        DenseArrayAttr::get_checked(ty, len, &data).map(Into::into)
    }

    pub(super) fn dense_elements(&mut self, given: Option<Type<'c>>) -> Result<Attribute<'c>> {
        self.with_type_ahead(given, |parser, ty| {
            if parser.at(">") {
                ensure!(static_len(ty)? == 0, "`{ty}` has elements, and none are given");
                return no_elements(ty);
            }
            let (contents, shown) = parser.contents(ty.element_type(), true)?;
            if let Some(shown) = shown {
                ensure!(
                    shown == ty.shape(),
                    "the elements have the shape {shown:?}, unlike `{ty}`"
                );
            }
            contents.into_attr(ty)
        })
    }

    pub(super) fn sparse_elements(&mut self, given: Option<Type<'c>>) -> Result<Attribute<'c>> {
        self.with_type_ahead(given, |parser, ty| {
            let tensor = |shape: &[i64], element| {
                RankedTensorType::get_checked(shape, element).map(ShapedType::from)
            };
            let (rank, element) = (ty.shape().len() as i64, ty.element_type());
            let coordinate = Type::from(IntegerType::get(parser.context(), 64));
            let (indices, values) = if parser.at(">") {
                (
                    no_elements(tensor(&[0, rank], coordinate)?)?,
                    no_elements(tensor(&[0], element)?)?,
                )
            } else {
                let (indices, shown) = parser.contents(coordinate, false)?;
                let mut shape = shown.unwrap_or_else(|| vec![1, rank]);
                if shape == [0] && rank == 1 {
                    shape.push(1);
                }
                parser.expect(",")?;
                let (values, shown) = parser.contents(element, true)?;
                let values_type = tensor(shown.as_deref().unwrap_or(&shape[..1]), element)?;
                (indices.into_attr(tensor(&shape, coordinate)?)?, values.into_attr(values_type)?)
            };
            SparseElementsAttr::get_checked(ty, indices.cast(), values).map(Into::into)
        })
    }

    pub(super) fn resource_elements(&mut self, given: Option<Type<'c>>) -> Result<Attribute<'c>> {
        let start = self.token.start;
        self.advance();
        self.expect("<")?;
        let resource = self.resource()?;
        self.expect(">")?;
        let end = self.previous_end;
        match self.elements_type(given)? {
            ElementsType::Shaped(ty) => {
                DenseResourceElementsAttr::get_checked(ty, resource).map(Into::into)
            }
            ElementsType::Opaque(ty) => self.opaque_literal(start..end, ty),
        }
    }

    fn elements_type(&mut self, given: Option<Type<'c>>) -> Result<ElementsType<'c>> {
        let (mark, ty) = (self.mark(), given.map_or_else(|| self.colon_type(), Ok)?);
        if ty.isa::<OpaqueType>() {
            return Ok(ElementsType::Opaque(ty));
        }
        self.narrow(mark, ty, || "a vector, a tensor or another shaped type".into())
            .map(ElementsType::Shaped)
    }

    /// Reads `keyword<literals> : type`, the literals last.
    fn with_type_ahead(
        &mut self,
        given: Option<Type<'c>>,
        literals: impl FnOnce(&mut Self, ShapedType<'c>) -> Result<Attribute<'c>>,
    ) -> Result<Attribute<'c>> {
        let keyword = self.token.start;
        self.advance();
        self.expect("<")?;
        let start = self.mark();
        self.skip_literals();
        let ty = self.expect(">").and_then(|()| self.elements_type(given));
        let end = self.previous_end;
        self.rewind(start);
        let attr = match ty.map_err(|later| self.check_literals().err().unwrap_or(later))? {
            ElementsType::Shaped(ty) if has_opaque_elements(ty) && self.at_numbers() => {
                self.check_literals()?;
                self.opaque_literal(keyword..self.previous_end, ty.into())?
            }
            ElementsType::Shaped(ty) => {
                static_len(ty)?;
                let attr = literals(self, ty)?;
                self.expect(">").map(|()| attr)?
            }
            ElementsType::Opaque(ty) => {
                self.check_literals()?;
                self.opaque_literal(keyword..self.previous_end, ty)?
            }
        };
        self.seek(end);
        Ok(attr)
    }

    /// Whether the literals that are next have no string.
    fn at_numbers(&self) -> bool {
        let rest = &self.source.text.as_bytes()[self.token.start..];
        !self.at(">") && memchr::memchr2(b'"', b'>', rest).is_some_and(|at| rest[at] == b'>')
    }

    /// Goes to the next `>` outside strings and comments.
    fn skip_literals(&mut self) {
        let (text, mut offset) = (self.source.text.as_bytes(), self.token.start);
        if self.peek() == TokenKind::String {
            offset = self.token.end;
        }
        while let Some(found) = memchr::memchr3(b'>', b'"', b'/', &text[offset..]) {
            let token = lexer::token_at(text, offset + found);
            if text.get(token.start) == Some(&b'>') || token.kind == TokenKind::Invalid {
                return self.seek(offset + found);
            }
            offset = token.end;
        }
        self.seek(text.len());
    }

    /// Finds a fault in literals whose type could not be read, since that may be the cause.
    #[cold]
    fn check_literals(&mut self) -> Result {
        let scalar = |parser: &mut Self| match parser.peek() {
            TokenKind::String => parser.bytes().map(drop),
            _ if parser.eat("true") || parser.eat("false") => Ok(()),
            _ => parser.literal().map(drop),
        };
        let element = |parser: &mut Self| match parser.at("(") {
            true => parser.delimited("(", ")", scalar),
            false => scalar(parser),
        };
        if !self.at(">") {
            self.comma_separated(|parser| parser.nested_lists(element).map(drop))?;
        }
        self.expect(">")
    }

    fn contents(
        &mut self,
        element: Type<'c>,
        allow_hex: bool,
    ) -> Result<(Contents<'a>, ShownShape)> {
        let Some(ElementLayout { scalar, scalar_type, is_complex }) = ElementLayout::of(element)
        else {
            let mut strings = Vec::new();
            let shape =
                self.nested_lists(|parser| parser.bytes().map(|text| strings.push(text)))?;
            return Ok((Contents::Strings(strings), shape));
        };
        if allow_hex && self.peek() == TokenKind::String {
            return Ok((Contents::Hex(self.hex_string()?), None));
        }
        let mut data = Vec::new();
        let shape = self.nested_lists(|parser| {
            if !is_complex {
                return parser.scalar_into(scalar, scalar_type, &mut data);
            }
            parser.expect("(")?;
            parser.scalar_into(scalar, scalar_type, &mut data)?;
            parser.expect(",")?;
            parser.scalar_into(scalar, scalar_type, &mut data)?;
            parser.expect(")")
        })?;
        Ok((Contents::Bytes(data), shape))
    }

    /// Reads `"0x..."`.
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let digits = self.token_text().strip_prefix("\"0x").and_then(|text| text.strip_suffix('"'));
        let bytes = digits.and_then(|digits| hex::decode(digits.as_bytes()));
        let bytes =
            bytes.ok_or_else(|| self.expected("a string of `0x` and pairs of hex digits"))?;
        self.advance();
        Ok(bytes)
    }

    /// Reads a lone element, or lists within lists that make a rectangular block.
    #[inline]
    fn nested_lists(&mut self, mut element: impl FnMut(&mut Self) -> Result) -> Result<ShownShape> {
        const UNKNOWN: i64 = -1;
        if !self.at("[") {
            return element(self).map(|()| None);
        }
        // The number of items so far in each list that is open.
        let (mut counts, mut shape) = (Vec::new(), Vec::new());
        let uneven = |parser: &Self, mark: Mark| {
            Err(parser.error_at(mark, "the lists of these elements differ in length or depth"))
        };
        loop {
            let mut is_empty = false;
            while self.eat("[") {
                counts.push(0);
                is_empty = self.at("]");
            }
            if shape.is_empty() {
                shape = vec![UNKNOWN; counts.len()];
            } else if shape.len() != counts.len() {
                return uneven(self, self.mark());
            }
            if !is_empty {
                element(self)?;
            }
            let mut finished = i64::from(!is_empty);
            loop {
                let Some(depth) = counts.len().checked_sub(1) else { return Ok(Some(shape)) };
                counts[depth] += std::mem::replace(&mut finished, 1);
                if self.eat(",") {
                    break;
                } else if !self.at("]") {
                    return Err(self.expected("',' or ']'"));
                } else if shape[depth] != UNKNOWN && shape[depth] != counts[depth] {
                    return uneven(self, self.mark());
                }
                self.advance();
                shape[depth] = counts[depth];
                counts.pop();
            }
        }
    }
}

/// Whether its elements are of an unregistered type, which may be a float type.
fn has_opaque_elements(ty: ShapedType<'_>) -> bool {
    let element = ty.element_type();
    element.dyn_cast().map_or(element, ComplexType::element_type).isa::<OpaqueType>()
}

fn no_elements(ty: ShapedType<'_>) -> Result<Attribute<'_>> {
    match ElementLayout::of(ty.element_type()) {
        Some(_) => Contents::Bytes(Vec::new()).into_attr(ty),
        None => Contents::Strings(Vec::new()).into_attr(ty),
    }
}
