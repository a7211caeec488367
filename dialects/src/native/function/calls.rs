//! Both sides of a call.

use super::super::Destination;
use super::super::program::Referent;
use super::super::target::{self, Convention, Parameter, Variadic};
use super::memory::access_flags;
use super::{Reg, Regs, Translator};
use crate::llvm::{CConv, CallOp, FuncOp, PointerType, TailCallKind, VaArgOp};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, AbiParam, ExtFuncData, Inst, InstBuilder};
use dialekt::prelude::*;
use smallvec::SmallVec;

/// The attributes of the arguments or of the result, from a call and from its callee.
#[derive(Clone, Copy)]
struct Attrs<'c>([Option<ArrayAttr<'c>>; 2]);

impl<'c> Attrs<'c> {
    fn get(self, index: usize, name: &str) -> Option<Attribute<'c>> {
        let mut lists = self.0.into_iter().flatten();
        lists.find_map(|list| list.values().get(index)?.dyn_cast::<DictionaryAttr>()?.lookup(name))
    }
}

fn verify_convention(convention: CConv) -> Result {
    ensure!(
        target::CONVENTIONS.contains(&convention),
        "has a calling convention other than C's, which native code lacks"
    );
    Ok(())
}

impl<'c> Translator<'_, 'c> {
    fn parameter(&mut self, ty: Type<'c>, attrs: Attrs<'c>, index: usize) -> Result<Parameter> {
        for name in ["llvm.inalloca", "llvm.preallocated", "llvm.nest"] {
            ensure!(attrs.get(index, name).is_none(), "uses `{name}`, which native code lacks");
        }
        let pointee = attrs.get(index, "llvm.byval").and_then(|it| it.dyn_cast::<TypeAttr>());
        let copied = match pointee.filter(|_| ty.isa::<PointerType>()) {
            Some(pointee) => {
                let layout = self.shapes.layout(pointee.value())?;
                let stated = attrs.get(index, "llvm.align").and_then(|it| it.dyn_cast());
                let alignment = stated.and_then(IntegerAttr::as_u64).unwrap_or(layout.alignment);
                Some((layout.stride().min(1 << 30) as u32, alignment))
            }
            None => None,
        };
        let is_signed = attrs.get(index, "llvm.signext").is_some();
        Ok(Parameter { shape: self.shapes.of(ty)?, is_signed, copied })
    }

    fn parameters(
        &mut self,
        types: impl Iterator<Item = Type<'c>>,
        attrs: Attrs<'c>,
    ) -> Result<SmallVec<[Parameter; 6]>> {
        types.enumerate().map(|(index, ty)| self.parameter(ty, attrs, index)).collect()
    }

    fn own_result(&mut self) -> Result<Option<Parameter>> {
        let (ty, attrs) = (self.function.function_type(self.ir), self.function.res_attrs(self.ir));
        ty.value_type().map(|ty| self.parameter(ty, Attrs([attrs, None]), 0)).transpose()
    }

    /// Appends the pieces in which a value is passed.
    fn pack(&mut self, parameter: &Parameter, regs: &[Reg], pieces: &mut Regs) {
        for (leaf, span) in parameter.shape.spans() {
            let (lanes, width) = (&regs[span], leaf.scalar.width());
            match target::carrier(leaf) {
                Some(ty) => {
                    let count = leaf.bits().div_ceil(ty.bits());
                    pieces.extend(self.regroup(lanes, width, (ty.bits(), ty), count));
                }
                None if parameter.is_signed => pieces.push(self.signed(lanes[0], width)),
                None => pieces.push(lanes[0]),
            }
        }
    }

    /// Makes a value from the next pieces.
    fn unpack(&mut self, parameter: &Parameter, pieces: &mut impl Iterator<Item = Reg>) -> Regs {
        let mut regs = Regs::new();
        for &leaf in &parameter.shape.leaves {
            let (width, held_as) = (leaf.scalar.width(), leaf.scalar.held_as());
            match target::carrier(leaf) {
                Some(ty) => {
                    let own: Regs = pieces.take(leaf.bits().div_ceil(ty.bits()) as usize).collect();
                    regs.extend(self.regroup(&own, ty.bits(), (width, held_as), leaf.lanes));
                }
                None => regs.extend(pieces.next().map(|piece| self.wrap(piece, width))),
            }
        }
        regs
    }

    pub(super) fn receive_arguments(&mut self, entry: Block) -> Result {
        let (ir, function) = (self.ir, self.function);
        verify_convention(function.cconv(ir))?;
        let attrs = Attrs([function.arg_attrs(ir), None]);
        let (parameters, result) =
            (self.parameters(entry.arguments(ir).types(), attrs)?, self.own_result()?);
        let has_sret = result.is_none() && attrs.get(0, "llvm.sret").is_some();
        let is_variadic = function.function_type(ir).is_variadic();
        let variadic = if is_variadic { Variadic::Definition } else { Variadic::No };
        let convention = Convention::new(&parameters, result.as_ref(), has_sret, variadic)?;

        // The builder's own method refuses once the block has instructions.
        let (block, graph) = (self.blocks[&entry], &mut self.builder.func.dfg);
        let add = |parameter: &AbiParam| graph.append_block_param(block, parameter.value_type);
        let received: Regs = convention.signature.params.iter().map(add).collect();
        if convention.returns_in_memory || has_sret {
            self.frame.result_address = Some(self.save(received[convention.positions[0]]));
        }
        if is_variadic {
            let area = self.slot(target::VARIADIC_AREA_SIZE, target::STACK_ALIGNMENT);
            let address = self.slot_address(area);
            target::save_variadic_arguments(&mut self.builder, &convention, &received, address);
            self.frame.variadic_area = Some(area);
        }
        let positions = convention.positions.iter().skip(convention.returns_in_memory.into());
        let mut pieces = positions.map(|&position| received[position]);
        for (argument, parameter) in entry.arguments(ir).zip(&parameters) {
            let regs = self.unpack(parameter, &mut pieces);
            self.bind(argument, regs);
        }
        self.builder.func.signature = convention.signature;
        Ok(())
    }

    pub(super) fn return_from(&mut self, op: Op) -> Result {
        let (regs, mut pieces) = (self.all_regs(op.operands(self.ir))?, Regs::new());
        let address =
            self.frame.result_address.map(|slot| self.ins().stack_load(I64, I64, slot, 0));
        pieces.extend(address);
        match (self.own_result()?, address) {
            (Some(result), Some(to)) => self.store(&result.shape, &regs, to, access_flags(false)),
            (Some(result), None) => self.pack(&result, &regs, &mut pieces),
            (None, _) => {}
        }
        self.stack_restore(None);
        self.ins().return_(&pieces);
        Ok(())
    }

    pub(super) fn call(&mut self, call: CallOp<'c>) -> Result {
        let (ir, symbols) = (self.ir, self.scope.symbols);
        verify_convention(call.cconv(ir))?;
        ensure!(
            call.tail_call_kind(ir) != TailCallKind::MustTail,
            "must reuse its caller's frame, which native code cannot promise"
        );
        let callee = call.callee(ir).map(|name| symbols.find(name)).transpose()?;
        let declared = callee.and_then(|index| symbols.list[index].op.dyn_cast::<FuncOp>(ir));
        let arguments = call.callee_operands(ir).slice(usize::from(callee.is_none())..);
        let attrs = Attrs([call.arg_attrs(ir), declared.and_then(|it| it.arg_attrs(ir))]);
        let parameters = self.parameters(arguments.types(), attrs)?;
        let result_type = call.result(ir).map(|result| result.ty(ir));
        let result = result_type.map(|ty| self.parameter(ty, Attrs([None; 2]), 0)).transpose()?;
        let signature = declared.map(|it| it.function_type(ir)).or(call.var_callee_type(ir));
        let is_variadic = signature.is_some_and(|signature| signature.is_variadic());
        let variadic = if is_variadic { Variadic::Call } else { Variadic::No };
        let convention = Convention::new(&parameters, result.as_ref(), false, variadic)?;

        let mut pieces = Regs::new();
        if let Some(ty) = result_type.filter(|_| convention.returns_in_memory) {
            let layout = self.shapes.layout(ty)?;
            pieces.push(self.temporary(layout.stride(), layout.alignment));
        }
        for (argument, parameter) in arguments.zip(&parameters) {
            let mut regs = self.regs(argument)?;
            // Cranelift copies whole words, and so would read past the end.
            if let Some((size, _)) = parameter.copied.filter(|(size, _)| !size.is_multiple_of(8)) {
                let padded = self.temporary(size.next_multiple_of(8).into(), 8);
                self.copy(padded, std::mem::replace(&mut regs[0], padded), size.into());
            }
            self.pack(parameter, &regs, &mut pieces);
        }
        let address = match callee {
            Some(index) if is_variadic => Some(self.symbol_address(index)),
            Some(_) => None,
            None => Some(self.operand(*call, 0)?),
        };
        pieces.extend(address.filter(|_| is_variadic));

        let Convention { signature, positions, stack_size, returns_in_memory, .. } = convention;
        let passed = self.with_padding(&signature, &positions, &pieces);
        let instruction = match (callee, address) {
            _ if is_variadic => {
                self.call_directly(Referent::Trampoline(stack_size), signature, &passed)
            }
            (Some(index), _) => self.call_directly(Referent::Symbol(index), signature, &passed),
            (None, address) => {
                let signature = self.builder.import_signature(signature);
                let address = address.expect("a call has a name or an address");
                self.ins().call_indirect(signature, address, &passed)
            }
        };
        let Some(result) = result else { return Ok(()) };
        let regs = if returns_in_memory {
            self.load(&result.shape, pieces[0], access_flags(false))
        } else {
            let returned = Regs::from_slice(self.builder.inst_results(instruction));
            self.unpack(&result, &mut returned.into_iter())
        };
        self.define_result(*call, regs)
    }

    /// Puts each piece at its position in a signature, and zeros elsewhere.
    fn with_padding(
        &mut self,
        signature: &clif::Signature,
        positions: &[usize],
        pieces: &[Reg],
    ) -> Regs {
        let mut placed: SmallVec<[_; 16]> = SmallVec::from_elem(None, signature.params.len());
        positions.iter().zip(pieces).for_each(|(&position, &piece)| placed[position] = Some(piece));
        let or_zero = |(piece, parameter): (Option<Reg>, &AbiParam)| {
            piece.unwrap_or_else(|| {
                let zero = self.int(I64, 0);
                self.view_as(zero, parameter.value_type)
            })
        };
        placed.into_iter().zip(&signature.params).map(or_zero).collect()
    }

    fn call_directly(
        &mut self,
        callee: Referent,
        signature: clif::Signature,
        passed: &[Reg],
    ) -> Inst {
        // The system's linker brings any function near, with a stub if it must.
        let colocated = self.scope.destination == Destination::ObjectFile
            || match callee {
                Referent::Symbol(index) => self.scope.symbols.list[index].is_defined,
                Referent::Runtime(_) => false,
                Referent::Trampoline(_) => true,
            };
        let (name, signature) =
            (self.external_name(callee), self.builder.import_signature(signature));
        let callee = ExtFuncData { name, signature, colocated, patchable: false };
        let callee = self.builder.import_function(callee);
        self.ins().call(callee, passed)
    }

    /// Calls a function of the C library or the support library, with a few scalars.
    pub(super) fn call_runtime(
        &mut self,
        name: &str,
        arguments: &[Reg],
        result: clif::Type,
    ) -> Reg {
        let mut signature = clif::Signature::new(self.scope.isa.default_call_conv());
        signature.params.extend(arguments.iter().map(|&reg| AbiParam::new(self.type_of(reg))));
        signature.returns.push(AbiParam::new(result));
        let call = self.call_directly(Referent::Runtime(name.into()), signature, arguments);
        self.builder.inst_results(call)[0]
    }

    pub(super) fn va_start(&mut self, list: Reg) -> Result {
        let Some(area) = self.frame.variadic_area else { bail!("is not in a variadic function") };
        let first = self.slot_address(area);
        self.copy(list, first, target::VA_LIST_SIZE);
        Ok(())
    }

    pub(super) fn va_arg(&mut self, op: VaArgOp<'c>) -> Result<Regs> {
        let (list, ty) = (self.reg(op.list(self.ir))?, op.result(self.ir).ty(self.ir));
        let shape = self.shapes.of(ty)?;
        let address = match shape.scalars[..] {
            [scalar] if scalar.width() <= 64 => {
                target::next_variadic_argument(&mut self.builder, list, scalar)
            }
            _ => bail!("reads `{ty}`, but in native code it reads only scalars of up to 64 bits"),
        };
        Ok(self.load(&shape, address, access_flags(false)))
    }
}
