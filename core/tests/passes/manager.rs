use super::dialect::*;
use super::*;
use dialekt::pass::{Cse, PassManager, PrintAfterAll, Timing, from_fn};
use std::sync::Arc;

const THREE: &str = "module attributes {t.target = 7} {
    t.func @a(%x: i32) { t.call @c(%x) : (i32) -> () t.return }
    t.func @b(%x: i32) { t.use %x t.return }
    t.func @c(%x: i32) { t.use %x t.return }
}";

fn on_functions(pass: impl Fn(&mut Ir<'_>, Op) -> Result + Send + Sync + 'static) -> PassManager {
    PassManager::new().nest(PassManager::on("t.func").pass(from_fn("mine", "", pass)))
}

fn run(pipeline: &PassManager, input: &str) -> (String, Result) {
    edited(input, |ir, module| pipeline.run(ir, module))
}

#[test]
fn a_nested_pass_sees_parents_and_the_symbols_that_it_refers_to() {
    let pipeline = on_functions(|ir, op| {
        let target: Attribute = op.parent(ir).unwrap().attr(ir, "t.target").unwrap();
        ir.set_attr(op, "t.target", target);
        let call = op.children(ir).find_map(|op| op.dyn_cast::<CallOp>(ir));
        if let Some(call) = call {
            let callee = call.resolve_callee(ir, &mut SymbolTables::new()).unwrap();
            let ty = callee.argument_types(ir)[0];
            ir.set_attr(call, "t.takes", ty);
        }
        Ok(())
    });
    let (text, result) = run(&pipeline, THREE);
    result.unwrap();
    assert_eq!(
        (text.matches("t.target = 7").count(), text.matches("t.takes = i32").count()),
        (4, 1)
    );
}

#[test]
fn only_direct_children_of_the_right_kind_are_visited() {
    let dead = function("%0 = t.neg %a");
    let input = format!("{dead} module {{ {dead} }}");
    turns("t.func(cse)", &input, &format!("{} module {{ {dead} }}", function("")));
    turns("builtin.module(any(cse))", &input, &format!("{dead} module {{ {} }}", function("")));
}

#[test]
fn an_isolated_op_keeps_its_operands_and_uses() {
    let boxed =
        |dead: &str| format!("%0 = t.box %a {{ %c = t.const 1 : i32 {dead} t.yield %c }} t.use %0");
    turns_body("t.func(t.box(cse))", &boxed("%d = t.neg %c"), &boxed(""));
}

#[test]
fn anchors_are_checked() {
    for (text, message) in [
        ("t.func(cse)", "write `builtin.module(t.func(...))`"),
        ("any(t.fun(cse))", "'t.fun', which its dialect does not define"),
        ("any(any(t.wrap(cse)))", "'t.wrap', which is not isolated from above"),
    ] {
        fails_with(run(&PassRegistry::new().pipeline(text).unwrap(), THREE).1, message);
    }
}

#[test]
fn an_anchor_of_a_dialect_that_is_not_loaded_is_an_error() {
    let pipeline = PassRegistry::new().pipeline("any(u.func(cse))").unwrap();
    fails_with(run(&pipeline, THREE).1, "nested on 'u.func', but no dialect `u` is loaded");
    fails_with(run(&pipeline, r#""u.func"() ({}) : () -> ()"#).1, "not known to be isolated");
}

#[test]
fn a_failure_leaves_its_op_and_the_later_ones_as_they_were() {
    let pipeline = on_functions(|ir, op| {
        ir.set_attr(op, "t.seen", true);
        if op.symbol_name(ir).unwrap().bytes() != b"a" {
            ir.erase(op.children(ir).last().unwrap());
        }
        Ok(())
    });
    let (text, result) = run(&pipeline, THREE);
    assert_eq!(text, normal(&THREE.replacen("i32) {", "i32) attributes {t.seen = true} {", 1)));
    let message = "3:26: error: 't.use' op ends a block with no terminator\n\
                   note: the IR is not valid after the pass `mine`";
    fails_with(result, message);
}

#[test]
fn an_edit_outside_the_op_is_refused_and_not_lost() {
    let edits: [fn(&mut Ir<'_>, Op); 4] = [
        |ir, op| ir.set_attr(op.parent(ir).unwrap(), "t.target", 8i64),
        |ir, op| _ = ir.clone_op(op, InsertPoint::After(op), &mut IrMap::new()),
        |ir, op| ir.move_op(op, InsertPoint::Detached),
        |ir, op| ir.erase(op),
    ];
    for edit in edits {
        let pipeline = on_functions(move |ir, op| {
            edit(ir, op);
            Ok(())
        });
        let (text, result) = run(&pipeline, THREE);
        assert_eq!(text, normal(THREE));
        fails_with(result, "2:5: error: ");
    }
}

#[test]
fn references_are_verified_after_a_nested_pipeline() {
    let pipeline = on_functions(|ir, op| {
        let name = format!("new_{}", op.symbol_name(ir).unwrap().as_str().unwrap());
        ir.set_attr(op, "sym_name", StringAttr::get(ir.context(), &name));
        Ok(())
    });
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let [first, second] = [(); 2].map(|()| ir.parse(THREE).unwrap());
    fails_with(pipeline.run(&mut ir, first), "'t.call' op calls nothing");
    pipeline.verify_each(false).run(&mut ir, second).unwrap();
}

#[test]
fn an_op_that_no_pass_changes_keeps_its_ids() {
    let (_, result) = edited(THREE, |ir, module| {
        let (before, revision) = (module.post_order(ir), ir.revision());
        PassManager::new().nest(PassManager::new().pass(Cse)).run(ir, module)?;
        assert_eq!((module.post_order(ir), ir.revision()), (before, revision));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn instruments_see_each_run_in_order() {
    let timing = Arc::new(Timing::default());
    let pipeline =
        PassRegistry::new().pipeline("any(t.func(cse,canonicalize),symbol-dce)").unwrap();
    let pipeline =
        pipeline.instrument(Arc::new(PrintAfterAll::default())).instrument(timing.clone());
    let mut log = String::new();
    edited(THREE, |ir, module| pipeline.run_with_log(ir, module, &mut |text| log += text))
        .1
        .unwrap();
    let heads: Vec<_> = log
        .lines()
        .filter_map(|line| line.split("Dump After ").nth(1)?.split(' ').next())
        .collect();
    assert_eq!(heads, [&["cse", "canonicalize"].repeat(3)[..], &["symbol-dce"]].concat());
    assert!(log.starts_with("// -----// IR Dump After cse //----- //\nt.func @a("), "{log}");
    let names: Vec<_> = timing.passes().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["cse (nested)", "canonicalize (nested)", "symbol-dce"]);
}
