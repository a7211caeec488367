use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [RateOp] });

#[op(format = "custom<Stars>($count) attr-dict")]
struct RateOp<'c> { count: i32 }

fn parse_stars(parser: &mut OpParser<'_, '_>) -> Result<u8> { parser.integer() }
fn print_stars(printer: &mut OpPrinter<'_, '_>, count: i32) { printer.integer(count); }

fn main() {}
