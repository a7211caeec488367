use super::*;

fn survivors(input: &str) -> String {
    let text = after("symbol-dce", input);
    let names = text.lines().filter(|line| line.contains("t.func") || line.contains("module @"));
    names.filter_map(|line| line.split('@').nth(1)?.chars().next()).collect()
}

#[test]
fn only_what_public_symbols_reach_stays() {
    let input = "t.func @a() attributes {t.helper = [{x = @b}]} { t.return }
        t.func private @b() { t.call @c() : () -> () t.return }
        t.func private @c()
        t.func private @d() { t.call @e() : () -> () t.return }
        t.func private @e() { t.call @d() : () -> () t.call @a() : () -> () t.return }
        t.func nested @f()";
    assert_eq!(survivors(input), "abc");
}

#[test]
fn nested_references_keep_their_whole_path() {
    let input = r#"module @m attributes {sym_visibility = "private"} { t.func nested @a() t.func nested @b() }
        module @n attributes {sym_visibility = "private"} { t.func @c() { t.return } }
        module @o { t.func private @d() }
        "u.user"() ({ "u.inner"() {ref = @m::@a} : () -> () }) : () -> ()"#;
    assert_eq!(survivors(input), "mao");
}

#[test]
fn a_nested_table_keeps_what_can_be_seen_from_outside_it() {
    turns(
        "builtin.module(symbol-dce)",
        "module @m { t.func nested @a() t.func private @b() } module {}",
        "module @m { t.func nested @a() } module {}",
    );
}

#[test]
fn it_needs_a_symbol_table() {
    let pipeline = PassRegistry::new().pipeline("any(t.func(symbol-dce))").unwrap();
    let (_, result) = edited(&function(""), |ir, module| pipeline.run(ir, module));
    fails_with(result, "'t.func' op is not a symbol table");
}
