//! The functions of the host program that patterns call, and what they are given.

use crate::pdl::types::element_or_self;
use crate::pdl::{AttributeType, OperationType, RangeType, TypeType, ValueType};
use dialekt::prelude::*;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

/// What a value of a pattern stands for while the pattern runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handle<'c> {
    /// A `!pdl.attribute`.
    Attribute(Attribute<'c>),
    /// A `!pdl.operation`.
    Op(Op),
    /// A `!pdl.type`.
    Type(Type<'c>),
    /// A `!pdl.value`.
    Value(Value),
    /// A `!pdl.range`, whose elements are all of one of the other kinds.
    Range(Vec<Handle<'c>>),
}

impl<'c> Handle<'c> {
    /// The elements of a range, or else the handle itself.
    pub fn elements(&self) -> &[Self] {
        match self {
            Self::Range(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }

    /// The attribute, if it is one.
    pub fn attribute(&self) -> Option<Attribute<'c>> {
        if let Self::Attribute(attr) = *self { Some(attr) } else { None }
    }

    /// The op, if it is one.
    pub fn op(&self) -> Option<Op> {
        if let Self::Op(op) = *self { Some(op) } else { None }
    }

    /// The type, if it is one.
    pub fn ty(&self) -> Option<Type<'c>> {
        if let Self::Type(ty) = *self { Some(ty) } else { None }
    }

    /// The value, if it is one.
    pub fn value(&self) -> Option<Value> {
        if let Self::Value(value) = *self { Some(value) } else { None }
    }

    /// The values among its [`elements`](Self::elements).
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.elements().iter().filter_map(Self::value)
    }

    /// The types among its [`elements`](Self::elements).
    pub fn types(&self) -> impl Iterator<Item = Type<'c>> {
        self.elements().iter().filter_map(Self::ty)
    }

    /// Whether it stands for nothing that has been erased.
    pub(super) fn is_live(&self, ir: &Ir<'c>) -> bool {
        self.elements().iter().all(|element| match element {
            Self::Op(op) => op.is_live(ir),
            Self::Value(value) => value.is_live(ir),
            _ => true,
        })
    }

    fn has_type(&self, ty: Type<'c>) -> bool {
        let kind = element_or_self(ty);
        matches!(self, Self::Range(_)) == ty.isa::<RangeType>()
            && self.elements().iter().all(|element| match element {
                Self::Attribute(_) => kind.isa::<AttributeType>(),
                Self::Op(_) => kind.isa::<OperationType>(),
                Self::Type(_) => kind.isa::<TypeType>(),
                Self::Value(_) => kind.isa::<ValueType>(),
                Self::Range(_) => false,
            })
    }
}

/// Checks what a native function has returned against the types that its call declares.
pub(super) fn check_results<'c>(ir: &Ir<'c>, results: &[Handle<'c>], types: &[Type<'c>]) -> Result {
    let (found, wanted) = (results.len(), types.len());
    ensure!(
        found == wanted,
        "the function has returned {found} results, but the call has {wanted}"
    );
    for (index, (result, &ty)) in results.iter().zip(types).enumerate() {
        ensure!(result.has_type(ty), "the function's result #{index} is not a `{ty}`");
        ensure!(result.is_live(ir), "the function's result #{index} has been erased");
    }
    Ok(())
}

pub(super) type Constraint =
    Arc<dyn for<'c> Fn(&Ir<'c>, &[Handle<'c>]) -> Option<Vec<Handle<'c>>> + Send + Sync>;

pub(super) type Rewrite = Arc<
    dyn for<'c> Fn(&mut Rewriter<'_, 'c>, &[Handle<'c>]) -> Result<Vec<Handle<'c>>> + Send + Sync,
>;

/// The functions that patterns can call by name. A later one replaces an earlier one of its name.
#[derive(Clone, Default)]
pub struct Natives {
    pub(super) constraints: HashMap<String, Constraint>,
    pub(super) rewrites: HashMap<String, Rewrite>,
}

impl Natives {
    /// No functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function for `pdl.apply_native_constraint`, which says whether the match goes on.
    #[must_use]
    pub fn constraint(
        self,
        name: &str,
        holds: impl for<'c> Fn(&Ir<'c>, &[Handle<'c>]) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.constraint_with_results(name, move |ir, arguments| holds(ir, arguments).then(Vec::new))
    }

    /// Adds a constraint that returns its results, or `None` if the pattern does not match.
    #[must_use]
    pub fn constraint_with_results(
        mut self,
        name: &str,
        compute: impl for<'c> Fn(&Ir<'c>, &[Handle<'c>]) -> Option<Vec<Handle<'c>>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.constraints.insert(name.into(), Arc::new(compute));
        self
    }

    /// Adds a function for `pdl.apply_native_rewrite` and `pdl.rewrite ... with`. The latter passes
    /// its root first. The function may edit the IR, and returns its results.
    #[must_use]
    pub fn rewrite(
        mut self,
        name: &str,
        apply: impl for<'c> Fn(&mut Rewriter<'_, 'c>, &[Handle<'c>]) -> Result<Vec<Handle<'c>>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.rewrites.insert(name.into(), Arc::new(apply));
        self
    }
}

impl fmt::Debug for Natives {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.constraints.keys().chain(self.rewrites.keys())).finish()
    }
}
