//! Translates a function of the `llvm` dialect to Cranelift's IR, and compiles that.
//!
//! Each value becomes a list of scalars: see [`Shape`](super::shapes::Shape).

mod aggregates;
mod atomics;
mod bits;
mod calls;
mod control;
mod floats;
mod frame;
mod integers;
mod memory;
mod ops;

use super::Destination;
use super::constants::{self, MAX_ALIGNMENT};
use super::program::{Blob, Referent, Relocation, Scope};
use super::shapes::{Scalar, Shapes};
use super::symbols::Kind;
use crate::llvm::{BlockAddressOp, ConstantOp, FuncOp};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, ExternalName, GlobalValueData, InstBuilder, StackSlot, UserExternalName,
};
use cranelift_codegen::{FinalizedMachReloc, FinalizedRelocTarget};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Variable};
use dialekt::prelude::*;
use foldhash::HashMap;
use frame::{Frame, Slot};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// One of Cranelift's values, which holds a [`Scalar`].
type Reg = clif::Value;

/// The scalars of a value.
type Regs = SmallVec<[Reg; 4]>;

/// Buffers that serve one function after another.
pub(super) struct Workspace {
    compiler: cranelift_codegen::Context,
    builder: FunctionBuilderContext,
}

impl Workspace {
    pub fn new() -> Self {
        Self { compiler: cranelift_codegen::Context::new(), builder: FunctionBuilderContext::new() }
    }
}

pub(super) fn compile<'c>(
    scope: Scope<'_, 'c>,
    shapes: &mut Shapes<'c>,
    Workspace { compiler, builder }: &mut Workspace,
    function: FuncOp<'c>,
) -> Result<Blob<Referent>> {
    let alignment = function.alignment(scope.ir).unwrap_or(1).max(16);
    ensure!(
        alignment.is_power_of_two() && alignment <= MAX_ALIGNMENT,
        "needs a power of two up to {MAX_ALIGNMENT} as its alignment"
    );
    compiler.clear();
    let mut translator = Translator {
        ir: scope.ir,
        scope,
        shapes,
        function,
        builder: FunctionBuilder::new(&mut compiler.func, builder),
        values: HashMap::default(),
        blocks: HashMap::default(),
        referents: Vec::new(),
        names: HashMap::default(),
        frame: Frame::default(),
    };
    translator.translate_body()?;
    let Translator { builder, referents, .. } = translator;
    builder.finalize(scope.isa.frontend_config());

    let code = match compiler.compile(scope.isa, &mut Default::default()) {
        Ok(code) => &code.buffer,
        Err(error) => bail!("cannot be compiled by Cranelift: {:?}", error.inner),
    };
    let runtime_name = cranelift_module::default_libcall_names();
    let relocation = |&FinalizedMachReloc { offset, kind, ref target, addend }| {
        let to = match target {
            FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                referents[name.as_u32() as usize].clone()
            }
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(function)) => {
                Referent::Runtime(runtime_name(*function))
            }
            other => bail!("needs a relocation to {other:?}, which cannot be linked"),
        };
        Ok(Relocation { offset, kind, to, addend })
    };
    let relocations = code.relocs().iter().map(relocation).collect::<Result<_>>()?;
    Ok(Blob::new(code.data().to_vec(), alignment.max(code.alignment.into()), relocations))
}

/// Where the translation of a value is. Constants are nowhere: they are made again at each use,
/// which spares the register allocator their long lives.
enum Binding {
    Regs(Regs),
    /// Each scalar is in a slot of its own, where it survives a `longjmp`.
    Saved(Vec<(StackSlot, clif::Type)>),
    /// It is the address of this slot.
    Address(Slot),
    /// It is the address of a variable that is only loaded and stored, and so needs none.
    Promoted(Variable),
}

struct Translator<'a, 'c> {
    ir: &'a Ir<'c>,
    scope: Scope<'a, 'c>,
    shapes: &'a mut Shapes<'c>,
    function: FuncOp<'c>,
    builder: FunctionBuilder<'a>,
    values: HashMap<Value, Binding>,
    blocks: HashMap<Block, clif::Block>,
    /// What each of the function's external names stands for, and the reverse.
    referents: Vec<Referent>,
    names: HashMap<Referent, ExternalName>,
    frame: Frame,
}

impl<'a, 'c> Translator<'a, 'c> {
    fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    fn type_of(&self, reg: Reg) -> clif::Type {
        self.builder.func.dfg.value_type(reg)
    }

    fn lane(&self, value: Value) -> Result<Scalar> {
        self.shapes.lane(value.ty(self.ir))
    }

    fn define(&mut self, value: Value, regs: Regs) -> Result {
        // The result types of many intrinsics are not verified.
        let shape = self.shapes.of(value.ty(self.ir))?;
        let expected = shape.scalars.iter().map(|scalar| scalar.held_as());
        if !regs.iter().map(|&reg| self.type_of(reg)).eq(expected) {
            bail!("cannot have a result of the type `{}`", value.ty(self.ir));
        }
        self.bind(value, regs);
        Ok(())
    }

    /// Defines a value whose scalars are known to suit its type.
    fn bind(&mut self, value: Value, regs: Regs) {
        let binding = if self.frame.returns_twice {
            Binding::Saved(regs.iter().map(|&reg| (self.save(reg), self.type_of(reg))).collect())
        } else {
            Binding::Regs(regs)
        };
        self.values.insert(value, binding);
    }

    fn define_result(&mut self, op: Op, regs: Regs) -> Result {
        self.define(op.result(self.ir, 0), regs)
    }

    fn regs(&mut self, value: Value) -> Result<Regs> {
        self.some_regs(value, 0..usize::MAX)
    }

    /// Those of a value's scalars whose indices are in `span`.
    fn some_regs(&mut self, value: Value, span: Range<usize>) -> Result<Regs> {
        let within = |len: usize| span.start..span.end.min(len);
        match self.values.get(&value) {
            Some(Binding::Regs(regs)) => Ok(Regs::from_slice(&regs[within(regs.len())])),
            Some(Binding::Saved(slots)) => {
                let load = |&(slot, ty)| self.builder.ins().stack_load(I64, ty, slot, 0);
                Ok(slots[within(slots.len())].iter().map(load).collect())
            }
            Some(&Binding::Address(slot)) => Ok(smallvec![self.slot_address(slot)]),
            _ => {
                let Some(op) = value.defining_op(self.ir) else { bail!("uses an unknown value") };
                let regs = self.constant_regs(op).map_err(|error| op.blame(self.ir, error))?;
                Ok(Regs::from_slice(&regs[within(regs.len())]))
            }
        }
    }

    /// A value that is one scalar.
    fn reg(&mut self, value: Value) -> Result<Reg> {
        match self.regs(value)?[..] {
            [reg] => Ok(reg),
            _ => bail!("needs a scalar, not `{}`, in native code", value.ty(self.ir)),
        }
    }

    fn operand(&mut self, op: Op, index: usize) -> Result<Reg> {
        self.reg(op.operand(self.ir, index))
    }

    /// The bits of a value that is a constant number.
    fn known_bits(&self, value: Value) -> Option<u128> {
        let constant = value.defined_by::<ConstantOp>(self.ir)?;
        constants::number(constant.value(self.ir), value.ty(self.ir)).ok()
    }

    fn constant_regs(&mut self, op: Op) -> Result<Regs> {
        let (ir, ty) = (self.ir, op.result(self.ir, 0).ty(self.ir));
        let shape = self.shapes.of(ty)?;
        if let Some(name) = constants::symbol_of(ir, op) {
            return Ok(smallvec![self.symbol_address(self.scope.symbols.find(name)?)]);
        }
        if let Some(block) = op.dyn_cast::<BlockAddressOp>(ir) {
            return Ok(smallvec![
                self.int(I64, constants::block_number(block.block_addr(ir).tag()))
            ]);
        }
        let bytes = match op.dyn_cast::<ConstantOp>(ir).map(|constant| constant.value(ir)) {
            Some(value) if ty.is_int_or_float() => {
                return Ok(smallvec![
                    self.constant(shape.scalars[0], constants::number(value, ty)?)
                ]);
            }
            Some(value) => constants::bytes(self.scope, self.shapes, value, ty)?,
            None => Vec::new(),
        };
        let mut regs = Regs::new();
        for leaf in &shape.leaves {
            for lane in 0..leaf.lanes {
                let width = leaf.scalar.width();
                let at = leaf.offset as u64 * 8 + u64::from(lane * width);
                regs.push(self.constant(leaf.scalar, constants::read_bits(&bytes, at, width)));
            }
        }
        Ok(regs)
    }

    fn external_name(&mut self, referent: Referent) -> ExternalName {
        let name = self.names.entry(referent).or_insert_with_key(|referent| {
            let name = UserExternalName::new(0, self.referents.len() as u32);
            self.referents.push(referent.clone());
            ExternalName::User(self.builder.func.declare_imported_user_function(name))
        });
        name.clone()
    }

    fn symbol_address(&mut self, index: usize) -> Reg {
        let Scope { symbols, destination, .. } = self.scope;
        let symbol = &symbols.list[index];
        let is_thread_local = symbol.kind == Kind::ThreadLocal;
        let tls = is_thread_local && destination == Destination::ObjectFile;
        let (name, colocated) =
            (self.external_name(Referent::Symbol(index)), symbol.is_near(destination));
        let data = GlobalValueData::Symbol { name, offset: 0.into(), colocated, tls };
        let global = self.builder.create_global_value(data);
        if tls {
            return self.ins().tls_value(I64, global);
        }
        let address = self.ins().symbol_value(I64, global);
        if is_thread_local {
            return self.call_runtime("__emutls_get_address", &[address], I64);
        }
        address
    }
}
