//! The names of values while parsing: which are in scope, and which are used before their definition.

use super::OpParser;
use crate::ir::{Definition, Value};
use crate::text::{Mark, TokenKind};
use crate::{Result, Type};
use hashbrown::{HashMap, HashTable};
use std::hash::BuildHasher;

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

    #[inline]
    fn text(self, source: &str) -> &[u8] {
        &source.as_bytes()[self.start as usize..][..self.len as usize]
    }
}

/// A name for one value, or for `name.number` consecutive results.
struct Binding {
    name: ValueName,
    hash: u32,
    first: Value,
}

/// Bindings are a stack, so leaving a region pops its names.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    bindings: Vec<Binding>,
    table: HashTable<u32>,
    /// Bindings below this one are hidden by a region that shadows names.
    visible_from: usize,
    /// Stand-ins by name and result number, with their first use.
    forward: HashMap<(&'a str, u32), (Value, ValueName)>,
    /// Stand-ins with their values. They stay until the end of the file, since an op whose region
    /// is being read may hold one.
    replaced: Vec<(Value, Value)>,
}

/// What [`Scopes::leave`] restores.
pub(super) struct Scope {
    bindings: usize,
    visible_from: usize,
}

#[inline]
fn hash_name(name: &[u8]) -> u32 {
    foldhash::fast::FixedState::default().hash_one(name) as u32
}

/// The table takes its tags from the top bits.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Scopes<'_> {
    pub(super) fn enter(&mut self, shadows: bool) -> Scope {
        let scope = Scope { bindings: self.bindings.len(), visible_from: self.visible_from };
        if shadows {
            self.visible_from = self.bindings.len();
        }
        scope
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        if scope.bindings == 0 && self.table.capacity() <= 16 * self.bindings.len() {
            self.table.clear();
        } else {
            for (index, binding) in self.bindings.iter().enumerate().skip(scope.bindings) {
                let _ = self
                    .table
                    .find_entry(widen(binding.hash), |&at| at as usize == index)
                    .map(|entry| entry.remove());
            }
        }
        self.bindings.truncate(scope.bindings);
        self.visible_from = scope.visible_from;
    }

    #[inline]
    fn find(&self, source: &str, name: &[u8], hash: u32) -> Option<&Binding> {
        let is_it = |&index: &u32| {
            let binding = &self.bindings[index as usize];
            binding.hash == hash
                && binding.name.text(source) == name
                && index as usize >= self.visible_from
        };
        self.table.find(widen(hash), is_it).map(|&index| &self.bindings[index as usize])
    }
}

impl<'a, 'c> OpParser<'a, 'c> {
    /// Reads `%name`, without a result number.
    #[inline]
    pub(super) fn bare_value_name(&mut self) -> Result<ValueName> {
        let start = self.mark().0;
        match self.eat_token(TokenKind::PercentId) {
            Some(text) => Ok(ValueName { start, len: text.len() as u32, number: 0 }),
            None => Err(self.expected("a value such as `%0`")),
        }
    }

    /// Reads `%name` or `%name#number`.
    #[inline]
    pub fn operand(&mut self) -> Result<ValueName> {
        let mut name = self.bare_value_name()?;
        if self.peek() == TokenKind::HashId {
            name.number = self.token_text()[1..]
                .parse()
                .map_err(|_| self.expected("a result number such as `#1`"))?;
            self.advance();
        }
        Ok(name)
    }

    fn spelling(&self, name: ValueName) -> &'a str {
        &self.source.text[name.start as usize..][..name.len as usize]
    }

    /// The value with this name, which must have the type `ty`. It may be defined later.
    #[inline]
    pub fn resolve(&mut self, name: ValueName, ty: impl Into<Type<'c>>) -> Result<Value> {
        self.resolve_as(name, ty.into())
    }

    fn resolve_as(&mut self, name: ValueName, ty: Type<'c>) -> Result<Value> {
        let text = name.text(self.source.text);
        let (value, earlier) = match self.scopes.find(self.source.text, text, hash_name(text)) {
            Some(binding) if name.number == 0 => (binding.first, binding.name),
            Some(binding) if name.number < binding.name.number => {
                (self.nth_value(binding.first, name.number), binding.name)
            }
            Some(binding) => {
                let (spelling, count) = (self.spelling(name), binding.name.number);
                return Err(self.error_at(
                    name.mark(),
                    format_args!("`{spelling}` has no result #{}: it has {count}", name.number),
                ));
            }
            None => {
                let key = (self.spelling(name), name.number);
                *self
                    .scopes
                    .forward
                    .entry(key)
                    .or_insert_with(|| (self.ir.new_placeholder(ty), name))
            }
        };
        if value.ty(self.ir) == ty {
            return Ok(value);
        }
        let (spelling, actual) = (self.spelling(name), value.ty(self.ir));
        let error = self.error_at(
            name.mark(),
            format_args!("`{spelling}` is used as `{ty}`, but has type `{actual}`"),
        );
        Err(error.note(self.position(earlier.mark()), "it gets that type here"))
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
        let text = name.text(self.source.text);
        let hash = hash_name(text);
        if let Some(earlier) = self.scopes.find(self.source.text, text, hash) {
            let error = self
                .error_at(name.mark(), format_args!("`{}` is defined twice", self.spelling(name)));
            return Err(error.note(self.position(earlier.name.mark()), "first defined here"));
        }
        let Scopes { bindings, table, .. } = &mut self.scopes;
        bindings.push(Binding { name: ValueName { number: count, ..name }, hash, first });
        table.insert_unique(widen(hash), bindings.len() as u32 - 1, |&index| {
            widen(bindings[index as usize].hash)
        });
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
                    format_args!("`{}` has type `{defined}`, but was used as `{expected}`", key.0),
                );
                return Err(error.note(self.position(used.mark()), "used here"));
            }
            self.ir.replace_uses(placeholder, value);
            self.scopes.replaced.push((placeholder, value));
        }
        Ok(())
    }

    pub(super) fn check_all_defined(&mut self) -> Result {
        for (placeholder, value) in std::mem::take(&mut self.scopes.replaced) {
            self.ir.resolve_placeholder(placeholder, value);
        }
        match self.scopes.forward.values().map(|&(_, name)| name).min_by_key(|name| name.start) {
            Some(name) => {
                let number =
                    if name.number > 0 { format!("#{}", name.number) } else { String::new() };
                Err(self.error_at(
                    name.mark(),
                    format_args!("`{}{number}` is not defined", self.spelling(name)),
                ))
            }
            None => Ok(()),
        }
    }
}
