//! Affine expressions, and the maps and sets that are made of them.

mod expr;
mod simplify;

pub use expr::{AffineExpr, AffineKind, AffineOp};

use super::MemRefLayout;
use crate::context::{AttrHandle, Verify};
use crate::storage::Field;
use crate::{Context, Result, attr_def, ensure};

/// A function from dimensions and symbols to indices: `affine_map<(d0)[s0] -> (d0 + s0)>`.
#[attr_def(syntax, verify, interfaces(MemRefLayout))]
pub struct AffineMapAttr<'c> {
    /// The number of dimensions.
    num_dims: u32,
    /// The number of symbols.
    num_symbols: u32,
    /// An expression for each result.
    results: &'c [AffineExpr<'c>],
}

impl<'c> AffineMapAttr<'c> {
    /// The map that returns its `rank` dimensions.
    pub fn identity(ctx: &'c Context, rank: u32) -> Self {
        let dims: Vec<_> = (0..rank).map(|position| AffineExpr::dim(ctx, position)).collect();
        Self::get(ctx, rank, 0, &dims)
    }

    /// Whether it returns its dimensions in their order.
    pub fn is_identity(self) -> bool {
        let is_own = |(result, at): (&AffineExpr, u32)| result.kind() == AffineKind::Dim(at);
        self.results().len() == self.num_dims() as usize
            && self.results().iter().zip(0..).all(is_own)
    }

    /// Whether it returns each of its dimensions once, in any order.
    pub fn is_permutation(self) -> bool {
        let mut seen = vec![false; self.results().len()];
        let mut is_new = |result: &AffineExpr| match result.kind() {
            AffineKind::Dim(at) => !std::mem::replace(&mut seen[at as usize], true),
            _ => false,
        };
        self.results().len() == self.num_dims() as usize && self.results().iter().all(&mut is_new)
    }

    /// The results for these values. `None` if a value is missing or a result is not defined.
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<Vec<i64>> {
        self.results().iter().map(|result| result.evaluate(dims, symbols)).collect()
    }

    /// The map that applies `inner` and then this one. Its symbols are ours, then those of `inner`.
    pub fn compose(self, inner: Self) -> Result<Self> {
        ensure!(
            inner.results().len() == self.num_dims() as usize,
            "`{self}` does not take the results of `{inner}`"
        );
        let (ctx, ours) = (self.context(), self.num_symbols());
        let symbols = ours.saturating_add(inner.num_symbols());
        let moved: Vec<_> = (ours..symbols).map(|at| AffineExpr::symbol(ctx, at)).collect();
        let dims: Vec<_> = inner.results().iter().map(|dim| dim.replace(&[], &moved)).collect();
        let results: Vec<_> =
            self.results().iter().map(|result| result.replace(&dims, &[])).collect();
        Self::get_checked(ctx, inner.num_dims(), symbols, &results)
    }
}

impl Verify for AffineMapAttr<'_> {
    fn verify(self) -> Result {
        self.results()
            .iter()
            .try_for_each(|result| result.verify(self.num_dims(), self.num_symbols()))
    }
}

/// A condition of an integer set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
pub struct AffineConstraint<'c> {
    /// What is compared with zero.
    pub expr: AffineExpr<'c>,
    /// Whether it must be zero, and not just at least zero.
    pub is_equality: bool,
}

/// The points that meet affine conditions: `affine_set<(d0)[s0] : (s0 - d0 >= 0)>`.
#[attr_def(syntax, verify)]
pub struct IntegerSetAttr<'c> {
    /// The number of dimensions.
    num_dims: u32,
    /// The number of symbols.
    num_symbols: u32,
    /// The conditions, at least one.
    constraints: &'c [AffineConstraint<'c>],
}

impl IntegerSetAttr<'_> {
    /// Whether the point is in the set. `None` if a value is missing or a condition is not defined.
    pub fn contains(self, dims: &[i64], symbols: &[i64]) -> Option<bool> {
        self.constraints().iter().try_fold(true, |inside, constraint| {
            let value = constraint.expr.evaluate(dims, symbols)?;
            Some(inside && if constraint.is_equality { value == 0 } else { value >= 0 })
        })
    }
}

impl Verify for IntegerSetAttr<'_> {
    fn verify(self) -> Result {
        ensure!(!self.constraints().is_empty(), "a set needs a condition: `0 == 0` always holds");
        let (dims, symbols) = (self.num_dims(), self.num_symbols());
        self.constraints().iter().try_for_each(|constraint| constraint.expr.verify(dims, symbols))
    }
}
