use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(format = "custom<Notes>(attr-dict)")]
struct NopOp<'c>;

fn parse_notes<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Vec<NamedAttribute<'c>>> {
    parser.optional_attr_dict()
}
fn print_notes(_: &mut OpPrinter<'_, '_>) {}

fn main() {}
