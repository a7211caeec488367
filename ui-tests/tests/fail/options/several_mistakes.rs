use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [TwiceOp] });

#[op(mnemonic = "2x", format = "$valeu attr-dict", trait(Pure))]
struct TwiceOp<'c> {
    value: Operand<I32>,
    #[field(same_as = values)]
    result: Output,
}

fn still_defined<'c>(op: TwiceOp<'c>, ir: &Ir<'c>) -> [Value; 2] {
    [op.value(ir), op.result(ir)]
}

fn main() {}
