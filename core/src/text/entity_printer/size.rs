//! Keeps deep and heavily shared entities from exhausting the stack or the reader's patience.

use crate::context::Entity;
use crate::sparse_map::SparseMap;
use crate::text::Printer;

/// How many nested parts one type or attribute may repeat when it is written. Sharing can make that
/// number astronomical for a small object. Past it, `Display` ends in `...` and printing IR fails.
pub const MAX_PRINTED_PARTS: u64 = 1 << 24;

/// An entity is measured only once it has shown this many parts.
const MEASURED_FROM: u64 = 1 << 12;

/// A list, its items and their types. With no more levels, measuring is seldom worth its time.
const FLAT: u32 = 3;
const MEASURED_IF_FLAT: u64 = MAX_PRINTED_PARTS / 4;

#[derive(Default)]
pub(super) struct Nesting<'c> {
    pub(super) depth: u32,
    outermost: Option<Entity<'c>>,
    parts: u64,
    /// How many parts the outermost entity has stored, once it is measured.
    stored: u64,
    is_refused: bool,
}

impl<'c> Printer<'_, 'c> {
    /// Runs `print`, which writes `entity`, one level further in.
    #[inline]
    pub(super) fn descend(&mut self, entity: Entity<'c>, print: impl FnOnce(&mut Self)) {
        let nesting = &mut self.entities.nesting;
        if nesting.depth == 0 {
            *nesting = Nesting { outermost: Some(entity), ..Nesting::default() };
        }
        nesting.parts += 1;
        let measured_from = if nesting.depth < FLAT { MEASURED_IF_FLAT } else { MEASURED_FROM };
        if (nesting.parts >= measured_from || nesting.is_refused) && self.is_too_large() {
            return;
        }
        self.entities.nesting.depth += 1;
        crate::stack::recurse(|| print(self));
        self.entities.nesting.depth -= 1;
    }

    fn is_too_large(&mut self) -> bool {
        // The dry run visits each part once.
        if self.is_collecting() || self.entities.nesting.is_refused {
            return self.entities.nesting.is_refused;
        }
        // Recursive parts can repeat more often than measuring shows, so they are counted too.
        let mut written = self.entities.nesting.parts;
        if let Some(root) = self.entities.nesting.outermost.take() {
            (written, self.entities.nesting.stored) = self.written_and_stored_parts(root);
        }
        if written.saturating_sub(self.entities.nesting.stored) > MAX_PRINTED_PARTS {
            self.entities.nesting.is_refused = true;
            self.text("...").fail(format!(
                "a type or attribute repeats its parts more often than the limit of {MAX_PRINTED_PARTS}"
            ));
        }
        self.entities.nesting.is_refused
    }

    /// How many parts are written, and how many are stored. A part inside itself counts once.
    #[cold]
    fn written_and_stored_parts(&self, root: Entity<'c>) -> (u64, u64) {
        let (mut indices, mut sizes) = (SparseMap::default(), Vec::<u64>::new());
        let (mut pending, mut stored) = (vec![(root, None)], 0);
        while let Some((entity, own_index)) = pending.pop() {
            if let Some(own_index) = own_index {
                let mut size = 1u64;
                entity.for_each_child(|part| {
                    let index = indices.get(part.erase().number());
                    size = size.saturating_add(index.map_or(1, |index| sizes[index as usize]));
                    stored += 1;
                });
                sizes[own_index] = size;
            } else if indices.get(entity.erase().number()).is_none() {
                indices.insert(entity.erase().number(), sizes.len() as u32);
                pending.push((entity, Some(sizes.len())));
                sizes.push(1);
                entity.for_each_child(|part| {
                    if !self.entities.aliases.has(part) {
                        pending.push((part, None));
                    }
                });
            }
        }
        (sizes[0], stored)
    }
}
