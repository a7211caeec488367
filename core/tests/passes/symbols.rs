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

#[test]
fn a_reference_counts_wherever_it_stands() {
    for user in [
        r#""u.op"() {x = memref<1xi8, {space = @a}>} : () -> ()"#,
        r#"%0 = "u.op"() : () -> tensor<1xi8, @a>"#,
        r#""u.op"() ({ ^entry(%x: tuple<tensor<1xi8, [@a]>>): }) : () -> ()"#,
        r#""u.op"() {x = #u.ref<"@b \" @b", k = @a>} : () -> ()"#,
        r#"%0 = "u.op"() : () -> !u.type<@"\61">"#,
        r#""u.op"() <{x = #u.ref<#alias>}> : () -> ()"#,
        r#""u.table"() ({ "u.op"() {sym_name = "a", x = @a} : () -> () }) : () -> ()"#,
    ] {
        let input = format!(
            "#alias = [@a]\nt.func private @a() {{ t.return }} t.func private @b() {{ t.return }} {user}"
        );
        assert_eq!(survivors(&input), "a", "{user}");
        assert!(after("inline", &input).contains("t.func private @a"), "{user}");
    }
}

#[test]
fn an_unregistered_op_may_be_a_table() {
    let inner = "module @i { t.func nested @k() t.func nested @l() }";
    for input in [
        format!(r#""u.m"() ({{ {inner} "u.op"() {{x = @i::@k}} : () -> () }}) : () -> ()"#),
        format!(r#""u.m"() ({{ {inner} }}) {{x = #u.ref<@i :: @k>}} : () -> ()"#),
        format!(
            r#""u.op"() {{x = @m::@i::@k}} : () -> () "u.m"() ({{ {inner} }}) {{sym_name = "m"}} : () -> ()"#
        ),
    ] {
        assert_eq!(survivors(&input), "ik", "{input}");
    }
}

#[test]
fn a_shared_attribute_is_followed_in_each_table_and_from_live_ops_only() {
    let table = "t.func private @d() attributes {t.x = [@a]} t.func private @a() t.func @p() attributes {t.x = [@a]} { t.return }";
    assert_eq!(survivors(&format!("module {{ {table} }} module {{ {table} }}")), "apap");
}

#[test]
fn a_callee_is_found_past_an_unregistered_op_unless_that_has_its_own() {
    let call = "t.call @g() : () -> ()";
    let input = format!(
        r#"t.func private @g() {{ t.return }}
        "u.loop"() ({{ {call} }}) : () -> ()
        "u.table"() ({{ t.func @g() {{ t.pinned t.return }} {call} }}) : () -> ()"#
    );
    let (_, result) = edited(&input, |ir, module| {
        let calls = module.descendants(ir).filter_map(|op| op.dyn_cast::<dialect::CallOp>(ir));
        let callees = calls.map(|call| call.resolve_callee(ir, &mut SymbolTables::new()).unwrap());
        assert!(callees.map(|callee| callee.children(ir).count()).eq([1, 2]));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_lookup_follows_every_edit() {
    let (_, result) = edited("t.func private @a() module @m {}", |ir, module| {
        let find = |ir: &Ir<'_>, name| {
            SymbolTables::new().lookup(ir, module, FlatSymbolRefAttr::get(ir.context(), name))
        };
        let (a, inner) = (find(ir, "a").unwrap(), find(ir, "m").unwrap());
        ir.set_attr(a, "sym_name", "b");
        assert_eq!((find(ir, "a"), find(ir, "b")), (None, Some(a)));
        ir.move_op(a, InsertPoint::End(inner.region(ir, 0).entry(ir).unwrap()));
        assert_eq!(find(ir, "b"), None);
        Ok(())
    });
    result.unwrap();
}
