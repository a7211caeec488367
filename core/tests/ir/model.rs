//! Random edits of a block, against a plain list.

use crate::{add, context, seeded};
use dialekt::prelude::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn order_and_use_lists_follow_every_edit(edits in prop::collection::vec((0..6u8, any::<usize>(), any::<usize>()), 0..150)) {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let block = ModuleOp::new(ir).body_block(ir);
        let first = add(&mut ir.builder(InsertPoint::End(block)), "op", &[], 1);
        // Each op with its operands.
        let mut model: Vec<(Op, Vec<Value>)> = vec![(first, Vec::new())];
        for (kind, a, b) in edits {
            let (here, there) = (a % model.len(), b % model.len());
            let (op, other) = (model[here].0, model[there].0);
            let (result, other_result) = (op.result(ir, 0), other.result(ir, 0));
            match kind {
                0 | 1 => {
                    let operands = vec![other_result; a % 7];
                    model.insert(here, (add(&mut ir.builder_before(op), "op", &operands, 1 + b % 6), operands));
                }
                2 if op != other => {
                    ir.move_op(op, InsertPoint::After(other));
                    let moved = model.remove(here);
                    model.insert(there + usize::from(there < here), moved);
                }
                3 => {
                    model[here].1 = vec![other_result; b % 9];
                    ir.set_operands(op, &model[here].1);
                }
                4 | 5 if op != other => {
                    ir.replace_uses(result, other_result);
                    model.iter_mut().flat_map(|entry| &mut entry.1).filter(|v| **v == result).for_each(|v| *v = other_result);
                    if kind == 5 {
                        ir.erase(model.remove(here).0);
                        prop_assert!(!op.is_live(ir) && !result.is_live(ir));
                    }
                }
                _ => {}
            }
        }
        prop_assert!(block.ops(ir).eq(model.iter().map(|entry| entry.0)));
        prop_assert!(model.windows(2).all(|pair| pair[0].0.is_before(ir, pair[1].0)));
        for (op, operands) in &model {
            prop_assert_eq!(&op.operands(ir).to_vec(), operands);
            let result = op.result(ir, 0);
            let expected = model.iter().flat_map(|entry| &entry.1).filter(|&&value| value == result).count();
            prop_assert_eq!(result.uses(ir).filter(|found| found.op.operand(ir, found.index) == result).count(), expected);
        }
    }
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let block = ModuleOp::new(ir).body_block(ir);
    let anchor = add(&mut ir.builder(InsertPoint::End(block)), "op", &[], 0);
    for point in
        [InsertPoint::Start(block), InsertPoint::Before(anchor), InsertPoint::After(anchor)]
    {
        (0..20_000).for_each(|_| _ = add(&mut ir.builder(point), "op", &[], 0));
    }
    assert!(block.ops(ir).zip(block.ops(ir).skip(1)).all(|(op, next)| op.is_before(ir, next)));
}

#[test]
fn freed_records_of_any_width_are_used_again() {
    let ctx = crate::context();
    let ir = &mut Ir::new(&ctx);
    let module = ModuleOp::new(ir);
    let builder = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
    let source = crate::add(builder, "source", &[], 1).result(builder, 0);
    let widths = [0, 1, 1, 2, 2, 4, 5, 7, 8, 9, 3, 20, 20, 1];
    let mut limits = Vec::new();
    for round in 0..4 {
        let mut ops = widths.map(|width| crate::add(builder, "wide", &vec![source; width], width));
        for (op, width) in ops.into_iter().zip(widths) {
            assert_eq!(op.operands(builder).to_vec(), vec![source; width]);
            let results = op.results(builder).map(|result| result.definition(builder));
            assert!(results.eq((0..width).map(|index| Definition::Result(op, index))));
        }
        assert_eq!(source.uses(builder).count(), widths.iter().sum());
        limits.push((builder.op_limit(), builder.value_limit()));
        if round % 2 == 1 {
            ops.reverse();
        }
        builder.erase_all(&ops, &[]);
        assert!(!source.has_uses(builder));
    }
    assert_eq!(limits, [limits[0]; 4]);
}
