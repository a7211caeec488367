use super::*;

#[track_caller]
fn folds(input: &str, expected: &str) {
    turns_body("canonicalize", input, expected);
}

#[test]
fn one_result_folds_to_a_value_or_a_constant() {
    folds("%z = t.const 0 : i32 \n %0 = t.add %a, %z \n t.use %0", "t.use %a");
    folds("%c = t.const 2 : i32 \n %0 = t.add %c, %c \n t.use %0", "%0 = t.const 4 : i32 t.use %0");
}

#[test]
fn several_results_fold_to_a_mix() {
    folds(
        "%c = t.const 1 : i32 \n %q, %r = t.divrem %a, %c \n t.use %q, %r",
        "%0 = t.const 0 : i32 \n t.use %a, %0",
    );
}

#[test]
fn a_constant_that_cannot_be_materialized_leaves_no_trace() {
    // The quotient, 3, could be made; the remainder, -1, cannot.
    let input = "%0 = t.const -7 : i32 \n %1 = t.const -2 : i32 \n %q, %r = t.divrem %0, %1 \n t.use %q, %r";
    let (text, _) = edited(&function(input), |ir, module| {
        let op = module.descendants(ir).find(|op| op.isa::<dialect::DivremOp>(ir)).unwrap();
        assert!(ir.fold(op).is_some() && !ir.fold_and_replace(op));
        Ok(())
    });
    assert_eq!(text, normal(&function(input)));
}

#[test]
fn a_fold_in_place_is_repeated() {
    folds(
        "%0 = t.shift %a by 1 \n %1 = t.shift %0 by 2 \n %2 = t.shift %1 by 4 \n t.use %2",
        "%0 = t.shift %a by 7 \n t.use %0",
    );
}

#[test]
fn traits_fold() {
    folds("%0 = t.neg %a \n %1 = t.neg %0 \n t.use %1", "t.use %a");
    folds("%0 = t.abs %a \n %1 = t.abs %0 \n t.use %1", "%0 = t.abs %a \n t.use %0");
    folds("%0 = t.cast %a : i32 to i32 \n t.use %0", "t.use %a");
    // The trait moves the constant to the right, where the op's own fold looks for it.
    folds("%z = t.const 0 : i32 \n %0 = t.add %z, %a \n t.use %0", "t.use %a");
}

#[test]
fn the_dialect_folds_what_nothing_else_does() {
    folds("%0 = t.same %a \n t.use %0", "t.use %a");
}

#[test]
fn equal_constants_are_merged_at_the_start() {
    folds(
        "%w = t.wrap { %0 = t.const 5 : i32 \n t.use %0 \n t.yield %a } \n %1 = t.const 5 : i32 \n t.use %1",
        "%0 = t.const 5 : i32 \n %w = t.wrap { t.use %0 \n t.yield %a } \n t.use %0",
    );
}

#[test]
fn asking_what_an_op_would_fold_to_changes_nothing() {
    let input = function("%0 = t.add %a, %b  %1 = t.shift %0 by 1  %2 = t.shift %1 by 2  t.use %2");
    let (text, result) = edited(&input, |ir, module| {
        let [add, first, second] = module.post_order(ir)[..3] else { unreachable!() };
        let zero = Some(IntegerAttr::get(I32::build(ir.context()), 0).into());
        let (revision, listener, mut changes) = (ir.revision(), ir.listen(), Vec::new());
        // The constant has to move to the right first.
        assert_eq!(ir.fold_with(add, &[zero, None]), Some(add.operand(ir, 1).into()));
        assert_eq!((ir.would_fold(first), ir.would_fold(second)), (None, Some(Folded::InPlace)));
        listener.drain(ir, &mut changes);
        assert_eq!((ir.revision(), changes), (revision, Vec::new()));
        Ok(())
    });
    result.unwrap();
    assert_eq!(text, normal(&input));
}

/// A constant whose fold makes it even.
#[op(format = "attr-dict $value", traits(Pure, ConstantLike), fold)]
struct EvenOp<'c> {
    value: IntegerAttr<'c>,
    result: Output<I32>,
}

impl<'c> Fold<'c> for EvenOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        Some(IntegerAttr::get(I32::build(ir.context()), self.value(ir).as_i64()? & !1).into())
    }
}

dialect! { Even("even") { ops: [EvenOp], constants: [EvenOp] } }

#[test]
fn the_fold_of_a_constant_runs_and_settles() {
    let ctx = context();
    ctx.load::<Even>();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse("%0 = even.even 7 : i32  t.use %0").unwrap();
    assert!(Greedy::canonicalizer().run(ir, module).unwrap().settled);
    assert!(module.display(ir).to_string().contains("even.even 6 : i32"));
}
