use super::*;

#[track_caller]
fn stays(body: &str) {
    turns_body("cse", body, body);
}

#[test]
fn equal_ops_merge_whatever_the_order_of_commutative_operands() {
    turns_body(
        "cse",
        "%0 = t.add %a, %b \n %1 = t.add %b, %a \n %2 = t.neg %0 \n %3 = t.neg %1 \n t.use %2, %3",
        "%0 = t.add %a, %b \n %2 = t.neg %0 \n t.use %2, %2",
    );
    stays("%0:2 = t.divrem %a, %b \n %1:2 = t.divrem %b, %a \n t.use %0#0, %1#0");
    stays("%0 = t.neg %a {t.x} \n %1 = t.neg %a \n t.use %0, %1");
}

#[test]
fn only_a_dominating_op_replaces_another() {
    let blocks = |first: &str, last: &str| {
        format!(
            r#"{first} "u.branch"()[^left, ^right] : () -> ()
            ^left: %l = t.neg %a t.use %l t.br ^join
            ^right: %r = t.neg %a t.use %r t.br ^join
            ^join: {last}"#
        )
    };
    stays(&blocks("", "%j = t.neg %a t.use %j"));
    let merged =
        after("cse", &function(&blocks("%e = t.neg %a t.use %e", "%j = t.neg %a t.use %j")));
    assert_eq!(merged.matches("t.neg").count(), 1);
}

#[test]
fn nothing_is_shared_out_of_a_region_or_into_an_isolated_one() {
    stays("%w = t.wrap { %0 = t.neg %a t.yield %0 } \n %1 = t.neg %a \n t.use %w, %1");
    stays("%0 = t.const 1 : i32 \n %w = t.box %0 { %1 = t.const 1 : i32 t.yield %1 }");
}

#[test]
fn reads_merge_unless_something_may_write_between_them() {
    let loads =
        |between: &str| format!("%0 = t.load %a \n {between} \n %1 = t.load %a \n t.use %0, %1");
    turns_body("cse", &loads(""), "%0 = t.load %a \n t.use %0, %0");
    stays(&loads("t.store %b"));
    stays(&loads("t.use %b"));
    stays(&loads("%w = t.wrap { t.store %b t.yield %a }"));
    stays("%0 = t.load %a t.br ^loop ^loop: %1 = t.load %a t.use %0, %1 t.br ^loop ^end:");
}

#[test]
fn allocations_stay_apart_and_go_when_unused() {
    stays("%0 = t.alloc \n %1 = t.alloc \n t.use %0, %1");
    turns_body("cse", "%0 = t.alloc \n %1 = t.load %a \n %2 = t.wrap { t.yield %a }", "");
}

#[test]
fn ops_with_equal_regions_merge() {
    let wrap =
        |operands: &str| format!("t.wrap {{ %n = t.neg %a %s = t.add {operands} t.yield %s }}");
    turns_body(
        "cse",
        &format!(
            "%0 = {} %1 = {} %2 = {} t.use %0, %1, %2",
            wrap("%n, %b"),
            wrap("%b, %n"),
            wrap("%n, %a")
        ),
        &format!("%0 = {} %2 = {} t.use %0, %0, %2", wrap("%n, %b"), wrap("%n, %a")),
    );
}

#[test]
fn depth_takes_no_stack() {
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse("%0 = t.const 1 : i32").unwrap();
    let (one, mut inner) = (module.children(&ir).next().unwrap().result(&ir, 0), None::<Op>);
    for _ in 0..20_000 {
        let wrap = dialect::WrapOp::build(&mut ir.builder(InsertPoint::Detached));
        let mut builder = ir.builder(InsertPoint::Detached);
        let block = builder.append_block(wrap.body(&builder), &[]);
        inner.into_iter().for_each(|op| builder.move_op(op, InsertPoint::End(block)));
        let value = inner.map_or(one, |op| op.result(&builder, 0));
        dialect::YieldOp::build(builder.set_point(InsertPoint::End(block)), value);
        inner = Some(*wrap);
    }
    ir.move_op(inner.unwrap(), InsertPoint::End(module.body_block(&ir)));
    dialekt::pass::Cse.run(&mut ir, *module).unwrap();
    assert_eq!(module.descendants(&ir).count(), 2);
}

#[test]
fn ops_that_differ_only_deep_inside_are_told_apart_and_equal_ones_merge() {
    let nest = |name: &str, innermost: &str| {
        let wrapped = (0..6).fold(format!("%v = {innermost}  t.yield %v"), |inside, depth| {
            format!("%w{depth} = t.wrap {{ {inside} }}  t.yield %w{depth}")
        });
        format!("%{name} = t.wrap {{ {wrapped} }}\n")
    };
    let kinds = [nest("x", "t.neg %a"), nest("y", "t.neg %b"), nest("z", "t.abs %b")].concat()
        + "t.use %x, %y\n";
    let again = nest("y2", "t.neg %b") + &nest("x2", "t.neg %a");
    turns_body(
        "cse",
        &format!("{kinds}{again} t.use %x2, %y2, %z"),
        &format!("{kinds} t.use %x, %y, %z"),
    );
}
