use crate::{NEST, context, find};
use dialekt::ir::{Change, Listener};
use dialekt::prelude::*;

fn read(listener: &Listener, ir: &mut Ir<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    listener.drain(ir, &mut changes);
    changes
}

#[test]
fn each_listener_gets_every_edit_from_its_start_on() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let [a, g] = ["a", "g"].map(|name| find(ir, module, name));
    let first = ir.listen();
    ir.set_attr(a, "x", true);
    let (second, dropped) = (ir.listen(), ir.listen());
    drop(dropped);
    ir.erase(g);
    assert_eq!(read(&second, ir), [Change::Erased(g)]);
    assert_eq!(read(&first, ir), [Change::Modified(a), Change::Erased(g)]);
    assert_eq!(read(&first, ir), []);
}

#[test]
fn undone_edits_can_be_forgotten() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let (a, listener) = (find(ir, module, "a"), ir.listen());
    ir.set_attr(module, "x", true);
    let (checkpoint, revision) = (ir.checkpoint(), ir.revision());
    ir.set_attr(a, "x", true);
    let undone_revision = ir.revision();
    ir.remove_attr(a, "x");
    ir.forget_changes_since(checkpoint);
    assert_eq!((ir.revision(), read(&listener, ir)), (revision, vec![Change::Modified(*module)]));
    ir.set_attr(a, "y", true);
    assert!(ir.revision() > undone_revision);
}
