//! Writing the [`llvm`](crate::llvm) dialect as LLVM IR, in the text format of LLVM 22.
//!
//! ```
//! use dialekt::prelude::*;
//! use dialekt_dialects::{llvm, llvm_ir};
//!
//! let ctx = Context::new();
//! ctx.load::<llvm::Llvm>();
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("llvm.func @exit(i32)")?;
//! let text = llvm_ir::export(&ir, module, llvm_ir::Options::default())?;
//! assert!(text.contains("declare void @exit(i32)"));
//! # Ok::<(), Error>(())
//! ```

mod attachments;
mod attributes;
mod calls;
mod constants;
mod debug_info;
mod folding;
mod function;
mod globals;
mod instructions;
mod intrinsics;
mod locations;
mod metadata;
mod module;
mod named_metadata;
mod target;
mod types;
mod writer;

use dialekt::prelude::*;

/// What [`export`] adds to a module.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    line_tables: bool,
}

impl Options {
    /// Whether functions without debug info get line tables, which are made from the locations of
    /// their ops.
    #[must_use]
    pub fn line_tables(self, line_tables: bool) -> Self {
        Self { line_tables }
    }
}

/// The LLVM IR of a module. It is an error if the module is not valid, or holds anything that LLVM
/// IR cannot express.
pub fn export<'c>(ir: &Ir<'c>, module: ModuleOp<'c>, options: Options) -> Result<String> {
    ir.verify(module)?;
    let text = module::write(ir, module, options)?;
    Ok(String::from_utf8(text).expect("all but ASCII is escaped"))
}

#[cfg(feature = "opt")]
pub(crate) fn add_to(tool: dialekt::opt::Opt) -> dialekt::opt::Opt {
    let action = dialekt::opt::Action::new("mlir-to-llvmir", "Write the module as LLVM IR", |cx| {
        let options = Options::default().line_tables(cx.is_on("line-tables"));
        cx.output = module::write(cx.ir, cx.module, options)?;
        Ok(())
    });
    tool.action(action.switch("line-tables", "Make debug info from the locations of ops"))
}
