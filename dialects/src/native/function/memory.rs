//! Loads, stores and addresses.

use super::super::constants;
use super::super::shapes::{Leaf, Scalar, Shape, integer_type};
use super::{Binding, Reg, Regs, Translator};
use crate::llvm::{AtomicOrdering, GepOp, LoadOp, StoreOp};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use dialekt::prelude::*;
use smallvec::smallvec;

/// Cranelift keeps an access that may trap, even if its result is unused.
pub(super) fn access_flags(is_volatile: bool) -> MemFlagsData {
    if is_volatile { MemFlagsData::new() } else { MemFlagsData::new().with_notrap() }
}

/// The offset and the width of each access that together touch just the bytes of a scalar.
fn accesses(scalar: Scalar) -> impl Iterator<Item = (u32, u32)> {
    let size = scalar.width().div_ceil(8);
    let sizes = [16, 8, 4, 2, 1].into_iter().filter(move |part| size & part != 0);
    sizes.map(move |part| (size & !(2 * part - 1), part * 8))
}

/// The bytes of a vector whose lanes do not each start on one.
fn packed_bytes(leaf: Leaf) -> Option<Leaf> {
    let is_packed = leaf.lanes > 1 && !leaf.scalar.width().is_multiple_of(8);
    is_packed.then(|| Leaf { scalar: Scalar::Int(8), lanes: leaf.bits().div_ceil(8), ..leaf })
}

fn lane_offsets(leaf: Leaf) -> impl Iterator<Item = i32> {
    (0..leaf.lanes).map(move |lane| leaf.offset + (lane * leaf.scalar.width() / 8) as i32)
}

impl<'c> Translator<'_, 'c> {
    pub(super) fn load_op(&mut self, load: LoadOp<'c>) -> Result<Regs> {
        let ir = self.ir;
        if let Some(&Binding::Promoted(variable)) = self.values.get(&load.addr(ir)) {
            return Ok(smallvec![self.builder.use_var(variable)]);
        }
        let address = self.reg(load.addr(ir))?;
        if load.ordering(ir) != AtomicOrdering::NotAtomic {
            return Ok(smallvec![self.atomic_load(address, load.result(ir))?]);
        }
        let shape = self.shapes.of(load.result(ir).ty(ir))?;
        Ok(self.load(&shape, address, access_flags(load.volatile(ir))))
    }

    pub(super) fn store_op(&mut self, store: StoreOp<'c>) -> Result {
        let (ir, value) = (self.ir, store.value(self.ir));
        let regs = self.regs(value)?;
        if let Some(&Binding::Promoted(variable)) = self.values.get(&store.addr(ir)) {
            self.builder.def_var(variable, regs[0]);
            return Ok(());
        }
        let address = self.reg(store.addr(ir))?;
        if store.ordering(ir) != AtomicOrdering::NotAtomic {
            return self.atomic_store(address, value);
        }
        let shape = self.shapes.of(value.ty(ir))?;
        self.store(&shape, &regs, address, access_flags(store.volatile(ir)));
        Ok(())
    }

    pub(super) fn load(&mut self, shape: &Shape, address: Reg, flags: MemFlagsData) -> Regs {
        let mut regs = Regs::new();
        for &leaf in &shape.leaves {
            let stored = packed_bytes(leaf).unwrap_or(leaf);
            let load = |offset| self.load_scalar(stored.scalar, address, offset, flags);
            let lanes: Regs = lane_offsets(stored).map(load).collect();
            regs.extend(match packed_bytes(leaf) {
                Some(_) => {
                    let lane = (leaf.scalar.width(), leaf.scalar.held_as());
                    self.regroup(&lanes, 8, lane, leaf.lanes)
                }
                None => lanes,
            });
        }
        regs
    }

    fn load_scalar(
        &mut self,
        scalar: Scalar,
        address: Reg,
        offset: i32,
        flags: MemFlagsData,
    ) -> Reg {
        let ty = scalar.held_as();
        if scalar.width() == ty.bits() {
            return self.ins().load(ty, flags, address, offset);
        }
        let mut sum = self.int(ty, 0);
        for (start, width) in accesses(scalar) {
            let part = self.ins().load(integer_type(width), flags, address, offset + start as i32);
            let part = self.resize(part, ty, false);
            let part = self.shift_left(part, start * 8);
            sum = if start == 0 { part } else { self.ins().bor(sum, part) };
        }
        self.wrap(sum, scalar.width())
    }

    pub(super) fn store(&mut self, shape: &Shape, regs: &[Reg], address: Reg, flags: MemFlagsData) {
        for (leaf, span) in shape.spans() {
            let (leaf, lanes) = match packed_bytes(leaf) {
                Some(bytes) => {
                    (bytes, self.regroup(&regs[span], leaf.scalar.width(), (8, I8), bytes.lanes))
                }
                None => (leaf, Regs::from_slice(&regs[span])),
            };
            for (lane, offset) in lanes.into_iter().zip(lane_offsets(leaf)) {
                for (start, width) in accesses(leaf.scalar) {
                    let part = self.shift_right(lane, start * 8);
                    let part = self.resize(part, integer_type(width), false);
                    self.ins().store(flags, part, address, offset + start as i32);
                }
            }
        }
    }

    pub(super) fn element_address(&mut self, gep: GepOp<'c>) -> Result<Regs> {
        let displacement = self.shapes.displacement(self.ir, gep)?;
        let lanes = self.shapes.of(gep.result(self.ir).ty(self.ir))?.scalars.len();
        let (mut addresses, mut constant) = (self.regs(gep.base(self.ir))?, displacement.constant);
        addresses.resize(lanes, addresses[0]);
        for (index, stride) in displacement.scaled {
            let width = self.lane(index)?.width();
            if let Some(bits) = self.known_bits(index) {
                let index = constants::sign_extended(bits, width) as u64;
                constant = constant.wrapping_add(index.wrapping_mul(stride));
                continue;
            }
            for (address, &index) in addresses.iter_mut().zip(self.regs(index)?.iter().cycle()) {
                let index = self.change_width(index, width, 64, true);
                // Cranelift folds a shift into the access.
                let offset = if stride.is_power_of_two() {
                    self.shift_left(index, stride.ilog2())
                } else {
                    self.ins().imul_imm_s(index, stride as i64)
                };
                *address = self.ins().iadd(*address, offset);
            }
        }
        if constant != 0 {
            addresses.iter_mut().for_each(|it| *it = self.ins().iadd_imm_s(*it, constant as i64));
        }
        Ok(addresses)
    }

    /// Copies bytes between ranges that may overlap.
    pub(super) fn copy(&mut self, to: Reg, from: Reg, size: u64) {
        let (config, flags) = (self.scope.isa.frontend_config(), access_flags(true));
        self.builder.emit_small_memory_copy(config, to, from, size, 1, 1, false, flags);
    }

    /// Translates `memcpy`, `memmove` or `memset`.
    pub(super) fn bulk_write(&mut self, op: Op, name: &str) -> Result {
        let (ir, is_fill) = (self.ir, name.starts_with("intr.memset"));
        let (to, source) = (self.operand(op, 0)?, self.operand(op, 1)?);
        let operand = op.operands(ir).get(2);
        let known = match operand {
            Some(size) => self.known_bits(size).map(|size| size as u64),
            None => op.attr::<IntegerAttr>(ir, "len").and_then(|size| size.value().to_u64()),
        };
        let size = match (known, operand) {
            (Some(size @ ..=0xFFFF), _) if !is_fill => {
                self.copy(to, source, size);
                return Ok(());
            }
            (Some(size), _) => self.int(I64, size.into()),
            (None, Some(size)) => self.reg(size)?,
            (None, None) => bail!("has a length of more than 64 bits"),
        };
        let size = self.resize(size, I64, false);
        let source = if is_fill { self.resize(source, I32, false) } else { source };
        // LLVM's `memcpy`, unlike C's, may copy a range onto itself.
        self.call_runtime(if is_fill { "memset" } else { "memmove" }, &[to, source, size], I64);
        Ok(())
    }
}
