//! The ops that speak of a module as a whole.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Module {
        ops: [ComdatOp, ComdatSelectorOp, GlobalCtorsOp, GlobalDtorsOp, LinkerOptionsOp, ModuleFlagsOp],
    }
}

fn is_module(ir: &Ir<'_>, op: Op) -> bool {
    op.has_trait::<HasSymbolTable>(ir) && op.has_trait::<IsolatedFromAbove>(ir)
}

pub(super) fn verify_in_module(ir: &Ir<'_>, op: Op) -> Result {
    ensure!(op.parent(ir).is_none_or(|it| is_module(ir, it)), "must be directly inside a module");
    Ok(())
}

/// Holds the selectors of groups of sections.
#[op(
    format = "$sym_name $body attr-dict",
    traits(NoTerminator, NoRegionArguments, HasSymbolTable, Symbol),
    verify
)]
pub struct ComdatOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// The [`ComdatSelectorOp`]s.
    #[field(blocks = 1)]
    body: Region,
}

impl<'c> VerifyOp<'c> for ComdatOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let other = self.children(ir).find(|op| !op.isa::<ComdatSelectorOp>(ir));
        other.map_or(Ok(()), |op| {
            Err(op.error(ir, "cannot be in 'llvm.comdat', which holds only selectors"))
        })
    }
}

/// Names a group of sections that the linker keeps or drops together.
#[op(format = "$sym_name $comdat attr-dict", traits(Symbol))]
pub struct ComdatSelectorOp<'c> {
    /// The name of the group.
    sym_name: StringAttr<'c>,
    /// Which group of that name is kept.
    comdat: Comdat,
}

/// Lists the functions that run before `main`.
#[op(
    mnemonic = "mlir.global_ctors",
    format = "`ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
    interfaces(SymbolUser)
)]
pub struct GlobalCtorsOp<'c> {
    /// The functions.
    ctors: &'c [FlatSymbolRefAttr<'c>],
    /// A number for each. The lowest runs first.
    #[field(constraint = ArrayOf<i32>)]
    priorities: ArrayAttr<'c>,
    /// For each, a symbol without which it does not run, or `#llvm.zero`.
    #[field(constraint = ArrayOf<AnyOf<(FlatSymbolRefAttr<'c>, ZeroAttr<'c>)>>)]
    data: ArrayAttr<'c>,
}

impl<'c> SymbolUser<'c> for GlobalCtorsOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        verify_list(ir, symbols, *self, self.ctors(ir), [self.priorities(ir), self.data(ir)])
    }
}

/// Lists the functions that run when the program ends.
#[op(
    mnemonic = "mlir.global_dtors",
    format = "`dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
    interfaces(SymbolUser)
)]
pub struct GlobalDtorsOp<'c> {
    /// The functions.
    dtors: &'c [FlatSymbolRefAttr<'c>],
    /// A number for each. The highest runs first.
    #[field(constraint = ArrayOf<i32>)]
    priorities: ArrayAttr<'c>,
    /// For each, a symbol without which it does not run, or `#llvm.zero`.
    #[field(constraint = ArrayOf<AnyOf<(FlatSymbolRefAttr<'c>, ZeroAttr<'c>)>>)]
    data: ArrayAttr<'c>,
}

impl<'c> SymbolUser<'c> for GlobalDtorsOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        verify_list(ir, symbols, *self, self.dtors(ir), [self.priorities(ir), self.data(ir)])
    }
}

fn verify_list<'c>(
    ir: &Ir<'c>,
    symbols: &mut SymbolTables<'c>,
    user: Op,
    functions: &'c [FlatSymbolRefAttr<'c>],
    others: [ArrayAttr<'c>; 2],
) -> Result {
    ensure!(
        others.iter().all(|list| list.values().len() == functions.len()),
        "needs as many priorities and data as functions"
    );
    for &name in functions {
        let function = symbols.lookup(ir, user, name).and_then(|op| op.dyn_cast::<FuncOp>(ir));
        ensure!(
            function.is_some_and(|it| !it.is_external(ir)),
            "refers to {name}, which is not a function with a body"
        );
    }
    Ok(())
}

/// Passes options to the linker.
#[op(format = "$options attr-dict", verify)]
pub struct LinkerOptionsOp<'c> {
    /// The words of one option.
    options: &'c [StringAttr<'c>],
}

impl<'c> VerifyOp<'c> for LinkerOptionsOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_in_module(ir, *self)
    }
}

/// Gives the settings of the module.
#[op(format = "$flags attr-dict", verify)]
pub struct ModuleFlagsOp<'c> {
    /// The settings.
    flags: &'c [ModuleFlagAttr<'c>],
}

impl<'c> VerifyOp<'c> for ModuleFlagsOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_in_module(ir, *self)
    }
}
