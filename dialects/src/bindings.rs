//! `{"name" = %value, ...}`, as `irdl` and `pdl` name attributes.

use dialekt::prelude::*;

/// Reads the list, if one is next.
pub(crate) fn parse_bindings<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Vec<ValueName>, ArrayAttr<'c>)> {
    let (mut values, mut names) = (Vec::new(), Vec::new());
    // A dictionary stands in the place of an empty list, and starts with a bare name.
    if parser.at("{") && parser.peek_second() != TokenKind::BareId {
        parser.advance();
        parser.comma_separated(|parser| {
            names.push(parser.parse::<StringAttr>()?.into());
            parser.expect("=")?;
            parser.operand().map(|value| values.push(value))
        })?;
        parser.expect("}")?;
    }
    Ok((values, ArrayAttr::get(parser.context(), &names)))
}

/// Writes the list after `open`, unless it is empty.
pub(crate) fn print_bindings<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    open: &str,
    values: Values<'_, 'c>,
    names: ArrayAttr<'c>,
) {
    if !values.is_empty() {
        let entries = names.into_iter().zip(values);
        printer.text(open).comma_separated(entries, |printer, (name, value)| {
            printer.attr(name).text(" = ").value(value);
        });
        printer.text("}");
    }
}

/// Checks that each value has a name.
pub(crate) fn verify_bindings(values: usize, names: ArrayAttr<'_>) -> Result {
    let names = names.values().len();
    ensure!(names == values, "has {values} attribute values, but {names} names for them");
    Ok(())
}
