//! What a module says about its target: the triple and the data layout.

use super::writer::{Writer, quoted};
use crate::dlti::{DlSpecAttr, FunctionPointerAlignmentAttr};
use crate::llvm::*;
use dialekt::data_layout::{LayoutEntry, entry_numbers};
use dialekt::prelude::*;

/// The entries of a data layout that are a letter and a number.
const NUMBERED: [(&str, char); 4] = [
    ("dlti.stack_alignment", 'S'),
    ("dlti.alloca_memory_space", 'A'),
    ("dlti.program_memory_space", 'P'),
    ("dlti.global_memory_space", 'G'),
];

impl<'c> Writer<'_, 'c> {
    /// An attribute of the module that is a string if it is there.
    pub fn module_string(&self, name: &str) -> Result<Option<StringAttr<'c>>> {
        let Some(value) = self.module.op.attr::<Attribute>(self.ir, name) else { return Ok(None) };
        ensure!(value.isa::<StringAttr>(), "needs a string as `{name}`, not `{value}`");
        Ok(value.dyn_cast())
    }

    /// An attribute of the module that is an array of strings if it is there.
    pub fn module_strings(&self, name: &str) -> Result<&'c [StringAttr<'c>]> {
        let Some(value) = self.module.op.attr::<Attribute>(self.ir, name) else { return Ok(&[]) };
        let strings = value
            .dyn_cast()
            .map(DependentLibrariesAttr::libs)
            .or_else(|| Property::from_attr(value));
        strings.ok_or_else(|| {
            Error::new(format_args!("needs an array of strings as `{name}`, not `{value}`"))
        })
    }

    pub fn triple(&self) -> Result<Option<StringAttr<'c>>> {
        Ok(self.module_string("llvm.target_triple")?.or(self.module.target.map(TargetAttr::triple)))
    }

    pub fn target(&mut self) -> Result {
        if let Some(layout) = self.module_string(DATA_LAYOUT)? {
            self.put(("target datalayout = ", layout, "\n"));
        } else if let Some(spec) = self.module.op.attr::<DlSpecAttr>(self.ir, "dlti.dl_spec") {
            let parts =
                spec.entries().iter().filter_map(|&entry| layout_part(entry.into()).transpose());
            let layout = parts.collect::<Result<Vec<_>>>()?.join("-");
            self.put(("target datalayout = ", quoted(layout.as_bytes()), "\n"));
        }
        self.put(self.triple()?.map(|triple| ("target triple = ", triple, "\n")));
        for &line in self.module_strings("llvm.module_asm")? {
            self.put(("module asm ", line, "\n"));
        }
        Ok(())
    }
}

fn joined<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(":")
}

/// LLVM's spelling of an entry, unless the entry only matters before the lowering.
fn layout_part(entry: LayoutEntry<'_>) -> Result<Option<String>> {
    let LayoutEntry { key, value } = entry;
    let unknown = || {
        Error::new(format_args!("has the entry `{key} = {value}`, which LLVM's data layouts lack"))
    };
    if let Some(ty) = entry.ty() {
        let bits = |ty: Type| ty.int_or_float_width().map(u64::from);
        let head = match ty {
            _ if ty.is_index() => return Ok(None),
            _ if ty.isa::<StructType>() => Some("a".into()),
            _ if let Some(pointer) = ty.dyn_cast::<PointerType>() => {
                Some(format!("p{}", pointer.address_space()))
            }
            _ if let Some(vector) = ty.dyn_cast::<VectorType>() => {
                let lanes = vector.num_elements().zip(bits(vector.element_type()));
                lanes.map(|(lanes, bits)| format!("v{}", lanes.saturating_mul(bits)))
            }
            _ => bits(ty).map(|bits| format!("{}{bits}", if ty.is_float() { 'f' } else { 'i' })),
        };
        return Ok(Some(format!(
            "{}:{}",
            head.ok_or_else(unknown)?,
            joined(&entry_numbers(value, 1..=4)?)
        )));
    }
    let name = key.dyn_cast().and_then(StringAttr::as_str).unwrap_or_default();
    let text = value.dyn_cast().and_then(StringAttr::as_str);
    Ok(Some(match (name, text) {
        ("dlti.default_memory_space", _) => return Ok(None),
        ("dlti.endianness", Some("little")) => "e".into(),
        ("dlti.endianness", Some("big")) => "E".into(),
        ("dlti.mangling_mode", Some(mode)) => format!("m:{mode}"),
        ("dlti.legal_int_widths", _)
            if let Some(widths) = value.dyn_cast::<DenseI32ArrayAttr>() =>
        {
            return Ok(
                (!widths.values().is_empty()).then(|| format!("n{}", joined(widths.values())))
            );
        }
        ("dlti.function_pointer_alignment", _)
            if let Some(it) = value.dyn_cast::<FunctionPointerAlignmentAttr>() =>
        {
            let kind = if it.function_dependent() { 'n' } else { 'i' };
            return Ok((it.alignment() != 0).then(|| format!("F{kind}{}", it.alignment())));
        }
        _ => {
            let letter = NUMBERED.iter().find(|(known, _)| *known == name);
            let number = value.dyn_cast().and_then(IntegerAttr::as_u64);
            let (&(_, letter), number) = letter.zip(number).ok_or_else(unknown)?;
            return Ok((number != 0).then(|| format!("{letter}{number}")));
        }
    }))
}
