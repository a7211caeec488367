//! Constraints and their compositions.

use crate::{attr, context, ty};
use dialekt::builtin::*;
use dialekt::context::{AttrConstraint, FixedType, TypeConstraint};

#[track_caller]
fn check_types<C: TypeConstraint>(inside: &[&str], outside: &[&str]) {
    let ctx = context();
    inside.iter().for_each(|text| assert!(C::matches(ty(&ctx, text)), "{text}"));
    outside.iter().for_each(|text| assert!(!C::matches(ty(&ctx, text)), "{text}"));
}

#[track_caller]
fn check_attrs<C: AttrConstraint>(inside: &[&str], outside: &[&str]) {
    let ctx = context();
    inside.iter().for_each(|text| assert!(C::matches(attr(&ctx, text)), "{text}"));
    outside.iter().for_each(|text| assert!(!C::matches(attr(&ctx, text)), "{text}"));
}

dialekt::type_constraint!(Wide, "a wide type", |ty| ty.int_or_float_width() > Some(32));

#[test]
fn types() {
    check_types::<Like<I32>>(
        &["i32", "vector<2xi32>", "tensor<*xi32>"],
        &["si32", "memref<2xi32>"],
    );
    check_types::<AllOf<(SignlessIntegerOrIndex, Not<Wide>)>>(&["i1", "index"], &["i64", "ui8"]);
    check_types::<MemRefOf<AnyOf<(F32, ComplexOf<F32>)>>>(
        &["memref<complex<f32>>"],
        &["memref<f64>"],
    );
    check_types::<AllOf<(TensorType, StaticShape)>>(
        &["tensor<2xi1>"],
        &["tensor<?xi1>", "vector<i1>"],
    );
    assert_eq!(BF16::build(&context()).to_string(), "bf16");
    assert_eq!(<AnyOf<(I1, Wide)> as TypeConstraint>::describe(), "`i1` or a wide type");
}

#[test]
fn attributes() {
    check_attrs::<Positive>(
        &["1", "255 : ui8", "0x10000000000000000 : i80"],
        &["0", "255 : i8", "1.0"],
    );
    check_attrs::<ArrayOf<AllOf<(NonNegative, Max<3>)>>>(&["[]", "[0, 3]"], &["[4]", "[-1]", "0"]);
    check_attrs::<Typed<Like<F32>>>(&["1.0 : f32", "dense<1.0> : tensor<f32>"], &["1.0", "f32"]);
    check_attrs::<TypeAttrOf<FunctionType>>(&["() -> ()"], &["i32", "unit"]);
    check_attrs::<Not<TypedAttr>>(&["unit", "[]"], &["\"s\"", "#a.b"]);
}
