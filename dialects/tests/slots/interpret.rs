//! Runs a generated program on a memory of bytes. Each value is a word, and what is undefined is 0.

use crate::generate::Random;
use dialekt::data_layout::DataLayout;
use dialekt::prelude::*;
use dialekt_dialects::llvm::{GepIndex, GepOp};
use std::collections::HashMap;

struct Machine<'a, 'c> {
    ir: &'a Ir<'c>,
    layout: DataLayout<'c>,
    values: HashMap<Value, u64>,
    memory: Vec<u8>,
    choices: Random,
    choices_left: usize,
    printed: Vec<u64>,
}

/// What the last function prints until it returns, or has made a fixed number of choices.
pub fn run(ir: &Ir<'_>, module: Op, seed: u64) -> Vec<u64> {
    let mut machine = Machine {
        ir,
        layout: DataLayout::of(ir, module).unwrap(),
        values: HashMap::new(),
        memory: Vec::new(),
        choices: Random(seed),
        choices_left: 40,
        printed: Vec::new(),
    };
    machine.region(module.children(ir).last().unwrap().region(ir, 0), Vec::new());
    machine.printed
}

impl<'c> Machine<'_, 'c> {
    fn read(&self, values: Values<'_, 'c>) -> Vec<u64> {
        values.map(|value| self.values[&value]).collect()
    }

    /// Returns the operands of the terminator that leaves the region.
    fn region(&mut self, region: Region, mut passed: Vec<u64>) -> Option<Vec<u64>> {
        let ir = self.ir;
        let Some(mut block) = region.entry(ir) else { return Some(passed) };
        loop {
            self.values.extend(block.arguments(ir).zip(passed));
            let last = block.last_op(ir).unwrap();
            for op in block.ops(ir).filter(|&op| op != last) {
                let results = self.op(op)?;
                self.values.extend(op.results(ir).zip(results));
            }
            let operands = self.read(last.operands(ir));
            let Some(branch) = last.dyn_cast::<AnyBranch>(ir) else { return Some(operands) };
            let taken = usize::from(operands[0] == 0);
            passed = self.read(branch.successor_operands(ir).remove(taken));
            block = last.successor(ir, taken);
        }
    }

    fn size(&self, value: Value) -> usize {
        self.layout.layout(value.ty(self.ir)).unwrap().size() as usize
    }

    /// The address of each byte of a value, from the lowest.
    fn places(&self, address: u64, value: Value) -> Vec<usize> {
        let places = address as usize..address as usize + self.size(value);
        if self.layout.is_big_endian() { places.rev().collect() } else { places.collect() }
    }

    fn load(&self, address: u64, op: Op) -> u64 {
        let places = self.places(address, op.result(self.ir, 0));
        places.iter().rfold(0, |word, &at| word << 8 | u64::from(self.memory[at]))
    }

    /// Stores the op's first operand.
    fn store(&mut self, address: u64, op: Op) -> u64 {
        let value = op.operand(self.ir, 0);
        for (at, byte) in
            self.places(address, value).into_iter().zip(self.values[&value].to_le_bytes())
        {
            self.memory[at] = byte;
        }
        address
    }

    fn allocate(&mut self) -> u64 {
        self.memory.extend([0; 16]);
        self.memory.len() as u64 - 16
    }

    fn op(&mut self, op: Op) -> Option<Vec<u64>> {
        let ir = self.ir;
        let (x, regions) = (self.read(op.operands(ir)), op.regions(ir));
        let element = |at: usize| x[at] + x.get(at + 1).map_or(0, |index| index * 8);
        let word = match op.name(ir).as_str() {
            "scf.execute_region" => return self.region(regions[0], x),
            "scf.if" => return self.region(regions[usize::from(x[0] == 0)], Vec::new()),
            "scf.index_switch" => return self.region(regions[x[0] as usize], Vec::new()),
            "scf.for" => {
                let iterate =
                    |carried, index| self.region(regions[0], [vec![index], carried].concat());
                return (x[0]..x[1]).try_fold(x[3..].to_vec(), iterate);
            }
            "scf.while" => {
                let mut decision = self.region(regions[0], x)?;
                while decision.remove(0) != 0 {
                    let next = self.region(regions[1], decision)?;
                    decision = self.region(regions[0], next)?;
                }
                return Some(decision);
            }
            "func.call" if x.is_empty() => {
                self.choices_left = self.choices_left.checked_sub(1)?;
                self.choices.below(2) as u64
            }
            "func.call" => {
                self.printed.push(x[0]);
                0
            }
            "memref.alloca" | "llvm.alloca" | "lang.zeroed" => self.allocate(),
            "lang.let" => {
                let address = self.allocate();
                self.store(address, op)
            }
            "memref.load" | "llvm.load" | "lang.get" => self.load(element(0), op),
            "memref.store" | "llvm.store" | "lang.set" => self.store(element(1), op),
            "lang.field" => {
                x[0] + 8 * op.attr::<IntegerAttr>(ir, "index").unwrap().as_u64().unwrap()
            }
            "llvm.getelementptr" => match op.cast::<GepOp>(ir).indices(ir).next() {
                Some(GepIndex::Constant(bytes)) => x[0] + bytes as u64,
                other => panic!("unexpected index {other:?}"),
            },
            "llvm.intr.memset" => {
                self.memory[x[0] as usize..][..x[2] as usize].fill(x[1] as u8);
                0
            }
            "llvm.intr.memmove" => {
                self.memory.copy_within(x[1] as usize..(x[1] + x[2]) as usize, x[0] as usize);
                0
            }
            "arith.constant" | "llvm.mlir.constant" => {
                op.result(ir, 0).constant::<IntegerAttr>(ir).unwrap().value().to_u64().unwrap()
            }
            "llvm.mlir.undef" => 0,
            "arith.addi" => x[0].wrapping_add(x[1]),
            "llvm.mul" => x[0].wrapping_mul(x[1]),
            "llvm.and" => x[0] & x[1],
            "llvm.or" => x[0] | x[1],
            "llvm.shl" => x[0] << x[1],
            "llvm.lshr" => x[0] >> x[1],
            "llvm.trunc" => x[0] & u64::MAX >> (64 - 8 * self.size(op.result(ir, 0))),
            "arith.index_castui" | "llvm.zext" | "llvm.bitcast" | "llvm.freeze" => x[0],
            other => panic!("`{other}` is not modelled"),
        };
        Some(vec![word])
    }
}
