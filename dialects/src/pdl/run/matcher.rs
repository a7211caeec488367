//! The steps that match a pattern.

use super::natives::{Constraint, check_results};
use super::{Frame, Handle, Slot};
use dialekt::prelude::*;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// A handle in a list of operands or result types.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) slot: Slot,
    pub(super) is_range: bool,
}

/// What `pdl.result` or `pdl.results` takes from an op.
#[derive(Clone, Copy)]
pub(super) enum Projection {
    Result(usize),
    Field { position: usize, is_range: bool },
    All,
}

/// A step gives values to slots. The first to name a slot fills it, and later ones must agree.
pub(super) enum Step<'c> {
    Op {
        op: Slot,
        name: Option<OpName<'c>>,
        operands: Vec<Part>,
        attributes: Vec<(&'c str, Slot)>,
        types: Vec<Part>,
    },
    Constant(Handle<'c>, Slot),
    /// The type of an attribute or a value, or the types of a range.
    TypeOf(Slot, Slot),
    /// The op that defines a value, or the first of a range.
    Definer(Slot, Slot),
    Project(Slot, Projection, Slot),
    /// Tries each user of a value, or of the first of a range, in the next free slot.
    Users(Slot),
    Constraint {
        function: Constraint,
        arguments: Vec<Slot>,
        results: Vec<Slot>,
        result_types: Vec<Type<'c>>,
        is_negated: bool,
        location: Location<'c>,
    },
}

/// The root is in slot 0, and the first step is its [`Step::Op`].
pub(super) struct Matcher<'c>(pub(super) Vec<Step<'c>>);

/// A place to go back to: the next step, the length of the frame, and the users still to try.
type Choice = (usize, usize, Vec<Op>);

impl<'c> Matcher<'c> {
    pub(super) fn root_name(&self) -> Option<OpName<'c>> {
        if let Some(&Step::Op { name, .. }) = self.0.first() { name } else { None }
    }

    /// The first match at `root`. Only a native constraint can cause an error.
    pub(super) fn run(&self, ir: &Ir<'c>, root: Op) -> Result<Option<Frame<'c>>> {
        let mut frame: Frame<'c> = smallvec![Handle::Op(root)];
        let (mut next, mut choices) = (0, Vec::<Choice>::new());
        while let Some(step) = self.0.get(next) {
            next += 1;
            if let Step::Users(value) = *step {
                let first = frame[value].values().next();
                let users = first.into_iter().flat_map(|value| value.users(ir)).collect();
                choices.push((next, frame.len(), users));
            } else if step.run(ir, &mut frame).transpose()?.is_some() {
                continue;
            }
            next = loop {
                let Some((step, length, users)) = choices.last_mut() else { return Ok(None) };
                if let Some(user) = users.pop() {
                    frame.truncate(*length);
                    frame.push(Handle::Op(user));
                    break *step;
                }
                choices.pop();
            };
        }
        Ok(Some(frame))
    }
}

#[inline]
fn unify<'c>(frame: &mut Frame<'c>, slot: Slot, handle: Handle<'c>) -> Option<()> {
    match frame.get(slot) {
        Some(known) => (*known == handle).then_some(()),
        None => {
            frame.push(handle);
            Some(())
        }
    }
}

impl<'c> Step<'c> {
    /// `None` if the IR does not match.
    #[inline]
    fn run(&self, ir: &Ir<'c>, frame: &mut Frame<'c>) -> Option<Result> {
        match self {
            Self::Op { op, name, operands, attributes, types } => {
                let op = frame[*op].op()?;
                name.is_none_or(|name| op.name(ir) == name).then_some(())?;
                Side::Operands.unify(ir, op, operands, frame, Handle::Value)?;
                for &(name, slot) in attributes {
                    unify(frame, slot, Handle::Attribute(op.attr(ir, name)?))?;
                }
                Side::Results.unify(ir, op, types, frame, |result| Handle::Type(result.ty(ir)))?;
            }
            Self::Constant(constant, slot) => unify(frame, *slot, constant.clone())?,
            &Self::TypeOf(typed, slot) => {
                let ty = type_of(ir, &frame[typed])?;
                unify(frame, slot, ty)?;
            }
            &Self::Definer(value, slot) => {
                let op = frame[value].values().next()?.defining_op(ir)?;
                unify(frame, slot, Handle::Op(op))?;
            }
            &Self::Project(op, projection, slot) => {
                let results = projection.of(ir, frame[op].op()?)?;
                unify(frame, slot, results)?;
            }
            Self::Users(_) => unreachable!("the matcher makes the choices"),
            Self::Constraint {
                function,
                arguments,
                results,
                result_types,
                is_negated,
                location,
            } => {
                let arguments: SmallVec<[Handle<'c>; 4]> =
                    arguments.iter().map(|&slot| frame[slot].clone()).collect();
                let outcome = function(ir, &arguments);
                if *is_negated {
                    return outcome.is_none().then_some(Ok(()));
                }
                let found = outcome?;
                if let Err(error) = check_results(ir, &found, result_types) {
                    return Some(Err(error.at(*location)));
                }
                results
                    .iter()
                    .zip(found)
                    .try_for_each(|(&slot, found)| unify(frame, slot, found))?;
            }
        }
        Some(Ok(()))
    }
}

fn type_of<'c>(ir: &Ir<'c>, handle: &Handle<'c>) -> Option<Handle<'c>> {
    Some(match handle {
        Handle::Attribute(attr) => Handle::Type(attr.dyn_cast::<TypedAttr>()?.ty()),
        Handle::Value(value) => Handle::Type(value.ty(ir)),
        _ => Handle::Range(handle.values().map(|value| Handle::Type(value.ty(ir))).collect()),
    })
}

/// The values as a range, or the only one of them.
#[inline]
fn gather<'c>(
    mut values: Values<'_, 'c>,
    is_range: bool,
    handle: impl Fn(Value) -> Handle<'c>,
) -> Option<Handle<'c>> {
    match is_range {
        true => Some(Handle::Range(values.map(handle).collect())),
        false => values.next().filter(|_| values.is_empty()).map(handle),
    }
}

impl Projection {
    /// Nothing if the op has no such results.
    pub(super) fn of<'c>(self, ir: &Ir<'c>, op: Op) -> Option<Handle<'c>> {
        let results = op.results(ir);
        match self {
            Self::Result(position) => results.get(position).map(Handle::Value),
            Self::All => gather(results, true, Handle::Value),
            Self::Field { position, is_range } => {
                let field = match Side::Results.fields(ir, op) {
                    Some(fields) => fields.get(position)?.clone(),
                    // As far as anyone can tell, only the last field is variadic.
                    None if is_range => position..results.len(),
                    None => return Self::Result(position).of(ir, op),
                };
                (field.start <= field.end).then_some(())?;
                gather(results.slice(field), is_range, Handle::Value)
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Side {
    Operands,
    Results,
}

type Fields = SmallVec<[Range<usize>; 4]>;

fn end_to_end(sizes: impl Iterator<Item = usize>) -> Fields {
    let place = |end: &mut usize, size| {
        *end += size;
        Some(*end - size..*end)
    };
    sizes.scan(0, place).collect()
}

impl Side {
    #[inline]
    fn values<'a, 'c>(self, ir: &'a Ir<'c>, op: Op) -> Values<'a, 'c> {
        match self {
            Self::Operands => op.operands(ir),
            Self::Results => op.results(ir),
        }
    }

    /// The values of each field, if the op's definition or its segment sizes tell them.
    fn fields(self, ir: &Ir<'_>, op: Op) -> Option<Fields> {
        let name = match (self, op.name(ir).is_registered()) {
            (Self::Operands, true) => {
                return Some(end_to_end(op.operand_groups(ir).map(|group| group.len())));
            }
            (Self::Results, true) => {
                return Some(end_to_end(op.result_groups(ir).map(|group| group.len())));
            }
            (Self::Operands, false) => "operandSegmentSizes",
            (Self::Results, false) => "resultSegmentSizes",
        };
        let sizes = op.attr::<DenseI32ArrayAttr>(ir, name)?.values();
        let fields = end_to_end(sizes.iter().map(|size| size.unsigned_abs() as usize));
        (fields.last()?.end == self.values(ir, op).len()).then_some(fields)
    }

    /// Shares the values among `parts`: one each, or a field each, or with a lone range taking what
    /// the others leave.
    #[inline]
    fn unify<'c>(
        self,
        ir: &Ir<'c>,
        op: Op,
        parts: &[Part],
        frame: &mut Frame<'c>,
        handle: impl Fn(Value) -> Handle<'c>,
    ) -> Option<()> {
        let (values, ranges) =
            (self.values(ir, op), parts.iter().filter(|part| part.is_range).count());
        if ranges == 0 {
            (values.len() == parts.len()).then_some(())?;
            let mut pairs = parts.iter().zip(values);
            return pairs.try_for_each(|(part, value)| unify(frame, part.slot, handle(value)));
        }
        let shares = match self.fields(ir, op).filter(|fields| fields.len() == parts.len()) {
            Some(fields) => fields,
            None => {
                let rest = (values.len() + 1).checked_sub(parts.len()).filter(|_| ranges == 1)?;
                end_to_end(parts.iter().map(|part| if part.is_range { rest } else { 1 }))
            }
        };
        parts.iter().zip(shares).try_for_each(|(part, share)| {
            unify(frame, part.slot, gather(values.slice(share), part.is_range, &handle)?)
        })
    }
}
