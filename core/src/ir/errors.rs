//! Diagnostics about an op.

use super::{Ir, Op};
use crate::Error;
use std::fmt::Display;

impl Op {
    /// An error at its location, which names it.
    #[cold]
    pub fn error(self, ir: &Ir<'_>, message: impl Display) -> Error {
        self.blame(ir, Error::new(message))
    }

    /// Gives an error that has no position this op's, and its name.
    #[cold]
    pub fn blame(self, ir: &Ir<'_>, error: Error) -> Error {
        if error.position().is_some() {
            return error;
        }
        let position = self.ancestors(ir).find_map(|op| op.location(ir).position());
        error.prefixed(format_args!("'{}' op ", self.name(ir))).at(position)
    }
}
