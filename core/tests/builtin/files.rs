//! Aliases and resources, which only whole files have.

use crate::dialects::context;
use crate::limits::on_small_stack;
use dialekt::ir::{Ir, Op};
use dialekt::text::PrintOptions;

const PLAIN: PrintOptions = PrintOptions {
    generic: false,
    debug_info: false,
    local_scope: false,
    elide_elements_if_larger: None,
};
const LOCATED: PrintOptions = PrintOptions { debug_info: true, ..PLAIN };

fn reprint(text: &str, options: PrintOptions) -> Result<String, String> {
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(text).map_err(|error| error.to_string())?;
    let mut out = Vec::new();
    Op::from(module)
        .display(&ir)
        .with(options)
        .write_to(&mut out)
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(out).unwrap())
}

#[track_caller]
fn check_unchanged(text: &str, options: PrintOptions) {
    assert_eq!(reprint(text, options).unwrap().trim_end(), text);
}

#[track_caller]
fn check_refused(text: &str, part: &str) {
    let error = reprint(text, PLAIN).unwrap_err();
    assert!(error.contains(part), "{error}");
}

#[test]
fn aliases_are_ordered_by_depth_then_class_then_name() {
    check_unchanged(
        r#"!_1_bits2E0 = !toy.bits<8>
!_1_bits2E0_1 = !toy.bits<9>
#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<() -> ()>
#set = affine_set<() : (1 == 0)>
#distinct = distinct[0]<[#map1]>
module attributes {t.a = #set, t.b = [#map, #distinct], t.c = !toy.word<!_1_bits2E0>, t.d = !_1_bits2E0_1} {
}"#,
        PLAIN,
    );
}

#[test]
fn a_numbered_alias_does_not_take_the_name_of_another() {
    let types = "!toy.bits<1>, !toy.bits<2>, !toy.node<_0_bits2E0_1, i1>";
    let text = reprint(&format!("\"op\"() {{a = [{types}]}} : () -> ()"), PLAIN).unwrap();
    assert!(text.contains("[!_0_bits2E0, !_0_bits2E0_1, !_0_bits2E0_1_1]"), "{text}");
}

#[test]
fn a_recursive_type_is_spelt_out_until_its_alias_is_defined() {
    let printed =
        reprint("module attributes {t.a = !toy.node<a, node<b, node<a>>>} {}", PLAIN).unwrap();
    assert!(
        printed.starts_with("!b = !toy.node<b, node<a, node<b>>>\n!a = !toy.node<a, !b>\n"),
        "{printed}"
    );
    assert_eq!(reprint(&printed, PLAIN).unwrap(), printed);
}

#[test]
fn only_what_ops_alone_use_is_defined_after_the_ir() {
    check_unchanged(
        r#"#loc1 = loc("f":2:2)
#loc3 = loc("n"(#loc1))
module {
  "t.a"() : () -> () loc(#loc4)
  "t.b"() {at = #loc3} : () -> () loc(#loc)
} loc(#loc)
#loc = loc("f":1:1)
#loc2 = loc("f":3:3)
#loc4 = loc(callsite(#loc3 at #loc2))"#,
        LOCATED,
    );
}

#[test]
fn alias_errors() {
    check_refused("#a = 1\n#a = 2", "-:2:1: error: redefinition of attribute alias id 'a'");
    check_refused("!a.b = i1", "-:1:1: error: the name of an alias has no `.`");
    check_refused("!a = tuple<!a>", "-:1:12: error: undefined symbol alias id 'a'");
    check_refused("module {} loc(#a)", "-:1:15: error: operation location alias was never defined");
    check_refused("module {} loc(#a)\n#a = 1", "-:1:15: error: expected a location");
}

#[test]
fn resources() {
    check_unchanged(
        r#"module attributes {t.a = dense_resource<w> : tensor<2xi8>, t.b = dense_resource<"b c"> : tensor<1xi8>, t.c = dense_resource<absent> : tensor<1xi8>} {
}

{-#
  dialect_resources: {
    builtin: {
      w: "0x0800000001FE",
      "b c": "0x0100000007"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      text: "a\22",
      bytes: "0x0100000000"
    }
  }
#-}"#,
        PLAIN,
    );
    let section = |blob| format!("{{-# dialect_resources: {{ builtin: {{ w: \"{blob}\" }} }} #-}}");
    check_refused(&section("0x03000000"), "a power of two");
    check_refused(&section("0x01"), "four little-endian bytes");
    check_refused(&section("text"), "pairs of hex digits");
}

/// Definitions of `{sigil}0` to `{sigil}{levels}`, each `body` with the one before for its `$`.
fn chain(sigil: &str, first: &str, body: &str, levels: usize) -> String {
    let link = |n| format!("{sigil}{n} = {}\n", body.replace('$', &format!("{sigil}{}", n - 1)));
    let links: String = (1..=levels).map(link).collect();
    format!("{sigil}0 = {first}\n{links}module attributes {{t.a = {sigil}{levels}}} {{}}")
}

#[test]
fn depth_through_aliases_counts() {
    on_small_stack(|| {
        for (sigil, first, body) in [
            ("!t", "i1", "tuple<$>"),
            ("#a", "affine_map<() -> ()>", "[$]"),
            ("#l", "loc(unknown)", "loc(callsite($ at \"f\"))"),
        ] {
            let printed = reprint(&chain(sigil, first, body, 4000), PLAIN).unwrap();
            assert!(printed.len() > 8000 && reprint(&printed, PLAIN).unwrap() == printed);
            check_refused(&chain(sigil, first, body, 5000), "limit of 4096 levels");
        }
    });
}

#[test]
fn aliases_that_double_are_answered_or_refused() {
    check_refused(&chain("!t", "i1", "tuple<$, $>", 60), "limit of 64 MiB");
    check_refused(&chain("#a", "1", "{a = $, b = $}", 60), "limit of 64 MiB");
    let calls = chain("#l", "loc(unknown)", "loc(callsite($ at $))", 60);
    assert_eq!(reprint(&calls, PLAIN).unwrap().matches("callsite").count(), 60);
    let error = reprint(&calls, PrintOptions { local_scope: true, ..PLAIN }).unwrap_err();
    assert!(error.contains("repeats its parts"), "{error}");
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let module = Op::from(ir.parse(&calls).unwrap());
    let local = module.display(&ir).with(PrintOptions { local_scope: true, ..PLAIN });
    assert!(local.to_string().contains("..."));
}
