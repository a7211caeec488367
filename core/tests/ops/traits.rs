//! A trait is checked however an op comes by it, and allows for what is not registered.

use crate::{is_refused, round_trips};
use dialekt::prelude::*;

/// Implies `T`.
struct Through<T>(T);

impl<T: OpTrait> OpTrait for Through<T> {
    const IMPLIES: &'static [TraitDef] = &[TraitDef::of::<T>()];
}

type Uniform = SameOperandsAndResultType;

#[op_shape]
struct Loose<'c> {
    inputs: Vec<Operand>,
    outputs: Vec<Output>,
}

#[op(shape = Loose, traits(Uniform))]
struct AliasedOp<'c>;

#[op(shape = Loose, traits(Through<SameOperandsAndResultType>))]
struct ImpliedOp<'c>;

#[op(shape = Loose, traits(Through<SameTypeOperands>))]
struct OperandsOp<'c>;

#[op(shape = Loose, traits(Through<ConstantLike>))]
struct ConstantOp<'c>;

#[op(shape = Loose, traits(Through<SameVariadicOperandSize>))]
struct PairsOp<'c> {
    others: Vec<Operand>,
}

#[op(format = "`[` $left `]` `[` $right `]` attr-dict", traits(SameVariadicOperandSize))]
struct ZipOp<'c> {
    left: Vec<Operand<I32>>,
    right: Vec<Operand<I32>>,
}

#[op(shape = Loose, traits(SameOperandsAndResultShape, SameOperandsAndResultElementType))]
struct MapOp<'c>;

#[op(traits(HasParent<(AnyLoopLike<'c>, WithTrait<Terminator>)>))]
struct BreakOp<'c>;

#[op(traits(Terminator))]
struct JumpOp<'c> {
    arguments: Vec<Operand>,
    #[field(operands = arguments)]
    target: Successor,
}

#[op(verify)]
struct LateOp<'c>;

impl<'c> VerifyOp<'c> for LateOp<'c> {
    fn verify_regions(self, _: &Ir<'c>) -> Result {
        bail!("is checked late")
    }
}

dialect! {
    pub Traits("traits") {
        ops: [AliasedOp, ImpliedOp, OperandsOp, ConstantOp, PairsOp, ZipOp, MapOp, BreakOp, JumpOp, LateOp],
    }
}

#[test]
fn aliases_and_implied_traits_are_checked() {
    for name in ["aliased", "implied"] {
        round_trips(&format!(r#"%5 = "traits.{name}"(%0, %1) : (i32, i32) -> i32"#));
        is_refused(
            &format!(r#"%5 = "traits.{name}"(%0, %1) : (i32, i32) -> i8"#),
            "requires the same type for all operands and results, but operand #0 is 'i32' and result #0 is 'i8'",
        );
        is_refused(&format!(r#"%5 = "traits.{name}"() : () -> i8"#), "expected 1 or more operands");
        is_refused(&format!(r#""traits.{name}"(%0) : (i32) -> ()"#), "expected 1 or more results");
    }
    is_refused(
        r#""traits.operands"(%0, %2) : (i32, f32) -> ()"#,
        "all operands to have the same type",
    );
    is_refused(r#"%5 = "traits.constant"(%0) : (i32) -> i32"#, "is a constant");
    is_refused(
        r#""traits.pairs"(%0) <{operandSegmentSizes = array<i32: 1, 0>}> : (i32) -> ()"#,
        "equally many",
    );
}

#[test]
fn a_format_does_not_even_out_unequal_lists() {
    round_trips("traits.zip[%0] [%1]");
    is_refused("traits.zip[%0, %1] []", "equally many");
}

#[test]
fn declared_checks_need_no_interface_and_no_region() {
    is_refused(
        r#""demo.body"() ({ "traits.jump"(%0)[^next] : (i32) -> () ^next: "demo.end"() : () -> () }) : () -> ()"#,
        "passes (i32) to successor #0, which takes ()",
    );
    is_refused(r#""traits.late"() : () -> ()"#, "is checked late");
}

#[test]
fn what_is_unregistered_may_have_any_trait_or_interface() {
    round_trips("\"demo.loop\"() ({\n  \"traits.break\"() : () -> ()\n}) : () -> ()");
    is_refused(
        r#""traits.break"() : () -> ()"#,
        "expects parent op to be an op that implements `LoopLike` or an op with the trait `Terminator`",
    );
    round_trips(r#"%5 = "traits.map"(%4) : (vector<2xf32>) -> !demo.tile<2xf32>"#);
    is_refused(r#"%5 = "traits.map"(%4) : (vector<2xf32>) -> f32"#, "requires the same shape");
}
