//! Lists in which each index is a number or an operand: `[%i, 4]`.

use crate::builtin::{DYNAMIC, DenseI64ArrayAttr, Index};
use crate::ir::Value;
use crate::text::{OpParser, OpPrinter, TokenKind, ValueName};
use crate::{Result, ensure};
use std::marker::PhantomData;

/// In an `#[op]` struct: a list such as `[%i, 4]`. It is held as operands that meet the constraint
/// `C`, and an array of the numbers with [`DYNAMIC`] in the place of each operand.
pub struct DynamicIndexList<C = Index>(PhantomData<C>);

/// An entry of a [`DynamicIndexList`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MixedIndex {
    /// A number that is known. It cannot be [`DYNAMIC`].
    Static(i64),
    /// A value that is known when the program runs.
    Dynamic(Value),
}

impl From<i64> for MixedIndex {
    fn from(number: i64) -> Self {
        Self::Static(number)
    }
}

impl From<Value> for MixedIndex {
    fn from(value: Value) -> Self {
        Self::Dynamic(value)
    }
}

impl MixedIndex {
    /// The list in which `values` take the places of the [`DYNAMIC`]s among `numbers`.
    pub fn join(numbers: &[i64], values: impl IntoIterator<Item = Value>) -> Vec<Self> {
        let mut values = values.into_iter();
        let entry = |&number: &i64| {
            let value = if number == DYNAMIC { values.next() } else { None };
            value.map_or(Self::Static(number), Self::Dynamic)
        };
        numbers.iter().map(entry).collect()
    }

    /// The numbers and the values that [`join`](Self::join) makes this list of.
    pub fn split(indices: &[Self]) -> (Vec<i64>, Vec<Value>) {
        let numbers = indices.iter().map(|index| index.as_static().unwrap_or(DYNAMIC));
        (numbers.collect(), indices.iter().filter_map(|index| index.as_dynamic()).collect())
    }

    /// Checks that the list called `name` has one of its `values` for each [`DYNAMIC`].
    pub fn verify(name: &str, numbers: &[i64], values: usize) -> Result {
        let places = numbers.iter().filter(|&&number| number == DYNAMIC).count();
        ensure!(places == values, "expected {places} dynamic {name} values, but got {values}");
        Ok(())
    }

    /// The number, if it is one.
    pub fn as_static(self) -> Option<i64> {
        if let Self::Static(number) = self { Some(number) } else { None }
    }

    /// The value, if it is one.
    pub fn as_dynamic(self) -> Option<Value> {
        if let Self::Dynamic(value) = self { Some(value) } else { None }
    }
}

impl OpParser<'_, '_> {
    /// Reads `[%i, 4]` in these brackets. Returns the operands, and the numbers with [`DYNAMIC`]
    /// in the place of each operand.
    pub fn index_list(&mut self, open: &str, close: &str) -> Result<(Vec<ValueName>, Vec<i64>)> {
        let mut operands = Vec::new();
        let numbers = self.list(open, close, |parser| {
            if parser.peek() == TokenKind::PercentId {
                operands.push(parser.operand()?);
                return Ok(DYNAMIC);
            } else if parser.peek() != TokenKind::Integer && !parser.at("-") {
                return Err(parser.expected("SSA value or integer"));
            }
            let mark = parser.mark();
            match parser.integer()? {
                DYNAMIC => {
                    Err(parser.error_at(mark, "this number is reserved for dynamic indices"))
                }
                number => Ok(number),
            }
        })?;
        Ok((operands, numbers))
    }
}

impl OpPrinter<'_, '_> {
    /// Writes `[%i, 4]` in these brackets: the numbers, with the next value for each [`DYNAMIC`].
    pub fn index_list(
        &mut self,
        open: &str,
        close: &str,
        values: impl IntoIterator<Item = Value>,
        numbers: &[i64],
    ) -> &mut Self {
        self.text(open).comma_separated(MixedIndex::join(numbers, values), |printer, index| {
            match index {
                MixedIndex::Static(number) => _ = printer.integer(number),
                MixedIndex::Dynamic(value) => _ = printer.value(value),
            }
        });
        self.text(close)
    }
}

/// The parser of `custom<DynamicIndexList>($operands, $numbers)`.
pub fn parse_dynamic_index_list<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Vec<ValueName>, &'c [i64])> {
    let (operands, numbers) = parser.index_list("[", "]")?;
    Ok((operands, DenseI64ArrayAttr::get(parser.context(), &numbers).values()))
}

/// The printer of `custom<DynamicIndexList>($operands, $numbers)`.
pub fn print_dynamic_index_list(
    printer: &mut OpPrinter<'_, '_>,
    operands: impl IntoIterator<Item = Value>,
    numbers: &[i64],
) {
    printer.index_list("[", "]", operands, numbers);
}
