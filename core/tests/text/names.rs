//! Showing single ops, values and blocks.

use crate::{assert_has, context, local, options};
use dialekt::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

const FUNCTION: &str = r#"
hand.function @f(%x: i1) {
  %clock = hand.wire
  %pair:2 = "u.pair"(%x) : (i1) -> (i1, i1)
  %r = "u.nest"(%clock) ({ ^entry(%y: i1): %s = "u.use"(%pair#1, %y, %x) : (i1, i1, i1) -> i1 }) : (i1) -> i1
  "u.br"(%r)[^last] : (i1) -> ()
^last(%z: i1):
  "u.end"(%z) : (i1) -> ()
}"#;

fn find(ir: &Ir<'_>, root: ModuleOp<'_>, name: &str) -> Op {
    root.descendants(ir).find(|op| op.name(ir).as_str() == name).unwrap()
}

#[test]
fn values_and_blocks_show_the_names_of_the_whole_text() {
    for before in ["", "%clock = hand.wire %0 = \"u.top\"() : () -> i1"] {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let text = format!(
            "{}{FUNCTION}{FUNCTION}",
            before.replace("%clock =", "%c = hand.wire name \"clock\" %d =")
        );
        let module = ir.parse(&text).unwrap();
        let (whole, names) = (module.display(ir).to_string(), module.display(ir).names());
        for op in module.descendants(ir) {
            for value in op.operands(ir).chain(op.results(ir)) {
                assert_eq!(value.display(ir).to_string(), names.value(value).to_string());
            }
            if op.regions(ir).is_empty() {
                assert_has(&whole, &format!(" {}\n", op.display(ir)));
            }
            for block in op.successors(ir) {
                assert_eq!(format!("{} {}", block.display(ir), names.block(block)), "^bb1 ^bb1");
            }
        }
    }
}

#[test]
fn names_follow_edits() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(FUNCTION).unwrap();
    let user = find(ir, module, "u.use");
    let shown = |ir: &Ir<'_>| {
        user.operands(ir).map(|it| it.display(ir).to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(shown(ir), "%0#1 %arg1 %arg0");
    let (pair, nest) = (find(ir, module, "u.pair"), find(ir, module, "u.nest"));
    ir.clone_op(pair, InsertPoint::Before(pair), &mut IrMap::new());
    ir.add_argument(pair.block(ir).unwrap(), I1::build(&ctx), Location::unknown(&ctx));
    assert_eq!(shown(ir), "%1#1 %arg2 %arg0");
    assert_eq!(format!("{:>4}", nest.result(ir, 0).display(ir)), "  %2");
}

#[test]
fn the_names_of_a_print_follow_its_options() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(FUNCTION).unwrap();
    let clock = find(ir, module, "hand.wire").result(ir, 0);
    let generic = module.display(ir).with(options(|options| options.generic = true));
    assert_eq!(format!("{} {}", clock.display(ir), generic.names().value(clock)), "%clock %0");
    let elsewhere = find(ir, module, "u.end").display(ir).with(local()).names();
    assert_eq!(elsewhere.value(clock).to_string(), "<<UNKNOWN SSA VALUE>>");
}

#[test]
fn a_local_scope_looks_at_the_op_alone() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(FUNCTION).unwrap();
    let shown = |name| find(ir, module, name).display(ir).with(local()).to_string();
    assert_eq!(
        shown("u.nest"),
        "%0 = \"u.nest\"(%outer0) ({\n^bb0(%arg0: i1):\n  \
         %1 = \"u.use\"(%outer1, %arg0, %outer2) : (i1, i1, i1) -> i1\n}) : (i1) -> i1"
    );
    assert_eq!(shown("u.br"), "\"u.br\"(%outer0)[^bb1] : (i1) -> ()");
}

dialect!(Counting("counting") { ops: [CountedOp, ShowingOp] });

#[derive(Default)]
struct Calls(AtomicUsize);

/// Counts how often it is verified or named.
#[op(verify, interfaces(AsmNames))]
struct CountedOp<'c> {
    output: Output,
}

impl<'c> VerifyOp<'c> for CountedOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ir.context().state::<Calls>().0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

impl<'c> AsmNames<'c> for CountedOp<'c> {
    fn name_results(self, ir: &Ir<'c>, _: &mut ValueNames) {
        ir.context().state::<Calls>().0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn showing_everything_visits_each_op_a_few_times() {
    let ctx = context();
    ctx.load::<Counting>();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&"\"counting.counted\"() : () -> i1\n".repeat(300)).unwrap();
    let calls = || ctx.state::<Calls>().0.swap(0, Ordering::Relaxed);
    calls();
    for (index, op) in module.children(ir).enumerate() {
        assert_eq!(op.result(ir, 0).display(ir).to_string(), format!("%{index}"));
        assert!(op.display(ir).to_string().starts_with(&format!("%{index} = ")));
    }
    assert_eq!(calls(), 600);
    for op in module.children(ir) {
        assert!(op.display(ir).with(local()).to_string().starts_with("%0 = "));
    }
    assert_eq!(calls(), 600);
}

/// Shows itself and its result in its verifier's error.
#[op(verify)]
struct ShowingOp<'c> {
    output: Output,
}

impl<'c> VerifyOp<'c> for ShowingOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        bail!("{} of `{}`", self.output(ir).display(ir), self.display(ir).with(local()))
    }
}

#[test]
fn a_verifier_can_show_its_op_and_values() {
    let ctx = context();
    ctx.load::<Counting>();
    let text = "%a = hand.wire %b = \"counting.showing\"() : () -> i1";
    let error = Ir::new(&ctx).parse(text).unwrap_err();
    assert_has(error.message(), "%1 of `%0 = \"counting.showing\"() : () -> i1`");
}
