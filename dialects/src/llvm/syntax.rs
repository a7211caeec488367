//! Pieces of syntax that several ops and attributes share.

use dialekt::prelude::*;

/// A case of an enum as a bare word, if one is next.
pub(super) fn parse_keyword<E: EnumValue + for<'c> Parameter<'c>>(
    parser: &mut Parser<'_, '_>,
) -> Result<Option<E>> {
    (parser.peek() == TokenKind::BareId && E::is_next(parser)).then(|| parser.parse()).transpose()
}

pub(super) fn print_keyword<'c>(printer: &mut Printer<'_, 'c>, value: impl Parameter<'c>) {
    printer.print(value);
}

/// A case of an enum as a bare word, or the case 0, which has no spelling.
pub(super) fn parse_unless_zero<E: EnumValue + for<'c> Parameter<'c>>(
    parser: &mut Parser<'_, '_>,
) -> Result<E> {
    let (zero, _) = E::DEF.cases[0];
    let given = if parser.at(zero) { None } else { parse_keyword(parser)? };
    Ok(given.or(E::from_bits(0)).expect("the enum's first case is 0"))
}

/// Writes a space and the case, or nothing for the case 0.
pub(super) fn print_unless_zero<'c>(
    printer: &mut Printer<'_, 'c>,
    value: impl EnumValue + Parameter<'c>,
) {
    if value.bits() != 0 {
        printer.text(" ").print(value);
    }
}

/// The operands of one list, as they have been read.
pub(super) type TypedOperands<'c> = (Vec<ValueName>, Vec<Type<'c>>);

/// `(%a, %b : i32, f32)` or `()`
pub(super) fn parse_typed_operands<'c>(parser: &mut OpParser<'_, 'c>) -> Result<TypedOperands<'c>> {
    parser.expect("(")?;
    let names = parser.operands()?;
    let mark = parser.mark();
    let types = if names.is_empty() {
        Vec::new()
    } else {
        parser.expect(":").and_then(|()| parser.types())?
    };
    if names.len() != types.len() {
        let (names, types) = (names.len(), types.len());
        let message = format_args!("there are {names} operands, but {types} types for them");
        return Err(parser.error_at(mark, message));
    }
    parser.expect(")").map(|()| (names, types))
}

pub(super) fn print_typed_operands<'c>(printer: &mut OpPrinter<'_, 'c>, operands: Values<'_, 'c>) {
    printer.text("(");
    if !operands.is_empty() {
        printer.values(operands.clone()).text(" : ").types(operands.types());
    }
    printer.text(")");
}
