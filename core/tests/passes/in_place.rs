//! Nested pipelines edit the IR itself: ids stay, reads are true, and listeners see everything.

use super::dialect::*;
use super::*;
use dialekt::ir::Change;
use dialekt::pass::{Canonicalize, PassContext, PassManager, ScopedPipeline, from_fn};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

fn functions(count: usize) -> String {
    let function = |index| {
        format!(
            "t.func @f{index}(%a: i32) {{
                %zero = t.const 0 : i32  %0 = t.add %a, %zero  %1 = t.shift %0 by {index}
                t.use %1  t.br ^end(%1 : i32)
            ^end(%x: i32):
                t.store %x  t.return
            }}\n"
        )
    };
    (0..count).map(function).collect()
}

fn on_functions<'a, 'c: 'a>(
    pass: impl Fn(&mut Ir<'c>, FuncOp<'c>) -> Result + Send + Sync + 'a,
) -> ScopedPipeline<'a, 'c> {
    PassManager::new().scoped().closure("mine", move |cx, function| pass(cx, function))
}

#[test]
fn what_is_not_erased_keeps_its_id_and_listeners_see_the_rest() {
    for (count, threads) in [(1, 1), (2, 1), (600, 1), (600, 4)] {
        let ctx = context();
        ctx.set_thread_count(threads);
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(&functions(count)).unwrap();
        let (before, listener) = (module.post_order(ir), ir.listen());
        PassManager::new().pass(Canonicalize::default()).run(ir, module).unwrap();

        let mut changes = Vec::new();
        listener.drain(ir, &mut changes);
        let (kept, gone): (Vec<Op>, Vec<Op>) = before.into_iter().partition(|op| op.is_live(ir));
        assert_eq!((kept, gone.len()), (module.post_order(ir), 2 * count));
        assert!(gone.iter().all(|&op| changes.contains(&Change::Erased(op))));
    }
}

#[test]
fn a_nested_pass_reads_all_of_the_ir_as_it_was_and_its_own_ids_outlast_it() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&functions(3)).unwrap();
    let (size, made) = (module.descendants(ir).count(), Mutex::new(Vec::new()));
    let pipeline = on_functions(|ir, function| {
        assert_eq!(module.descendants(ir).count(), size);
        let callee = FlatSymbolRefAttr::get(&ctx, "f1");
        let callee = SymbolTables::new().lookup(ir, function, callee).unwrap();
        assert!(!callee.cast::<AnyFunctionLike>(ir).is_external(ir));
        let first = function.children(ir).next().unwrap();
        let pinned = PinnedOp::build(&mut ir.builder_before(first));
        made.lock().unwrap().push((function, pinned));
        Ok(())
    });
    pipeline.run(ir, module).unwrap();
    let made = made.lock().unwrap();
    assert_eq!(made.len(), 3);
    assert!(made.iter().all(|(function, op)| function.children(ir).next() == Some(**op)));
}

#[test]
fn a_nested_pass_finds_its_op_under_a_new_name() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&functions(2)).unwrap();
    let pipeline = on_functions(|ir, function| {
        let old = function.sym_name(ir);
        let new = StringAttr::get(&ctx, &format!("new_{}", old.as_str().unwrap()));
        function.set_sym_name(ir, new);
        let find =
            |name| SymbolTables::new().lookup(ir, function, FlatSymbolRefAttr::from_name(name));
        assert_eq!((find(old), find(new)), (None, Some(*function)));
        Ok(())
    });
    pipeline.run(ir, module).unwrap();
}

#[test]
fn new_ids_have_the_same_order_at_any_number_of_threads() {
    let order = |threads| {
        let ctx = context();
        ctx.set_thread_count(threads);
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(&functions(600)).unwrap();
        let grow = on_functions(|ir, function| {
            let first = function.children(ir).next().unwrap();
            (0..3).for_each(|_| _ = AllocOp::build(&mut ir.builder_before(first)));
            Ok(())
        });
        grow.run(ir, module).unwrap();
        let values: Vec<Value> = module.descendants(ir).flat_map(|op| op.results(ir)).collect();
        let sorted: BTreeSet<(Value, usize)> = values.into_iter().zip(0..).collect();
        sorted.into_iter().map(|(_, position)| position).collect::<Vec<_>>()
    };
    assert_eq!(order(1), order(4));
}

#[test]
fn repeated_pipelines_use_the_same_memory_again() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&functions(50)).unwrap();
    let grow = on_functions(|ir, function| {
        let first = function.children(ir).next().unwrap();
        (0..20).for_each(|_| _ = AllocOp::build(&mut ir.builder_before(first)));
        ensure!(function.sym_name(ir).bytes() != b"f40", "refused");
        Ok(())
    });
    let mut limits = Vec::new();
    for _ in 0..6 {
        fails_with(grow.run(ir, module), "refused");
        Canonicalize::default().run(ir, *module).unwrap();
        limits.push((ir.op_limit(), ir.value_limit()));
    }
    assert_eq!(limits[1], limits[5]);
}

#[test]
fn a_panic_leaves_the_ir_and_the_journal_as_they_were() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&functions(600)).unwrap();
    let (before, listener) = (module.display(ir).to_string(), ir.listen());
    let boom = from_fn("boom", "", |ir, op| {
        ir.set_attr(op, "t.seen", true);
        assert!(op.symbol_name(ir).unwrap().bytes() != b"f300", "as the test wants");
        Ok(())
    });
    let pipeline = PassManager::new().nest(PassManager::new().pass(boom));
    assert!(catch_unwind(AssertUnwindSafe(|| pipeline.run(ir, module))).is_err());
    let mut patterns = Patterns::new();
    patterns.add(|_: ConstOp, _| panic!("as the test wants"));
    assert!(catch_unwind(AssertUnwindSafe(|| Greedy::new(&patterns).run(ir, module))).is_err());

    assert!(module.display(ir).to_string() == before && !ir.record_changes(false));
    let mut changes = Vec::new();
    ir.set_attr(module, "t.later", true);
    listener.drain(ir, &mut changes);
    assert_eq!(changes, [Change::Modified(*module)]);
}

#[test]
fn the_errors_of_all_ops_are_reported() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&functions(3)).unwrap();
    let error = on_functions(|ir, function| Err(function.error(ir, "is wrong"))).run(ir, module);
    assert_eq!(error.unwrap_err().to_string().matches("is wrong").count(), 3);
}

/// Whether the function that it names holds just its terminator.
#[op(format = "$callee attr-dict", traits(Pure), patterns(resolve))]
struct IsEmptyOp<'c> {
    callee: FlatSymbolRefAttr<'c>,
    result: Output<I32>,
}

fn resolve<'c>(op: IsEmptyOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let callee = SymbolTables::new().lookup(rewriter, op, op.callee(rewriter))?;
    (callee.children(rewriter).count() == 1).then_some(())?;
    let one = IntegerAttr::get(I32::build(rewriter.context()), 1);
    rewriter.replace_with(op, |builder| ConstOp::build(builder, one));
    Some(())
}

/// Leaves its function for the end of the module.
#[op(format = "attr-dict", patterns(escape))]
struct EscapeOp<'c> {}

fn escape<'c>(op: EscapeOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let block = op.enclosing::<FuncOp>(rewriter)?.block(rewriter)?;
    rewriter.move_op(op, InsertPoint::End(block));
    Some(())
}

dialect! { Far("far") { ops: [IsEmptyOp, EscapeOp] } }

#[test]
fn canonicalization_patterns_may_read_and_edit_outside_their_function() {
    let ctx = context();
    ctx.load::<Far>();
    let ir = &mut Ir::new(&ctx);
    let input = "t.func @a() { %0 = far.is_empty @b  t.use %0  t.return }
        t.func @b(%x: i32) { %dead = t.neg %x  t.return }
        t.func @c() { far.escape  t.return }";
    let expected = "t.func @a() { %0 = t.const 1 : i32  t.use %0  t.return }
        t.func @b(%x: i32) { t.return }
        t.func @c() { t.return }
        far.escape";
    let [module, expected] = [input, expected].map(|text| ir.parse(text).unwrap());
    Canonicalize::default().run(ir, *module).unwrap();
    assert_eq!(module.display(ir).to_string(), expected.display(ir).to_string());
}

type Edit = (u8, usize, usize);

/// Edits that touch every kind of record, and leave the function valid.
fn apply<'c>(ir: &mut Ir<'c>, function: FuncOp<'c>, edits: &[Edit]) {
    let ctx = ir.context();
    for &(kind, a, b) in edits {
        let ops: Vec<Op> = function.descendants(ir).skip(1).collect();
        let (op, argument) = (ops[a % ops.len()], function.body(ir).arguments(ir).at(0));
        let builder = &mut ir.builder_before(op);
        match kind {
            0 => _ = UseOp::build(builder, &vec![argument; b % 11]),
            1 => _ = ShiftOp::build(builder, argument, b as i64),
            2 if op.is_dead(builder) || op.isa::<UseOp>(builder) => builder.erase(op),
            2 | 3 if op.isa::<ShiftOp>(builder) => builder.set_attr(op, "amount", b as i64),
            3 => builder.set_attr(op, "t.x", b as i64),
            4 if op.isa::<UseOp>(builder) => builder.set_operands(op, &vec![argument; b % 7]),
            5 => {
                let block = op.block(builder).unwrap();
                let rest = builder.split_block(InsertPoint::Before(op));
                builder.add_argument(rest, I32::build(ctx), Location::unknown(ctx));
                BrOp::build(&mut builder.at(InsertPoint::End(block)), rest, &[argument]);
            }
            6 => builder.set_location(op, Location::file(StringAttr::get(ctx, "f"), b as u32, 1)),
            7 => {
                let mut state = OpState::new(OpName::get(ctx, "u.wide"));
                state.types.resize(b % 9, I32::build(ctx));
                builder.insert(&state);
            }
            8 => function.set_arg_attrs(builder, None),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Later rounds meet records that earlier ones have scattered. The functions are in modules of
    /// their own, so the forks are forks of forks too.
    #[test]
    fn nested_edits_give_what_plain_ones_do(
        rounds in prop::collection::vec(
            (any::<bool>(), prop::collection::vec((0..9u8, 0..999usize, 0..999usize), 0..40)),
            1..5,
        ),
    ) {
        let ctx = context();
        let (plain, nested) = (&mut Ir::new(&ctx), &mut Ir::new(&ctx));
        let text = format!("module {{ {} }} module {{ {} }}", functions(3), functions(2));
        let (expected, found) = (plain.parse(&text).unwrap(), nested.parse(&text).unwrap());
        for (is_doubly_nested, edits) in &rounds {
            for _ in 0..2 {
                plain.walk_mut(expected, WalkOrder::Post, |ir, function| apply(ir, function, edits));
            }
            let edit = |cx: &mut PassContext<'_, '_>, function: Op| {
                let function = function.cast(cx);
                apply(cx, function, edits);
                Ok(())
            };
            let once = || PassManager::on("t.func").scoped().closure("edit", edit);
            let modules = PassManager::on("builtin.module").scoped().nest(once()).nest(once());
            match is_doubly_nested {
                true => PassManager::new().scoped().nest(modules).run(nested, found).unwrap(),
                false => for module in found.children(nested).collect::<Vec<_>>() {
                    modules.run(nested, module).unwrap();
                },
            }
        }
        let options = PrintOptions { debug_info: true, ..PrintOptions::default() };
        prop_assert_eq!(
            found.display(nested).with(options).to_string(),
            expected.display(plain).with(options).to_string()
        );
        let use_lists = |ir: &Ir<'_>, module: Op| -> Vec<Vec<usize>> {
            let functions = module.descendants(ir).filter(|op| op.isa::<FuncOp>(ir));
            let arguments = functions.map(|op| op.region(ir, 0).arguments(ir).at(0));
            arguments.map(|value| value.uses(ir).map(|found| found.index).collect()).collect()
        };
        prop_assert_eq!(use_lists(nested, *found), use_lists(plain, *expected));
    }
}
