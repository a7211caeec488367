//! Reads regions, blocks and references to blocks.

use super::locations::Located;
use super::{Argument, OpParser};
use crate::Result;
use crate::ir::{Block, Region, Value};
use crate::text::TokenKind;
use crate::text::parser::Speculation;

/// What a block's name stands for.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) block: Block,
    pub(super) is_defined: bool,
}

impl<'c> OpParser<'_, 'c> {
    /// Reads `{ ... }`. The entry block gets `arguments`; without any, it may have a label that
    /// lists its own.
    pub fn region(&mut self, arguments: &[Argument<'c>]) -> Result<Region> {
        self.scoped_region(arguments, false)
    }

    /// Like [`region`](Self::region), for an op that is isolated from above: the names of values
    /// outside are hidden, and can be used again.
    pub fn isolated_region(&mut self, arguments: &[Argument<'c>]) -> Result<Region> {
        let region = self.scoped_region(arguments, true)?;
        self.require_order_if_values_are_unknown().map(|()| region)
    }

    /// Reads a region if `{` is next, and otherwise makes an empty one.
    pub fn optional_region(&mut self, arguments: &[Argument<'c>]) -> Result<Region> {
        if self.at("{") { self.region(arguments) } else { Ok(self.new_region()) }
    }

    /// Makes an empty region, which is erased if reading the file fails.
    pub fn new_region(&mut self) -> Region {
        let region = self.ir.new_region();
        self.regions.push(region);
        region
    }

    /// If the op being read has an implicit terminator, makes the region end in one.
    pub fn ensure_terminator(&mut self, region: Region) {
        if let Some(op) = self.current {
            crate::op::ensure_terminator(self.ir, op.name, region, op.location);
        }
    }

    fn scoped_region(&mut self, arguments: &[Argument<'c>], shadows: bool) -> Result<Region> {
        self.descend()?;
        self.expect_for("{", "to begin a region")?;
        let region = self.new_region();
        if !arguments.is_empty() || !self.at("}") {
            let (values, labels) = (self.scopes.names.enter(shadows), self.labels.enter(true));
            crate::stack::recurse(|| self.blocks(region, arguments))
                .and_then(|()| self.check_labels())
                .inspect_err(|_| self.has_failed_in_region = true)?;
            self.labels.leave(labels);
            if self.speculation != Speculation::Off {
                self.chunks.inner_names.extend_from_slice(self.scopes.names.added_in(&values));
            }
            self.scopes.names.leave(values);
        }
        self.depth -= 1;
        self.expect("}").map(|()| region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument<'c>]) -> Result {
        let mut block = match self.peek() {
            TokenKind::CaretId if arguments.is_empty() => self.label(region)?,
            TokenKind::CaretId => {
                return Err(self.error(
                    "this region's arguments are named above, so its first block has no label",
                ));
            }
            _ => self.entry_block(region, arguments)?,
        };
        loop {
            self.commit_ready_fragments(&mut block)?;
            match self.peek() {
                TokenKind::CaretId => block = self.label(region)?,
                TokenKind::End => return Err(self.expected("'}'")),
                _ if self.at("}") => return Ok(()),
                _ => self.operation(block)?,
            }
        }
    }

    fn entry_block(&mut self, region: Region, arguments: &[Argument<'c>]) -> Result<Block> {
        let block = self.ir.new_block([]);
        self.ir.move_block(block, region, None);
        let resume = (self.token, self.previous_end);
        for argument in arguments {
            let value = self.add_argument(block, argument)?;
            if let Some(mark) = argument.location {
                self.seek(mark.0 as usize);
                self.apply_location(Located::Argument(value))?;
            }
        }
        (self.token, self.previous_end) = resume;
        Ok(block)
    }

    fn add_argument(&mut self, block: Block, argument: &Argument<'c>) -> Result<Value> {
        let location = self.location_of(argument.name.mark());
        let value = self.ir.add_argument(block, argument.ty, location);
        self.define(argument.name, value, 1).map(|()| value)
    }

    /// `^name:` or `^name(%argument: type, ...):`
    pub(super) fn label(&mut self, region: Region) -> Result<Block> {
        let (mark, name) = (self.mark(), self.token_text());
        let (block, was_defined) = self.block_name(true);
        if was_defined {
            return Err(self.error_at(mark, format_args!("redefinition of block '{name}'")));
        }
        self.ir.move_block(block, region, None);
        if self.at("(") {
            self.delimited("(", ")", |parser| {
                let argument = Argument::new(parser.argument_name()?, parser.colon_type()?);
                let value = parser.add_argument(block, &argument)?;
                parser.apply_location(Located::Argument(value))
            })?;
        }
        self.expect_for(":", "after block name").map(|()| block)
    }

    /// Passes a `^name`. Returns its block, and whether that had been defined before.
    fn block_name(&mut self, defines: bool) -> (Block, bool) {
        let name = self.next_name();
        self.advance();
        if let Some(known) = self.labels.find_mut(name) {
            let Label { block, is_defined } = known.meaning;
            known.meaning.is_defined |= defines;
            return (block, is_defined);
        }
        let block = self.ir.new_block([]);
        self.labels.add(name, Label { block, is_defined: defines });
        (block, false)
    }

    pub(super) fn check_labels(&self) -> Result {
        let Some(undefined) = self.labels.visible().iter().find(|entry| !entry.meaning.is_defined)
        else {
            return Ok(());
        };
        let (mark, name) = (undefined.mark, self.token_text_at(undefined.mark));
        Err(self.error_at(mark, format_args!("reference to an undefined block '{name}'")))
    }

    /// Reads `^name`. The block may be defined later.
    pub fn successor(&mut self) -> Result<Block> {
        match self.peek() {
            TokenKind::CaretId => Ok(self.block_name(false).0),
            _ => Err(self.expected("block name")),
        }
    }
}
