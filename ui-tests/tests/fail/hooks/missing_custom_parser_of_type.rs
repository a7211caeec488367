use dialekt::prelude::*;

dialect!(Demo("demo") { types: [RatedType] });

#[type_def(format = "`<` custom<Stars>($count) `>`")]
struct RatedType<'c> { count: u8 }

fn print_stars(printer: &mut Printer<'_, '_>, count: u8) { printer.integer(count); }

fn main() {}
