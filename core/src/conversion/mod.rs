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
mod rewriter;
mod signatures;
mod types;

pub use casts::reconcile_casts;
pub use rewriter::ConversionRewriter;
pub use types::TypeConverter;

use crate::Result;
use crate::context::Dialect;
use crate::ir::{Ir, Op, OpCast};
use crate::rewrite::PatternIndex;
use std::sync::Arc;

/// Says whether an op is legal, or nothing.
type Rule<'c> = Box<dyn Fn(&Ir<'c>, Op, &TypeConverter<'c>) -> Option<bool> + Send + Sync + 'c>;

type Apply<'c> = dyn Fn(Op, &mut ConversionRewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c;

/// Which rules count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Types,
    Op,
    Interface,
    Dialect,
    Rest,
}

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
    rules: Vec<(Rank, Rule<'c>)>,
    patterns: PatternIndex<'c, Apply<'c>>,
}

impl<'c> Conversion<'c> {
    /// A conversion with no rules and no patterns. `Conversion::default()` changes no types.
    pub fn new(types: TypeConverter<'c>) -> Self {
        Self { types, ..Self::default() }
    }

    fn rule(&mut self, rank: Rank, rule: Rule<'c>) -> &mut Self {
        self.rules.insert(self.rules.partition_point(|other| other.0 < rank), (rank, rule));
        self
    }

    /// Makes the ops that are a `T`, a kind of op or an interface handle, legal.
    pub fn legal_op<T: OpCast<'c>>(&mut self) -> &mut Self {
        self.legal_op_if(|_: T, _, _| true)
    }

    /// Makes the ops that are a `T` illegal.
    pub fn illegal_op<T: OpCast<'c>>(&mut self) -> &mut Self {
        self.legal_op_if(|_: T, _, _| false)
    }

    /// Makes each op that is a `T` legal if `is_legal` says so, and illegal if not.
    pub fn legal_op_if<T: OpCast<'c>>(
        &mut self,
        is_legal: impl Fn(T, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        let rank = if T::KIND.is_some() { Rank::Op } else { Rank::Interface };
        self.rule(rank, Box::new(move |ir, op, types| Some(is_legal(op.dyn_cast(ir)?, ir, types))))
    }

    /// Makes the ops of a dialect legal.
    pub fn legal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.legal_dialect_if(D::NAME, |_, _, _| true)
    }

    /// Makes the ops of a dialect illegal.
    pub fn illegal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.legal_dialect_if(D::NAME, |_, _, _| false)
    }

    /// Makes each op of the dialect with this name legal if `is_legal` says so, and illegal if not.
    pub fn legal_dialect_if(
        &mut self,
        name: &str,
        is_legal: impl Fn(Op, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        let name = name.to_owned();
        let rule: Rule<'c> = Box::new(move |ir, op, types| {
            (op.name(ir).dialect_name() == name).then(|| is_legal(op, ir, types))
        });
        self.rule(Rank::Dialect, rule)
    }

    /// Decides about the ops that no other rule covers.
    pub fn other_ops_legal_if(
        &mut self,
        is_legal: impl Fn(Op, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        self.rule(Rank::Rest, Box::new(move |ir, op, types| Some(is_legal(op, ir, types))))
    }

    /// Whether an op is legal, or nothing if no rule says.
    pub fn is_legal(&self, ir: &Ir<'c>, op: impl Into<Op>) -> Option<bool> {
        let op: Op = op.into();
        self.rules.iter().find_map(|(_, rule)| rule(ir, op, &self.types))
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
