//! What a failed parse says, and what it leaves behind.

use crate::{assert_has, context};
use dialekt::prelude::*;

const VALID: &str = r#"%0 = "u.a"(%later) ({
^entry(%x: i1):
  "u.br"(%0, %x)[^next] : (i1, i1) -> ()
^next:
  hand.body { %1 = "u.b"(%x, %later) : (i1, i8) -> i1 } end
  "u.c"() ({ "u.d"(%x) : (i1) -> () }, { ^a: "u.e"()[^b] : () -> () ^b: "u.f"() : () -> () }) : () -> ()
}) : (i8) -> i1 loc(#place)
hand.function @f(%a: i1) { "u.end"(%a) : (i1) -> () }
%later = "u.g"() : () -> i8
#place = loc("f":1:1)"#;

#[test]
fn nothing_is_left_wherever_the_text_breaks_off() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let kept = ir.parse(VALID).unwrap();
    let before = kept.display(ir).to_string();
    let mut limits_after_round = || {
        for end in 1..VALID.len() {
            ir.parse(&VALID[..end]).unwrap_err();
        }
        (ir.op_limit(), ir.value_limit(), ir.block_limit())
    };
    let first = limits_after_round();
    assert!(first.0 < 40 && first.1 < 40 && first.2 < 40, "{first:?}");
    assert_eq!(limits_after_round(), first);
    assert_eq!(kept.display(ir).to_string(), before);
}

#[test]
fn a_file_that_fails_leaves_the_external_resources_alone() {
    let ctx = context();
    for fault in ["?", "\"builtin.module\"() : () -> ()"] {
        let text = format!("{{-# external_resources: {{ a: {{ b: true }} }} #-}} {fault}");
        Ir::new(&ctx).parse(&text).unwrap_err();
        assert_eq!(ctx.external_resources(), []);
    }
}

#[test]
fn common_errors_start_as_mlir_users_expect() {
    for (text, message) in [
        ("1.5", "expected operation name in quotes"),
        ("nonsense", "custom op 'nonsense' is unknown (tried 'builtin.nonsense' as well)"),
        ("hand.wide 1 2", "custom op 'hand.wide' expected ',', found '2'"),
        ("hand.chain", "custom op 'hand.chain' is only written"),
        ("hand.body { hand.wide x } end", "custom op 'hand.wide' expected integer value"),
        ("hand.body { \"u.a\" } end", "expected '(' to start operand list"),
        ("%a \"u.a\"", "expected '=' after SSA name"),
        ("% = \"u.a\"", "invalid SSA name"),
        ("\"u.a\"(%a) : (i1) -> ()", "use of undeclared SSA value name"),
        ("\"u.a\"() : () -> x", "expected non-function type"),
        ("\"u.a\"() {a b}", "expected '}' in attribute dictionary"),
        ("%a:2 = \"u.a\"() : () -> i1", "operation defines 1 results but was provided 2 to bind"),
        ("%a = hand.wire %a = hand.wire", "redefinition of SSA value '%a'"),
        (
            "%a = hand.wire \"u.a\"(%a) : (i8) -> ()",
            "use of value '%a' expects different type than prior uses: 'i8' vs 'i1'",
        ),
    ] {
        let error = Ir::new(&context()).parse(text).unwrap_err();
        assert!(error.message().starts_with(message), "{text}: {error}");
    }
}

#[test]
fn an_error_covers_its_token() {
    let text = "\"u.a\"() : () -> float";
    let rendered = Ir::new(&context()).parse(text).unwrap_err().render("-", text);
    assert_has(&rendered, &format!("{text}\n                ^~~~~\n"));
}
