//! Sizes, alignments and offsets. The expected numbers are those of LLVM 22.

use super::context;
use dialekt::data_layout::DataLayout;
use dialekt::prelude::*;
use dialekt_dialects::llvm::{ArrayType, StructBody, StructType};
use proptest::prelude::*;

const X86_64: &str =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const I686: &str = "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128";

fn target<'c>(ctx: &'c Context, attributes: &str) -> DataLayout<'c> {
    let ir = &mut Ir::new(ctx);
    let module = ir.parse(format!("module attributes {{{attributes}}} {{}}").as_str()).unwrap();
    DataLayout::of(ir, module).unwrap()
}

fn described<'c>(ctx: &'c Context, layout: &str) -> DataLayout<'c> {
    target(ctx, &format!("llvm.data_layout = {layout:?}"))
}

#[test]
fn types_lie_as_in_llvm() {
    let cases: &[(&str, &str, u64, u64, &[u64])] = &[
        ("", "i1", 1, 1, &[]),
        ("", "i64", 8, 4, &[]),
        (X86_64, "i24", 4, 4, &[]),
        (X86_64, "i65", 16, 16, &[]),
        (X86_64, "i256", 32, 16, &[]),
        (X86_64, "f80", 16, 16, &[]),
        (I686, "f80", 12, 4, &[]),
        (X86_64, "!llvm.ptr<270>", 4, 4, &[]),
        (I686, "!llvm.ptr<7>", 4, 4, &[]),
        (X86_64, "vector<3xf32>", 16, 16, &[]),
        (X86_64, "vector<9xi1>", 2, 2, &[]),
        (X86_64, "!llvm.array<3 x i24>", 12, 4, &[]),
        (X86_64, "!llvm.struct<()>", 0, 1, &[]),
        (X86_64, "!llvm.struct<(i8, f64, ptr, i16)>", 32, 8, &[0, 8, 16, 24]),
        (I686, "!llvm.struct<(i8, f64, ptr, i16)>", 20, 4, &[0, 4, 12, 16]),
        (X86_64, "!llvm.struct<packed (i8, i24, i64)>", 13, 1, &[0, 1, 5]),
        (X86_64, "!llvm.struct<(i8, struct<(i32, i8)>, i8)>", 16, 4, &[0, 4, 12]),
        ("a:32", "!llvm.struct<(i8, struct<(i8)>)>", 8, 4, &[0, 4]),
    ];
    let ctx = context();
    for &(string, ty, stride, alignment, offsets) in cases {
        let layout = described(&ctx, string).layout(Type::parse(&ctx, ty).unwrap()).unwrap();
        let found = (layout.stride(), layout.alignment, layout.field_offsets);
        assert_eq!(found, (stride, alignment, offsets), "{ty} under {string:?}");
    }
}

#[test]
fn a_spec_gives_the_byte_order_and_the_widths_of_indices() {
    let ctx = context();
    let target = target(
        &ctx,
        r#"dlti.dl_spec = #dlti.dl_spec<index = 16, "dlti.endianness" = "big",
            !llvm.ptr = dense<[64, 64, 64, 32]> : vector<4xi64>>"#,
    );
    let width = |ty: &str| target.index_width(Type::parse(&ctx, ty).unwrap()).ok();
    assert_eq!(["index", "!llvm.ptr", "f32"].map(width), [Some(16), Some(32), None]);
    assert!(target.is_big_endian() && !DataLayout::new(&ctx).is_big_endian());
}

#[test]
fn a_type_without_a_size_is_an_error() {
    let ctx = context();
    for (ty, message) in [
        ("!llvm.void", "has no layout"),
        (r#"!llvm.struct<"hidden", opaque>"#, "has no body"),
        (r#"!llvm.struct<"ring", (array<1 x struct<"ring">>)>"#, "holds itself"),
        ("!llvm.array<18446744073709551615 x i64>", "too large"),
        ("!llvm.struct<(i8, vector<[2]xi8>)>", "scalable"),
    ] {
        let error = DataLayout::new(&ctx).layout(Type::parse(&ctx, ty).unwrap()).unwrap_err();
        assert!(error.message().contains(message), "{ty}: {error}");
    }
}

#[test]
fn a_deep_type_has_a_layout() {
    let ctx = context();
    let deep = (0..20_000).fold(I16::build(&ctx), |inner, _| ArrayType::get(1, inner).into());
    assert_eq!(DataLayout::new(&ctx).layout(deep).unwrap().size(), 2);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_field_is_at_the_first_aligned_offset(widths in prop::collection::vec(1..200u32, 0..8)) {
        let ctx = context();
        let target = described(&ctx, X86_64);
        let elements: Vec<Type> = widths.iter().map(|&it| IntegerType::get(&ctx, it).into()).collect();
        let body = StructBody { elements: &elements, is_packed: false };
        let whole = target.layout(StructType::literal(&ctx, body).unwrap()).unwrap();
        let mut end = 0;
        for (&element, &offset) in elements.iter().zip(whole.field_offsets) {
            let field = target.layout(element).unwrap();
            prop_assert!(offset.is_multiple_of(field.alignment));
            prop_assert!(whole.alignment.is_multiple_of(field.alignment));
            prop_assert!((end..end + field.alignment).contains(&offset));
            end = offset + field.stride();
        }
        prop_assert!((end..end + whole.alignment).contains(&whole.size()));
    }
}
