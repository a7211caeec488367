//! The rules that say which ops may stay.

use super::{Conversion, TypeConverter};
use crate::context::Dialect;
use crate::ir::{Ir, Op, OpCast};
use crate::op::{OpDef, OpName};

/// Which rules count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Types,
    Op,
    Interface,
    Dialect,
    Rest,
}

/// The ops that a rule may be about, as far as their names tell.
enum Scope {
    Kind(&'static OpDef),
    Dialect(String),
    Any,
}

impl Scope {
    fn of<'c, T: OpCast<'c>>() -> Self {
        T::KIND.map_or(Self::Any, Self::Kind)
    }

    fn contains(&self, name: OpName<'_>) -> bool {
        match self {
            Self::Kind(kind) => name.def().is_some_and(|def| std::ptr::eq(def, *kind)),
            Self::Dialect(dialect) => name.dialect_name() == dialect,
            Self::Any => true,
        }
    }
}

/// Says whether an op is legal, or nothing.
type Test<'c> = dyn Fn(&Ir<'c>, Op, &TypeConverter<'c>) -> Option<bool> + Send + Sync + 'c;

enum Verdict<'c> {
    Always(bool),
    Depends(Box<Test<'c>>),
}

pub(super) struct Rule<'c> {
    rank: Rank,
    scope: Scope,
    verdict: Verdict<'c>,
}

impl<'c> Conversion<'c> {
    fn rule(&mut self, rank: Rank, scope: Scope, verdict: Verdict<'c>) -> &mut Self {
        let place = self.rules.partition_point(|other| other.rank < rank);
        self.rules.insert(place, Rule { rank, scope, verdict });
        self
    }

    /// Adds a rule for the ops that are a `T`.
    pub(super) fn test_ops<T: OpCast<'c>>(
        &mut self,
        rank: Rank,
        test: impl Fn(T, &Ir<'c>, &TypeConverter<'c>) -> Option<bool> + Send + Sync + 'c,
    ) -> &mut Self {
        let test: Box<Test<'c>> = Box::new(move |ir, op, types| test(op.dyn_cast(ir)?, ir, types));
        self.rule(rank, Scope::of::<T>(), Verdict::Depends(test))
    }

    fn decide_ops<T: OpCast<'c>>(&mut self, is_legal: bool) -> &mut Self {
        match T::KIND {
            Some(kind) => self.rule(Rank::Op, Scope::Kind(kind), Verdict::Always(is_legal)),
            None => self.legal_op_if(move |_: T, _, _| is_legal),
        }
    }

    /// Makes the ops that are a `T`, a kind of op or an interface handle, legal.
    pub fn legal_op<T: OpCast<'c>>(&mut self) -> &mut Self {
        self.decide_ops::<T>(true)
    }

    /// Makes the ops that are a `T` illegal.
    pub fn illegal_op<T: OpCast<'c>>(&mut self) -> &mut Self {
        self.decide_ops::<T>(false)
    }

    /// Makes each op that is a `T` legal if `is_legal` says so, and illegal if not.
    pub fn legal_op_if<T: OpCast<'c>>(
        &mut self,
        is_legal: impl Fn(T, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        let rank = if T::KIND.is_some() { Rank::Op } else { Rank::Interface };
        self.test_ops(rank, move |op: T, ir, types| Some(is_legal(op, ir, types)))
    }

    /// Makes the ops of a dialect legal.
    pub fn legal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.set_dialect_legal(D::NAME, true)
    }

    /// Makes the ops of a dialect illegal.
    pub fn illegal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.set_dialect_legal(D::NAME, false)
    }

    /// Makes the ops of the dialect with this name legal, or illegal.
    pub fn set_dialect_legal(&mut self, name: &str, is_legal: bool) -> &mut Self {
        self.rule(Rank::Dialect, Scope::Dialect(name.into()), Verdict::Always(is_legal))
    }

    /// Makes each op of the dialect with this name legal if `is_legal` says so, and illegal if not.
    pub fn legal_dialect_if(
        &mut self,
        name: &str,
        is_legal: impl Fn(Op, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        let test: Box<Test<'c>> = Box::new(move |ir, op, types| Some(is_legal(op, ir, types)));
        self.rule(Rank::Dialect, Scope::Dialect(name.into()), Verdict::Depends(test))
    }

    /// Decides about the ops that no other rule covers.
    pub fn other_ops_legal_if(
        &mut self,
        is_legal: impl Fn(Op, &Ir<'c>, &TypeConverter<'c>) -> bool + Send + Sync + 'c,
    ) -> &mut Self {
        self.test_ops(Rank::Rest, move |op: Op, ir, types| Some(is_legal(op, ir, types)))
    }

    fn rules_for(&self, name: OpName<'c>) -> impl Iterator<Item = &Verdict<'c>> {
        self.rules.iter().filter(move |rule| rule.scope.contains(name)).map(|rule| &rule.verdict)
    }

    /// Whether an op is legal, or nothing if no rule says.
    pub fn is_legal(&self, ir: &Ir<'c>, op: impl Into<Op>) -> Option<bool> {
        let op: Op = op.into();
        self.rules_for(op.name(ir)).find_map(|verdict| match verdict {
            Verdict::Always(is_legal) => Some(*is_legal),
            Verdict::Depends(test) => test(ir, op, &self.types),
        })
    }

    /// What [`is_legal`](Self::is_legal) says of all the ops with this name, unless they may differ.
    pub(super) fn legality_of_all(&self, name: OpName<'c>) -> Option<Option<bool>> {
        match self.rules_for(name).next() {
            Some(Verdict::Always(is_legal)) => Some(Some(*is_legal)),
            Some(Verdict::Depends(_)) => None,
            None => Some(None),
        }
    }
}
