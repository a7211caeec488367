//! Ready-made rules and patterns for ops that only pass values on.

use super::legality::Rank;
use super::{Conversion, ConversionRewriter, TypeConverter};
use crate::builtin::{ArrayAttr, FunctionType};
use crate::interfaces::{
    ARG_ATTRS, AnyBranch, AnyCall, AnyFunctionLike, Branch, Call, FunctionLike, RES_ATTRS,
};
use crate::ir::{Ir, Op, OpCast, OpState, Values};
use crate::op::traits::{ConstantLike, ReturnLike};
use crate::{Attribute, Type};

impl<'c> Conversion<'c> {
    /// Makes each `T` illegal for which `is_done` does not hold, whatever other rules say, and
    /// converts it if no other pattern does.
    fn until<T: OpCast<'c> + 'c>(
        &mut self,
        is_done: fn(T, &Ir<'c>, &TypeConverter<'c>) -> bool,
        convert: fn(T, &mut ConversionRewriter<'_, 'c>),
    ) -> &mut Self {
        self.test_ops(Rank::Types, move |op: T, ir, types| {
            (!is_done(op, ir, types)).then_some(false)
        });
        self.pattern_with_benefit(0, move |op: T, rewriter| {
            (!is_done(op, rewriter, rewriter.types())).then(|| convert(op, rewriter))
        })
    }

    /// Converts the types of functions, calls, returns and branches, of any dialect.
    pub fn convert_signatures(&mut self) -> &mut Self {
        self.convert_functions().convert_calls().convert_returns().convert_branches()
    }

    /// Converts the signature of each [`FunctionLike`] op, and the arguments of its blocks.
    pub fn convert_functions(&mut self) -> &mut Self {
        self.until(
            |function: AnyFunctionLike<'c>, ir, types| {
                let signature = function.signature(ir);
                types.convert_signature(signature) == signature
                    && types.has_legal_types(ir, function)
            },
            |function, rewriter| {
                let (signature, types) = (function.signature(rewriter), rewriter.types());
                repeat_attrs(rewriter, *function, signature.inputs(), signature.results());
                function.set_signature(rewriter, types.convert_signature(signature));
                rewriter.convert_region(function.function_body(rewriter));
            },
        )
    }

    /// Converts the operands and results of each call, and the type of each constant function.
    pub fn convert_calls(&mut self) -> &mut Self {
        self.until(
            |op: Op, ir, types| {
                let is_function = |ty: Type<'c>| ty.isa::<FunctionType<'c>>();
                !(op.has_trait::<ConstantLike>(ir) && op.results(ir).types().all(is_function))
                    || types.has_legal_types(ir, op)
            },
            retype,
        );
        self.until(
            |call: AnyCall<'c>, ir, types| types.has_legal_types(ir, call),
            |call, rewriter| {
                let inputs: Vec<_> = call.call_arguments(rewriter).types().collect();
                let results: Vec<_> = call.results(rewriter).types().collect();
                repeat_attrs(rewriter, *call, &inputs, &results);
                retype(*call, rewriter);
            },
        )
    }

    /// Converts the operands of each [`ReturnLike`] op that is directly in a function.
    pub fn convert_returns(&mut self) -> &mut Self {
        self.until(
            |op: Op, ir, types| {
                let is_in_function =
                    || op.parent(ir).is_some_and(|op| op.isa::<AnyFunctionLike<'c>>(ir));
                !(op.has_trait::<ReturnLike>(ir) && is_in_function())
                    || types.has_legal_types(ir, op)
            },
            retype,
        )
    }

    /// Converts what each [`Branch`] passes on, and the arguments of its successors.
    pub fn convert_branches(&mut self) -> &mut Self {
        self.until(
            |branch: AnyBranch<'c>, ir, types| {
                branch.successor_operands(ir).iter().all(|values| types.are_legal(values.types()))
            },
            |branch, rewriter| {
                let lists: Vec<_> =
                    branch.successor_operands(rewriter).iter().map(Values::to_vec).collect();
                let lists: Vec<_> =
                    lists.into_iter().map(|list| rewriter.converted_all(list)).collect();
                let lists: Vec<_> = lists.iter().map(Vec::as_slice).collect();
                branch.set_successor_operands(rewriter, &lists);
                for successor in branch.successors(rewriter).collect::<Vec<_>>() {
                    rewriter.convert_block(successor);
                }
            },
        )
    }

    /// Converts the types of the operands, results and block arguments of each `T`, and changes
    /// nothing else. That suits ops that take any type, such as `scf.for` and `scf.yield`.
    pub fn convert_types_of<T: OpCast<'c> + Into<Op> + 'c>(&mut self) -> &mut Self {
        self.until(
            |op: T, ir, types| types.has_legal_types(ir, op),
            |op, rewriter| retype(op.into(), rewriter),
        )
    }
}

/// Replaces an op by one like it with converted types.
fn retype(op: Op, rewriter: &mut ConversionRewriter<'_, '_>) {
    let mut state = OpState::like(rewriter, op);
    if let Some(def) = op.name(rewriter).def() {
        let size = |values: Values<'_, '_>| values.map(|value| rewriter.part_count(value)).sum();
        if def.operand_segments.is_some() {
            let sizes =
                (0..def.operands.len()).map(|field| size(op.operand_field(rewriter, field)));
            state.set_operand_segments(&sizes.collect::<Vec<_>>());
        }
        if def.result_segments.is_some() {
            let sizes = (0..def.results.len()).map(|field| size(op.result_field(rewriter, field)));
            state.set_result_segments(&sizes.collect::<Vec<_>>());
        }
    }
    state.operands = rewriter.converted_operands(op).into();
    state.types = rewriter.types().convert_all(op.results(rewriter).types()).into();
    state.regions = (0..op.regions(rewriter).len()).map(|_| rewriter.new_region()).collect();
    let new = rewriter.insert(&state);
    for (index, &region) in state.regions.iter().enumerate() {
        let old = op.region(rewriter, index);
        rewriter.move_blocks(old, region, None);
        rewriter.convert_region(region);
    }
    rewriter.replace_op(op, &new.results(rewriter).to_vec());
}

/// Gives each part of an argument or result the attributes that the whole had.
fn repeat_attrs<'c>(
    rewriter: &mut ConversionRewriter<'_, 'c>,
    op: Op,
    inputs: &[Type<'c>],
    results: &[Type<'c>],
) {
    for (name, types) in [(ARG_ATTRS, inputs), (RES_ATTRS, results)] {
        let Some(old) = op.attr::<ArrayAttr<'c>>(rewriter, name) else { continue };
        let repeated =
            |(&attrs, &ty)| std::iter::repeat_n(attrs, rewriter.types().convert_all([ty]).len());
        let new: Vec<Attribute<'c>> = old.values().iter().zip(types).flat_map(repeated).collect();
        let new = ArrayAttr::get(rewriter.context(), &new);
        rewriter.set_attr(op, name, new);
    }
}
