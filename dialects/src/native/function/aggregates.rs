//! The parts of structs, arrays and vectors.

use super::{Binding, Reg, Regs, Translator};
use crate::llvm::ICmpPredicate::Eq;
use crate::llvm::{
    ExtractElementOp, ExtractValueOp, InsertElementOp, InsertValueOp, ShuffleVectorOp,
};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I32;
use dialekt::prelude::*;

impl<'c> Translator<'_, 'c> {
    pub(super) fn extract_value(&mut self, op: ExtractValueOp<'c>) -> Result<Regs> {
        let container = op.container(self.ir);
        let span = self.shapes.span(container.ty(self.ir), op.position(self.ir))?;
        self.some_regs(container, span)
    }

    pub(super) fn insert_value(&mut self, op: InsertValueOp<'c>) -> Result {
        let (ir, container) = (self.ir, op.container(self.ir));
        let span = self.shapes.span(container.ty(ir), op.position(ir))?;
        let part = self.regs(op.value(ir))?;
        // Copying at each step would make a chain of insertions quadratic.
        let mut regs = match self.values.get_mut(&container) {
            Some(Binding::Regs(regs)) if container.has_one_use(ir) => std::mem::take(regs),
            _ => self.regs(container)?,
        };
        regs[span].copy_from_slice(&part);
        self.bind(op.result(ir), regs);
        Ok(())
    }

    /// For each of a vector's lanes, whether it is the one at `position`.
    fn lane_tests(&mut self, position: Value, lanes: usize) -> Result<Regs> {
        let position = self.reg(position)?;
        let position = self.resize(position, I32, false);
        Ok((0..lanes).map(|lane| self.compare_with(Eq, position, lane as u128)).collect())
    }

    /// A position that is constant and within the vector. Any lane will do for one outside.
    fn known_lane(&self, position: Value, lanes: usize) -> Option<usize> {
        self.known_bits(position).map(|lane| lane.min(lanes as u128 - 1) as usize)
    }

    pub(super) fn extract_element(&mut self, op: ExtractElementOp<'c>) -> Result<Reg> {
        let (lanes, position) = (self.regs(op.vector(self.ir))?, op.position(self.ir));
        if let Some(lane) = self.known_lane(position, lanes.len()) {
            return Ok(lanes[lane]);
        }
        let tests = self.lane_tests(position, lanes.len())?.into_iter().zip(&lanes).skip(1);
        Ok(tests.fold(lanes[0], |other, (is_it, &lane)| self.ins().select(is_it, lane, other)))
    }

    pub(super) fn insert_element(&mut self, op: InsertElementOp<'c>) -> Result<Regs> {
        let (mut lanes, position) = (self.regs(op.vector(self.ir))?, op.position(self.ir));
        let value = self.reg(op.value(self.ir))?;
        if let Some(lane) = self.known_lane(position, lanes.len()) {
            lanes[lane] = value;
            return Ok(lanes);
        }
        let tests = self.lane_tests(position, lanes.len())?.into_iter().zip(lanes);
        Ok(tests.map(|(is_it, lane)| self.ins().select(is_it, value, lane)).collect())
    }

    pub(super) fn shuffle(&mut self, op: ShuffleVectorOp<'c>) -> Result<Regs> {
        let lanes = self.all_regs(op.operands(self.ir))?;
        let pick = |&index: &i32| lanes.get(index as usize).copied().unwrap_or(lanes[0]);
        Ok(op.mask(self.ir).iter().map(pick).collect())
    }
}
