//! Syntax that looks as if it could lose something, and does not.

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [TraceOp, LogOp, JumpOp, PairOp, HandOp] });

#[op(format = "attr-dict $values")]
struct TraceOp<'c> {
    values: Vec<Operand<I32>>,
}

#[op(format = "attr-dict ($level^)? $message")]
struct LogOp<'c> {
    level: Option<Operand<I32>>,
    message: Option<&'c str>,
}

#[op(format = "attr-dict $targets", traits(Terminator))]
struct JumpOp<'c> {
    targets: Vec<Successor>,
}

#[op(format = "attr-dict")]
struct PairOp<'c> {
    first: Output<I32>,
    second: Output<I32>,
}

/// Its syntax has no place for attributes.
#[op(syntax)]
struct HandOp<'c>;

impl<'c> OpSyntax<'c> for HandOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        parser.expect("waves")
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        printer.text(" waves");
    }
}

/// Each op that ends in an absent part is followed by something that starts like it.
const TEXT: &str = r#"module {
  "other.scope"() ({
    demo.trace
    %a, %b = demo.pair
    demo.log
    %c:2 = demo.pair
    demo.log
    "other.op"() : () -> ()
    demo.trace
      %a, %b
    demo.hand waves {note = 1 : i8}
    demo.jump
  ^plain:
    demo.jump
  ^taking(%d: i32):
    demo.jump
      ^plain
  }) : () -> ()
}"#;

fn main() {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<Demo>();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(TEXT).unwrap();
    let printed = module.display(&ir).to_string();
    for line in ["demo.hand waves {note = 1 : i8}", "trace %first, %second", "demo.jump ^bb1"] {
        assert!(printed.contains(line), "{printed}");
    }
    let again = ir.parse(&printed).unwrap();
    assert!(module.is_equivalent(&ir, *again, &ir), "{printed}");
}
