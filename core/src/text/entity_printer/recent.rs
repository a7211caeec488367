//! Remembers the text of short types, since files repeat them all the time.

use crate::Type;
use crate::text::{Printer, append};

const SLOTS: usize = 2048;
const MAX_SPELLING: usize = 39;
/// A print with fewer types than this is not worth the table.
const TYPES_BEFORE_TABLE: u32 = 256;

#[derive(Clone, Copy)]
struct Spelling<'c> {
    ty: Option<Type<'c>>,
    padded: [u8; MAX_SPELLING],
    len: u8,
}

#[derive(Default)]
pub(super) struct Recent<'c> {
    /// By a hash of the type's address.
    table: Vec<Spelling<'c>>,
    types_without_table: u32,
}

#[inline(always)]
fn slot(ty: Type<'_>) -> usize {
    ((ty.erase().address() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % SLOTS
}

impl<'c> Printer<'_, 'c> {
    /// Runs `write`, which writes all of `ty`, unless it has done so a moment ago.
    #[inline(always)]
    pub(super) fn remembering(&mut self, ty: Type<'c>, write: fn(&mut Self, Type<'c>)) {
        match self.entities.recent.table.get(slot(ty)) {
            Some(known) if known.ty == Some(ty) && self.entities.is_outside_entities() => {
                append::start_of(&mut self.out, &known.padded, known.len.into());
            }
            _ => self.write_and_remember(ty, write),
        }
    }

    #[inline(never)]
    fn write_and_remember(&mut self, ty: Type<'c>, write: fn(&mut Self, Type<'c>)) {
        let (start, flushes) = (self.out.len(), self.flushes);
        write(self, ty);
        // Inside another entity, recursive types and aliases can be written differently.
        if self.is_collecting() || !self.entities.is_outside_entities() || self.flushes != flushes {
            return;
        }
        let (recent, text) = (&mut self.entities.recent, &self.out[start..]);
        let mut spelling = Spelling { ty: None, padded: [0; MAX_SPELLING], len: 0 };
        if recent.types_without_table < TYPES_BEFORE_TABLE {
            recent.types_without_table += 1;
        } else if text.len() <= MAX_SPELLING && !text.contains(&b'\n') {
            recent.table.resize(SLOTS, spelling);
            spelling.padded[..text.len()].copy_from_slice(text);
            recent.table[slot(ty)] = Spelling { ty: Some(ty), len: text.len() as u8, ..spelling };
        }
    }
}
