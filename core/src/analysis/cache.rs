//! Facts about an op that are computed on demand, and kept for as long as they hold.

use crate::ir::{Dominance, Ir, Op, SymbolTable};
use better_any::{Tid, TidExt};
use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;
use std::any::TypeId;
use std::sync::Arc;

/// Something that can be computed from an op and what it holds, and that passes share.
///
/// ```
/// use dialekt::analysis::{Analyses, Analysis};
/// use dialekt::prelude::*;
///
/// struct OpCount(usize);
///
/// impl Analysis for OpCount {
///     type Output<'c> = Self;
///
///     fn compute<'c>(ir: &Ir<'c>, op: Op, _: &mut Analyses<'c>) -> Self {
///         Self(op.descendants(ir).count())
///     }
/// }
/// ```
pub trait Analysis: 'static {
    /// The result, which is usually `Self`. One that holds types or attributes is implemented for
    /// `Mine<'static>`, and says `Mine<'c>` here.
    type Output<'c>: Send + Sync + 'c;

    /// Computes it. It may ask `analyses` for others.
    fn compute<'c>(ir: &Ir<'c>, op: Op, analyses: &mut Analyses<'c>) -> Self::Output<'c>;
}

impl Analysis for Dominance {
    type Output<'c> = Self;

    fn compute<'c>(_: &Ir<'c>, _: Op, _: &mut Analyses<'c>) -> Self {
        Self::new()
    }
}

impl Analysis for SymbolTable<'static> {
    type Output<'c> = SymbolTable<'c>;

    fn compute<'c>(ir: &Ir<'c>, op: Op, _: &mut Analyses<'c>) -> SymbolTable<'c> {
        SymbolTable::new(ir, op)
    }
}

struct Cached<'c, A: Analysis>(Arc<A::Output<'c>>);

better_any::tid! { impl<'c, A: 'static> TidAble<'c> for Cached<'c, A> where A: Analysis }

type Results<'c> = HashMap<Op, Box<dyn Tid<'c> + Send + Sync + 'c>>;

/// The kinds of analyses that still hold after some edits.
#[derive(Clone, Default)]
pub(crate) struct Preserved {
    pub(crate) all: bool,
    pub(crate) kinds: HashSet<TypeId>,
}

impl Preserved {
    fn has(&self, kind: &TypeId) -> bool {
        self.all || self.kinds.contains(kind)
    }

    fn intersect(&mut self, other: &Self) {
        match self.all {
            true => self.clone_from(other),
            false => self.kinds.retain(|kind| other.has(kind)),
        }
    }
}

/// The results of [`Analysis`]es, by op. An edit of the IR drops them, unless a pass preserves them.
pub struct Analyses<'c> {
    cached: HashMap<TypeId, Results<'c>>,
    /// The revision of the IR that they hold for.
    revision: u64,
    /// What every edit so far has preserved.
    unharmed: Preserved,
    /// In a nested pipeline, the analyses of the ops outside, which all of its threads share.
    outside: Option<Arc<Mutex<Analyses<'c>>>>,
}

impl<'c> Analyses<'c> {
    /// None yet.
    pub fn new(ir: &Ir<'c>) -> Self {
        let unharmed = Preserved { all: true, ..Preserved::default() };
        Self { cached: HashMap::new(), revision: ir.revision(), unharmed, outside: None }
    }

    /// The analysis `A` of `op`, which is computed unless it is cached.
    pub fn get<A: Analysis>(&mut self, ir: &Ir<'c>, op: impl Into<Op>) -> Arc<A::Output<'c>> {
        let op = op.into();
        if let Some((outside, snapshot)) = self.outside.as_ref().zip(ir.snapshot_for(op)) {
            return outside.lock().get::<A>(snapshot, op);
        }
        self.invalidate(ir, &Preserved::default());
        let cached = self.cached.get(&TypeId::of::<A>()).and_then(|results| results.get(&op));
        if let Some(Cached::<A>(output)) = cached.and_then(|cached| (**cached).downcast_ref()) {
            return output.clone();
        }
        let output = Arc::new(A::compute(ir, op, self));
        let results = self.cached.entry(TypeId::of::<A>()).or_default();
        results.insert(op, Box::new(Cached::<A>(output.clone())));
        output
    }

    /// Drops all but the preserved results, if the IR has changed since they were last looked at.
    pub(crate) fn invalidate(&mut self, ir: &Ir<'c>, preserved: &Preserved) {
        if std::mem::replace(&mut self.revision, ir.revision()) != ir.revision() {
            self.cached.retain(|kind, _| preserved.has(kind));
            self.unharmed.intersect(preserved);
        }
    }

    /// Gives each target the results for the ops in it, and all of them a share in the rest.
    pub(crate) fn fork(&mut self, ir: &Ir<'c>, targets: &[Op]) -> Forked<'c> {
        let mut inside: HashMap<Op, HashMap<TypeId, Results<'c>>> = HashMap::new();
        let is_any_cached = self.cached.values().any(|results| !results.is_empty());
        let targets: HashSet<Op> = targets.iter().copied().filter(|_| is_any_cached).collect();
        for (&kind, results) in &mut self.cached {
            for (op, result) in std::mem::take(results).into_iter().filter(|(op, _)| op.is_live(ir))
            {
                match op.ancestors(ir).find(|ancestor| targets.contains(ancestor)) {
                    Some(target) => inside.entry(target).or_default().entry(kind).or_default(),
                    None => &mut *results,
                }
                .insert(op, result);
            }
        }
        let cached = std::mem::take(&mut self.cached);
        let outside = Self { cached, outside: self.outside.clone(), ..Self::new(ir) };
        let inside = inside.into_iter().map(|(op, cached)| (op, Mutex::new(cached))).collect();
        Forked { outside: Arc::new(Mutex::new(outside)), inside }
    }

    /// Takes back the results of the forks that have been committed, and of the ops outside them.
    pub(crate) fn join(&mut self, ir: &Ir<'c>, forked: Forked<'c>, committed: Vec<Self>) {
        self.cached = std::mem::take(&mut forked.outside.lock().cached);
        let mut preserved = Preserved { all: true, ..Preserved::default() };
        committed.iter().for_each(|fork| preserved.intersect(&fork.unharmed));
        self.invalidate(ir, &preserved);
        for (kind, results) in committed.into_iter().flat_map(|fork| fork.cached) {
            self.cached.entry(kind).or_default().extend(results);
        }
    }
}

/// The analyses of an op while a nested pipeline runs inside it.
pub(crate) struct Forked<'c> {
    outside: Arc<Mutex<Analyses<'c>>>,
    inside: HashMap<Op, Mutex<HashMap<TypeId, Results<'c>>>>,
}

impl<'c> Forked<'c> {
    pub(crate) fn take(&self, fork: &Ir<'c>, target: Op) -> Analyses<'c> {
        let cached = self.inside.get(&target).map(|cached| std::mem::take(&mut *cached.lock()));
        let (cached, outside) = (cached.unwrap_or_default(), Some(self.outside.clone()));
        Analyses { cached, outside, ..Analyses::new(fork) }
    }
}

impl std::fmt::Debug for Analyses<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analyses").finish_non_exhaustive()
    }
}
