//! Each op on numbers, at the edges of each type.
// The tables of expected results spell out the types of their functions.
#![allow(clippy::type_complexity)]

use crate::evaluate::Outcome::{self, Bits, Poison, Undefined};
use crate::evaluate::{Program, mask, signed};
use crate::{compile_with, with_module};
use dialekt::prelude::*;
use dialekt_dialects::native::Jit;
use std::fmt::Write;

const INTEGERS: [&str; 8] = ["i1", "i8", "i13", "i32", "i48", "i64", "i65", "i128"];
const FLOATS: [&str; 4] = ["f16", "bf16", "f32", "f64"];

fn format(ty: &str) -> Option<FloatFormat> {
    let formats = [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64];
    FLOATS.iter().position(|&name| name == ty).map(|index| formats[index])
}

fn width(ty: &str) -> u32 {
    ty.trim_start_matches(char::is_alphabetic).parse().unwrap()
}

fn float(ty: &str, bits: u128) -> Float {
    Float::from_bits(format(ty).unwrap(), bits)
}

fn rounded(ty: &str, value: f64) -> Outcome {
    Bits(Float::from_f64(format(ty).unwrap(), value).unwrap().bits())
}

fn edges(ty: &str) -> Vec<u128> {
    let (width, top) = (width(ty), 1 << (width(ty) - 1));
    let mut edges = if let Some(format) = format(ty) {
        // Some lie halfway between two numbers of a narrower type, or just beside that.
        let numbers = [
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            3.0,
            0.1,
            0.49999999999999994,
            127.0,
            2049.0,
            257.000000001,
            65519.99,
            65520.0,
            2f64.powi(-25),
            3.1e-8,
            1e-40,
            2f64.powi(31),
            2f64.powi(63),
            1e25,
            f64::INFINITY,
            f64::NAN,
        ];
        let numbers = numbers.map(|number| Float::from_f64(format, number).unwrap().bits());
        let positive =
            numbers.into_iter().chain([1, Float::largest(format, false).unwrap().bits()]);
        positive.flat_map(|bits| [bits, bits | top]).collect()
    } else {
        let beside_a_tie = (top >> 1) + (top >> 9) + 1;
        let mixed = 0x0123_4567_89AB_CDEF_F0E1_D2C3_B4A5_9687;
        let numbers = [
            0,
            1,
            2,
            3,
            7,
            (width - 1).into(),
            top - 1,
            top,
            1 << (width / 2),
            beside_a_tie,
            mixed,
        ];
        Vec::from_iter(
            numbers.iter().flat_map(|&it| [it, it.wrapping_neg()]).map(|it| it & mask(width)),
        )
    };
    edges.sort();
    edges.dedup();
    edges
}

type Oracle = Box<dyn Fn([u128; 3]) -> Outcome>;

/// Ops that compute `%r` from `%a`, `%b` and `%c`.
struct Case {
    ops: String,
    inputs: Vec<&'static str>,
    result: &'static str,
    /// Without one, the evaluator of `arith` says what is right.
    oracle: Option<Oracle>,
    /// By how many last places a float may be off.
    tolerance: u128,
}

impl Case {
    fn expect(&mut self, oracle: impl Fn([u128; 3]) -> Outcome + 'static) -> &mut Self {
        self.oracle = Some(Box::new(oracle));
        self
    }

    /// A function that takes and gives the bits of every value as `i128`.
    fn write(&self, text: &mut String, index: usize) {
        let cast = |text: &mut String, value: &str, op: &str, from: &str, to: &str| {
            // An op that changes nothing stands in for a cast to the same type.
            match from == to {
                true => writeln!(text, "arith.ori {value}, {value} : {to}").unwrap(),
                false => writeln!(text, "arith.{op} {value} : {from} to {to}").unwrap(),
            }
        };
        writeln!(text, "func.func @f{index}(%in_a: i128, %in_b: i128, %in_c: i128) -> i128 {{")
            .unwrap();
        for (name, ty) in ["a", "b", "c"].iter().zip(&self.inputs) {
            let bits = format!("i{}", width(ty));
            write!(text, "%bits_{name} = ").unwrap();
            cast(text, &format!("%in_{name}"), "trunci", "i128", &bits);
            writeln!(text, "%{name} = arith.bitcast %bits_{name} : {bits} to {ty}").unwrap();
        }
        let (ops, result, bits) = (&self.ops, self.result, format!("i{}", width(self.result)));
        write!(text, "{ops}\n%bits = arith.bitcast %r : {result} to {bits}\n%out = ").unwrap();
        cast(text, "%bits", "extui", &bits, "i128");
        text.push_str("return %out : i128\n}\n");
    }

    fn accepts(&self, expected: u128, found: u128) -> bool {
        let is_nan = |bits| format(self.result).is_some() && float(self.result, bits).is_nan();
        expected.abs_diff(found) <= self.tolerance || is_nan(expected) && is_nan(found)
    }
}

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    fn add(&mut self, ops: String, inputs: &[&'static str], result: &'static str) -> &mut Case {
        self.0.push(Case { ops, inputs: inputs.into(), result, oracle: None, tolerance: 0 });
        self.0.last_mut().unwrap()
    }

    /// An op whose operands and result are of one type.
    fn uniform(&mut self, name: &str, arity: usize, ty: &'static str) -> &mut Case {
        let operands = ["%a", "%b", "%c"][..arity].join(", ");
        self.add(format!("%r = {name} {operands} : {ty}"), &vec![ty; arity], ty)
    }

    fn intrinsic(
        &mut self,
        name: &str,
        inputs: &[&'static str],
        result: &'static str,
    ) -> &mut Case {
        let (operands, types) = (["%a", "%b", "%c"][..inputs.len()].join(", "), inputs.join(", "));
        self.add(
            format!("%r = \"llvm.intr.{name}\"({operands}) : ({types}) -> {result}"),
            inputs,
            result,
        )
    }

    fn check(self) {
        let mut text = String::new();
        self.0.iter().enumerate().for_each(|(index, case)| case.write(&mut text, index));
        let programs: Vec<_> = with_module(&text, |ir, module| {
            let functions = module.children(ir).zip(&self.0);
            functions.map(|(op, case)| case.oracle.is_none().then(|| Program::of(ir, op))).collect()
        });
        let (compiled, mut faults) = (compile_with(&Jit::new(), &text), Vec::new());
        for (index, (case, program)) in self.0.iter().zip(programs).enumerate() {
            let function = compiled.function::<fn(u128, u128, u128) -> u128>(&format!("f{index}"));
            let function = function.unwrap();
            let [a, b, c] = [0, 1, 2].map(|at| case.inputs.get(at).map_or(vec![0], |ty| edges(ty)));
            let pairs = a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b)));
            let triples = pairs.flat_map(|(a, b)| c.iter().map(move |&c| [a, b, c]));
            let mut compared = 0;
            for inputs in triples.step_by(if case.inputs.len() == 3 { 17 } else { 1 }) {
                let expected = match (&case.oracle, &program) {
                    (Some(oracle), _) => oracle(inputs),
                    (_, program) => {
                        program.as_ref().unwrap().run(&inputs.map(Bits)).next().unwrap()
                    }
                };
                if expected == Undefined {
                    continue;
                }
                // Poison may be anything, but computing it must not trap.
                let found = unsafe { function.call(inputs[0], inputs[1], inputs[2]) };
                let Bits(expected) = expected else { continue };
                compared += 1;
                if !case.accepts(expected, found) {
                    faults
                        .push(format!("{} on {inputs:x?}: {found:x}, not {expected:x}", case.ops));
                    break;
                }
            }
            assert!(compared > 0, "{} is never defined", case.ops);
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
fn arith_on_integers() {
    let mut cases = Cases::default();
    for ty in INTEGERS {
        let names = "addi subi muli divui divsi ceildivui ceildivsi floordivsi remui remsi andi ori \
                     xori shli shrui shrsi maxsi maxui minsi minui";
        names.split(' ').for_each(|name| _ = cases.uniform(&format!("arith.{name}"), 2, ty));
        for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split(' ') {
            cases.add(format!("%r = arith.cmpi {predicate}, %a, %b : {ty}"), &[ty; 2], "i1");
        }
        for name in ["mulsi_extended", "mului_extended"] {
            cases.add(format!("%r, %high = arith.{name} %a, %b : {ty}"), &[ty; 2], ty);
            cases.add(format!("%low, %r = arith.{name} %a, %b : {ty}"), &[ty; 2], ty);
        }
        cases.add(format!("%sum, %r = arith.addui_extended %a, %b : {ty}, i1"), &[ty; 2], "i1");
        cases.add(format!("%r = arith.select %a, %b, %c : {ty}"), &["i1", ty, ty], ty);
        for other in INTEGERS.into_iter().filter(|other| width(other) > width(ty)) {
            cases.add(format!("%r = arith.extsi %a : {ty} to {other}"), &[ty], other);
            cases.add(format!("%r = arith.extui %a : {ty} to {other}"), &[ty], other);
            cases.add(format!("%r = arith.trunci %a : {other} to {ty}"), &[other], ty);
        }
        for name in ["index_cast", "index_castui"] {
            let there = format!("%index = arith.{name} %a : {ty} to index");
            cases.add(format!("{there}\n%r = arith.{name} %index : index to i65"), &[ty], "i65");
        }
    }
    cases.check();
}

#[test]
fn arith_on_floats() {
    let mut cases = Cases::default();
    for ty in FLOATS {
        let binary: [(_, fn(Float, Float) -> Option<Float>); 9] = [
            ("addf", Float::checked_add),
            ("subf", Float::checked_sub),
            ("mulf", Float::checked_mul),
            ("divf", Float::checked_div),
            ("remf", Float::checked_rem),
            ("maximumf", |a, b| Some(a.maximum(b))),
            ("minimumf", |a, b| Some(a.minimum(b))),
            // Either of two zeros will do.
            ("maxnumf", |a, b| (!a.is_zero() || !b.is_zero()).then(|| a.maxnum(b))),
            ("minnumf", |a, b| (!a.is_zero() || !b.is_zero()).then(|| a.minnum(b))),
        ];
        for (name, compute) in binary {
            cases.uniform(&format!("arith.{name}"), 2, ty).expect(move |[a, b, _]| {
                compute(float(ty, a), float(ty, b)).map_or(Poison, |result| Bits(result.bits()))
            });
        }
        cases.uniform("arith.negf", 1, ty).expect(move |[a, ..]| Bits(a ^ 1 << (width(ty) - 1)));
        for predicate in
            "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ')
        {
            cases.add(format!("%r = arith.cmpf {predicate}, %a, %b : {ty}"), &[ty; 2], "i1");
        }
        for other in FLOATS.into_iter().filter(|other| width(other) > width(ty)) {
            cases.add(format!("%r = arith.extf %a : {ty} to {other}"), &[ty], other);
            cases.add(format!("%r = arith.truncf %a : {other} to {ty}"), &[other], ty);
        }
        for integer in INTEGERS {
            cases.add(format!("%r = arith.sitofp %a : {integer} to {ty}"), &[integer], ty);
            cases.add(format!("%r = arith.uitofp %a : {integer} to {ty}"), &[integer], ty);
            let casts: [(_, fn(Float, u32) -> Option<ApInt>); 2] =
                [("fptosi", Float::to_signed), ("fptoui", Float::to_unsigned)];
            for (name, cast) in casts {
                let case =
                    cases.add(format!("%r = arith.{name} %a : {ty} to {integer}"), &[ty], integer);
                case.expect(move |[a, ..]| {
                    cast(float(ty, a), width(integer))
                        .map_or(Poison, |it| Bits(it.to_u128().unwrap()))
                });
            }
        }
    }
    cases.check();
}

#[test]
fn math_on_integers() {
    let mut cases = Cases::default();
    for (ty, w) in INTEGERS.map(|ty| (ty, width(ty))) {
        let unary: [(_, fn(u128, u32) -> u128); 4] = [
            ("absi", |a, w| signed(a, w).unsigned_abs()),
            ("ctlz", |a, w| (a.leading_zeros() - (128 - w)).into()),
            ("cttz", |a, w| a.trailing_zeros().min(w).into()),
            ("ctpop", |a, _| a.count_ones().into()),
        ];
        for (name, compute) in unary {
            cases
                .uniform(&format!("math.{name}"), 1, ty)
                .expect(move |[a, ..]| Bits(compute(a, w)));
        }
        cases.uniform("math.ipowi", 2, ty).expect(move |[a, b, _]| {
            match (signed(a, w), signed(b, w)) {
                (0, ..0) => Undefined,
                (base @ (1 | -1), power) => Bits(base.pow(power as u32 & 1) as u128 & mask(w)),
                (_, ..0) => Bits(0),
                (_, power) => {
                    u32::try_from(power).map_or(Poison, |it| Bits(a.wrapping_pow(it) & mask(w)))
                }
            }
        });
    }
    cases.check();
}

mod libm {
    unsafe extern "C" {
        pub safe fn asinh(x: f64) -> f64;
        pub safe fn acosh(x: f64) -> f64;
        pub safe fn atanh(x: f64) -> f64;
        pub safe fn erf(x: f64) -> f64;
        pub safe fn erfc(x: f64) -> f64;
    }
}

#[test]
fn math_on_floats() {
    type Unary = (&'static str, fn(f64) -> f64);
    let exact: [Unary; 7] = [
        ("absf", f64::abs),
        ("ceil", f64::ceil),
        ("floor", f64::floor),
        ("trunc", f64::trunc),
        ("round", f64::round),
        ("roundeven", f64::round_ties_even),
        ("sqrt", f64::sqrt),
    ];
    let inexact: [Unary; 23] = [
        ("rsqrt", |x| 1.0 / x.sqrt()),
        ("cbrt", f64::cbrt),
        ("exp", f64::exp),
        ("exp2", f64::exp2),
        ("expm1", f64::exp_m1),
        ("log", f64::ln),
        ("log2", f64::log2),
        ("log10", f64::log10),
        ("log1p", f64::ln_1p),
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("asin", f64::asin),
        ("acos", f64::acos),
        ("atan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
        ("asinh", |x| libm::asinh(x)),
        ("acosh", |x| libm::acosh(x)),
        ("atanh", |x| libm::atanh(x)),
        ("erf", |x| libm::erf(x)),
        ("erfc", |x| libm::erfc(x)),
    ];
    let mut cases = Cases::default();
    for ty in FLOATS {
        let mut add = |ops: String, arity, tolerance, compute: Box<dyn Fn([f64; 3]) -> f64>| {
            let case = cases.add(ops, &vec![ty; arity], ty);
            case.expect(move |it| rounded(ty, compute(it.map(|bits| float(ty, bits).to_f64()))));
            case.tolerance = tolerance;
        };
        for (functions, tolerance) in [(&exact[..], 0), (&inexact, 4)] {
            for &(name, compute) in functions {
                add(
                    format!("%r = math.{name} %a : {ty}"),
                    1,
                    tolerance,
                    Box::new(move |it| compute(it[0])),
                );
            }
        }
        add(format!("%r, %cos = math.sincos %a : {ty}"), 1, 4, Box::new(|it| it[0].sin()));
        add(format!("%sin, %r = math.sincos %a : {ty}"), 1, 4, Box::new(|it| it[0].cos()));
        add(format!("%r = math.powf %a, %b : {ty}"), 2, 4, Box::new(|it| it[0].powf(it[1])));
        add(format!("%r = math.atan2 %a, %b : {ty}"), 2, 4, Box::new(|it| it[0].atan2(it[1])));

        let sign = 1 << (width(ty) - 1);
        cases.uniform("math.copysign", 2, ty).expect(move |[a, b, _]| Bits(a & !sign | b & sign));
        let case = cases.uniform("math.fma", 3, ty).expect(move |inputs| {
            let [a, b, c] = inputs.map(|bits| float(ty, bits).to_f64());
            rounded(ty, a.mul_add(b, c))
        });
        // The oracle rounds twice, but for `f64`.
        case.tolerance = (ty != "f64").into();
        let case = cases.add(format!("%r = math.clampf %a to [%b, %c] : {ty}"), &[ty; 3], ty);
        case.expect(move |inputs| match inputs.map(|bits| float(ty, bits).to_f64()) {
            [a, low, high] if low < high && a != 0.0 => rounded(ty, a.clamp(low, high)),
            _ => Poison,
        });
        let case = cases.add(format!("%r = math.fpowi %a, %b : {ty}, i8"), &[ty, "i8"], ty);
        case.expect(move |[a, b, _]| match float(ty, a).to_f64() {
            base if signed(b, 8).unsigned_abs() <= 3 && (1e-3..1e3).contains(&base.abs()) => {
                rounded(ty, base.powi(signed(b, 8) as i32))
            }
            _ => Poison,
        });
        case.tolerance = 4;
        let classes: [(_, fn(Float) -> bool); 4] = [
            ("isfinite", Float::is_finite),
            ("isinf", Float::is_infinite),
            ("isnan", Float::is_nan),
            ("isnormal", |a| a.is_finite() && !a.is_zero() && !a.is_subnormal()),
        ];
        for (name, test) in classes {
            let case = cases.add(format!("%r = math.{name} %a : {ty}"), &[ty], "i1");
            case.expect(move |[a, ..]| Bits(test(float(ty, a)).into()));
        }
    }
    // 1.0625 squared is a tie between two numbers, which the least number decides.
    let tie = "%x = arith.constant 1.0625 : bf16\n%y = arith.constant 0x0001 : bf16
               %r = math.fma %x, %x, %y : bf16";
    cases.add(tie.into(), &[], "bf16").expect(|_| rounded("bf16", 1.1328125));
    cases.check();
}

#[test]
fn intrinsics_on_integers() {
    type Step = fn(&ApInt, &ApInt) -> (ApInt, bool);
    let steps: [(_, Step); 6] = [
        ("sadd", ApInt::overflowing_sadd),
        ("uadd", ApInt::overflowing_uadd),
        ("ssub", ApInt::overflowing_ssub),
        ("usub", ApInt::overflowing_usub),
        ("smul", ApInt::overflowing_smul),
        ("umul", ApInt::overflowing_umul),
    ];
    let mut cases = Cases::default();
    for (ty, w) in INTEGERS.map(|ty| (ty, width(ty))) {
        let signed_limit = move |a| (mask(w) >> 1) + u128::from(signed(a, w) < 0);
        for (name, step) in steps {
            let step = move |a, b| step(&ApInt::from_u128(w, a), &ApInt::from_u128(w, b));
            let pair = format!("!llvm.struct<({ty}, i1)>");
            let ops = format!(
                "%pair = \"llvm.intr.{name}.with.overflow\"(%a, %b) : ({ty}, {ty}) -> {pair}
                 %r = llvm.extractvalue %pair[1] : {pair}"
            );
            cases.add(ops, &[ty; 2], "i1").expect(move |[a, b, _]| Bits(step(a, b).1.into()));
            if !name.ends_with("mul") {
                cases.intrinsic(&format!("{name}.sat"), &[ty; 2], ty).expect(move |[a, b, _]| {
                    Bits(match (step(a, b), name) {
                        ((result, false), _) => result.to_u128().unwrap(),
                        (_, "uadd") => mask(w),
                        (_, "usub") => 0,
                        _ => signed_limit(a),
                    })
                });
            }
        }
        cases.intrinsic("ushl.sat", &[ty; 2], ty).expect(move |[a, b, _]| match b < w.into() {
            true => Bits(if a <= mask(w) >> b { a << b } else { mask(w) }),
            false => Poison,
        });
        cases.intrinsic("sshl.sat", &[ty; 2], ty).expect(move |[a, b, _]| match b < w.into() {
            true if signed(a << b, w) >> b == signed(a, w) => Bits(a << b & mask(w)),
            true => Bits(signed_limit(a)),
            false => Poison,
        });
        let window = move |high: u128, low: u128, up: u32| {
            Bits((high.unbounded_shl(up) | low.unbounded_shr(w - up)) & mask(w))
        };
        let amount = move |bits: u128| (bits % u128::from(w)) as u32;
        cases.intrinsic("fshl", &[ty; 3], ty).expect(move |[a, b, c]| window(a, b, amount(c)));
        cases.intrinsic("fshr", &[ty; 3], ty).expect(move |[a, b, c]| window(a, b, w - amount(c)));
        cases
            .intrinsic("bitreverse", &[ty], ty)
            .expect(move |[a, ..]| Bits(a.reverse_bits() >> (128 - w)));
        if w.is_multiple_of(16) {
            cases
                .intrinsic("bswap", &[ty], ty)
                .expect(move |[a, ..]| Bits(a.swap_bytes() >> (128 - w)));
        }
        let order = |order: std::cmp::Ordering| Bits(order as u128 & mask(13));
        cases.intrinsic("ucmp", &[ty; 2], "i13").expect(move |[a, b, _]| order(a.cmp(&b)));
        let case = cases.intrinsic("scmp", &[ty; 2], "i13");
        case.expect(move |[a, b, _]| order(signed(a, w).cmp(&signed(b, w))));
    }
    cases.check();
}

#[test]
fn intrinsics_on_floats() {
    let mut cases = Cases::default();
    for ty in FLOATS {
        let value = move |bits| float(ty, bits).to_f64();
        for class in 0..10 {
            let ops = format!(
                "%r = \"llvm.intr.is.fpclass\"(%a) <{{bit = {} : i32}}> : ({ty}) -> i1",
                1 << class
            );
            cases.add(ops, &[ty], "i1").expect(move |[a, ..]| {
                let a = float(ty, a);
                let size =
                    [a.is_zero(), a.is_subnormal(), a.is_finite(), true].iter().position(|&it| it);
                let found = match size.unwrap() {
                    _ if a.is_nan() => usize::from(!a.is_signaling()),
                    size if a.is_negative() => 5 - size,
                    size => 6 + size,
                };
                Bits((found == class).into())
            });
        }
        for (name, round) in [("lround", f64::round as fn(_) -> _), ("lrint", f64::round_ties_even)]
        {
            cases.intrinsic(name, &[ty], "i32").expect(move |[a, ..]| match round(value(a)) {
                whole if whole.abs() < 2e9 => Bits(whole as i32 as u128 & mask(32)),
                _ => Poison,
            });
        }
        for exponent in ["i13", "i64"] {
            let power = move |bits| signed(bits, width(exponent));
            cases.intrinsic("ldexp", &[ty, exponent], ty).expect(move |[a, b, _]| match power(b) {
                small @ -20..20 => rounded(ty, value(a) * 2f64.powi(small as i32)),
                4000.. if value(a).is_normal() => rounded(ty, value(a) * f64::INFINITY),
                _ => Poison,
            });
            cases.intrinsic("powi", &[ty, exponent], ty).expect(move |[a, b, _]| match value(a) {
                -1.0 => rounded(ty, if b & 1 == 0 { 1.0 } else { -1.0 }),
                0.5 if power(b).unsigned_abs() < 20 => rounded(ty, 0.5f64.powi(power(b) as i32)),
                _ => Poison,
            });
        }
        let pair = format!("!llvm.struct<({ty}, i32)>");
        let ops = format!(
            "%pair = llvm.intr.frexp(%a) : ({ty}) -> {pair}\n%r = llvm.extractvalue %pair[1] : {pair}"
        );
        cases.add(ops, &[ty], "i32").expect(move |[a, ..]| match value(a) {
            a if a.is_normal() => {
                Bits((u128::from(a.abs().to_bits()) >> 52).wrapping_sub(1022) & mask(32))
            }
            _ => Poison,
        });
    }
    cases.check();
}
