//! Remembers short types and attributes by their text, since files repeat them all the time.

use crate::Result;
use crate::storage::{Erased, Field};
use crate::text::scan::Class;
use crate::text::{Parser, lexer};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

const SLOTS: usize = 2048;
const MAX_SPELLING: usize = 64;

/// By a hash of the text. It is empty until the first entry.
pub(super) type Recent<'a, 'c> = Vec<Option<(&'a [u8], Erased<'c>)>>;

impl<'c> Parser<'_, 'c> {
    /// Runs `read` for a type or attribute of the form `name<...>`, unless the text up to the first
    /// `>` was a whole one a moment ago.
    #[inline]
    pub(super) fn remembering(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Erased<'c>>,
    ) -> Result<Erased<'c>> {
        let (text, start) = (self.source.text.as_bytes(), self.token.start);
        let near = &text[start..text.len().min(start + MAX_SPELLING)];
        // Inside a recursive entity, its bare name means something else.
        let may_recur = text.get(self.token.end) == Some(&b'<') && self.entities.open.is_empty();
        let end = may_recur.then(|| const { Class::new(b" =?~") }.skip(near, 0));
        let Some(end) = end.filter(|&end| near.get(end) == Some(&b'>')) else { return read(self) };
        let spelling = &near[..=end];
        let slot = FixedState::default().hash_one(spelling) as usize % SLOTS;
        if let Some(&Some((known, entity))) = self.entities.recent.get(slot)
            && <&[u8]>::same(known, spelling)
        {
            let after = start + spelling.len();
            let has_type = || text.get(lexer::token_at(text, after).start) == Some(&b':');
            // An attribute may go on with its type.
            if matches!(spelling[0], b'a'..=b'z' | b'!') || !has_type() {
                self.reach(self.depth + 1)?;
                self.seek(after);
                return Ok(entity);
            }
        }
        let entity = read(self)?;
        // An alias inside has to be counted each time.
        if start + spelling.len() == self.previous_end
            && memchr::memchr2(b'!', b'#', &spelling[1..]).is_none()
        {
            self.entities.recent.resize(SLOTS, None);
            self.entities.recent[slot] = Some((spelling, entity));
        }
        Ok(entity)
    }
}
