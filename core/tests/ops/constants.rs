//! Constants without attributes, and folds that are plain functions.

use crate::{VALUES, body, canonicalize, context};
use dialekt::prelude::*;

#[op_shape(format = "attr-dict `:` type($result)", traits(Pure, ConstantLike))]
struct Nullary<'c> {
    result: Output,
}

#[op(shape = Nullary)]
struct UndefOp<'c>;

#[op(shape = Nullary)]
struct PoisonOp<'c>;

#[op(shape = Nullary, constant = |ctx| UnitAttr::get(ctx))]
struct ZeroOp<'c>;

#[op(shape = Nullary)]
struct AnyOp<'c> {
    value: DictionaryAttr<'c>,
}

/// A cast of a constant is that constant, at the other type.
#[op(
    format = "$value attr-dict `:` type($value) `to` type($result)",
    traits(Pure),
    fold = |_, _, constants| Some(constants[0]?.into())
)]
struct CastOp<'c> {
    value: Operand,
    result: Output,
}

/// Another spelling of `k.zero`.
#[op(shape = Nullary, fold = |ir, _, _| Some(UnitAttr::get(ir.context()).into()))]
struct NullOp<'c>;

dialect! {
    pub Constants("k") {
        ops: [UndefOp, PoisonOp, ZeroOp, AnyOp, CastOp, NullOp],
        constants: [AnyOp, UndefOp, PoisonOp, ZeroOp],
    }
}

/// The ops of the dialect that are left, in the order of their names.
fn left_of(text: &str) -> Vec<String> {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&format!("{VALUES}{text}")).unwrap();
    canonicalize(ir, module);
    let text = module.display(ir).to_string();
    assert!(body(&text).contains("demo.use"));
    let mut left: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once("= k.")?.1.into())).collect();
    left.sort();
    left
}

#[test]
fn equal_ones_are_merged() {
    let text = "%a = k.undef : i8\n%b = k.undef : i8\n%c = k.poison : i8\n%d = k.undef : i1\n\
        \"demo.use\"(%a, %b, %c, %d) : (i8, i8, i8, i1) -> ()";
    assert_eq!(left_of(text), ["poison : i8", "undef : i1", "undef : i8"]);
}

#[test]
fn each_is_materialized_as_itself() {
    for name in ["undef", "poison", "zero"] {
        let text =
            format!("%a = k.{name} : i8\n%b = k.cast %a : i8 to i1\n\"demo.use\"(%b) : (i1) -> ()");
        assert_eq!(left_of(&text), [format!("{name} : i1")]);
    }
}

#[test]
fn a_constant_can_have_a_fold() {
    assert_eq!(left_of("%a = k.null : i8\n\"demo.use\"(%a) : (i8) -> ()"), ["zero : i8"]);
}

#[test]
fn folds_see_the_declared_value() {
    crate::built(|b, _| {
        let zero = ZeroOp::build(b, I8::build(b.context())).result(b);
        assert!(zero.constant::<UnitAttr>(b).is_some());
    });
}
