use crate::interface;
use crate::ir::{Ir, Op, Value};

/// An op whose first result stands for some of the memory of an operand, and copies nothing.
#[interface(op)]
pub trait ViewLike<'c> {
    /// That operand: by default, the first.
    fn view_source(self, ir: &Ir<'c>) -> Value {
        Into::<Op>::into(self).operand(ir, 0)
    }
}
