//! pliron has no arith dialect, so an addition is defined here as its users would.

use harness::{CHAIN, Row, time};
use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, NOpdsInterface, OneResultInterface, SameOperandsAndResultType,
    SameOperandsType, SameResultsType, SingleBlockRegionInterface,
};
use pliron::builtin::ops::{FuncOp, ModuleOp};
use pliron::builtin::types::{FunctionType, IntegerType, Signedness};
use pliron::context::Context;
use pliron::derive::pliron_op;
use pliron::graph::walkers::uninterruptible::immutable::walk_op;
use pliron::graph::walkers::{IRNode, WALKCONFIG_PREORDER_FORWARD};
use pliron::op::Op;
use pliron::operation::{Operation, verify_operation};
use pliron::r#type::TypeHandle;
use std::hint::black_box;

pub const ROWS: &[Row] = &[
    ("chain-build", || Chain::new().build_time),
    ("chain-walk", || Chain::new().walk()),
    ("chain-verify", || Chain::new().verify()),
    ("chain-drop", || Chain::new().drop()),
];

#[pliron_op(
    name = "bench.addi",
    format,
    interfaces = [
        NOpdsInterface<2>, OneResultInterface, SameOperandsType, SameResultsType,
        SameOperandsAndResultType
    ],
    operands = (lhs: IntegerType, rhs: IntegerType),
    verifier = "succ"
)]
struct AddOp;

#[pliron_op(name = "bench.return", format, interfaces = [IsTerminatorInterface], verifier = "succ")]
struct ReturnOp;

struct Chain {
    ctx: Context,
    module: ModuleOp,
    build_time: f64,
}

impl Chain {
    fn new() -> Self {
        let mut context = Context::new();
        let ctx = &mut context;
        let ty: TypeHandle = IntegerType::get(ctx, 32, Signedness::Signless).into();
        let name = || "chain".try_into().expect("it is an identifier");
        let module = ModuleOp::new(ctx, name());
        let signature = FunctionType::get(ctx, vec![ty, ty], vec![ty]);
        let function = FuncOp::new(ctx, name(), signature);
        module.append_operation(ctx, function.get_operation(), 0);
        let entry = function.get_entry_block(ctx);
        let [first, second] = [0, 1].map(|index| entry.deref(ctx).get_argument(index));
        let build_time = time(CHAIN, || {
            let last = (0..CHAIN).fold(first, |last, _| {
                let kind = AddOp::get_concrete_op_info();
                let op = Operation::new(ctx, kind, vec![ty], vec![last, second], vec![], 0);
                op.insert_at_back(entry, ctx);
                op.deref(ctx).get_result(0)
            });
            Operation::new(ctx, ReturnOp::get_concrete_op_info(), vec![], vec![last], vec![], 0)
                .insert_at_back(entry, ctx);
        });
        Self { ctx: context, module, build_time }
    }

    fn walk(&self) -> f64 {
        let visit = |ctx: &Context, count: &mut usize, node| {
            if let IRNode::Operation(op) = node
                && let Some(add) = Operation::get_op::<AddOp>(op, ctx)
            {
                black_box(add);
                *count += 1;
            }
        };
        let (root, mut count) = (self.module.get_operation(), 0);
        let figure = time(CHAIN, || {
            walk_op(&self.ctx, &mut count, &WALKCONFIG_PREORDER_FORWARD, root, visit);
        });
        assert_eq!(count, CHAIN);
        figure
    }

    fn verify(&self) -> f64 {
        let root = self.module.get_operation();
        time(CHAIN, || verify_operation(root, &self.ctx).expect("the chain is valid"))
    }

    fn drop(self) -> f64 {
        time(CHAIN, || drop(self))
    }
}
