//! Each mistake is reported, in release builds too, and none is misread.

use crate::{NEST, add, context, find};
use dialekt::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
fn is_reported(
    message: &str,
    mistake: impl for<'c> FnOnce(&mut Ir<'c>, ModuleOp<'c>, &'c Context),
) {
    let (ctx, other) = (context(), context());
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| mistake(ir, module, &other))).unwrap_err();
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap();
    assert!(text.contains(message), "the message is: {text}");
    ir.verify(module).expect("a refused edit leaves the IR whole");
}

#[test]
fn an_erased_op_whose_slot_is_used_again() {
    is_reported("this op has been erased", |ir, module, _| {
        let h = find(ir, module, "h");
        ir.erase(h);
        let new = add(&mut ir.builder(InsertPoint::End(module.body_block(ir))), "new", &[], 0);
        assert_eq!(new.index(), h.index());
        h.name(ir);
    });
}

#[test]
fn a_value_of_an_erased_region() {
    is_reported("this value has been erased", |ir, module, _| {
        let (inner, h) = (find(ir, module, "c").result(ir, 0), find(ir, module, "h"));
        ir.erase(find(ir, module, "b"));
        ir.set_operand(h, 0, inner);
    });
}

#[test]
fn erasing_what_is_still_used() {
    is_reported("'a' op cannot be erased: a result is still used", |ir, module, _| {
        ir.erase(find(ir, module, "a"))
    });
    is_reported("still used", |ir, module, _| {
        ir.erase_arguments(find(ir, module, "c").block(ir).unwrap(), |_| true)
    });
    is_reported("still used", |ir, module, _| {
        ir.erase_block(find(ir, module, "e").block(ir).unwrap())
    });
    is_reported("still used", |ir, module, _| {
        ir.erase_block(find(ir, module, "c").block(ir).unwrap())
    });
}

#[test]
fn ids_of_another_ir() {
    is_reported("belongs to another `Ir`", |ir, module, _| {
        let twin = &mut Ir::new(ir.context());
        let twin_module = twin.parse(NEST).unwrap();
        let foreign = find(twin, twin_module, "a").result(twin, 0);
        ir.set_operand(find(ir, module, "h"), 0, foreign);
    });
}

#[test]
fn a_value_of_another_module_fails_verification() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let (module, other) = (ir.parse(NEST).unwrap(), ir.parse(NEST).unwrap());
    ir.set_operand(find(ir, module, "h"), 0, find(ir, other, "a").result(ir, 0));
    assert!(ir.verify(module).unwrap_err().message().contains("defined outside the region"));
}

#[test]
fn handles_of_another_context() {
    is_reported("this type belongs to another context", |ir, module, other| {
        ir.set_type(find(ir, module, "a").result(ir, 0), I32::build(other));
    });
    is_reported("this attribute belongs to another context", |ir, module, other| {
        ir.set_attr(module, "a.b", UnitAttr::get(other));
    });
    is_reported("this op name belongs to another context", |ir, _, other| {
        ir.builder(InsertPoint::Detached).insert(&OpState::new(OpName::get(other, "a")));
    });
}

#[test]
fn cycles_of_ownership() {
    is_reported("into itself", |ir, module, _| {
        ir.move_op(find(ir, module, "b"), InsertPoint::Before(find(ir, module, "f")))
    });
    is_reported("into itself", |ir, module, _| {
        let e = find(ir, module, "e");
        ir.move_block(e.block(ir).unwrap(), e.region(ir, 0), None);
    });
}

#[test]
fn a_refused_erasure_leaves_every_use_in_its_place() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let uses = |ir: &Ir<'_>| {
        let mut all = Vec::new();
        for op in module.descendants(ir) {
            all.extend(op.operands(ir).flat_map(|value| value.uses(ir)));
            all.extend(op.successors(ir).flat_map(|block| block.uses(ir)));
        }
        all
    };
    let before = uses(ir);
    // Only `h` is missing from the users of `a`.
    let ops = ["a", "b"].map(|name| find(ir, module, name));
    assert!(catch_unwind(AssertUnwindSafe(|| ir.erase_all(&ops, &[]))).is_err());
    assert_eq!(uses(ir), before);
    ir.erase(ops[1]);
    assert!(ops[0].result(ir, 0).has_one_use(ir));
}

dialect!(Careless("careless") { ops: [StaleOp] });

/// Prints a value of another `Ir`.
#[op(syntax)]
struct StaleOp<'c> {
    result: Output<I32>,
}

impl<'c> OpSyntax<'c> for StaleOp<'c> {
    fn parse(_: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let other = &mut Ir::new(printer.context());
        let op = add(&mut other.builder(InsertPoint::Detached), "other", &[], 1);
        printer.value(op.result(other, 0));
    }
}

#[test]
fn printing_a_value_of_another_ir() {
    is_reported("this value has been erased, or belongs to another", |ir, module, _| {
        let op = StaleOp::build(&mut ir.builder(InsertPoint::End(module.body_block(ir))));
        let _ = op.display(ir).to_string();
    });
}
