//! Constants, changes of width, and views of the same bits as another type.

use super::super::shapes::{Scalar, integer_type, ones};
use super::{Reg, Regs, Translator};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData};
use dialekt::prelude::*;
use std::cmp::Ordering;

impl<'c> Translator<'_, 'c> {
    /// The lowest bits of a number, as an integer of the type `ty`.
    pub(super) fn int(&mut self, ty: clif::Type, bits: u128) -> Reg {
        if ty != I128 {
            return self.ins().iconst(ty, (bits & ones(ty.bits())) as i64);
        }
        let (low, high) = (self.int(I64, bits), self.int(I64, bits >> 64));
        self.ins().iconcat(low, high)
    }

    pub(super) fn constant(&mut self, scalar: Scalar, bits: u128) -> Reg {
        match scalar {
            Scalar::F32 => self.ins().f32const(Ieee32::with_bits(bits as u32)),
            Scalar::F64 => self.ins().f64const(Ieee64::with_bits(bits as u64)),
            _ => self.int(scalar.held_as(), bits),
        }
    }

    pub(super) fn masked(&mut self, reg: Reg, mask: u128) -> Reg {
        let mask = self.int(self.type_of(reg), mask);
        self.ins().band(reg, mask)
    }

    /// Clears the bits above `width`.
    pub(super) fn wrap(&mut self, reg: Reg, width: u32) -> Reg {
        if width == self.type_of(reg).bits() { reg } else { self.masked(reg, ones(width)) }
    }

    /// Fills the bits above `width` with the sign.
    pub(super) fn signed(&mut self, reg: Reg, width: u32) -> Reg {
        let spare = self.type_of(reg).bits() - width;
        if spare == 0 {
            return reg;
        }
        let (at_top, spare) = (self.shift_left(reg, spare), self.int(I64, spare.into()));
        self.ins().sshr(at_top, spare)
    }

    pub(super) fn shift_left(&mut self, reg: Reg, amount: u32) -> Reg {
        if amount == 0 {
            return reg;
        }
        let amount = self.int(I64, amount.into());
        self.ins().ishl(reg, amount)
    }

    pub(super) fn shift_right(&mut self, reg: Reg, amount: u32) -> Reg {
        if amount == 0 {
            return reg;
        }
        let amount = self.int(I64, amount.into());
        self.ins().ushr(reg, amount)
    }

    /// Converts between Cranelift's integer types.
    pub(super) fn resize(&mut self, reg: Reg, ty: clif::Type, is_signed: bool) -> Reg {
        match self.type_of(reg).bits().cmp(&ty.bits()) {
            Ordering::Equal => reg,
            Ordering::Greater => self.ins().ireduce(ty, reg),
            Ordering::Less if is_signed => self.ins().sextend(ty, reg),
            Ordering::Less => self.ins().uextend(ty, reg),
        }
    }

    /// Converts an integer of the width `from` to the width `to`.
    pub(super) fn change_width(&mut self, reg: Reg, from: u32, to: u32, is_signed: bool) -> Reg {
        let is_signed = is_signed && to > from;
        let reg = if is_signed { self.signed(reg, from) } else { reg };
        let reg = self.resize(reg, integer_type(to), is_signed);
        if is_signed || to < from { self.wrap(reg, to) } else { reg }
    }

    /// The same bits as another of Cranelift's types.
    pub(super) fn view_as(&mut self, reg: Reg, ty: clif::Type) -> Reg {
        if self.type_of(reg) == ty {
            return reg;
        }
        self.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), reg)
    }

    pub(super) fn as_integer(&mut self, reg: Reg) -> Reg {
        self.view_as(reg, integer_type(self.type_of(reg).bits()))
    }

    /// Joins pieces of `from` bits, lowest first, and cuts them into `count` pieces of `to` bits,
    /// which get the type `ty`. Bits that are missing are zero.
    pub(super) fn regroup(
        &mut self,
        pieces: &[Reg],
        from: u32,
        (to, ty): (u32, clif::Type),
        count: u32,
    ) -> Regs {
        let pieces: Regs = pieces.iter().map(|&piece| self.as_integer(piece)).collect();
        let group = |index: u32| {
            let (start, mut sum) = (index * to, None);
            for source in start / from..(start + to).div_ceil(from).min(pieces.len() as u32) {
                let first_bit = start.max(source * from);
                let part = self.shift_right(pieces[source as usize], first_bit - source * from);
                let part = self.resize(part, integer_type(to), false);
                let part = self.shift_left(part, first_bit - start);
                sum = Some(sum.map_or(part, |sum| self.ins().bor(sum, part)));
            }
            let sum = sum.unwrap_or_else(|| self.int(integer_type(to), 0));
            let sum = self.wrap(sum, to);
            self.view_as(sum, ty)
        };
        (0..count).map(group).collect()
    }

    pub(super) fn bitcast(&mut self, value: Value, ty: Type<'c>) -> Result<Regs> {
        let (regs, from, to) = (self.regs(value)?, self.lane(value)?, self.shapes.lane(ty)?);
        let lanes = self.shapes.of(ty)?.scalars.len() as u32;
        ensure!(
            regs.len() as u32 * from.width() == lanes * to.width(),
            "needs a result of as many bits as its operand"
        );
        Ok(self.regroup(&regs, from.width(), (to.width(), to.held_as()), lanes))
    }
}
