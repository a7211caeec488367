//! Ids, memory and owned modules over the life of a program.

use crate::{NEST, context};
use dialekt::ir::OwnedModule;
use dialekt::prelude::*;
use std::sync::Arc;

#[test]
fn an_id_belongs_to_its_ir_although_another_has_the_same_history() {
    let ctx = context();
    let mut first = Ir::new(&ctx);
    let op = *ModuleOp::new(&mut first);
    drop(first);
    let mut second = Ir::new(&ctx);
    let twin = *ModuleOp::new(&mut second);
    assert!(op.index() == twin.index() && op != twin && !op.is_live(&second));
}

#[test]
fn values_are_ordered_by_age_although_indices_are_used_again() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let builder = &mut ir.builder(InsertPoint::Detached);
    let [erased, old] = [(); 2].map(|()| crate::add(builder, "op", &[], 1));
    builder.erase(erased);
    let new = crate::add(builder, "op", &[], 1).result(builder, 0);
    let old = old.result(builder, 0);
    assert!(new.index() < old.index() && new > old);
}

#[test]
fn reading_on_threads_uses_the_memory_of_erased_modules_again() {
    let ctx = context();
    ctx.set_thread_count(3);
    let line = |index| {
        format!(
            "\"u.f\"() ({{\n  %0 = \"u.a\"() {{n = {index}}} : () -> i32\n  \"u.b\"(%0) : (i32) -> ()\n}}) : () -> ()\n"
        )
    };
    let text: String = (0..4000).map(line).collect();
    let ir = &mut Ir::new(&ctx);
    let kept = ir.parse(&text).unwrap();
    for _ in 0..8 {
        let module = ir.parse(&text).unwrap();
        assert!(module.is_equivalent(ir, kept, ir));
        ir.erase(module);
    }
    assert!(ir.op_limit() < 3 * 12_000 && ir.value_limit() < 3 * 4000, "{}", ir.op_limit());
}

#[test]
fn an_owned_module_can_be_returned_kept_and_sent() {
    struct Session(Vec<OwnedModule>);
    fn load() -> Result<Session> {
        let ctx = Arc::new(context());
        Ok(Session(vec![OwnedModule::parse(ctx.clone(), NEST)?, OwnedModule::new(ctx)]))
    }
    let mut session = load().unwrap();
    let first = session.0[0].edit(|ir, module| module.children(ir).next().unwrap());
    let sent = std::thread::spawn(move || {
        session.0[0].edit(|ir, _| ir.set_attr(first, "seen", true));
        session
    });
    let [nest, empty] = &sent.join().unwrap().0[..] else { unreachable!() };
    assert!(
        first.attr::<BoolAttr>(nest.ir(), "seen").is_some() && nest.to_string().contains("seen")
    );
    assert_eq!(empty.module().children(empty.ir()).count(), 0);
    assert!(OwnedModule::parse(Context::new(), NEST).is_err());
}
