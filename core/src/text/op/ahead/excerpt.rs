//! Reads a chunk without the text before it, and later joins it to that.
//!
//! An excerpt is joined only if reading its text in order would have given the same IR. Otherwise
//! the text is read again, so every error comes from reading in order.

use super::chunks::Chunk;
use crate::Result;
use crate::ir::{Block, Ir, Moved, Region, Value};
use crate::text::lexer::Token;
use crate::text::name_table::Entry;
use crate::text::op::parser::Located;
use crate::text::op::region::Label;
use crate::text::op::{OpParser, ValueName};
use crate::text::parser::Reading;
use crate::text::{MAX_NESTING, Mark, TokenKind};
use std::mem::{replace, take};

/// Ops and blocks in an `Ir` of their own, and the names that tie them to the rest of the file.
pub(super) struct Excerpt<'c> {
    ir: Ir<'c>,
    /// Its first block has the ops before the first label.
    region: Region,
    /// What was assumed. An empty one has let no name depend on it.
    default_dialect: &'static str,
    alias_count: usize,
    deepest: usize,
    /// The values that are still in scope after it, and those of its nested regions.
    names: Vec<Entry<Value>>,
    inner_names: Vec<Entry<Value>>,
    counts: Vec<(Value, u32)>,
    /// The stand-ins for values that it does not define, and the block that holds them.
    outer_uses: Vec<(Value, ValueName)>,
    stand_ins: Option<Block>,
    labels: Vec<Entry<Label>>,
    deferred: Vec<(Located, Mark)>,
    next_token: Token,
    previous_end: usize,
}

impl<'c> OpParser<'_, 'c> {
    /// Fails when reading ahead, if user code could mistake a stand-in for an earlier value.
    pub(in crate::text::op) fn require_order_if_values_are_unknown(&mut self) -> Result {
        if self.scopes.forward.is_empty() { Ok(()) } else { self.require_order() }
    }

    /// Reads a chunk ahead, and leaves the parser ready for another.
    pub(super) fn read_excerpt(
        &mut self,
        chunk: Chunk,
        default_dialect: &'static str,
    ) -> Option<Excerpt<'c>> {
        (self.reading, self.depth, self.entities.deepest) = (Reading::Ahead, 0, 0);
        (self.default_dialect, self.ahead.next_stop) = (default_dialect, chunk.end);
        let (values, labels) = (self.scopes.names.enter(false), self.labels.enter(false));
        let region = self.ir.new_region();
        let is_read = self.statements(chunk, region).is_ok() && self.previous_end > chunk.start;
        self.replace_late_uses();
        let fresh = Ir::new(self.context());
        let excerpt = Excerpt {
            ir: replace(self.ir, fresh),
            region,
            default_dialect,
            alias_count: self.entities.aliases.visible().len(),
            deepest: self.entities.deepest,
            names: self.scopes.names.added_in(&values).to_vec(),
            inner_names: take(&mut self.ahead.inner_names),
            counts: self.scopes.counts.drain().collect(),
            outer_uses: self.scopes.forward.drain().map(|(_, used)| used).collect(),
            stand_ins: self.scopes.stand_ins.take(),
            labels: self.labels.added_in(&labels).to_vec(),
            deferred: take(&mut self.deferred),
            next_token: self.token,
            previous_end: self.previous_end,
        };
        self.scopes.names.leave(values);
        self.labels.leave(labels);
        (is_read && self.reading == Reading::Ahead).then_some(excerpt)
    }

    /// Reads ops and labels, up to the end of the chunk or the first other thing.
    fn statements(&mut self, chunk: Chunk, region: Region) -> Result {
        let mut block = self.ir.new_block([]);
        self.ir.move_block(block, region, None);
        self.seek(chunk.start);
        while self.token.start < chunk.end {
            match self.peek() {
                TokenKind::CaretId => block = self.label(region)?,
                TokenKind::PercentId | TokenKind::BareId | TokenKind::String => {
                    self.operation(block)?
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Whether an excerpt that starts at the next token means the same here as it did alone.
    pub(super) fn fits(&self, excerpt: &Excerpt<'c>) -> bool {
        let text = self.source.text;
        let is_new = |entry: &Entry<Value>| self.scopes.names.find(entry.name(text)).is_none();
        let is_known = |&(stand_in, name): &(Value, ValueName)| {
            self.defined_value(name).map(|value| value.ty(self.ir))
                == Some(stand_in.ty(&excerpt.ir))
        };
        let is_defined_twice = |entry: &Entry<Label>| {
            entry.meaning.is_defined
                && self.labels.find(entry.name(text)).is_some_and(|own| own.meaning.is_defined)
        };
        let is_in_region = self.depth > 0;
        (excerpt.default_dialect.is_empty() || excerpt.default_dialect == self.default_dialect)
            && excerpt.alias_count == self.entities.aliases.visible().len()
            && self.depth + excerpt.deepest <= MAX_NESTING
            && self.scopes.forward.is_empty()
            && excerpt.outer_uses.iter().all(is_known)
            && (self.scopes.names.visible().is_empty()
                || excerpt.names.iter().all(is_new) && excerpt.inner_names.iter().all(is_new))
            && (is_in_region || excerpt.labels.is_empty())
            && !excerpt.labels.iter().any(is_defined_twice)
    }

    /// Adds an excerpt that [`fits`](Self::fits) to the end of `block`, and goes on after it.
    /// The last block takes the place of `block`. Returns the excerpt's `Ir`, empty.
    pub(super) fn join(&mut self, mut excerpt: Excerpt<'c>, block: &mut Block) -> Ir<'c> {
        let moved = self.ir.absorb(&mut excerpt.ir);
        for (stand_in, name) in excerpt.outer_uses {
            let value = self.defined_value(name).expect("the excerpt fits");
            self.ir.hand_over_uses(moved.value(stand_in), value);
        }
        if let Some(holder) = excerpt.stand_ins {
            self.ir.erase_block(moved.block(holder));
        }
        let text = self.source.text;
        for entry in &excerpt.names {
            self.scopes.names.add(entry.name(text), moved.value(entry.meaning));
        }
        for (first, count) in excerpt.counts {
            self.scopes.counts.insert(moved.value(first), count);
        }
        excerpt.labels.iter().for_each(|entry| self.join_label(entry, &moved));
        for (located, mark) in excerpt.deferred {
            let located = match located {
                Located::Op(op) => Located::Op(moved.op(op)),
                Located::Argument(value) => Located::Argument(moved.value(value)),
            };
            self.deferred.push((located, mark));
        }
        (self.token, self.previous_end) = (excerpt.next_token, excerpt.previous_end);
        *block = self.join_blocks(moved.region(excerpt.region), *block);
        excerpt.ir
    }

    fn join_label(&mut self, entry: &Entry<Label>, moved: &Moved) {
        let name = entry.name(self.source.text);
        let mut later = Label { block: moved.block(entry.meaning.block), ..entry.meaning };
        let Some(Entry { meaning: kept, .. }) = self.labels.find_mut(name) else {
            return self.labels.add(name, later);
        };
        self.ir.hand_over_block_uses(later.block, kept.block);
        if later.is_defined {
            self.ir.hand_over_block_uses(kept.block, later.block);
            std::mem::swap(kept, &mut later);
        }
        self.ir.erase_block(later.block);
    }

    fn join_blocks(&mut self, source: Region, block: Block) -> Block {
        let unlabelled = source.entry(self.ir).expect("an excerpt has a first block");
        self.ir.merge_blocks(unlabelled, block, &[]);
        let last = source.blocks(self.ir).last().unwrap_or(block);
        let region = block.region(self.ir).expect("ops are read into a region");
        self.ir.move_blocks(source, region, None);
        self.ir.erase_region(source);
        last
    }
}
