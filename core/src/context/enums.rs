//! The spelling of enums and bit flags.

use crate::text::{Parser, TokenKind, is_bare_identifier};
use crate::{Error, Result};
use std::fmt;

/// The cases of an enum or a set of flags.
pub struct EnumDef {
    /// The name of the Rust type.
    #[doc(hidden)]
    pub name: &'static str,
    /// Each case's keyword and value.
    #[doc(hidden)]
    pub cases: &'static [(&'static str, u64)],
    /// What is written between flags; nothing for an enum.
    #[doc(hidden)]
    pub separator: Option<&'static str>,
    /// Whether several flags are written as one string.
    #[doc(hidden)]
    pub quotes_unions: bool,
}

/// An enum or set of flags defined with [`attr_def`](crate::attr_def).
pub trait EnumValue: Copy {
    /// Its cases.
    const DEF: &'static EnumDef;

    /// The discriminant, or the union of the flags.
    fn bits(self) -> u64;

    /// The value with these bits, if there is one.
    fn from_bits(bits: u64) -> Option<Self>;
}

impl EnumDef {
    /// Each case's keyword and value.
    pub fn cases(&self) -> &'static [(&'static str, u64)] {
        self.cases
    }

    fn value_of(&self, keyword: &str) -> Option<u64> {
        self.cases.iter().find(|case| case.0 == keyword).map(|case| case.1)
    }

    /// The cases in words, for messages.
    #[doc(hidden)]
    pub fn describe(&self) -> String {
        let (lead, shown) = match self.cases.len() {
            ..=24 => ("one of", self.cases),
            _ => ("such as", &self.cases[..3]),
        };
        let keywords: Vec<_> = shown.iter().map(|case| format!("`{}`", case.0)).collect();
        let article = if self.name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
        format!("{article} `{}` ({lead} {})", self.name, keywords.join(", "))
    }

    /// Whether the next token is a case.
    #[doc(hidden)]
    pub fn is_next(&self, parser: &Parser<'_, '_>) -> bool {
        self.next_value(parser).is_some()
    }

    fn next_value(&self, parser: &Parser<'_, '_>) -> Option<u64> {
        match (parser.peek(), parser.token_text()) {
            (TokenKind::String, text) => self.read(&text[1..text.len() - 1]).ok(),
            (_, text) => self.value_of(text),
        }
    }

    /// Reads a case, or flags with separators.
    pub(super) fn parse(&self, parser: &mut Parser<'_, '_>) -> Result<u64> {
        let mut bits = 0;
        loop {
            bits |= self.next_value(parser).ok_or_else(|| parser.expected(self.describe()))?;
            parser.advance();
            let goes_on = match self.separator.map(str::trim) {
                Some(",") => parser.eat_comma_before(|parser| !parser.at_struct_key()),
                Some(separator) => parser.eat(separator),
                None => false,
            };
            if !goes_on {
                return Ok(bits);
            }
        }
    }

    /// Reads what [`write`](Self::write) writes without quotes.
    #[doc(hidden)]
    pub fn read(&self, text: &str) -> Result<u64> {
        let bits = match self.separator {
            None => self.value_of(text),
            Some(_) if text.is_empty() => Some(0),
            Some(separator) => text
                .split(separator.trim())
                .try_fold(0, |bits, flag| Some(bits | self.value_of(flag.trim())?)),
        };
        bits.ok_or_else(|| Error::new(format_args!("`{text}` is not {}", self.describe())))
    }

    /// Writes a value. A case that covers several flags stands for them. With `quote`, a keyword
    /// that the lexer would not take as one is written as a string.
    #[doc(hidden)]
    pub fn write(&self, bits: u64, quote: bool, out: &mut dyn fmt::Write) -> fmt::Result {
        let write_case = |keyword: &str, out: &mut dyn fmt::Write| {
            let quotes = if quote && !is_bare_identifier(keyword) { "\"" } else { "" };
            [quotes, keyword, quotes].into_iter().try_for_each(|part| out.write_str(part))
        };
        if let Some(case) = self.cases.iter().find(|case| case.1 == bits) {
            return write_case(case.0, out);
        }
        if bits == 0 {
            return write_case("", out);
        }
        if quote && self.quotes_unions {
            out.write_char('"')?;
            self.write(bits, false, out)?;
            return out.write_char('"');
        }
        let groups = self.cases.iter().rev().filter(|case| case.1.count_ones() > 1);
        let flags = self.cases.iter().filter(|case| case.1.count_ones() == 1);
        let overlapping_groups = groups.clone();
        let mut left = bits;
        let mut write_next = |&(keyword, value): &(&str, u64), may_overlap: bool| {
            if value & left == 0 || value & !(if may_overlap { bits } else { left }) != 0 {
                return Ok(());
            }
            if left != bits {
                out.write_str(self.separator.unwrap_or_default())?;
            }
            left &= !value;
            write_case(keyword, out)
        };
        groups.chain(flags).try_for_each(|case| write_next(case, false))?;
        overlapping_groups.into_iter().try_for_each(|case| write_next(case, true))
    }

    /// Whether `bits` is a union of cases.
    #[doc(hidden)]
    pub fn is_union(&self, bits: u64) -> bool {
        let contained = self.cases.iter().map(|case| case.1).filter(|value| value & !bits == 0);
        contained.fold(0, |union, value| union | value) == bits
    }
}
