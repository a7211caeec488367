//! Compiles the ops of a pattern into steps and actions.

use super::actions::{Action, NewOp, ResultTypes, Script};
use super::matcher::{Matcher, Part, Projection, Step};
use super::{Handle, Natives, Slot};
use crate::pdl::*;
use dialekt::prelude::*;
use std::collections::{HashMap, VecDeque};

pub(super) struct Planner<'a, 'c> {
    ir: &'a Ir<'c>,
    natives: &'a Natives,
    slots: HashMap<Value, Slot>,
    steps: Vec<Step<'c>>,
    /// Handles with a slot, of which the pattern may ask more.
    pending: VecDeque<Value>,
    /// Values with a slot, each with the handle of an op that uses it.
    users: VecDeque<(Value, Value)>,
    /// The slots of the root, and of the ops that define its operands, and theirs.
    upstream: Vec<Slot>,
    /// Whether every step so far has gone from an op to its own parts and their definitions.
    is_upstream: bool,
}

fn text<'c>(ir: &Ir<'c>, op: Op, string: StringAttr<'c>) -> Result<&'c str> {
    string.as_str().ok_or_else(|| op.error(ir, format_args!("has {string}, which is not UTF-8")))
}

/// The function that `op` calls.
fn function<'c, F: Clone>(
    ir: &Ir<'c>,
    op: Op,
    name: StringAttr<'c>,
    functions: &HashMap<String, F>,
) -> Result<F> {
    functions.get(text(ir, op, name)?).cloned().ok_or_else(|| {
        let mut known: Vec<String> = functions.keys().map(|name| format!("{name:?}")).collect();
        known.sort();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        op.error(ir, format_args!("calls {name}, which the program lacks: it has {known}"))
    })
}

/// The name of the op to match or to make, which must be one that valid IR can hold.
fn op_name<'c>(ir: &Ir<'c>, op: OperationOp<'c>) -> Result<Option<OpName<'c>>> {
    let Some(spelling) = op.op_name(ir) else { return Ok(None) };
    let name = OpName::get(ir.context(), text(ir, *op, spelling)?);
    let fault = match name.dialect() {
        _ if name.is_registered() => return Ok(Some(name)),
        _ if name.as_str().is_empty() => "which is empty",
        Some(dialect) if !dialect.allows_unknown_ops() => "but its dialect has no such op",
        None if !ir.context().allows_unregistered_dialects() => {
            "whose dialect is not loaded: load it, or allow unregistered dialects"
        }
        _ => return Ok(Some(name)),
    };
    Err(op.error(ir, format_args!("has the name {spelling}, {fault}")))
}

fn attributes<'c>(ir: &Ir<'c>, op: OperationOp<'c>) -> Result<Vec<(&'c str, Value)>> {
    let pairs = op.attribute_names(ir).into_iter().zip(op.attribute_values(ir));
    pairs.map(|(name, value)| Ok((text(ir, *op, name.cast())?, value))).collect()
}

/// The value of a handle that the pattern spells out.
fn constant<'c>(ir: &Ir<'c>, handle: Value) -> Option<Handle<'c>> {
    if let Some(op) = handle.defined_by::<AttributeOp>(ir) {
        op.value(ir).map(Handle::Attribute)
    } else if let Some(op) = handle.defined_by::<TypeOp>(ir) {
        op.constant_type(ir).map(Handle::Type)
    } else {
        let types = handle.defined_by::<TypesOp>(ir)?.constant_types(ir)?.into_iter();
        Some(Handle::Range(types.map(|ty| Handle::Type(ty.cast::<TypeAttr>().value())).collect()))
    }
}

/// What a `pdl.result` or `pdl.results` takes from its operand. No op has a negative position.
fn projection(ir: &Ir<'_>, op: Op) -> Option<Projection> {
    let index = |position: i32| usize::try_from(position).unwrap_or(usize::MAX);
    if let Some(op) = op.dyn_cast::<ResultOp>(ir) {
        return Some(Projection::Result(index(op.position(ir))));
    }
    let op = op.dyn_cast::<ResultsOp>(ir)?;
    let is_range = op.handle(ir).ty(ir).isa::<RangeType>();
    let field = |position| Projection::Field { position: index(position), is_range };
    Some(op.position(ir).map_or(Projection::All, field))
}

impl<'a, 'c> Planner<'a, 'c> {
    pub(super) fn new(ir: &'a Ir<'c>, natives: &'a Natives) -> Self {
        let (slots, steps, pending, users) = Default::default();
        Self { ir, natives, slots, steps, pending, users, upstream: vec![0], is_upstream: true }
    }

    /// The slot of a handle, which is the next free one if it has none yet.
    fn bind(&mut self, handle: Value) -> Slot {
        let free = self.slots.len();
        *self.slots.entry(handle).or_insert_with(|| {
            self.pending.push_back(handle);
            free
        })
    }

    fn parts(&mut self, handles: Values<'_, 'c>) -> Vec<Part> {
        let ir = self.ir;
        let part = |handle: Value| Part {
            slot: self.bind(handle),
            is_range: handle.ty(ir).isa::<RangeType>(),
        };
        handles.map(part).collect()
    }

    fn is_known(&self, handle: Value) -> bool {
        self.slots.contains_key(&handle) || constant(self.ir, handle).is_some()
    }

    fn unmatched(&self, user: Op, handle: Value) -> Error {
        let error = user.error(self.ir, "uses a handle that matching gives no value");
        error.note(handle.location(self.ir), "no matched op has this as a part")
    }

    /// Goes from the root to definitions, which need no search, and to users only after that.
    /// Constraints are asked in their order, as soon as their arguments are known.
    pub(super) fn matcher(
        &mut self,
        pattern: PatternOp<'c>,
        rewrite: RewriteOp<'c>,
    ) -> Result<Matcher<'c>> {
        let (ir, body) = (self.ir, pattern.body(self.ir));
        let operations = body.ops(ir).filter_map(|op| op.dyn_cast::<OperationOp>(ir));
        let last = operations.clone().last().map(|op| op.handle(ir));
        self.bind(rewrite.root(ir).or(last).expect("a verified pattern matches an op"));
        let mut constraints =
            body.ops(ir).filter_map(|op| op.dyn_cast::<ApplyNativeConstraintOp>(ir)).peekable();
        loop {
            if let Some(handle) = self.pending.pop_front() {
                self.follow(body, handle)?;
                continue;
            }
            self.is_upstream = false;
            if let Some(call) =
                constraints.next_if(|call| call.arguments(ir).all(|it| self.is_known(it)))
            {
                self.constrain(call)?;
            } else if let Some((value, user)) = self.users.pop_front() {
                if !self.slots.contains_key(&user) {
                    self.steps.push(Step::Users(self.slots[&value]));
                    self.bind(user);
                }
            } else {
                break;
            }
        }
        if let Some(apart) = { operations }.find(|op| !self.is_known(op.handle(ir))) {
            return Err(apart.error(ir, "shares no value with the ops around the pattern's root"));
        }
        let unknown = |call: ApplyNativeConstraintOp<'c>| {
            Some(self.unmatched(*call, call.arguments(ir).find(|&it| !self.is_known(it))?))
        };
        constraints.find_map(unknown).map_or(Ok(()), Err)?;
        Ok(Matcher(std::mem::take(&mut self.steps)))
    }

    /// Adds the steps for what the pattern says of a handle that has got its slot.
    fn follow(&mut self, body: Region, handle: Value) -> Result {
        let (ir, slot) = (self.ir, self.slots[&handle]);
        let source = handle.defining_op(ir).ok_or_else(|| {
            Error::new("a pattern cannot have block arguments").at(handle.location(ir))
        })?;
        if let Some(op) = source.dyn_cast::<OperationOp>(ir) {
            let operands = self.parts(op.inputs(ir));
            let attributes = attributes(ir, op)?.into_iter();
            let attributes = attributes.map(|(name, value)| (name, self.bind(value))).collect();
            let (name, types) = (op_name(ir, op)?, self.parts(op.result_types(ir)));
            self.steps.push(Step::Op { op: slot, name, operands, attributes, types });
        } else if let Some(constant) = constant(ir, handle) {
            self.steps.push(Step::Constant(constant, slot));
        } else if !source.isa::<ApplyNativeConstraintOp>(ir)
            && let Some(related) = source.operands(ir).next()
        {
            let is_new = !self.slots.contains_key(&related);
            let related = self.bind(related);
            if projection(ir, source).is_none() {
                self.steps.push(Step::TypeOf(slot, related));
            } else if is_new {
                self.steps.push(Step::Definer(slot, related));
                self.upstream.extend(self.is_upstream.then_some(related));
            }
        }
        let mut users: Vec<Op> =
            handle.users(ir).filter(|user| user.parent_region(ir) == Some(body)).collect();
        users.sort_by_key(|user| user.index());
        for user in users {
            if let Some(projection) = projection(ir, user) {
                let results = self.bind(user.result(ir, 0));
                self.steps.push(Step::Project(slot, projection, results));
            } else if let Some(user) = user.dyn_cast::<OperationOp>(ir)
                && <OneOrRange<ValueType> as TypeConstraint>::matches(handle.ty(ir))
            {
                self.users.push_back((handle, user.handle(ir)));
            }
        }
        Ok(())
    }

    fn constrain(&mut self, call: ApplyNativeConstraintOp<'c>) -> Result {
        let ir = self.ir;
        let is_negated = call.is_negated(ir);
        if is_negated && !call.outputs(ir).is_empty() {
            return Err(call.error(ir, "is negated, so it cannot have results"));
        }
        let function = function(ir, *call, call.function(ir), &self.natives.constraints)?;
        for argument in call.arguments(ir) {
            if let Some(constant) = constant(ir, argument) {
                let slot = self.bind(argument);
                self.steps.push(Step::Constant(constant, slot));
            }
        }
        let step = Step::Constraint {
            function,
            arguments: call.arguments(ir).map(|argument| self.slots[&argument]).collect(),
            results: call.outputs(ir).map(|result| self.bind(result)).collect(),
            result_types: call.outputs(ir).types().collect(),
            is_negated,
            location: call.location(ir),
        };
        self.steps.push(step);
        Ok(())
    }

    /// The actions of the rewrite, which go on in the frame of the matcher.
    pub(super) fn script(mut self, rewrite: RewriteOp<'c>) -> Result<Script<'c>> {
        let ir = self.ir;
        let mut script = Script::new(rewrite.location(ir), std::mem::take(&mut self.upstream));
        if let Some(name) = rewrite.function(ir) {
            let action = self.call(&mut script, *rewrite, name)?;
            script.actions.push((action, rewrite.location(ir)));
        }
        for op in rewrite.body(ir).ops(ir) {
            let Some(action) = self.action(&mut script, op)? else { continue };
            if let Action::Replace(target, _) | Action::Erase(target) = action {
                let is_matched = op.operand(ir, 0).region(ir) == rewrite.parent_region(ir);
                script
                    .other_roots
                    .extend((is_matched && rewrite.root(ir).is_none()).then_some(target));
            }
            script.actions.push((action, op.location(ir)));
            op.results(ir).for_each(|result| _ = self.bind(result));
        }
        Ok(script)
    }

    /// The slots of handles that `user` reads. A constant gets one when it is first needed.
    fn read(
        &mut self,
        script: &mut Script<'c>,
        user: Op,
        handles: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<Slot>> {
        let slot = |handle: Value| {
            if !self.slots.contains_key(&handle) {
                let value =
                    constant(self.ir, handle).ok_or_else(|| self.unmatched(user, handle))?;
                script.actions.push((Action::Constant(value), user.location(self.ir)));
            }
            Ok(self.bind(handle))
        };
        handles.into_iter().map(slot).collect()
    }

    fn call(
        &mut self,
        script: &mut Script<'c>,
        op: Op,
        name: StringAttr<'c>,
    ) -> Result<Action<'c>> {
        let ir = self.ir;
        Ok(Action::Call {
            function: function(ir, op, name, &self.natives.rewrites)?,
            arguments: self.read(script, op, op.operands(ir))?,
            result_types: op.results(ir).types().collect(),
        })
    }

    /// Nothing for an op that only spells a constant.
    fn action(&mut self, script: &mut Script<'c>, op: Op) -> Result<Option<Action<'c>>> {
        let ir = self.ir;
        if let Some(op) = op.dyn_cast::<OperationOp>(ir) {
            return self.new_op(script, op).map(|new| Some(Action::Create(new)));
        } else if let Some(call) = op.dyn_cast::<ApplyNativeRewriteOp>(ir) {
            return self.call(script, op, call.function(ir)).map(Some);
        }
        let mut operands = self.read(script, op, op.operands(ir))?;
        Ok(if let Some(projection) = projection(ir, op) {
            Some(Action::Project(operands[0], projection))
        } else if op.isa::<RangeOp>(ir) {
            Some(Action::Join(operands))
        } else if op.isa::<ReplaceOp>(ir) {
            Some(Action::Replace(operands.remove(0), operands))
        } else {
            op.isa::<EraseOp>(ir).then(|| Action::Erase(operands[0]))
        })
    }

    fn new_op(&mut self, script: &mut Script<'c>, op: OperationOp<'c>) -> Result<NewOp<'c>> {
        let ir = self.ir;
        let name = op_name(ir, op)?.expect("a verified rewrite names its ops");
        let (attribute_names, values): (_, Vec<Value>) = attributes(ir, op)?.into_iter().unzip();
        let listed = op.result_types(ir);
        let replaced = op.handle(ir).users(ir).find_map(|user| {
            let replace = user.dyn_cast::<ReplaceOp>(ir)?;
            self.slots.get(&replace.target(ir)).copied()
        });
        let are_known = !listed.is_empty() && listed.clone().all(|ty| self.is_known(ty));
        let types = match replaced {
            _ if !are_known && name.infers_result_types() => ResultTypes::Inferred,
            Some(replaced) if !are_known => ResultTypes::Of(replaced),
            _ => ResultTypes::Listed(self.read(script, *op, listed)?),
        };
        let operands = self.read(script, *op, op.inputs(ir))?;
        let attribute_values = self.read(script, *op, values)?;
        Ok(NewOp { name, operands, attribute_names, attribute_values, types })
    }
}
