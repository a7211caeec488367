//! Object files, for the system's linker.

use super::link::{failure, link};
use super::program::{Blob, Content, Program, Relocation};
use super::symbols::{Kind, Symbol};
use super::{Destination, target};
use cranelift_codegen::binemit::Reloc;
use cranelift_module::{FuncOrDataId, Linkage, default_libcall_names};
use cranelift_object::object::SymbolScope;
use cranelift_object::{ObjectBuilder, ObjectModule};
use dialekt::prelude::*;

/// Compiles a module to the bytes of a position-independent object file.
///
/// The module is verified, and lowered in place if it holds other dialects than `llvm`. The code
/// runs on any processor of this machine's architecture.
pub fn emit_object(ir: &mut Ir<'_>, module: impl Into<Op>) -> Result<Vec<u8>> {
    let module = module.into();
    ir.verify(module)?;
    emit_valid(ir, module)
}

pub(super) fn emit_valid(ir: &mut Ir<'_>, module: Op) -> Result<Vec<u8>> {
    let mut program = Program::compile(ir, module, Destination::ObjectFile)?;
    add_hook_tables(&mut program);
    let builder = ObjectBuilder::new(program.isa.clone(), "module", default_libcall_names());
    let mut file = ObjectModule::new(builder.map_err(|error| module.blame(ir, failure(error)))?);
    // A local symbol gets its name last, so that it cannot stand in for a runtime function.
    let ids = link(ir, &mut program, &mut file, Destination::ObjectFile, |index, symbol| {
        Some(match symbol.kind {
            Kind::Alias => (format!("\u{1}{index}"), Linkage::Import),
            _ if !symbol.is_defined => (symbol.name.clone(), Linkage::Import),
            _ if symbol.is_local => return None,
            _ => (symbol.name.clone(), Linkage::Export),
        })
    })?;

    let mut product = file.finish();
    let entries = ids.iter().map(|&id| match id? {
        FuncOrDataId::Func(id) => Some(product.function_symbol(id)),
        FuncOrDataId::Data(id) => Some(product.data_symbol(id)),
    });
    let entries: Vec<_> = entries.collect();
    for (index, symbol) in program.symbols.list.iter().enumerate().rev() {
        let (base, offset) = program.without_alias(index);
        let Some((own, base)) = entries[index].zip(entries[base]) else { continue };
        let base = product.object.symbol(base);
        let place = (base.kind, base.section, base.value + offset as u64, base.size);
        let entry = product.object.symbol_mut(own);
        (entry.kind, entry.section, entry.value, entry.size) = place;
        entry.size = entry.size.saturating_sub(offset as u64);
        (entry.name, entry.weak) = (symbol.name.clone().into(), symbol.is_weak);
        entry.scope = match () {
            _ if !symbol.is_defined => entry.scope,
            _ if symbol.is_local => SymbolScope::Compilation,
            _ if symbol.is_hidden => SymbolScope::Linkage,
            _ => SymbolScope::Dynamic,
        };
    }
    product.emit().map_err(|error| module.blame(ir, failure(error)))
}

/// Puts the address of each constructor and destructor in the section that the loader reads.
fn add_hook_tables(program: &mut Program<'_>) {
    let symbols = &mut program.symbols;
    for (hooks, is_destructor) in [(&symbols.constructors, false), (&symbols.destructors, true)] {
        for hook in hooks {
            let address = Relocation { offset: 0, kind: Reloc::Abs8, to: hook.symbol, addend: 0 };
            let section = Some(target::hook_section(is_destructor, hook.priority));
            let blob = Blob { section, ..Blob::new(vec![0; 8], 8, vec![address]) };
            let Symbol { name, op, .. } = &symbols.list[hook.symbol];
            symbols.list.push(Symbol::implied(format!("{name}.hook"), *op, Kind::Variable, true));
            program.contents.push(Content::Blob(blob));
        }
    }
}
