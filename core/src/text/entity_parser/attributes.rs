//! Builtin attributes.

use crate::builtin::*;
use crate::text::{Mark, Parser, TokenKind, lexer};
use crate::{Attribute, Result, Type};
use hashbrown::HashSet;
use smallvec::SmallVec;
use std::mem::take;

/// Up to this many entries, a dictionary is searched for a repeated name one by one.
const FEW_ENTRIES: usize = 16;

impl<'c> Parser<'_, 'c> {
    /// Reads an attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attribute<'c>> {
        self.attr_given(None)
    }

    /// Reads an attribute whose type is known, and so is not written after it.
    pub fn attr_of_type(&mut self, ty: impl Into<Type<'c>>) -> Result<Attribute<'c>> {
        self.attr_given(Some(ty.into()))
    }

    /// Whether the next token can start an attribute.
    pub fn at_attr(&self) -> bool {
        use TokenKind::*;
        matches!(self.peek(), AtId | HashId | Integer | Float | String)
            || matches!(self.token_text(), "[" | "{" | "-" | "true" | "false" | "unit" | "loc")
            || matches!(self.token_text(), "affine_map" | "affine_set" | "strided" | "distinct")
            || matches!(self.token_text(), "array" | "dense" | "dense_resource" | "sparse")
            || self.at_type()
    }

    fn attr_given(&mut self, ty: Option<Type<'c>>) -> Result<Attribute<'c>> {
        let (ctx, mark) = (self.context(), self.mark());
        let parsed = match (self.peek(), self.token_text()) {
            (TokenKind::Integer | TokenKind::Float, _) | (_, "-") => self.number_attr(ty),
            (TokenKind::String, _) => self.string_attr(ty),
            (TokenKind::HashId, _) if ty.is_none() && !self.at_alias() => {
                self.recurring(|parser| parser.dialect_attr(None))
            }
            (TokenKind::HashId, _) => self.dialect_attr(ty),
            (TokenKind::AtId, _) => self.symbol_ref(),
            (_, "[") => self.nested(|parser| {
                let mut values = SmallVec::<[Attribute; 8]>::new();
                parser
                    .delimited("[", "]", |parser| parser.attr().map(|value| values.push(value)))?;
                Ok(ArrayAttr::get(ctx, &values).into())
            }),
            (_, "{") => self.recurring(|parser| parser.nested(Self::dictionary)),
            (_, "true" | "false") => Ok(BoolAttr::get(ctx, self.parse()?).into()),
            (_, "unit") => self.expect("unit").map(|()| UnitAttr::get(ctx).into()),
            (_, "array") => self.recurring(|parser| parser.nested(Self::dense_array)),
            (_, "dense") => self.nested(|parser| parser.dense_elements(ty)),
            (_, "sparse") => self.nested(|parser| parser.sparse_elements(ty)),
            (_, "dense_resource") => self.nested(|parser| parser.resource_elements(ty)),
            (_, "affine_map") => self.affine_map_attr(),
            (_, "affine_set") => self.integer_set_attr(),
            (_, "strided") => self.strided_layout(),
            (_, "distinct") => self.nested(|parser| parser.distinct(ty)),
            (_, "loc") => self.location().map(|location| location.to_attr().into()),
            _ if self.at_type() => Ok(TypeAttr::get(self.ty()?).into()),
            _ => Err(self.expected("attribute value")),
        };
        self.locate(mark, parsed)
    }

    #[inline]
    fn recurring(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Attribute<'c>>,
    ) -> Result<Attribute<'c>> {
        self.remembering(|parser| read(parser).map(Attribute::erase))
            .map(crate::context::glue::assume_attr)
    }

    fn dictionary(&mut self) -> Result<Attribute<'c>> {
        let mut entries = take(&mut self.entities.spare_entries);
        self.attr_dict(&mut entries)?;
        let dictionary = DictionaryAttr::get_checked(self.context(), &entries);
        entries.clear();
        self.entities.spare_entries = entries;
        dictionary.map(Into::into)
    }

    /// Reads `{name = value, name}` and adds its entries. A name that is given twice, or that
    /// `entries` has already, is an error.
    pub fn attr_dict(&mut self, entries: &mut Vec<NamedAttribute<'c>>) -> Result {
        let mut names = HashSet::new();
        self.delimited_for(["{", "}"], ["in attribute dictionary"; 2], |parser| {
            let (ctx, mark) = (parser.context(), parser.mark());
            if !matches!(parser.peek(), TokenKind::BareId | TokenKind::String) {
                return Err(parser.expected("attribute name"));
            }
            let name = StringAttr::from_bytes(ctx, &parser.keyword_or_string()?);
            let is_repeated = if entries.len() <= FEW_ENTRIES {
                entries.iter().any(|entry| entry.name == name)
            } else {
                names.extend(entries.iter().skip(names.len()).map(|entry| entry.name));
                names.contains(&name)
            };
            if is_repeated {
                let name = name.bytes().escape_ascii();
                let message = format_args!("duplicate key '{name}' in dictionary attribute");
                return Err(parser.error_at(mark, message));
            } else if name.bytes().is_empty() {
                return Err(parser.error_at(mark, "the name of an attribute cannot be empty"));
            }
            let value = if parser.eat("=") { parser.attr()? } else { UnitAttr::get(ctx).into() };
            entries.push(NamedAttribute { name, value });
            Ok(())
        })
    }

    fn string_attr(&mut self, given: Option<Type<'c>>) -> Result<Attribute<'c>> {
        let bytes = self.bytes()?;
        let ty = if given.is_none() && self.eat(":") { Some(self.ty()?) } else { given };
        Ok(match ty {
            Some(ty) => StringAttr::typed(bytes, ty).into(),
            None => StringAttr::from_bytes(self.context(), &bytes).into(),
        })
    }

    fn symbol_ref(&mut self) -> Result<Attribute<'c>> {
        let (ctx, text) = (self.context(), self.source.text.as_bytes());
        let root = StringAttr::from_bytes(ctx, &self.symbol_name()?);
        let mut nested = SmallVec::<[StringAttr; 2]>::new();
        while self.at(":") && text.get(lexer::token_at(text, self.token.end).start) == Some(&b':') {
            self.advance();
            self.advance();
            nested.push(StringAttr::from_bytes(ctx, &self.symbol_name()?));
        }
        Ok(SymbolRefAttr::get(root, &nested).into())
    }

    fn strided_layout(&mut self) -> Result<Attribute<'c>> {
        self.advance();
        self.expect("<")?;
        let (strides, mut offset) = (self.list("[", "]", Self::integer_or_dynamic)?, 0);
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = self.integer_or_dynamic()?;
        }
        self.expect(">")?;
        Ok(StridedLayoutAttr::get(self.context(), &strides, offset).into())
    }

    fn distinct(&mut self, ty: Option<Type<'c>>) -> Result<Attribute<'c>> {
        self.require_order()?;
        let mark: Mark = self.mark();
        self.advance();
        self.expect("[")?;
        if self.at("-") {
            return Err(self.expected("the number of a distinct attribute"));
        }
        let number = self.integer()?;
        self.expect("]")?;
        self.expect("<")?;
        let referenced =
            if self.at(">") { UnitAttr::get(self.context()).into() } else { self.attr_given(ty)? };
        self.expect(">")?;
        let known = self.entities.distinct.entry(number);
        let distinct = *known.or_insert_with(|| DistinctAttr::create(referenced));
        if distinct.referenced() != referenced {
            let earlier = distinct.referenced();
            let message = format_args!("`distinct[{number}]` already refers to `{earlier}`");
            return Err(self.error_at(mark, message));
        }
        Ok(distinct.into())
    }
}
