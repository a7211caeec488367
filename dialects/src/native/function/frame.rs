//! A function's own memory.
//!
//! Cranelift's frames have a fixed size. So an `alloca` whose size is unknown, or that may run more
//! than once, takes a block from `malloc`, and the function keeps a linked list of those.

use super::super::target::STACK_ALIGNMENT;
use super::control::Visit;
use super::ops::{TRAP, is_hint, mnemonic};
use super::{Binding, Reg, Translator};
use crate::llvm::{AllocaOp, AtomicOrdering, CallOp, FuncOp, LoadOp, PointerType, StoreOp};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind};
use dialekt::prelude::*;
use smallvec::smallvec;
use std::cmp::Reverse;

const MAX_FRAME_SIZE: u64 = 1 << 30;

/// The most variables of a function that are kept out of memory. Each costs time in every block.
const MAX_PROMOTED: usize = 1024;

/// The functions that return twice even where no attribute says so.
const RETURNING_TWICE: [&str; 6] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "getcontext", "vfork"];

/// Memory in the frame.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    slot: StackSlot,
    alignment: u64,
}

#[derive(Default)]
pub(super) struct Frame {
    size: u64,
    /// Whether the function calls `setjmp` or the like. Cranelift may reuse any register or spill
    /// slot between the two returns, so then no value stays in those.
    pub returns_twice: bool,
    /// Holds the address of the newest block from `malloc`, which starts with that of the next.
    newest_block: Option<StackSlot>,
    /// Holds the address at which the caller wants the result.
    pub result_address: Option<StackSlot>,
    /// Holds what `va_start` copies.
    pub variadic_area: Option<Slot>,
}

impl<'c> Translator<'_, 'c> {
    pub(super) fn slot(&mut self, size: u64, alignment: u64) -> Slot {
        let size = size.max(1).saturating_add(alignment.saturating_sub(STACK_ALIGNMENT));
        self.frame.size = self.frame.size.saturating_add(size).saturating_add(STACK_ALIGNMENT);
        let (size, shift) = (size.min(MAX_FRAME_SIZE), alignment.min(STACK_ALIGNMENT).ilog2());
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, size as u32, shift as u8);
        Slot { slot: self.builder.create_sized_stack_slot(data), alignment }
    }

    pub(super) fn verify_frame_size(&self) -> Result {
        ensure!(self.frame.size <= MAX_FRAME_SIZE, "needs more than 1 GiB of stack");
        Ok(())
    }

    pub(super) fn slot_address(&mut self, Slot { slot, alignment }: Slot) -> Reg {
        let address = self.ins().stack_addr(I64, slot, 0);
        if alignment > STACK_ALIGNMENT { self.align_up(address, alignment) } else { address }
    }

    fn align_up(&mut self, address: Reg, alignment: u64) -> Reg {
        let above = self.ins().iadd_imm_s(address, (alignment - 1) as i64);
        self.masked(above, alignment.wrapping_neg().into())
    }

    /// The address of new memory in the frame.
    pub(super) fn temporary(&mut self, size: u64, alignment: u64) -> Reg {
        let slot = self.slot(size, alignment);
        self.slot_address(slot)
    }

    /// Stores a scalar in a slot of its own.
    pub(super) fn save(&mut self, reg: Reg) -> StackSlot {
        let size = self.type_of(reg).bytes().into();
        let slot = self.slot(size, size).slot;
        self.ins().stack_store(I64, reg, slot, 0);
        slot
    }

    /// Decides where each `alloca` lives.
    pub(super) fn plan_frame(&mut self, visits: &[Visit]) -> Result {
        let (ir, mut allocas) = (self.ir, Vec::new());
        for visit in visits {
            for op in visit.block.ops(ir) {
                if let Some(alloca) = op.dyn_cast::<AllocaOp>(ir) {
                    allocas.push((self.plain_accesses(alloca), alloca, visit.may_repeat));
                } else if let Some(call) = op.dyn_cast::<CallOp>(ir) {
                    self.frame.returns_twice |= self.returns_twice(call);
                }
            }
        }
        allocas.sort_by_key(|&(accesses, ..)| Reverse(accesses));
        for (rank, (accesses, alloca, may_repeat)) in allocas.into_iter().enumerate() {
            let is_promoted =
                accesses.is_some() && rank < MAX_PROMOTED && !self.frame.returns_twice;
            // Nothing can tell the instances apart if the address is only loaded from and stored to.
            let placed = self.place(alloca, is_promoted, may_repeat && accesses.is_none());
            placed.map_err(|error| alloca.blame(ir, error))?;
        }
        Ok(())
    }

    fn place(&mut self, alloca: AllocaOp<'c>, is_promoted: bool, may_repeat: bool) -> Result {
        let ir = self.ir;
        let (stride, alignment) = self.element_layout(alloca)?;
        let binding = match self.known_bits(alloca.array_size(ir)) {
            _ if is_promoted => {
                let scalar = self.shapes.lane(alloca.elem_type(ir))?;
                Binding::Promoted(self.builder.declare_var(scalar.held_as()))
            }
            Some(count) if !may_repeat => {
                let size = count.saturating_mul(stride.into()).try_into().unwrap_or(u64::MAX);
                Binding::Address(self.slot(size, alignment))
            }
            _ => {
                if self.frame.newest_block.is_none() {
                    let null = self.int(I64, 0);
                    self.frame.newest_block = Some(self.save(null));
                }
                return Ok(());
            }
        };
        self.values.insert(alloca.result(ir), binding);
        self.verify_frame_size()
    }

    fn element_layout(&self, alloca: AllocaOp<'c>) -> Result<(u64, u64)> {
        let layout = self.shapes.layout(alloca.elem_type(self.ir))?;
        let stated = alloca.alignment(self.ir).filter(|&alignment| alignment != 0);
        let alignment = stated.unwrap_or(layout.preferred_alignment);
        ensure!(alignment.is_power_of_two(), "needs a power of two as its alignment");
        Ok((layout.stride(), alignment))
    }

    /// How often a scalar variable is loaded and stored, if nothing else is done with its address.
    fn plain_accesses(&self, alloca: AllocaOp<'c>) -> Option<usize> {
        let (ir, address, ty) = (self.ir, alloca.result(self.ir), alloca.elem_type(self.ir));
        let is_plain = |op: Op| {
            let (value, is_volatile, ordering) = if let Some(load) = op.dyn_cast::<LoadOp>(ir) {
                (load.result(ir), load.volatile(ir), load.ordering(ir))
            } else if let Some(store) = op.dyn_cast::<StoreOp>(ir) {
                (store.value(ir), store.volatile(ir), store.ordering(ir))
            } else {
                return is_hint(mnemonic(ir, op));
            };
            value != address
                && value.ty(ir) == ty
                && !is_volatile
                && ordering == AtomicOrdering::NotAtomic
        };
        let is_scalar = ty.is_int_or_float() || ty.isa::<PointerType>();
        (is_scalar && self.known_bits(alloca.array_size(ir)) == Some(1)).then_some(())?;
        address.users(ir).try_fold(0, |count, user| is_plain(user).then_some(count + 1))
    }

    fn returns_twice(&self, call: CallOp<'c>) -> bool {
        let (ir, symbols) = (self.ir, self.scope.symbols);
        let callee = call.callee(ir).and_then(|name| symbols.find(name).ok());
        callee.map(|index| &symbols.list[index]).is_some_and(|callee| {
            let attrs = callee.op.dyn_cast::<FuncOp>(ir).and_then(|it| it.passthrough(ir));
            let mut names = attrs.iter().flat_map(|it| it.values()).filter_map(|it| it.dyn_cast());
            RETURNING_TWICE.contains(&callee.name.as_str())
                || names.any(|name: StringAttr| name.bytes() == b"returns_twice")
        })
    }

    pub(super) fn alloca(&mut self, alloca: AllocaOp<'c>) -> Result {
        let address = alloca.result(self.ir);
        let Some(newest) = self.frame.newest_block.filter(|_| !self.values.contains_key(&address))
        else {
            return Ok(());
        };
        let (stride, alignment) = self.element_layout(alloca)?;
        let count = self.reg(alloca.array_size(self.ir))?;
        let count = self.resize(count, I64, false);
        let size = self.ins().imul_imm_s(count, stride as i64);
        let size = self.ins().iadd_imm_s(size, (alignment + 8) as i64);
        let block = self.call_runtime("malloc", &[size], I64);
        self.ins().trapz(block, TRAP);
        let next = self.stack_save();
        self.ins().store(MemFlagsData::trusted(), next, block, 0);
        self.ins().stack_store(I64, block, newest, 0);
        let start = self.ins().iadd_imm_s(block, 8);
        let start = self.align_up(start, alignment);
        self.define(address, smallvec![start])
    }

    pub(super) fn stack_save(&mut self) -> Reg {
        match self.frame.newest_block {
            Some(newest) => self.ins().stack_load(I64, I64, newest, 0),
            None => self.int(I64, 0),
        }
    }

    /// Frees the blocks that are newer than `saved`, or all of them.
    pub(super) fn stack_restore(&mut self, saved: Option<Reg>) {
        let Some(newest) = self.frame.newest_block else { return };
        let saved = saved.unwrap_or_else(|| self.int(I64, 0));
        let [test, free, done] = [(); 3].map(|()| self.builder.create_block());
        self.ins().jump(test, &[]);

        self.builder.switch_to_block(test);
        let block = self.stack_save();
        let is_done = self.ins().icmp(IntCC::Equal, block, saved);
        self.ins().brif(is_done, done, &[], free, &[]);

        self.builder.switch_to_block(free);
        let next = self.ins().load(I64, MemFlagsData::trusted(), block, 0);
        self.ins().stack_store(I64, next, newest, 0);
        self.call_runtime("free", &[block], I64);
        self.ins().jump(test, &[]);
        self.builder.switch_to_block(done);
    }
}
