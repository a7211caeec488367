//! Lowering: rewriting illegal ops until only legal ones are left, while their types change.
//!
//! A [`Conversion`] says what is legal and holds the patterns. Where a converted value meets an op
//! that has not been converted, or the reverse, a `builtin.unrealized_conversion_cast` keeps the
//! types right. At the end the casts that undo one another are removed.
//!
//! ```
//! use dialekt::prelude::*;
//!
//! #[op(format = "attr-dict `:` type($result)")]
//! pub struct OldOp<'c> { result: Output }
//!
//! #[op(format = "attr-dict `:` type($result)")]
//! pub struct NewOp<'c> { result: Output }
//!
//! dialect! { My("my") { ops: [OldOp, NewOp] } }
//!
//! let ctx = Context::new();
//! ctx.load::<My>();
//! let mut types = TypeConverter::new();
//! types.add(|_: IndexType| Some(I64::build(&ctx)));
//! let mut conversion = Conversion::new(types);
//! conversion.legal_op::<NewOp>().pattern(|op: OldOp, rewriter| {
//!     let ty = rewriter.converted_type(op.result(rewriter))?;
//!     rewriter.replace_with(op, |builder| NewOp::build(builder, ty));
//!     Some(())
//! });
//!
//! let mut ir = Ir::new(&ctx);
//! let module = ir.parse("%0 = my.old : index")?;
//! conversion.apply_full(&mut ir, module)?;
//! assert!(module.display(&ir).to_string().contains("my.new : i64"));
//! # Ok::<(), Error>(())
//! ```

mod casts;
mod driver;
mod legality;
mod rewriter;
mod signatures;
mod types;

pub use casts::reconcile_casts;
pub use rewriter::ConversionRewriter;
pub use types::TypeConverter;

use crate::Result;
use crate::ir::{Ir, Op, OpCast};
use crate::rewrite::PatternIndex;
use legality::Rule;
use std::sync::Arc;

type Apply<'c> = dyn Fn(Op, &mut ConversionRewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c;

type Sweep<'c> = dyn Fn(&mut Ir<'c>, Op) -> Result + Send + Sync + 'c;

/// What is legal, and the patterns that get there.
///
/// A rule for a kind of op overrides one for an interface, and that one for a dialect. Among equals
/// the last counts.
///
/// Nothing is rolled back. After a failure, the ops that could be converted are, the others are as
/// they were, and casts join the two.
#[derive(Default)]
pub struct Conversion<'c> {
    types: TypeConverter<'c>,
    /// In the order that they count.
    rules: Vec<Rule<'c>>,
    patterns: PatternIndex<'c, Apply<'c>>,
    sweeps: Vec<Box<Sweep<'c>>>,
    is_parallel: bool,
}

impl<'c> Conversion<'c> {
    /// A conversion with no rules and no patterns. `Conversion::default()` changes no types.
    pub fn new(types: TypeConverter<'c>) -> Self {
        Self { types, ..Self::default() }
    }

    /// Adds a pattern with a benefit of 1. It is tried on each `T` that is not legal, and returns
    /// `None`, before it edits anything, if it does not apply. What it builds is converted in turn.
    pub fn pattern<T: OpCast<'c>>(
        &mut self,
        pattern: impl Fn(T, &mut ConversionRewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c,
    ) -> &mut Self {
        self.pattern_with_benefit(1, pattern)
    }

    /// Adds a pattern. Those with higher benefits are tried first, and equal ones in order.
    pub fn pattern_with_benefit<T: OpCast<'c>, F>(&mut self, benefit: u32, pattern: F) -> &mut Self
    where
        F: Fn(T, &mut ConversionRewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c,
    {
        let apply: Arc<Apply<'c>> =
            Arc::new(move |op, rewriter| pattern(op.dyn_cast(rewriter)?, rewriter));
        self.patterns.insert_for::<T, F>(benefit, apply);
        self
    }

    /// Adds a pattern that is the last word on a `T`: it has a benefit of 0, and if it fails, the
    /// conversion ends with its error. That is about the op, unless it has a place already.
    pub fn final_pattern<T: OpCast<'c> + Into<Op>>(
        &mut self,
        pattern: impl Fn(T, &mut ConversionRewriter<'_, 'c>) -> Result + Send + Sync + 'c,
    ) -> &mut Self {
        self.pattern_with_benefit(0, move |op: T, rewriter| {
            pattern(op, rewriter).map_err(|error| rewriter.fail(op.into(), error)).ok()
        })
    }

    /// Adds a step that rewrites all that an op holds at once, for work that would be slow one op
    /// at a time. It runs before the patterns. While ops are left that are not legal, it and the
    /// patterns then take turns. Its error counts only if the patterns can do nothing more.
    pub fn sweep(
        &mut self,
        sweep: impl Fn(&mut Ir<'c>, Op) -> Result + Send + Sync + 'c,
    ) -> &mut Self {
        self.sweeps.push(Box::new(sweep));
        self
    }

    /// Has the ops outside functions converted first, and then the bodies of the functions in
    /// parallel. A function is any op that is isolated from above and is no symbol table.
    ///
    /// A body whose conversion fails, or edits anything outside it, is put back and converted again
    /// afterwards, in order. So a pattern may run twice on one op.
    pub fn in_parallel(&mut self) -> &mut Self {
        self.is_parallel = true;
        self
    }

    /// Converts `root` and all that it holds. It is an error if an illegal op is left. Ops that no
    /// rule covers are converted if a pattern applies, and may stay, as may casts.
    pub fn apply_partial(&self, ir: &mut Ir<'c>, root: impl Into<Op>) -> Result {
        driver::run(self, ir, root.into(), false)
    }

    /// Converts `root` and all that it holds. It is an error if any op inside is left that is not
    /// legal. That includes casts, unless `UnrealizedConversionCastOp` is legal.
    pub fn apply_full(&self, ir: &mut Ir<'c>, root: impl Into<Op>) -> Result {
        driver::run(self, ir, root.into(), true)
    }
}
