use crate::dialect::*;
use crate::{VALUES, context};
use dialekt::prelude::*;

fn last_op<'c>(ir: &mut Ir<'c>, text: &str) -> Op {
    ir.parse(&format!("{VALUES}{text}")).unwrap().body_block(ir).last_op(ir).unwrap()
}

#[test]
fn traits_and_interfaces_are_asked_for_on_untyped_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let checked = last_op(ir, r#""test.checked"(%0, %1) : (i32, i32) -> ()"#);
    assert!(checked.has_trait::<NeedsOperands>(ir) && checked.has_trait::<NoMemoryEffect>(ir));
    assert!(!checked.has_trait::<Terminator>(ir) && !checked.has_trait::<HasParent<LoopOp>>(ir));
    let costed = checked.cast::<AnyCosted>(ir);
    assert_eq!((costed.cost(ir), costed.label(" costed ")), (2, "costed"));
    assert!(
        checked.isa::<CheckedOp>(ir) && !checked.isa::<PickOp>(ir) && !checked.isa::<AnyBranch>(ir)
    );
}

/// Stands for a crate that owns neither the op nor the interface.
#[derive(Clone, Copy, Model)]
struct ModuleCost<'c>(ModuleOp<'c>);

impl<'c> Costed<'c> for ModuleCost<'c> {
    fn cost(self, ir: &Ir<'c>) -> usize {
        self.0.children(ir).count()
    }
}

#[test]
fn an_interface_is_attached_in_one_context_only() {
    let (ctx, other) = (context(), context());
    let (ir, other_ir) = (&mut Ir::new(&ctx), &mut Ir::new(&other));
    let (module, other_module) = (ModuleOp::new(ir), ModuleOp::new(other_ir));
    assert!(!module.isa::<AnyCosted>(ir));
    ctx.attach_interface::<AnyCosted, ModuleCost>();
    assert_eq!(module.cast::<AnyCosted>(ir).cost(ir), 0);
    assert!(!other_module.isa::<AnyCosted>(other_ir));
    assert!(ir.parse(VALUES).unwrap_err().message().contains("costs too much"));
}

#[test]
fn effects_come_from_traits_fields_and_nested_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let kinds = |ir: &Ir<'_>, op: Op| {
        op.effects(ir).map(|effects| effects.iter().map(|e| e.kind).collect::<Vec<_>>())
    };

    let reader = last_op(ir, "%5 = test.memory from %0");
    assert_eq!(kinds(ir, reader), Some(vec![EffectKind::Read, EffectKind::Allocate]));
    assert!(reader.is_dead(ir) && !reader.is_effect_free(ir) && !reader.is_speculatable(ir));

    let writing_loop = last_op(ir, "test.loop() { %5 = memory to %0 }");
    assert_eq!(kinds(ir, writing_loop), Some(vec![EffectKind::Write, EffectKind::Allocate]));
    assert!(!writing_loop.is_dead(ir));

    let pure_loop = last_op(ir, "test.loop() { %5 = literal 1 }");
    assert!(pure_loop.is_effect_free(ir) && pure_loop.is_dead(ir));

    let unknown_loop = last_op(ir, "test.loop() { props 1 }");
    assert_eq!(kinds(ir, unknown_loop), None);
}
