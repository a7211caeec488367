//! `rules!`. The mistakes that it reports are in `ui-tests/tests/fail/rules`.

mod building;
mod dialect;
mod drivers;
mod matching;

use dialect::*;
use dialekt::prelude::*;

/// The IR of a test, with the unknowns `x`, `y` and `z` of type `i32`.
struct Sketch<'a, 'c> {
    b: Builder<'a, 'c>,
    x: Value,
    y: Value,
    z: Value,
}

impl<'c> Sketch<'_, 'c> {
    fn ty(&self, text: &str) -> Type<'c> {
        Type::parse(self.b.context(), text).unwrap()
    }

    fn input(&mut self, label: &'c str, ty: &str) -> Value {
        let ty = self.ty(ty);
        InOp::build(&mut self.b, label, ty).result(&self.b)
    }

    fn constant(&mut self, text: &str) -> Value {
        let value = Attribute::parse(self.b.context(), text).unwrap();
        ConstOp::build(&mut self.b, value.cast()).result(&self.b)
    }

    /// An op whose results have these types.
    fn typed(&mut self, name: &str, operands: &[Value], types: &[&str]) -> Op {
        let mut state = OpState::new(OpName::get(self.b.context(), &format!("alg.{name}")));
        state.operands.extend_from_slice(operands);
        state.types.extend(types.iter().map(|ty| self.ty(ty)));
        self.b.insert(&state)
    }

    /// An op whose one result has the type of its last operand.
    fn op(&mut self, name: &str, operands: &[Value]) -> Value {
        let ty = operands.last().unwrap().ty(&self.b).to_string();
        self.typed(name, operands, &[&ty]).result(&self.b, 0)
    }
}

/// A value as a formula: `add(x, 2)`.
fn formula(ir: &Ir<'_>, value: Value) -> String {
    let Definition::Result(op, index) = value.definition(ir) else { panic!("not a result") };
    if let Some(input) = op.dyn_cast::<InOp>(ir) {
        return input.label(ir).into();
    } else if let Some(constant) = value.constant::<Attribute>(ir) {
        return constant.to_string().replace(" : i32", "");
    }
    let name = op.name(ir).as_str().split_once('.').unwrap().1;
    let picked = if op.results(ir).len() > 1 { format!(".{index}") } else { String::new() };
    format!("{name}({}){picked}", formulas(ir, op.operands(ir)))
}

fn formulas(ir: &Ir<'_>, values: impl Iterator<Item = Value>) -> String {
    values.map(|value| formula(ir, value)).collect::<Vec<_>>().join(", ")
}

/// A module that ends in an `alg.out` of the values that `draw` returns.
fn sketch<'c>(ir: &mut Ir<'c>, draw: impl FnOnce(&mut Sketch<'_, 'c>) -> Vec<Value>) -> Op {
    ir.context().load::<Alg>();
    let module = ir.parse("").unwrap();
    let mut b = ir.builder(InsertPoint::End(module.body_block(ir)));
    let word = I32::build(b.context());
    let [x, y, z] = ["x", "y", "z"].map(|label| InOp::build(&mut b, label, word).result(&b));
    let mut sketch = Sketch { b, x, y, z };
    let values = draw(&mut sketch);
    sketch.typed("out", &values, &[]);
    ir.verify(module).unwrap();
    module.into()
}

fn last_op(ir: &Ir<'_>, module: Op) -> Op {
    module.region(ir, 0).entry(ir).unwrap().last_op(ir).unwrap()
}

/// Applies the patterns, without folds, and returns whether the IR has changed.
fn apply<'c>(ir: &mut Ir<'c>, module: Op, patterns: &Patterns<'c>) -> bool {
    let outcome = Greedy { fold: false, ..Greedy::new(patterns) }.run(ir, module).unwrap();
    assert!(outcome.settled);
    ir.verify(module).unwrap();
    outcome.changed
}

/// The formulas of what `draw` returns, after the patterns that `add` adds.
fn rewritten(
    add: impl for<'p, 'c> FnOnce(&'p mut Patterns<'c>) -> &'p mut Patterns<'c>,
    draw: impl FnOnce(&mut Sketch<'_, '_>) -> Vec<Value>,
) -> String {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s| draw(s));
    apply(ir, module, add(&mut patterns));
    formulas(ir, last_op(ir, module).operands(ir))
}
