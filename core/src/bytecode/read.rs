//! Reading a whole file, at once or a function at a time.

use super::Decoder;
use super::file::{self, Contents};
use super::op_reader::{Body, OpReader};
use crate::builtin::ModuleOp;
use crate::context::DialectRef;
use crate::ir::{Ir, Op};
use crate::{Result, diagnostic};
use std::collections::BTreeMap;
use std::fmt;
use std::mem::take;

impl<'c> Ir<'c> {
    /// Reads and verifies bytecode, and upgrades what older dialects have written. Unless the file
    /// is one module, its ops are put in a new one. After an error, nothing of it stays in the `Ir`.
    pub fn read_bytecode(&mut self, bytes: &[u8]) -> Result<ModuleOp<'c>> {
        let file = LazyModule::open(self, bytes, false)?;
        let module = file.module;
        file.finish(self).inspect_err(|_| self.erase(module))
    }

    /// Like [`read_bytecode`](Self::read_bytecode), for IR that need not be valid.
    pub fn read_bytecode_unverified(&mut self, bytes: &[u8]) -> Result<ModuleOp<'c>> {
        Ok(LazyModule::open(self, bytes, false)?.into_module())
    }

    /// Reads bytecode but for the bodies of its functions, which are read on request.
    pub fn read_bytecode_lazily<'b>(&mut self, bytes: &'b [u8]) -> Result<LazyModule<'b, 'c>> {
        LazyModule::open(self, bytes, true)
    }
}

/// A module of which some bodies are still in the file: those of the ops that are isolated from
/// above and are not symbol tables. Until it is loaded, such an op has empty regions.
///
/// A file of version 0 or 1, and one that needs an upgrade, is read whole.
pub struct LazyModule<'b, 'c> {
    decoder: Decoder<'b, 'c>,
    contents: Contents<'b, 'c>,
    module: ModuleOp<'c>,
    bodies: BTreeMap<Op, Body<'b>>,
}

impl<'b, 'c> LazyModule<'b, 'c> {
    fn open(ir: &mut Ir<'c>, bytes: &'b [u8], is_lazy: bool) -> Result<Self> {
        let ctx = ir.context();
        let (mut decoder, mut contents) = file::open(ctx, bytes)?;
        let outdated: Vec<(DialectRef<'c>, u64)> = (decoder.dialects.iter())
            .filter_map(|dialect| Some((dialect.loaded?, dialect.version)))
            .filter(|(dialect, version)| *version < dialect.version())
            .collect();

        let (holder, mut bodies) = (ModuleOp::new(ir), BTreeMap::new());
        let top = holder.body_block(ir);
        let deferred = (is_lazy && outdated.is_empty()).then_some(&mut bodies);
        let reader = OpReader::new(&mut decoder, &mut contents, ir, deferred);
        diagnostic::fail_on_errors(ctx, || reader.read_top(*holder, top))
            .inspect_err(|_| ir.erase(holder))?;
        let module = holder.or_only_module(ir);

        for (dialect, version) in outdated {
            let Some(upgrade) = dialect.upgrade() else { continue };
            let what = format_args!("in the upgrade of `{dialect:?}` from version {version}: ");
            diagnostic::fail_on_errors(ctx, || upgrade(ir, module, version))
                .map_err(|error| error.prefixed(what))
                .inspect_err(|_| ir.erase(module))?;
        }
        Ok(Self { decoder, contents, module, bodies })
    }

    /// The module. Only the bodies that have been loaded are verified.
    pub fn module(&self) -> ModuleOp<'c> {
        self.module
    }

    /// Whether nothing of `op` is waiting in the file.
    pub fn is_loaded(&self, op: impl Into<Op>) -> bool {
        !self.bodies.contains_key(&op.into())
    }

    /// Reads and verifies the body of `op`, unless it is loaded. One that is damaged stays unloaded.
    pub fn load(&mut self, ir: &mut Ir<'c>, op: impl Into<Op>) -> Result {
        let op = op.into();
        if self.is_loaded(op) {
            return Ok(());
        }
        self.read_body(ir, op)?;
        ir.verify(op)
    }

    fn read_body(&mut self, ir: &mut Ir<'c>, op: Op) -> Result {
        if op.regions(ir).iter().any(|region| !region.is_empty(ir)) {
            return Err(op.error(ir, "has got another body, so the file's cannot be loaded"));
        }
        let body = self.bodies[&op];
        OpReader::new(&mut self.decoder, &mut self.contents, ir, None).read_body(op, body)?;
        self.bodies.remove(&op);
        Ok(())
    }

    /// Loads the bodies of all ops that have not been erased, and verifies the module.
    pub fn finish(mut self, ir: &mut Ir<'c>) -> Result<ModuleOp<'c>> {
        self.bodies.retain(|op, _| op.is_live(ir));
        while let Some(&op) = self.bodies.keys().next() {
            self.read_body(ir, op)?;
        }
        ir.verify(self.module)?;
        Ok(self.into_module())
    }

    fn into_module(mut self) -> ModuleOp<'c> {
        if !self.contents.external.is_empty() {
            self.decoder.context().set_external_resources(take(&mut self.contents.external));
        }
        self.module
    }
}

impl fmt::Debug for LazyModule<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyModule").field("unloaded", &self.bodies.len()).finish_non_exhaustive()
    }
}
