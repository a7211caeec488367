//! Plain evaluation of arith, on Rust's own integers. It shares no logic with the folds.

use dialekt::prelude::*;
use dialekt_dialects::arith::{CmpFPredicate, CmpIPredicate, IntegerOverflowFlagsAttr};
use dialekt_dialects::func::FuncOp;
use std::collections::HashMap;

/// What a value is at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Bits(u128),
    /// Any NaN, as the result of a function.
    NaN,
    Poison,
    /// Computing it has undefined behaviour.
    Undefined,
}

use Outcome::*;

impl Outcome {
    /// Whether a correct rewrite may turn this into `other`.
    pub fn allows(self, other: Self) -> bool {
        self == other || self == Undefined || self == Poison && other != Undefined
    }
}

pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

/// Computes one result from the bits of the operands.
type Compute = Box<dyn Fn(u128, u128) -> Outcome>;

enum Step {
    Select([usize; 3]),
    Strict { operands: [usize; 2], compute: Compute, divides: bool },
    Known(Outcome),
}

/// A function of one block, ready to run.
pub struct Program {
    pub argument_widths: Vec<u32>,
    steps: Vec<Step>,
    returned: Vec<usize>,
    returned_formats: Vec<Option<FloatFormat>>,
}

impl Program {
    pub fn of(ir: &Ir<'_>, function: Op) -> Self {
        let body = function.region(ir, 0);
        let arguments = body.arguments(ir);
        let mut slots: HashMap<Value, usize> = arguments.clone().zip(0..).collect();
        let argument_widths = arguments.types().map(width).collect();
        let results = function.cast::<FuncOp>(ir).signature(ir).results();
        let returned_formats = results.iter().map(|&ty| format(ty)).collect();
        let mut program =
            Self { argument_widths, steps: Vec::new(), returned: Vec::new(), returned_formats };
        for op in body.entry(ir).unwrap().ops(ir) {
            program.returned = op.operands(ir).map(|operand| slots[&operand]).collect();
            for (index, result) in op.results(ir).enumerate() {
                program.steps.push(step(ir, op, index, &program.returned));
                slots.insert(result, slots.len());
            }
        }
        program
    }

    pub fn run(&self, arguments: &[Outcome]) -> impl Iterator<Item = Outcome> {
        let mut values = Vec::with_capacity(arguments.len() + self.steps.len());
        values.extend_from_slice(arguments);
        for step in &self.steps {
            values.push(match *step {
                Step::Known(outcome) => outcome,
                Step::Select([c, a, b]) => match (values[c], values[a], values[b]) {
                    (Undefined, ..) | (_, Undefined, _) | (.., Undefined) => Undefined,
                    (Poison, ..) => Poison,
                    (Bits(0), _, no) => no,
                    (_, yes, _) => yes,
                },
                Step::Strict { operands: [a, b], ref compute, divides } => {
                    match (values[a], values[b]) {
                        (Bits(a), Bits(b)) => compute(a, b),
                        (Undefined, _) | (_, Undefined) => Undefined,
                        (_, Poison | Bits(0)) if divides => Undefined,
                        _ => Poison,
                    }
                }
            });
        }
        // Which NaN comes out is not specified.
        let results = self.returned.iter().zip(&self.returned_formats);
        results.map(move |(&slot, &format)| match (values[slot], format) {
            (Bits(bits), Some(format)) if Float::from_bits(format, bits).is_nan() => NaN,
            (outcome, _) => outcome,
        })
    }
}

fn format(ty: Type<'_>) -> Option<FloatFormat> {
    ty.dyn_cast().map(FloatType::format)
}

fn width(ty: Type<'_>) -> u32 {
    ty.int_or_index_width().or(ty.int_or_float_width()).unwrap()
}

fn step(ir: &Ir<'_>, op: Op, result: usize, operands: &[usize]) -> Step {
    let name = op.name(ir).to_string();
    let name = name.split_once('.').unwrap().1;
    match (name, operands) {
        ("poison", _) => Step::Known(Poison),
        ("constant", _) => Step::Known(Bits(match op.attr::<FloatAttr>(ir, "value") {
            Some(float) => float.value().bits(),
            None => op.attr::<IntegerAttr>(ir, "value").unwrap().value().to_u128().unwrap(),
        })),
        ("select", &[c, a, b]) => Step::Select([c, a, b]),
        _ => Step::Strict {
            operands: [operands[0], operands[operands.len() - 1]],
            compute: float_op(ir, op, name).unwrap_or_else(|| integer_op(ir, op, name, result)),
            divides: name.contains("div") || name.contains("rem"),
        },
    }
}

fn integer_op(ir: &Ir<'_>, op: Op, name: &str, result: usize) -> Compute {
    let (w, to) = (width(op.operand(ir, 0).ty(ir)), width(op.result(ir, result).ty(ir)));
    let flags = op.attr::<IntegerOverflowFlagsAttr>(ir, "overflowFlags");
    let flags = flags.map_or(0, |flags| flags.value().bits());
    let exact = op.attr::<Attribute>(ir, "isExact").is_some();
    let s = move |bits| signed(bits, w);
    let wrap = move |bits: u128| Bits(bits & mask(to));
    // The wrapped result, given the true ones where they fit 128 bits.
    let flagged = move |bits: u128, as_signed: Option<i128>, as_unsigned: Option<u128>| {
        let bits = bits & mask(to);
        let breaks_nsw = flags & 1 != 0 && as_signed != Some(signed(bits, to));
        if breaks_nsw || flags & 2 != 0 && as_unsigned != Some(bits) { Poison } else { Bits(bits) }
    };
    let unless_lost = move |lost: bool, bits| if exact && lost { Poison } else { wrap(bits) };
    let udiv = |finish: fn(u128, u128) -> u128| -> Compute {
        Box::new(move |a, b| if b == 0 { Undefined } else { unless_lost(a % b != 0, finish(a, b)) })
    };
    // `finish` gets the truncated quotient, the remainder, and whether the signs differ.
    let sdiv = |finish: fn(i128, i128, bool) -> i128| -> Compute {
        Box::new(move |a, b| {
            if b == 0 || a == 1 << (w - 1) && s(b) == -1 {
                return Undefined;
            }
            let (a, b) = (s(a), s(b));
            unless_lost(a % b != 0, finish(a / b, a % b, (a < 0) != (b < 0)) as u128)
        })
    };
    let shift = |finish: Compute| -> Compute {
        Box::new(move |a, b| if b >= w.into() { Poison } else { finish(a, b) })
    };
    match (name, result) {
        ("addi" | "addui_extended", 0) => Box::new(move |a, b| {
            flagged(a.wrapping_add(b), s(a).checked_add(s(b)), a.checked_add(b))
        }),
        ("subi", _) => Box::new(move |a, b| {
            flagged(a.wrapping_sub(b), s(a).checked_sub(s(b)), a.checked_sub(b))
        }),
        ("muli" | "mulsi_extended" | "mului_extended", 0) => Box::new(move |a, b| {
            flagged(a.wrapping_mul(b), s(a).checked_mul(s(b)), a.checked_mul(b))
        }),
        ("addui_extended", _) => Box::new(move |a, b| Bits((a > mask(w) - b).into())),
        ("mului_extended", _) => Box::new(move |a, b| wrap(high_half(a, b, w))),
        ("mulsi_extended", _) => Box::new(move |a, b| {
            let excess = |x, other| if s(x) < 0 { other } else { 0 };
            wrap(high_half(a, b, w).wrapping_sub(excess(a, b)).wrapping_sub(excess(b, a)))
        }),
        ("divui", _) => udiv(|a, b| a / b),
        ("ceildivui", _) => udiv(u128::div_ceil),
        ("remui", _) => udiv(|a, b| a % b),
        ("divsi", _) => sdiv(|quotient, _, _| quotient),
        ("ceildivsi", _) => sdiv(|q, rest, differ| q + i128::from(rest != 0 && !differ)),
        ("floordivsi", _) => sdiv(|q, rest, differ| q - i128::from(rest != 0 && differ)),
        ("remsi", _) => Box::new(move |a, b| match b {
            0 => Undefined,
            _ => wrap(s(a).wrapping_rem(s(b)) as u128),
        }),
        ("shli", _) => shift(Box::new(move |a, b| {
            let as_signed = Some(s(a) << b).filter(|shifted| shifted >> b == s(a));
            flagged(a << b, as_signed, Some(a << b).filter(|shifted| shifted >> b == a))
        })),
        ("shrui", _) => shift(Box::new(move |a, b| unless_lost(a >> b << b != a, a >> b))),
        ("shrsi", _) => {
            shift(Box::new(move |a, b| unless_lost(a >> b << b != a, (s(a) >> b) as u128)))
        }
        ("andi", _) => Box::new(|a, b| Bits(a & b)),
        ("ori", _) => Box::new(|a, b| Bits(a | b)),
        ("xori", _) => Box::new(|a, b| Bits(a ^ b)),
        ("maxui", _) => Box::new(|a, b| Bits(a.max(b))),
        ("minui", _) => Box::new(|a, b| Bits(a.min(b))),
        ("maxsi", _) => Box::new(move |a, b| wrap(s(a).max(s(b)) as u128)),
        ("minsi", _) => Box::new(move |a, b| wrap(s(a).min(s(b)) as u128)),
        ("extui" | "index_castui" | "bitcast", _) => Box::new(move |a, _| wrap(a)),
        ("extsi" | "index_cast", _) => Box::new(move |a, _| wrap(s(a) as u128)),
        ("trunci", _) => Box::new(move |a, _| flagged(a, Some(s(a)), Some(a))),
        ("cmpi", _) => {
            let keyword = keyword_of::<CmpIPredicate>(ir, op);
            let holds = comparison(keyword);
            Box::new(move |a, b| {
                let order = if keyword.starts_with('s') { s(a).cmp(&s(b)) } else { a.cmp(&b) };
                Bits(holds(order).into())
            })
        }
        _ => panic!("`{name}` cannot be evaluated"),
    }
}

/// The unsigned product without its lowest `width` bits, by long multiplication.
fn high_half(a: u128, b: u128, width: u32) -> u128 {
    (0..width).fold(0, |high: u128, bit| {
        let (sum, carry) = high.overflowing_add(if b >> bit & 1 == 1 { a } else { 0 });
        sum >> 1 | u128::from(carry) << 127
    })
}

fn keyword_of<E: EnumValue>(ir: &Ir<'_>, op: Op) -> &'static str {
    let number = op.attr::<IntegerAttr>(ir, "predicate").unwrap().as_u64();
    E::DEF.cases.iter().find(|case| Some(case.1) == number).unwrap().0
}

fn comparison(keyword: &str) -> fn(std::cmp::Ordering) -> bool {
    match &keyword[keyword.len() - 2..] {
        _ if ["true", "ord"].contains(&keyword) => |_| true,
        _ if ["false", "uno"].contains(&keyword) => |_| false,
        "eq" => |order| order.is_eq(),
        "ne" => |order| order.is_ne(),
        "lt" => |order| order.is_lt(),
        "le" => |order| order.is_le(),
        "gt" => |order| order.is_gt(),
        _ => |order| order.is_ge(),
    }
}

/// Conversions and comparisons of floats. Single conversions are tested with the number types.
fn float_op(ir: &Ir<'_>, op: Op, name: &str) -> Option<Compute> {
    let (from, to) = (format(op.operand(ir, 0).ty(ir)), format(op.result(ir, 0).ty(ir)));
    let w = width(op.operand(ir, 0).ty(ir));
    let float = move |bits| Float::from_bits(from.unwrap(), bits);
    let outcome = |value: Option<Float>| value.map_or(Poison, |value| Bits(value.bits()));
    Some(match name {
        "uitofp" => Box::new(move |a, _| {
            outcome(Float::from_unsigned(to.unwrap(), &ApInt::from_u128(w, a)))
        }),
        "sitofp" => {
            Box::new(move |a, _| outcome(Float::from_signed(to.unwrap(), &ApInt::from_u128(w, a))))
        }
        "extf" | "truncf" => Box::new(move |a, _| {
            outcome(float(a).convert(to.unwrap(), Default::default()).map(|(value, _)| value))
        }),
        "cmpf" => {
            let keyword = keyword_of::<CmpFPredicate>(ir, op);
            let (holds, if_nan) = (comparison(keyword), keyword.starts_with(['u', 't']));
            Box::new(move |a, b| Bits(float(a).compare(float(b)).map_or(if_nan, holds).into()))
        }
        _ => return None,
    })
}
