//! Reads a whole file, and takes back what it has made if that fails.

use super::OpParser;
use crate::builtin::{Builtin, Location, ModuleOp, StringAttr};
use crate::ir::{Block, Ir, Op, Region};
use crate::text::{Source, TokenKind};
use crate::{Result, diagnostic};
use hashbrown::HashSet;

impl<'c> Ir<'c> {
    /// Reads and verifies a file. Unless it is one module, its ops are put in a new one. After an
    /// error, nothing of the file stays in the `Ir`.
    pub fn parse<'s>(&mut self, source: impl Into<Source<'s>>) -> Result<ModuleOp<'c>> {
        self.parse_checked(source.into(), |ir, module| ir.verify(module))
    }

    /// Like [`parse`](Self::parse), for IR that need not be valid.
    pub fn parse_unverified(&mut self, source: Source<'_>) -> Result<ModuleOp<'c>> {
        self.parse_checked(source, |_, _| Ok(()))
    }

    fn parse_checked(
        &mut self,
        source: Source<'_>,
        check: fn(&Self, ModuleOp<'c>) -> Result,
    ) -> Result<ModuleOp<'c>> {
        let ctx = self.context();
        ctx.load::<Builtin>();
        let mut parser = OpParser::new(self, source)?;
        let start = Location::file(StringAttr::get(ctx, source.name), 0, 0);
        let implicit = ModuleOp::located(parser.ir, start);
        let body = implicit.body_block(parser.ir);
        diagnostic::fail_on_errors(ctx, || parser.file_contents(body))
            .inspect_err(|_| parser.roll_back(*implicit))?;
        let external = parser.take_external_resources();
        drop(parser);
        let module = implicit.or_only_module(self);
        check(self, module).inspect_err(|_| self.erase(module))?;
        if !external.is_empty() {
            ctx.set_external_resources(external);
        }
        Ok(module)
    }
}

impl OpParser<'_, '_> {
    pub(super) fn file_contents(&mut self, mut body: Block) -> Result {
        while self.top_level_definition()? {}
        self.with_workers(&mut |parser| loop {
            parser.commit_ready_fragments(&mut body)?;
            if parser.peek() == TokenKind::End {
                return Ok(());
            } else if !parser.top_level_definition()? {
                parser.operation(body)?;
            }
        })?;
        self.check_all_defined()?;
        self.check_labels()?;
        self.resolve_deferred_locations()
    }

    /// Erases the module, and the regions and blocks that had yet to find their place in it.
    #[cold]
    fn roll_back(&mut self, module: Op) {
        let ir = &mut *self.ir;
        let mut regions: Vec<Region> = std::mem::take(&mut self.regions);
        regions.retain(|region| region.is_live(ir) && region.parent(ir).is_none());
        regions.sort_by_key(|region| region.index());
        regions.dedup();
        let named = self.labels.all().iter().map(|entry| entry.meaning.block);
        let blocks: Vec<Block> = named
            .chain(self.scopes.placeholders)
            .filter(|block| block.is_live(ir) && block.region(ir).is_none())
            .chain(regions.iter().flat_map(|region| region.blocks(ir)))
            .collect();
        // A hook may have made ops elsewhere that use what has been read.
        if !is_used_from_outside(ir, module, &blocks) {
            ir.erase_all(&[module], &blocks);
            regions.into_iter().for_each(|region| ir.erase_region(region));
        }
    }
}

fn is_used_from_outside(ir: &Ir<'_>, module: Op, blocks: &[Block]) -> bool {
    let roots = blocks.iter().flat_map(|block| block.ops(ir)).chain([module]);
    let ops: HashSet<Op> = roots.flat_map(|root| root.descendants(ir)).collect();
    let inner = ops.iter().flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let blocks: Vec<Block> = inner.chain(blocks.iter().copied()).collect();
    let results = ops.iter().flat_map(|op| op.results(ir));
    let values = results.chain(blocks.iter().flat_map(|block| block.arguments(ir)));
    values
        .flat_map(|value| value.uses(ir))
        .chain(blocks.iter().flat_map(|block| block.uses(ir)))
        .any(|found| !ops.contains(&found.op))
}
