//! Patterns by the kind of op that they match, for the greedy driver and for conversions.

use crate::ir::OpCast;
use crate::op::{OpDef, OpName};
use hashbrown::HashMap;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// What messages, traces and filters call a pattern.
#[derive(Clone)]
pub(crate) enum PatternName {
    Given(Cow<'static, str>),
    /// A closure goes by its place among the patterns of its set, from 1.
    Numbered(usize),
}

impl PatternName {
    /// The name in the path of a function, without its modules and generic arguments.
    pub(super) fn last_segment(path: &str) -> &str {
        let path = path.split('<').next().unwrap_or_default();
        path.rsplit(':').map(str::trim).find(|segment| !segment.is_empty()).unwrap_or_default()
    }

    pub(super) fn as_str(&self) -> &str {
        match self {
            Self::Given(name) => name,
            Self::Numbered(_) => "",
        }
    }
}

impl fmt::Display for PatternName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(name) => write!(f, "pattern `{name}`"),
            Self::Numbered(number) => write!(f, "pattern #{number}"),
        }
    }
}

pub(crate) struct Pattern<F: ?Sized> {
    pub(crate) name: PatternName,
    benefit: u32,
    pub(crate) apply: Arc<F>,
}

impl<F: ?Sized> Clone for Pattern<F> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), benefit: self.benefit, apply: self.apply.clone() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind<'c> {
    /// By the address of the definition, which is known without a context.
    Defined(usize),
    Unregistered(OpName<'c>),
}

impl<'c> Kind<'c> {
    fn of_def(def: &OpDef) -> Self {
        Self::Defined(std::ptr::from_ref(def).addr())
    }

    pub(super) fn of(name: OpName<'c>) -> Self {
        name.def().map_or(Self::Unregistered(name), Self::of_def)
    }
}

/// Each list has the highest benefit first, and equal ones in the order that they were added.
pub(crate) struct PatternIndex<'c, F: ?Sized> {
    /// Those for any op.
    general: Vec<Pattern<F>>,
    /// For each kind of op, its own together with the general ones.
    by_kind: HashMap<Kind<'c>, Vec<Pattern<F>>>,
    len: usize,
}

impl<F: ?Sized> Default for PatternIndex<'_, F> {
    fn default() -> Self {
        Self { general: Vec::new(), by_kind: HashMap::new(), len: 0 }
    }
}

impl<F: ?Sized> Clone for PatternIndex<'_, F> {
    fn clone(&self) -> Self {
        Self { general: self.general.clone(), by_kind: self.by_kind.clone(), len: self.len }
    }
}

impl<'c, F: ?Sized> PatternIndex<'c, F> {
    /// Adds a pattern for the ops that are a `T`, which is named after the function `Source`.
    pub(crate) fn insert_for<T: OpCast<'c>, Source>(&mut self, benefit: u32, apply: Arc<F>) {
        let path = std::any::type_name::<Source>();
        let name = PatternName::last_segment(path);
        let is_function = !path.ends_with("{{closure}}")
            && !name.is_empty()
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let name = match is_function {
            true => PatternName::Given(name.into()),
            false => PatternName::Numbered(self.len + 1),
        };
        self.insert(T::KIND.map(Kind::of_def), name, benefit, apply);
    }

    pub(super) fn insert(
        &mut self,
        kind: Option<Kind<'c>>,
        name: PatternName,
        benefit: u32,
        apply: Arc<F>,
    ) {
        let pattern = Pattern { name, benefit, apply };
        let add = |list: &mut Vec<Pattern<F>>| {
            list.insert(list.partition_point(|other| other.benefit >= benefit), pattern.clone());
        };
        match kind {
            Some(kind) => add(self.by_kind.entry(kind).or_insert_with(|| self.general.clone())),
            None => self.by_kind.values_mut().chain([&mut self.general]).for_each(add),
        }
        self.len += 1;
    }

    #[inline]
    pub(crate) fn for_op(&self, name: OpName<'c>) -> &[Pattern<F>] {
        self.by_kind.get(&Kind::of(name)).unwrap_or(&self.general)
    }
}
