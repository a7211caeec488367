//! Runs control flow directly. Arithmetic is left to the folds of `arith`.

use dialekt::prelude::*;
use dialekt_dialects::{func, scf};
use std::collections::HashMap;

struct Machine<'a, 'c> {
    ir: &'a mut Ir<'c>,
    values: HashMap<Value, IntegerAttr<'c>>,
    trace: Vec<i64>,
    fuel: usize,
}

type Numbers<'c> = Vec<IntegerAttr<'c>>;

/// The argument of each call that the body of a function makes, and then its results.
pub fn run(ir: &mut Ir<'_>, body: Region, inputs: &[i64]) -> Vec<i64> {
    let typed = body.arguments(ir).types().zip(inputs);
    let inputs = typed.map(|(ty, &input)| IntegerAttr::get(ty, input)).collect();
    let mut machine = Machine { ir, values: HashMap::new(), trace: Vec::new(), fuel: 1_000_000 };
    let results = machine.region(body, inputs);
    machine.trace.extend(results.into_iter().map(signed));
    machine.trace
}

fn signed(number: IntegerAttr<'_>) -> i64 {
    number.value().to_i64().unwrap()
}

impl<'c> Machine<'_, 'c> {
    fn read(&self, values: Values<'_, 'c>) -> Numbers<'c> {
        values.map(|value| self.values[&value]).collect()
    }

    /// Returns the operands of the terminator that leaves the region.
    fn region(&mut self, region: Region, mut passed: Numbers<'c>) -> Numbers<'c> {
        let Some(mut block) = region.entry(self.ir) else { return passed };
        loop {
            self.fuel = self.fuel.checked_sub(1).expect("the program does not end");
            self.values.extend(block.arguments(self.ir).zip(passed));
            let ops: Vec<Op> = block.ops(self.ir).collect();
            let (&last, others) = ops.split_last().unwrap();
            for &op in others {
                let results = self.op(op);
                self.values.extend(op.results(self.ir).zip(results));
            }
            let operands = self.read(last.operands(self.ir));
            let Some(branch) = last.dyn_cast::<AnyBranch>(self.ir) else { return operands };
            let taken = match last.dyn_cast::<dialekt_dialects::cf::SwitchOp>(self.ir) {
                Some(switch) => switch.successor_for(self.ir, &operands[0].value()),
                None => usize::from(last.successors(self.ir).len() == 2 && operands[0].is_zero()),
            };
            passed = self.read(branch.successor_operands(self.ir).remove(taken));
            block = last.successor(self.ir, taken);
        }
    }

    fn op(&mut self, op: Op) -> Numbers<'c> {
        let ir = &*self.ir;
        let (operands, regions) = (self.read(op.operands(ir)), op.regions(ir).to_vec());
        if let Some(op) = op.dyn_cast::<scf::ForOp>(ir) {
            let (is_unsigned, ty) = (op.is_unsigned(ir), operands[0].ty());
            let [lower, upper, step] = [0, 1, 2].map(|index| match is_unsigned {
                true => operands[index].value().to_u64().unwrap() as i64,
                false => signed(operands[index]),
            });
            (lower..upper).step_by(step as usize).fold(operands[3..].to_vec(), |carried, count| {
                let count = ApInt::from_i64(operands[0].width(), count);
                self.region(
                    regions[0],
                    [vec![IntegerAttr::from_ap_int(ty, &count)], carried].concat(),
                )
            })
        } else if op.isa::<scf::WhileOp>(ir) {
            let mut decision = self.region(regions[0], operands);
            while !decision.remove(0).is_zero() {
                let next = self.region(regions[1], decision);
                decision = self.region(regions[0], next);
            }
            decision
        } else if let Some(op) = op.dyn_cast::<AnyLoopLike>(ir) {
            let inits = operands[operands.len() - op.results(ir).len()..].to_vec();
            self.grid(regions[0], &op.ranges(ir), Vec::new(), inits)
        } else if op.isa::<scf::IfOp>(ir) {
            self.region(regions[usize::from(operands[0].is_zero())], Vec::new())
        } else if let Some(op) = op.dyn_cast::<scf::IndexSwitchOp>(ir) {
            let case = op.cases(ir).iter().position(|&case| case == signed(operands[0]));
            self.region(regions[case.map_or(0, |case| case + 1)], Vec::new())
        } else if op.isa::<scf::ExecuteRegionOp>(ir) {
            self.region(regions[0], Vec::new())
        } else if op.isa::<func::CallOp>(ir) {
            self.trace.push(signed(operands[0]));
            Vec::new()
        } else if op.has_trait::<ConstantLike>(ir) {
            vec![op.constant_value(ir).unwrap().cast()]
        } else {
            let known: Vec<_> = operands.into_iter().map(|number| Some(number.into())).collect();
            match self.ir.fold_with(op, &known) {
                Some(Folded::Results(results)) => match results[0] {
                    FoldResult::Value(value) => vec![self.values[&value]],
                    FoldResult::Constant(constant) => vec![constant.cast()],
                },
                Some(Folded::InPlace) => self.op(op),
                None => panic!("`{}` does not fold", op.name(self.ir)),
            }
        }
    }

    fn grid(
        &mut self,
        body: Region,
        ranges: &[LoopRange],
        indices: Numbers<'c>,
        reduced: Numbers<'c>,
    ) -> Numbers<'c> {
        let Some((range, rest)) = ranges.split_first() else {
            let reductions = body.ops(self.ir).last().unwrap().regions(self.ir).to_vec();
            let pairs = reduced.into_iter().zip(self.region(body, indices)).zip(reductions);
            return pairs.map(|((x, y), region)| self.region(region, vec![x, y])[0]).collect();
        };
        let [lower, upper, step] =
            [range.lower, range.upper, range.step].map(|bound| match bound {
                LoopBound::Fixed(number) => number,
                LoopBound::Value(value) => signed(self.values[&value]),
            });
        (lower..upper).step_by(step as usize).fold(reduced, |reduced, index| {
            let index = IntegerAttr::index(self.ir.context(), index);
            self.grid(body, rest, [&indices[..], &[index]].concat(), reduced)
        })
    }
}
