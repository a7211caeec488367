use super::{context, seeded};
use dialekt::diagnostic::{Diagnostic, Origin, Position, Renderer};
use dialekt::prelude::*;
use proptest::prelude::*;
use std::any::TypeId;

/// A warning about an op at this location.
fn warning_at(location: &str) -> Diagnostic {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module =
        ir.parse(&format!("\n module {{ \"t.op\"() : () -> () loc({location}) }}")).unwrap();
    module.children(ir).next().unwrap().warning(ir, "is odd")
}

fn excerpt(line: &str, location: &str) -> String {
    let text = Renderer::new().source("a", line).render(&warning_at(location));
    text.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn a_range_is_underlined() {
    assert_eq!(excerpt("let x = y + z;", r#""a":1:9 to :13"#), "let x = y + z;\n        ^~~~~\n");
    assert_eq!(excerpt("f(a,\nb)", r#""a":1:2 to 2:2"#), "f(a,\n ^~~\n");
    assert_eq!(excerpt("short", r#""a":1:4 to :900"#), "short\n   ^~\n");
    assert_eq!(excerpt("short", r#""a":7:1"#), "");
}

#[test]
fn marks_line_up_under_tabs_wide_letters_and_escapes() {
    assert_eq!(
        excerpt("\u{feff}\t日本 = 語;\r\n", r#""a":1:11 to :13"#),
        "\t日本 = 語;\n\t       ^~\n"
    );
    assert_eq!(excerpt("\x1b[0m x", r#""a":1:6"#), "\\u{1b}[0m x\n          ^\n");
}

#[test]
fn call_sites_become_notes_that_quote_their_own_files() {
    let nested = r#"callsite(callsite("f"("a":1:1) at "b":1:3) at callsite(unknown at fused["n", "c":2:1]))"#;
    let mut renderer = Renderer::new().source("a", "body").source("b", "  f()");
    assert_eq!(
        renderer.render(&warning_at(nested)),
        "a:1:1: warning: 't.op' op is odd\nbody\n^\n\
         b:1:3: note: called from\n  f()\n  ^\n\
         c:2:1: note: called from\n"
    );
}

#[test]
fn a_huge_call_stack_is_cut_short() {
    let ctx = context();
    let place = Location::file(StringAttr::get(&ctx, "a"), 1, 1);
    let doubled = (0..200).fold(place, |stack, _| Location::call_site(stack, stack));
    assert_eq!(Origin::from(doubled).callers.len(), 16);
}

#[test]
fn an_op_without_a_position_borrows_one_and_keeps_its_name() {
    let warning = warning_at(r#""conv1""#);
    assert!(warning.origin.is_approximate);
    assert_eq!(
        warning.to_string(),
        "-:2:2: warning: 't.op' op is odd\nnote: the location is `conv1`"
    );
}

#[test]
fn an_op_with_no_position_anywhere_is_named_once() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse("module {} loc(unknown)").unwrap();
    let error = module.blame(ir, module.error(ir, "is wrong"));
    assert_eq!(error.to_string(), "error: 'builtin.module' op is wrong");
}

#[test]
fn a_front_end_gets_its_handle_back() {
    let ctx = context();
    let fallback = Location::file(StringAttr::get(&ctx, "a"), 4, 2).to_attr();
    let location: Location<'_> = OpaqueLoc::get(77, TypeId::of::<u8>(), fallback).into();
    let Diagnostic { origin, .. } = Diagnostic::error("no").at(location);
    assert_eq!(origin.handle, Some((TypeId::of::<u8>(), 77)));
    assert_eq!(origin.position, Some(Position::new("a", 4, 2)));
}

#[test]
fn files_are_read_only_on_request() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/latin1.toy");
    std::fs::write(path, b"caf\xe9 = 1\n").unwrap();
    let error = Diagnostic::error("no").at(Position::new(path, 1, 6));
    assert_eq!(Renderer::new().render(&error).lines().count(), 1);
    assert!(Renderer::new().read_files(true).render(&error).ends_with("\ncaf? = 1\n     ^\n"));
    let folder = Diagnostic::error("no").at(Position::new(env!("CARGO_TARGET_TMPDIR"), 1, 1));
    assert_eq!(Renderer::new().read_files(true).render(&folder).lines().count(), 1);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_place_in_any_text_renders_inertly(
        text in "[a\t\r\né日\x1b\u{202e}]{0,400}",
        (line, column, end) in (0..5u32, 0..500u32, proptest::option::of((0..5u32, 0..500u32))),
    ) {
        let mut origin = Origin::from(Position::new("a", line, column));
        origin.end = end;
        let error = Diagnostic::error(&text).at(origin);
        let [plain, colored] =
            [false, true].map(|color| Renderer::new().source("a", &text).color(color).render(&error));
        let steering = ['\x1b', '\r', '\u{202e}'];
        prop_assert!(!plain.contains(steering) && [1, 3].contains(&plain.lines().count()));
        prop_assert!(colored.contains('\x1b'));
        prop_assert_eq!(anstream::adapter::strip_str(&colored).to_string(), plain);
    }
}
