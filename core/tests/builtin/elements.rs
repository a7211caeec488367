//! Dense arrays, and dense and sparse elements.

use crate::{attr, check_errors, check_printing, context, ty};
use dialekt::builtin::*;
use dialekt::number::{ApInt, Float};

#[test]
fn spellings() {
    check_printing(
        &context(),
        r#"[array<i1: true, false>, array<i24: -1>, array<ui8: 255>, array<f16>, array<f32: 0x7F800000>]
           [dense<[[1, 2], [3, 4]]> : tensor<2x2xi4>, dense<[[[1]], [[2]]]> : vector<2x1x1xindex>]
           dense<[7, 7]> : tensor<2xi8> => dense<7> : tensor<2xi8>
           dense<[[], []]> : tensor<2x0xi8> => dense<> : tensor<2x0xi8>
           dense<[1, false]> : tensor<2xi1> => dense<[true, false]> : tensor<2xi1>
           dense<"0x05"> : tensor<3xi1> => dense<[true, false, true]> : tensor<3xi1>
           dense<"0xFF"> : tensor<30xi1> => dense<true> : tensor<30xi1>
           dense<"0x0100feff"> : tensor<2xi16> => dense<[1, -2]> : tensor<2xi16>
           dense<[(true,false), (false,true)]> : tensor<2xcomplex<i1>>
           dense<["a>", "//"]> : tensor<2x!t.s>
           dense<1> : tensor<9223372036854775807x9223372036854775807xi8>
           [sparse<> : tensor<2xi8>, sparse<[[0, 1], [1, 0]], [3, 4]> : tensor<2x2xi8>]
           sparse<[[1, 1]], [5]> : tensor<2x2xi8> => sparse<1, 5> : tensor<2x2xi8>
           sparse<[[]], 5> : tensor<i8>"#,
    );
    let ctx = context();
    assert_eq!(
        attr(&ctx, "dense<[1, // >\n 2]> : tensor<2xi8>"),
        attr(&ctx, "dense<[1, 2]> : tensor<2xi8>")
    );
}

#[test]
fn errors() {
    check_errors(
        &context(),
        r#"array<index: 1> => 7: not `index`
           array<i4: 1> => 7: whole bytes
           array<i1: 1> => 11: 'true' or 'false'
           array<i8: 256> => 11: out of the range
           dense<[1]> : tensor<2xi8> => 1: shape [1]
           dense<> : tensor<1xi8> => 1: none are given
           dense<[[1], [1, 2]]> : tensor<2x1xi8> => 18: differ in length or depth
           dense<[[1], 2]> : tensor<2x1xi8> => 13: differ in length or depth
           dense<[1, 2> : tensor<2xi8> => 12: ',' or ']'
           dense<[1, 2] : tensor<2xi8> => 14: expected '>'
           dense<1> : tensor<?xi8> => 1: static shape
           dense<1> : i8 => 10: shaped type
           dense<"0x010"> : tensor<2xi8> => 7: pairs of hex digits
           dense<"0x0G"> : tensor<2xi8> => 7: pairs of hex digits
           dense<"0x010203"> : tensor<2xi8> => 1: 3 bytes are given
           dense<"0x01"> : tensor<30xi1> => 1: 4 bytes of bits
           dense<["a", 1]> : tensor<2x!t.s> => 13: expected string
           sparse<[[0, 2]], [1]> : tensor<2x2xi8> => 1: outside
           sparse<[[0, 1]], [1, 2]> : tensor<2x2xi8> => 1: need indices of shape [2, 2]"#,
    );
}

#[test]
fn more_than_a_hundred_elements_are_written_in_hexadecimal() {
    let ctx = context();
    let bits: Vec<bool> = (0..101).map(|index| index % 8 == 1).collect();
    let shaped = |text| ty(&ctx, text).cast::<ShapedType>();
    let listed = DenseElementsAttr::get(shaped("tensor<100xi1>"), &bits[..100]);
    assert!(listed.to_string().starts_with("dense<[false, true, false"));
    let packed = DenseElementsAttr::get(shaped("tensor<101xi1>"), &bits);
    assert_eq!(packed.to_string(), format!("dense<\"0x{}\"> : tensor<101xi1>", "02".repeat(13)));
}

#[test]
fn typed_access() {
    let ctx = context();
    let shaped = |text| ty(&ctx, text).cast::<ShapedType>();
    let matrix = shaped("tensor<2x2xi16>");
    let dense = DenseElementsAttr::get(matrix, &[1i16, -2, 3, 4]);
    assert!(dense.values::<i16>().unwrap().eq([1, -2, 3, 4]));
    assert!(dense.values::<i32>().is_none() && dense.floats().is_none());
    assert_eq!(dense.ints().unwrap().nth(1), Some(ApInt::from_i64(16, -2)));
    assert_eq!((dense.attr_at(2), dense.attr_at(4)), (Some(attr(&ctx, "3 : i16")), None));
    assert_eq!(DenseElementsAttr::from_attrs(matrix, dense.attrs()).unwrap(), dense);
    assert_eq!(DenseElementsAttr::from_ints(matrix, dense.ints().unwrap()).unwrap(), dense);
    let flat = dense.reshape(shaped("vector<4xi16>")).unwrap();
    assert_eq!(flat.to_string(), "dense<[1, -2, 3, 4]> : vector<4xi16>");
    assert!(flat.bitcast(ty(&ctx, "ui16")).unwrap().values::<u16>().unwrap().eq([1, 65534, 3, 4]));

    assert!(dense.reshape(shaped("tensor<3xi16>")).is_err());
    assert!(dense.bitcast(ty(&ctx, "i15")).is_err());
    assert!(DenseElementsAttr::get_checked(matrix, &[1i16, 2]).is_err());
    assert!(DenseElementsAttr::get_checked(matrix, &[1.0f32]).is_err());
    assert!(DenseElementsAttr::splat(matrix, attr(&ctx, "1 : i8")).is_err());
    assert!(DenseElementsAttr::from_floats(matrix, [Float::from(1.0f32)]).is_err());

    let splat = DenseElementsAttr::get(shaped("tensor<2xcomplex<f32>>"), &[(1.0f32, 2.0)]);
    assert_eq!(splat.splat_value(), Some(attr(&ctx, "[1.0 : f32, 2.0 : f32]")));
    assert!(splat.floats().unwrap().map(Float::to_f64).eq([1.0, 2.0, 1.0, 2.0]));

    let strings = DenseStringElementsAttr::get(shaped("tensor<2x!t.s>"), &["a", "a"]);
    assert!(strings.is_splat() && strings.values().eq([b"a", b"a"]));

    let sparse = attr(&ctx, "sparse<[[0, 1], [1, 0]], [3, 4]> : tensor<2x2xi8>");
    let sparse = sparse.cast::<SparseElementsAttr>();
    assert_eq!(
        (sparse.lookup(&[1, 0]), sparse.lookup(&[1, 1])),
        (Some(attr(&ctx, "4 : i8")), None)
    );
}

#[test]
fn typed_arrays() {
    let ctx = context();
    let array = attr(&ctx, "array<i64: 1, -2>");
    assert_eq!(array.cast::<DenseI64ArrayAttr>().values(), [1, -2]);
    assert!(!array.isa::<DenseI32ArrayAttr>());
    assert_eq!(DenseBoolArrayAttr::get(&ctx, &[true]).to_string(), "array<i1: true>");
    assert!(DenseF64ArrayAttr::get(&ctx, &[]).values().is_empty());
    assert!(DenseArrayAttr::get_checked(ty(&ctx, "i1"), 1, &[2]).is_err());
    assert!(DenseArrayAttr::get_checked(ty(&ctx, "i16"), 1, &[2]).is_err());
}

#[test]
fn resources_get_unique_names() {
    let ctx = context();
    let (shaped, blob) =
        (ty(&ctx, "tensor<2xi8>").cast::<ShapedType>(), Blob { alignment: 1, data: &[1, 2] });
    let [first, second] =
        [(); 2].map(|()| DenseResourceElementsAttr::from_blob(shaped, "w", blob).unwrap());
    assert_eq!(second.to_string(), "dense_resource<w_1> : tensor<2xi8>");
    assert_eq!(attr(&ctx, "dense_resource<w> : tensor<2xi8>"), first);
    assert_eq!(first.data(), Some(&[1, 2][..]));
    assert!(first.resource().set_blob(Blob { data: &[3], ..blob }).is_err());
}
