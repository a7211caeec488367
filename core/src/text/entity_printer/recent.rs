//! Remembers the text of types, since files repeat them all the time.
//!
//! What is remembered is not written again, so it must have run no hook of a dialect that is not pure.

use crate::Type;
use crate::context::Entity;
use crate::text::Printer;

const SLOTS: usize = 2048;
/// With this much text, the table starts anew.
const MAX_TEXT: usize = 4 << 20;
/// A print with fewer types than this is not worth the table.
const TYPES_BEFORE_TABLE: u32 = 256;

#[derive(Clone, Copy, Default)]
struct Spelling<'c> {
    ty: Option<Type<'c>>,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct Recent<'c> {
    /// By a hash of the type's address.
    table: Vec<Spelling<'c>>,
    text: Vec<u8>,
    types_without_table: u32,
    /// Whether the type being written can be remembered, so far.
    is_candidate: bool,
}

#[inline(always)]
fn slot(ty: Type<'_>) -> usize {
    ((ty.erase().address() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % SLOTS
}

impl<'c> Recent<'c> {
    /// Tells that the hook of a dialect's entity is about to run.
    #[inline]
    pub(super) fn note_hook(&mut self, entity: Entity<'c>) {
        self.is_candidate = self.is_candidate && entity.descriptor().dialect().has_pure_syntax();
    }

    fn insert(&mut self, ty: Type<'c>, text: &[u8]) {
        if self.table.is_empty() || self.text.len() + text.len() > MAX_TEXT {
            self.table = vec![Spelling::default(); SLOTS];
            self.text.clear();
        }
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        self.table[slot(ty)] = Spelling { ty: Some(ty), start, end: self.text.len() as u32 };
    }
}

impl<'c> Printer<'_, 'c> {
    /// Runs `write`, which writes all of `ty`, unless it has done so a moment ago.
    #[inline(always)]
    pub(super) fn remembering(&mut self, ty: Type<'c>, write: fn(&mut Self, Type<'c>)) {
        let recent = &self.entities.recent;
        match recent.table.get(slot(ty)) {
            Some(known) if known.ty == Some(ty) && self.entities.is_outside_entities() => {
                self.out.extend_from_slice(&recent.text[known.start as usize..known.end as usize]);
            }
            _ => self.write_and_remember(ty, write),
        }
    }

    #[inline(never)]
    fn write_and_remember(&mut self, ty: Type<'c>, write: fn(&mut Self, Type<'c>)) {
        // Inside another entity, recursive types and aliases can be written differently.
        if self.is_collecting() || !self.entities.is_outside_entities() {
            return write(self, ty);
        } else if self.entities.recent.types_without_table < TYPES_BEFORE_TABLE {
            self.entities.recent.types_without_table += 1;
            return write(self, ty);
        }
        let (start, flushes) = (self.out.len(), self.flushes);
        self.entities.recent.is_candidate = true;
        write(self, ty);
        if std::mem::take(&mut self.entities.recent.is_candidate)
            && self.flushes == flushes
            && !self.has_failed()
            && let text = &self.out[start..]
            && text.len() <= MAX_TEXT / 16
            && !text.contains(&b'\n')
        {
            self.entities.recent.insert(ty, text);
        }
    }
}
