use crate::interface;
use crate::ir::Ir;
use crate::text::ValueNames;

/// An op that suggests names for its values in custom form: `%c0` and not `%0`.
#[interface(op)]
pub trait AsmNames<'c> {
    /// Names results. Each named result starts a group with the unnamed ones after it.
    fn name_results(self, _ir: &Ir<'c>, _names: &mut ValueNames) {}

    /// Names the arguments of the blocks of one of its regions.
    fn name_arguments(self, _ir: &Ir<'c>, _region: crate::ir::Region, _names: &mut ValueNames) {}
}
