use crate::{NEST, add, context, find, names};
use dialekt::prelude::*;

#[test]
fn both_orders_with_filters_and_early_ends() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let walk = |order, at: &str, action| {
        let mut seen = Vec::new();
        let finished = ir.walk(module, order, |op: Op| {
            seen.push(op);
            if op.name(ir).as_str() == at { action } else { Walk::Continue }
        });
        (names(ir, seen), finished)
    };
    assert_eq!(
        walk(WalkOrder::Pre, "", Walk::Stop),
        ("builtin.module a b c d e f g h".into(), true)
    );
    assert_eq!(
        walk(WalkOrder::Post, "", Walk::Stop),
        ("a c d f e g b h builtin.module".into(), true)
    );
    assert_eq!(
        walk(WalkOrder::Pre, "e", Walk::Skip),
        ("builtin.module a b c d e g h".into(), true)
    );
    assert_eq!(walk(WalkOrder::Post, "f", Walk::Stop), ("a c d f".into(), false));
    assert_eq!(names(ir, find(ir, module, "e").descendants(ir)), "e f");

    let mut modules = 0;
    ir.walk(module, WalkOrder::Pre, |_: ModuleOp| modules += 1);
    assert_eq!(modules, 1);
}

#[test]
fn a_walk_survives_edits() {
    for order in [WalkOrder::Pre, WalkOrder::Post] {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(NEST).unwrap();
        let mut seen = Vec::new();
        ir.walk_mut(module, order, |ir, op: Op| {
            seen.push(op.name(ir).to_string());
            match op.name(ir).as_str() {
                "a" => {
                    ir.erase(find(ir, module, "b"));
                    add(&mut ir.builder(InsertPoint::After(op)), "new", &[], 0);
                }
                "h" => ir.erase(op),
                _ => {}
            }
        });
        seen.retain(|name| name != "builtin.module");
        assert_eq!(
            (seen, names(ir, module.children(ir))),
            (vec!["a".into(), "h".into()], "a new".into())
        );
    }
}

#[test]
fn symbols_are_looked_up_through_nested_tables() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir
        .parse(r#"module @outer { module @inner {} "user"() : () -> () } module @inner {}"#)
        .unwrap();
    let user = find(ir, module, "user");
    let mut tables = SymbolTables::new();
    let reference = |text| Attribute::parse(&ctx, text).unwrap().cast::<SymbolRefAttr>();
    assert_eq!(tables.lookup(ir, user, reference("@inner")), user.previous(ir));
    assert_eq!(tables.lookup(ir, module, reference("@outer::@inner")), user.previous(ir));
    assert_eq!(tables.lookup(ir, user, reference("@outer")), None);

    let twin = ModuleOp::new(ir);
    twin.set_sym_name(ir, Some(StringAttr::get(&ctx, "inner")));
    assert_eq!(tables.table(ir, *module).insert(ir, twin).as_str(), Some("inner_0"));
    ir.verify(module).unwrap();
}

#[test]
fn a_walk_may_fail_or_find_a_value() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    for order in [WalkOrder::Pre, WalkOrder::Post] {
        let with_two = |op: Op| (op.operands(ir).len() == 2).then(|| op.name(ir).as_str());
        assert_eq!(ir.walk(module, order, with_two), Some("c"));
        let mut seen = 0;
        let failed = ir.walk_mut(module, order, |ir, op: Op| {
            seen += 1;
            ensure!(op.name(ir).as_str() != "c", "met c");
            Ok(())
        });
        assert_eq!(failed.unwrap_err().message(), "met c");
        assert_eq!(seen, if order == WalkOrder::Pre { 4 } else { 2 });
        assert_eq!(ir.walk(module, order, |_: Op| Ok(Walk::Stop)), Ok(false));
    }
}
