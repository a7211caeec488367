//! Remembers types and attributes by their text, since files repeat them all the time.
//!
//! What is remembered is not read again, so it must have run no hook of a dialect that is not pure.

use crate::Result;
use crate::storage::Erased;
use crate::text::scan::Class;
use crate::text::{Parser, lexer};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;
use std::mem::{replace, take};

const SLOTS: usize = 2048;
/// How much of a spelling decides its slot.
const HASHED_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Spelling<'a, 'c> {
    text: &'a [u8],
    entity: Erased<'c>,
    /// How many levels it nests.
    depth: u32,
    /// The bytes that the aliases in it stand for.
    expansion: u32,
}

/// By a hash of the start of the text. It is empty until the first entry.
pub(super) type Recent<'a, 'c> = Vec<Option<Spelling<'a, 'c>>>;

impl<'a, 'c> Parser<'a, 'c> {
    /// Runs `read` for a type or attribute of the form `name`, `name<...>` or `{...}`, unless the
    /// same text has been read a moment ago.
    #[inline]
    pub(super) fn remembering(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Erased<'c>>,
    ) -> Result<Erased<'c>> {
        // Inside a recursive entity, its bare name means something else.
        if !self.entities.open.is_empty() {
            return read(self);
        }
        let (start, slot) = (self.token.start, self.spelling_slot());
        if let Some(known) = self.recall(slot) {
            self.reach(self.depth + known.depth as usize)?;
            self.entities.add_expansion(known.expansion.into());
            self.seek(start + known.text.len());
            return Ok(known.entity);
        }
        let (name_end, state) = (self.token.end, &mut self.entities);
        let outer = (replace(&mut state.deepest, self.depth), take(&mut state.expansion));
        let outer_side_effects = take(&mut state.has_side_effects);
        let parsed = read(self);
        let text = &self.source.text.as_bytes()[start..self.previous_end.max(start)];
        let state = &mut self.entities;
        if let (Ok(entity), Ok(expansion)) = (&parsed, state.expansion.try_into())
            && !state.has_side_effects
            && (self.previous_end == name_end || matches!(text.last(), Some(b'>' | b'}')))
        {
            let depth = (state.deepest - self.depth) as u32;
            state.recent.resize(SLOTS, None);
            state.recent[slot] = Some(Spelling { text, entity: *entity, depth, expansion });
        }
        state.deepest = state.deepest.max(outer.0);
        state.add_expansion(outer.1);
        state.has_side_effects |= outer_side_effects;
        parsed
    }

    /// Hashes the name, or the text up to the first closing bracket.
    fn spelling_slot(&self) -> usize {
        let (text, start) = (self.source.text.as_bytes(), self.token.start);
        let near = &text[start..text.len().min(start + HASHED_BYTES)];
        let len = match (text.get(start), text.get(self.token.end)) {
            (Some(b'{'), _) => const { Class::new(b" |") }.skip(near, 0),
            (_, Some(b'<')) => const { Class::new(b" =?~") }.skip(near, 0),
            _ => near.len().min(self.token.end - start),
        };
        FixedState::default().hash_one(&near[..len]) as usize % SLOTS
    }

    fn recall(&self, slot: usize) -> Option<Spelling<'a, 'c>> {
        let known = (*self.entities.recent.get(slot)?)?;
        let (text, start) = (self.source.text.as_bytes(), self.token.start);
        let end = start + known.text.len();
        if end < self.token.end || !text[start..].starts_with(known.text) {
            return None;
        }
        // A name may go on with parameters, and a dialect's attribute with its type.
        let (is_name, is_attr) = (end == self.token.end, text[start] == b'#');
        let next =
            (is_name || is_attr).then(|| text.get(lexer::token_at(text, end).start)).flatten();
        let goes_on = is_name && next == Some(&b'<') || is_attr && next == Some(&b':');
        (!goes_on).then_some(known)
    }
}
