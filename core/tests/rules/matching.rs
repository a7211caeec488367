//! The left side of a rule, and its guard.

use crate::dialect::*;
use crate::{Sketch, rewritten};
use dialekt::prelude::*;

rules! {
    pub double_negation: NegOp(NegOp(x)) => x;
    add_of_negation: AddOp(x, MulOp(y, const -1)) => SubOp(x, y);
    cancel: SubOp(AddOp(x, y), y) => x;
    factor_out: AddOp(MulOp(x, y), MulOp(x, z)) => MulOp(x, AddOp(y, z));
    majority: VoteOp(x, x, _) => x;
}

#[test]
fn nested_ops_match_in_every_order_of_a_commutative_one() {
    let found = rewritten(
        |p| p.add(add_of_negation),
        |s @ &mut Sketch { x, y, .. }| {
            let minus_one = s.constant("-1 : i32");
            let products = [s.op("mul", &[y, minus_one]), s.op("mul", &[minus_one, y])];
            products.iter().flat_map(|&p| [s.op("add", &[x, p]), s.op("add", &[p, x])]).collect()
        },
    );
    assert_eq!(found, ["sub(x, y)"; 4].join(", "));
}

#[test]
fn a_repeated_name_makes_matching_go_back() {
    let found = rewritten(
        |p| p.add(cancel).add(factor_out).add(majority),
        |s @ &mut Sketch { x, y, z, .. }| {
            let (sum, xy, zy) = (s.op("add", &[x, y]), s.op("mul", &[x, y]), s.op("mul", &[z, y]));
            let ops: [(_, &[Value]); 7] = [
                ("sub", &[sum, y]),
                ("sub", &[sum, x]),
                ("sub", &[sum, z]),
                ("sub", &[x, sum]),
                ("add", &[xy, zy]),
                ("vote", &[y, x, y]),
                ("vote", &[x, y, z]),
            ];
            ops.map(|(name, operands)| s.op(name, operands)).into()
        },
    );
    let unchanged = "sub(add(x, y), z), sub(x, add(x, y))";
    assert_eq!(found, format!("x, y, {unchanged}, mul(y, add(x, z)), y, vote(x, y, z)"));
}

rules! {
    is_255: NegOp(const 255) => const 1;
    is_minus_zero: NegOp(const -0.0) => const 1.0;
    is_true: NegOp(const true) => const false;
}

#[test]
fn a_literal_matches_its_number_in_any_type_that_has_it() {
    let cases = [
        ("255 : i32", "1"),
        ("-1 : i8", "1 : i8"),
        ("255 : i200", "1 : i200"),
        ("dense<255> : vector<2xi16>", "dense<1> : vector<2xi16>"),
        ("-0.0 : f16", "1.000000e+00 : f16"),
        ("true", "false"),
        ("-1 : i4", "neg(-1 : i4)"),
        ("-1 : i32", "neg(-1)"),
        ("0.0 : f16", "neg(0.000000e+00 : f16)"),
        ("dense<[255, 0]> : vector<2xi16>", "neg(dense<[255, 0]> : vector<2xi16>)"),
    ];
    for (constant, expected) in cases {
        let draw = |s: &mut Sketch| {
            let constant = s.constant(constant);
            vec![s.op("neg", &[constant])]
        };
        assert_eq!(rewritten(|p| p.add(is_255).add(is_minus_zero).add(is_true), draw), expected);
    }
}

rules! {
    set CONSTANTS;
    merge_factors: MulOp(MulOp(x, const a), const b) => MulOp(x, const a * b);
    equal_constants: SubOp(const a, const a) => const 0;
    halve: NegOp(const a @ f64) => const a / 2.0;
    small: NegOp(const n @ i64) if n < 10 => const n + 100;
    first: NegOp(const all @ DenseElementsAttr) => const all;
    any_constant: AddOp(x, const _) => x;
}

#[test]
fn constants_are_bound_as_numbers_or_attributes() {
    let found = rewritten(
        |p| p.add_rules(CONSTANTS),
        |s @ &mut Sketch { x, .. }| {
            let texts =
                ["7 : i32", "7 : i32", "30 : i32", "3.0 : f32", "dense<[1, 2]> : tensor<2xi8>"];
            let [seven, again, thirty, float, dense] = texts.map(|text| s.constant(text));
            let inner = s.op("mul", &[seven, x]);
            let mut values = vec![s.op("mul", &[thirty, inner]), s.op("add", &[seven, x])];
            values.extend([again, thirty].map(|other| s.op("sub", &[seven, other])));
            values.extend([seven, thirty, float, dense].map(|it| s.op("neg", &[it])));
            values
        },
    );
    let negations = "107, neg(30), 1.500000e+00 : f32, dense<[1, 2]> : tensor<2xi8>";
    assert_eq!(found, format!("mul(x, 210), x, 0, sub(7, 30), {negations}"));
}

rules! {
    set LISTS;
    without_zero: SumOp([const 0, rest @ ..]) if !rest.is_empty() => SumOp(rest);
    flatten: SumOp([SumOp(inner), rest @ ..]) => SumOp([rest, inner]);
    sole_term: SumOp([x]) => x;
    same_ends: ListOp([x, between @ .., x]) => ListOp(between);
}

#[test]
fn lists_match_in_order_unless_the_op_is_commutative() {
    let found = rewritten(
        |p| p.add_rules(LISTS),
        |s @ &mut Sketch { x, y, z, .. }| {
            let (zero, inner) = (s.constant("0 : i32"), s.op("sum", &[y, z]));
            vec![
                s.op("sum", &[x, zero, inner, x]),
                s.op("sum", &[zero, y, zero]),
                s.op("list", &[x, y, z, x]),
                s.op("list", &[x, x, y]),
                s.op("list", &[x]),
            ]
        },
    );
    assert_eq!(found, "sum(x, x, y, z), y, list(y, z), list(x, x, y), list(x)");
}

rules! {
    set LOADS;
    full_mask: LoadOp(address, Some(const true), offsets) { align, volatile: false, tag }
        => LoadOp(address, None, offsets) { align, tag };
    tagged: LoadOp(address, None, []) { tag: Some("plain" | "bare"), align: 1..=4 } => address;
    same_alignment: AddOp(LoadOp(x, ..) { align }, LoadOp(y, ..) { align }) => SubOp(x, y);
}

#[test]
fn optional_operands_and_attributes_match_patterns() {
    let found = rewritten(
        |p| p.add_rules(LOADS),
        |s @ &mut Sketch { x, y, .. }| {
            let (yes, word, b) = (s.constant("true"), s.ty("i32"), &mut s.b);
            let load = |address| LoadOp::builder(address, &[], word);
            let loads = [
                load(x).mask(yes).tag("bare").align(4).build(b),
                load(x).mask(yes).tag("bare").volatile(true).build(b),
                load(x).tag("bare").align(8).build(b),
                load(y).align(8).build(b),
                load(y).build(b),
            ];
            let mut values = loads.map(|load| load.result(b)).to_vec();
            let sums = [3, 4].map(|other| s.op("add", &[values[2], values[other]]));
            values.truncate(3);
            values.into_iter().chain(sums).collect()
        },
    );
    assert_eq!(found, "x, load(x, true), load(x), sub(x, y), add(load(x), load(y))");
}

rules! {
    set TYPES;
    round_trip: CastOp(CastOp(x: t): between): t
        if between.int_or_index_width()? >= t.int_or_index_width()? => x;
    byte: NegOp(x: I8) => x;
    vector: NegOp(x: t @ VectorType) if t.cast::<VectorType>().shape() == [2] => x;
}

#[test]
fn types_are_bound_compared_and_constrained() {
    let found = rewritten(
        |p| p.add_rules(TYPES),
        |s @ &mut Sketch { x, .. }| {
            let mut values = Vec::new();
            for [between, to] in [["i64", "i32"], ["i8", "i32"], ["i64", "i16"]] {
                let between = s.typed("cast", &[x], &[between]).result(&s.b, 0);
                values.push(s.typed("cast", &[between], &[to]).result(&s.b, 0));
            }
            for ty in ["i8", "i16", "vector<2xi1>", "vector<3xi1>"] {
                let input = s.input(ty, ty);
                values.push(s.op("neg", &[input]));
            }
            values
        },
    );
    let negations = "i8, neg(i16), vector<2xi1>, neg(vector<3xi1>)";
    assert_eq!(found, format!("x, cast(cast(x)), cast(cast(x)), {negations}"));
}

rules! {
    set RESULTS;
    by_name: NegOp(DivRemOp(x, _).remainder) => x;
    by_index: NegOp(SplitOp(x).1) => x;
    whole: AddOp(SplitOp(x), _) => x;
}

#[test]
fn one_result_of_several_is_picked() {
    let found = rewritten(
        |p| p.add_rules(RESULTS),
        |s @ &mut Sketch { x, y, .. }| {
            let division = s.typed("div_rem", &[x, y], &["i32"; 2]);
            let [one, two] = [1, 2].map(|count| s.typed("split", &[y], &["i32"; 2][..count]));
            let results: Vec<_> = [division, two].iter().flat_map(|op| op.results(&s.b)).collect();
            let mut values: Vec<_> = results.iter().map(|&it| s.op("neg", &[it])).collect();
            values.extend([one, two].map(|op| op.result(&s.b, 0)).map(|it| s.op("add", &[it, x])));
            values
        },
    );
    assert_eq!(found, "neg(div_rem(x, y).0), x, neg(split(y).0), y, y, add(split(y).0, x)");
}

fn label<'c>(ir: &Ir<'c>, value: Value) -> Option<&'c str> {
    Some(value.defined_by::<InOp>(ir)?.label(ir))
}

rules! {
    guarded: {
        // `?` gives up on one order of one case only.
        AddOp(x, y) if label(ir, x)? == "z" && let Some(name) = label(ir, y) && name != "x"
            => SubOp(x, y);
        op @ AddOp(inner @ NegOp(x), y) if inner.has_one_use(ir) && op.lhs(ir) == inner
            => SubOp(y, x);
    }
}

#[test]
fn a_failed_guard_goes_on_with_the_next_order_and_case() {
    let found = rewritten(
        |p| p.add(guarded),
        |s @ &mut Sketch { x, y, z, .. }| {
            let [lone, last, shared] = [x; 3].map(|it| s.op("neg", &[it]));
            let pairs = [[y, z], [x, z], [lone, y], [y, last], [shared, y], [shared, z]];
            pairs.map(|pair| s.op("add", &pair)).into()
        },
    );
    let unchanged = "add(y, neg(x)), add(neg(x), y), add(neg(x), z)";
    assert_eq!(found, format!("sub(z, y), add(x, z), sub(y, x), {unchanged}"));
}

rules! {
    same_sides: PickOp(_, x, x) => x;
    merge_terms: AddOp(AddOp(x, const a), const b) => AddOp(x, const a + b);
}

#[test]
fn cycles_of_a_graph_region_are_left_alone() {
    let ctx = Context::new();
    ctx.load::<Alg>();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let text = r#"
        %one = alg.const 1 : i32
        %count = "alg.add"(%count, %one) : (i32, i32) -> i32
        %next = "alg.add"(%count, %one) : (i32, i32) -> i32
        %held = "alg.pick"(%one, %held, %held) : (i32, i32, i32) -> i32
        "alg.out"(%next, %held) : (i32, i32) -> ()"#;
    let module = ir.parse(text).unwrap().into();
    assert!(!crate::apply(ir, module, patterns.add(same_sides).add(merge_terms)));
}
