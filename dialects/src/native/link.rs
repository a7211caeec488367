//! Hands a program to one of Cranelift's modules, which lay it out and relocate it.

use super::program::{Blob, Content, Program};
use super::symbols::{Kind, Symbol};
use super::{Destination, target};
use cranelift_codegen::ir::Signature;
use cranelift_module::{
    DataDescription, FuncOrDataId, Linkage, Module, ModuleReloc, ModuleRelocTarget,
};
use dialekt::prelude::*;

/// What a program's symbols are called in a Cranelift module, if they are there.
pub(super) type Ids = Vec<Option<FuncOrDataId>>;

pub(super) fn failure(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("cannot be linked: {error}"))
}

/// Whether the symbol goes among the code, where Cranelift allows relative addresses.
fn is_code(symbol: &Symbol, content: &Content) -> bool {
    let is_relative = |blob: &Blob| blob.relocations.iter().any(|it| it.kind == target::RELATIVE);
    symbol.kind == Kind::Function || matches!(content, Content::Blob(blob) if is_relative(blob))
}

/// Declares and defines all that the program needs.
///
/// `public` gives the name and linkage of the symbol with an index, unless it is to have no name.
/// In an object file an alias is left as an import, since the linker may replace it.
pub(super) fn link<'c>(
    ir: &Ir<'c>,
    program: &mut Program<'c>,
    module: &mut dyn Module,
    destination: Destination,
    public: impl Fn(usize, &Symbol) -> Option<(String, Linkage)>,
) -> Result<Ids> {
    let is_object = destination == Destination::ObjectFile;
    // Calls carry their own signatures.
    let signature = Signature::new(program.isa.default_call_conv());
    let mut ids = Ids::new();
    for (index, is_needed) in program.needed().into_iter().enumerate() {
        let symbol = &program.symbols.list[index];
        let is_writable = symbol.kind != Kind::Constant;
        let is_thread_local = symbol.kind == Kind::ThreadLocal && is_object;
        let id = match (is_code(symbol, &program.contents[index]), public(index, symbol)) {
            _ if !is_needed || symbol.kind == Kind::Alias && !is_object => {
                ids.push(None);
                continue;
            }
            (true, None) => module.declare_anonymous_function(&signature).map(FuncOrDataId::Func),
            (true, Some((name, linkage))) => {
                module.declare_function(&name, linkage, &signature).map(FuncOrDataId::Func)
            }
            (false, None) => {
                module.declare_anonymous_data(is_writable, is_thread_local).map(FuncOrDataId::Data)
            }
            (false, Some((name, linkage))) => {
                let id = module.declare_data(&name, linkage, is_writable, is_thread_local);
                id.map(FuncOrDataId::Data)
            }
        };
        ids.push(Some(id.map_err(|error| symbol.op.blame(ir, failure(error)))?));
    }

    // Like goes with like, so that few pages differ in what they allow.
    let mut order: Vec<_> = program.blobs().map(|(index, _)| index).collect();
    order.sort_by_key(|&index| {
        let is_data = matches!(ids[index], Some(FuncOrDataId::Data(_)));
        (is_data, is_data && program.symbols.list[index].kind != Kind::Constant)
    });
    for index in order {
        let Content::Blob(blob) = &mut program.contents[index] else { continue };
        let bytes = std::mem::take(&mut blob.bytes);
        let Content::Blob(blob) = &program.contents[index] else { continue };
        let relocations = blob.relocations.iter().filter_map(|it| {
            let (to, offset) = if is_object { (it.to, 0) } else { program.without_alias(it.to) };
            let (name, addend) =
                (ModuleRelocTarget::from(ids[to]?), it.addend.wrapping_add(offset));
            Some(ModuleReloc { offset: it.offset, kind: it.kind, name, addend })
        });
        let defined = match ids[index] {
            Some(FuncOrDataId::Func(id)) => {
                let relocations: Vec<_> = relocations.collect();
                module.define_function_bytes(id, blob.alignment, &bytes, &relocations)
            }
            Some(FuncOrDataId::Data(id)) => {
                module.define_data(id, &describe(blob, bytes, relocations))
            }
            None => Ok(()),
        };
        defined.map_err(|error| program.symbols.list[index].op.blame(ir, failure(error)))?;
    }
    Ok(ids)
}

fn describe(
    blob: &Blob,
    bytes: Vec<u8>,
    relocations: impl Iterator<Item = ModuleReloc>,
) -> DataDescription {
    let mut data = DataDescription::new();
    if bytes.is_empty() && blob.section.is_none() {
        // Even what is empty has an address of its own.
        data.define_zeroinit(blob.size.max(1));
    } else {
        data.define(bytes.into());
    }
    data.set_align(blob.alignment);
    data.custom_section.clone_from(&blob.section);
    for ModuleReloc { offset, name, addend, .. } in relocations {
        let referent = data.import_global_value(name);
        data.write_data_addr(offset, referent, addend);
    }
    data
}
