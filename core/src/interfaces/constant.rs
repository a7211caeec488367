use crate::ir::Ir;
use crate::{Attribute, interface};

/// A constant op whose attribute may have another type than its result.
#[interface(op)]
pub trait ConvertsConstant<'c> {
    /// What folds and patterns see in place of such an attribute, if anything. They rely on a
    /// builtin number having the type of its value.
    fn converted_constant(self, ir: &Ir<'c>) -> Option<Attribute<'c>>;
}
