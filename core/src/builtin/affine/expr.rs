//! Uniqued affine expressions.

use super::simplify::{known_divisor, simplified};
use crate::stack::recurse;
use crate::storage::{Erased, Field, Interned, Storage};
use crate::{Context, Result, ensure};
use hashbrown::HashMap;
use std::{fmt, ops};

/// An operator of affine expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
pub enum AffineOp {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`, whose result is not negative.
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

impl AffineOp {
    /// How it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The result, unless it overflows, the divisor is zero or the modulus is not positive.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let rounded = |step: i64| {
            let (quotient, rest) = (left.checked_div(right)?, left % right);
            Some(quotient + if rest.signum() * right.signum() == step { step } else { 0 })
        };
        match self {
            Self::Add => left.checked_add(right),
            Self::Mul => left.checked_mul(right),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::FloorDiv => rounded(-1),
            Self::CeilDiv => rounded(1),
        }
    }
}

/// What an affine expression is at its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
pub enum AffineKind<'c> {
    /// The dimension at this position.
    Dim(u32),
    /// The symbol at this position.
    Symbol(u32),
    /// A number.
    Constant(i64),
    /// An operator and its operands.
    Binary(AffineOp, AffineExpr<'c>, AffineExpr<'c>),
}

/// What follows from an expression's parts, kept so that asking walks nothing.
#[derive(Clone, Copy, Field)]
struct Facts {
    dims: u64,
    symbols: u64,
    divisor: u64,
    is_affine: bool,
}

#[derive(Storage)]
struct ExprStorage<'c> {
    kind: AffineKind<'c>,
    facts: Facts,
}

/// An expression over dimensions and symbols: `d0 * 4 + s0`. It is simplified as it is built,
/// with `+`, `-`, `*`, `%` and the methods, and compares by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr<'c>(Interned<'c, ExprStorage<'c>>);

crate::__handle_field!(
    [] AffineExpr<'_> => <'u> AffineExpr<'u>,
    AffineExpr::erase,
    |instance| instance.downcast::<ExprStorage>().map(AffineExpr)
);

impl<'c> AffineExpr<'c> {
    fn intern(ctx: &'c Context, kind: AffineKind<'c>) -> Self {
        let leaf = Facts { dims: 0, symbols: 0, divisor: known_divisor(kind), is_affine: true };
        let facts = match kind {
            AffineKind::Dim(position) => Facts { dims: u64::from(position) + 1, ..leaf },
            AffineKind::Symbol(position) => Facts { symbols: u64::from(position) + 1, ..leaf },
            AffineKind::Constant(_) => leaf,
            AffineKind::Binary(op, left, right) => Facts {
                dims: left.0.facts.dims.max(right.0.facts.dims),
                symbols: left.0.facts.symbols.max(right.0.facts.symbols),
                is_affine: left.0.facts.is_affine
                    && right.0.facts.is_affine
                    && Self::stays_affine(op, left, right),
                ..leaf
            },
        };
        Self(ctx.uniquer().get::<ExprStorage>((kind, facts)))
    }

    fn erase(self) -> Erased<'c> {
        self.0.erase()
    }

    /// Whether the operator is linear in the dimensions of these operands.
    pub(crate) fn stays_affine(op: AffineOp, left: Self, right: Self) -> bool {
        op == AffineOp::Add || right.is_symbolic() || (op == AffineOp::Mul && left.is_symbolic())
    }

    /// The dimension at this position.
    pub fn dim(ctx: &'c Context, position: u32) -> Self {
        Self::intern(ctx, AffineKind::Dim(position))
    }

    /// The symbol at this position.
    pub fn symbol(ctx: &'c Context, position: u32) -> Self {
        Self::intern(ctx, AffineKind::Symbol(position))
    }

    /// A number.
    pub fn constant(ctx: &'c Context, value: i64) -> Self {
        Self::intern(ctx, AffineKind::Constant(value))
    }

    /// The operator applied to two expressions, simplified.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        simplified(op, left, right).unwrap_or_else(|| {
            let is_reversed = match (left.kind(), right.kind()) {
                (AffineKind::Dim(first), AffineKind::Dim(second))
                | (AffineKind::Symbol(first), AffineKind::Symbol(second)) => first > second,
                _ => false,
            };
            let swaps = is_reversed && matches!(op, AffineOp::Add | AffineOp::Mul);
            let (left, right) = if swaps { (right, left) } else { (left, right) };
            Self::intern(left.context(), AffineKind::Binary(op, left, right))
        })
    }

    /// The quotient, rounded down.
    #[must_use]
    pub fn floor_div(self, divisor: Self) -> Self {
        Self::binary(AffineOp::FloorDiv, self, divisor)
    }

    /// The quotient, rounded up.
    #[must_use]
    pub fn ceil_div(self, divisor: Self) -> Self {
        Self::binary(AffineOp::CeilDiv, self, divisor)
    }

    /// The context that owns it.
    pub fn context(self) -> &'c Context {
        Context::wrap(self.erase().uniquer())
    }

    /// What it is at its top.
    #[inline]
    pub fn kind(self) -> AffineKind<'c> {
        self.0.kind
    }

    /// Its value, if it is a number.
    #[inline]
    pub fn as_constant(self) -> Option<i64> {
        if let AffineKind::Constant(value) = self.kind() { Some(value) } else { None }
    }

    /// Its operands, if this is the operator at its top.
    #[inline]
    pub fn operands_of(self, op: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            AffineKind::Binary(own, left, right) if own == op => Some((left, right)),
            _ => None,
        }
    }

    /// Whether it mentions no dimension.
    pub fn is_symbolic(self) -> bool {
        self.0.facts.dims == 0
    }

    /// A number that is known to divide every value of it.
    pub fn largest_known_divisor(self) -> u64 {
        self.0.facts.divisor
    }

    /// Its value. `None` if a value is missing or the result is not defined.
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        let leaf = |leaf: Self| match leaf.kind() {
            AffineKind::Dim(position) => dims.get(position as usize).copied(),
            AffineKind::Symbol(position) => symbols.get(position as usize).copied(),
            _ => leaf.as_constant(),
        };
        self.fold(&mut HashMap::new(), &leaf, |op, left, right| op.apply(left?, right?))
    }

    /// The same with these expressions for its first dimensions and its first symbols.
    #[must_use]
    pub fn replace(self, dims: &[Self], symbols: &[Self]) -> Self {
        let leaf = |leaf: Self| match leaf.kind() {
            AffineKind::Dim(position) => *dims.get(position as usize).unwrap_or(&leaf),
            AffineKind::Symbol(position) => *symbols.get(position as usize).unwrap_or(&leaf),
            _ => leaf,
        };
        self.fold(&mut HashMap::new(), &leaf, Self::binary)
    }

    /// Combines values from the leaves up. A shared part is computed once.
    fn fold<T: Copy + Send>(
        self,
        done: &mut HashMap<Self, T>,
        leaf: &(dyn Fn(Self) -> T + Sync),
        combine: fn(AffineOp, T, T) -> T,
    ) -> T {
        let AffineKind::Binary(op, left, right) = self.kind() else { return leaf(self) };
        if let Some(&value) = done.get(&self) {
            return value;
        }
        let value = recurse(|| {
            combine(op, left.fold(done, leaf, combine), right.fold(done, leaf, combine))
        });
        done.insert(self, value);
        value
    }

    pub(super) fn verify(self, num_dims: u32, num_symbols: u32) -> Result {
        let Facts { dims, symbols, is_affine, .. } = self.0.facts;
        ensure!(dims <= num_dims.into(), "`d{}` is used, with {num_dims} dimensions", dims - 1);
        ensure!(
            symbols <= num_symbols.into(),
            "`s{}` is used, with {num_symbols} symbols",
            symbols - 1
        );
        ensure!(is_affine, "`{self}` is not affine: it multiplies or divides by a dimension");
        Ok(())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$left:ident, $right:ident| $result:expr;)*) => {$(
        impl ops::$trait for AffineExpr<'_> {
            type Output = Self;

            fn $method(self, $right: Self) -> Self {
                let $left = self;
                $result
            }
        }

        impl ops::$trait<i64> for AffineExpr<'_> {
            type Output = Self;

            fn $method(self, right: i64) -> Self {
                ops::$trait::$method(self, Self::constant(self.context(), right))
            }
        }
    )*};
}

operators! {
    Add add |left, right| Self::binary(AffineOp::Add, left, right);
    Sub sub |left, right| Self::binary(AffineOp::Add, left, -right);
    Mul mul |left, right| Self::binary(AffineOp::Mul, left, right);
    Rem rem |left, right| Self::binary(AffineOp::Mod, left, right);
}

impl ops::Neg for AffineExpr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl fmt::Display for AffineExpr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::display_with(self.context(), f, |printer| _ = printer.affine_expr(*self))
    }
}

impl fmt::Debug for AffineExpr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
