//! The typed builders, and what the interfaces say of the ops that they make.

use crate::interpret::run;
use dialekt::prelude::*;
use dialekt_dialects::arith::{AddIOp, CmpIOp, CmpIPredicate, ConstantOp, MulIOp};
use dialekt_dialects::cf::SwitchOp;
use dialekt_dialects::func::{FuncOp, ReturnOp};
use dialekt_dialects::scf::*;

/// Builds a function of one index, and returns its results for 0 to 3.
fn table(fill: impl for<'c> FnOnce(&mut Builder<'_, 'c>, Value) -> Value) -> Vec<i64> {
    let ctx = Context::new();
    let (mut ir, index) = (Ir::new(&ctx), IndexType::get(&ctx).into());
    let b = &mut ir.builder(InsertPoint::Detached);
    let function = FuncOp::named(b, "f", &[index], &[index]).build_body(b, |b, arguments| {
        let result = fill(b, arguments[0]);
        ReturnOp::build(b, &[result]);
    });
    ir.verify(function).unwrap();
    let body = function.body(&ir);
    (0..4).flat_map(|input| run(&mut ir, body, &[Some(input)]).trace).map(Option::unwrap).collect()
}

fn indices<const N: usize>(b: &mut Builder<'_, '_>, numbers: [i64; N]) -> [Value; N] {
    numbers.map(|number| ConstantOp::index(b, number).result(b))
}

#[test]
fn loop_around_a_conditional() {
    let sums = table(|b, n| {
        let [zero, one, ten] = indices(b, [0, 1, 10]);
        let op = ForOp::with_body(b, zero, n, one, &[zero], |b, i, sum| {
            let is_first = CmpIOp::build(b, CmpIPredicate::Eq, i, zero).result(b);
            let term = IfOp::with_branches(b, is_first, |_| vec![ten], |_| vec![i]).result(b, 0);
            vec![AddIOp::build(b, sum[0], term).result(b)]
        });
        // `n` may be poison.
        assert!(!op.is_speculatable(b) && op.is_removable(b) && op.is_effect_free(b));
        assert!(op.is_invariant(b, n) && !op.is_invariant(b, op.induction_variable(b)));
        assert_eq!((op.trip_count(b), op.cast::<AnyRegionBranch>(b).edges(b).len()), (None, 4));
        op.result(b, 0)
    });
    assert_eq!(sums, [0, 10, 11, 13]);
}

#[test]
fn while_loop() {
    let powers = table(|b, n| {
        let [one] = indices(b, [1]);
        let op = WhileOp::build(b, &[one], &[one.ty(b)]);
        op.build_before(b, |b, power| {
            let is_low = CmpIOp::build(b, CmpIPredicate::Slt, power[0], n).result(b);
            ConditionOp::build(b, is_low, power);
        });
        op.build_after(b, |b, power| {
            let double = AddIOp::build(b, power[0], power[0]).result(b);
            YieldOp::build(b, &[double]);
        });
        assert!(!op.is_speculatable(b) && !op.is_removable(b));
        op.result(b, 0)
    });
    assert_eq!(powers, [1, 1, 2, 4]);
}

#[test]
fn grids() {
    let products = table(|b, n| {
        let ranges =
            [LoopRange::new(0, 7, 2), LoopRange::new(1, ConstantOp::index(b, 4).result(b), 1)];
        let forall = ForallOp::over(b, &ranges, &[]).build_body(b, |_, _| {});
        assert_eq!((forall.ranges(b), forall.trip_count(b)), (ranges.to_vec(), Some(12)));
        assert_eq!(forall.induction_variables(b).len(), 2);

        let [zero, one, three] = indices(b, [0, 1, 3]);
        let op = ParallelOp::build(b, &[zero], &[n], &[one], &[one]).build_body(b, |b, _| {
            ReduceOp::with_reductions(b, &[three], |b, _, x, y| MulIOp::build(b, x, y).result(b));
        });
        op.result(b, 0)
    });
    assert_eq!(products, [1, 3, 9, 27]);
}

#[test]
fn switches() {
    let chosen = table(|b, n| {
        let [zero, five, six] = indices(b, [0, 5, 6]);
        let op = IndexSwitchOp::with_cases(b, n, &[2], &[n.ty(b)]);
        op.build_case_regions(b, 0, |b, _| _ = YieldOp::build(b, &[five]));
        op.build_default_region(b, |b, _| _ = YieldOp::build(b, &[n]));

        let outer = ExecuteRegionOp::build(b, &[n.ty(b)]);
        outer.build_body(b, |b, _| {
            let exit = b.append_block(outer.body(b), &[n.ty(b)]);
            let is_zero = CmpIOp::build(b, CmpIPredicate::Eq, n, zero).result(b);
            let cases = [(ApInt::one(1), exit, &[six][..])];
            SwitchOp::with_cases(b, is_zero, (exit, &[op.result(b, 0)]), cases);
            let received = exit.argument(b, 0);
            YieldOp::build(b.set_point(InsertPoint::End(exit)), &[received]);
        });
        outer.result(b, 0)
    });
    assert_eq!(chosen, [6, 1, 5, 3]);
}
