//! Reads a large file on several threads, by speculation.
//!
//! The calling thread reads from front to back. Workers read chunks that it has yet to reach, each
//! into a fragment, which it then commits instead of reading the text. It never waits for them.

mod chunks;
mod fragment;
mod queue;
#[cfg(test)]
mod tests;

use super::OpParser;
use crate::ir::{Block, Ir, Value};
use crate::text::Source;
use crate::text::entity_parser::AliasTable;
use crate::text::name_table::Entry;
use crate::{Context, Result, threads};
use queue::{Next, Queue};
use std::sync::Arc;

/// Less text than this is read before a thread has paid for itself.
const BYTES_FOR_THREADS: usize = 256 << 10;
/// Enough to pay for committing, and little enough to stay in the cache.
const CHUNK_BYTES: usize = 32 << 10;

/// A parser's part in speculation.
pub(super) struct ChunkState<'c> {
    /// Where the calling thread next looks at the queue, or a worker's chunk ends.
    next_stop: usize,
    /// Only the calling thread has it.
    queue: Option<Arc<Queue<'c>>>,
    /// The values of the regions that a worker has left.
    pub(super) inner_names: Vec<Entry<Value>>,
}

impl Default for ChunkState<'_> {
    fn default() -> Self {
        Self { next_stop: usize::MAX, queue: None, inner_names: Vec::new() }
    }
}

impl<'c> OpParser<'_, 'c> {
    /// Runs `read`, with workers if much text is left.
    pub(super) fn with_workers(&mut self, read: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        let (ctx, source, start) = (self.context(), self.source, self.token.start);
        let is_large = source.text.len() - start >= BYTES_FOR_THREADS;
        let threads = if is_large { threads::available(ctx) } else { 1 };
        if threads == 1 {
            return read(self);
        }
        let (queue, aliases) = (Arc::new(Queue::default()), self.entities.aliases.clone());
        (self.chunks.queue, self.chunks.next_stop) = (Some(queue.clone()), start);
        let worker = |index| {
            if index == 1 {
                queue.fill(chunks::split(source.text.as_bytes(), start, CHUNK_BYTES));
            }
            parse_chunks(ctx, source, &aliases, &queue);
        };
        let mut outcome = Ok(());
        threads::with_workers(ctx, threads, &worker, &mut || {
            let _closing = queue.close_on_drop();
            outcome = read(self);
        });
        outcome
    }

    /// Before an op or a label: commits the fragments that start here, after `block` and in its place.
    #[inline(always)]
    pub(super) fn commit_ready_fragments(&mut self, block: &mut Block) -> Result {
        if self.token.start < self.chunks.next_stop { Ok(()) } else { self.commit_fragments(block) }
    }

    #[cold]
    fn commit_fragments(&mut self, block: &mut Block) -> Result {
        // A worker is here if an op goes on past the end of its chunk, perhaps for very long.
        let Some(queue) = self.chunks.queue.clone() else { return self.require_order() };
        loop {
            match queue.advance_to(self.token.start, self.default_dialect) {
                Next::Fragment(fragment) if self.can_commit(&fragment) => {
                    queue.recycle(self.commit(*fragment, block))
                }
                Next::Fragment(_) => {}
                Next::Stop(offset) => {
                    self.chunks.next_stop = offset.unwrap_or(self.token.start + CHUNK_BYTES / 4);
                    return Ok(());
                }
            }
        }
    }
}

/// A worker's loop.
fn parse_chunks<'c>(
    ctx: &'c Context,
    source: Source<'_>,
    aliases: &AliasTable<'c>,
    queue: &Queue<'c>,
) {
    let mut ir = Ir::new(ctx);
    let mut parser = OpParser::new(&mut ir, source).expect("the calling thread has accepted it");
    parser.entities.aliases = aliases.clone();
    while let Some((chunk, default_dialect)) = queue.take() {
        if let Some(used) = queue.recycled_ir() {
            *parser.ir = used;
        }
        queue.complete(chunk, parser.parse_fragment(chunk, default_dialect));
    }
}
