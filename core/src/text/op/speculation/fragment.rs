//! Reads a chunk without the text before it, and later commits it to that.
//!
//! A fragment is committed only if reading its text in order would have given the same IR. Otherwise
//! the text is read again, so every error comes from reading in order.

use super::chunks::Chunk;
use crate::ir::{Block, Ir, Moved, Region, Value};
use crate::text::lexer::Token;
use crate::text::name_table::Entry;
use crate::text::op::locations::Located;
use crate::text::op::region::Label;
use crate::text::op::{OpParser, ValueName};
use crate::text::parser::Speculation;
use crate::text::{MAX_NESTING, Mark, TokenKind};
use crate::{Result, diagnostic};
use std::mem::{replace, take};

/// Ops and blocks in an `Ir` of their own, and the names that tie them to the rest of the file.
pub(super) struct Fragment<'c> {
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
    /// The placeholders for values that it does not define, and the block that holds them.
    outer_uses: Vec<(Value, ValueName)>,
    placeholders: Option<Block>,
    labels: Vec<Entry<Label>>,
    deferred: Vec<(Located, Mark)>,
    next_token: Token,
    previous_end: usize,
}

impl<'c> OpParser<'_, 'c> {
    /// Fails when reading ahead, if user code could mistake a placeholder for an earlier value.
    pub(in crate::text::op) fn require_order_if_values_are_unknown(&mut self) -> Result {
        if self.scopes.forward.is_empty() { Ok(()) } else { self.require_order() }
    }

    /// Reads a chunk ahead, and leaves the parser ready for another.
    pub(super) fn parse_fragment(
        &mut self,
        chunk: Chunk,
        default_dialect: &'static str,
    ) -> Option<Fragment<'c>> {
        (self.speculation, self.depth, self.entities.deepest) = (Speculation::Active, 0, 0);
        (self.default_dialect, self.chunks.next_stop) = (default_dialect, chunk.end);
        let (values, labels) = (self.scopes.names.enter(false), self.labels.enter(false));
        let region = self.ir.new_region();
        let (outcome, emitted) =
            diagnostic::capture(self.context(), || self.statements(chunk, region));
        let is_read = outcome.is_ok() && emitted.is_empty() && self.previous_end > chunk.start;
        self.regions.clear();
        self.replace_late_uses();
        let fresh = Ir::new(self.context());
        let fragment = Fragment {
            ir: replace(self.ir, fresh),
            region,
            default_dialect,
            alias_count: self.entities.aliases.visible().len(),
            deepest: self.entities.deepest,
            names: self.scopes.names.added_in(&values).to_vec(),
            inner_names: take(&mut self.chunks.inner_names),
            counts: self.scopes.counts.drain().collect(),
            outer_uses: self.scopes.forward.drain().map(|(_, used)| used).collect(),
            placeholders: self.scopes.placeholders.take(),
            labels: self.labels.added_in(&labels).to_vec(),
            deferred: take(&mut self.deferred),
            next_token: self.token,
            previous_end: self.previous_end,
        };
        self.scopes.names.leave(values);
        self.labels.leave(labels);
        (is_read && self.speculation == Speculation::Active).then_some(fragment)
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

    /// Whether a fragment that starts at the next token means the same here as it did alone.
    pub(super) fn can_commit(&self, fragment: &Fragment<'c>) -> bool {
        let text = self.source.text;
        let is_new = |entry: &Entry<Value>| self.scopes.names.find(entry.name(text)).is_none();
        let is_known = |&(placeholder, name): &(Value, ValueName)| {
            self.defined_value(name).map(|value| value.ty(self.ir))
                == Some(placeholder.ty(&fragment.ir))
        };
        let is_defined_twice = |entry: &Entry<Label>| {
            entry.meaning.is_defined
                && self.labels.find(entry.name(text)).is_some_and(|own| own.meaning.is_defined)
        };
        let is_in_region = self.depth > 0;
        (fragment.default_dialect.is_empty() || fragment.default_dialect == self.default_dialect)
            && fragment.alias_count == self.entities.aliases.visible().len()
            && self.depth + fragment.deepest <= MAX_NESTING
            && self.scopes.forward.is_empty()
            && fragment.outer_uses.iter().all(is_known)
            && (self.scopes.names.visible().is_empty()
                || fragment.names.iter().all(is_new) && fragment.inner_names.iter().all(is_new))
            && (is_in_region || fragment.labels.is_empty())
            && !fragment.labels.iter().any(is_defined_twice)
    }

    /// Adds a fragment that [can be committed](Self::can_commit) to the end of `block`, and goes on after it.
    /// The last block takes the place of `block`. Returns the fragment's `Ir`, empty.
    pub(super) fn commit(&mut self, mut fragment: Fragment<'c>, block: &mut Block) -> Ir<'c> {
        let moved = self.ir.absorb(&mut fragment.ir);
        for (placeholder, name) in fragment.outer_uses {
            let value = self.defined_value(name).expect("it has been checked");
            self.ir.hand_over_uses(moved.value(placeholder), value);
        }
        if let Some(holder) = fragment.placeholders {
            self.ir.erase_block(moved.block(holder));
        }
        let text = self.source.text;
        for entry in &fragment.names {
            self.scopes.names.add(entry.name(text), moved.value(entry.meaning));
        }
        for (first, count) in fragment.counts {
            self.scopes.counts.insert(moved.value(first), count);
        }
        fragment.labels.iter().for_each(|entry| self.commit_label(entry, &moved));
        for (located, mark) in fragment.deferred {
            let located = match located {
                Located::Op(op) => Located::Op(moved.op(op)),
                Located::Argument(value) => Located::Argument(moved.value(value)),
            };
            self.deferred.push((located, mark));
        }
        (self.token, self.previous_end) = (fragment.next_token, fragment.previous_end);
        *block = self.commit_blocks(moved.region(fragment.region), *block);
        fragment.ir
    }

    fn commit_label(&mut self, entry: &Entry<Label>, moved: &Moved) {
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

    fn commit_blocks(&mut self, source: Region, block: Block) -> Block {
        let unlabelled = source.entry(self.ir).expect("a fragment has a first block");
        self.ir.merge_blocks(unlabelled, block, &[]);
        let last = source.blocks(self.ir).last().unwrap_or(block);
        let region = block.region(self.ir).expect("ops are read into a region");
        self.ir.move_blocks(source, region, None);
        self.ir.erase_region(source);
        last
    }
}
