//! Reading and writing files of ops: depth, and text as people save it.

use crate::{NEST, context, reprint};
use dialekt::prelude::*;
use dialekt::text::{MAX_NESTING, Source};

fn nested(depth: usize) -> String {
    format!(
        "%0 = \"v\"() : () -> i1\n{}\"use\"(%0) : (i1) -> (){}",
        "\"n\"() ({".repeat(depth),
        "}) : () -> ()".repeat(depth)
    )
}

#[test]
fn deep_regions_are_fine_on_a_small_stack() {
    let run = || {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(&nested(2000)).unwrap();
        let copy = ir.clone_op(*module, InsertPoint::Detached, &mut IrMap::new());
        assert!(module.is_equivalent(ir, copy, ir));
        assert_eq!(copy.display(ir).to_string().lines().count(), 4004);
        ir.erase(copy);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn deeper_ones_are_refused_at_their_place() {
    let error = reprint(&nested(100 * MAX_NESTING)).unwrap_err();
    assert!(error.message().contains("deeper than the limit"), "{error}");
    assert_eq!(error.position().unwrap().line, 2);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean = reprint(NEST).unwrap();
    assert_eq!(reprint(&NEST.replace('\n', "\r\n")).unwrap(), clean);
    assert_eq!(reprint(&format!("\u{feff}{}", NEST.trim_end())).unwrap(), clean);
}

#[test]
fn other_encodings_are_named() {
    let utf16: Vec<u8> = "\u{feff}module {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let refusal = |bytes: &[u8]| Source::decode("f", bytes.to_vec()).unwrap_err().to_string();
    assert_eq!(refusal(&utf16), "f:1:1: error: the input is UTF-16: save it as UTF-8");
    assert_eq!(refusal(&utf16[2..]), refusal(&utf16));
    assert!(refusal(b"ML\xEFR\x0D").contains("MLIR bytecode"));
    let latin1 =
        Source::decode("f", b"// caf\xE9\n\"op\"() {a = \"\xE9\"} : () -> ()".to_vec()).unwrap();
    assert!(reprint(&latin1).unwrap().contains(r#"a = "\E9""#));
}

#[test]
fn an_error_shows_its_line_with_a_caret_and_no_control_characters() {
    let text = "\t\"op\"() \u{1b}[2J : () -> ()";
    let rendered = reprint(text).unwrap_err().render("-", text);
    let expected = "-:1:9: error: unexpected character `\\u{1b}` (U+001B)\n\t\"op\"() \\u{1b}[2J : () -> ()\n\t       ^\n";
    assert_eq!(rendered, expected);
}

#[test]
fn a_repeated_attribute_keeps_its_own_type() {
    let list = "[#demo.a<1>, #demo.a<1> : i8, #demo.a<1>, #demo.a<1> : i16]";
    assert_eq!(Attribute::parse(&context(), list).unwrap().to_string(), list);
}
