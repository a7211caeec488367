//! Pieces of syntax that the loops share.

use super::terminator_of;
use dialekt::prelude::*;
use dialekt::text::Mark;

/// `(%argument = %initial, ...)`
#[derive(Default)]
pub(super) struct Assignments<'c> {
    arguments: Vec<Argument<'c>>,
    initial: Vec<ValueName>,
}

impl<'c> Assignments<'c> {
    pub(super) fn parse(parser: &mut OpParser<'_, 'c>) -> Result<Self> {
        let pairs = parser.list("(", ")", |parser| {
            let argument = parse_index_argument(parser)?;
            parser.expect("=")?;
            Ok((argument, parser.operand()?))
        })?;
        let (arguments, initial) = pairs.into_iter().unzip();
        Ok(Self { arguments, initial })
    }

    /// Adds the initial values to the operands, and returns the arguments. The types are at `mark`.
    pub(super) fn resolve(
        mut self,
        parser: &mut OpParser<'_, 'c>,
        op: &mut OpState<'c>,
        (mark, types): (Mark, &[Type<'c>]),
    ) -> Result<Vec<Argument<'c>>> {
        let (values, given) = (self.initial.len(), types.len());
        if values != given {
            let message = format_args!("the loop carries {values} values, but has {given} types");
            return Err(parser.error_at(mark, message));
        }
        parser.resolve_all(&self.initial, types, &mut op.operands)?;
        self.arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        Ok(self.arguments)
    }
}

/// Writes `prefix(%argument = %initial, ...)`, unless the list is empty.
pub(super) fn print_assignments(
    printer: &mut OpPrinter<'_, '_>,
    prefix: &str,
    arguments: Values<'_, '_>,
    initial: Values<'_, '_>,
) {
    if !initial.is_empty() {
        printer.text(prefix).text("(");
        printer.comma_separated(arguments.zip(initial), |printer, (argument, initial)| {
            printer.value(argument).text(" = ").value(initial);
        });
        printer.text(")");
    }
}

/// `%name` and any location. The type is `index` until the caller knows better.
pub(super) fn parse_index_argument<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Argument<'c>> {
    let (name, index) = (parser.argument_name()?, IndexType::get(parser.context()));
    parser.located_argument(name, index)
}

/// The body of a loop, whose terminator may be left out, and the attributes after it.
pub(super) fn parse_body<'c>(
    parser: &mut OpParser<'_, 'c>,
    op: &mut OpState<'c>,
    arguments: &[Argument<'c>],
) -> Result {
    let body = parser.region(arguments)?;
    parser.ensure_terminator(body);
    op.regions.push(body);
    parser.attributes(op)
}

/// Writes the body of a loop, with its terminator if that says anything or `always`.
pub(super) fn print_body(printer: &mut OpPrinter<'_, '_>, body: Region, always: bool) {
    let ir = printer.ir();
    let terminators = always || !terminator_of(ir, body).is_bare(ir);
    printer.text(" ").region(body, RegionStyle { terminators, ..RegionStyle::WITHOUT_ARGUMENTS });
}
