//! Global variables, aliases, indirect functions, and the lists of constructors and destructors.

use super::constants::Constant;
use super::folding::fold;
use super::metadata::Node;
use super::types::address_space;
use super::writer::{Alignment, Name, Piece, Writer, keyword};
use crate::llvm::{Visibility, *};
use dialekt::prelude::*;

/// How the linker treats a symbol.
pub(super) struct Linking {
    pub linkage: Linkage,
    pub dso_local: bool,
    pub visibility: Visibility,
}

/// Leaves `external` out, which on a global would make it a declaration.
impl<'c> Piece<'c> for Linking {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let Self { linkage, dso_local, visibility } = self;
        w.put((linkage != Linkage::External).then(|| (" ", keyword(linkage))));
        // The rest is about other modules, which do not see such a symbol at all.
        if !matches!(linkage, Linkage::Private | Linkage::Internal) {
            w.put(dso_local.then_some(" dso_local"));
            w.put((visibility != Visibility::Default).then(|| (" ", keyword(visibility))));
        }
    }
}

impl<'c> Piece<'c> for UnnamedAddr {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put((self != Self::None).then(|| (" ", keyword(self))));
    }
}

/// The value that an initializer returns, if it has a block.
fn returned(ir: &Ir<'_>, initializer: Region) -> Option<Value> {
    initializer.entry(ir)?.last_op(ir)?.operands(ir).next()
}

impl<'c> Writer<'_, 'c> {
    pub fn comdat(
        &mut self,
        separator: &str,
        comdat: Option<SymbolRefAttr<'c>>,
        is_defined: bool,
    ) -> Result {
        let Some(comdat) = comdat else { return Ok(()) };
        ensure!(is_defined, "is a declaration, so it cannot be in a `comdat`");
        self.put((separator, "comdat($", comdat_name(comdat.leaf())?, ")"));
        Ok(())
    }

    /// Writes up to the visibility.
    fn start_symbol(&mut self, is_defined: bool) {
        let (ir, symbol) = (self.ir, self.op.cast::<Linked>(self.ir));
        let linkage = symbol.linkage(ir);
        self.put((FlatSymbolRefAttr::from_name(symbol.sym_name(ir)), " ="));
        self.put((!is_defined && linkage == Linkage::External).then_some(" external"));
        self.put(Linking {
            linkage,
            dso_local: symbol.dso_local(ir),
            visibility: symbol.visibility(ir),
        });
    }

    pub fn global(&mut self, global: GlobalOp<'c>) -> Result {
        let ir = self.ir;
        let ty = global.global_type(ir);
        let given = global.value(ir).map(|value| Constant::of_attr(value, ty));
        let given =
            given.or_else(|| Some(fold(ir, returned(ir, global.initializer(ir))?))).transpose()?;
        let value = match global.linkage(ir) {
            Linkage::External => given,
            // This linkage makes a declaration: the value is that of the module which defines it.
            Linkage::ExternWeak => None,
            Linkage::Common => given.or(Some(Constant::Zero)),
            _ => given.or(Some(Constant::Undef)),
        };
        self.start_symbol(value.is_some());
        self.put((global.thread_local(ir).then_some(" thread_local"), global.unnamed_addr(ir)));
        self.put(address_space(global.addr_space(ir)));
        self.put(global.externally_initialized(ir).then_some(" externally_initialized"));
        self.put((if global.constant(ir) { " constant " } else { " global " }, ty));
        if let Some(value) = &value {
            self.put(" ");
            self.constant(value, ty)?;
        }
        self.put(global.section(ir).map(|section| (", section ", section)));
        self.comdat(", ", global.comdat(ir), value.is_some())?;
        self.put(Alignment(", align ", global.alignment(ir)));
        for &variable in global.dbg_exprs(ir).unwrap_or_default() {
            self.put((", !dbg ", Node(variable)));
        }
        self.passthrough(global.target_specific_attrs(ir))?;
        self.put("\n");
        Ok(())
    }

    pub fn alias(&mut self, alias: AliasOp<'c>) -> Result {
        let ir = self.ir;
        let address = alias.address(ir);
        self.start_symbol(true);
        self.put((alias.thread_local(ir).then_some(" thread_local"), alias.unnamed_addr(ir)));
        self.put((" alias ", alias.alias_type(ir), ", ", address.ty(ir), " "));
        self.constant(&fold(ir, address)?, address.ty(ir))?;
        self.put("\n");
        Ok(())
    }

    pub fn indirect_function(&mut self, ifunc: IFuncOp<'c>) -> Result {
        let ir = self.ir;
        self.start_symbol(true);
        self.put((ifunc.unnamed_addr(ir), " ifunc ", ifunc.i_func_type(ir), ", "));
        self.put((ifunc.resolver_type(ir), " ", ifunc.resolver(ir), "\n"));
        Ok(())
    }

    /// Joins all the ops that list constructors, or destructors, into the one global that LLVM reads.
    pub fn structors(&mut self, field: &str, ops: &[Op]) -> Result {
        let (ir, pointer) = (self.ir, self.module.code_pointer);
        let list = |op: Op, name| op.attr::<ArrayAttr>(ir, name).map_or(&[][..], ArrayAttr::values);
        let entry = ("{ i32, ", pointer, ", ptr }");
        let count: usize = ops.iter().map(|&op| list(op, field).len()).sum();
        self.put(("\n@llvm.global_", field, " = appending global [", count, " x ", entry, "] "));
        let mut separator = "[";
        for &op in ops {
            self.for_op(op, |w| {
                let rows = list(op, field).iter().zip(list(op, "priorities")).zip(list(op, "data"));
                for ((function, priority), data) in rows {
                    let data = data.dyn_cast::<FlatSymbolRefAttr>();
                    w.put((std::mem::replace(&mut separator, ", "), entry));
                    w.put((" { i32 ", &priority.cast::<IntegerAttr>().value(), ", "));
                    w.put((pointer, " ", function.cast::<FlatSymbolRefAttr>()));
                    w.put((", ptr ", data, data.is_none().then_some("null"), " }"));
                }
                Ok(())
            })?;
        }
        self.put(if count == 0 { "zeroinitializer\n" } else { "]\n" });
        Ok(())
    }
}

pub(super) fn comdat_name(name: StringAttr<'_>) -> Result<Name<'_>> {
    ensure!(!name.bytes().is_empty(), "needs a name for the `comdat`");
    Ok(Name(name.bytes()))
}
