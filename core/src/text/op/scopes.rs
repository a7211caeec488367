//! The names of values while parsing: which are in scope, and which are used before their definition.

use super::OpParser;
use crate::builtin::Location;
use crate::ir::{Block, Definition, Value};
use crate::text::lexer::Token;
use crate::text::name_table::{Name, NameTable};
use crate::text::{Mark, TokenKind};
use crate::{Result, Type};
use hashbrown::HashMap;

/// A value as it is named in the text, `%x` or `%x#1`, before it has been looked up.
#[derive(Clone, Copy, Debug, Default)]
pub struct ValueName {
    start: u32,
    len: u32,
    pub(super) number: u32,
}

impl ValueName {
    /// Where it is.
    pub fn mark(self) -> Mark {
        Mark(self.start)
    }
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// The first value that each name stands for.
    pub(super) names: NameTable<Value>,
    /// How many consecutive results a name stands for, by the first, unless it is one.
    pub(super) counts: HashMap<Value, u32>,
    /// Placeholders by name and result number, with their first use.
    pub(super) forward: HashMap<(&'a str, u32), (Value, ValueName)>,
    /// Placeholders with their values. They stay until the end of the file, since an op whose region
    /// is being read may hold one.
    replaced: Vec<(Value, Value)>,
    /// The block, in no region, whose arguments the placeholders are.
    pub(super) placeholders: Option<Block>,
}

impl<'a, 'c> OpParser<'a, 'c> {
    /// Reads `%name`, without a result number.
    #[inline(always)]
    pub(super) fn bare_value_name(&mut self) -> Result<ValueName> {
        let Token { kind: TokenKind::PercentId, start, end } = self.token else {
            return Err(self.expected("SSA operand"));
        };
        self.advance();
        Ok(ValueName { start: start as u32, len: (end - start) as u32, number: 0 })
    }

    /// Reads `%name` or `%name#number`.
    #[inline(always)]
    pub fn operand(&mut self) -> Result<ValueName> {
        let name = self.bare_value_name()?;
        let number = if self.peek() == TokenKind::HashId { self.result_number()? } else { 0 };
        Ok(ValueName { number, ..name })
    }

    #[inline(never)]
    fn result_number(&mut self) -> Result<u32> {
        let number = self.token_text()[1..].parse();
        let number = number.map_err(|_| self.expected("a result number such as `#1`"))?;
        self.advance();
        Ok(number)
    }

    pub(super) fn spelling(&self, name: ValueName) -> &'a str {
        &self.source.text[name.start as usize..][..name.len as usize]
    }

    /// The value with this name, which must have the type `ty`. It may be defined later.
    #[inline]
    pub fn resolve(&mut self, name: ValueName, ty: impl Into<Type<'c>>) -> Result<Value> {
        let ty = ty.into();
        let found = self.scopes.names.find(Name::new(self.source.text, name.mark(), name.len));
        match found.map(|entry| (entry.meaning, entry.mark)) {
            Some((value, _)) if name.number == 0 && value.ty(self.ir) == ty => Ok(value),
            definition => self.resolve_unusual(name, ty, definition),
        }
    }

    /// A later result of a group, a value that is yet to be defined, or an error.
    #[inline(never)]
    fn resolve_unusual(
        &mut self,
        name: ValueName,
        ty: Type<'c>,
        definition: Option<(Value, Mark)>,
    ) -> Result<Value> {
        let spelling = self.spelling(name);
        let (value, earlier) = if let Some((first, mark)) = definition {
            let count = self.count_of(first);
            if name.number >= count {
                return Err(self.error_at(
                    name.mark(),
                    format_args!(
                        "reference to invalid result number #{}: '{spelling}' has {count}",
                        name.number
                    ),
                ));
            }
            (self.nth_value(first, name.number), mark)
        } else {
            let known = self.scopes.forward.entry((spelling, name.number));
            let (value, first_use) = *known.or_insert_with(|| {
                let holder = *self.scopes.placeholders.get_or_insert_with(|| self.ir.new_block([]));
                (self.ir.add_argument(holder, ty, Location::unknown(ty.context())), name)
            });
            (value, first_use.mark())
        };
        let actual = value.ty(self.ir);
        if actual == ty {
            return Ok(value);
        }
        let error = self.error_at(
            name.mark(),
            format_args!(
    "use of value '{spelling}' expects different type than prior uses: '{ty}' vs '{actual}'"
),
        );
        Err(error.note(self.origin(earlier), "prior use here"))
    }

    fn count_of(&self, first: Value) -> u32 {
        self.scopes.counts.get(&first).copied().unwrap_or(1)
    }

    /// The value with this name, if one has been defined.
    pub(super) fn defined_value(&self, name: ValueName) -> Option<Value> {
        let key = Name::new(self.source.text, name.mark(), name.len);
        let first = self.scopes.names.find(key)?.meaning;
        (name.number < self.count_of(first)).then(|| self.nth_value(first, name.number))
    }

    fn nth_value(&self, first: Value, offset: u32) -> Value {
        match first.definition(self.ir) {
            Definition::Result(op, index) => op.result(self.ir, index + offset as usize),
            Definition::Argument(..) => first,
        }
    }

    /// Gives `name` to `count` consecutive results, or to one block argument.
    #[inline]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        let key = Name::new(self.source.text, name.mark(), name.len);
        if let Some(earlier) = self.scopes.names.find(key).map(|entry| entry.mark) {
            let error = self.error_at(
                name.mark(),
                format_args!("redefinition of SSA value '{}'", self.spelling(name)),
            );
            return Err(error.note(self.origin(earlier), "previously defined here"));
        }
        self.scopes.names.add(key, first);
        if count > 1 {
            self.scopes.counts.insert(first, count);
        }
        if self.scopes.forward.is_empty() {
            Ok(())
        } else {
            self.resolve_forward_uses(name, first, count)
        }
    }

    fn resolve_forward_uses(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        for number in 0..count {
            let key = (self.spelling(name), number);
            let Some((placeholder, used)) = self.scopes.forward.remove(&key) else { continue };
            let value = self.nth_value(first, number);
            let (defined, expected) = (value.ty(self.ir), placeholder.ty(self.ir));
            if defined != expected {
                let error = self.error_at(
                    name.mark(),
                    format_args!(
                        "definition of SSA value '{}#{number}' has type '{defined}'",
                        key.0
                    ),
                );
                let note = format_args!("previously used here with type '{expected}'");
                return Err(error.note(self.origin(used.mark()), note));
            }
            self.ir.replace_uses(placeholder, value);
            self.scopes.replaced.push((placeholder, value));
        }
        Ok(())
    }

    /// Gives the values that have been defined the uses that their placeholders have got since.
    pub(super) fn replace_late_uses(&mut self) {
        for (placeholder, value) in self.scopes.replaced.drain(..) {
            self.ir.replace_uses(placeholder, value);
        }
    }

    pub(super) fn check_all_defined(&mut self) -> Result {
        self.replace_late_uses();
        match self.scopes.forward.values().map(|&(_, name)| name).min_by_key(|name| name.start) {
            Some(name) => {
                let number =
                    if name.number > 0 { format!("#{}", name.number) } else { String::new() };
                Err(self.error_at(
                    name.mark(),
                    format_args!(
                        "use of undeclared SSA value name '{}{number}'",
                        self.spelling(name)
                    ),
                ))
            }
            None => {
                self.scopes
                    .placeholders
                    .take()
                    .into_iter()
                    .for_each(|holder| self.ir.erase_block(holder));
                Ok(())
            }
        }
    }
}
