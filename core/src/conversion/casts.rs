//! The casts between converted and unconverted values.

use super::TypeConverter;
use crate::Type;
use crate::builtin::UnrealizedConversionCastOp as CastOp;
use crate::ir::{Builder, Ir, Op, OpSet, Value};

/// The casts that a conversion has made or looked through.
#[derive(Default)]
pub(super) struct Casts {
    in_order: Vec<Op>,
    all: OpSet,
}

impl Casts {
    pub(super) fn contains(&self, op: Op) -> bool {
        self.all.contains(op)
    }

    pub(super) fn adopt(&mut self, cast: Op) {
        if self.all.insert(cast) {
            self.in_order.push(cast);
        }
    }

    /// A cast of `values` to `types`.
    pub(super) fn build<'c>(
        &mut self,
        builder: &mut Builder<'_, 'c>,
        values: &[Value],
        types: &[Type<'c>],
    ) -> Op {
        let cast = *CastOp::build(builder, values, types);
        self.adopt(cast);
        cast
    }

    /// Removes the casts that are not needed, and has the converter build the others if it can.
    /// Returns whether there were any others.
    pub(super) fn finish<'c>(&self, ir: &mut Ir<'c>, converter: &TypeConverter<'c>) -> bool {
        reconcile(ir, self.in_order.clone());
        let needed: Vec<Op> =
            self.in_order.iter().copied().filter(|cast| cast.is_live(ir)).collect();
        for &cast in &needed {
            let inputs = cast.operands(ir).to_vec();
            let types: Vec<_> = cast.results(ir).types().collect();
            if let Some(values) =
                converter.build_cast(&mut ir.builder_before(cast), &inputs, &types)
            {
                assert!(
                    values.iter().map(|value| value.ty(ir)).eq(types),
                    "a materialized cast must give the types that it is asked for"
                );
                ir.replace_op(cast, &values);
            }
        }
        !needed.is_empty()
    }
}

/// Removes the `builtin.unrealized_conversion_cast`s inside `root` that are unused, or that lead
/// back to values of the types they give. Use it after the last of several partial conversions.
pub fn reconcile_casts(ir: &mut Ir<'_>, root: impl Into<Op>) {
    let casts = root.into().descendants(ir).skip(1).filter(|op| op.isa::<CastOp<'_>>(ir)).collect();
    reconcile(ir, casts);
}

/// The values of the result types of `cast` that a short chain of casts leads from to it. The
/// bound also ends a cycle, which graph regions can have.
fn origin(ir: &Ir<'_>, cast: Op) -> Option<Vec<Value>> {
    const MAX_CHAIN: usize = 64;
    let feeder = |cast: &Op| {
        let inner = *cast.operands(ir).next()?.defined_by::<CastOp<'_>>(ir)?;
        inner.results(ir).eq(cast.operands(ir)).then_some(inner)
    };
    let mut chain = std::iter::successors(Some(cast), feeder).take(MAX_CHAIN);
    let first = chain.find(|link| link.operands(ir).types().eq(cast.results(ir).types()))?;
    let is_cycle = first.operands(ir).any(|value| value.defining_op(ir) == Some(cast));
    (!is_cycle).then(|| first.operands(ir).collect())
}

fn reconcile(ir: &mut Ir<'_>, mut pending: Vec<Op>) {
    pending.reverse();
    let is_cast = |ir: &Ir<'_>, op: &Op| op.isa::<CastOp<'_>>(ir);
    while let Some(cast) = pending.pop() {
        if !cast.is_live(ir) {
            continue;
        }
        let values = match cast.has_uses(ir).then(|| origin(ir, cast)) {
            Some(None) => continue,
            values => values.flatten(),
        };
        let feeders = cast.operands(ir).filter_map(|value| value.defining_op(ir));
        let users = cast.results(ir).flat_map(|value| value.users(ir));
        pending.extend(feeders.chain(users).filter(|op| is_cast(ir, op)));
        match values {
            Some(values) => ir.replace_op(cast, &values),
            None => ir.erase(cast),
        }
    }
}
