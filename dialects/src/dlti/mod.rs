//! Attributes that describe a target: its data layout and its devices.
//!
//! A module says `dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>`, and
//! [`DataLayout::of`](dialekt::data_layout::DataLayout::of) finds that from any op inside.

mod attributes;
mod verify;

pub use attributes::*;

use dialekt::data_layout::{DescribesTarget, LayoutEntry};
use dialekt::prelude::*;

dialect! {
    /// Attributes that describe a target: its data layout and its devices.
    pub Dlti("dlti") {
        attrs: [
            DlEntryAttr, DlSpecAttr, MapAttr, TargetDeviceSpecAttr, TargetSystemSpecAttr,
            FunctionPointerAlignmentAttr,
        ],
        interfaces: [DescribesTarget, VerifyAttributes],
        syntax: pure,
    }
}

/// The name under which an op holds its [`DlSpecAttr`].
pub const DL_SPEC: &str = "dlti.dl_spec";

impl<'c> DescribesTarget<'c> for Dlti {
    fn layout_entries(self, attr: NamedAttribute<'c>) -> Result<Vec<LayoutEntry<'c>>> {
        let entries = attr.value.dyn_cast().map_or(&[][..], DlSpecAttr::entries);
        Ok(entries.iter().map(|&entry| entry.into()).collect())
    }
}

/// Follows `keys` through nested tables, from the innermost op at or around `op` that has a table
/// among its attributes.
pub fn query<'c>(ir: &Ir<'c>, op: impl Into<Op>, keys: &[Attribute<'c>]) -> Option<Attribute<'c>> {
    let mut attrs = op.into().ancestors(ir).flat_map(|scope| scope.discardable_attrs(ir));
    let table = attrs.find(|attr| attr.value.isa::<AnyTable>())?.value;
    keys.iter().try_fold(table, |table, &key| table.dyn_cast::<AnyTable>()?.lookup(key))
}
