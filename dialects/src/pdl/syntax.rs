//! The `custom` directives of the formats.

use super::types::{RangeOf, RangeType, ValueType, element_or_self};
pub(super) use crate::bindings::parse_bindings as parse_attributes;
use dialekt::prelude::*;

pub(super) fn print_attributes<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    values: Values<'_, 'c>,
    names: ArrayAttr<'c>,
) {
    crate::bindings::print_bindings(printer, " {", values, names);
}

/// All results are a range of values. Those of one field may be a single value.
pub(super) fn parse_results_type<'c>(
    parser: &mut OpParser<'_, 'c>,
    position: Option<i32>,
) -> Result<Type<'c>> {
    match position {
        Some(_) => parser.expect("->").and_then(|()| parser.ty()),
        None => Ok(RangeOf::<ValueType>::build(parser.context())),
    }
}

pub(super) fn print_results_type<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    position: Option<i32>,
    ty: Type<'c>,
) {
    if position.is_some() {
        printer.text(" -> ").ty(ty);
    }
}

/// Only an empty range needs its type spelt.
pub(super) fn parse_range_type<'c>(
    parser: &mut OpParser<'_, 'c>,
    parts: &[Type<'c>],
) -> Result<Type<'c>> {
    match parts.first() {
        Some(&first) => RangeType::get_checked(element_or_self(first)).map(Into::into),
        None => parser.colon_type(),
    }
}

pub(super) fn print_range_type<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    parts: Vec<Type<'c>>,
    ty: Type<'c>,
) {
    if parts.is_empty() {
        printer.text(": ").ty(ty);
    }
}
