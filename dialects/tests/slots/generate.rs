//! Seeded programs that keep their variables in slots. `@choose` decides each branch, and `@print`
//! shows values.

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    MemRef,
    Llvm,
    Declared,
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

#[derive(Clone)]
struct Variable {
    address: String,
    /// Whether it has two words, and not one.
    is_pair: bool,
}

struct Generator {
    random: Random,
    memory: Memory,
    text: String,
    names: usize,
    variables: Vec<Variable>,
}

pub fn program(seed: u64, memory: Memory) -> String {
    let order = ["little", "big"][seed as usize % 2];
    let text = format!(
        "module attributes {{dlti.dl_spec = #dlti.dl_spec<\"dlti.endianness\" = \"{order}\", i64 = dense<64> : vector<2xi64>>}} {{
        func.func private @choose() -> i1
        func.func private @print(i64)
        func.func @main() {{\n"
    );
    let mut this =
        Generator { random: Random(seed), memory, text, names: 0, variables: Vec::new() };
    (0..3).for_each(|_| this.declare());
    this.blocks(3, "return");
    this.text + "}}"
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn value(&mut self, op: impl AsRef<str>) -> String {
        self.names += 1;
        let name = format!("%v{}", self.names);
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    fn constant(&mut self, number: usize, ty: &str) -> String {
        self.value(format!("arith.constant {number} : {ty}"))
    }

    fn choice(&mut self) -> String {
        self.value("func.call @choose() : () -> i1")
    }

    fn variable(&mut self) -> Variable {
        self.variables[self.random.below(self.variables.len())].clone()
    }

    fn declare(&mut self) {
        let is_pair = self.random.below(3) == 0;
        let address = match (self.memory, is_pair) {
            (Memory::MemRef, false) => self.value("memref.alloca() : memref<i64>"),
            (Memory::MemRef, true) => self.value("memref.alloca() : memref<2xi64>"),
            (Memory::Declared, true) => self.value("lang.zeroed : !lang.cell<tuple<i64, i64>>"),
            (Memory::Declared, false) if self.random.below(2) == 0 => {
                self.value("lang.zeroed : !lang.cell<i64>")
            }
            (Memory::Declared, false) => {
                let first = self.constant(self.names, "i64");
                self.value(format!("lang.let {first} : i64 -> !lang.cell<i64>"))
            }
            (Memory::Llvm, _) => {
                let types = match is_pair {
                    true => [
                        "!llvm.struct<(i8, i64)>",
                        "!llvm.array<2 x i64>",
                        "!llvm.array<2 x struct<(i32, i16)>>",
                    ],
                    false => ["i64", "f64", "vector<2xi32>"],
                };
                let (one, ty) = (self.constant(1, "i32"), types[self.random.below(3)]);
                let address = self.value(format!("llvm.alloca {one} x {ty} : (i32) -> !llvm.ptr"));
                // A copy of undefined bytes may do anything.
                if is_pair {
                    self.fill(&address, 16);
                }
                address
            }
        };
        self.variables.push(Variable { address, is_pair });
    }

    fn fill(&mut self, address: &str, bytes: usize) {
        let mut byte = self.constant(self.names % 100, "i8");
        if self.random.below(2) == 0 {
            byte = self.value(format!("arith.addi {byte}, {byte} : i8"));
        }
        let bytes = self.constant(bytes, "i32");
        self.line(format!("\"llvm.intr.memset\"({address}, {byte}, {bytes}) <{{isVolatile = false}}> : (!llvm.ptr, i8, i32) -> ()"));
    }

    /// The address of so many bytes of an `llvm` variable. It may take a way through another slot.
    fn bytes_of(&mut self, Variable { address, is_pair }: Variable, bytes: usize) -> String {
        if is_pair {
            let offset = self.random.below(16 / bytes) * bytes;
            return self.value(format!(
                "llvm.getelementptr {address}[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8"
            ));
        } else if self.random.below(8) > 0 {
            return address;
        }
        let one = self.constant(1, "i32");
        let pointer = self.value(format!("llvm.alloca {one} x !llvm.ptr : (i32) -> !llvm.ptr"));
        self.line(format!("llvm.store {address}, {pointer} : !llvm.ptr, !llvm.ptr"));
        self.value(format!("llvm.load {pointer} : !llvm.ptr -> !llvm.ptr"))
    }

    /// Stores a value in some variable, or else loads one.
    fn access(&mut self, stored: Option<&str>) -> String {
        let (variable, index) = (self.variable(), self.random.below(2));
        let Variable { mut address, is_pair } = variable.clone();
        let (load, store) = match self.memory {
            Memory::MemRef => {
                let place = match is_pair {
                    true => format!("{address}[{}] : memref<2xi64>", self.constant(index, "index")),
                    false => format!("{address}[] : memref<i64>"),
                };
                (format!("memref.load {place}"), format!("memref.store VALUE, {place}"))
            }
            Memory::Declared => {
                if is_pair {
                    address = self.value(format!("lang.field {address}[{index}] : !lang.cell<tuple<i64, i64>> -> !lang.cell<i64>"));
                }
                let place = format!("{address} : !lang.cell<i64>");
                (format!("lang.get {place} -> i64"), format!("lang.set VALUE : i64, {place}"))
            }
            Memory::Llvm if self.random.below(5) == 0 => {
                let address = self.bytes_of(variable, 2);
                let Some(value) = stored else {
                    let short = self.value(format!("llvm.load {address} : !llvm.ptr -> i16"));
                    return self.value(format!("llvm.zext {short} : i16 to i64"));
                };
                let short = self.value(format!("llvm.trunc {value} : i64 to i16"));
                (String::new(), format!("llvm.store {short}, {address} : i16, !llvm.ptr"))
            }
            Memory::Llvm => {
                let address = self.bytes_of(variable, 8);
                (
                    format!("llvm.load {address} : !llvm.ptr -> i64"),
                    format!("llvm.store VALUE, {address} : i64, !llvm.ptr"),
                )
            }
        };
        let Some(value) = stored else { return self.value(load) };
        self.line(store.replace("VALUE", value));
        value.into()
    }

    fn copy_or_fill(&mut self) {
        let (to, from) = (self.variable(), self.variable());
        let bytes = if to.is_pair && from.is_pair { 16 } else { 8 };
        let (to, from) = (self.bytes_of(to, bytes), self.bytes_of(from, bytes));
        if self.random.below(3) == 0 {
            return self.fill(&to, bytes);
        }
        let bytes = self.constant(bytes, "i32");
        self.line(format!("\"llvm.intr.memmove\"({to}, {from}, {bytes}) <{{isVolatile = false}}> : (!llvm.ptr, !llvm.ptr, i32) -> ()"));
    }

    /// Blocks with any branches between them. Some may be unreachable.
    fn blocks(&mut self, depth: usize, exit: &str) {
        let (count, label) = (1 + self.random.below(6), self.names);
        self.names += 1;
        for block in 0..count {
            if block > 0 {
                self.line(format!("^b{label}_{block}:"));
            }
            self.statements(depth);
            let target =
                |this: &mut Self| format!("^b{label}_{}", 1 + this.random.below(count - 1));
            if block + 1 == count || self.random.below(10) == 0 {
                self.line(exit);
            } else {
                let next = format!("^b{label}_{}", block + 1);
                let first = if self.random.below(4) == 0 { target(self) } else { next };
                let (choice, second) = (self.choice(), target(self));
                self.line(format!("cf.cond_br {choice}, {first}, {second}"));
            }
        }
    }

    fn statements(&mut self, depth: usize) {
        let in_scope = self.variables.len();
        (0..self.random.below(5)).for_each(|_| self.statement(depth));
        self.variables.truncate(in_scope);
    }

    fn nest(&mut self, head: impl AsRef<str>, depth: usize, tail: impl AsRef<str>) {
        self.line(head);
        self.statements(depth - 1);
        self.line(tail);
    }

    fn statement(&mut self, depth: usize) {
        match self.random.below(if depth == 0 { 8 } else { 14 }) {
            0..=2 => {
                let value = self.access(None);
                self.line(format!("func.call @print({value}) : (i64) -> ()"));
            }
            3 => {
                let value = self.access(None);
                self.access(Some(&value));
            }
            4 => self.declare(),
            5 if self.memory == Memory::Llvm => self.copy_or_fill(),
            5..=7 => {
                let mut value = self.constant(self.names * 0x1_0001_0101, "i64");
                if self.random.below(2) == 0 {
                    let old = self.access(None);
                    value = self.value(format!("arith.addi {value}, {old} : i64"));
                }
                self.access(Some(&value));
            }
            8 | 9 => {
                let choice = self.choice();
                self.nest(format!("scf.if {choice} {{"), depth, "}");
                if self.random.below(2) == 0 {
                    self.nest("else {", depth, "}");
                }
            }
            10 => {
                let trips = self.random.below(3);
                let [lower, upper, step] = [0, trips, 1].map(|it| self.constant(it, "index"));
                let (first, n) = (self.access(None), self.names);
                self.line(format!("%r{n} = scf.for %i{n} = {lower} to {upper} step {step} iter_args(%a{n} = {first}) -> i64 {{"));
                self.access(Some(&format!("%a{n}")));
                self.statements(depth - 1);
                let next = self.access(None);
                self.line(format!(
                    "scf.yield {next} : i64 }}\nfunc.call @print(%r{n}) : (i64) -> ()"
                ));
            }
            11 => {
                self.nest("scf.while : () -> () {", depth, "");
                let choice = self.choice();
                self.nest(format!("scf.condition({choice}) }} do {{"), depth, "scf.yield }");
            }
            12 => {
                let choice = self.choice();
                let index = self.value(format!("arith.index_castui {choice} : i1 to index"));
                self.nest(format!("scf.index_switch {index} case 1 {{"), depth, "scf.yield }");
                self.nest("default {", depth, "}");
            }
            _ => {
                self.line("scf.execute_region {");
                self.blocks(depth - 1, "scf.yield");
                self.line("}");
            }
        }
    }
}
