//! The types and attributes of dialects: `!dialect.name<...>` and `!dialect<name ...>`.

use crate::builtin::{NoneType, OpaqueAttr, OpaqueType};
use crate::context::RuntimeKind;
use crate::context::glue::{assume_attr, assume_type};
use crate::context::{Dialect, DialectRef, EntityDef};
use crate::storage::Erased;
use crate::text::{Mark, Parser, TokenKind, lexer};
use crate::{Attribute, Result, Type};
use std::borrow::Cow;

/// What [`Parser::own_type`] needs to know about the attribute whose hook is running.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenAttribute<'c> {
    expected_type: Option<Type<'c>>,
    /// The `>` of `#dialect<...>` has yet to be read.
    is_wrapped: bool,
    /// A `: type` after it would be its own.
    awaits_type: bool,
}

/// What follows a `!` or a `#` that is not an alias.
enum Symbol<'a, 'c> {
    /// The parser is just after the mnemonic.
    Known { def: &'static EntityDef, is_wrapped: bool },
    /// The parser is just after the body.
    Opaque { dialect: &'a str, body: Cow<'a, str>, embedded: Vec<Option<Attribute<'c>>> },
}

impl<'a, 'c> Parser<'a, 'c> {
    fn find_member(
        &mut self,
        dialect: DialectRef<'c>,
        is_type: bool,
        mnemonic: &str,
    ) -> Option<&'static EntityDef> {
        let members = if is_type { dialect.types() } else { dialect.attrs() };
        let found = members.iter().find(|def| def.mnemonic == mnemonic && !def.is_builtin());
        found.copied().or_else(|| {
            self.entities.runtime_kind = dialect.runtime_kind(is_type, mnemonic);
            self.entities.runtime_kind.map(RuntimeKind::def)
        })
    }

    /// The kind whose mnemonic has just been read, if it was defined at run time.
    pub(crate) fn named_runtime_kind(&mut self) -> Result<RuntimeKind<'c>> {
        self.entities.runtime_kind.take().ok_or_else(|| self.expected("a dialect and a mnemonic"))
    }

    pub(super) fn at_alias(&self) -> bool {
        !self.token_text().contains('.') && self.byte_after_token() != Some(b'<')
    }

    fn dialect_symbol(&mut self, is_type: bool) -> Result<Symbol<'a, 'c>> {
        let (ctx, text, mark) = (self.context(), self.source.text, self.mark());
        let (name, name_end) = (&self.token_text()[1..], self.token.end);
        let has_bracket = self.byte_after_token() == Some(b'<');
        let (dialect, pretty) = name.split_once('.').map_or((name, None), |(a, b)| (a, Some(b)));
        self.advance();
        let noun = if is_type { "type" } else { "attribute" };
        let loaded = ctx.dialect(dialect);
        if let Some(loaded) = loaded {
            let mnemonic = pretty.unwrap_or_else(|| {
                self.seek(name_end + 1);
                self.token_text()
            });
            if let Some(def) = self.find_member(loaded, is_type, mnemonic) {
                if pretty.is_none() {
                    self.advance();
                }
                return Ok(Symbol::Known { def, is_wrapped: pretty.is_none() });
            }
            if !loaded.passes_unknown_through() {
                let message = format_args!("the dialect `{dialect}` has no {noun} `{mnemonic}`");
                return Err(self.error_at(mark, message));
            }
        } else if dialect == "builtin" {
            return Err(self.error_at(mark, format_args!("a builtin {noun} has no such prefix")));
        } else if !ctx.allows_unregistered_dialects() {
            let hint = "to keep it as text, pass `--allow-unregistered-dialect`";
            let message =
                format_args!("the dialect `{dialect}` of this {noun} is not loaded: {hint}");
            return Err(self.error_at(mark, message));
        }
        let mut end = name_end;
        if has_bracket {
            end = lexer::bracket_end(text.as_bytes(), name_end)
                .map_err(|(offset, fault)| self.error_at(Mark(offset as u32), fault))?;
            self.seek(end);
        }
        let body = match pretty {
            Some(pretty) => name_end - pretty.len()..end,
            None => name_end + 1..end - 1,
        };
        let (body, embedded) = match has_bracket {
            true => self.nested(|parser| parser.opaque_body(body))?,
            false => (text[body].into(), Vec::new()),
        };
        Ok(Symbol::Opaque { dialect, body, embedded })
    }

    pub(super) fn dialect_type(&mut self) -> Result<Type<'c>> {
        let mark = self.mark();
        if self.at_alias() {
            return self.use_alias().map(|entity| assume_type(entity.erase()));
        }
        match self.dialect_symbol(true)? {
            Symbol::Opaque { dialect, body, embedded } => self.locate(
                mark,
                OpaqueType::get_with_checked(self.context(), dialect, &body, &embedded)
                    .map(Into::into),
            ),
            Symbol::Known { def, is_wrapped } => {
                let ty = assume_type(self.run_hook(def, mark)?);
                if is_wrapped { self.expect(">").map(|()| ty) } else { Ok(ty) }
            }
        }
    }

    pub(super) fn dialect_attr(
        &mut self,
        expected_type: Option<Type<'c>>,
    ) -> Result<Attribute<'c>> {
        let mark = self.mark();
        let attr = if self.at_alias() {
            assume_attr(self.use_alias()?.erase())
        } else {
            match self.dialect_symbol(false)? {
                Symbol::Opaque { dialect, body, embedded } => {
                    let ty = self.type_suffix_or(expected_type)?;
                    let opaque =
                        OpaqueAttr::get_with_checked(self.context(), dialect, &body, ty, &embedded);
                    self.locate(mark, opaque)?.into()
                }
                Symbol::Known { def, is_wrapped } => {
                    let open = OpenAttribute { expected_type, is_wrapped, awaits_type: true };
                    assume_attr(self.run_attr_hook(def, mark, open)?)
                }
            }
        };
        match expected_type.and_then(|expected| Some((expected, attr.own_type()?))) {
            Some((expected, own)) if expected != own => {
                let message =
                    format_args!("expected an attribute of type `{expected}`, not `{own}`");
                Err(self.error_at(mark, message))
            }
            _ => Ok(attr),
        }
    }

    fn run_attr_hook(
        &mut self,
        def: &'static EntityDef,
        mark: Mark,
        open: OpenAttribute<'c>,
    ) -> Result<Erased<'c>> {
        let outer = std::mem::replace(&mut self.entities.attribute, open);
        let parsed = self.run_hook(def, mark);
        let left = std::mem::replace(&mut self.entities.attribute, outer);
        let parsed = parsed?;
        if left.is_wrapped {
            self.expect(">")?;
        }
        if left.awaits_type && def.own_type.is_some() && self.eat(":") {
            self.ty()?;
        }
        Ok(parsed)
    }

    fn type_suffix_or(&mut self, expected: Option<Type<'c>>) -> Result<Type<'c>> {
        if self.eat(":") { self.ty() } else { Ok(self.or_none_type(expected)) }
    }

    fn or_none_type(&self, ty: Option<Type<'c>>) -> Type<'c> {
        ty.unwrap_or_else(|| NoneType::get(self.context()).into())
    }

    /// In an attribute's syntax, after its body: reads its own type from a trailing `: type`.
    /// Without one it is the type that the surrounding syntax expects, or `none`.
    pub fn own_type(&mut self) -> Result<Type<'c>> {
        let open = std::mem::take(&mut self.entities.attribute);
        if open.is_wrapped {
            self.expect(">")?;
        }
        match open.awaits_type {
            true => self.type_suffix_or(open.expected_type),
            false => Ok(self.or_none_type(open.expected_type)),
        }
    }

    /// The kind to read through its hook, unless the next token starts the full form.
    fn stripped_kind(
        &self,
        kind: Option<&'static EntityDef>,
        full: TokenKind,
    ) -> Option<&'static EntityDef> {
        kind.filter(|def| !def.is_builtin() && self.peek() != full)
    }

    /// Reads a type. One of kind `kind` may leave out its dialect and mnemonic: `<3>`.
    pub fn stripped_type(&mut self, kind: Option<&'static EntityDef>) -> Result<Type<'c>> {
        match self.stripped_kind(kind, TokenKind::BangId).filter(|def| def.format != Some("")) {
            Some(def) => self.run_hook(def, self.mark()).map(assume_type),
            None => self.ty(),
        }
    }

    /// Reads an attribute. One of kind `kind` may leave out its dialect and mnemonic.
    pub fn stripped_attr(&mut self, kind: Option<&'static EntityDef>) -> Result<Attribute<'c>> {
        match self.stripped_kind(kind, TokenKind::HashId).filter(|def| def.format != Some("")) {
            Some(def) => {
                self.run_attr_hook(def, self.mark(), OpenAttribute::default()).map(assume_attr)
            }
            None => self.attr(),
        }
    }

    /// Whether the next token can start what [`stripped_type`](Self::stripped_type) reads.
    #[doc(hidden)]
    pub fn at_stripped_type(&self, kind: Option<&'static EntityDef>) -> bool {
        match self.stripped_kind(kind, TokenKind::BangId) {
            Some(def) => self.at_body_of(def),
            None => self.at_type(),
        }
    }

    /// Whether the next token can start what [`stripped_attr`](Self::stripped_attr) reads.
    #[doc(hidden)]
    pub fn at_stripped_attr(&self, kind: Option<&'static EntityDef>) -> bool {
        match (self.stripped_kind(kind, TokenKind::HashId), kind.map(|def| def.mnemonic)) {
            (Some(def), _) => self.at_body_of(def),
            _ if self.peek() == TokenKind::HashId => true,
            (None, Some("string")) => self.peek() == TokenKind::String,
            (None, Some("symbol_ref")) => self.peek() == TokenKind::AtId,
            (None, Some("array")) => self.at("["),
            (None, Some("dictionary")) => self.at("{"),
            (None, Some("type")) => self.at_type(),
            (None, Some("integer")) => self.at_number() || self.at("true") || self.at("false"),
            (None, Some("float")) => self.at_number(),
            (None, _) => self.at_attr(),
        }
    }

    /// Goes by the first literal of the kind's format. Without one, a body starts with `<` or a value.
    fn at_body_of(&self, def: &EntityDef) -> bool {
        let format = def.format.unwrap_or("?").trim_start_matches(['(', ' ']);
        let format = format.trim_start_matches("``").trim_start();
        match format.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
            Some((literal, _)) if !literal.trim().is_empty() => self.at(literal),
            _ => {
                !format.is_empty()
                    && (self.at("<") || self.peek() == TokenKind::BareId || self.at_attr())
            }
        }
    }

    fn bare_member<D: Dialect>(&mut self, is_type: bool) -> Option<(&'static EntityDef, Mark)> {
        let (dialect, mark) = (self.context().load::<D>(), self.mark());
        let def = self.find_member(dialect, is_type, self.token_text())?;
        self.advance();
        Some((def, mark))
    }

    /// Reads a type. One of dialect `D` may start with its bare mnemonic: `ptr<1>`.
    pub fn type_in<D: Dialect>(&mut self) -> Result<Type<'c>> {
        match self.bare_member::<D>(true) {
            Some((def, mark)) => self.run_hook(def, mark).map(assume_type),
            None => self.ty(),
        }
    }

    /// Reads an attribute. One of dialect `D` may start with its bare mnemonic.
    pub fn attr_in<D: Dialect>(&mut self) -> Result<Attribute<'c>> {
        let open = OpenAttribute { awaits_type: true, ..OpenAttribute::default() };
        match self.bare_member::<D>(false) {
            Some((def, mark)) => self.run_attr_hook(def, mark, open).map(assume_attr),
            None => self.attr(),
        }
    }
}
