//! Whether two pointers or buffers of one function can stand for the same memory.

use super::{Analyses, Analysis, regions_in};
use crate::interfaces::{AnyViewLike, Effect, EffectKind, ViewLike};
use crate::ir::{Definition, Ir, Op, Value};
use crate::op::traits::IsolatedFromAbove;
use hashbrown::HashMap;
use std::fmt::{self, Display};

/// What is known of two values that stand for memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// They share no memory.
    No,
    /// They may share some.
    May,
    /// They are the same.
    Must,
}

/// Local alias analysis. It follows [`ViewLike`] ops to where memory comes from, and knows that an
/// allocation is neither another one nor an argument of its function.
#[derive(Debug)]
pub struct Aliasing {
    root: Op,
    /// For each view, what it is a view of in the end.
    origins: HashMap<Value, Value>,
}

fn source_of(ir: &Ir<'_>, view: Value) -> Option<Value> {
    let Definition::Result(op, 0) = view.definition(ir) else { return None };
    Some(op.dyn_cast::<AnyViewLike<'_>>(ir)?.view_source(ir))
}

impl Analysis for Aliasing {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, _: &mut Analyses<'c>) -> Self {
        let (mut origins, mut path) = (HashMap::new(), Vec::new());
        for mut value in root.descendants(ir).filter_map(|op| op.results(ir).next()) {
            // A view that is on the path already stands for itself: unreachable code may go round.
            while let Some(source) = source_of(ir, value).filter(|_| !origins.contains_key(&value))
            {
                origins.insert(value, value);
                path.push(std::mem::replace(&mut value, source));
            }
            let origin = origins.get(&value).copied().unwrap_or(value);
            origins.extend(path.drain(..).map(|view| (view, origin)));
        }
        Self { root, origins }
    }
}

fn is_allocation(ir: &Ir<'_>, value: Value) -> bool {
    let mut effects = Vec::new();
    value.defining_op(ir).is_some_and(|op| op.own_effects(ir, &mut effects))
        && effects.contains(&Effect { kind: EffectKind::Allocate, on: Some(value) })
}

fn is_function_argument(ir: &Ir<'_>, value: Value) -> bool {
    let Definition::Argument(block, _) = value.definition(ir) else { return false };
    let is_function = |op: Op| op.has_trait::<IsolatedFromAbove>(ir) && op.operands(ir).is_empty();
    block.is_entry(ir) && block.parent(ir).is_some_and(is_function)
}

impl Aliasing {
    /// What `value` is a view of, through any number of views, or else `value` itself.
    pub fn origin(&self, value: Value) -> Value {
        self.origins.get(&value).copied().unwrap_or(value)
    }

    /// Whether two values that one op can both see share memory there.
    pub fn alias(&self, ir: &Ir<'_>, first: Value, second: Value) -> Alias {
        let (a, b) = (self.origin(first), self.origin(second));
        let is_apart = |new, other| {
            is_allocation(ir, new) && (is_allocation(ir, other) || is_function_argument(ir, other))
        };
        match first == second {
            true => Alias::Must,
            false if a != b && (is_apart(a, b) || is_apart(b, a)) => Alias::No,
            false => Alias::May,
        }
    }

    /// Whether an op, or one inside it, may have an effect of this kind on the memory of `value`.
    pub fn may_touch(
        &self,
        ir: &Ir<'_>,
        op: impl Into<Op>,
        kind: EffectKind,
        value: Value,
    ) -> bool {
        let touches = |effect: &Effect| {
            effect.kind == kind && effect.on.is_none_or(|on| self.alias(ir, on, value) != Alias::No)
        };
        op.into().effects(ir).is_none_or(|effects| effects.iter().any(touches))
    }

    /// Shows what each view is a view of.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let ops = regions_in(ir, self.root).flat_map(|region| region.ops(ir));
            let values = ops.filter_map(|op| op.results(ir).next());
            values.filter(|value| self.origins.contains_key(value)).try_for_each(|view| {
                writeln!(f, "{}: a view of {}", view.display(ir), self.origin(view).display(ir))
            })
        })
    }
}
