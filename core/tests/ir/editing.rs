use crate::{NEST, add, context, find, names};
use dialekt::ir::Change;
use dialekt::prelude::*;

#[test]
fn blocks_split_and_merge_back() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let (module, original) = (ir.parse(NEST).unwrap(), ir.parse(NEST).unwrap());
    let d = find(ir, module, "d");
    let head = d.block(ir).unwrap();
    let tail = ir.split_block(InsertPoint::Before(d));
    assert_eq!(
        (names(ir, head.ops(ir)), names(ir, tail.ops(ir)), head.next(ir)),
        ("c".into(), "d".into(), Some(tail))
    );
    assert!(!module.is_equivalent(ir, *original, ir));
    ir.merge_blocks(tail, head, &[]);
    assert!(module.is_equivalent(ir, *original, ir) && !tail.is_live(ir));
}

#[test]
fn regions_move_between_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let b = find(ir, module, "b");
    let (first, second) = (b.region(ir, 0), b.region(ir, 1));
    ir.move_blocks(first, second, second.entry(ir));
    assert!(first.is_empty(ir));
    assert_eq!(names(ir, second.ops(ir)), "c d e g");
    ir.verify(module).unwrap();
}

#[test]
fn a_clone_maps_what_it_is_told_and_what_it_holds() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let (a, b) = (find(ir, module, "a").result(ir, 0), find(ir, module, "b"));
    let same = ir.clone_op(b, InsertPoint::After(b), &mut IrMap::new());
    assert!(b.is_equivalent(ir, same, ir));

    let other = add(&mut ir.builder(InsertPoint::Before(b)), "other", &[], 1).result(ir, 0);
    let mut map = IrMap::new();
    map.map_value(a, other);
    let mapped = ir.clone_op(b, InsertPoint::After(b), &mut map);
    assert_eq!(other.uses(ir).count(), 2);
    assert_eq!(map.value(find(ir, b, "c").result(ir, 0)), find(ir, mapped, "f").operand(ir, 1));
    assert!(!b.is_equivalent(ir, mapped, ir));
    ir.verify(module).unwrap();

    let elsewhere = &mut Ir::new(&ctx);
    let imported = elsewhere.import_op(ir, *module, InsertPoint::Detached, &mut IrMap::new());
    assert_eq!(imported.display(elsewhere).to_string(), module.display(ir).to_string());
}

#[test]
fn arguments_and_attributes_are_edited() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let (c, unknown) = (find(ir, module, "c"), Location::unknown(&ctx));
    let block = c.block(ir).unwrap();
    let x = block.argument(ir, 0);
    let first = ir.insert_argument(block, 0, F32::build(&ctx), unknown);
    assert_eq!(x.definition(ir), Definition::Argument(block, 1));
    ir.erase_arguments(block, |index| index == 0);
    assert_eq!((x.definition(ir), first.is_live(ir)), (Definition::Argument(block, 0), false));

    ir.set_attr(c, "z", 1i32);
    ir.set_attr(c, "y", "text");
    ir.set_attr(c, "z", true);
    assert_eq!(
        c.display(ir).to_string(),
        r#"%1 = "c"(%arg0, %0) {y = "text", z = true} : (i32, i32) -> i32"#
    );
    ir.remove_attr(c, "y");
    assert_eq!(c.discardable_attrs(ir).len(), 1);
}

#[test]
fn edits_are_recorded_on_request() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(NEST).unwrap();
    let h = find(ir, module, "h");
    let old = h.operand(ir, 0);
    ir.record_changes(true);
    let new = add(&mut ir.builder_before(h), "new", &[], 1);
    let value = new.result(ir, 0);
    ir.set_operand(h, 0, value);
    ir.erase(h);
    let mut changes = Vec::new();
    ir.drain_changes(&mut changes);
    let expected = [
        Change::Inserted(new),
        Change::Released(old),
        Change::Modified(h),
        Change::Released(value),
        Change::Erased(h),
    ];
    assert_eq!(changes, expected);
}

#[test]
fn setting_an_inherent_attribute_leaves_the_defaults_of_other_ops() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let [named, plain, erased] = [(); 3].map(|()| ModuleOp::new(ir));
    ir.set_attr(named, "sym_name", "kept");
    ir.set_attr(erased, "sym_name", "gone");
    ir.erase(erased);
    let private = ModuleOp::new(ir);
    ir.set_attr(private, "sym_visibility", "private");
    let set =
        |op: ModuleOp<'_>| Vec::from_iter(op.inherent_attrs(ir).map(|it| it.value.to_string()));
    assert_eq!([named, plain, private].map(set), [vec!["\"kept\""], vec![], vec!["\"private\""]]);
}
