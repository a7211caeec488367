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

#[test]
fn ranks_and_tuples() {
    check_types::<RankedTensorOf<F32>>(&["tensor<?xf32>"], &["tensor<*xf32>", "tensor<2xi1>"]);
    check_types::<UnrankedTensorOf<F32>>(&["tensor<*xf32>"], &["tensor<f32>"]);
    check_types::<UnrankedMemRefOf<F32>>(&["memref<*xf32>"], &["memref<f32>"]);
    check_types::<FixedVectorOf<I1>>(&["vector<2xi1>"], &["vector<[2]xi1>"]);
    check_types::<ShapedOf<I1>>(&["vector<2xi1>", "memref<*xi1>"], &["i1", "tensor<i8>"]);
    check_types::<Rank<0>>(&["tensor<i1>", "memref<i1>"], &["tensor<*xi1>", "tensor<1xi1>", "i1"]);
    check_types::<AllOf<(MinRank<1>, MaxRank<2>)>>(
        &["vector<1xi1>", "tensor<?x?xi1>"],
        &["tensor<i1>", "tensor<1x1x1xi1>", "tensor<*xi1>"],
    );
    check_types::<AllOf<(TupleOf<I1>, MaxLen<1>)>>(
        &["tuple<>", "tuple<i1>"],
        &["tuple<i1, i1>", "tuple<tuple<i1>>", "i1"],
    );
    check_types::<NestedTupleOf<I1>>(
        &["tuple<i1, tuple<tuple<>, i1>>"],
        &["tuple<tuple<i8>>", "i1"],
    );
}

#[test]
fn arrays() {
    check_attrs::<Len<2>>(&["[1, f32]", "array<i8: 1, 2>"], &["[1]", "array<i8>", "\"ab\""]);
    check_attrs::<MinLen<1>>(&["[1]"], &["[]"]);
    check_attrs::<DenseArrayOf<Positive>>(&["array<i64: 1, 2>"], &["array<i64: 1, 0>", "[1]"]);
}

#[test]
fn what_is_unregistered_might_have_any_interface_and_is_no_known_kind() {
    check_types::<ShapedType>(&[], &["!a.b"]);
    check_types::<MightBe<ShapedType>>(&["!a.b", "tensor<i1>"], &["i1"]);
    check_types::<MightBe<AnyOf<(I1, IntegerType)>>>(&["i8"], &["!a.b"]);
    check_types::<MightBe<TupleOf<AnyOf<(I1, ShapedType)>>>>(&["tuple<i1, !a.b>"], &["tuple<i8>"]);
    check_types::<MightBe<Not<ShapedType>>>(&["!a.b"], &["tensor<i1>"]);
    check_attrs::<MightBe<ArrayOf<AnyTensorEncoding>>>(&["[#a.b]"], &["[1]", "#a.b"]);
    let ctx = context();
    assert!(attr(&ctx, "#a.b").is_unregistered() && !ty(&ctx, "i1").might_be::<ShapedType>());
}
