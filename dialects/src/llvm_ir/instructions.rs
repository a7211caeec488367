//! The instructions other than calls. An op's mnemonic is LLVM's opcode where that can be.

use super::calls::fastmath;

use super::folding::fold;
use super::function::{Edge, Untyped, is_written_at_uses};
use super::types::{Sequence, address_space};
use super::writer::{Alignment, Flags, List, Piece, Writer, keyword};
use crate::llvm::*;
use dialekt::prelude::*;
use foldhash::HashSet;

/// What follows `llvm.` in the name of an op, if it is an op of the dialect.
pub(super) fn mnemonic<'c>(ir: &Ir<'c>, op: Op) -> Result<&'c str> {
    let name = op.name(ir);
    let Some(mnemonic) = name.as_str().strip_prefix("llvm.") else {
        bail!("is not in the llvm dialect: lower it first, for example with `--convert-to-llvm`");
    };
    ensure!(name.is_registered(), "is not an op that the llvm dialect defines");
    Ok(mnemonic)
}

pub(super) fn is_cast(opcode: &str) -> bool {
    matches!(
        opcode,
        "trunc"
            | "zext"
            | "sext"
            | "fptrunc"
            | "fpext"
            | "fptoui"
            | "fptosi"
            | "uitofp"
            | "sitofp"
            | "ptrtoint"
            | "inttoptr"
            | "bitcast"
            | "addrspacecast"
    )
}

/// The dialect allows conversions that LLVM refuses. One to the same type does nothing.
pub(super) fn check_cast(opcode: &str, from: Type<'_>, to: Type<'_>) -> Result {
    let lanes = |ty| Sequence::of_vector(ty).map(|vector| (vector.len, vector.is_scalable));
    let width = |ty: Type| {
        let lane = ty.element_type_or_self();
        lane.int_or_float_width().or(lane.isa::<PpcFp128Type>().then_some(128))
    };
    let bits = |ty| {
        let (len, is_scalable) = lanes(ty).unwrap_or((1, false));
        (u128::from(width(ty).unwrap_or(1)) * u128::from(len), is_scalable)
    };
    let has_same_lanes = lanes(from) == lanes(to);
    let fits = match opcode {
        "bitcast" => bits(from) == bits(to),
        "trunc" | "fptrunc" => has_same_lanes && width(from) > width(to),
        "fpext" => has_same_lanes && width(from) < width(to),
        _ => has_same_lanes,
    };
    ensure!(fits || from == to, "cannot convert `{from}` to `{to}`");
    Ok(())
}

/// Checks the mask of a shuffle, and returns the number of lanes in each input.
pub(super) fn check_mask(input: Type<'_>, mask: &[i32]) -> Result<u64> {
    let len = Sequence::of(input).map_or(0, |vector| vector.len);
    for &index in mask {
        let is_inside = u64::try_from(index).is_ok_and(|index| index / 2 < len);
        ensure!(is_inside || index == -1, "has the index {index}, which is outside its vectors");
    }
    Ok(len)
}

/// ` syncscope("agent") acquire`, unless the access is not atomic.
fn ordering<'c>(scope: Option<StringAttr<'c>>, ordering: AtomicOrdering) -> impl Piece<'c> {
    let scope = scope.map(|scope| (" syncscope(", scope, ")"));
    (ordering != AtomicOrdering::NotAtomic).then(|| (scope, " ", keyword(ordering)))
}

impl<'c> Writer<'_, 'c> {
    /// Writes the line of the current op, if it takes one.
    pub fn statement(&mut self) -> Result {
        let (ir, op) = (self.ir, self.op);
        let mnemonic = mnemonic(ir, op)?;
        if is_written_at_uses(ir, op) || op.isa::<BlockTagOp>(ir) || self.body.is_skipped(ir, op) {
            return self.check_discardable(&[]);
        } else if let Some(record) = mnemonic.strip_prefix("intr.dbg.") {
            self.debug_record(record)?;
            return self.check_discardable(&[]);
        }
        let number = op.results(ir).next().and_then(|result| self.body.number_of(result));
        self.put(("  ", number.map(|number| ("%", number, " = "))));
        self.instruction(mnemonic)?;
        self.debug_location(matches!(mnemonic, "call" | "invoke"))?;
        self.relaxations()?;
        self.put("\n");
        Ok(())
    }

    fn instruction(&mut self, opcode: &'c str) -> Result {
        let (ir, op) = (self.ir, self.op);
        let operands = || List(op.operands(ir));
        let pair = || (" ", op.operand(ir, 0), ", ", Untyped(op.operand(ir, 1)));
        let result = || op.result(ir, 0).ty(ir);
        match opcode {
            "load" | "store" | "atomicrmw" | "cmpxchg" => self.access(opcode)?,
            "getelementptr" => {
                let gep = op.cast::<GepOp>(ir);
                self.put((opcode, gep.flags(ir), " ", gep.elem_type(ir), ", ", gep.base(ir)));
                gep.indices(ir).for_each(|index| match index {
                    GepIndex::Constant(index) => self.put((", i32 ", index)),
                    GepIndex::Value(index) => self.put((", ", index)),
                });
            }
            "alloca" => {
                let alloca = op.cast::<AllocaOp>(ir);
                let space = result().cast::<PointerType>().address_space();
                self.put((
                    opcode,
                    alloca.inalloca(ir).then_some(" inalloca"),
                    " ",
                    alloca.elem_type(ir),
                ));
                self.put((", ", operands(), Alignment(", align ", alloca.alignment(ir))));
                self.put((space != 0).then(|| (",", address_space(space))));
            }
            "fence" => {
                let fence = op.cast::<FenceOp>(ir);
                self.put((opcode, ordering(fence.syncscope(ir), fence.ordering(ir))));
            }

            "add" | "sub" | "mul" | "shl" => {
                self.put((opcode, Flags(op.cast::<Overflowing>(ir).overflow(ir)), pair()));
            }
            "udiv" | "sdiv" | "lshr" | "ashr" => {
                self.put((opcode, op.cast::<Rounding>(ir).exact(ir).then_some(" exact"), pair()));
            }
            "or" => {
                self.put((opcode, op.cast::<OrOp>(ir).disjoint(ir).then_some(" disjoint"), pair()))
            }
            "urem" | "srem" | "and" | "xor" => self.put((opcode, pair())),
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                self.put((opcode, fastmath(ir, op), pair()))
            }
            "icmp" => self.put(("icmp ", keyword(op.cast::<ICmpOp>(ir).predicate(ir)), pair())),
            "fcmp" => {
                let fcmp = op.cast::<FCmpOp>(ir);
                self.put((opcode, fcmp.fastmath(ir), " ", keyword(fcmp.predicate(ir)), pair()));
            }
            "fneg" | "select" => self.put((opcode, fastmath(ir, op), " ", operands())),
            "freeze" | "extractelement" | "insertelement" | "resume" => {
                self.put((opcode, " ", operands()))
            }
            "extractvalue" | "insertvalue" => {
                let position =
                    op.attr::<DenseI64ArrayAttr>(ir, "position").map_or(&[][..], |it| it.values());
                ensure!(!position.is_empty(), "needs an index in its position");
                self.put((opcode, " ", operands(), ", ", List(position.iter().copied())));
            }
            "shufflevector" => self.shuffle(op.cast(ir))?,
            "va_arg" => self.put(("va_arg ", operands(), ", ", result())),

            "call" => self.call(op.cast(ir))?,
            "call_intrinsic" => self.call_by_name(op.cast(ir))?,
            "inline_asm" => self.inline_assembly(op.cast(ir))?,
            "invoke" => self.invoke(op.cast(ir))?,
            "landingpad" => self.landing_pad(op.cast(ir))?,

            "br" => {
                self.put(("br ", Edge(0)));
                self.loop_annotation();
            }
            "cond_br" => {
                let branch = op.cast::<CondBrOp>(ir);
                self.put(("br ", branch.condition(ir), ", ", Edge(0), ", ", Edge(1)));
                self.branch_weights(branch.branch_weights(ir));
                self.loop_annotation();
            }
            "switch" => self.switch(op.cast(ir))?,
            "indirectbr" => {
                let edges = List((0..op.successors(ir).len()).map(Edge));
                self.put(("indirectbr ", op.operand(ir, 0), ", [", edges, "]"));
            }
            "return" => {
                self.put(("ret ", operands(), op.operands(ir).is_empty().then_some("void")))
            }
            "unreachable" => self.put(opcode),

            _ if is_cast(opcode) => self.cast(opcode, result())?,
            _ if let Some(name) = opcode.strip_prefix("intr.") => self.intrinsic(name)?,
            _ => bail!("must be directly inside the module"),
        }
        Ok(())
    }

    fn cast(&mut self, opcode: &str, ty: Type<'c>) -> Result {
        let (ir, op, value) = (self.ir, self.op, self.op.operand(self.ir, 0));
        check_cast(opcode, value.ty(ir), ty)?;
        if value.ty(ir) == ty {
            self.put("bitcast");
        } else {
            let is_non_negative = op.dyn_cast(ir).is_some_and(|it: ZExtOp| it.non_negative(ir))
                || op.dyn_cast(ir).is_some_and(|it: UIToFPOp| it.non_negative(ir));
            let overflow = op.dyn_cast(ir).map(|trunc: TruncOp| Flags(trunc.overflow(ir)));
            self.put((opcode, is_non_negative.then_some(" nneg"), overflow));
        }
        self.put((" ", value, " to ", ty));
        self.put(op.dyn_cast(ir).and_then(|cast: IntToPtrOp| cast.dereferenceable(ir)));
        Ok(())
    }

    fn access(&mut self, opcode: &str) -> Result {
        let (ir, op) = (self.ir, self.op);
        let access = op.cast::<Access>(ir);
        let (volatile, scope) = (access.volatile(ir).then_some(" volatile"), access.syncscope(ir));
        let atomic = |order| (order != AtomicOrdering::NotAtomic).then_some(" atomic");
        let (operands, alignment) =
            (List(op.operands(ir)), Alignment(", align ", access.alignment(ir)));
        if let Some(load) = op.dyn_cast::<LoadOp>(ir) {
            let (order, ty) = (load.ordering(ir), load.result(ir).ty(ir));
            self.put((
                opcode,
                atomic(order),
                volatile,
                " ",
                ty,
                ", ",
                operands,
                ordering(scope, order),
                alignment,
            ));
            self.put((
                load.invariant(ir).then_some(", !invariant.load !{}"),
                load.dereferenceable(ir),
            ));
            self.access_hints(load.nontemporal(ir), load.invariant_group(ir));
        } else if let Some(store) = op.dyn_cast::<StoreOp>(ir) {
            let order = store.ordering(ir);
            self.put((
                opcode,
                atomic(order),
                volatile,
                " ",
                operands,
                ordering(scope, order),
                alignment,
            ));
            self.access_hints(store.nontemporal(ir), store.invariant_group(ir));
        } else if let Some(update) = op.dyn_cast::<AtomicRmwOp>(ir) {
            self.put((opcode, volatile, " ", keyword(update.bin_op(ir)), " ", operands));
            self.put((ordering(scope, update.ordering(ir)), alignment));
        } else {
            let exchange = op.cast::<AtomicCmpXchgOp>(ir);
            self.put((opcode, exchange.weak(ir).then_some(" weak"), volatile, " ", operands));
            self.put(ordering(scope, exchange.success_ordering(ir)));
            self.put((ordering(None, exchange.failure_ordering(ir)), alignment));
        }
        self.aliasing()
    }

    fn shuffle(&mut self, shuffle: ShuffleVectorOp<'c>) -> Result {
        let ir = self.ir;
        let (input, mask) = (shuffle.first(ir).ty(ir), shuffle.mask(ir));
        check_mask(input, mask)?;
        self.put(("shufflevector ", List(shuffle.operands(ir))));
        if input.cast::<VectorType>().is_scalable() {
            self.put((", <vscale x ", mask.len(), " x i32> zeroinitializer"));
        } else {
            let lane = |&index: &i32| {
                ("i32 ", (index >= 0).then_some(index), (index < 0).then_some("poison"))
            };
            self.put((", <", mask.len(), " x i32> <", List(mask.iter().map(lane)), ">"));
        }
        Ok(())
    }

    fn switch(&mut self, switch: SwitchOp<'c>) -> Result {
        let (ir, mut seen) = (self.ir, HashSet::default());
        self.put(("switch ", switch.value(ir), ", ", Edge(0), " ["));
        for (index, number) in switch.case_numbers(ir).enumerate() {
            self.put(("\n    ", switch.value(ir).ty(ir), " ", &number, ", ", Edge(index + 1)));
            ensure!(seen.insert(number), "repeats the value of an earlier case in case #{index}");
        }
        self.put("\n  ]");
        self.branch_weights(switch.branch_weights(ir));
        Ok(())
    }

    fn landing_pad(&mut self, pad: LandingpadOp<'c>) -> Result {
        let ir = self.ir;
        self.put(("landingpad ", pad.result(ir).ty(ir), pad.cleanup(ir).then_some(" cleanup")));
        for clause in pad.clauses(ir) {
            let ty = clause.ty(ir);
            self.put((if ty.isa::<ArrayType>() { " filter " } else { " catch " }, ty, " "));
            self.constant(&fold(ir, clause)?, ty)?;
        }
        Ok(())
    }
}
