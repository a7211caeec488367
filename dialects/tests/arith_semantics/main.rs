//! Canonicalizing arith keeps the meaning: each result stays, or refines poison or undefined behaviour.
#![cfg(all(feature = "arith", feature = "func"))]

mod api;
mod evaluate;
mod source;

use dialekt::prelude::*;
use evaluate::{Outcome, Program, mask};
use source::{Function, OVERFLOWS, Random, Tree, binary_ops, casts, width_of};

const NARROW: [&str; 4] = ["i1", "i2", "i3", "i4"];
const WIDE: [&str; 3] = ["i64", "i128", "index"];

struct Checker {
    ctx: Context,
    random: Random,
    functions: usize,
    /// How many of the functions have changed in their number of ops.
    simplified: usize,
}

impl Checker {
    fn new() -> Self {
        let ctx = Context::new();
        dialekt_dialects::load_all(&ctx);
        Self { ctx, random: Random(1), functions: 0, simplified: 0 }
    }

    /// Every value of a narrow type, or a sample of a wide one.
    fn values(&mut self, width: u32) -> Vec<u128> {
        match width {
            ..=8 => (0..=mask(width)).collect(),
            _ => (0..12).map(|_| self.random.bits(width)).collect(),
        }
    }

    /// All combinations of the values of the arguments that are used, and poison.
    fn inputs(&mut self, widths: &[u32], is_used: &[bool]) -> Vec<Vec<Outcome>> {
        let mut inputs = vec![Vec::new()];
        for (&width, &is_used) in widths.iter().zip(is_used) {
            let mut values: Vec<_> = self.values(width).into_iter().map(Outcome::Bits).collect();
            values.truncate(match width {
                _ if !is_used => 0,
                9.. if widths.len() > 1 => 5,
                _ => usize::MAX,
            });
            values.push(Outcome::Poison);
            let extended = |input: &Vec<_>, value| [input, &[value][..]].concat();
            let pairs = inputs.iter().flat_map(|input| values.iter().map(move |&it| (input, it)));
            inputs = pairs.map(|(input, value)| extended(input, value)).collect();
        }
        inputs
    }

    /// Returns the function's text after canonicalizing.
    fn check(&mut self, function: &Function) -> String {
        let text = function.text();
        let (before, after, is_used, rewritten) = {
            let mut ir = Ir::new(&self.ctx);
            let module = ir.parse(&*text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
            let function = module.descendants(&ir).nth(1).unwrap();
            let (before, size) = (Program::of(&ir, function), function.descendants(&ir).count());
            let arguments = function.region(&ir, 0).arguments(&ir);
            let is_used: Vec<bool> = arguments.map(|argument| argument.has_uses(&ir)).collect();
            let outcome = Greedy::canonicalizer().run(&mut ir, module).unwrap();
            assert!(outcome.settled, "rewriting does not settle on\n{text}");
            ir.verify(module).unwrap_or_else(|error| panic!("{error} after rewriting\n{text}"));
            self.functions += 1;
            self.simplified += usize::from(function.descendants(&ir).count() != size);
            (before, Program::of(&ir, function), is_used, function.display(&ir).to_string())
        };
        for input in self.inputs(&before.argument_widths, &is_used) {
            for (index, (old, new)) in before.run(&input).zip(after.run(&input)).enumerate() {
                assert!(
                    old.allows(new),
                    "result {index} goes from {old:?} to {new:?} on {input:?}:\n{text}\n{rewritten}"
                );
            }
        }
        rewritten
    }
}

#[test]
fn ops_on_constants_fold_to_their_values() {
    let mut checker = Checker::new();
    for ty in NARROW.into_iter().chain(WIDE) {
        for (name, flag) in binary_ops() {
            let mut f = Function::default();
            let values = checker.values(width_of(ty));
            let constants: Vec<_> = values.into_iter().map(|bits| f.int(ty, bits)).collect();
            for (lhs, rhs) in constants.iter().flat_map(|a| constants.iter().map(move |b| (a, b))) {
                let results = f.binary(&name, flag, lhs, rhs);
                f.returns(results);
            }
            let is_total = !["div", "rem", "sh"].iter().any(|part| name.contains(part));
            let rewritten = checker.check(&f);
            assert!(!is_total || !rewritten.contains(&name), "`{name}` is left in\n{rewritten}");
        }
    }
}

#[test]
fn ops_with_one_unknown_operand_keep_their_meaning() {
    let mut checker = Checker::new();
    for ty in NARROW.into_iter().chain(WIDE) {
        for (name, flag) in binary_ops() {
            let mut f = Function::default();
            let x = f.argument(ty);
            let mut others = vec![x.clone(), f.poison(ty)];
            others.extend(checker.values(width_of(ty)).into_iter().map(|bits| f.int(ty, bits)));
            for other in &others {
                let results = [f.binary(&name, flag, &x, other), f.binary(&name, flag, other, &x)];
                f.returns(results.concat());
            }
            checker.check(&f);
        }
    }
}

#[test]
fn merged_constants_keep_only_flags_that_hold() {
    let mut checker = Checker::new();
    let offsets = [("addi", false), ("subi", false), ("subi", true)];
    let mut pairs: Vec<_> = offsets.iter().flat_map(|&a| offsets.map(|b| [a, b])).collect();
    pairs.push([("muli", false); 2]);
    for ty in NARROW.into_iter().chain(["i64", "i128"]) {
        for (pair, flag) in pairs.iter().flat_map(|pair| OVERFLOWS.map(|flag| (pair, flag))) {
            let mut f = Function::default();
            let mut values = vec![f.argument(ty)];
            for &(name, is_reversed) in pair {
                let constants = checker.values(width_of(ty));
                let constants: Vec<_> = constants.into_iter().map(|it| f.int(ty, it)).collect();
                let operands = values.iter().flat_map(|x| constants.iter().map(move |c| (x, c)));
                let operands = operands.map(|(x, c)| if is_reversed { (c, x) } else { (x, c) });
                values = operands.flat_map(|(lhs, rhs)| f.binary(name, flag, lhs, rhs)).collect();
            }
            f.returns(values);
            checker.check(&f);
        }
    }
}

#[test]
fn pairs_of_ops_on_unknown_operands_keep_their_meaning() {
    let mut checker = Checker::new();
    let ops = binary_ops();
    let is_among = |names: &'static str| ops.iter().filter(move |op| names.contains(&*op.0));
    for ty in ["i1", "i3", "i4", "i64"] {
        for (inner, inner_flag) in is_among("addi subi muli andi xori") {
            let mut f = Function::default();
            let (a, b) = (f.argument(ty), f.argument(ty));
            let first = f.binary(inner, inner_flag, &a, &b).remove(0);
            for (outer, flag) in is_among("addi subi divui divsi andi xori") {
                for (lhs, rhs) in [(&first, &a), (&first, &b), (&a, &first), (&b, &first)] {
                    let results = f.binary(outer, flag, lhs, rhs);
                    f.returns(results);
                }
            }
            checker.check(&f);
        }
    }
}

#[test]
fn chains_of_casts_keep_their_meaning() {
    let mut checker = Checker::new();
    let types = [&NARROW[..], &WIDE].concat();
    for (from, between) in types.iter().flat_map(|a| types.iter().map(move |b| (a, b))) {
        let mut f = Function::default();
        let inputs = [f.argument(from), f.int(from, checker.random.bits(width_of(from)))];
        let mut middles = Vec::new();
        for (name, flag) in casts(from, between) {
            middles.extend(inputs.iter().map(|input| f.cast(name, flag, input, between)));
        }
        if from == between {
            let amounts: Vec<_> = [1, 2, 3, 63, 64].map(|bits| f.int(from, bits)).into();
            for flag in ["", "exact"] {
                middles
                    .extend(amounts.iter().flat_map(|by| f.binary("shrsi", flag, &inputs[0], by)));
            }
        }
        for (middle, to) in middles.iter().flat_map(|a| types.iter().map(move |b| (a, b))) {
            for (name, flag) in casts(between, to) {
                let result = f.cast(name, flag, middle, to);
                f.returns([result]);
            }
        }
        checker.check(&f);
    }
}

fn check_trees(types: &[&str], count: usize, seed: u64) {
    let (mut checker, mut random, ops) = (Checker::new(), Random(seed), binary_ops());
    for _ in 0..count {
        checker.check(&Tree::grow(&mut random, types, &ops));
    }
    assert!(checker.simplified * 2 > checker.functions, "most trees must meet a rule");
}

#[test]
fn narrow_expression_trees_keep_their_meaning() {
    check_trees(&NARROW, 2500, 2);
}

#[test]
fn wide_expression_trees_keep_their_meaning() {
    check_trees(&WIDE, 1500, 3);
}

fn formats_up_to(width: u32) -> impl Iterator<Item = FloatFormat> {
    FloatFormat::ALL.into_iter().filter(move |format| format.width() <= width)
}

#[test]
fn comparing_a_converted_integer_keeps_its_meaning() {
    let mut checker = Checker::new();
    let predicates = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";
    let predicates: Vec<_> = predicates.split(' ').map(|it| format!("cmpf {it},")).collect();
    for format in formats_up_to(8) {
        for (ty, cast) in ["i1", "i3", "i5", "i8"].iter().flat_map(|t| [(t, "si"), (t, "ui")]) {
            let mut f = Function::default();
            let x = f.argument(ty);
            let converted = f.cast(&format!("{cast}tofp"), "", &x, format.keyword());
            for bits in checker.values(format.width()) {
                let bound = f.float(format.keyword(), bits);
                let results = f.binary(&checker.random.pick(&predicates), "", &converted, &bound);
                f.returns(results);
            }
            checker.check(&f);
        }
    }
}

#[test]
fn chains_of_float_casts_round_as_before() {
    let mut checker = Checker::new();
    for wide in formats_up_to(32) {
        let narrower = || formats_up_to(8.min(wide.width() - 1));
        let floats = narrower().map(|format| ("extf", format.keyword()));
        let integers = ["i4", "i8"].into_iter().flat_map(|ty| [("sitofp", ty), ("uitofp", ty)]);
        for (cast, from) in floats.chain(integers).filter(|_| narrower().count() > 0) {
            let mut f = Function::default();
            let x = f.argument(from);
            let widened = f.cast(cast, "", &x, wide.keyword());
            for to in narrower() {
                let result = f.cast("truncf", "", &widened, to.keyword());
                f.returns([result]);
            }
            checker.check(&f);
        }
    }
}
