//! Chooses the translation of each op.

use super::super::shapes::Scalar;
use super::super::target;
use super::{Reg, Regs, Translator};
use crate::llvm::intr::IsFPClassOp;
use crate::llvm::{CallIntrinsicOp, FCmpOp, ICmpOp};
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, TrapCode};
use dialekt::prelude::*;
use smallvec::{SmallVec, smallvec};

pub(super) const TRAP: TrapCode = TrapCode::unwrap_user(1);

/// The most scalars of a constant that is made again at each use.
const MAX_REMADE: usize = 16;

pub(super) fn unsupported() -> Error {
    Error::new("cannot be compiled to native code")
}

/// The name of an op of the `llvm` dialect without its prefix, and otherwise nothing.
pub(super) fn mnemonic<'c>(ir: &Ir<'c>, op: Op) -> &'c str {
    op.name(ir).as_str().strip_prefix("llvm.").unwrap_or_default()
}

/// Whether an op only informs optimizers and debuggers, so that its operands are never needed.
pub(super) fn is_hint(mnemonic: &str) -> bool {
    matches!(
        mnemonic,
        "intr.lifetime.start"
            | "intr.lifetime.end"
            | "intr.dbg.declare"
            | "intr.dbg.value"
            | "intr.dbg.label"
            | "intr.assume"
            | "intr.prefetch"
            | "intr.var.annotation"
            | "intr.invariant.end"
            | "intr.experimental.noalias.scope.decl"
            | "intr.vaend"
            | "blocktag"
    )
}

impl<'c> Translator<'_, 'c> {
    pub(super) fn translate(&mut self, op: Op) -> Result {
        let (ir, name) = (self.ir, mnemonic(self.ir, op));
        let regs = match name {
            "mlir.addressof" | "dso_local_equivalent" | "blockaddress" => return Ok(()),
            "mlir.constant" | "mlir.zero" | "mlir.undef" | "mlir.poison" => {
                if self.shapes.of(op.result(ir, 0).ty(ir))?.scalars.len() <= MAX_REMADE {
                    return Ok(());
                }
                self.constant_regs(op)?
            }
            "br" | "cond_br" | "switch" | "indirectbr" => return self.branch(op),
            "return" => return self.return_from(op),
            "unreachable" => return Ok(_ = self.ins().trap(TRAP)),
            "intr.trap" | "intr.ubsantrap" => {
                let zero = self.int(I8, 0);
                return Ok(_ = self.ins().trapz(zero, TRAP));
            }
            "intr.debugtrap" => return Ok(_ = self.ins().debugtrap()),
            "call" => return self.call(op.cast(ir)),

            "alloca" => return self.alloca(op.cast(ir)),
            "intr.stacksave" => smallvec![self.stack_save()],
            "intr.stackrestore" => {
                return self.operand(op, 0).map(|saved| self.stack_restore(Some(saved)));
            }
            "load" => self.load_op(op.cast(ir))?,
            "store" => return self.store_op(op.cast(ir)),
            "getelementptr" => self.element_address(op.cast(ir))?,
            "intr.memcpy" | "intr.memcpy.inline" | "intr.memmove" | "intr.memset"
            | "intr.memset.inline" => return self.bulk_write(op, name),
            "atomicrmw" => smallvec![self.atomic_update(op.cast(ir))?],
            "cmpxchg" => self.compare_exchange(op.cast(ir))?,
            "fence" => return Ok(_ = self.ins().fence()),

            "intr.vastart" => return self.operand(op, 0).and_then(|list| self.va_start(list)),
            "intr.vacopy" => {
                let (to, from) = (self.operand(op, 0)?, self.operand(op, 1)?);
                self.copy(to, from, target::VA_LIST_SIZE);
                return Ok(());
            }
            "va_arg" => self.va_arg(op.cast(ir))?,

            "extractvalue" => self.extract_value(op.cast(ir))?,
            "insertvalue" => return self.insert_value(op.cast(ir)),
            "extractelement" => smallvec![self.extract_element(op.cast(ir))?],
            "insertelement" => self.insert_element(op.cast(ir))?,
            "shufflevector" => self.shuffle(op.cast(ir))?,
            "bitcast" => self.bitcast(op.operand(ir, 0), op.result(ir, 0).ty(ir))?,
            "select" => self.lanewise(op, |this, it| Ok(this.ins().select(it[0], it[1], it[2])))?,
            "freeze"
            | "addrspacecast"
            | "intr.expect"
            | "intr.expect.with.probability"
            | "intr.ssa.copy"
            | "intr.annotation"
            | "intr.ptr.annotation"
            | "intr.invariant.start"
            | "intr.launder.invariant.group"
            | "intr.strip.invariant.group"
            | "intr.threadlocal.address" => self.regs(op.operand(ir, 0))?,
            "intr.is.constant" => smallvec![self.int(I8, 0)],
            "call_intrinsic" => smallvec![self.call_intrinsic(op.cast(ir))?],

            "inline_asm" => bail!("holds assembly, which Cranelift cannot compile"),
            "invoke" | "landingpad" | "resume" => {
                bail!("needs exceptions, which native code lacks")
            }
            _ if is_hint(name) => return Ok(()),
            _ if !op.name(ir).is_registered() => return Err(unsupported()),
            _ if op.operands(ir).is_empty() || op.results(ir).len() != 1 => {
                return Err(unsupported());
            }
            _ => self.compute(op, name)?,
        };
        self.define_result(op, regs)
    }

    /// Applies `each` to the operands' scalars, lane by lane. A lone scalar serves every lane.
    fn lanewise(
        &mut self,
        op: Op,
        mut each: impl FnMut(&mut Self, &[Reg]) -> Result<Reg>,
    ) -> Result<Regs> {
        let operands = op.operands(self.ir).map(|operand| self.regs(operand));
        let operands = operands.collect::<Result<SmallVec<[Regs; 3]>>>()?;
        let lanes = operands.iter().map(Regs::len).find(|&len| len != 1).unwrap_or(1);
        ensure!(
            operands.iter().all(|regs| regs.len() == 1 || regs.len() == lanes),
            "needs operands with equally many lanes"
        );
        let lane = |index: usize| {
            let pick = |regs: &Regs| regs[index.min(regs.len() - 1)];
            each(self, &operands.iter().map(pick).collect::<Regs>())
        };
        (0..lanes).map(lane).collect()
    }

    /// Like [`lanewise`](Self::lanewise), for an op that gives a struct of two scalars or vectors.
    fn lanewise_pairs(
        &mut self,
        op: Op,
        mut each: impl FnMut(&mut Self, &[Reg]) -> Result<(Reg, Reg)>,
    ) -> Result<Regs> {
        let mut seconds = Regs::new();
        let mut regs = self.lanewise(op, |this, operands| {
            each(this, operands).map(|(first, second)| (seconds.push(second), first).1)
        })?;
        regs.extend(seconds);
        Ok(regs)
    }

    /// Translates an op that computes one result from numbers.
    fn compute(&mut self, op: Op, name: &str) -> Result<Regs> {
        let ir = self.ir;
        let from = self.lane(op.operand(ir, 0))?;
        let to = self.shapes.of(op.result(ir, 0).ty(ir))?.scalars.last().copied();
        let to = to.ok_or_else(unsupported)?;
        if let Some(step) = name.strip_prefix("intr.vector.reduce.") {
            return self.reduce(op, step, from).map(|result| smallvec![result]);
        }
        if let Some(step) = name.strip_suffix(".with.overflow") {
            let step = step.trim_start_matches("intr.");
            ensure!(self.lane(op.operand(ir, 1))? == from, "needs operands of one type");
            return self
                .lanewise_pairs(op, |this, it| this.overflowing(step, from.width(), it[0], it[1]));
        }
        match name {
            "icmp" => {
                let predicate = op.cast::<ICmpOp>(ir).predicate(ir);
                self.lanewise(op, |this, it| {
                    Ok(this.compare(predicate, from.width(), it[0], it[1]))
                })
            }
            "fcmp" => {
                let predicate = op.cast::<FCmpOp>(ir).predicate(ir);
                self.lanewise(op, |this, it| Ok(this.compare_floats(predicate, from, it[0], it[1])))
            }
            "intr.is.fpclass" => {
                let classes = op.cast::<IsFPClassOp>(ir).classes(ir);
                self.lanewise(op, |this, it| Ok(this.is_in_classes(it[0], from, classes)))
            }
            "intr.scmp" | "intr.ucmp" => self.lanewise(op, |this, it| {
                Ok(this.three_way(name == "intr.scmp", from.width(), to.width(), it[0], it[1]))
            }),
            "intr.ptrmask" => self.lanewise(op, |this, it| {
                let mask = this.resize(it[1], I64, false);
                Ok(this.ins().band(it[0], mask))
            }),
            "intr.powi" | "intr.ldexp" => {
                let width = self.lane(op.operand(ir, 1))?.width();
                self.lanewise(op, |this, it| this.with_exponent(name, from, it[0], it[1], width))
            }
            "intr.frexp" => self.lanewise_pairs(op, |this, it| Ok(this.frexp(from, to, it[0]))),
            "intr.sincos" => self.lanewise_pairs(op, |this, it| {
                Ok((this.float_op("intr.sin", from, it)?, this.float_op("intr.cos", from, it)?))
            }),
            "intr.lround" | "intr.llround" | "intr.lrint" | "intr.llrint" => {
                let rounding = if name.ends_with("round") { "intr.round" } else { "intr.rint" };
                self.lanewise(op, |this, it| {
                    let whole = this.float_op(rounding, from, it)?;
                    Ok(this.convert(whole, from, to, true))
                })
            }
            "trunc" | "zext" | "sext" | "inttoptr" | "ptrtoint" | "fpext" | "fptrunc"
            | "sitofp" | "uitofp" | "fptosi" | "fptoui" => {
                let is_signed = matches!(name, "sext" | "sitofp" | "fptosi");
                self.lanewise(op, |this, it| Ok(this.convert(it[0], from, to, is_signed)))
            }
            _ if from != to => Err(unsupported()),
            _ => self.lanewise(op, |this, it| this.scalar_op(name, from, it)),
        }
    }

    /// Translates an op whose operands and result are all of one type.
    pub(super) fn scalar_op(&mut self, name: &str, scalar: Scalar, regs: &[Reg]) -> Result<Reg> {
        match scalar {
            Scalar::Int(width) => self.integer_op(name, width, regs),
            _ => self.float_op(name, scalar, regs),
        }
    }

    /// Combines the lanes in order, after the start value if there is one.
    fn reduce(&mut self, op: Op, step: &str, scalar: Scalar) -> Result<Reg> {
        let name = match step {
            "fmax" | "fmin" => format!("intr.{}num", &step[1..]),
            "fmaximum" | "fminimum" => format!("intr.{}", &step[1..]),
            "smax" | "smin" | "umax" | "umin" => format!("intr.{step}"),
            _ => step.into(),
        };
        let lanes = self.all_regs(op.operands(self.ir))?;
        lanes[1..]
            .iter()
            .try_fold(lanes[0], |sum, &lane| self.scalar_op(&name, scalar, &[sum, lane]))
    }

    pub(super) fn all_regs(&mut self, values: Values<'_, 'c>) -> Result<Regs> {
        let mut all = Regs::new();
        for value in values {
            all.extend(self.regs(value)?);
        }
        Ok(all)
    }

    fn call_intrinsic(&mut self, call: CallIntrinsicOp<'c>) -> Result<Reg> {
        let (ir, name) = (self.ir, call.intrin(self.ir));
        let regs = self.all_regs(call.arguments(ir))?;
        match regs[..] {
            // Optimized C reads tables of strings with this.
            [table, offset]
                if name.bytes() == b"llvm.load.relative.i64"
                    && call.result(ir).is_some()
                    && regs.iter().all(|&reg| self.type_of(reg) == I64) =>
            {
                let entry = self.ins().iadd(table, offset);
                let distance = self.ins().sload32(MemFlagsData::new(), entry, 0);
                Ok(self.ins().iadd(table, distance))
            }
            _ => bail!("calls {name}, which cannot be compiled to native code"),
        }
    }
}
