//! Reads a large file on several threads.
//!
//! The calling thread reads from front to back. Helpers read chunks that it has yet to reach, each
//! into an excerpt, which it then joins instead of reading the text. It never waits for them.

mod chunks;
mod excerpt;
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
/// Enough to pay for joining, and little enough to stay in the cache.
const CHUNK_BYTES: usize = 32 << 10;

/// A parser's part in reading ahead.
pub(super) struct Ahead<'c> {
    /// Where the calling thread next looks at the queue, or a helper's chunk ends.
    next_stop: usize,
    /// Only the calling thread has it.
    queue: Option<Arc<Queue<'c>>>,
    /// The values of the regions that a helper has left.
    pub(super) inner_names: Vec<Entry<Value>>,
}

impl Default for Ahead<'_> {
    fn default() -> Self {
        Self { next_stop: usize::MAX, queue: None, inner_names: Vec::new() }
    }
}

impl<'c> OpParser<'_, 'c> {
    /// Runs `read`, with helpers if much text is left.
    pub(super) fn with_help(&mut self, read: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        let (ctx, source, start) = (self.context(), self.source, self.token.start);
        let is_large = source.text.len() - start >= BYTES_FOR_THREADS;
        let threads = if is_large { threads::available(ctx) } else { 1 };
        if threads == 1 {
            return read(self);
        }
        let (queue, aliases) = (Arc::new(Queue::default()), self.entities.aliases.clone());
        (self.ahead.queue, self.ahead.next_stop) = (Some(queue.clone()), start);
        let helper = |index| {
            if index == 1 {
                queue.fill(chunks::split(source.text.as_bytes(), start, CHUNK_BYTES));
            }
            help(ctx, source, &aliases, &queue);
        };
        let mut outcome = Ok(());
        threads::with_workers(ctx, threads, &helper, &mut || {
            let _closing = queue.close_on_drop();
            outcome = read(self);
        });
        outcome
    }

    /// Before an op or a label: joins the excerpts that start here, after `block` and in its place.
    #[inline(always)]
    pub(super) fn catch_up(&mut self, block: &mut Block) -> Result {
        if self.token.start < self.ahead.next_stop { Ok(()) } else { self.join_excerpts(block) }
    }

    #[cold]
    fn join_excerpts(&mut self, block: &mut Block) -> Result {
        // A helper is here if an op goes on past the end of its chunk, perhaps for very long.
        let Some(queue) = self.ahead.queue.clone() else { return self.require_order() };
        loop {
            match queue.arrive(self.token.start, self.default_dialect) {
                Next::Excerpt(excerpt) if self.fits(&excerpt) => {
                    queue.give_back(self.join(*excerpt, block))
                }
                Next::Excerpt(_) => {}
                Next::Stop(offset) => {
                    self.ahead.next_stop = offset.unwrap_or(self.token.start + CHUNK_BYTES / 4);
                    return Ok(());
                }
            }
        }
    }
}

/// Reads chunks until the queue is closed.
fn help<'c>(ctx: &'c Context, source: Source<'_>, aliases: &AliasTable<'c>, queue: &Queue<'c>) {
    let mut ir = Ir::new(ctx);
    let mut parser = OpParser::new(&mut ir, source).expect("the calling thread has accepted it");
    parser.entities.aliases = aliases.clone();
    while let Some((chunk, default_dialect)) = queue.take() {
        if let Some(used) = queue.used_ir() {
            *parser.ir = used;
        }
        queue.hand_in(chunk, parser.read_excerpt(chunk, default_dialect));
    }
}
