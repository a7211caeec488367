//! How other dialects take part.

use crate::{arith, memref, scf, ub};
use dialekt::prelude::*;

/// A dialect that [`ConvertToLlvm`](super::ConvertToLlvm) lowers.
///
/// It may go to the ready-made dialects first, or straight to `llvm`, or each way for some of its
/// ops. It is an error if one of its ops is left.
#[interface(dialect)]
pub trait LowerToLlvm<'c> {
    /// A conversion to other dialects that can be lowered, which runs first. The pass adds the
    /// patterns that pass values of the converted types on: through functions, calls, branches, the
    /// ops of `scf`, `arith.select` and `ub.poison`.
    fn to_ready_made(self, _ctx: &'c Context) -> Option<Conversion<'c>> {
        None
    }

    /// Adds the rules that turn its types into those of LLVM IR.
    fn add_llvm_types(self, _ctx: &'c Context, _types: &mut TypeConverter<'c>) {}

    /// Adds patterns to the conversion to `llvm`. They may also build ops of the ready-made
    /// dialects, and are tried before the patterns for those.
    fn add_llvm_patterns(self, _ctx: &'c Context, _conversion: &mut Conversion<'c>) {}
}

/// The loaded dialects that take part, with their names.
pub(super) fn joined(ctx: &Context) -> Vec<(&str, AnyLowerToLlvm<'_>)> {
    ctx.dialects().into_iter().filter_map(|it| Some((it.name(), it.dyn_cast()?))).collect()
}

pub(super) fn lower_to_ready_made<'c>(ir: &mut Ir<'c>, root: Op) -> Result {
    let (ctx, mut stages) = (ir.context(), Vec::<(&str, Conversion<'c>)>::new());
    // One dialect may lower to another, which has had its turn, or has only been loaded by that.
    for round in 0.. {
        let known = stages.len();
        for (name, dialect) in joined(ctx) {
            if stages.iter().all(|stage| stage.0 != name) {
                stages.extend(dialect.to_ready_made(ctx).map(|it| (name, with_forwarding(it))));
            }
        }
        let is_left = |op: Op| stages.iter().any(|stage| stage.0 == op.name(ir).dialect_name());
        if round >= stages.len() || known == stages.len() && !root.descendants(ir).any(is_left) {
            break;
        }
        stages.iter().try_for_each(|(_, conversion)| conversion.apply_partial(ir, root))?;
    }
    Ok(())
}

fn with_forwarding(mut conversion: Conversion<'_>) -> Conversion<'_> {
    conversion.in_parallel().convert_signatures().pattern(select_parts).pattern(poison_parts);
    conversion.convert_types_of::<scf::ForOp>().convert_types_of::<scf::WhileOp>();
    conversion.convert_types_of::<scf::IfOp>().convert_types_of::<scf::IndexSwitchOp>();
    conversion.convert_types_of::<scf::ExecuteRegionOp>();
    conversion.convert_types_of::<scf::YieldOp>().convert_types_of::<scf::ConditionOp>();
    conversion.convert_types_of::<memref::AllocaScopeOp>();
    conversion.convert_types_of::<memref::AllocaScopeReturnOp>();
    conversion
}

fn select_parts<'c>(op: arith::SelectOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let condition = op.condition(rw);
    (I1::matches(condition.ty(rw)) && !rw.types().has_legal_types(rw, op)).then(|| {
        let [chosen, other] =
            [op.true_value(rw), op.false_value(rw)].map(|it| rw.converted_parts(it));
        let select = |(chosen, other): (Value, Value)| {
            arith::SelectOp::build(rw, condition, chosen, other).result(rw)
        };
        let parts: Vec<_> = chosen.into_iter().zip(other).map(select).collect();
        rw.replace_op(op, &parts);
    })
}

fn poison_parts<'c>(op: ub::PoisonOp<'c>, rw: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    (op.value(rw).isa::<ub::PoisonAttr>() && !rw.types().has_legal_types(rw, op)).then(|| {
        let types = rw.types().convert_all(op.results(rw).types());
        let parts: Vec<_> =
            types.iter().map(|&ty| ub::PoisonOp::build(rw, ty).result(rw)).collect();
        rw.replace_op(op, &parts);
    })
}
