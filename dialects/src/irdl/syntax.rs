//! The `custom` directives of the formats.

use super::ops::{Variadicity, VariadicityArrayAttr};
pub(super) use crate::bindings::parse_bindings as parse_attributes;
use dialekt::prelude::*;

pub(super) fn print_attributes<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    values: Values<'_, 'c>,
    names: ArrayAttr<'c>,
) {
    crate::bindings::print_bindings(printer, "{", values, names);
}

pub(super) fn parse_variadicities(parser: &mut Parser<'_, '_>) -> Result<Vec<Variadicity>> {
    parser.parse()
}

pub(super) fn print_variadicities(printer: &mut Printer<'_, '_>, values: &[Variadicity]) {
    printer.comma_separated(values, |printer, &value| _ = printer.text(" ").print(value));
}

/// A region with one block, which is left out if it is empty.
pub(super) fn parse_body(parser: &mut OpParser<'_, '_>) -> Result<Region> {
    let (body, ir) = (parser.optional_region(&[])?, parser.ir());
    if body.is_empty(ir) {
        let block = ir.new_block([]);
        ir.move_block(block, body, None);
    }
    Ok(body)
}

pub(super) fn print_body(printer: &mut OpPrinter<'_, '_>, body: Region) {
    let ir = printer.ir();
    if body.ops(ir).next().is_some() || !body.arguments(ir).is_empty() {
        printer.region(body, RegionStyle::FULL);
    }
}

/// `(name: %constraint, ...)`, where `modifier` reads what may follow each colon.
fn parse_named<'c>(
    parser: &mut OpParser<'_, 'c>,
    mut modifier: impl FnMut(&mut Parser<'_, 'c>) -> Result,
) -> Result<(Vec<ValueName>, ArrayAttr<'c>)> {
    let (ctx, mut names) = (parser.context(), Vec::new());
    let constraints = parser.list("(", ")", |parser| {
        names.push(StringAttr::get(ctx, parser.keyword()?).into());
        parser.expect(":")?;
        modifier(parser)?;
        parser.operand()
    })?;
    Ok((constraints, ArrayAttr::get(ctx, &names)))
}

fn print_named<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    constraints: Values<'_, 'c>,
    names: ArrayAttr<'c>,
    variadicities: &[Variadicity],
) {
    let fields = names.into_iter().zip(constraints).enumerate();
    printer.text("(").comma_separated(fields, |printer, (index, (name, constraint))| {
        printer.keyword_or_string(name.cast::<StringAttr>()).text(": ");
        if let Some(&shown) = variadicities.get(index).filter(|&&it| it != Variadicity::Single) {
            printer.print(shown).text(" ");
        }
        printer.value(constraint);
    });
    printer.text(")");
}

pub(super) fn parse_fields<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Vec<ValueName>, ArrayAttr<'c>)> {
    parse_named(parser, |_| Ok(()))
}

pub(super) fn print_fields<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    constraints: Values<'_, 'c>,
    names: ArrayAttr<'c>,
) {
    print_named(printer, constraints, names, &[]);
}

pub(super) fn parse_variadic_fields<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Vec<ValueName>, ArrayAttr<'c>, VariadicityArrayAttr<'c>)> {
    let mut variadicities = Vec::new();
    let (constraints, names) = parse_named(parser, |parser| {
        let is_given = parser.peek() == TokenKind::BareId;
        variadicities.push(if is_given { parser.parse()? } else { Variadicity::Single });
        Ok(())
    })?;
    Ok((constraints, names, VariadicityArrayAttr::get(parser.context(), &variadicities)))
}

pub(super) fn print_variadic_fields<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    constraints: Values<'_, 'c>,
    names: ArrayAttr<'c>,
    variadicities: VariadicityArrayAttr<'c>,
) {
    print_named(printer, constraints, names, variadicities.values());
}
