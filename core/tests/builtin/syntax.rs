//! Spellings and their errors.

use crate::{attr, check_errors, check_printing, context};
use dialekt::builtin::ArrayAttr;
use dialekt::{Context, Type};

#[test]
fn types() {
    check_printing(
        &context(),
        "[i0, si7, ui16777215, index, none, f8E4M3B11FNUZ, tf32, complex<f16>, tuple<>]
         i0032 => i32
         (i1, tuple<i1, f32>) -> (i8) => (i1, tuple<i1, f32>) -> i8
         () -> (() -> ())
         [vector<f32>, vector<2x[4]xindex>]
         tensor<0x0xf32>
         [tensor<2xi1>, tensor<2xi1, \">a\">, tensor<2xi1, \">b\">, tensor<2xi1>, tensor<2xi1, array<i8>>]
         tensor< 2 x ? x 0xf32, 7 > => tensor<2x?x0xf32, 7 : i64>
         tensor<9223372036854775807x1xi1>
         [tensor<*x!a.b>, memref<*xf32, 3>, memref<2xmemref<f32>, \"shared\">]
         memref<2xf32, affine_map<(i) -> (i)>, 0> => memref<2xf32>
         memref<?x2xi8, strided<[?, -1], offset: 0>, 1 : i32> => memref<?x2xi8, strided<[?, -1]>, 1 : i32>",
    );
}

#[test]
fn type_errors() {
    check_errors(
        &context(),
        "i16777216 => 1: at most 16777215 bits
         i99999999999999999999 => 1: at most 16777215 bits
         complex<index> => 1: integer or float parts
         [vector<0xf32>] => 2: positive constant sizes
         vector<?xf32> => 1: positive constant sizes
         vector<2xtuple<>> => 1: element type of a vector
         tensor<2f32> => 9: 'x' in dimension list
         tensor<9223372036854775808xf32> => 8: does not fit
         tensor<2xnone> => 1: invalid tensor element type
         tensor<*xf32, 1> => 15: cannot have an encoding
         memref<2xnone> => 1: invalid memref element type
         memref<2xf32, strided<[1, 1]>> => 1: for rank 2
         memref<2xf32, affine_map<(i, j) -> (i, j)>> => 1: for rank 2
         memref<2xf32, 1, 2> => 18: nothing can follow
         memref<2xf32, 1.0> => 1: cannot be a memory space
         !missing => 1: undefined symbol alias id 'missing'",
    );
}

#[test]
fn numbers() {
    check_printing(
        &context(),
        "7 => 7 : i64
         255 : i8 => -1 : i8
         [255 : ui8, -128 : si8, 0 : i0, 1 : ui1, -1 : si1, -3 : index, 18446744073709551615 : ui64]
         -1 : i1 => true
         -0x10 : i200 => -16 : i200
         [340282366920938463463374607431768211455 : ui128, -18446744073709551617 : i67]
         [1 : i64, 1.5 : f64, 1.5 : f32] => [1, 1.500000e+00, 1.500000e+00 : f32]
         [0x7FF0000000000000 : f64, 0x7FC00123 : f32]",
    );
    check_errors(
        &context(),
        "256 : i8 => 1: out of the range of `i8`
         128 : si8 => 1: out of the range
         -129 : i8 => 1: out of the range
         -1 : ui8 => 1: out of the range
         9223372036854775808 : index => 1: out of the range
         -0 => 1: zero has no sign
         1 : f32 => 1: needs a point
         1.0 : i32 => 1: floating point value not valid
         -0x1 : f32 => 1: include its sign
         0x10000 : f16 => 1: do not fit
         1 : none => 1: integer literal not valid for specified type `none`",
    );
}

#[test]
fn containers_and_names() {
    check_printing(
        &context(),
        r#"{b = unit, "a b" = [unit], a = i32} => {a = i32, "a b" = [unit], b}
           "\tq\"\FF" : i8 => "\09q\22\FF" : i8
           "plain" : none => "plain"
           [@a, @"b"::@"c d"::@e, @""] => [@a, @b::@"c d"::@e, @""]"#,
    );
    check_errors(
        &context(),
        r#"{a, b, a = 1} => 8: duplicate key
           {a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,s} => 42: duplicate key
           {"" = 1} => 2: cannot be empty
           @a::b => 5: expected valid '@'-identifier
           [1, ] => 5: expected attribute value"#,
    );
}

#[test]
fn distinct_attributes_are_numbered_as_they_appear() {
    let ctx = context();
    let array = attr(&ctx, "[distinct[9]<1>, distinct[4]<1>, distinct[9]<1>, distinct[2]<unit>]");
    let values = array.cast::<ArrayAttr>().values();
    assert!(values[0] == values[2] && values[0] != values[1]);
    let expected =
        "[distinct[0]<1 : i64>, distinct[1]<1 : i64>, distinct[0]<1 : i64>, distinct[2]<>]";
    assert_eq!(array.to_string(), expected);
    check_errors(&ctx, "[distinct[1]<1>, distinct[1]<2>] => 18: already refers to `1 : i64`");
}

#[test]
fn locations() {
    check_printing(
        &context(),
        r#"[loc(unknown), loc("f":1:2), loc("f":1:2 to :9), loc("f":1:2 to 3:4), loc("n"("f":1:2))]
           loc("f":7) => loc("f":7:0)
           loc("f":1:2 to 1:2) => loc("f":1:2)
           loc(callsite("n"(unknown) at "m")) => loc(callsite("n" at "m"))
           loc(fused[unknown, "a", "a"]) => loc("a")
           loc(fused[]) => loc(unknown)
           loc(fused<"m">[]) => loc(fused<"m">[unknown])
           loc(fused<"m">[fused<"m">["a"], fused["b", "c"]]) => loc(fused<"m">["a", fused["b", "c"]])"#,
    );
    check_errors(
        &context(),
        r#"loc("f":4294967296:1) => 9: does not fit
           loc(callsite("a" "b")) => 18: expected 'at'
           loc(1) => 5: expected location instance"#,
    );
}

#[test]
fn unknown_dialects_are_kept_as_text() {
    check_printing(
        &context(),
        r#"[!a.b, #a.b<x -> (y) // [z]> : i8, #a<"> )">, !a<>, !a<p<q> -> r<s>>]
           #a<b<c>> => #a.b<c>
           #a.b-c => #a<b-c>"#,
    );
    check_errors(
        &context(),
        "#a.b<(>) => 7: does not match
         !a.b<<> => 5: never closed
         #a-b.c => 1: not a valid dialect name
         #builtin.unit => 1: builtin",
    );
    let error = Type::parse(&Context::new(), "!a.b").unwrap_err();
    assert!(error.message().contains("--allow-unregistered-dialect"), "{error}");
}
