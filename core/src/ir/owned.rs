//! A module together with its IR and context.

use super::Ir;
use crate::builtin::ModuleOp;
use crate::text::Source;
use crate::{Context, Result};
use std::fmt;
use std::sync::Arc;

struct Contents<'c> {
    ir: Ir<'c>,
    module: ModuleOp<'c>,
}

self_cell::self_cell! {
    struct Cell {
        owner: Arc<Context>,
        #[covariant]
        dependent: Contents,
    }
}

/// A module with its [`Ir`] and its [`Context`]. It has no lifetime, so it can be returned from a
/// function, kept in a struct and sent to another thread. Several can share an `Arc<Context>`.
///
/// ```
/// use dialekt::ir::OwnedModule;
/// use dialekt::prelude::*;
///
/// fn load(text: &str) -> Result<OwnedModule> {
///     OwnedModule::parse(Context::new(), text)
/// }
///
/// let mut owned = load("module @main {}")?;
/// owned.edit(|ir, module| ir.set_attr(module, "my.checked", true));
/// let text = std::thread::spawn(move || owned.to_string()).join().unwrap();
/// assert!(text.contains("my.checked"));
/// # Ok::<(), Error>(())
/// ```
pub struct OwnedModule(Cell);

impl OwnedModule {
    /// An empty module.
    pub fn new(ctx: impl Into<Arc<Context>>) -> Self {
        Self(Cell::new(ctx.into(), |ctx| {
            let mut ir = Ir::new(ctx);
            Contents { module: ModuleOp::new(&mut ir), ir }
        }))
    }

    /// The module that `build` makes in a new `Ir`.
    pub fn build(
        ctx: impl Into<Arc<Context>>,
        build: impl for<'c> FnOnce(&mut Ir<'c>) -> Result<ModuleOp<'c>>,
    ) -> Result<Self> {
        let cell = Cell::try_new(ctx.into(), |ctx| {
            let mut ir = Ir::new(ctx);
            build(&mut ir).map(|module| Contents { ir, module })
        });
        cell.map(Self)
    }

    /// Reads and verifies text, as [`Ir::parse`] does.
    pub fn parse<'s>(ctx: impl Into<Arc<Context>>, source: impl Into<Source<'s>>) -> Result<Self> {
        Self::build(ctx, |ir| ir.parse(source))
    }

    /// The context.
    pub fn context(&self) -> &Arc<Context> {
        self.0.borrow_owner()
    }

    /// The IR, for reading.
    pub fn ir(&self) -> &Ir<'_> {
        &self.0.borrow_dependent().ir
    }

    /// The module.
    pub fn module(&self) -> ModuleOp<'_> {
        self.0.borrow_dependent().module
    }

    /// Lends the IR and the module for editing. The result may hold ids, which have no lifetime.
    pub fn edit<R>(&mut self, edit: impl for<'c> FnOnce(&mut Ir<'c>, ModuleOp<'c>) -> R) -> R {
        self.0.with_dependent_mut(|_, Contents { ir, module }| edit(ir, *module))
    }
}

/// The module's text.
impl fmt::Display for OwnedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.module().display(self.ir()).fmt(f)
    }
}

impl fmt::Debug for OwnedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedModule").finish_non_exhaustive()
    }
}
