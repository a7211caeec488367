//! Arithmetic on integers of any width up to 128 bits.
//!
//! The bits above the width are zero in every operand, and so they are in every result, even in
//! one that is poison.

use super::super::shapes::{integer_type, ones};
use super::ops::unsupported;
use super::{Reg, Translator};
use crate::llvm::ICmpPredicate::{self, *};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use dialekt::{Result, ensure};

impl Translator<'_, '_> {
    pub(super) fn compare(&mut self, predicate: ICmpPredicate, width: u32, a: Reg, b: Reg) -> Reg {
        let condition = match predicate {
            Eq => IntCC::Equal,
            Ne => IntCC::NotEqual,
            Slt => IntCC::SignedLessThan,
            Sle => IntCC::SignedLessThanOrEqual,
            Sgt => IntCC::SignedGreaterThan,
            Sge => IntCC::SignedGreaterThanOrEqual,
            Ult => IntCC::UnsignedLessThan,
            Ule => IntCC::UnsignedLessThanOrEqual,
            Ugt => IntCC::UnsignedGreaterThan,
            Uge => IntCC::UnsignedGreaterThanOrEqual,
        };
        let is_signed = matches!(predicate, Slt | Sle | Sgt | Sge);
        let [a, b] = [a, b].map(|reg| if is_signed { self.signed(reg, width) } else { reg });
        self.ins().icmp(condition, a, b)
    }

    /// Compares with a constant, as unsigned numbers.
    pub(super) fn compare_with(&mut self, predicate: ICmpPredicate, reg: Reg, bits: u128) -> Reg {
        let ty = self.type_of(reg);
        let constant = self.int(ty, bits);
        self.compare(predicate, ty.bits(), reg, constant)
    }

    pub(super) fn is_negative(&mut self, reg: Reg, width: u32) -> Reg {
        self.compare_with(Uge, reg, 1 << (width - 1))
    }

    pub(super) fn three_way(&mut self, is_signed: bool, from: u32, to: u32, a: Reg, b: Reg) -> Reg {
        let [above, below] = if is_signed { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
            let holds = self.compare(predicate, from, a, b);
            self.resize(holds, integer_type(to), false)
        });
        let difference = self.ins().isub(above, below);
        self.wrap(difference, to)
    }

    pub(super) fn integer_op(&mut self, name: &str, width: u32, regs: &[Reg]) -> Result<Reg> {
        match *regs {
            [value] => self.unary(name, width, value),
            [a, b] => self.binary(name, width, a, b),
            [high, low, amount] if matches!(name, "intr.fshl" | "intr.fshr") => {
                self.funnel_shift(name == "intr.fshl", width, high, low, amount)
            }
            _ => Err(unsupported()),
        }
    }

    fn unary(&mut self, name: &str, width: u32, value: Reg) -> Result<Reg> {
        let ty = integer_type(width);
        let spare = ty.bits() - width;
        Ok(match name {
            "intr.abs" => {
                let (is_negative, negated) =
                    (self.is_negative(value, width), self.ins().ineg(value));
                let negated = self.wrap(negated, width);
                self.ins().select(is_negative, negated, value)
            }
            "intr.ctpop" => self.ins().popcnt(value),
            "intr.ctlz" => {
                let (zeros, spare) = (self.ins().clz(value), self.int(ty, spare.into()));
                self.ins().isub(zeros, spare)
            }
            "intr.cttz" => {
                let above = self.int(ty, !ones(width));
                let bounded = self.ins().bor(value, above);
                self.ins().ctz(bounded)
            }
            "intr.bitreverse" => {
                let reversed = self.ins().bitrev(value);
                self.shift_right(reversed, spare)
            }
            "intr.bswap" => {
                ensure!(width.is_multiple_of(16), "needs an even number of bytes");
                let swapped = self.ins().bswap(value);
                self.shift_right(swapped, spare)
            }
            _ => return Err(unsupported()),
        })
    }

    pub(super) fn binary(&mut self, name: &str, width: u32, a: Reg, b: Reg) -> Result<Reg> {
        let unwrapped = match name {
            "add" => self.ins().iadd(a, b),
            "sub" => self.ins().isub(a, b),
            "mul" => self.ins().imul(a, b),
            "and" => return Ok(self.ins().band(a, b)),
            "or" => return Ok(self.ins().bor(a, b)),
            "xor" => return Ok(self.ins().bxor(a, b)),
            "shl" | "lshr" | "ashr" => {
                let amount = if width > 64 { self.resize(b, I64, false) } else { b };
                match name {
                    "shl" => self.ins().ishl(a, amount),
                    "lshr" => return Ok(self.ins().ushr(a, amount)),
                    _ => {
                        let a = self.signed(a, width);
                        self.ins().sshr(a, amount)
                    }
                }
            }
            "udiv" if width > 64 => return Ok(self.call_runtime("__udivti3", &[a, b], I128)),
            "urem" if width > 64 => return Ok(self.call_runtime("__umodti3", &[a, b], I128)),
            "udiv" => return Ok(self.ins().udiv(a, b)),
            "urem" => return Ok(self.ins().urem(a, b)),
            "sdiv" | "srem" => {
                let [a, b] = [a, b].map(|reg| self.signed(reg, width));
                match name {
                    "sdiv" if width > 64 => self.call_runtime("__divti3", &[a, b], I128),
                    "srem" if width > 64 => self.call_runtime("__modti3", &[a, b], I128),
                    "sdiv" => self.ins().sdiv(a, b),
                    _ => self.ins().srem(a, b),
                }
            }
            "intr.smax" => return Ok(self.first_if(Sgt, width, a, b)),
            "intr.smin" => return Ok(self.first_if(Slt, width, a, b)),
            "intr.umax" => return Ok(self.first_if(Ugt, width, a, b)),
            "intr.umin" => return Ok(self.first_if(Ult, width, a, b)),
            _ => {
                let step = name.strip_prefix("intr.").and_then(|name| name.strip_suffix(".sat"));
                return self.saturating(step.ok_or_else(unsupported)?, width, a, b);
            }
        };
        Ok(self.wrap(unwrapped, width))
    }

    fn first_if(&mut self, predicate: ICmpPredicate, width: u32, a: Reg, b: Reg) -> Reg {
        let holds = self.compare(predicate, width, a, b);
        self.ins().select(holds, a, b)
    }

    fn funnel_shift(
        &mut self,
        is_left: bool,
        width: u32,
        high: Reg,
        low: Reg,
        amount: Reg,
    ) -> Result<Reg> {
        let whole = self.int(integer_type(width), width.into());
        let amount = if width.is_power_of_two() {
            self.masked(amount, (width - 1).into())
        } else {
            self.binary("urem", width, amount, whole)?
        };
        let rest = self.ins().isub(whole, amount);
        let (up, down, unshifted) =
            if is_left { (amount, rest, high) } else { (rest, amount, low) };
        let (high, low) =
            (self.binary("shl", width, high, up)?, self.binary("lshr", width, low, down)?);
        let (joined, is_shifted) = (self.ins().bor(high, low), self.compare_with(Ne, amount, 0));
        Ok(self.ins().select(is_shifted, joined, unshifted))
    }

    /// The wrapped result of a step such as `sadd` or `umul`, and whether it has overflowed.
    pub(super) fn overflowing(
        &mut self,
        step: &str,
        width: u32,
        a: Reg,
        b: Reg,
    ) -> Result<(Reg, Reg)> {
        let (is_signed, name) = (step.starts_with('s'), &step[1..]);
        let result = self.binary(name, width, a, b)?;
        let has_overflowed = match (name, is_signed) {
            ("add", false) => self.compare(Ult, width, result, a),
            ("sub", false) => self.compare(Ult, width, a, b),
            ("add" | "sub", true) => {
                // The result must lie on that side of `a` to which `b` points.
                let has_fallen =
                    self.compare(if name == "add" { Slt } else { Sgt }, width, result, a);
                let is_negative = self.is_negative(b, width);
                self.ins().bxor(has_fallen, is_negative)
            }
            ("shl", _) => {
                let restored =
                    self.binary(if is_signed { "ashr" } else { "lshr" }, width, result, b)?;
                self.compare(Ne, width, restored, a)
            }
            _ if width <= 64 => {
                let wide = integer_type(2 * width).bits();
                let [a, b, result] =
                    [a, b, result].map(|reg| self.change_width(reg, width, wide, is_signed));
                let exact = self.ins().imul(a, b);
                self.compare(Ne, wide, exact, result)
            }
            _ => self.product_overflows(is_signed, width, a, b, result)?,
        };
        Ok((result, has_overflowed))
    }

    /// Checks a product by dividing it, for widths that cannot be doubled.
    fn product_overflows(
        &mut self,
        is_signed: bool,
        width: u32,
        a: Reg,
        b: Reg,
        product: Reg,
    ) -> Result<Reg> {
        // Zero cannot divide, and -1 cannot divide the least number.
        let is_zero = self.compare_with(Eq, a, 0);
        let is_special = self.compare_with(Eq, a, if is_signed { ones(width) } else { 0 });
        let (is_either, one) = (self.ins().bor(is_zero, is_special), self.int(I128, 1));
        let divisor = self.ins().select(is_either, one, a);
        let quotient =
            self.binary(if is_signed { "sdiv" } else { "udiv" }, width, product, divisor)?;
        let differs = self.compare(Ne, width, quotient, b);
        let is_least = self.compare_with(Eq, product, 1 << (width - 1));
        Ok(self.ins().select(is_either, is_least, differs))
    }

    fn saturating(&mut self, step: &str, width: u32, a: Reg, b: Reg) -> Result<Reg> {
        let (ty, (result, has_overflowed)) =
            (integer_type(width), self.overflowing(step, width, a, b)?);
        let limit = match step {
            "usub" => self.int(ty, 0),
            "uadd" | "ushl" => self.int(ty, ones(width)),
            _ => {
                let is_negative = self.is_negative(a, width);
                let (least, most) =
                    (self.int(ty, 1 << (width - 1)), self.int(ty, ones(width) >> 1));
                self.ins().select(is_negative, least, most)
            }
        };
        Ok(self.ins().select(has_overflowed, limit, result))
    }
}
