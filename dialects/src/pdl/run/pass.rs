use super::{Natives, load};
use dialekt::pass::{BoundPass, PreparePass};
use dialekt::prelude::*;
use dialekt::text::Source;

/// Apply the PDL patterns of a file, with folds, until nothing changes.
#[pass(name = "apply-pdl", prepare)]
#[derive(Clone, Debug)]
pub struct ApplyPdl {
    /// The file of `pdl.pattern` ops.
    #[option(positional)]
    pub file: String,
    /// The functions that the patterns can call.
    #[option(skip)]
    pub natives: Natives,
}

impl ApplyPdl {
    /// The pass with these functions, whose file is yet to be named.
    pub fn new(natives: Natives) -> Self {
        Self { natives, ..Self::default() }
    }
}

impl<'c> PreparePass<'c> for ApplyPdl {
    fn prepare(&self, ctx: &'c Context) -> Result<BoundPass<'_, 'c>> {
        let name = &self.file;
        ensure!(!name.is_empty(), "`apply-pdl` needs a file of patterns: `--apply-pdl=FILE`");
        let bytes = std::fs::read(name)
            .map_err(|error| Error::new(format_args!("cannot read `{name}`: {error}")))?;
        let text = Source::decode(name, bytes)?;
        let patterns = load(ctx, Source::new(name, &text), &self.natives)?;
        Ok(BoundPass::new(move |cx, op| Greedy::new(&patterns).run(cx, op).map(drop)))
    }
}
