//! Locations.

use crate::builtin::*;
use crate::text::name_table::Name;
use crate::text::{Mark, Parser, TokenKind};
use crate::{Attribute, Result};
use smallvec::SmallVec;

/// The `loc(...)` after an op or an argument.
pub(in crate::text) enum TrailingLocation<'c> {
    Absent,
    Known(Location<'c>),
    /// The use of an alias that the file has yet to define.
    Deferred(Mark),
}

impl<'c> Parser<'_, 'c> {
    /// Reads `loc(...)`.
    pub fn location(&mut self) -> Result<Location<'c>> {
        self.expect("loc")?;
        self.expect("(")?;
        let location = self.bare_location()?;
        self.expect(")").map(|()| location)
    }

    /// Reads `loc(...)` if it is next. It may use aliases that the file defines further down.
    pub fn optional_location(&mut self) -> Result<Option<Location<'c>>> {
        self.at("loc").then(|| self.with_later_aliases(Self::location)).transpose()
    }

    #[inline]
    pub(in crate::text) fn trailing_location(&mut self) -> Result<TrailingLocation<'c>> {
        if !self.eat("loc") {
            return Ok(TrailingLocation::Absent);
        }
        self.expect("(")?;
        let (name, mark) = (self.token_text(), self.mark());
        let is_alias = self.peek() == TokenKind::HashId && !name.contains('.');
        let location = if is_alias && !self.at_defined_alias() {
            self.advance();
            TrailingLocation::Deferred(mark)
        } else {
            TrailingLocation::Known(self.bare_location()?)
        };
        self.expect(")").map(|()| location)
    }

    pub(in crate::text) fn resolve_location_alias(&self, mark: Mark) -> Result<Location<'c>> {
        let name = self.token_text_at(mark);
        let alias =
            self.entities.aliases.find(Name::new(self.source.text, mark, name.len() as u32));
        let attr = alias.and_then(|alias| alias.meaning.entity.attr_as());
        let undefined = || {
            self.error_at(
                mark,
                format_args!("operation location alias was never defined: '{name}'"),
            )
        };
        self.as_location(mark, attr.ok_or_else(undefined)?).map(Into::into)
    }

    fn as_location(&self, mark: Mark, attr: Attribute<'c>) -> Result<LocationAttr<'c>> {
        if let Some(unregistered) = attr.dyn_cast::<OpaqueAttr>() {
            return Ok(UnregisteredLoc::get(unregistered).into());
        }
        self.narrow(mark, attr, || "a location".into())
    }

    /// A location inside another. An alias is an attribute already, and is not looked up again.
    fn inner_location(&mut self) -> Result<LocationAttr<'c>> {
        if self.peek() != TokenKind::HashId {
            return self.bare_location().map(Location::to_attr);
        }
        let (mark, attr) = (self.mark(), self.dialect_attr(None)?);
        self.as_location(mark, attr)
    }

    fn bare_location(&mut self) -> Result<Location<'c>> {
        if self.peek() == TokenKind::String {
            self.file_or_name_location()
        } else if self.peek() == TokenKind::HashId {
            self.inner_location().map(Into::into)
        } else if self.eat("unknown") {
            Ok(Location::unknown(self.context()))
        } else if self.eat("callsite") {
            self.nested(Self::call_site_location)
        } else if self.eat("fused") {
            self.nested(Self::fused_location)
        } else {
            Err(self.expected("location instance"))
        }
    }

    fn file_or_name_location(&mut self) -> Result<Location<'c>> {
        let ctx = self.context();
        let name = StringAttr::from_bytes(ctx, &self.bytes()?);
        if self.eat("(") {
            let child = self.nested(Self::inner_location)?;
            return self.expect(")").map(|()| NameLoc::get_with(name, child).into());
        } else if !self.eat(":") {
            return Ok(Location::named(name, Location::unknown(ctx)));
        }
        let line = self.line_or_column()?;
        if !self.eat(":") {
            return Ok(Location::file(name, line, 0));
        }
        let column = self.line_or_column()?;
        if !self.eat("to") {
            return Ok(Location::file(name, line, column));
        }
        let end_line = if self.at(":") { line } else { self.line_or_column()? };
        self.expect(":")?;
        Ok(FileLoc::get(name, line, column, end_line, self.line_or_column()?).into())
    }

    #[inline]
    fn line_or_column(&mut self) -> Result<u32> {
        if self.peek() != TokenKind::Integer {
            return Err(self.expected("a line or column number"));
        }
        self.integer()
    }

    fn call_site_location(&mut self) -> Result<Location<'c>> {
        self.expect("(")?;
        let callee = self.inner_location()?;
        self.expect("at")?;
        let caller = self.inner_location()?;
        self.expect(")").map(|()| CallSiteLoc::get(callee, caller).into())
    }

    fn fused_location(&mut self) -> Result<Location<'c>> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect(">")?;
        }
        let mut places = SmallVec::<[LocationAttr; 4]>::new();
        self.delimited("[", "]", |parser| parser.inner_location().map(|it| places.push(it)))?;
        Ok(LocationAttr::fused(self.context(), places, metadata).into())
    }
}
