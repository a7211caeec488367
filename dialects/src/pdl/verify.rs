//! What makes a pattern one that can be matched and applied.

use super::ops::*;
use super::types::{OperationType, RangeType, element_or_self};
use dialekt::prelude::*;
use std::collections::HashSet;

fn is_in_rewrite(op: Op, ir: &Ir<'_>) -> bool {
    op.parent(ir).is_some_and(|parent| parent.isa::<RewriteOp>(ir))
}

fn is_projection(op: Op, ir: &Ir<'_>) -> bool {
    op.isa::<ResultOp>(ir) || op.isa::<ResultsOp>(ir)
}

fn users<'a>(op: Op, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + 'a {
    op.results(ir).flat_map(move |result| result.users(ir))
}

/// In the matcher, an op is reached only through a user. Taking a result counts if that is used.
fn verify_bound(op: Op, ir: &Ir<'_>) -> Result {
    if !op.parent(ir).is_some_and(|parent| parent.isa::<PatternOp>(ir)) {
        return Ok(());
    }
    // A projection gives no op, so one of a projection is malformed and need not be followed.
    let is_bound = users(op, ir).any(|user| !is_projection(user, ir) || user.has_uses(ir));
    ensure!(is_bound, "is in the matcher of a pattern, so it needs a user that binds it");
    Ok(())
}

impl<'c> VerifyOp<'c> for PatternOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let body = self.body(ir);
        let last = body.ops(ir).last().filter(|last| last.isa::<RewriteOp>(ir));
        ensure!(last.is_some(), "must end with a 'pdl.rewrite'");
        let is_foreign =
            |op: &Op| !op.name(ir).is_registered() || op.name(ir).dialect_name() != "pdl";
        if let Some(foreign) = body.descendants(ir).find(is_foreign) {
            let error = Error::new("must hold only ops of the `pdl` dialect");
            return Err(error.note(foreign.location(ir), "this one is not"));
        }
        ensure!(
            body.ops(ir).any(|op| op.isa::<OperationOp>(ir)),
            "must match at least one 'pdl.operation'"
        );
        verify_connected(self, ir)
    }
}

/// The ops and values that the rewrite uses must all be reachable from one of them.
fn verify_connected<'c>(pattern: PatternOp<'c>, ir: &Ir<'c>) -> Result {
    let is_ir = |op: &Op| {
        op.isa::<OperandOp>(ir)
            || op.isa::<OperandsOp>(ir)
            || op.isa::<OperationOp>(ir)
            || is_projection(*op, ir)
    };
    let is_rewrite = |user: Op| user.isa::<RewriteOp>(ir) || is_in_rewrite(user, ir);
    let mut used =
        pattern.body(ir).ops(ir).filter(is_ir).filter(|&op| users(op, ir).any(is_rewrite));
    let (mut pending, mut reached) = (Vec::from_iter(used.next()), HashSet::new());
    while let Some(op) = pending.pop() {
        if op.parent(ir) != Some(*pattern) || op.isa::<RewriteOp>(ir) || !reached.insert(op) {
            continue;
        }
        let inputs = match op.dyn_cast::<OperationOp>(ir) {
            Some(operation) => Some(operation.inputs(ir)),
            None => is_projection(op, ir).then(|| op.operands(ir)),
        };
        pending.extend(inputs.into_iter().flatten().filter_map(|input| input.defining_op(ir)));
        pending.extend(users(op, ir));
    }
    used.find(|op| !reached.contains(op)).map_or(Ok(()), |apart| {
        let error = Error::new("must match ops and values that are all connected");
        Err(error.note(apart.location(ir), "this one is apart from the first"))
    })
}

impl<'c> VerifyOp<'c> for RewriteOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let has_body = !self.body(ir).is_empty(ir);
        if self.function(ir).is_some() {
            ensure!(!has_body, "names a function, so its region must be empty");
        } else {
            ensure!(has_body, "needs a region or the name of a function");
            ensure!(self.arguments(ir).is_empty(), "has arguments, but names no function");
        }
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for ApplyNativeConstraintOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(!self.arguments(ir).is_empty(), "needs at least one argument");
        ensure!(!self.outputs(ir).types().any(Type::isa::<OperationType>), "cannot return an op");
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for ApplyNativeRewriteOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let is_idle = self.arguments(ir).is_empty() && self.outputs(ir).is_empty();
        ensure!(!is_idle, "needs at least one argument or result");
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for AttributeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        if self.value(ir).is_some() {
            ensure!(self.value_type(ir).is_none(), "takes a type or a value, not both");
            return Ok(());
        }
        ensure!(!is_in_rewrite(*self, ir), "is in a rewrite, so it needs a value");
        verify_bound(*self, ir)
    }
}

impl<'c> VerifyOp<'c> for TypeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        if self.constant_type(ir).is_some() { Ok(()) } else { verify_bound(*self, ir) }
    }
}

impl<'c> VerifyOp<'c> for TypesOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        if self.constant_types(ir).is_some() { Ok(()) } else { verify_bound(*self, ir) }
    }
}

impl<'c> VerifyOp<'c> for OperandOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_bound(*self, ir)
    }
}

impl<'c> VerifyOp<'c> for OperandsOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_bound(*self, ir)
    }
}

impl<'c> VerifyOp<'c> for OperationOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        crate::bindings::verify_bindings(
            self.attribute_values(ir).len(),
            self.attribute_names(ir),
        )?;
        if is_in_rewrite(*self, ir) {
            let Some(name) = self.op_name(ir) else { bail!("is in a rewrite, so it needs a name") };
            // An op that is not registered here may be one that infers its types.
            let made = name.as_str().and_then(|name| OpName::registered(ir.context(), name));
            if let Some(made) = made.filter(|made| !made.infers_result_types()) {
                verify_result_types(self, made, ir)?;
            }
        }
        verify_bound(*self, ir)
    }
}

/// The result types of a new op come from an op that it replaces, or from handles that have a value.
fn verify_result_types<'c>(op: OperationOp<'c>, made: OpName<'c>, ir: &Ir<'c>) -> Result {
    let replaces_earlier = |user: Op| {
        let target = user.isa::<ReplaceOp>(ir).then(|| user.operands(ir).next()).flatten();
        target
            .and_then(|target| target.defining_op(ir))
            .is_some_and(|target| target.block(ir) != op.block(ir) || target.is_before(ir, *op))
    };
    if users(*op, ir).any(replaces_earlier) {
        return Ok(());
    }
    ensure!(
        !(made.has_required_results() && op.result_types(ir).is_empty()),
        "makes an op that has results and does not infer their types, so it must list them"
    );
    let is_matched = |user: Op| {
        user.block(ir) != op.block(ir)
            && (user.isa::<OperandOp>(ir)
                || user.isa::<OperandsOp>(ir)
                || user.isa::<OperationOp>(ir))
    };
    // The defining ops may come later in a malformed pattern, so their accessors are not safe yet.
    let is_known = |handle: Value| {
        handle.defining_op(ir).is_some_and(|source| {
            let is_type = source.isa::<TypeOp>(ir) || source.isa::<TypesOp>(ir);
            source.isa::<ApplyNativeRewriteOp>(ir)
                || is_type
                    && (source.inherent_attrs(ir).next().is_some()
                        || handle.users(ir).any(is_matched))
        })
    };
    match op.result_types(ir).position(|handle| !is_known(handle)) {
        Some(index) => bail!("makes an op whose result type #{index} is neither given nor matched"),
        None => Ok(()),
    }
}

impl<'c> VerifyOp<'c> for ResultsOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.handle(ir).ty(ir);
        ensure!(
            self.position(ir).is_some() || ty.isa::<RangeType>(),
            "has no index, so its type must be `!pdl.range<value>`, not `{ty}`"
        );
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for RangeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let element = element_or_self(self.handle(ir).ty(ir));
        match self.parts(ir).types().find(|&part| element_or_self(part) != element) {
            Some(part) => bail!("makes a range of `{element}`, but is given a `{part}`"),
            None => Ok(()),
        }
    }
}

impl<'c> VerifyOp<'c> for ReplaceOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let has_both = self.new_op(ir).is_some() && !self.new_values(ir).is_empty();
        ensure!(!has_both, "takes an op or values, not both");
        Ok(())
    }
}
