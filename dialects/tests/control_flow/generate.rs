//! Random programs that are full of the shapes which the patterns look for.

use std::fmt::Write;

/// The names of the `i8` and `i1` values in reach.
#[derive(Clone)]
struct Scope {
    numbers: Vec<String>,
    truths: Vec<String>,
}

struct Generator {
    state: u64,
    names: usize,
    text: String,
}

/// `@main(i8, i8, i1) -> (i8, i8)`, whose effects are calls of `@emit`. `@shift` returns poison
/// if the amount is 8 or more.
pub fn program(seed: u64) -> String {
    let mut generator = Generator { state: seed, names: 0, text: String::new() };
    let scope = Scope { numbers: vec!["%a".into(), "%b".into()], truths: vec!["%c".into()] };
    generator.line("func.func private @emit(i8)");
    generator.line(
        "func.func private @shift(%x: i8, %amount: i8) -> i8 {
          %shifted = arith.shrui %x, %amount : i8
          return %shifted : i8
        }",
    );
    generator.line("func.func @main(%a: i8, %b: i8, %c: i1) -> (i8, i8) {");
    generator.blocks(scope, 3, "return", 2);
    generator.line("}");
    generator.text
}

fn types(count: usize) -> String {
    vec!["i8"; count].join(", ")
}

/// `%a, %b : i8, i8`
fn typed(values: &[String]) -> String {
    if values.is_empty() {
        return String::new();
    }
    format!("{} : {}", values.join(", "), types(values.len()))
}

fn declared(names: &[String]) -> String {
    names.iter().map(|name| format!("{name}: i8")).collect::<Vec<_>>().join(", ")
}

fn assigned(names: &[String], values: &[String]) -> String {
    let pairs = names.iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
    pairs.collect::<Vec<_>>().join(", ")
}

fn target(label: &str, values: &[String]) -> String {
    if values.is_empty() { label.into() } else { format!("{label}({})", typed(values)) }
}

impl Scope {
    fn with(&self, numbers: &[String]) -> Self {
        Self { numbers: [&self.numbers, numbers].concat(), truths: self.truths.clone() }
    }
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % limit
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        // Recent values are likelier, which makes ops depend on one another.
        let reach = if self.below(2) == 0 { items.len().min(3) } else { items.len() };
        items[items.len() - 1 - self.below(reach)].clone()
    }

    fn numbers(&mut self, scope: &Scope, count: usize) -> Vec<String> {
        (0..count).map(|_| self.one_of(&scope.numbers)).collect()
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn fresh(&mut self, count: usize) -> Vec<String> {
        self.names += count;
        (self.names - count..self.names).map(|number| format!("%v{number}")).collect()
    }

    fn results(&mut self, count: usize, op: &str) -> Vec<String> {
        let names = self.fresh(count);
        self.line(format!("{}{}{op}", names.join(", "), if count > 0 { " = " } else { "" }));
        names
    }

    fn define(&mut self, op: String) -> String {
        self.results(1, &op).remove(0)
    }

    fn constant(&mut self, choices: &[i64], ty: &str) -> String {
        let value = choices[self.below(choices.len())];
        self.define(format!("arith.constant {value} : {ty}"))
    }

    /// A constant, or a value from 0 to 3.
    fn small_index(&mut self, scope: &Scope) -> String {
        if self.below(2) == 0 {
            return self.constant(&[0, 1, 2, 3], "index");
        }
        let (value, mask) = (self.one_of(&scope.numbers), self.constant(&[3], "i8"));
        let low = self.define(format!("arith.andi {value}, {mask} : i8"));
        self.define(format!("arith.index_cast {low} : i8 to index"))
    }

    fn statements(&mut self, scope: &mut Scope, depth: usize) {
        for _ in 0..self.one_of(&[4, 3, 2, 1, 1, 0]) + depth / 3 {
            let count = self.below(4);
            let made = match self.below(if depth == 0 { 6 } else { 17 }) {
                0..6 => self.simple(scope),
                6..10 => self.conditional(scope, depth - 1, count),
                10 => self.counted_loop(scope, depth - 1, count),
                11 => self.while_loop(scope, depth - 1, count),
                12 => self.grid(scope, depth - 1, count % 2),
                13 => self.index_switch(scope, depth - 1, count),
                14 => self.guarded_shift(scope, depth - 1),
                15 if self.below(4) == 0 => self.spin(scope),
                _ => {
                    let pinned = self.one_of(&["no_inline", "", ""]);
                    let head = format!("scf.execute_region -> ({}) {pinned} {{", types(count));
                    let results = self.results(count, &head);
                    self.blocks(scope.clone(), depth - 1, "scf.yield", count);
                    self.line("}");
                    results
                }
            };
            scope.numbers.extend(made);
        }
    }

    fn simple(&mut self, scope: &mut Scope) -> Vec<String> {
        let (x, y) = (self.one_of(&scope.numbers), self.one_of(&scope.numbers));
        let truth = match self.below(9) {
            0 => return vec![self.constant(&[0, 1, 2, -7], "i8")],
            1 | 2 => return vec![self.define(format!("arith.addi {x}, {y} : i8"))],
            3..6 => return self.results(0, &format!("func.call @emit({x}) : (i8) -> ()")),
            6 => self.constant(&[0, 1], "i1"),
            7 => {
                let (truth, one) = (self.one_of(&scope.truths), self.constant(&[1], "i1"));
                self.define(format!("arith.xori {truth}, {one} : i1"))
            }
            _ => self.define(format!("arith.cmpi slt, {x}, {y} : i8")),
        };
        scope.truths.push(truth);
        Vec::new()
    }

    fn body(&mut self, mut scope: Scope, depth: usize, count: usize) {
        self.statements(&mut scope, depth);
        let values = self.numbers(&scope, count);
        self.line(format!("scf.yield {}\n}}", typed(&values)));
    }

    fn conditional(&mut self, scope: &Scope, depth: usize, count: usize) -> Vec<String> {
        let condition = self.one_of(&scope.truths);
        self.conditional_on(&condition, scope, depth, count)
    }

    fn conditional_on(
        &mut self,
        on: &str,
        scope: &Scope,
        depth: usize,
        count: usize,
    ) -> Vec<String> {
        let results = self.results(count, &format!("scf.if {on} -> ({}) {{", types(count)));
        self.body(scope.clone(), depth, count);
        if count > 0 || self.below(2) == 0 {
            self.line("else {");
            self.body(scope.clone(), depth, count);
        }
        results
    }

    /// Tests a value that may be poison, but only where it is not.
    fn guarded_shift(&mut self, scope: &Scope, depth: usize) -> Vec<String> {
        let (x, amount) = (self.one_of(&scope.numbers), self.one_of(&scope.numbers));
        let width = self.constant(&[8], "i8");
        let fits = self.define(format!("arith.cmpi ult, {amount}, {width} : i8"));
        let shifted = self.define(format!("func.call @shift({x}, {amount}) : (i8, i8) -> i8"));
        let is_small = self.define(format!("arith.cmpi slt, {shifted}, {width} : i8"));
        self.line(format!("scf.if {fits} {{"));
        self.conditional_on(&is_small, &scope.with(&[shifted]), depth, 0);
        self.line("}");
        Vec::new()
    }

    /// A loop without effects that ends at once or never.
    fn spin(&mut self, scope: &Scope) -> Vec<String> {
        let on = self.one_of(&scope.truths);
        let structured =
            format!("scf.while : () -> () {{ scf.condition({on}) }} do {{ scf.yield }}");
        let branching = format!(
            "scf.execute_region no_inline {{\ncf.br ^spin\n^spin: cf.cond_br {on}, ^spin, ^out\n^out: scf.yield\n}}"
        );
        let text = self.one_of(&[structured, branching]);
        self.results(0, &text)
    }

    /// Bounds and a step of any sign, some known only at run time, that make for few trips.
    fn range(&mut self, scope: &Scope) -> [String; 3] {
        let (x, y) = (self.one_of(&scope.numbers), self.one_of(&scope.numbers));
        let mut range = match self.below(3) {
            0 => [&[-128, -3, 0, 100][..], &[-128, -1, 100, 127], &[-64, 0, 60, 100, 127]],
            1 => [&[0, 1][..], &[0, 1, 2, 3], &[1, 2]],
            _ => {
                let (length, step) = (self.constant(&[1, 3], "i8"), self.constant(&[1, 2], "i8"));
                let (near, mask) = (self.constant(&[1, 124], "i8"), self.constant(&[3], "i8"));
                let lower = self.define(format!("arith.andi {x}, {mask} : i8"));
                let lower = self.define(format!("arith.addi {lower}, {near} : i8"));
                let upper = self.define(format!("arith.addi {lower}, {length} : i8"));
                let any_step = self.define(format!("arith.andi {y}, {mask} : i8"));
                return [lower, upper, self.one_of(&[step, any_step])];
            }
        }
        .map(|choices| self.constant(choices, "i8"));
        if self.below(2) == 0 {
            let mask = self.constant(&[-64], "i8");
            range[2] = self.define(format!("arith.andi {x}, {mask} : i8"));
            range[self.below(2)] = y;
        }
        range
    }

    fn counted_loop(&mut self, scope: &Scope, depth: usize, count: usize) -> Vec<String> {
        let [lower, upper, step] = self.range(scope);
        let (names, inits) = (self.fresh(count + 1), self.numbers(scope, count));
        let head = format!(
            "scf.for {} {} = {lower} to {upper} step {step} iter_args({}) -> ({}) : i8 {{",
            self.one_of(&["unsigned", "", ""]),
            names[0],
            assigned(&names[1..], &inits),
            types(count)
        );
        let results = self.results(count, &head);
        self.body(scope.with(&names), depth, count);
        results
    }

    /// The last value that each region gets is the counter.
    fn while_loop(&mut self, scope: &Scope, depth: usize, count: usize) -> Vec<String> {
        let passed = self.below(3);
        let [zero, one, limit] = [&[0][..], &[1], &[0, 2]].map(|from| self.constant(from, "i8"));
        let (names, inits) = (self.fresh(count + 1), self.numbers(scope, count));
        let inits = assigned(&names, &[inits, vec![zero]].concat());
        let head =
            format!("scf.while ({inits}) : ({}) -> ({}) {{", types(count + 1), types(passed + 1));
        let results = self.results(passed + 1, &head);
        let mut before = scope.with(&names);
        self.statements(&mut before, depth);
        let goes_on = self.define(format!("arith.cmpi slt, {}, {limit} : i8", names[count]));
        if self.below(2) == 0 {
            let made = self.conditional_on(&goes_on, &before, 0, passed);
            before.numbers.extend(made);
        }
        let mut values = self.numbers(&before, passed);
        values.push(names[count].clone());
        let names = self.fresh(passed + 1);
        self.line(format!("scf.condition({goes_on}) {}", typed(&values)));
        self.line(format!("}} do {{\n^entry({}):", declared(&names)));
        let mut after = scope.with(&names);
        let predicate = self.one_of(&["slt", "sge", "eq"]);
        after
            .truths
            .push(self.define(format!("arith.cmpi {predicate}, {}, {limit} : i8", names[passed])));
        self.statements(&mut after, depth);
        let mut values = self.numbers(&after, count);
        values.push(self.define(format!("arith.addi {}, {one} : i8", names[passed])));
        self.line(format!("scf.yield {}\n}}", typed(&values)));
        results
    }

    fn grid(&mut self, scope: &Scope, depth: usize, reductions: usize) -> Vec<String> {
        let rank = 1 + self.below(2);
        // The small numbers count from zero, or from near an end of the type.
        let base = self.constant(&[0, 0, i64::MAX - 3, i64::MIN], "index");
        let mut list = |make: &dyn Fn(&mut Self) -> String| {
            (0..rank).map(|_| make(self)).collect::<Vec<_>>().join(", ")
        };
        let shifted = |this: &mut Self, by| this.define(format!("arith.addi {base}, {by} : index"));
        let lower = list(&|this| {
            let offset = this.constant(&[0, 0, 1], "index");
            shifted(this, offset)
        });
        let upper = list(&|this| {
            let offset = this.small_index(scope);
            shifted(this, offset)
        });
        let steps = list(&|this| match this.below(3) {
            0 => {
                let (step, one) = (this.small_index(scope), this.constant(&[1], "index"));
                this.define(format!("arith.subi {step}, {one} : index"))
            }
            _ => this.constant(&[1, 2, i64::MAX], "index"),
        });
        let (indices, init) = (self.fresh(rank), self.one_of(&scope.numbers));
        let grid = format!("({}) = ({lower}) to ({upper}) step ({steps})", indices.join(", "));
        let head = match reductions {
            0 => format!("scf.{} {grid} {{", self.one_of(&["forall", "parallel"])),
            _ => format!("scf.parallel {grid} init ({init}) -> i8 {{"),
        };
        let (results, mut inside) = (self.results(reductions, &head), scope.clone());
        for index in indices {
            inside.numbers.push(self.define(format!("arith.index_cast {index} : index to i8")));
        }
        self.statements(&mut inside, depth);
        if reductions > 0 {
            let (value, pair) = (self.one_of(&inside.numbers), self.fresh(2));
            self.line(format!("scf.reduce({value} : i8) {{\n^entry({}):", declared(&pair)));
            let sum = self.define(format!("arith.addi {} : i8", pair.join(", ")));
            self.line(format!("scf.reduce.return {sum} : i8\n}}"));
        }
        self.line("}");
        results
    }

    fn index_switch(&mut self, scope: &Scope, depth: usize, count: usize) -> Vec<String> {
        let (index, arrow) = (self.small_index(scope), if count > 0 { "->" } else { "" });
        let results =
            self.results(count, &format!("scf.index_switch {index} {arrow} {}", types(count)));
        for case in ["case 2 {", "case 0 {", "default {"].iter().skip(self.below(3)) {
            self.line(case);
            self.body(scope.clone(), depth, count);
        }
        results
    }

    /// Blocks that branch forward, and loops that count to two.
    fn blocks(&mut self, mut shared: Scope, depth: usize, exit: &str, count: usize) {
        self.statements(&mut shared, depth);
        let arities: Vec<usize> = (0..1 + self.below(7)).map(|_| self.below(3)).collect();
        let flag = self.one_of(&shared.numbers);
        for position in 0..arities.len() {
            let mut scope = shared.clone();
            if position > 0 {
                let names = self.fresh(arities[position]);
                self.line(format!("^b{position}({}):", declared(&names)));
                scope.numbers.extend(names);
                self.statements(&mut scope, depth / 2);
            }
            if self.below(6) == 0 {
                self.counting_blocks(&mut scope, position);
            }
            let later = arities.len() - position - 1;
            let edge = |this: &mut Self| {
                let to = position + 1 + this.below(later.min(3));
                target(&format!("^b{to}"), &this.numbers(&scope, arities[to]))
            };
            let terminator = match if later == 0 { 0 } else { self.below(12) } {
                0 => format!("{exit} {}", typed(&self.numbers(&scope, count))),
                1..5 => format!("cf.br {}", edge(self)),
                5..10 => {
                    let condition = self.one_of(&scope.truths);
                    format!("cf.cond_br {condition}, {}, {}", edge(self), edge(self))
                }
                _ => {
                    let cases =
                        (0..self.below(4)).map(|_| format!(", {}: {}", self.below(4), edge(self)));
                    let cases: String = cases.collect();
                    format!("cf.switch {flag} : i8, [default: {}{cases}]", edge(self))
                }
            };
            self.line(terminator);
        }
    }

    fn counting_blocks(&mut self, scope: &mut Scope, id: usize) {
        let [zero, one, two] = [0, 1, 2].map(|number| self.constant(&[number], "i8"));
        let counter = self.fresh(1).remove(0);
        self.line(format!("cf.br ^head{id}({zero} : i8)\n^head{id}({counter}: i8):"));
        let goes_on = self.define(format!("arith.cmpi slt, {counter}, {two} : i8"));
        self.line(format!("cf.cond_br {goes_on}, ^body{id}, ^done{id}\n^body{id}:"));
        scope.numbers.push(counter.clone());
        self.statements(&mut scope.clone(), 0);
        let next = self.define(format!("arith.addi {counter}, {one} : i8"));
        self.line(format!("cf.br ^head{id}({next} : i8)\n^done{id}:"));
    }
}
