//! The constraints of one definition, and checking types and attributes against them.
//!
//! Each constraint is also a variable: once something has met it, only that same thing does.

use dialekt::prelude::*;
use dialekt::runtime::Kept;
use std::collections::HashMap;
use std::fmt;

/// The index of a constraint among those of its definition.
pub(super) type Variable = usize;

pub(super) enum Constraint {
    Any,
    Is(Kept),
    Base(Kind),
    Parametric(Kind, Vec<Variable>),
    AnyOf(Vec<Variable>),
    AllOf(Vec<Variable>),
}

/// A kind of type or attribute, by name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub(super) is_type: bool,
    pub(super) dialect: String,
    pub(super) mnemonic: String,
}

impl Kind {
    fn contains(&self, entity: Entity<'_>) -> bool {
        let descriptor = entity.descriptor();
        matches!(entity, Entity::Type(_)) == self.is_type
            && descriptor.mnemonic() == self.mnemonic
            && descriptor.dialect_name() == self.dialect
    }

    /// `!builtin.type` does not exist, but `#builtin.type` stands for every type.
    fn matches(&self, entity: Entity<'_>) -> bool {
        let is_any_type = !self.is_type && self.mnemonic == "type" && self.dialect == "builtin";
        self.contains(entity) || is_any_type && matches!(entity, Entity::Type(_))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}.{}", if self.is_type { '!' } else { '#' }, self.dialect, self.mnemonic)
    }
}

/// What an attribute stands for: a type, if it holds one.
pub(super) fn subject(attr: Attribute<'_>) -> Entity<'_> {
    attr.dyn_cast().map_or(attr.into(), |ty: TypeAttr| ty.value().into())
}

/// The variable whose own test has failed, and on what.
type Failure<'c> = (Variable, Entity<'c>);

/// The variables during the check of one op, type or attribute.
pub(super) struct Matcher<'d, 'c> {
    ctx: &'c Context,
    constraints: &'d [Constraint],
    bound: Vec<Option<Entity<'c>>>,
    /// Variables are never unbound, so a failure is final. Remembering it keeps shared
    /// constraints from taking exponential time.
    failed: HashMap<(Variable, Entity<'c>), Failure<'c>>,
}

enum Step<'c> {
    Done(Result<(), Failure<'c>>),
    Check(Variable, Entity<'c>),
}

impl<'d, 'c> Matcher<'d, 'c> {
    pub(super) fn new(ctx: &'c Context, constraints: &'d [Constraint]) -> Self {
        Self { ctx, constraints, bound: vec![None; constraints.len()], failed: HashMap::new() }
    }

    /// Checks `entity`, and binds the variables that it meets. It does not recurse, so constraints
    /// can nest to any depth.
    pub(super) fn check(&mut self, variable: Variable, entity: Entity<'c>) -> Result {
        let (mut current, mut outer, mut last) = ((variable, entity, 0), Vec::new(), Ok(()));
        loop {
            let (variable, entity, checked) = current;
            match self.step(variable, entity, checked, last) {
                Step::Check(part, subject) => {
                    outer.push((variable, entity, checked + 1));
                    (current, last) = ((part, subject, 0), Ok(()));
                }
                Step::Done(outcome) => {
                    match outcome {
                        Ok(()) => self.bound[variable] = Some(entity),
                        Err(failure) if checked > 0 => {
                            _ = self.failed.insert((variable, entity), failure)
                        }
                        Err(_) => {}
                    }
                    let Some(parent) = outer.pop() else {
                        return outcome.map_err(|failure| self.explain(failure));
                    };
                    (current, last) = (parent, outcome);
                }
            }
        }
    }

    /// What comes after `checked` parts of a constraint, the last of which gave `last`.
    fn step(
        &self,
        variable: Variable,
        entity: Entity<'c>,
        checked: usize,
        last: Result<(), Failure<'c>>,
    ) -> Step<'c> {
        let done = |is_met: bool| Step::Done(if is_met { Ok(()) } else { Err((variable, entity)) });
        if checked == 0 {
            if let Some(bound) = self.bound[variable] {
                return done(bound == entity);
            } else if let Some(&failure) = self.failed.get(&(variable, entity)) {
                return Step::Done(Err(failure));
            }
        }
        match &self.constraints[variable] {
            Constraint::Any => done(true),
            Constraint::Is(expected) => done(subject(expected.get(self.ctx)) == entity),
            Constraint::Base(kind) => done(kind.matches(entity)),
            Constraint::AnyOf(_) if checked > 0 && last.is_ok() => done(true),
            Constraint::AnyOf(parts) => {
                parts.get(checked).map_or(done(false), |&part| Step::Check(part, entity))
            }
            _ if last.is_err() => Step::Done(last),
            Constraint::AllOf(parts) => {
                parts.get(checked).map_or(done(true), |&part| Step::Check(part, entity))
            }
            Constraint::Parametric(kind, parts) => {
                let fits = |found: &&[_]| found.len() == parts.len() && kind.contains(entity);
                match (entity.runtime_parameters().filter(fits), parts.get(checked)) {
                    (Some(found), Some(&part)) => Step::Check(part, subject(found[checked])),
                    (found, _) => done(found.is_some()),
                }
            }
        }
    }

    #[cold]
    fn explain(&self, (variable, found): Failure<'c>) -> Error {
        let wanted = match (self.bound[variable], &self.constraints[variable]) {
            (Some(bound), _) => format!("`{bound}`, as in another place with the same constraint"),
            (_, Constraint::Is(expected)) => format!("`{}`", expected.get(self.ctx)),
            (_, Constraint::Base(kind)) => format!("a `{kind}`"),
            (_, Constraint::Parametric(kind, parts)) => {
                format!("a `{kind}` with {} parameters", parts.len())
            }
            _ => "one of the alternatives of an 'irdl.any_of'".into(),
        };
        Error::new(format_args!("expected {wanted}, but found `{found}`"))
    }
}
