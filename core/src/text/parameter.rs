//! The syntax of the values that formats mention.

use super::{Mark, Parser, Printer, TokenKind, lexer};
use crate::context::Entity;
use crate::number::FloatFormat;
use crate::storage::SetBodyError;
use crate::{Attribute, Error, Result, Type};

/// Hand-written syntax of a type or attribute declared with `syntax`: what follows the mnemonic.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Syntax`",
    label = "`syntax` asks for `impl Syntax`",
    note = "implement `Syntax` for it, or leave out the option"
)]
pub trait Syntax<'c>: Sized + crate::__private::DeclaresSyntax {
    /// Reads an instance. An error without a position is placed at the instance's start.
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self>;

    /// Writes the instance.
    fn print(self, printer: &mut Printer<'_, 'c>);
}

/// A value that `$name` in a format can stand for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no syntax, so a format cannot mention it",
    note = "implement `Parameter` for it, or use a `custom` directive or the `syntax` option"
)]
pub trait Parameter<'c>: Sized {
    /// Reads the value.
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self>;

    /// Writes the value.
    fn print(&self, printer: &mut Printer<'_, 'c>);

    /// Whether the next token can start the value, which decides if an optional one is there.
    fn is_next(parser: &Parser<'_, 'c>) -> bool {
        parser.peek() != TokenKind::End
            && ![">", ")", "]", "}", ",", ":"].iter().any(|end| parser.at(end))
    }

    /// Writes the value for the `qualified` directive: with its dialect and mnemonic, if it has any.
    fn print_qualified(&self, printer: &mut Printer<'_, 'c>) {
        self.print(printer);
    }
}

/// `parse`, `print` and `is_next`, each as a closure.
macro_rules! parameter {
    ($($ty:ty),+: |$p:ident| $parse:expr, |$value:ident, $printer:ident| $print:expr, |$next:ident| $is_next:expr) => {$(
        impl<'c> Parameter<'c> for $ty {
            #[inline]
            fn parse($p: &mut Parser<'_, 'c>) -> Result<Self> {
                $parse
            }

            #[inline]
            fn print(&self, $printer: &mut Printer<'_, 'c>) {
                let $value = self;
                $print;
            }

            #[inline]
            fn is_next($next: &Parser<'_, 'c>) -> bool {
                $is_next
            }
        }
    )+};
}

parameter! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize:
    |p| p.integer(), |value, p| p.integer(*value), |p| p.peek() == TokenKind::Integer || p.at("-")
}

parameter! {
    bool:
    |p| if p.eat("true") {
        Ok(true)
    } else if p.eat("false") {
        Ok(false)
    } else {
        Err(p.expected("`true` or `false`"))
    },
    |value, p| p.text(if *value { "true" } else { "false" }),
    |p| p.at("true") || p.at("false")
}

parameter! {
    String, Box<str>:
    |p| p.string().map(Into::into), |text, p| p.string(text.as_bytes()), |p| p.peek() == TokenKind::String
}

parameter! {
    &'c str:
    |p| p.string().map(|text| p.context().uniquer().get::<Text>(&text).get().0),
    |text, p| p.string(text),
    |p| p.peek() == TokenKind::String
}

parameter! {
    f32:
    |p| p.float(FloatFormat::F32).map(|value| f32::from_bits(value.bits() as u32)),
    |value, p| p.float((*value).into()),
    |p| p.at_number()
}

parameter! {
    f64:
    |p| p.float(FloatFormat::F64).map(|value| f64::from_bits(value.bits() as u64)),
    |value, p| p.float((*value).into()),
    |p| p.at_number()
}

parameter!(Type<'c>: |p| p.ty(), |ty, p| p.ty(*ty), |p| p.at_type());
parameter!(Attribute<'c>: |p| p.attr(), |attr, p| p.attr(*attr), |p| p.at_attr());

/// Gives parsed text the context's lifetime.
#[derive(crate::storage::Storage)]
struct Text<'c>(&'c str);

/// Absent unless the next token can start it.
impl<'c, T: Parameter<'c>> Parameter<'c> for Option<T> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        T::is_next(parser).then(|| T::parse(parser)).transpose()
    }

    fn print(&self, printer: &mut Printer<'_, 'c>) {
        self.iter().for_each(|value| value.print(printer));
    }

    fn is_next(parser: &Parser<'_, 'c>) -> bool {
        T::is_next(parser)
    }

    fn print_qualified(&self, printer: &mut Printer<'_, 'c>) {
        self.iter().for_each(|value| value.print_qualified(printer));
    }
}

/// Any number of items with commas between them. The format supplies the brackets.
macro_rules! list_parameter {
    ($($ty:ty $(where T: $bound:ident)?, |$items:ident, $parser:ident| $finish:expr;)*) => {$(
        impl<'c, T: Parameter<'c> $(+ $bound)?> Parameter<'c> for $ty {
            fn parse($parser: &mut Parser<'_, 'c>) -> Result<Self> {
                let mut $items = Vec::new();
                if T::is_next($parser) {
                    $parser.comma_separated(|parser| T::parse(parser).map(|item| $items.push(item)))?;
                }
                Ok($finish)
            }

            fn print(&self, printer: &mut Printer<'_, 'c>) {
                printer.comma_separated(self.iter(), |printer, item| item.print(printer));
            }

            fn is_next(parser: &Parser<'_, 'c>) -> bool {
                T::is_next(parser)
            }

            fn print_qualified(&self, printer: &mut Printer<'_, 'c>) {
                printer.comma_separated(self.iter(), |printer, item| item.print_qualified(printer));
            }
        }
    )*};
}

list_parameter! {
    Vec<T>, |items, parser| items;
    Box<[T]>, |items, parser| items.into();
    &'c [T] where T: Copy, |items, parser| parser.context().uniquer().keep_slice(&items);
}

/// What the generated syntax of types and attributes calls.
impl<'c> Parser<'_, 'c> {
    /// Whether `key =` is next.
    pub(crate) fn at_struct_key(&self) -> bool {
        let text = self.source.text.as_bytes();
        self.peek() == TokenKind::BareId
            && text.get(lexer::token_at(text, self.token.end).start) == Some(&b'=')
    }

    /// Reads a body of `entity`, in which its name alone stands for it.
    #[doc(hidden)]
    pub fn read_body(
        &mut self,
        entity: Entity<'c>,
        read: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result {
        if self.is_inside(entity) {
            let noun = entity.descriptor().mnemonic();
            return Err(self.error(format_args!(
                "this `{noun}` cannot be defined inside itself: write its name alone"
            )));
        }
        self.body_of(entity, read)
    }

    /// Runs `set` for a body that was read at `mark`. The first time, that is a side effect.
    #[doc(hidden)]
    pub fn set_body(
        &mut self,
        mark: Mark,
        entity: Entity<'c>,
        is_set: bool,
        set: &dyn Fn() -> Result<(), SetBodyError>,
    ) -> Result {
        if !is_set {
            self.require_order()?;
        }
        set().map_err(|error| match error {
            SetBodyError::AlreadySet => {
                self.error_at(mark, format_args!("this name is taken by `{entity:.200}`"))
            }
            other => Error::new(other),
        })
    }

    /// Checks that `entity`, which is always written with a body, can stand here without one.
    #[doc(hidden)]
    pub fn expect_inside(&self, entity: Entity<'c>) -> Result {
        let noun = entity.descriptor().mnemonic();
        crate::ensure!(self.is_inside(entity), "this name stands alone only inside that {noun}");
        Ok(())
    }
}
