//! Ops through the generated builders and accessors of arith and func.

use dialekt::prelude::*;
use dialekt::runtime::{DialectBuilder, OpDefinition};
use dialekt_dialects::arith::{AddIOp, Arith, ConstantOp, SubIOp};
use dialekt_dialects::func::{CallOp, Func, FuncOp, ReturnOp};
use harness::keys::HOT;
use harness::{CHAIN, Row, USES, hits, repeated, time};
use std::hint::black_box;

pub const ROWS: &[Row] = &[
    ("context", || repeated(200, 1, || drop(black_box(context())))),
    ("chain-build", || Function::new(&context()).build(CHAIN, add)),
    ("chain-walk", || Function::chain(&context(), CHAIN).walk(WalkOrder::Pre, |_, op| op)),
    ("chain-walk-post", || Function::chain(&context(), CHAIN).walk(WalkOrder::Post, |_, op| op)),
    ("chain-read", || Function::chain(&context(), CHAIN).walk(WalkOrder::Pre, |ir, op| op.lhs(ir))),
    ("chain-verify", || Function::chain(&context(), CHAIN).verify()),
    ("chain-drop", || Function::chain(&context(), CHAIN).drop()),
    ("chain-erase", || Function::chain(&context(), CHAIN).erase()),
    ("replace-uses", || Function::chain(&context(), USES).replace_uses()),
    ("lookup-interface", || lookups(|ir, op| op.dyn_cast::<AnyCall>(ir).is_some())),
    ("lookup-trait", || lookups(|ir, op| op.has_trait::<Commutative>(ir))),
    ("runtime-build", || Function::new(&context()).build_runtime_ops()),
    ("runtime-verify", || {
        let ctx = context();
        let mut function = Function::new(&ctx);
        function.build_runtime_ops();
        function.verify()
    }),
];

fn context() -> Context {
    let ctx = Context::new();
    ctx.load::<Arith>();
    ctx.load::<Func>();
    ctx
}

fn add(builder: &mut Builder<'_, '_>, lhs: Value, rhs: Value) -> Value {
    AddIOp::build(builder, lhs, rhs).result(builder)
}

/// A module with one function of two `i32` arguments.
struct Function<'c> {
    ir: Ir<'c>,
    module: ModuleOp<'c>,
    function: FuncOp<'c>,
    entry: Block,
}

impl<'c> Function<'c> {
    fn new(ctx: &'c Context) -> Self {
        let (mut ir, ty) = (Ir::new(ctx), IntegerType::get(ctx, 32).into());
        let module = ModuleOp::new(&mut ir);
        let builder = &mut ir.builder(InsertPoint::End(module.body_block(&ir)));
        let function = FuncOp::named(builder, "chain", &[ty, ty], &[ty]);
        let entry = builder.append_block(function.body(builder), &[ty, ty]);
        Self { ir, module, function, entry }
    }

    fn chain(ctx: &'c Context, length: usize) -> Self {
        let mut function = Self::new(ctx);
        function.build(length, add);
        function
    }

    /// Each link takes the one before it and the second argument.
    fn build(
        &mut self,
        length: usize,
        mut link: impl FnMut(&mut Builder<'_, 'c>, Value, Value) -> Value,
    ) -> f64 {
        let [first, second] = [0, 1].map(|index| self.entry.argument(&self.ir, index));
        let builder = &mut self.ir.builder(InsertPoint::End(self.entry));
        time(length, || {
            let last = (0..length).fold(first, |last, _| link(builder, last, second));
            ReturnOp::build(builder, &[last]);
        })
    }

    fn build_runtime_ops(&mut self) -> f64 {
        let add = OpDefinition::new("add").verify(|ir, op| {
            ensure!(op.operands(ir).len() == 2 && op.results(ir).len() == 1, "must be binary");
            Ok(())
        });
        let (ctx, mut dialect) = (self.ir.context(), DialectBuilder::default());
        dialect.define_op(add).expect("the op is new");
        ctx.register_dialect("late", dialect).expect("the dialect is new");
        let name = OpName::registered(ctx, "late.add").expect("it has been defined");
        self.build(CHAIN, |builder, lhs, rhs| {
            let mut state = OpState::new(name);
            state.operands.extend([lhs, rhs]);
            state.types.push(lhs.ty(builder));
            builder.insert(&state).result(builder, 0)
        })
    }

    fn walk<R>(&self, order: WalkOrder, read: impl Fn(&Ir<'c>, AddIOp<'c>) -> R) -> f64 {
        let (ir, mut count) = (&self.ir, 0);
        let figure = time(CHAIN, || {
            ir.walk(self.module, order, |op| {
                black_box(read(ir, op));
                count += 1;
            });
        });
        assert_eq!(count, CHAIN);
        figure
    }

    fn verify(&self) -> f64 {
        time(CHAIN, || self.ir.verify(self.module).expect("the chain is valid"))
    }

    fn drop(self) -> f64 {
        time(CHAIN, || drop(self))
    }

    fn erase(&mut self) -> f64 {
        time(CHAIN, || self.ir.erase(self.function))
    }

    fn replace_uses(&mut self) -> f64 {
        let [first, second] = [0, 1].map(|index| self.entry.argument(&self.ir, index));
        repeated(10, 2 * USES, || {
            self.ir.replace_uses(second, first);
            self.ir.replace_uses(first, second);
        })
    }
}

/// Asks about ops of four kinds in turn.
fn lookups(ask: impl Fn(&Ir<'_>, Op) -> bool) -> f64 {
    let ctx = context();
    let Function { mut ir, function, entry, .. } = Function::new(&ctx);
    let value = entry.argument(&ir, 0);
    let builder = &mut ir.builder(InsertPoint::End(entry));
    let make = |index| match index % 4 {
        0 => *AddIOp::build(builder, value, value),
        1 => *SubIOp::build(builder, value, value),
        2 => *ConstantOp::index(builder, 1),
        _ => *CallOp::of(builder, function, &[value, value]),
    };
    let ops: Vec<Op> = (0..HOT).map(make).collect();
    assert_eq!(ops.iter().filter(|&&op| ask(&ir, op)).count(), HOT / 4);
    hits(&ops, |&op| ask(&ir, op))
}
