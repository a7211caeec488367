//! Constructors and accessors.

use crate::{attr, context, ty};
use dialekt::builtin::*;
use dialekt::context::Property;
use dialekt::number::ApInt;
use dialekt::{Context, Type};

#[test]
fn shaped_types() {
    let ctx = context();
    let shaped = |text| ty(&ctx, text).cast::<ShapedType>();
    let (byte, tensor) = (ty(&ctx, "i8"), shaped("tensor<2x?xf32, \"e\">"));
    assert_eq!((tensor.shape(), tensor.rank()), (&[2, DYNAMIC][..], Some(2)));
    assert_eq!((tensor.num_elements(), tensor.num_dynamic_dims()), (None, 1));
    assert_eq!(shaped("memref<3x4xi1>").num_elements(), Some(12));
    assert_eq!(shaped("tensor<9223372036854775807x9x0xi1>").num_elements(), Some(0));
    assert_eq!(shaped("tensor<9223372036854775807x9xi1>").num_elements(), None);
    assert!(!shaped("tensor<*xi1>").has_static_shape());
    assert_eq!(tensor.clone_with_element_type(byte).unwrap(), shaped("tensor<2x?xi8, \"e\">"));
    assert_eq!(
        shaped("memref<*xi8, 1>").clone_with_shape(&[3]).unwrap(),
        shaped("memref<3xi8, 1>")
    );
    assert_eq!(shaped("vector<[2]xi8>").clone_with_shape(&[4]).unwrap(), shaped("vector<[4]xi8>"));
    assert!(shaped("vector<[2]xi8>").clone_with_shape(&[4, 4]).is_err());
    assert!(RankedTensorType::get_checked(&[-1], byte).is_err());
    assert_eq!(Type::from(tensor).element_type_or_self().int_or_float_width(), Some(32));
}

#[test]
fn integers() {
    let ctx = context();
    let integer = |text| attr(&ctx, text).cast::<IntegerAttr>();
    assert_eq!(IntegerAttr::get(ty(&ctx, "i8"), 255), integer("-1 : i8"));
    assert_eq!(IntegerAttr::get(ty(&ctx, "i0"), 5), integer("0 : i0"));
    assert_eq!(IntegerAttr::get(ty(&ctx, "i200"), -1).value(), ApInt::all_ones(200));
    assert_eq!(
        (integer("255 : ui8").as_i64(), integer("255 : i8").as_i64()),
        (Some(255), Some(-1))
    );
    let top = integer("18446744073709551615 : ui64");
    assert_eq!((top.as_i64(), top.as_u64(), top.is_negative()), (None, Some(u64::MAX), false));
    assert!(IntegerAttr::from_ap_int_checked(ty(&ctx, "i8"), &ApInt::zero(9)).is_err());
    assert!(
        attr(&ctx, "true").cast::<BoolAttr>().value() && !attr(&ctx, "1 : ui1").isa::<BoolAttr>()
    );
}

#[test]
fn replacing_a_type_never_changes_a_number() {
    let ctx = context();
    let retyped = |text, to| {
        attr(&ctx, text).replace(|it| it.type_as::<Type>().map(|_| ty(&ctx, to).into())).ok()
    };
    assert_eq!(retyped("-128 : i32", "i8"), Some(attr(&ctx, "-128 : i8")));
    assert_eq!(retyped("128 : i32", "i8"), None);
    assert_eq!(retyped("200 : ui8", "ui32"), Some(attr(&ctx, "200 : ui32")));
    assert_eq!(retyped("-1 : i8", "ui8"), None);
    assert_eq!(retyped("1.0 : f32", "f64"), None);
}

#[test]
fn dictionaries() {
    let ctx = context();
    let entry = |name, value| NamedAttribute::new(name, attr(&ctx, value));
    let (a, b) = (entry("a", "1"), entry("b", "unit"));
    let both = DictionaryAttr::get(&ctx, &[b, a]);
    assert_eq!(both, DictionaryAttr::get_sorted(&ctx, &[a, b]));
    assert_eq!(
        (both.lookup("a"), both.lookup(b.name), both.lookup("c")),
        (Some(a.value), Some(b.value), None)
    );
    assert_eq!(
        both.with("aa", b.value).with("b", a.value).to_string(),
        "{a = 1 : i64, aa, b = 1 : i64}"
    );
    assert_eq!(both.without("a").without("c").without("b"), DictionaryAttr::empty(&ctx));
    assert!(DictionaryAttr::get_checked(&ctx, &[a, b, a]).unwrap_err().message().contains("twice"));
}

#[test]
fn opaque_entities_are_verified() {
    let ctx = context();
    assert!(OpaqueType::get_checked(&ctx, "a", "b<c>").is_ok());
    assert!(OpaqueType::get_checked(&ctx, "a.b", "c").is_err());
    assert!(OpaqueAttr::get_checked(&ctx, "a", "b> <c").is_err());
    assert!(OpaqueAttr::get_checked(&Context::new(), "a", "b").is_err());
}

#[test]
fn locations() {
    let ctx = context();
    let location = |text| Location::from(attr(&ctx, text).cast::<LocationAttr>());
    let place = Location::file(StringAttr::get(&ctx, "f"), 1, 2);
    assert_eq!((size_of::<Location>(), size_of::<Option<Location>>()), (16, 16));
    assert_eq!(place, location(r#"loc("f":1:2)"#));
    assert_eq!(Location::fused(&ctx, &[Location::unknown(&ctx), place, place], None), place);
    let position = |text| location(text).position().map(|position| position.to_string());
    let nested = r#"loc(fused<loc("meta":9:9)>["n", callsite("n"("g":3:4 to :8) at "f":1:2)])"#;
    assert_eq!((position(nested).as_deref(), position(r#"loc("n")"#)), (Some("g:3:4"), None));
    let opaque = Location::from(OpaqueLoc::get(7, std::any::TypeId::of::<u8>(), place.to_attr()));
    assert_eq!((opaque.to_string(), opaque.position()), (place.to_string(), place.position()));
}

#[test]
fn rust_values_as_properties() {
    #[track_caller]
    fn check<'c, T: Property<'c> + PartialEq>(ctx: &'c Context, value: T, text: &str, other: &str) {
        assert_eq!(value.to_attr(ctx), attr(ctx, text));
        assert!(T::matches(attr(ctx, text)) && T::from_attr(attr(ctx, text)) == Some(value));
        assert!(!T::matches(attr(ctx, other)) && T::from_attr(attr(ctx, other)).is_none());
    }
    let ctx = &context();
    check(ctx, -3i32, "-3 : i32", "-3 : si32");
    check(ctx, 200u8, "200 : i8", "200 : i16");
    check(ctx, u64::MAX, "-1", "1 : index");
    check(ctx, 3usize, "3 : index", "-3 : index");
    check(ctx, 0.5f32, "0.5 : f32", "0.5");
    check(ctx, true, "true", "1 : i8");
    check(ctx, "é", r#""\C3\A9""#, r#""\C3""#);
    check(ctx, ty(ctx, "f16"), "f16", "unit");
    check(ctx, &[1i32, 2][..], "array<i32: 1, 2>", "array<i64: 1, 2>");
}

#[test]
fn a_dictionary_of_any_size_is_sorted_by_the_bytes_of_its_names() {
    let (ctx, mut random) = (context(), crate::Random(5));
    for limit in [8, 40, 400] {
        let name = |random: &mut crate::Random| {
            let tail = random.list(5, |random| random.pick(&["\0", "a", "b", "é"])).concat();
            format!("{}{tail}", random.pick(&["a", "fifteen_letters", "a_start_of_more_than_16"]))
        };
        let sorted: std::collections::BTreeSet<String> =
            (0..limit).map(|_| name(&mut random)).collect();
        let unit = UnitAttr::get(&ctx);
        let mut entries: Vec<_> =
            sorted.iter().map(|name| NamedAttribute::new(name, unit)).collect();
        (1..entries.len()).for_each(|index| entries.swap(index, random.below(index + 1)));
        let dictionary = DictionaryAttr::get(&ctx, &entries);
        assert!(dictionary.into_iter().map(|entry| entry.name.as_str().unwrap()).eq(&sorted));
        assert!(sorted.iter().all(|name| dictionary.lookup(name).is_some()));
    }
}
