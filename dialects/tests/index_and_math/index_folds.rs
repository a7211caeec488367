//! Canonicalizing keeps the results of a function, on a 32-bit and on a 64-bit target.

use dialekt::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::HashMap;

const BINARY: [&str; 20] = [
    "add",
    "sub",
    "mul",
    "divs",
    "divu",
    "ceildivs",
    "ceildivu",
    "floordivs",
    "rems",
    "remu",
    "maxs",
    "maxu",
    "mins",
    "minu",
    "shl",
    "shrs",
    "shru",
    "and",
    "or",
    "xor",
];
const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const EDGES: [i64; 16] = [
    0,
    1,
    -1,
    2,
    -7,
    31,
    32,
    64,
    i32::MAX as i64,
    i32::MIN as i64,
    1 << 31,
    (1 << 32) - 1,
    1 << 32,
    (1 << 32) + 5,
    i64::MAX,
    i64::MIN,
];

fn unsigned(bits: i128, width: u32) -> i128 {
    bits & ((1 << width) - 1)
}

fn signed(bits: i128, width: u32) -> i128 {
    bits << (128 - width) >> (128 - width)
}

/// Nothing, for poison or undefined behaviour.
fn compute(name: &str, a: i128, b: i128, width: u32) -> Option<i128> {
    let read = if name.ends_with('s') || name.starts_with("cmp s") { signed } else { unsigned };
    let (a, b) = (read(a, width), read(b, width));
    let overflows = name.contains("div") && b == -1 && a == -(1 << (width - 1));
    let divides = name.contains("div") || name.contains("rem");
    if divides && b == 0 || overflows || name.starts_with("sh") && !(0..width.into()).contains(&b) {
        return None;
    }
    let floor = |a: i128, b: i128| (a * b.signum()).div_euclid(b.abs());
    Some(match name.trim_start_matches("cmp ") {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a.wrapping_mul(b),
        "divs" | "divu" => a / b,
        "ceildivs" | "ceildivu" => -floor(-a, b),
        "floordivs" => floor(a, b),
        "rems" | "remu" => a % b,
        "maxs" | "maxu" => a.max(b),
        "mins" | "minu" => a.min(b),
        "shl" => a << b,
        "shrs" | "shru" => a >> b,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "eq" => (a == b).into(),
        "ne" => (a != b).into(),
        "slt" | "ult" => (a < b).into(),
        "sle" | "ule" => (a <= b).into(),
        "sgt" | "ugt" => (a > b).into(),
        "sge" | "uge" => (a >= b).into(),
        _ => panic!("`{name}` cannot be evaluated"),
    })
}

/// What a function returns where `index` has this width.
fn run(ir: &Ir<'_>, function: Op, arguments: [i64; 2], width: u32) -> Option<i128> {
    let width_of = |value: Value| value.ty(ir).int_or_float_width().unwrap_or(width);
    let body = function.region(ir, 0).entry(ir).unwrap();
    let mut values: HashMap<_, _> = body.arguments(ir).zip(arguments.map(i128::from)).collect();
    for op in body.ops(ir) {
        let operand = |index| values[&op.operand(ir, index)];
        let result = match op.name(ir).as_str().split_once('.').unwrap().1 {
            "return" => return Some(unsigned(operand(0), width_of(op.operand(ir, 0)))),
            "constant" | "bool.constant" => {
                op.attr::<IntegerAttr>(ir, "value")?.value().to_i128()?
            }
            "casts" => signed(operand(0), width_of(op.operand(ir, 0))),
            "castu" => unsigned(operand(0), width_of(op.operand(ir, 0))),
            "cmp" => {
                let predicate = op.cast::<dialekt_dialects::index::CmpOp>(ir).pred(ir);
                compute(&format!("cmp {predicate}"), operand(0), operand(1), width)?
            }
            name => compute(name, operand(0), operand(1), width)?,
        };
        values.insert(op.result(ir, 0), result);
    }
    unreachable!("a function ends in a return")
}

/// Checks a function of `%x` and `%y` that returns `%r`, and says how many ops it is left with.
fn check(ctx: &Context, body: &str, ty: &str) -> usize {
    let text =
        format!("func.func @f(%x: index, %y: index) -> {ty} {{\n{body}\nreturn %r : {ty} }}");
    let ir = &mut Ir::new(ctx);
    let [old, new] = [(); 2].map(|()| ir.parse(&*text).unwrap());
    assert!(Greedy::canonicalizer().run(ir, new).unwrap().settled);
    ir.verify(new).unwrap();
    let [old, new] = [old, new].map(|module| module.body_block(ir).last_op(ir).unwrap());
    let inputs = EDGES.iter().flat_map(|&x| [[x, x], [x, 1], [x, i64::MIN]]);
    for input in inputs.take(if body.contains("%x") { usize::MAX } else { 1 }) {
        for width in [32, 64] {
            let (before, after) = (run(ir, old, input, width), run(ir, new, input, width));
            let rewritten = new.display(ir);
            let is_kept = before.is_none() || before == after;
            assert!(
                is_kept,
                "{before:?} is {after:?} on {input:?} in {width} bits:\n{text}\n{rewritten}"
            );
        }
    }
    new.descendants(ir).count() - 2
}

fn constants(a: i64, b: i64) -> String {
    format!("%a = index.constant {a}\n%b = index.constant {b}\n")
}

#[test]
fn ops_on_constants_fold_where_both_widths_agree() {
    let ctx = crate::context();
    for (a, b) in EDGES.iter().flat_map(|&a| EDGES.map(|b| (a, b))) {
        for name in BINARY {
            let left =
                check(&ctx, &format!("{}%r = index.{name} %a, %b", constants(a, b)), "index");
            let at = |width| Some(unsigned(compute(name, a.into(), b.into(), width)?, 32));
            assert!(left == 1 || at(32).is_none() || at(32) != at(64), "{name} {a}, {b} stays");
        }
    }
}

#[test]
fn casts_fold_where_both_widths_agree() {
    let ctx = crate::context();
    for (value, cast) in EDGES.iter().flat_map(|&value| [(value, "casts"), (value, "castu")]) {
        for width in [1, 8, 32, 48, 64, 100] {
            let from = format!("%r = index.{cast} %a : index to i{width}");
            check(&ctx, &(constants(value, 0) + &from), &format!("i{width}"));
            let to = format!(
                "%a = arith.constant {} : i{width}\n%r = index.{cast} %a : i{width} to index",
                signed(value.into(), width)
            );
            assert_eq!(check(&ctx, &to, "index"), 1);
        }
    }
}

fn number() -> impl Strategy<Value = i64> {
    prop_oneof![select(&EDGES[..]), -40..40_i64, any::<i32>().prop_map(i64::from), any::<i64>()]
}

#[test]
fn pairs_of_ops_keep_their_meaning() {
    let ctx = crate::context();
    let inner =
        prop_oneof![select(&BINARY[..]), select(&["sub", "maxs", "maxu", "mins", "minu"][..])];
    let operands = select(&["%x, %a", "%a, %x", "%x, %y", "%x, %x", "%a, %b"][..]);
    let outer = (select(&PREDICATES[..]), select(&["%t, %b", "%b, %t", "%t, %t"][..]));
    let cases = (number(), prop_oneof![Just(0), number()], inner, operands, outer);
    proptest!(crate::seeded(700), |((a, b, inner, operands, (predicate, last)) in cases)| {
        let start = format!("{}%t = index.{inner} {operands}\n", constants(a, b));
        check(&ctx, &format!("{start}%r = index.{inner} {last}"), "index");
        check(&ctx, &format!("{start}%r = index.cmp {predicate}({last})"), "i1");
    });
}

#[test]
fn comparisons_that_no_value_changes_are_decided() {
    let ctx = crate::context();
    let cases = [
        ("sub %x, %x", "slt(%t, %b)", 0),
        ("sub %x, %x", "uge(%b, %t)", 0),
        ("mins %x, %a", "ugt(%t, %b)", -1),
        ("maxu %x, %a", "ult(%t, %b)", 5),
    ];
    for (inner, outer, bound) in cases {
        let body = format!("{}%t = index.{inner}\n%r = index.cmp {outer}", constants(5, bound));
        assert_eq!(check(&ctx, &body, "i1"), 1, "{body}");
    }
}
