//! Compiles each function and global of a module to bytes and relocations.

use super::function::{self, Workspace};
use super::shapes::Shapes;
use super::symbols::{Kind, Symbol, Symbols};
use super::{Destination, constants, target};
use crate::llvm::{AliasOp, FuncOp, GlobalOp};
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use dialekt::prelude::*;
use foldhash::HashMap;
use std::sync::{Mutex, PoisonError};

/// What a relocation refers to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Referent {
    /// The symbol with this index.
    Symbol(usize),
    /// A function of the C library, or of the compiler's support library.
    Runtime(String),
    /// The [`target::trampoline`] for this stack offset.
    Trampoline(u32),
}

pub(super) struct Relocation<To = usize> {
    pub offset: u32,
    pub kind: Reloc,
    pub to: To,
    pub addend: i64,
}

/// The contents of a function or a global.
pub(super) struct Blob<To = usize> {
    /// It is empty if all of them are zero.
    pub bytes: Vec<u8>,
    pub size: usize,
    pub alignment: u64,
    pub section: Option<String>,
    pub relocations: Vec<Relocation<To>>,
}

impl<To> Blob<To> {
    pub fn new(bytes: Vec<u8>, alignment: u64, relocations: Vec<Relocation<To>>) -> Self {
        Self { size: bytes.len(), bytes, alignment, section: None, relocations }
    }
}

pub(super) enum Content<To = usize> {
    /// It is defined elsewhere.
    Import,
    Blob(Blob<To>),
    /// It is at this offset from another symbol.
    Alias(usize, i64),
}

/// What compiling one symbol needs to know of the whole.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a, 'c> {
    pub ir: &'a Ir<'c>,
    pub symbols: &'a Symbols<'c>,
    pub isa: &'a dyn TargetIsa,
    pub destination: Destination,
}

/// A compiled module that is not yet linked.
pub(super) struct Program<'c> {
    pub isa: OwnedTargetIsa,
    pub symbols: Symbols<'c>,
    /// One for each symbol. No alias is that of another alias.
    pub contents: Vec<Content>,
}

impl<'c> Program<'c> {
    /// Lowers and compiles a module, which must be valid.
    pub fn compile(ir: &mut Ir<'c>, module: Op, destination: Destination) -> Result<Self> {
        if !module.isa::<ModuleOp>(ir) {
            return Err(module.error(ir, "is not a module, so it cannot be compiled"));
        }
        crate::to_llvm::lower_if_needed(ir, module)?;
        let ir = &*ir;
        let isa = target::isa(destination)?;
        let layout = target::data_layout(ir, module).map_err(|error| module.blame(ir, error))?;
        let shapes = Shapes::new(layout);
        let symbols = Symbols::collect(ir, module, &shapes)?;
        let scope = Scope { ir, symbols: &symbols, isa: &*isa, destination };
        let compiled = scope.compile_all(shapes)?;
        let mut program = Self { isa, symbols, contents: Vec::new() };
        program.add_contents(compiled);
        program.shorten_aliases(ir)?;
        Ok(program)
    }

    /// Gives a symbol to each referent that lacks one.
    fn add_contents(&mut self, compiled: Vec<Content<Referent>>) {
        let (mut implied, mut implied_contents) = (HashMap::default(), Vec::new());
        let list = &mut self.symbols.list;
        for (user, content) in compiled.into_iter().enumerate() {
            let mut symbol_for = |referent: Referent| {
                let (name, content) = match &referent {
                    &Referent::Symbol(index) => return index,
                    _ if let Some(&index) = implied.get(&referent) => return index,
                    Referent::Runtime(name) => (name.clone(), Content::Import),
                    &Referent::Trampoline(offset) => {
                        let code = Blob::new(target::trampoline(offset), 16, Vec::new());
                        (format!("call_variadic.{offset}"), Content::Blob(code))
                    }
                };
                let is_defined = !matches!(content, Content::Import);
                list.push(Symbol::implied(name, list[user].op, Kind::Function, is_defined));
                implied_contents.push(content);
                implied.insert(referent, list.len() - 1);
                list.len() - 1
            };
            self.contents.push(match content {
                Content::Import => Content::Import,
                Content::Alias(base, offset) => Content::Alias(base, offset),
                Content::Blob(Blob { bytes, size, alignment, section, relocations }) => {
                    let resolve = |Relocation { offset, kind, to, addend }| Relocation {
                        offset,
                        kind,
                        to: symbol_for(to),
                        addend,
                    };
                    let relocations = relocations.into_iter().map(resolve).collect();
                    Content::Blob(Blob { bytes, size, alignment, section, relocations })
                }
            });
        }
        self.contents.extend(implied_contents);
    }

    fn shorten_aliases(&mut self, ir: &Ir<'c>) -> Result {
        for start in 0..self.contents.len() {
            let (mut chain, mut end) = (Vec::new(), start);
            while let Content::Alias(base, offset) = self.contents[end] {
                if chain.len() > self.contents.len() {
                    return Err(self.symbols.list[start].op.error(ir, "is an alias of itself"));
                }
                chain.push((std::mem::replace(&mut end, base), offset));
            }
            let mut total = 0i64;
            for (alias, offset) in chain.into_iter().rev() {
                total = total.wrapping_add(offset);
                if !matches!(&self.contents[end], Content::Blob(it) if total as usize <= it.size) {
                    let message = "must point into something that the module defines";
                    return Err(self.symbols.list[alias].op.error(ir, message));
                }
                self.contents[alias] = Content::Alias(end, total);
            }
        }
        Ok(())
    }

    /// The symbol that holds this one, and the offset there.
    pub fn without_alias(&self, symbol: usize) -> (usize, i64) {
        match self.contents[symbol] {
            Content::Alias(base, offset) => (base, offset),
            _ => (symbol, 0),
        }
    }

    pub fn blobs(&self) -> impl Iterator<Item = (usize, &Blob)> {
        self.contents.iter().enumerate().filter_map(|(index, content)| match content {
            Content::Blob(blob) => Some((index, blob)),
            _ => None,
        })
    }

    /// For each symbol, whether it is defined or used. The others need not exist anywhere.
    pub fn needed(&self) -> Vec<bool> {
        let mut needed: Vec<_> = self.symbols.list.iter().map(|it| it.is_defined).collect();
        let hooks = self.symbols.constructors.iter().chain(&self.symbols.destructors);
        let used = self.blobs().flat_map(|(_, blob)| &blob.relocations).map(|it| it.to);
        used.chain(hooks.map(|hook| hook.symbol)).for_each(|symbol| needed[symbol] = true);
        needed
    }
}

impl<'c> Scope<'_, 'c> {
    fn compile_all(self, shapes: Shapes<'c>) -> Result<Vec<Content<Referent>>> {
        // Cranelift's buffers are costly to make, so each thread passes them on to its next job.
        let pool = Mutex::new((shapes, Vec::new()));
        let lock = || pool.lock().unwrap_or_else(PoisonError::into_inner);
        let results = self.ir.context().parallel_map(&self.symbols.list, |symbol| {
            if !symbol.is_defined {
                return Ok(Content::Import);
            }
            let spare = lock().1.pop();
            let (mut shapes, mut workspace) =
                spare.unwrap_or_else(|| (lock().0.clone(), Box::new(Workspace::new())));
            let content = self.compile(symbol.op, &mut shapes, &mut workspace);
            if content.is_ok() {
                lock().1.push((shapes, workspace));
            }
            content.map_err(|error| symbol.op.blame(self.ir, error))
        });
        let (mut contents, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(content) => contents.push(content),
                Err(error) => errors.push(error),
            }
        }
        Error::all(errors).map(|()| contents)
    }

    fn compile(
        self,
        op: Op,
        shapes: &mut Shapes<'c>,
        workspace: &mut Workspace,
    ) -> Result<Content<Referent>> {
        if let Some(function) = op.dyn_cast::<FuncOp>(self.ir) {
            function::compile(self, shapes, workspace, function).map(Content::Blob)
        } else if let Some(global) = op.dyn_cast::<GlobalOp>(self.ir) {
            constants::global(self, shapes, global).map(Content::Blob)
        } else {
            let address = op.cast::<AliasOp>(self.ir).address(self.ir);
            constants::address(self, shapes, address).map(|(base, at)| Content::Alias(base, at))
        }
    }
}
