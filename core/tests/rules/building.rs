//! The right side of a rule.

use crate::dialect::*;
use crate::{Sketch, apply, last_op, rewritten, sketch};
use dialekt::prelude::*;

rules! {
    set TYPES;
    from_sibling: NegOp(x: I16) => SubOp(const 0, x);
    from_result: NegOp(x: I1) => PickOp(x, const false, const true);
    from_constraint: NegOp(x: I32) => ShiftOp(x, const 3);
    from_earlier_item: NegOp(x: I64) => SubOp(SumOp([x, const 4]), x);
    written: NegOp(x: t @ I8) => CastOp(AddOp(TwiceOp(x), CastOp(const 5: t): I16));
}

#[test]
fn new_ops_and_constants_find_their_types() {
    let found = rewritten(
        |p| p.add_rules(TYPES),
        |s| {
            let inputs = ["i16", "i1", "i32", "i64", "i8"].map(|ty| s.input("v", ty));
            inputs.map(|input| s.op("neg", &[input])).into()
        },
    );
    let expected = "sub(0 : i16, v), pick(v, false, true), shift(v, 3 : i8), sub(sum(v, 4 : i64), v), \
                    cast(add(twice(v), cast(5 : i8)))";
    assert_eq!(found, expected);
}

rules! {
    set RESULTS;
    by_one: DivRemOp(x, const 1) => (x, const 0);
    only_quotient: DivRemOp(x, y) => (MulOp(x, y), _);
    whole: SplitOp(x: I32) => DivRemOp(x, x);
    steps: VoteOp(x, y, _) => {
        let sum = AddOp(x, y);
        let (quotient, _) = DivRemOp(sum, sum);
        let (_, last) = SplitOp(sum): (I8, I32);
        PickOp(quotient, last, DivRemOp(y, x).remainder)
    }
}

#[test]
fn several_results_are_replaced_and_named() {
    let found = rewritten(
        |p| p.add_rules(RESULTS),
        |s @ &mut Sketch { x, y, .. }| {
            let one = s.constant("1 : i32");
            let divisions = [one, y, y].map(|by| s.typed("div_rem", &[x, by], &["i32"; 2]));
            let [two, three] = [2, 3].map(|count| s.typed("split", &[x], &["i32"; 3][..count]));
            let mut values: Vec<_> = divisions.iter().flat_map(|op| op.results(&s.b)).collect();
            values.pop();
            values.extend([two.result(&s.b, 1), three.result(&s.b, 1)]);
            values
        },
    );
    let divisions = "x, 0, div_rem(x, y).0, div_rem(x, y).1, mul(x, y)";
    assert_eq!(found, format!("{divisions}, div_rem(x, x).1, split(x).1"));
}

#[test]
fn a_block_shares_what_it_builds() {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, y, z, .. }| vec![s.op("vote", &[x, y, z])]);
    apply(ir, module, patterns.add(steps));
    let found = crate::formula(ir, last_op(ir, module).operand(ir, 0));
    let expected = "pick(div_rem(add(x, y), add(x, y)).0, split(add(x, y)).1, div_rem(y, x).1)";
    assert_eq!(found, expected);
    assert_eq!(module.descendants(ir).filter(|op| op.isa::<AddOp>(ir)).count(), 1);
}

rules! {
    regroup: ListOp([BundleOp(groups)]) if let reversed = Vec::from_iter(groups.iter().rev().map(|it| it.to_vec()))
        => BundleOp(reversed);
    annotate: NegOp(x) => LoadOp(x, Some(x), [x, x]) { align: 2 * 8, volatile: true, tag: Some("t") };
}

#[test]
fn segment_sizes_and_attributes_are_set() {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, y, z, .. }| {
        let bundle = BundleOp::build(&mut s.b, &[&[x], &[y, z]]).result(&s.b);
        vec![s.op("list", &[bundle]), s.op("neg", &[x])]
    });
    apply(ir, module, patterns.add(regroup).add(annotate));
    let out = last_op(ir, module);
    let groups = out.operand(ir, 0).defined_by::<BundleOp>(ir).unwrap().groups(ir);
    let groups: Vec<_> = groups.into_iter().map(|group| crate::formulas(ir, group)).collect();
    assert_eq!(groups, ["y, z", "x"]);
    let load = out.operand(ir, 1).defined_by::<LoadOp>(ir).unwrap();
    assert_eq!((load.mask(ir).is_some(), load.offsets(ir).len()), (true, 2));
    assert_eq!((load.align(ir), load.volatile(ir), load.tag(ir)), (16, true, Some("t")));
}

fn nothing() -> Option<Value> {
    None
}

rules! {
    set ILL_TYPED;
    other_type: NegOp(x) => TwiceOp(SubOp(x, x));
    other_value: NegOp(CastOp(x)) => x;
    unequal_operands: NegOp(x) => AddOp(x, TwiceOp(x));
    broken_constraint: NegOp(x) => CastOp(CastOp(AddOp(x, const 1)): F32);
    nothing_to_derive: NegOp(x) => SubOp(MulOp(x, x), TestOp(x));
    nothing_to_infer: NegOp(_) => CastOp(TwiceOp(const 1.0: F32));
    too_large: NegOp(x) => AddOp(MulOp(x, x), const 1_u64 << 40);
    not_a_float: NegOp(x) => AddOp(MulOp(x, x), const 0.5);
    gives_up: NegOp(x) => AddOp(MulOp(x, x), nothing()?);
    too_many: NegOp(x) => NegOp(SplitOp(x): (I32, I32));
    not_last: NegOp(x) => { StopOp(); x }
    last_resort: NegOp(x: I32) => ShiftOp(x, const 1);
}

#[test]
fn an_ill_typed_replacement_leaves_no_trace() {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, .. }| {
        let byte = s.typed("cast", &[x], &["i8"]).result(&s.b, 0);
        vec![s.op("neg", &[byte])]
    });
    let before = module.display(ir).to_string();
    assert!(!apply(ir, module, patterns.add_rules(ILL_TYPED)));
    assert_eq!(module.display(ir).to_string(), before);

    let draw = |s @ &mut Sketch { x, .. }: &mut Sketch| vec![s.op("neg", &[x])];
    assert_eq!(rewritten(|p| p.add_rules(ILL_TYPED), draw), "shift(x, 1 : i8)");
}

rules! {
    drop_terminator: StopOp() => ();
    swap_terminator: StopOp() => AbortOp();
    drop_empty: OutOp([]) => ();
    one_by_one: OutOp([first, second, rest @ ..]) => { OutOp([first]); OutOp([second, rest]); }
}

#[test]
fn ops_without_results_are_erased_or_replaced() {
    let ctx = Context::new();
    ctx.load::<Alg>();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let text = r#"
        alg.scope {
          %x = alg.in "x" : i8
          "alg.out"() : () -> ()
          "alg.out"(%x, %x, %x) : (i8, i8, i8) -> ()
          alg.stop
        }"#;
    let module = ir.parse(text).unwrap().into();
    patterns.add(drop_terminator).add(swap_terminator).add(drop_empty).add(one_by_one);
    apply(ir, module, &patterns);
    let ops =
        module.descendants(ir).skip(3).map(|op| (op.name(ir).as_str(), op.operands(ir).len()));
    assert_eq!(
        Vec::from_iter(ops),
        [("alg.out", 1), ("alg.out", 1), ("alg.out", 1), ("alg.abort", 0)]
    );
}

rules! {
    merge_terms: AddOp(AddOp(x, const a), const b) => AddOp(x, const a + b);
}

/// The location of the sum `x + 1 + 1 + ...`, whose ops are on the lines 1, 2, ...
fn location_of_chain(length: u32) -> String {
    let ctx = Context::new();
    let (ir, mut patterns) = (&mut Ir::new(&ctx), Patterns::new());
    let module = sketch(ir, |s @ &mut Sketch { x, .. }| {
        let one = s.constant("1 : i32");
        let add = |sum, line| {
            s.b.use_location(Location::file(StringAttr::get(&ctx, "f"), line, 0));
            s.op("add", &[sum, one])
        };
        vec![(1..=length).fold(x, add)]
    });
    apply(ir, module, patterns.add(merge_terms));
    let sum = last_op(ir, module).operand(ir, 0);
    assert_eq!(crate::formula(ir, sum), format!("add(x, {length})"));
    sum.location(ir).to_string()
}

#[test]
fn new_ops_have_the_fused_location_of_the_matched_ones() {
    assert_eq!(location_of_chain(3), r#"loc(fused["f":3:0, "f":2:0, "f":1:0])"#);
    let places: Vec<_> = (85..=100).rev().map(|line| format!("\"f\":{line}:0")).collect();
    assert_eq!(location_of_chain(100), format!("loc(fused[{}])", places.join(", ")));
}
