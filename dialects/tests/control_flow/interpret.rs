//! Runs control flow directly. Arithmetic is left to the folds of `arith`.

use dialekt::prelude::*;
use dialekt_dialects::{arith, cf, func, scf};
use std::collections::HashMap;

/// So many blocks in a row that only branch are taken for a loop that never ends.
const PATIENCE: usize = 3000;

/// Why a run has no results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// It has branched on poison.
    Undefined,
    Endless,
}

/// What can be seen of a run. `None` is poison.
#[derive(Debug, PartialEq)]
pub struct Behaviour {
    /// The argument of each call of a function without a body, and then the results.
    pub trace: Vec<Option<i64>>,
    pub stop: Option<Stop>,
}

impl Behaviour {
    /// Whether `other` does all that this is defined to do.
    pub fn allows(&self, other: &Self) -> bool {
        let mut pairs = self.trace.iter().zip(&other.trace);
        self.stop == Some(Stop::Undefined)
            || (self.stop, self.trace.len()) == (other.stop, other.trace.len())
                && pairs.all(|(own, other)| own.is_none() || own == other)
    }
}

struct Machine<'a, 'c> {
    ir: &'a mut Ir<'c>,
    values: HashMap<Value, Number<'c>>,
    trace: Vec<Option<i64>>,
    idle_blocks: usize,
    fuel: usize,
}

type Number<'c> = Option<IntegerAttr<'c>>;
type Numbers<'c> = Vec<Number<'c>>;

/// Runs the body of a function.
pub fn run(ir: &mut Ir<'_>, body: Region, inputs: &[Option<i64>]) -> Behaviour {
    let typed = body.arguments(ir).types().zip(inputs);
    let inputs = typed.map(|(ty, input)| input.map(|input| IntegerAttr::get(ty, input))).collect();
    let mut machine =
        Machine { ir, values: HashMap::new(), trace: Vec::new(), idle_blocks: 0, fuel: 1_000_000 };
    let outcome = machine.region(body, inputs);
    machine.trace.extend(outcome.iter().flatten().map(|&result| signed(result).ok()));
    Behaviour { trace: machine.trace, stop: outcome.err() }
}

/// A number on which control depends.
fn bits(number: Number<'_>) -> Result<ApInt, Stop> {
    number.map(IntegerAttr::value).ok_or(Stop::Undefined)
}

fn signed(number: Number<'_>) -> Result<i64, Stop> {
    Ok(bits(number)?.to_i64().unwrap())
}

fn counted(lower: i64, upper: i64, step: i64) -> impl Iterator<Item = i64> {
    (lower..if step > 0 { upper } else { lower }).step_by(step.max(1) as usize)
}

impl<'c> Machine<'_, 'c> {
    fn read(&self, values: Values<'_, 'c>) -> Numbers<'c> {
        values.map(|value| self.values[&value]).collect()
    }

    /// Returns the operands of the terminator that leaves the region.
    fn region(&mut self, region: Region, mut passed: Numbers<'c>) -> Result<Numbers<'c>, Stop> {
        let Some(mut block) = region.entry(self.ir) else { return Ok(passed) };
        loop {
            self.fuel = self.fuel.checked_sub(1).expect("the program does not end");
            self.values.extend(block.arguments(self.ir).zip(passed));
            let ops: Vec<Op> = block.ops(self.ir).collect();
            let (&last, others) = ops.split_last().unwrap();
            self.idle_blocks = if others.is_empty() { self.idle_blocks + 1 } else { 0 };
            if self.idle_blocks > PATIENCE {
                return Err(Stop::Endless);
            }
            for &op in others {
                let results = self.op(op)?;
                self.values.extend(op.results(self.ir).zip(results));
            }
            let operands = self.read(last.operands(self.ir));
            let Some(branch) = last.dyn_cast::<AnyBranch>(self.ir) else { return Ok(operands) };
            let is_conditional = last.isa::<cf::CondBranchOp>(self.ir);
            let taken = match last.dyn_cast::<cf::SwitchOp>(self.ir) {
                Some(switch) => switch.successor_for(self.ir, &bits(operands[0])?),
                None => usize::from(is_conditional && bits(operands[0])?.is_zero()),
            };
            passed = self.read(branch.successor_operands(self.ir).remove(taken));
            block = last.successor(self.ir, taken);
        }
    }

    fn op(&mut self, op: Op) -> Result<Numbers<'c>, Stop> {
        let ir = &*self.ir;
        let (operands, regions) = (self.read(op.operands(ir)), op.regions(ir).to_vec());
        if let Some(op) = op.dyn_cast::<scf::ForOp>(ir) {
            let (is_unsigned, ty) = (op.is_unsigned(ir), op.step(ir).ty(ir));
            let bound = |index: usize| match is_unsigned {
                true => Ok(bits(operands[index])?.to_u64().unwrap() as i64),
                false => signed(operands[index]),
            };
            let width = bits(operands[0])?.width();
            let inits = operands[3..].to_vec();
            counted(bound(0)?, bound(1)?, bound(2)?).try_fold(inits, |carried, count| {
                let count = IntegerAttr::from_ap_int(ty, &ApInt::from_i64(width, count));
                self.region(regions[0], [vec![Some(count)], carried].concat())
            })
        } else if op.isa::<scf::WhileOp>(ir) {
            let mut decision = self.region(regions[0], operands)?;
            while !bits(decision.remove(0))?.is_zero() {
                let next = self.region(regions[1], decision)?;
                decision = self.region(regions[0], next)?;
            }
            Ok(decision)
        } else if let Some(op) = op.dyn_cast::<AnyLoopLike>(ir) {
            let inits = operands[operands.len() - op.results(ir).len()..].to_vec();
            self.grid(regions[0], &op.ranges(ir), Vec::new(), inits)
        } else if op.isa::<scf::IfOp>(ir) {
            self.region(regions[usize::from(bits(operands[0])?.is_zero())], Vec::new())
        } else if let Some(op) = op.dyn_cast::<scf::IndexSwitchOp>(ir) {
            let index = signed(operands[0])?;
            let case = op.cases(ir).iter().position(|&case| case == index);
            self.region(regions[case.map_or(0, |case| case + 1)], Vec::new())
        } else if op.isa::<scf::ExecuteRegionOp>(ir) {
            self.region(regions[0], Vec::new())
        } else if let Some(call) = op.dyn_cast::<func::CallOp>(ir) {
            let body = SymbolTables::new().lookup(ir, op, call.callee(ir)).unwrap().region(ir, 0);
            if !body.is_empty(ir) {
                return self.region(body, operands);
            }
            self.trace.push(signed(operands[0]).ok());
            Ok(Vec::new())
        } else {
            Ok(vec![self.arithmetic(op)])
        }
    }

    fn arithmetic(&mut self, op: Op) -> Number<'c> {
        let ir = &*self.ir;
        let operands = self.read(op.operands(ir));
        if op.has_trait::<ConstantLike>(ir) {
            return op.constant_value(ir).unwrap().dyn_cast();
        }
        if op.isa::<arith::SelectOp>(ir) {
            return operands[if operands[0]?.is_zero() { 2 } else { 1 }];
        }
        let known: Vec<IntegerAttr> = operands.iter().copied().collect::<Option<_>>()?;
        if op.isa::<arith::ShRUIOp>(ir) {
            let shifted = known[0].value().checked_lshr(&known[1].value())?;
            return Some(IntegerAttr::from_ap_int(known[0].ty(), &shifted));
        }
        let known: Vec<_> = known.into_iter().map(|number| Some(number.into())).collect();
        match self.ir.fold_with(op, &known) {
            Some(Folded::Results(results)) => match results[0] {
                FoldResult::Value(value) => self.values[&value],
                FoldResult::Constant(constant) => Some(constant.cast()),
            },
            Some(Folded::InPlace) if self.read(op.operands(self.ir)) != operands => {
                self.arithmetic(op)
            }
            _ => panic!("`{}` does not fold", op.name(self.ir)),
        }
    }

    fn grid(
        &mut self,
        body: Region,
        ranges: &[LoopRange],
        indices: Numbers<'c>,
        reduced: Numbers<'c>,
    ) -> Result<Numbers<'c>, Stop> {
        let Some((range, rest)) = ranges.split_first() else {
            let reductions = body.ops(self.ir).last().unwrap().regions(self.ir).to_vec();
            let pairs = reduced.into_iter().zip(self.region(body, indices)?).zip(reductions);
            return pairs.map(|((x, y), region)| Ok(self.region(region, vec![x, y])?[0])).collect();
        };
        let [lower, upper, step] =
            [range.lower, range.upper, range.step].map(|bound| match bound {
                LoopBound::Fixed(number) => Ok(number),
                LoopBound::Value(value) => signed(self.values[&value]),
            });
        counted(lower?, upper?, step?).try_fold(reduced, |reduced, index| {
            let index = Some(IntegerAttr::index(self.ir.context(), index));
            self.grid(body, rest, [&indices[..], &[index]].concat(), reduced)
        })
    }
}
