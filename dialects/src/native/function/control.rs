//! Blocks and branches.

use super::super::constants::block_number;
use super::ops::TRAP;
use super::{Regs, Translator};
use crate::llvm::{BlockTagOp, CondBrOp, IndirectBrOp, SwitchOp};
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder};
use cranelift_frontend::Switch;
use dialekt::prelude::*;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

/// A block that can be reached.
pub(super) struct Visit {
    pub block: Block,
    /// Whether a later block branches to it.
    is_loop_header: bool,
    /// If not, it runs at most once in each call.
    pub may_repeat: bool,
}

/// The blocks in reverse postorder, in which each value is defined before it is used.
fn visits(ir: &Ir<'_>, entry: Block) -> Vec<Visit> {
    let (mut order, mut seen) = (Vec::new(), HashSet::from_iter([entry]));
    let mut path = vec![(entry, entry.successors(ir))];
    while let Some((block, successors)) = path.last_mut() {
        match successors.rfind(|&next| seen.insert(next)) {
            Some(next) => path.push((next, next.successors(ir))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    let positions: HashMap<Block, usize> = order.iter().copied().zip(0..).collect();
    // Each block of a cycle lies between the ends of one of its backward branches.
    let mut last_in_loop = None;
    let visit = |(position, block): (usize, Block)| {
        let latest = block.predecessors(ir).filter_map(|from| positions.get(&from).copied()).max();
        last_in_loop = last_in_loop.max(latest);
        let (is_loop_header, may_repeat) =
            (latest >= Some(position), last_in_loop >= Some(position));
        Visit { block, is_loop_header, may_repeat }
    };
    order.into_iter().enumerate().map(visit).collect()
}

type Edge = (clif::Block, SmallVec<[BlockArg; 4]>);

impl<'c> Translator<'_, 'c> {
    pub(super) fn translate_body(&mut self) -> Result {
        let ir = self.ir;
        let Some(entry) = self.function.body(ir).entry(ir) else { bail!("has no body") };
        let visits = visits(ir, entry);
        for visit in &visits {
            let block = self.builder.create_block();
            self.blocks.insert(visit.block, block);
        }
        self.builder.switch_to_block(self.blocks[&entry]);
        self.builder.seal_block(self.blocks[&entry]);
        self.plan_frame(&visits)?;
        self.receive_arguments(entry)?;
        for visit in &visits {
            if visit.block != entry {
                self.enter(visit)?;
            }
            for op in visit.block.ops(ir) {
                self.translate(op).map_err(|error| op.blame(ir, error))?;
            }
        }
        self.builder.seal_all_blocks();
        self.verify_frame_size()
    }

    fn enter(&mut self, visit: &Visit) -> Result {
        let block = self.blocks[&visit.block];
        let mut arguments = Vec::new();
        for argument in visit.block.arguments(self.ir) {
            let shape = self.shapes.of(argument.ty(self.ir))?;
            let add = |it: &super::Scalar| self.builder.append_block_param(block, it.held_as());
            arguments.push((argument, shape.scalars.iter().map(add).collect::<Regs>()));
        }
        ensure!(
            self.builder.block_params(block).len() < 1 << 15,
            "has a block whose arguments hold more than 32767 scalars"
        );
        self.builder.switch_to_block(block);
        if !visit.is_loop_header {
            self.builder.seal_block(block);
        }
        arguments.into_iter().for_each(|(argument, regs)| self.bind(argument, regs));
        Ok(())
    }

    fn edge(&mut self, to: Block, operands: Values<'_, 'c>) -> Result<Edge> {
        Ok((self.blocks[&to], self.all_regs(operands)?.into_iter().map(BlockArg::Value).collect()))
    }

    pub(super) fn branch(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(branch) = op.dyn_cast::<CondBrOp>(ir) {
            let condition = self.reg(branch.condition(ir))?;
            let yes = self.edge(branch.true_dest(ir), branch.true_operands(ir))?;
            let no = self.edge(branch.false_dest(ir), branch.false_operands(ir))?;
            self.ins().brif(condition, yes.0, &yes.1, no.0, &no.1);
        } else if let Some(switch) = op.dyn_cast::<SwitchOp>(ir) {
            let cases = switch.case_numbers(ir).filter_map(|number| number.to_u128());
            self.switch(op, cases.zip(1..).collect(), true)?;
        } else if op.isa::<IndirectBrOp>(ir) {
            let cases = op.successors(ir).enumerate().flat_map(|(index, block)| {
                let tags = block.ops(ir).filter_map(|op| op.dyn_cast::<BlockTagOp>(ir));
                tags.map(move |op| (block_number(op.tag(ir)), index))
            });
            self.switch(op, cases.collect(), false)?;
        } else {
            let (block, arguments) = self.edge(op.successor(ir, 0), op.operands(ir))?;
            self.ins().jump(block, &arguments);
        }
        Ok(())
    }

    /// Branches on the first operand. Each case is a number and the index of a successor, and any
    /// other number leads to the first successor or to a trap.
    fn switch(&mut self, op: Op, cases: Vec<(u128, usize)>, has_default: bool) -> Result {
        let (ir, value) = (self.ir, self.operand(op, 0)?);
        // Cranelift's switch passes no arguments, so a block in between does.
        let (mut targets, mut between) = (Vec::new(), Vec::new());
        for (to, operands) in op.successors(ir).zip(op.cast::<AnyBranch>(ir).successor_operands(ir))
        {
            if operands.is_empty() {
                targets.push(self.blocks[&to]);
            } else {
                targets.push(self.builder.create_block());
                between.push((targets[targets.len() - 1], to, operands));
            }
        }
        let mut switch = Switch::new();
        for (number, index) in cases {
            if !switch.entries().contains_key(&number) {
                switch.set_entry(number, targets[index]);
            }
        }
        let otherwise = if has_default { targets[0] } else { self.builder.create_block() };
        switch.emit(&mut self.builder, value, otherwise);
        if !has_default {
            self.builder.switch_to_block(otherwise);
            self.ins().trap(TRAP);
        }
        for (block, to, operands) in between {
            self.builder.switch_to_block(block);
            self.builder.seal_block(block);
            let (to, arguments) = self.edge(to, operands)?;
            self.ins().jump(to, &arguments);
        }
        Ok(())
    }
}
