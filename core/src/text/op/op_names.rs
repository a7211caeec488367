//! Reads the name of an op.

use super::OpParser;
use crate::Result;
use crate::op::OpName;
use crate::text::lexer::{Token, TokenKind};
use crate::text::scan;
use hashbrown::HashMap;
use std::hash::{Hash, Hasher};

/// The names that have been met.
pub(super) type OpNames<'a, 'c> = HashMap<Spelling<'a>, OpName<'c>>;

/// A name as it is written, with any quotes. Most are compared as three numbers, without a loop.
#[derive(Clone, Copy, Eq)]
pub(super) struct Spelling<'a> {
    /// The first and the last eight bytes.
    ends: [u64; 2],
    text: &'a [u8],
    /// Identifies the dialect of a name that has none.
    default_dialect: usize,
}

impl PartialEq for Spelling<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends
            && self.default_dialect == other.default_dialect
            && self.text.len() == other.text.len()
            && (self.text.len() <= 16 || self.text == other.text)
    }
}

impl Hash for Spelling<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ends.into_iter().for_each(|end| state.write_u64(end));
        if self.text.len() > 16 {
            state.write(self.text);
        }
    }
}

impl<'c> OpParser<'_, 'c> {
    #[inline]
    pub(super) fn op_name(&mut self) -> Result<OpName<'c>> {
        let Token { kind: kind @ (TokenKind::BareId | TokenKind::String), start, end } = self.token
        else {
            return Err(self.expected_at(self.mark(), &"operation name in quotes, or a custom op"));
        };
        let (text, end_len) = (self.source.text.as_bytes(), (end - start).min(8));
        let spelling = Spelling {
            ends: [start, end - end_len].map(|offset| scan::packed(text, offset, end_len)),
            text: &text[start..end],
            default_dialect: self.default_dialect.as_ptr().addr() + self.default_dialect.len(),
        };
        if let Some(&name) = self.op_names.get(&spelling) {
            self.advance();
            return Ok(name);
        }
        let name =
            if kind == TokenKind::String { self.generic_name() } else { self.custom_name() }?;
        self.op_names.insert(spelling, name);
        Ok(name)
    }

    #[cold]
    fn generic_name(&mut self) -> Result<OpName<'c>> {
        let mark = self.mark();
        let text = self.string()?;
        if text.is_empty() || text.contains('\0') {
            return Err(self.error_at(mark, "an op's name is not empty, and has no null character"));
        }
        Ok(OpName::get(self.context(), &text))
    }

    #[cold]
    fn custom_name(&mut self) -> Result<OpName<'c>> {
        let (ctx, spelling) = (self.context(), self.token_text());
        let full = if spelling.contains('.') {
            spelling.into()
        } else {
            format!("{}.{spelling}", self.default_dialect)
        };
        if let Some(name) = OpName::registered(ctx, &full) {
            self.advance();
            return Ok(name);
        }
        let dialect = full.split('.').next().unwrap_or_default();
        Err(match ctx.dialect(dialect) {
            None if spelling.contains('.') => self.error(format_args!(
                "Dialect `{dialect}' not found for custom op '{spelling}': the ops of a dialect that is not registered can only be written in generic form"
            )),
            _ if full == spelling || self.default_dialect.is_empty() => {
                self.error(format_args!("custom op '{spelling}' is unknown"))
            }
            _ => self.error(format_args!("custom op '{spelling}' is unknown (tried '{full}' as well)")),
        })
    }
}
