//! Functions: their headers, the names of values and blocks, and phis.

use super::constants::Constant;
use super::folding::fold;
use super::globals::Linking;
use super::intrinsics::has_no_result;
use super::metadata::Node;
use super::types::ellipsis;
use super::writer::{Alignment, List, Piece, Writer};
use crate::llvm::*;
use dialekt::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;

/// The names in the function that is being written.
#[derive(Default)]
pub(super) struct Body<'a, 'c> {
    /// The number of each value, other than constants.
    numbers: HashMap<Value, u32>,
    next_number: u32,
    blocks: HashMap<Block, BlockInfo<'a, 'c>>,
    /// A phi has one value for each predecessor. So if a branch passes different values on several
    /// edges to one block, each later edge goes through a block of its own. These are their labels.
    split_edges: HashMap<(Op, usize), Label>,
}

struct BlockInfo<'a, 'c> {
    label: Label,
    /// For each edge, where it comes from and what it passes.
    incoming: SmallVec<[(Label, Values<'a, 'c>); 2]>,
    /// The place in `incoming` of the first edge from the latest branch.
    first_edge: Option<(Op, usize)>,
}

/// Blocks have names, since a `blockaddress` outside their function cannot use a number.
#[derive(Clone, Copy)]
pub(super) struct Label(pub usize);

impl<'c> Piece<'c> for Label {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put(("bb", self.0));
    }
}

/// The successor of the current op with this index.
pub(super) struct Edge(pub usize);

impl<'c> Piece<'c> for Edge {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let direct = || w.body.blocks[&w.op.successor(w.ir, self.0)].label;
        let label = w.body.split_edges.get(&(w.op, self.0)).copied().unwrap_or_else(direct);
        w.put(("label %", label));
    }
}

/// Whether an op is a constant, or a fixed offset from one, and so needs no instruction.
pub(super) fn is_written_at_uses(ir: &Ir<'_>, op: Op) -> bool {
    let is_constant =
        |value: Value| value.defining_op(ir).is_some_and(|op| Constant::is_op(ir, op));
    Constant::is_op(ir, op) || op.isa::<GepOp>(ir) && op.operands(ir).all(is_constant)
}

/// A value without its type.
pub(super) struct Untyped(pub Value);

impl<'c> Piece<'c> for Untyped {
    fn write(self, w: &mut Writer<'_, 'c>) {
        if let Some(&number) = w.body.numbers.get(&self.0) {
            return w.put(("%", number));
        }
        // This is an argument of a block that nothing branches to.
        let Some(op) = self.0.defining_op(w.ir) else { return w.put("poison") };
        let constant = match Constant::of_op(w.ir, op) {
            Some(constant) => constant,
            None if is_written_at_uses(w.ir, op) => fold(w.ir, self.0),
            None => Err(Error::new("has a result that it does not have in LLVM IR")),
        };
        let result = constant.and_then(|constant| w.constant(&constant, self.0.ty(w.ir)));
        w.keep_error(op, result);
    }
}

impl<'c> Piece<'c> for Value {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put((self.ty(w.ir), " ", Untyped(self)));
    }
}

impl<'a, 'c> Body<'a, 'c> {
    fn new(ir: &'a Ir<'c>, region: Region) -> Result<Self> {
        let mut body = Self::default();
        for (index, block) in region.blocks(ir).enumerate() {
            let info =
                BlockInfo { label: Label(index), incoming: SmallVec::new(), first_edge: None };
            body.blocks.insert(block, info);
            if index == 0 || block.has_uses(ir) {
                block.arguments(ir).for_each(|argument| body.number(argument));
            }
            for op in
                block.ops(ir).filter(|&op| !is_written_at_uses(ir, op) && !has_no_result(ir, op))
            {
                let values = op.results(ir).filter(|result| !result.ty(ir).isa::<VoidType>());
                values.for_each(|result| body.number_result(ir, op, result));
            }
        }
        for (index, block) in region.blocks(ir).enumerate() {
            let has_phis = block.successors(ir).any(|next| !next.arguments(ir).is_empty());
            if let Some(branch) =
                block.last_op(ir).filter(|_| has_phis).and_then(|op| op.dyn_cast(ir))
            {
                body.add_edges(ir, branch, Label(index))?;
            }
        }
        Ok(body)
    }

    fn number(&mut self, value: Value) {
        self.numbers.insert(value, self.next_number);
        self.next_number += 1;
    }

    /// A cast to the same type shares its operand's number, since some intrinsics must be given a
    /// stack slot itself.
    fn number_result(&mut self, ir: &Ir<'c>, op: Op, result: Value) {
        let source = op.dyn_cast(ir).map(|cast: BitcastOp| cast.value(ir));
        match source.filter(|it| it.ty(ir) == result.ty(ir)).and_then(|it| self.number_of(it)) {
            Some(number) => _ = self.numbers.insert(result, number),
            None => self.number(result),
        }
    }

    /// Whether the op is a cast that [`number_result`](Self::number_result) has made needless.
    pub fn is_skipped(&self, ir: &Ir<'c>, op: Op) -> bool {
        op.dyn_cast(ir).is_some_and(|cast: BitcastOp| {
            let (value, result) = (cast.value(ir), cast.result(ir));
            value != result && self.number_of(value) == self.number_of(result)
        })
    }

    fn add_edges(&mut self, ir: &'a Ir<'c>, branch: AnyBranch<'c>, from: Label) -> Result {
        let (op, block_count): (Op, _) = (branch.into(), self.blocks.len());
        for (index, (block, operands)) in
            op.successors(ir).zip(branch.successor_operands(ir)).enumerate()
        {
            let target = self.blocks.get_mut(&block).expect("a successor is in the same region");
            let mut from = from;
            match target.first_edge {
                Some((earlier, first)) if earlier == op => {
                    if !target.incoming[first].1.clone().eq(operands.clone()) {
                        if !op.isa::<CondBrOp>(ir) && !op.isa::<SwitchOp>(ir) {
                            return Err(
                                op.error(ir, "passes different values on two edges to one block")
                            );
                        }
                        from = Label(block_count + self.split_edges.len());
                        self.split_edges.insert((op, index), from);
                    }
                }
                _ => target.first_edge = Some((op, target.incoming.len())),
            }
            target.incoming.push((from, operands));
        }
        Ok(())
    }

    pub fn number_of(&self, value: Value) -> Option<u32> {
        self.numbers.get(&value).copied()
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn function(&mut self, function: FuncOp<'c>) -> Result {
        let (ir, region) = (self.ir, function.body(self.ir));
        let (ty, is_defined) = (function.function_type(ir), !region.is_empty(ir));
        let subprogram = self.locations.enter(ir, function, self.module.line_tables)?;
        let debug_info = subprogram.map(|subprogram| (" !dbg ", Node(subprogram)));

        self.put(if is_defined { "\ndefine" } else { "\ndeclare" });
        if !is_defined {
            self.put(debug_info);
            self.function_metadata(function)?;
        }
        self.put(Linking {
            linkage: function.linkage(ir),
            dso_local: function.dso_local(ir),
            visibility: function.visibility(ir),
        });
        self.put(function.cconv(ir));
        self.parameter_attributes(function.res_attrs(ir), 0)?;
        self.put((" ", ty.result(), " ", FlatSymbolRefAttr::from_name(function.sym_name(ir)), "("));
        for (index, &input) in ty.inputs().iter().enumerate() {
            self.put(((index > 0).then_some(", "), input));
            self.parameter_attributes(function.arg_attrs(ir), index)?;
            self.put(is_defined.then_some((" %", index)));
        }
        self.put((ellipsis(ty), ")", function.unnamed_addr(ir)));
        self.function_attributes(function)?;
        self.put(function.section(ir).map(|section| (" section ", section)));
        self.comdat(" ", function.comdat(ir), is_defined)?;
        self.put(Alignment(" align ", function.alignment(ir)));
        self.put(function.garbage_collector(ir).map(|strategy| (" gc ", strategy)));
        if let Some(personality) = function.personality(ir) {
            ensure!(is_defined, "has no body, so it cannot have a `personality`");
            self.put((" personality ", self.module.code_pointer, " ", personality));
        }
        if is_defined {
            self.put(debug_info);
            self.function_metadata(function)?;
            self.put(" {");
            self.out.subprograms.extend(subprogram.map(|subprogram| (subprogram, *function)));
            self.body = Body::new(ir, region)?;
            region.blocks(ir).try_for_each(|block| self.block(block))?;
            self.put("}");
        }
        self.put("\n");
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result {
        let ir = self.ir;
        let info = self.body.blocks.get_mut(&block).expect("each block is named");
        let (label, incoming) = (info.label, std::mem::take(&mut info.incoming));
        self.put(("\n", label, ":\n"));
        for (index, argument) in block.arguments(ir).enumerate().filter(|_| !incoming.is_empty()) {
            let pairs = incoming
                .iter()
                .map(|(from, values)| ("[ ", Untyped(values.at(index)), ", %", *from, " ]"));
            self.put(("  ", Untyped(argument), " = phi ", argument.ty(ir), " ", List(pairs), "\n"));
        }
        block.ops(ir).try_for_each(|op| self.for_op(op, Self::statement))?;

        let branch = self.op;
        for (index, next) in branch.successors(ir).enumerate() {
            if let Some(&label) = self.body.split_edges.get(&(branch, index)) {
                self.put(("\n", label, ":\n  br label %", self.body.blocks[&next].label));
                self.debug_location(false)?;
                self.loop_annotation();
                self.put("\n");
            }
        }
        Ok(())
    }
}
