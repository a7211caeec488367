//! Calls of functions, of intrinsics by name, and of inline assembly.

use super::function::{Edge, Untyped};
use super::types::{Sequence, struct_body};
use super::writer::{Flags, List, Name, Piece, Writer, keyword};
use crate::llvm::*;
use dialekt::prelude::*;

/// The intrinsics that are variadic, each with the number of its fixed parameters.
const VARIADIC_INTRINSICS: [(&str, usize); 14] = [
    ("llvm.coro.end.async", 2),
    ("llvm.coro.end.results", 0),
    ("llvm.coro.suspend.async", 3),
    ("llvm.coro.suspend.retcon", 0),
    ("llvm.experimental.deoptimize", 0),
    ("llvm.experimental.gc.statepoint", 5),
    ("llvm.experimental.guard", 1),
    ("llvm.experimental.patchpoint", 4),
    ("llvm.experimental.stackmap", 2),
    ("llvm.fake.use", 0),
    ("llvm.icall.branch.funnel", 0),
    ("llvm.localescape", 0),
    ("llvm.objc.clang.arc.noop.use", 0),
    ("llvm.objc.clang.arc.use", 0),
];

impl<'c> Piece<'c> for FastmathFlags {
    fn write(self, w: &mut Writer<'_, 'c>) {
        if self == Self::FAST { w.put(" fast") } else { w.put(Flags(self)) }
    }
}

/// The op's flags, if it gives floats. On any other op they mean nothing, and LLVM refuses them.
pub(super) fn fastmath(ir: &Ir<'_>, op: Op) -> Option<FastmathFlags> {
    let mut ty = op.results(ir).next()?.ty(ir);
    if let Some(body) = struct_body(ty).filter(|_| ty.cast::<StructType>().name().is_none()) {
        ty = *body.elements.first().filter(|&first| body.elements.iter().all(|it| it == first))?;
    }
    while let Some(sequence) = Sequence::of(ty) {
        ty = sequence.element;
    }
    LlvmFloat::matches(ty).then(|| op.attr(ir, "fastmathFlags"))?.map(FastmathFlagsAttr::value)
}

impl<'c> Piece<'c> for CConv {
    fn write(self, w: &mut Writer<'_, 'c>) {
        match self {
            Self::C => {}
            Self::Fast | Self::Cold | Self::Tail => w.put((" ", keyword(self))),
            // LLVM's keywords for many of the others differ from the dialect's.
            _ => w.put((" cc ", self.bits())),
        }
    }
}

impl<'c> Piece<'c> for TailCallKind {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put((self != Self::None).then(|| (keyword(self), " ")));
    }
}

/// The type of an op's result, or `void`.
pub(super) fn result_type<'c>(ir: &Ir<'c>, op: Op) -> Type<'c> {
    op.results(ir).next().map_or_else(|| VoidType::get(ir.context()).into(), |result| result.ty(ir))
}

impl<'c> Writer<'_, 'c> {
    pub fn call(&mut self, call: CallOp<'c>) -> Result {
        let ir = self.ir;
        self.put((call.tail_call_kind(ir), "call", fastmath(ir, *call)));
        self.callee_and_arguments(call.cast(ir), call.tail_call_kind(ir))?;
        self.shared_attributes(call.memory_effects(ir));
        self.bundles(call.op_bundle_tags(ir), call.op_bundle_operands(ir));
        self.aliasing()
    }

    pub fn invoke(&mut self, invoke: InvokeOp<'c>) -> Result {
        let ir = self.ir;
        self.put("invoke");
        self.callee_and_arguments(invoke.cast(ir), TailCallKind::None)?;
        self.bundles(invoke.op_bundle_tags(ir), invoke.op_bundle_operands(ir));
        self.put((" to ", Edge(0), " unwind ", Edge(1)));
        self.branch_weights(invoke.branch_weights(ir));
        Ok(())
    }

    fn callee_and_arguments(&mut self, call: CallLike<'c>, kind: TailCallKind) -> Result {
        let ir = self.ir;
        self.put(call.cconv(ir));
        self.parameter_attributes(call.res_attrs(ir), 0)?;
        let variadic = |op: Op| {
            Some(op.dyn_cast::<FuncOp>(ir)?.function_type(ir)).filter(|it| it.is_variadic())
        };
        let declared = || variadic(*self.module.symbols.get(&call.callee(ir)?.name())?);
        let signature = call.var_callee_type(ir).or_else(declared);
        let ty = signature.map_or_else(|| result_type(ir, *call), Type::from);
        match call.callee(ir) {
            Some(name) => self.put((" ", ty, " ", name)),
            None => {
                let pointer = call.operand(ir, 0);
                let space = pointer.ty(ir).cast::<PointerType>().address_space();
                let is_usual = pointer.ty(ir) == self.module.code_pointer;
                self.put((
                    (!is_usual).then_some((" addrspace(", space, ")")),
                    " ",
                    ty,
                    " ",
                    Untyped(pointer),
                ));
            }
        }
        let arguments = call.call_arguments(ir);
        let separator = if arguments.is_empty() { "" } else { ", " };
        self.arguments(arguments, call.arg_attrs(ir))?;
        // Such a call passes on the variadic arguments of its function.
        let forwards =
            kind == TailCallKind::MustTail && call.parent(ir).and_then(variadic).is_some();
        self.put((forwards.then_some((separator, "...")), ")"));
        Ok(())
    }

    /// Writes the opening parenthesis and the arguments.
    fn arguments(&mut self, values: Values<'_, 'c>, attributes: Option<ArrayAttr<'c>>) -> Result {
        self.put("(");
        for (index, value) in values.enumerate() {
            self.put(((index > 0).then_some(", "), value.ty(self.ir)));
            self.parameter_attributes(attributes, index)?;
            self.put((" ", Untyped(value)));
        }
        Ok(())
    }

    pub fn bundles<'v>(
        &mut self,
        tags: Option<&'c [StringAttr<'c>]>,
        operands: impl IntoIterator<Item = Values<'v, 'c>>,
    ) where
        'c: 'v,
    {
        if let Some(tags @ [_, ..]) = tags {
            let bundles =
                tags.iter().zip(operands).map(|(&tag, values)| (tag, "(", List(values), ")"));
            self.put((" [ ", List(bundles), " ]"));
        }
    }

    /// LLVM declares such an intrinsic itself, and completes its name if it is overloaded.
    pub fn call_by_name(&mut self, call: CallIntrinsicOp<'c>) -> Result {
        let ir = self.ir;
        let (name, arguments) = (call.intrin(ir).bytes(), call.arguments(ir));
        self.put(("call", fastmath(ir, *call)));
        self.parameter_attributes(call.res_attrs(ir), 0)?;
        self.put((" ", result_type(ir, *call)));
        if let Some(&(_, fixed)) =
            VARIADIC_INTRINSICS.iter().find(|(start, _)| name.starts_with(start.as_bytes()))
        {
            self.put(" (");
            arguments.types().take(fixed).for_each(|ty| self.put((ty, ", ")));
            self.put("...)");
        }
        self.put((" @", Name(name)));
        self.arguments(arguments, call.arg_attrs(ir))?;
        self.put(")");
        self.bundles(call.op_bundle_tags(ir), call.op_bundle_operands(ir));
        Ok(())
    }

    pub fn inline_assembly(&mut self, asm: InlineAsmOp<'c>) -> Result {
        let ir = self.ir;
        self.put((asm.tail_call_kind(ir), "call ", result_type(ir, *asm), " asm"));
        self.put(asm.has_side_effects(ir).then_some(" sideeffect"));
        self.put(asm.is_align_stack(ir).then_some(" alignstack"));
        self.put((asm.asm_dialect(ir) == Some(AsmDialect::Intel)).then_some(" inteldialect"));
        self.put((" ", asm.asm_string(ir), ", ", asm.constraints(ir)));
        self.arguments(asm.arguments(ir), asm.operand_attrs(ir))?;
        self.put(")");
        Ok(())
    }
}
