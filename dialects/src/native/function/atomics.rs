//! Atomic accesses. All are sequentially consistent, which serves for every ordering.

use super::super::shapes::integer_type;
use super::{Reg, Regs, Translator};
use crate::llvm::ICmpPredicate::{Eq, Uge, Ult};
use crate::llvm::{AtomicBinOp, AtomicCmpXchgOp, AtomicRmwOp};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use dialekt::prelude::*;
use smallvec::smallvec;

const FLAGS: MemFlagsData = MemFlagsData::new();

impl<'c> Translator<'_, 'c> {
    /// The integer type that a value is accessed as.
    fn atomic_type(&mut self, value: Value) -> Result<clif::Type> {
        let ty = value.ty(self.ir);
        match self.shapes.of(ty)?.scalars[..] {
            [scalar] if scalar.width() == scalar.held_as().bits() => {
                Ok(integer_type(scalar.width()))
            }
            _ => bail!("cannot access `{ty}` atomically in native code"),
        }
    }

    pub(super) fn atomic_load(&mut self, address: Reg, result: Value) -> Result<Reg> {
        let ty = self.atomic_type(result)?;
        let bits = self.ins().atomic_load(ty, FLAGS, address);
        Ok(self.view_as(bits, self.lane(result)?.held_as()))
    }

    pub(super) fn atomic_store(&mut self, address: Reg, value: Value) -> Result {
        let (ty, reg) = (self.atomic_type(value)?, self.reg(value)?);
        let bits = self.view_as(reg, ty);
        self.ins().atomic_store(FLAGS, bits, address);
        Ok(())
    }

    pub(super) fn compare_exchange(&mut self, op: AtomicCmpXchgOp<'c>) -> Result<Regs> {
        let ir = self.ir;
        let ty = self.atomic_type(op.value(ir))?;
        let (address, expected) = (self.reg(op.ptr(ir))?, self.reg(op.expected(ir))?);
        let new = self.reg(op.value(ir))?;
        let found = self.ins().atomic_cas(FLAGS, address, expected, new);
        Ok(smallvec![found, self.compare(Eq, ty.bits(), found, expected)])
    }

    pub(super) fn atomic_update(&mut self, op: AtomicRmwOp<'c>) -> Result<Reg> {
        let (ir, value) = (self.ir, op.value(self.ir));
        let (ty, scalar) = (self.atomic_type(value)?, self.lane(value)?);
        let (address, operand) = (self.reg(op.ptr(ir))?, self.reg(value)?);
        let native = match op.bin_op(ir) {
            AtomicBinOp::Xchg => clif::AtomicRmwOp::Xchg,
            AtomicBinOp::Add => clif::AtomicRmwOp::Add,
            AtomicBinOp::Sub => clif::AtomicRmwOp::Sub,
            AtomicBinOp::And => clif::AtomicRmwOp::And,
            AtomicBinOp::Nand => clif::AtomicRmwOp::Nand,
            AtomicBinOp::Or => clif::AtomicRmwOp::Or,
            AtomicBinOp::Xor => clif::AtomicRmwOp::Xor,
            AtomicBinOp::Max => clif::AtomicRmwOp::Smax,
            AtomicBinOp::Min => clif::AtomicRmwOp::Smin,
            AtomicBinOp::Umax => clif::AtomicRmwOp::Umax,
            AtomicBinOp::Umin => clif::AtomicRmwOp::Umin,
            other => {
                let (attempt, done) = (self.builder.create_block(), self.builder.create_block());
                self.ins().jump(attempt, &[]);
                self.builder.switch_to_block(attempt);
                let expected = self.ins().atomic_load(ty, FLAGS, address);
                let old = self.view_as(expected, scalar.held_as());
                let new = self.updated(other, value, old, operand)?;
                let new = self.view_as(new, ty);
                let found = self.ins().atomic_cas(FLAGS, address, expected, new);
                let is_done = self.compare(Eq, ty.bits(), found, expected);
                self.ins().brif(is_done, done, &[], attempt, &[]);
                self.builder.switch_to_block(done);
                return Ok(old);
            }
        };
        let operand = self.view_as(operand, ty);
        let old = self.ins().atomic_rmw(ty, FLAGS, native, address, operand);
        Ok(self.view_as(old, scalar.held_as()))
    }

    /// What an update that Cranelift lacks writes over `old`, which has the type of `like`.
    fn updated(&mut self, update: AtomicBinOp, like: Value, old: Reg, operand: Reg) -> Result<Reg> {
        let scalar = self.lane(like)?;
        let name = match update {
            AtomicBinOp::Fadd => "fadd",
            AtomicBinOp::Fsub => "fsub",
            AtomicBinOp::Fmax => "intr.maxnum",
            AtomicBinOp::Fmin => "intr.minnum",
            AtomicBinOp::Fmaximum => "intr.maximum",
            AtomicBinOp::Fminimum => "intr.minimum",
            AtomicBinOp::UsubSat => "intr.usub.sat",
            _ => {
                let (width, ty) = (scalar.width(), scalar.held_as());
                let (is_plain, plain, otherwise) = match update {
                    AtomicBinOp::UincWrap => {
                        let is_below = self.compare(Ult, width, old, operand);
                        (is_below, self.ins().iadd_imm_s(old, 1), self.int(ty, 0))
                    }
                    AtomicBinOp::UdecWrap => {
                        let less = self.ins().iadd_imm_s(old, -1);
                        (self.compare(Ult, width, less, operand), less, operand)
                    }
                    _ => {
                        (self.compare(Uge, width, old, operand), self.ins().isub(old, operand), old)
                    }
                };
                return Ok(self.ins().select(is_plain, plain, otherwise));
            }
        };
        self.scalar_op(name, scalar, &[old, operand])
    }
}
