//! What a fold gives is what Rust's own numbers compute.

use dialekt::prelude::*;
use proptest::prelude::*;

/// What the op folds to, given constants of one type. A test of a float gives an `i1`.
fn fold<'c>(ir: &mut Ir<'c>, name: &str, operands: &[TypedAttr<'c>]) -> Option<Attribute<'c>> {
    let (ctx, b) = (ir.context(), &mut ir.builder(InsertPoint::Detached));
    let mut state = OpState::new(OpName::get(ctx, &format!("math.{name}")));
    let constant = |&value| dialekt_dialects::arith::ConstantOp::build(b, value).result(b);
    state.operands.extend(operands.iter().map(constant));
    state.types.push(if name.starts_with("is") { I1::build(ctx) } else { operands[0].ty() });
    let op = b.insert(&state);
    let result = b.folded(op)[0];
    result.constant(b)
}

fn fold_floats<'c>(ir: &mut Ir<'c>, name: &str, operands: &[Float]) -> Option<Attribute<'c>> {
    let operands: Vec<_> =
        operands.iter().map(|&it| FloatAttr::get(ir.context(), it).into()).collect();
    fold(ir, name, &operands)
}

fn assert_same(name: &str, operand: Float, folded: Attribute<'_>, expected: f64) {
    let found = folded.cast::<FloatAttr>().as_f64();
    let is_unsigned_zero = found == expected && !operand.format().has_negative_zero();
    assert!(
        found.to_bits() == expected.to_bits()
            || found.is_nan() && expected.is_nan()
            || is_unsigned_zero,
        "{name} of {} in {} is {expected}, not {found}",
        operand.to_f64(),
        operand.format()
    );
}

type Function = (&'static str, fn(f64) -> f64);

const FOR_ANY_FORMAT: [Function; 4] = [
    ("absf", f64::abs),
    ("ceil", f64::ceil),
    ("floor", f64::floor),
    ("roundeven", f64::round_ties_even),
];

#[test]
fn every_small_float_is_rounded_rightly() {
    let ctx = crate::context();
    let ir = &mut Ir::new(&ctx);
    for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 16) {
        let step = if format.width() == 16 { 64 } else { 1 };
        for x in (0..1 << format.width()).step_by(step).map(|bits| Float::from_bits(format, bits)) {
            for (name, function) in FOR_ANY_FORMAT {
                let expected = function(x.to_f64());
                match fold_floats(ir, name, &[x]) {
                    Some(folded) => assert_same(name, x, folded, expected),
                    None => assert_ne!(
                        Float::from_f64(format, expected).map(Float::to_f64),
                        Some(expected)
                    ),
                }
            }
        }
    }
}

fn float() -> impl Strategy<Value = f64> {
    let quarters = (-40..40).prop_map(|quarters| f64::from(quarters) / 4.0);
    let near_integral =
        (20..55, -3..3).prop_map(|(bits, halves)| (1_u64 << bits) as f64 + f64::from(halves) / 2.0);
    prop_oneof![quarters, near_integral, -1e6..1e6, proptest::num::f64::ANY]
}

/// `root` is the square root of `a`, in its format.
fn check_float(ir: &mut Ir<'_>, a: Float, sign: Float, root: f64) {
    let (x, in_c): (_, [Function; 2]) =
        (a.to_f64(), [("round", f64::round), ("trunc", f64::trunc)]);
    for (name, function) in FOR_ANY_FORMAT.into_iter().chain(in_c) {
        assert_same(name, a, fold_floats(ir, name, &[a]).unwrap(), function(x));
    }
    let signed = fold_floats(ir, "copysign", &[a, sign]).unwrap();
    assert_same("copysign", a, signed, x.copysign(sign.to_f64()));
    match fold_floats(ir, "sqrt", &[a]) {
        Some(folded) => assert_same("sqrt", a, folded, root),
        None => assert!(a.is_negative()),
    }
}

fn check_class(ir: &mut Ir<'_>, x: f64) {
    let tests = [
        ("isnan", x.is_nan()),
        ("isinf", x.is_infinite()),
        ("isfinite", x.is_finite()),
        ("isnormal", x.is_normal()),
    ];
    for (name, holds) in tests {
        let expected = BoolAttr::get(ir.context(), holds).into();
        assert_eq!(fold_floats(ir, name, &[x.into()]), Some(expected), "{name} {x}");
    }
}

#[test]
fn floats_fold_to_their_values() {
    let ctx = crate::context();
    proptest!(crate::seeded(1000), |(x in float(), sign in float())| {
        let (ir, single) = (&mut Ir::new(&ctx), x as f32);
        check_float(ir, x.into(), sign.into(), x.sqrt());
        check_float(ir, single.into(), (sign as f32).into(), single.sqrt().into());
        check_class(ir, x);
    });
}

#[test]
fn other_functions_fold_only_at_exact_points() {
    let ctx = crate::context();
    let ir = &mut Ir::new(&ctx);
    let points = [0.0, -0.0, 1.0, -1.0, 0.125, 3.0, 8.0, 1000.0, -200.0, f64::INFINITY, f64::NAN];
    let at_zero = |value: f64| vec![(0.0, value), (-0.0, if value == 0.0 { -0.0 } else { value })];
    let cases = [
        ("sin tan asin atan sinh tanh asinh atanh erf expm1 log1p", at_zero(0.0)),
        ("cos cosh exp erfc", at_zero(1.0)),
        ("log acos acosh", vec![(1.0, 0.0)]),
        ("exp2", [at_zero(1.0), vec![(1.0, 2.0), (-1.0, 0.5), (3.0, 8.0), (8.0, 256.0)]].concat()),
        ("log2", vec![(1.0, 0.0), (0.125, -3.0), (8.0, 3.0)]),
        ("log10", vec![(1.0, 0.0), (1000.0, 3.0)]),
    ];
    for (names, expected) in cases {
        for name in names.split(' ') {
            let value = |x: f64| {
                Some((x, fold_floats(ir, name, &[(x as f32).into()])?.cast::<FloatAttr>().as_f64()))
            };
            let folded: Vec<_> = points.into_iter().filter_map(value).collect();
            assert_eq!(format!("{folded:?}"), format!("{expected:?}"), "{name}");
        }
    }
    let mut power = |x: f32, y: f32| {
        Some(fold_floats(ir, "powf", &[x.into(), y.into()])?.cast::<FloatAttr>().as_f64())
    };
    assert_eq!(
        [power(-3.0, 3.0), power(0.3, 0.0), power(1.0, 0.3)],
        [Some(-27.0), Some(1.0), Some(1.0)]
    );
    assert_eq!([power(3.0, 16.0), power(2.0, 0.5), power(-0.0, 3.0)], [None; 3]);
}

#[test]
fn integers_fold_to_their_values() {
    let ctx = crate::context();
    let ir = &mut Ir::new(&ctx);
    let byte = |value: i8| IntegerAttr::get(I8::build(&ctx), value.into());
    for x in i8::MIN..=i8::MAX {
        let counts =
            [("ctlz", x.leading_zeros()), ("cttz", x.trailing_zeros()), ("ctpop", x.count_ones())];
        for (name, value) in
            counts.map(|(name, n)| (name, n as i8)).into_iter().chain([("absi", x.wrapping_abs())])
        {
            assert_eq!(fold(ir, name, &[byte(x).into()]), Some(byte(value).into()), "{name} {x}");
        }
        for y in [i8::MIN, -3, -2, -1, 0, 1, 2, 5, i8::MAX] {
            let power = x.wrapping_pow(y.unsigned_abs().into());
            let expected = match x {
                _ if y >= 0 => Some(power),
                0 => None,
                _ => Some(if x.unsigned_abs() == 1 { power } else { 0 }),
            };
            let folded = fold(ir, "ipowi", &[byte(x).into(), byte(y).into()]);
            assert_eq!(folded, expected.map(|value| byte(value).into()), "{x} ^ {y}");
        }
    }
}
