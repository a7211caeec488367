//! Checks the dialect's attributes on ops.

use super::{DL_SPEC, DlSpecAttr, Dlti, MapAttr, TargetSystemSpecAttr};
use dialekt::data_layout::{AnyHasLayout, DataLayout, LayoutEntry};
use dialekt::prelude::*;

/// The entries with the dialect's prefix, apart from `dlti.endianness`.
const NAMES: [&str; 8] = [
    "default_memory_space",
    "alloca_memory_space",
    "program_memory_space",
    "global_memory_space",
    "mangling_mode",
    "stack_alignment",
    "function_pointer_alignment",
    "legal_int_widths",
];

impl<'c> VerifyAttributes<'c> for Dlti {
    fn verify_attribute(
        self,
        ir: &Ir<'c>,
        op: Op,
        site: AttributeSite,
        NamedAttribute { name, value }: NamedAttribute<'c>,
    ) -> Result {
        let fits = match name.as_str().unwrap_or_default() {
            _ if site != AttributeSite::Op => return Ok(()),
            DL_SPEC => value.isa::<DlSpecAttr>(),
            "dlti.target_system_spec" => value.isa::<TargetSystemSpecAttr>(),
            "dlti.map" => value.isa::<MapAttr>(),
            _ => bail!("has the attribute {name}, which the dialect `dlti` does not define"),
        };
        ensure!(fits, "needs an attribute of the kind {name} under that name, not `{value}`");
        let Some(spec) = value.dyn_cast::<DlSpecAttr>().filter(|_| op.isa::<ModuleOp>(ir)) else {
            return Ok(());
        };
        let entries = spec.entries().iter().map(|&entry| LayoutEntry::from(entry));
        let outer = match op.parent(ir) {
            Some(parent) => DataLayout::of(ir, parent)?,
            None => DataLayout::new(ir.context()),
        };
        let inner = outer.with(entries.clone());
        for entry in entries {
            let checked = verify_entry(entry).and_then(|()| verify_nesting(entry, &outer, &inner));
            checked.map_err(|error| {
                error.prefixed(format_args!("has a bad data layout entry for {}: ", entry.key))
            })?;
        }
        Ok(())
    }
}

fn verify_entry(entry: LayoutEntry<'_>) -> Result {
    let text = |attr: Attribute<'_>| attr.dyn_cast().and_then(StringAttr::as_str).map(String::from);
    match text(entry.key).as_deref().and_then(|key| key.strip_prefix("dlti.")) {
        Some("endianness") => ensure!(
            matches!(text(entry.value).as_deref(), Some("big" | "little")),
            r#"expected "big" or "little", found `{}`"#,
            entry.value
        ),
        Some(name) => ensure!(NAMES.contains(&name), "the dialect has no such entry"),
        None => {}
    }
    entry.verify()
}

/// Values cross from a module into one inside it, so the inner one may only relax alignments.
fn verify_nesting<'c>(
    entry: LayoutEntry<'c>,
    outer: &DataLayout<'c>,
    inner: &DataLayout<'c>,
) -> Result {
    if let Some(name) = entry.key.dyn_cast().and_then(StringAttr::as_str) {
        let before = outer.named_entry(name).unwrap_or(entry.value);
        ensure!(before == entry.value, "an enclosing op says `{before}`");
    } else if let Some(ty) = entry.ty().filter(|ty| ty.isa::<AnyHasLayout>())
        && outer.type_entries().any(|(key, _)| Type::descriptor(key).id() == ty.descriptor().id())
    {
        let (before, after) = (outer.layout(ty)?, inner.layout(ty)?);
        ensure!(
            before.bits == after.bits && before.alignment >= after.alignment,
            "an enclosing op gives it another size, or a smaller alignment"
        );
    }
    Ok(())
}
