//! The actions that rewrite what has matched.

use super::edit::Edit;
use super::matcher::Projection;
use super::natives::{Rewrite, check_results};
use super::{Frame, Handle, Slot};
use dialekt::prelude::*;

/// Each action puts its results into the next free slots.
pub(super) enum Action<'c> {
    Constant(Handle<'c>),
    Project(Slot, Projection),
    Join(Vec<Slot>),
    Call {
        function: Rewrite,
        arguments: Vec<Slot>,
        result_types: Vec<Type<'c>>,
    },
    Create(NewOp<'c>),
    /// By values, or by the results of an op.
    Replace(Slot, Vec<Slot>),
    Erase(Slot),
}

pub(super) struct NewOp<'c> {
    pub(super) name: OpName<'c>,
    pub(super) operands: Vec<Slot>,
    pub(super) attribute_names: Vec<&'c str>,
    pub(super) attribute_values: Vec<Slot>,
    pub(super) types: ResultTypes,
}

pub(super) enum ResultTypes {
    Listed(Vec<Slot>),
    Inferred,
    /// Those of the op that the new one replaces.
    Of(Slot),
}

pub(super) struct Script<'c> {
    /// Each with the location of the op that it stands for.
    pub(super) actions: Vec<(Action<'c>, Location<'c>)>,
    /// The matched ops that go, if the pattern names no root. New ops come before the first.
    pub(super) other_roots: Vec<Slot>,
    /// The root and the ops that it is known to depend on.
    upstream: Vec<Slot>,
    location: Location<'c>,
}

impl<'c> Script<'c> {
    pub(super) fn new(location: Location<'c>, upstream: Vec<Slot>) -> Self {
        Self { actions: Vec::new(), other_roots: Vec::new(), upstream, location }
    }

    /// After an error the IR is as it was, but for what native functions have done.
    pub(super) fn run(
        &self,
        rewriter: &mut Rewriter<'_, 'c>,
        root: Op,
        mut frame: Frame<'c>,
    ) -> Result {
        let ir = &**rewriter;
        let locations: Vec<_> =
            frame.iter().filter_map(Handle::op).map(|op| op.location(ir)).collect();
        let location = Location::fused(ir.context(), &locations, None);
        let others = self.other_roots.iter().filter_map(|&slot| frame[slot].op());
        let first = others.filter(|op| op.block(ir) == root.block(ir)).fold(root, |first, op| {
            if op != first && op.is_before(ir, first) { op } else { first }
        });
        let upstream = self.upstream.iter().filter_map(|&slot| frame[slot].op());
        let mut edit =
            Edit::new(ir, first, location, upstream).map_err(|error| error.at(self.location))?;
        let outcome = self.actions.iter().try_for_each(|(action, location)| {
            action
                .run(rewriter, &mut edit, &mut frame, *location)
                .map_err(|error| error.at(*location))
        });
        let outcome = outcome.and_then(|()| edit.commit(rewriter));
        outcome.map_err(|error| error.at(self.location)).inspect_err(|_| edit.undo(rewriter))
    }
}

/// A handle that no native function has made stale.
fn live<'f, 'c>(ir: &Ir<'c>, frame: &'f Frame<'c>, slot: Slot) -> Result<&'f Handle<'c>> {
    ensure!(frame[slot].is_live(ir), "the rewrite uses what a native function has erased");
    Ok(&frame[slot])
}

fn live_op<'c>(ir: &Ir<'c>, frame: &Frame<'c>, slot: Slot) -> Result<Op> {
    Ok(live(ir, frame, slot)?.op().expect("the handle has the type `!pdl.operation`"))
}

impl<'c> Action<'c> {
    fn run(
        &self,
        ir: &mut Ir<'c>,
        edit: &mut Edit<'c>,
        frame: &mut Frame<'c>,
        location: Location<'c>,
    ) -> Result {
        match self {
            Self::Constant(constant) => frame.push(constant.clone()),
            &Self::Project(source, projection) => {
                let op = live_op(ir, frame, source)?;
                let Some(results) = projection.of(ir, op) else {
                    bail!("the rewrite takes a result that '{}' does not have", op.name(ir));
                };
                frame.push(results);
            }
            Self::Join(parts) => {
                let elements = parts.iter().flat_map(|&part| frame[part].elements());
                frame.push(Handle::Range(elements.cloned().collect()));
            }
            Self::Call { function, arguments, result_types } => {
                let arguments = arguments.iter().map(|&slot| live(ir, frame, slot).cloned());
                let arguments = arguments.collect::<Result<Vec<_>>>()?;
                let results = function(&mut edit.builder(ir), &arguments)?;
                check_results(ir, &results, result_types)?;
                frame.extend(results);
            }
            Self::Create(new) => {
                let state = new.state(ir, frame)?;
                let op = edit.create(ir, state, matches!(new.types, ResultTypes::Inferred))?;
                frame.push(Handle::Op(op));
            }
            Self::Replace(target, sources) => {
                let mut values = Vec::new();
                for &source in sources {
                    match live(ir, frame, source)? {
                        Handle::Op(op) => values.extend(op.results(ir)),
                        handle => values.extend(handle.values()),
                    }
                }
                edit.replace(ir, live_op(ir, frame, *target)?, &values, location)?;
            }
            &Self::Erase(target) => edit.erase(live_op(ir, frame, target)?, location),
        }
        Ok(())
    }
}

impl<'c> NewOp<'c> {
    /// An op with segment sizes gets them if it has a handle for each field.
    fn state(&self, ir: &Ir<'c>, frame: &Frame<'c>) -> Result<OpState<'c>> {
        let mut state = OpState::new(self.name);
        let sizes = |slots: &[Slot]| -> Vec<usize> {
            slots.iter().map(|&slot| frame[slot].elements().len()).collect()
        };
        for &operand in &self.operands {
            state.operands.extend(live(ir, frame, operand)?.values());
        }
        if self.name.operand_segment_count() == Some(self.operands.len()) {
            state.set_operand_segments(&sizes(&self.operands));
        }
        match &self.types {
            ResultTypes::Listed(types) => {
                state.types.extend(types.iter().flat_map(|&slot| frame[slot].types()));
                if self.name.result_segment_count() == Some(types.len()) {
                    state.set_result_segments(&sizes(types));
                }
            }
            &ResultTypes::Of(replaced) => {
                state.types.extend(live_op(ir, frame, replaced)?.results(ir).types());
            }
            ResultTypes::Inferred => {}
        }
        for (name, &slot) in self.attribute_names.iter().zip(&self.attribute_values) {
            let value = frame[slot].attribute().expect("the handle has the type `!pdl.attribute`");
            state.set(name, value);
        }
        Ok(state)
    }
}
