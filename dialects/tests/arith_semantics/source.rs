//! Writes the functions that are tested.

use crate::evaluate::{mask, signed};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Bits of this width, mostly near the edges where rules break.
    pub fn bits(&mut self, width: u32) -> u128 {
        let any = u128::from(self.next()) << 64 | u128::from(self.next());
        let (top, bit) = (1 << (width - 1), 1 << self.below(width as usize));
        let small = self.below(width as usize + 2) as u128;
        let edges = [0, 1, u128::MAX, u128::MAX, top, top - 1, bit, small, u128::from(width / 2)];
        let choices = [self.pick(&edges), self.pick(&edges), any, any >> self.below(128)];
        self.pick(&choices) & mask(width)
    }
}

/// A value in a function that is being written.
#[derive(Clone, PartialEq)]
pub struct Name {
    text: String,
    pub ty: String,
}

pub fn width_of(ty: &str) -> u32 {
    if ty == "index" { 64 } else { ty[1..].parse().unwrap() }
}

pub const OVERFLOWS: [&str; 4] = ["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"];

/// Every op of two integers, with each of its flags or predicates.
pub fn binary_ops() -> Vec<(String, &'static str)> {
    let plain = "ceildivui ceildivsi floordivsi remui remsi andi ori xori maxsi maxui minsi minui \
                 addui_extended mulsi_extended mului_extended";
    let families: [(&str, &[&str]); 3] = [
        ("addi subi muli shli", &OVERFLOWS),
        ("divui divsi shrui shrsi", &["", "exact"]),
        (plain, &[""]),
    ];
    let mut ops = Vec::new();
    for (names, flags) in families {
        for name in names.split(' ') {
            ops.extend(flags.iter().map(|&flag| (name.to_owned(), flag)));
        }
    }
    let predicates = "eq ne slt sle sgt sge ult ule ugt uge".split(' ');
    ops.extend(predicates.map(|predicate| (format!("cmpi {predicate},"), "")));
    ops
}

#[derive(Default)]
pub struct Function {
    arguments: Vec<String>,
    body: Vec<String>,
    returned: Vec<Name>,
}

impl Function {
    pub fn argument(&mut self, ty: &str) -> Name {
        let text = format!("%a{}", self.arguments.len());
        self.arguments.push(format!("{text}: {ty}"));
        Name { text, ty: ty.into() }
    }

    /// Adds an op whose results have these types.
    fn op(&mut self, op: String, types: &[&str]) -> Vec<Name> {
        let name = format!("%v{}", self.body.len());
        self.body.push(format!("  {name}:{} = {op}\n", types.len()));
        let results = types.iter().enumerate();
        results
            .map(|(index, &ty)| Name { text: format!("{name}#{index}"), ty: ty.into() })
            .collect()
    }

    fn value(&mut self, op: String, ty: &str) -> Name {
        self.op(op, &[ty]).remove(0)
    }

    pub fn int(&mut self, ty: &str, bits: u128) -> Name {
        self.value(format!("arith.constant {} : {ty}", signed(bits, width_of(ty))), ty)
    }

    pub fn float(&mut self, ty: &str, bits: u128) -> Name {
        self.value(format!("arith.constant {bits:#x} : {ty}"), ty)
    }

    pub fn poison(&mut self, ty: &str) -> Name {
        self.value(format!("ub.poison : {ty}"), ty)
    }

    pub fn binary(&mut self, name: &str, flag: &str, lhs: &Name, rhs: &Name) -> Vec<Name> {
        let ty = &*lhs.ty;
        let op = format!("arith.{name} {}, {} {flag} : {ty}", lhs.text, rhs.text);
        match name {
            "addui_extended" => self.op(op + ", i1", &[ty, "i1"]),
            _ if name.ends_with("extended") => self.op(op, &[ty, ty]),
            _ => self.op(op, &[if name.starts_with("cmp") { "i1" } else { ty }]),
        }
    }

    pub fn cast(&mut self, name: &str, flag: &str, input: &Name, to: &str) -> Name {
        self.value(format!("arith.{name} {} {flag} : {} to {to}", input.text, input.ty), to)
    }

    pub fn select(&mut self, condition: &Name, yes: &Name, no: &Name) -> Name {
        let op = format!("arith.select {}, {}, {} : {}", condition.text, yes.text, no.text, yes.ty);
        self.value(op, &yes.ty)
    }

    pub fn returns(&mut self, values: impl IntoIterator<Item = Name>) {
        self.returned.extend(values);
    }

    pub fn text(&self) -> String {
        let list = |part: fn(&Name) -> &str| self.returned.iter().map(part).collect::<Vec<_>>();
        let (values, types) = (list(|it| &it.text).join(", "), list(|it| &it.ty).join(", "));
        let (arguments, body) = (self.arguments.join(", "), self.body.concat());
        format!("func.func @f({arguments}) -> ({types}) {{\n{body}  return {values} : {types}\n}}")
    }
}

/// The casts between two integer types, with each of their flags.
pub fn casts(from: &str, to: &str) -> Vec<(&'static str, &'static str)> {
    if from != to && [from, to].contains(&"index") {
        return vec![("index_cast", ""), ("index_castui", "")];
    }
    match width_of(from).cmp(&width_of(to)) {
        std::cmp::Ordering::Less => vec![("extsi", ""), ("extui", "")],
        std::cmp::Ordering::Greater => OVERFLOWS.map(|flag| ("trunci", flag)).into(),
        std::cmp::Ordering::Equal if from == "index" => Vec::new(),
        std::cmp::Ordering::Equal => vec![("bitcast", "")],
    }
}

/// Grows a random expression from few kinds of op and few values, so that rules often match.
pub struct Tree<'a> {
    pub function: Function,
    random: &'a mut Random,
    types: [&'a str; 3],
    ops: [&'a (String, &'static str); 3],
    made: Vec<Name>,
}

impl<'a> Tree<'a> {
    pub fn grow(
        random: &'a mut Random,
        types: &[&'a str],
        ops: &'a [(String, &'static str)],
    ) -> Function {
        let types = [random.pick(types), random.pick(types), "i1"];
        let with_rules = ["addi", "subi", "muli", "xori", "andi", "ori", "cmpi eq,", "cmpi ne,"];
        let common: Vec<_> = ops.iter().filter(|op| with_rules.contains(&&*op.0)).collect();
        let ops = [&ops[random.below(ops.len())], random.pick(&common), random.pick(&common)];
        let mut tree = Self { function: Function::default(), random, types, ops, made: Vec::new() };
        for ty in [types[0], types[0], types[1]] {
            let ty = if tree.random.below(4) == 0 { "i1" } else { ty };
            let argument = tree.function.argument(ty);
            tree.made.push(argument);
        }
        for _ in 0..3 {
            let ty = tree.random.pick(&types);
            let root = tree.op(ty, 2);
            tree.function.returns([root]);
        }
        tree.function
    }

    fn operand(&mut self, ty: &str, depth: u32) -> Name {
        let old: Vec<Name> = self.made.iter().filter(|name| name.ty == ty).cloned().collect();
        let name = match self.random.below(50) {
            0 => self.function.poison(ty),
            1..=22 if depth > 0 => self.op(ty, depth - 1),
            1..=36 if !old.is_empty() => return self.random.pick(&old),
            _ => return self.function.int(ty, self.random.bits(width_of(ty))),
        };
        self.made.push(name.clone());
        name
    }

    fn op(&mut self, ty: &str, depth: u32) -> Name {
        let other = self.random.pick(&self.types);
        let (casts, (name, flag)) = (casts(other, ty), self.random.pick(&self.ops));
        let compares = name.starts_with("cmp");
        match self.random.below(8) {
            0 => {
                let operands = ["i1", ty, ty].map(|ty| self.operand(ty, depth));
                self.function.select(&operands[0], &operands[1], &operands[2])
            }
            roll if (roll < 3 || compares && ty != "i1") && !casts.is_empty() => {
                let (input, (name, flag)) = (self.operand(other, depth), self.random.pick(&casts));
                self.function.cast(name, flag, &input, ty)
            }
            _ if compares && ty != "i1" => self.operand(ty, depth),
            _ => {
                let operand_type = if compares { other } else { ty };
                let [lhs, rhs] = [operand_type; 2].map(|ty| self.operand(ty, depth));
                let mut results = self.function.binary(name, flag, &lhs, &rhs);
                results.retain(|result| result.ty == ty);
                self.random.pick(&results)
            }
        }
    }
}
