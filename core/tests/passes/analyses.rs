use super::dialect::*;
use super::*;
use dialekt::analysis::{Analyses, Analysis};
use dialekt::ir::{Dominance, SymbolTable};
use dialekt::pass::{Cse, PassContext, PassManager, ScopedPipeline};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// How often [`Types`] has been computed in a context.
#[derive(Default)]
struct Computed(AtomicUsize);

/// The types of all results inside an op.
struct Types<'c>(Vec<Type<'c>>);

impl Analysis for Types<'static> {
    type Output<'c> = Types<'c>;

    fn compute<'c>(ir: &Ir<'c>, op: Op, _: &mut Analyses<'c>) -> Types<'c> {
        ir.context().state::<Computed>().0.fetch_add(1, Ordering::Relaxed);
        Types(op.descendants(ir).flat_map(|op| op.results(ir).types()).collect())
    }
}

const TWO: &str = "t.func @a() { %0 = t.alloc  t.use %0  t.return }  t.func @b() { t.return }";

#[derive(Clone, Copy)]
enum Step {
    Read,
    ReadModule,
    Edit,
    EditAndPreserve,
    EditOnlyA,
}

fn take_step(cx: &mut PassContext<'_, '_>, function: Op, step: Step) {
    let op = if let Step::ReadModule = step { function.parent(cx).unwrap() } else { function };
    let results = op.descendants(cx).map(|op| op.results(cx).len()).sum();
    assert_eq!(cx.analysis::<Types>(op).0.len(), results);
    let first = function.children(cx).next().unwrap();
    match step {
        Step::Read | Step::ReadModule => {}
        Step::EditOnlyA if function.symbol_name(cx).unwrap().bytes() != b"a" => {}
        Step::Edit | Step::EditOnlyA => _ = AllocOp::build(&mut cx.builder_before(first)),
        Step::EditAndPreserve => {
            cx.preserve::<Types>();
            PinnedOp::build(&mut cx.builder_before(first));
        }
    }
}

/// How often the analysis is computed if the steps run in one nested pipeline, and each in its own.
fn computations(steps: &[Step]) -> [usize; 2] {
    fn nested<'c>(steps: &[Step]) -> ScopedPipeline<'c, 'c> {
        steps.iter().fold(PassManager::on("t.func").scoped(), |pipeline, &step| {
            pipeline.closure("step", move |cx, function| {
                take_step(cx, function, step);
                Ok(())
            })
        })
    }
    [steps.len(), 1].map(|together| {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(TWO).unwrap();
        let top =
            steps.chunks(together).map(nested).fold(PassManager::new().scoped(), PassManager::nest);
        top.run(ir, module).unwrap();
        ctx.state::<Computed>().0.load(Ordering::Relaxed)
    })
}

#[test]
fn an_analysis_is_computed_once_for_each_op_until_an_edit_drops_it() {
    use Step::*;
    assert_eq!(computations(&[Read, Read, Read]), [2, 2]);
    assert_eq!(computations(&[Read, Edit, Read]), [4, 4]);
    assert_eq!(computations(&[Edit, Edit, Edit]), [6, 6]);
    assert_eq!(computations(&[Read, EditAndPreserve, Read]), [2, 2]);
    assert_eq!(computations(&[Read, EditOnlyA, Read]), [3, 3]);
}

#[test]
fn nested_passes_share_the_analyses_of_the_module() {
    use Step::*;
    assert_eq!(computations(&[ReadModule, ReadModule, ReadModule]), [1, 1]);
    assert_eq!(computations(&[ReadModule, EditAndPreserve, ReadModule])[1], 3);
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(TWO).unwrap();
    let pipeline = |step| {
        PassManager::on("t.func").scoped().closure("step", move |cx, function| {
            take_step(cx, function, step);
            Ok(())
        })
    };
    let top = PassManager::new().scoped().nest(pipeline(ReadModule)).nest(pipeline(Edit));
    top.nest(pipeline(ReadModule)).run(ir, module).unwrap();
    assert_eq!(ctx.state::<Computed>().0.load(Ordering::Relaxed), 4);
}

#[test]
fn an_edit_within_a_pass_drops_what_it_has_asked_for() {
    let (_, result) = edited(TWO, |ir, module| {
        let pipeline = PassManager::new().scoped().closure("rename", |cx, module: Op| {
            let a = cx.analysis::<SymbolTable>(module).get(cx, "a").unwrap();
            cx.set_attr(a, "sym_name", "c");
            assert_eq!(cx.analysis::<SymbolTable>(module).get(cx, "c"), Some(a));
            Ok(())
        });
        pipeline.run(ir, module)
    });
    result.unwrap();
}

#[test]
fn cse_preserves_dominance() {
    let seen = Mutex::new(Vec::<Arc<Dominance>>::new());
    let (text, result) = edited(&function("%dead = t.neg %a"), |ir, module| {
        let look = |cx: &mut PassContext<'_, '_>, op: Op| {
            seen.lock().unwrap().push(cx.analysis::<Dominance>(op));
            Ok(())
        };
        PassManager::new().scoped().closure("a", look).pass(Cse).closure("b", look).run(ir, module)
    });
    result.unwrap();
    let seen = seen.lock().unwrap();
    assert!(Arc::ptr_eq(&seen[0], &seen[1]) && !text.contains("t.neg"));
}
