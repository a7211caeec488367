//! Reads the locations of ops and arguments.

use super::OpParser;
use crate::Result;
use crate::builtin::Location;
use crate::ir::{Op, Value};
use crate::text::{Mark, TrailingLocation};

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

impl<'c> OpParser<'_, 'c> {
    /// The location that the op being read will get: at first, the place of its name.
    pub fn op_location(&self) -> Location<'c> {
        self.current.map_or_else(|| Location::unknown(self.context()), |op| op.location)
    }

    /// Sets the location of the op being read. A `loc(...)` after the op still replaces it.
    pub fn set_op_location(&mut self, location: Location<'c>) {
        if let Some(op) = &mut self.current {
            op.location = location;
        }
    }

    /// The place of `mark` in the file, as a location.
    #[inline]
    pub fn location_of(&mut self, mark: Mark) -> Location<'c> {
        let (line, column) = self.line_and_column(mark);
        Location::file(self.file, line, column)
    }

    /// Reads any `loc(...)`, and gives it to `located`.
    #[inline]
    pub(super) fn apply_location(&mut self, located: Located) -> Result {
        match self.trailing_location()? {
            TrailingLocation::Absent => {}
            TrailingLocation::Known(location) => self.relocate(located, location),
            TrailingLocation::Deferred(mark) => self.deferred.push((located, mark)),
        }
        Ok(())
    }

    pub(super) fn resolve_deferred_locations(&mut self) -> Result {
        for (located, mark) in std::mem::take(&mut self.deferred) {
            let location = self.resolve_location_alias(mark)?;
            self.relocate(located, location);
        }
        Ok(())
    }

    #[inline]
    fn relocate(&mut self, located: Located, location: Location<'c>) {
        // A hook may have erased an op of a region that it has read.
        match located {
            Located::Op(op) if op.is_live(self.ir) => self.ir.set_location(op, location),
            Located::Argument(value) if value.is_live(self.ir) => {
                self.ir.set_value_location(value, location)
            }
            _ => {}
        }
    }
}
