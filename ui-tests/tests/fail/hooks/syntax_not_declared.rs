use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op]
struct NopOp<'c>;

impl<'c> OpSyntax<'c> for NopOp<'c> {
    fn parse(_: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result { Ok(()) }
    fn print(self, _: &mut OpPrinter<'_, 'c>) {}
}

fn main() {}
