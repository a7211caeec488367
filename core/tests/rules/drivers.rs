//! Rules as canonicalization patterns, in sets and in conversions.

use crate::dialect::*;
use crate::{Sketch, apply, formulas, last_op, rewritten, sketch};
use dialekt::prelude::*;

#[test]
fn a_rule_is_a_canonicalization_pattern() {
    let ctx = Context::new();
    let ir = &mut Ir::new(&ctx);
    let module =
        sketch(ir, |s @ &mut Sketch { x, .. }| vec![(0..3).fold(x, |v, _| s.op("neg", &[v]))]);
    Greedy::canonicalizer().run(ir, module).unwrap();
    assert_eq!(formulas(ir, last_op(ir, module).operands(ir)), "neg(x)");
}

rules! {
    set RANKED;
    plain: NegOp(x) => AddOp(x, x);
    #[benefit = 2]
    better: NegOp(x) => MulOp(x, x);
    #[benefit = 2]
    as_good: NegOp(x) => SubOp(x, x);
    #[benefit = 3]
    #[cfg(any())]
    left_out: NegOp(x) => NoSuchOp(x);
}

#[test]
fn benefits_order_the_rules_of_a_set() {
    let draw = |s @ &mut Sketch { x, .. }: &mut Sketch| vec![s.op("neg", &[x])];
    assert_eq!(rewritten(|p| p.add_rules(RANKED), draw), "mul(x, x)");
    assert_eq!(rewritten(|p| p.add_rules(RANKED).add_with_benefit(5, plain), draw), "add(x, x)");
}

rules! {
    set ENDLESS;
    swap_for_ever: SubOp(x, y) => SubOp(y, x);
}

#[test]
fn errors_name_the_rule() {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, y, .. }| vec![s.op("sub", &[x, y])]);
    let greedy = Greedy { max_rewrites_per_op: 1, ..Greedy::new(patterns.add_rules(ENDLESS)) };
    let error = greedy.run(ir, module).unwrap_err();
    assert!(error.message().contains("`swap_for_ever`"), "{error}");
}

rules! {
    set MISFIT;
    widen: NegOp(x) => TwiceOp(x);
}

const WHY_NOT: &str = "the new 'alg.twice' op inferred type(s) 'i64' are incompatible with \
                       return type(s) of operation 'i32'";

#[test]
fn the_trace_names_a_rule_and_says_why_it_declines() {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, .. }| vec![s.op("neg", &[x])]);
    patterns.add_rules(MISFIT).add(plain);
    ctx.trace_patterns(true);
    let (_, remarks) = dialekt::diagnostic::capture(&ctx, || apply(ir, module, &patterns));
    let trace: Vec<_> = remarks.iter().map(|remark| &*remark.message).collect();
    let declined = format!("pattern `widen` declines 'alg.neg': {WHY_NOT}");
    assert_eq!(trace, [&declined, "pattern `plain` applies to 'alg.neg'"]);
}

#[test]
fn a_failed_conversion_names_a_rule_and_says_why_it_declines() {
    let ctx = Context::new();
    let (ir, mut conversion) = (&mut Ir::new(&ctx), Conversion::default());
    let module = sketch(ir, |s @ &mut Sketch { x, .. }| vec![s.op("neg", &[x])]);
    conversion.illegal_op::<NegOp>().add_rules(MISFIT);
    let error = conversion.apply_partial(ir, module).unwrap_err().to_string();
    assert!(error.contains(&format!("pattern `widen` declines: {WHY_NOT}")), "{error}");
}

rules! {
    set LOWERINGS;
    ill_typed: NegOp(x) => TwiceOp(MulOp(x, x));
    lower_negation: NegOp(x) => SubOp(const 0, x);
    lower_input: InOp() { label } => InOp() { label };
    lower_division: DivRemOp(x, y: t) => (MulOp(x, CastOp(y): t), _);
    lower_out: OutOp(values) => OutOp(values);
}

fn convert<'c>(ir: &mut Ir<'c>, module: Op, types: TypeConverter<'c>) -> String {
    let mut conversion = Conversion::new(types);
    conversion.legal_dialect_if("alg", |op, ir, types| types.has_legal_types(ir, op));
    conversion.add_rules(LOWERINGS).apply_partial(ir, module).unwrap();
    ir.verify(module).unwrap();
    formulas(ir, last_op(ir, module).operands(ir))
}

#[test]
fn in_a_conversion_operands_and_types_are_converted() {
    let ctx = Context::new();
    let (ir, mut types) = (&mut Ir::new(&ctx), TypeConverter::new());
    let module = sketch(ir, |s| {
        let index = s.input("n", "index");
        let negated = s.op("neg", &[index]);
        vec![s.typed("div_rem", &[negated, index], &["index"; 2]).result(&s.b, 0)]
    });
    types.add(|_: IndexType| Some(I16::build(&ctx)));
    assert_eq!(convert(ir, module, types), "mul(sub(0 : i16, n), cast(n))");
    assert!(!module.display(ir).to_string().contains("index"));
}

#[test]
fn a_variadic_operand_takes_all_parts_of_a_value() {
    let ctx = Context::new();
    let (ir, mut types) = (&mut Ir::new(&ctx), TypeConverter::new());
    let module = sketch(ir, |s @ &mut Sketch { x, y, .. }| {
        let pair = s.ty("tuple<i32, i32>");
        vec![UnrealizedConversionCastOp::build(&mut s.b, &[x, y], &[pair]).outputs(&s.b).at(0), s.z]
    });
    types.add_many(|tuple: TupleType, _| Some(tuple.types().to_vec()));
    assert_eq!(convert(ir, module, types), "x, y, z");
}
