//! The functions and globals of a module, as a linker sees them.

use super::Destination;
use super::shapes::Shapes;
use crate::llvm::{
    AliasOp, ComdatOp, FuncOp, GlobalCtorsOp, GlobalDtorsOp, GlobalOp, Linkage, LinkerOptionsOp,
    ModuleFlagsOp, Visibility,
};
use dialekt::prelude::*;
use foldhash::HashMap;

/// The most bytes in all globals. Code reaches them with offsets of 32 bits.
const MAX_DATA: u64 = 2_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    Constant,
    Variable,
    ThreadLocal,
    Alias,
}

pub(super) struct Symbol {
    pub name: String,
    /// The op that declares it, or else the first that needs it.
    pub op: Op,
    /// Whether the module does not name it.
    pub is_implied: bool,
    pub kind: Kind,
    pub is_defined: bool,
    /// Whether other objects cannot see it.
    pub is_local: bool,
    /// Whether another definition may replace it, or a declaration may stay unresolved.
    pub is_weak: bool,
    /// Whether other shared libraries cannot see it.
    pub is_hidden: bool,
}

impl Symbol {
    pub fn implied(name: String, op: Op, kind: Kind, is_defined: bool) -> Self {
        let (is_local, is_hidden) = (is_defined, false);
        Self { name, op, is_implied: true, kind, is_defined, is_local, is_weak: false, is_hidden }
    }

    /// Whether code can reach it by an offset that is known when it is linked.
    pub fn is_near(&self, destination: Destination) -> bool {
        let cannot_be_replaced = self.is_local || self.is_hidden;
        self.is_defined && (cannot_be_replaced || destination == Destination::ThisProcess)
    }
}

/// A function that runs before or after the program.
pub(super) struct Hook {
    pub priority: i64,
    pub symbol: usize,
}

#[derive(Default)]
pub(super) struct Symbols<'c> {
    pub list: Vec<Symbol>,
    indices: HashMap<StringAttr<'c>, usize>,
    /// Both are sorted by priority.
    pub constructors: Vec<Hook>,
    pub destructors: Vec<Hook>,
}

impl<'c> Symbols<'c> {
    pub fn collect(ir: &Ir<'c>, module: Op, shapes: &Shapes<'c>) -> Result<Self> {
        let (mut symbols, mut data_size) = (Self::default(), 0);
        for op in module.children(ir) {
            symbols.add(ir, op, shapes, &mut data_size).map_err(|error| op.blame(ir, error))?;
        }
        for op in module.children(ir) {
            if let Some(list) = op.dyn_cast::<GlobalCtorsOp>(ir) {
                let hooks = symbols.hooks(list.ctors(ir), list.priorities(ir));
                symbols.constructors.extend(hooks.map_err(|error| op.blame(ir, error))?);
            } else if let Some(list) = op.dyn_cast::<GlobalDtorsOp>(ir) {
                let hooks = symbols.hooks(list.dtors(ir), list.priorities(ir));
                symbols.destructors.extend(hooks.map_err(|error| op.blame(ir, error))?);
            }
        }
        symbols.constructors.sort_by_key(|hook| hook.priority);
        symbols.destructors.sort_by_key(|hook| hook.priority);
        Ok(symbols)
    }

    pub fn find(&self, name: FlatSymbolRefAttr<'c>) -> Result<usize> {
        match self.indices.get(&name.name()) {
            Some(&index) => Ok(index),
            None => bail!("refers to {name}, which is not a function or a global of the module"),
        }
    }

    fn hooks(&self, names: &[FlatSymbolRefAttr<'c>], ranks: ArrayAttr<'c>) -> Result<Vec<Hook>> {
        let hooks = names.iter().zip(ranks.values()).map(|(&name, rank)| {
            let priority = rank.dyn_cast().and_then(IntegerAttr::as_i64).unwrap_or_default();
            Ok(Hook { priority, symbol: self.find(name)? })
        });
        hooks.collect()
    }

    fn add(&mut self, ir: &Ir<'c>, op: Op, shapes: &Shapes<'c>, data_size: &mut u64) -> Result {
        let (name, kind, linkage, visibility, has_body);
        if let Some(it) = op.dyn_cast::<FuncOp>(ir) {
            (name, linkage, visibility) = (it.sym_name(ir), it.linkage(ir), it.visibility(ir));
            (kind, has_body) = (Kind::Function, !it.body(ir).is_empty(ir));
        } else if let Some(it) = op.dyn_cast::<GlobalOp>(ir) {
            if it.section(ir).is_some_and(|section| section.bytes() == b"llvm.metadata") {
                return Ok(());
            }
            (name, linkage, visibility) = (it.sym_name(ir), it.linkage(ir), it.visibility(ir));
            ensure!(
                linkage != Linkage::Appending,
                "has `appending` linkage, which only LLVM links"
            );
            kind = match (it.thread_local(ir), it.constant(ir)) {
                (true, _) => Kind::ThreadLocal,
                (_, true) => Kind::Constant,
                _ => Kind::Variable,
            };
            has_body = it.value(ir).is_some()
                || !it.initializer(ir).is_empty(ir)
                || !matches!(linkage, Linkage::External | Linkage::ExternWeak);
            if has_body {
                *data_size += shapes.layout(it.global_type(ir))?.stride();
                *data_size += it.alignment(ir).unwrap_or(0);
                ensure!(*data_size <= MAX_DATA, "takes the globals past the limit of 2 GB");
            }
        } else if let Some(it) = op.dyn_cast::<AliasOp>(ir) {
            (name, linkage, visibility) = (it.sym_name(ir), it.linkage(ir), it.visibility(ir));
            (kind, has_body) = (Kind::Alias, true);
        } else {
            let is_known = op.isa::<GlobalCtorsOp>(ir)
                || op.isa::<GlobalDtorsOp>(ir)
                || op.isa::<ComdatOp>(ir)
                || op.isa::<ModuleFlagsOp>(ir)
                || op.isa::<LinkerOptionsOp>(ir);
            ensure!(is_known, "cannot be compiled to native code at the top of a module");
            return Ok(());
        }
        let Some(text) = name.as_str().filter(|text| !text.contains('\0')) else {
            bail!("needs a name in UTF-8 without a zero byte, to be compiled to native code");
        };
        let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
        let is_external = matches!(linkage, Linkage::External | Linkage::AvailableExternally);
        self.indices.insert(name, self.list.len());
        self.list.push(Symbol {
            name: text.into(),
            op,
            is_implied: false,
            kind,
            is_defined: has_body && linkage != Linkage::AvailableExternally,
            is_local,
            is_weak: !is_local && !is_external,
            is_hidden: visibility == Visibility::Hidden,
        });
        Ok(())
    }
}
