//! Entries, and the tables that list them.

use dialekt::data_layout::LayoutEntry;
use dialekt::prelude::*;
use std::collections::HashSet;

/// An attribute that maps types and strings to attributes.
#[interface(attr, verify = verify_keys)]
pub trait Table<'c> {
    /// Its entries, which have different keys.
    fn table_entries(self) -> &'c [DlEntryAttr<'c>];

    /// The value for a key, which is a [`TypeAttr`] or a [`StringAttr`].
    fn lookup(self, key: Attribute<'c>) -> Option<Attribute<'c>> {
        self.table_entries().iter().find(|entry| entry.key() == key).map(|entry| entry.value())
    }
}

fn verify_keys(table: AnyTable<'_>) -> Result {
    let mut seen = HashSet::new();
    for key in table.table_entries().iter().map(|entry| entry.key()) {
        ensure!(seen.insert(key), "the key {key} is given twice");
        ensure!(
            key.dyn_cast::<StringAttr>().is_none_or(|name| !name.bytes().is_empty()),
            "a key cannot be the empty string"
        );
    }
    Ok(())
}

/// A key and its value.
#[attr_def(verify, context = key)]
pub struct DlEntryAttr<'c> {
    /// A [`TypeAttr`] or a [`StringAttr`].
    key: Attribute<'c>,
    /// What is said about it.
    value: Attribute<'c>,
}

impl Verify for DlEntryAttr<'_> {
    fn verify(self) -> Result {
        let key = self.key();
        ensure!(key.isa::<TypeAttr>() || key.isa::<StringAttr>(), "a key is a type or a string");
        Ok(())
    }
}

impl<'c> From<DlEntryAttr<'c>> for LayoutEntry<'c> {
    fn from(entry: DlEntryAttr<'c>) -> Self {
        Self { key: entry.key(), value: entry.value() }
    }
}

/// A data layout: the alignments of types, and facts such as the byte order.
#[attr_def(format = "`<` (`>`) : (custom<Entries>($entries)^ `>`)?", interfaces(Table))]
pub struct DlSpecAttr<'c> {
    /// What it says.
    entries: &'c [DlEntryAttr<'c>],
}

impl<'c> Table<'c> for DlSpecAttr<'c> {
    fn table_entries(self) -> &'c [DlEntryAttr<'c>] {
        self.entries()
    }
}

/// Any facts about a target.
#[attr_def(format = "`<` (`>`) : (custom<Entries>($entries)^ `>`)?", interfaces(Table))]
pub struct MapAttr<'c> {
    /// What it says.
    entries: &'c [DlEntryAttr<'c>],
}

impl<'c> Table<'c> for MapAttr<'c> {
    fn table_entries(self) -> &'c [DlEntryAttr<'c>] {
        self.entries()
    }
}

/// The properties of one device.
#[attr_def(format = "`<` custom<Entries>($entries) `>`", interfaces(Table), verify)]
pub struct TargetDeviceSpecAttr<'c> {
    /// The properties, by name.
    entries: &'c [DlEntryAttr<'c>],
}

impl<'c> Table<'c> for TargetDeviceSpecAttr<'c> {
    fn table_entries(self) -> &'c [DlEntryAttr<'c>] {
        self.entries()
    }
}

impl Verify for TargetDeviceSpecAttr<'_> {
    fn verify(self) -> Result {
        ensure!(!self.entries().is_empty(), "a device needs at least one property");
        for key in self.entries().iter().map(|entry| entry.key()) {
            ensure!(key.isa::<StringAttr>(), "a device's property has a name, not the key `{key}`");
        }
        Ok(())
    }
}

/// The devices of a system.
#[attr_def(format = "`<` custom<Entries>($entries) `>`", interfaces(Table), verify)]
pub struct TargetSystemSpecAttr<'c> {
    /// A [`TargetDeviceSpecAttr`] for the name of each device.
    entries: &'c [DlEntryAttr<'c>],
}

impl<'c> Table<'c> for TargetSystemSpecAttr<'c> {
    fn table_entries(self) -> &'c [DlEntryAttr<'c>] {
        self.entries()
    }
}

impl Verify for TargetSystemSpecAttr<'_> {
    fn verify(self) -> Result {
        ensure!(!self.entries().is_empty(), "a system needs at least one device");
        for LayoutEntry { key, value } in self.entries().iter().map(|&entry| entry.into()) {
            ensure!(key.isa::<StringAttr>(), "a device has a name, not the key `{key}`");
            ensure!(
                value.isa::<TargetDeviceSpecAttr>(),
                "the device {key} needs a `#dlti.target_device_spec`, not `{value}`"
            );
        }
        Ok(())
    }
}

/// How the addresses of functions are aligned.
#[attr_def(format = "`<` $alignment `,` `function_dependent` `=` $function_dependent `>`")]
pub struct FunctionPointerAlignmentAttr<'c> {
    /// The alignment, in bits.
    alignment: u64,
    /// Whether it is also a multiple of each function's own alignment.
    function_dependent: bool,
}

/// `key = value`, or an entry in full.
fn parse_entry<'c>(parser: &mut Parser<'_, 'c>) -> Result<DlEntryAttr<'c>> {
    let (mark, key) = (parser.mark(), parser.attr()?);
    if let Some(entry) = key.dyn_cast() {
        return Ok(entry);
    }
    parser.expect("=")?;
    let value = parser.attr()?;
    parser.locate(mark, DlEntryAttr::get_checked(key, value))
}

fn parse_entries<'c>(parser: &mut Parser<'_, 'c>) -> Result<Vec<DlEntryAttr<'c>>> {
    let mut entries = Vec::new();
    parser.comma_separated(|parser| parse_entry(parser).map(|entry| entries.push(entry)))?;
    Ok(entries)
}

fn print_entries<'c>(printer: &mut Printer<'_, 'c>, entries: &[DlEntryAttr<'c>]) {
    printer.comma_separated(entries, |printer, entry| {
        printer.attr(entry.key()).text(" = ").attr(entry.value());
    });
}
