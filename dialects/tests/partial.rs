//! The partial dialects through their Rust API: recursion, depth, and what they do not define.
#![cfg(all(feature = "llvm", feature = "spirv"))]

use dialekt::prelude::*;
use dialekt::text::MAX_NESTING;
use dialekt_dialects::{llvm, load_all, spirv};
use proptest::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    load_all(&ctx);
    ctx
}

fn body<'c>(elements: &'c [Type<'c>]) -> llvm::StructBody<'c> {
    llvm::StructBody { elements, is_packed: false }
}

fn parts(ty: Type<'_>) -> usize {
    let mut count = 0;
    ty.walk(|_| count += 1);
    count
}

fn widened(ty: Type<'_>) -> Type<'_> {
    let (narrow, wide) = (I32::build(ty.context()), I64::build(ty.context()));
    ty.replace(|part| (part == narrow.into()).then_some(wide.into())).unwrap()
}

#[test]
fn an_identified_struct_gets_one_valid_body() {
    let ctx = context();
    let (pair, int) = (llvm::StructType::identified(&ctx, "pair"), I32::build(&ctx));
    assert!(pair.set_body(body(&[llvm::VoidType::get(&ctx).into()])).is_err());
    assert_eq!(pair.body(), None);
    pair.set_body(body(&[int, int])).unwrap();
    pair.set_body(body(&[int, int])).unwrap();
    assert!(pair.set_body(body(&[int])).is_err() && pair.set_opaque().is_err());
    assert_eq!(Type::parse(&ctx, r#"!llvm.struct<"pair", (i32, i32)>"#).unwrap(), pair);

    let literal = llvm::StructType::literal(&ctx, body(&[int])).unwrap();
    assert!(literal.set_body(body(&[int])).is_err());
    assert!(spirv::StructType::identified(&ctx, "two words").is_err());
}

#[test]
fn a_late_body_decides_whether_a_type_is_compatible() {
    let ctx = context();
    let late = llvm::StructType::identified(&ctx, "late");
    let array = llvm::ArrayType::get(2, late).as_type();
    assert!(llvm::is_compatible(array));
    late.set_body(body(&[Index::build(&ctx), array])).unwrap();
    assert!(!llvm::is_compatible(array) && !llvm::is_compatible(late.into()));
}

#[test]
fn replacing_leaves_bodies_and_reaches_all_that_a_cycle_passes() {
    let ctx = context();
    let named = llvm::StructType::identified(&ctx, "n");
    let literal = llvm::StructType::literal(&ctx, body(&[I32::build(&ctx), named.into()])).unwrap();
    let array = llvm::ArrayType::get(0, literal).as_type();
    named.set_body(body(&[array])).unwrap();

    let both = widened(TupleType::get(&ctx, &[literal.into(), array]).into());
    let &[literal, new_array] = both.cast::<TupleType>().types() else { panic!("{both}") };
    assert!(literal.to_string().starts_with(r#"!llvm.struct<(i64, struct<"n""#));
    assert_eq!(new_array, llvm::ArrayType::get(0, literal));
    assert_eq!(named.body(), Some(body(&[array])));
}

#[test]
fn text_nests_to_the_limit_and_no_further() {
    let ctx = context();
    let shapes = [
        ("!llvm.struct<(", "struct<(", ")>"),
        ("!llvm.func<i32 (", "array<1 x ", ">"),
        ("!spirv.rtarray<", "!spirv.struct<(", ")>"),
    ];
    for (outer, open, close) in shapes {
        let end = if outer.ends_with('(') { ")>" } else { ">" };
        let nest = |depth| format!("{outer}{}i32{}{end}", open.repeat(depth), close.repeat(depth));
        let text = nest(MAX_NESTING - 1);
        let ty = Type::parse(&ctx, text.as_str()).unwrap();
        assert_eq!((ty.to_string(), parts(ty)), (text.clone(), MAX_NESTING + 1));
        assert_eq!(widened(ty).to_string(), text.replace("i32", "i64"));
        let error = Type::parse(&ctx, nest(MAX_NESTING).as_str()).unwrap_err();
        assert!(error.message().contains("nested deeper") && error.position().is_some());
    }
}

#[test]
fn a_long_ring_of_structs_is_written_once_round() {
    let ctx = context();
    let link = |index: usize| spirv::StructType::identified(&ctx, &format!("s{}", index % 3000));
    for index in 0..3000 {
        let next = spirv::PointerType::get(link(index + 1).unwrap(), spirv::StorageClass::Uniform);
        let body = spirv::StructBody { members: &[next.as_type().into()], decorators: &[] };
        link(index).unwrap().set_body(body).unwrap();
    }
    let ring = link(0).unwrap().as_type();
    assert_eq!(ring.to_string().matches("!spirv.struct<").count(), 3001);
    assert_eq!((parts(ring), widened(ring)), (6000, ring));
}

#[test]
fn structs_that_all_hold_each_other_are_cut_short() {
    let ctx = context();
    let all: Vec<Type> = (0..40)
        .map(|index| llvm::StructType::identified(&ctx, format!("{index}")).into())
        .collect();
    all.iter().for_each(|ty| ty.cast::<llvm::StructType>().set_body(body(&all)).unwrap());
    let text = all[0].to_string();
    assert!(text.contains("...") && text.len() < 1 << 20);
    assert_eq!(parts(all[0]), 40);
}

#[test]
fn distinct_attributes_in_unknown_ones_are_numbered_with_the_others() {
    let ctx = context();
    ctx.allow_unregistered_dialects(true);
    let read = |text: &str| Attribute::parse(&ctx, text).map(|attr| attr.to_string());
    assert_eq!(
        read("[distinct[5]<>, #spirv.x<distinct[0]<>, distinct[5]<>, distinct[y]<>, #none>]")
            .unwrap(),
        "[distinct[0]<>, #spirv.x<distinct[1]<>, distinct[0]<>, distinct[y]<>, #none>]"
    );
    let nest = |depth| {
        let open: String = (0..depth).map(|id| format!("#spirv.x<distinct[{id}]<")).collect();
        open + &">>".repeat(depth)
    };
    assert_eq!(read(&nest(32)).unwrap(), nest(32));
    assert!(read(&nest(33)).unwrap_err().message().contains("limit of 32 levels"));
}

dialect! { Open("open") { unknown_ops: allowed } }

#[test]
fn a_dialect_can_allow_unknown_ops_alone() {
    let ctx = context();
    ctx.load::<Open>();
    let read = |text: &str| {
        let mut ir = Ir::new(&ctx);
        ir.parse(text).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(read(r#""open.anything"() : () -> !llvm.ptr"#), Ok(()));
    assert!(read(r#""open.anything"() : () -> !open.what"#).unwrap_err().contains("has no type"));
    assert!(read(r#""spirv.Return"() : () -> ()"#).unwrap_err().contains("is not an op of"));
}

#[test]
fn the_bare_name_of_a_dialect_is_an_unregistered_op() {
    let ctx = context();
    ctx.allow_unregistered_dialects(true);
    let text = r#""index"() : () -> ()  "func."() : () -> ()"#;
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(text).unwrap();
    assert!(module.children(ir).all(|op| op.name(ir).dialect().is_none()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_graph_of_structs_reads_back(edges in prop::array::uniform5(prop::collection::vec(0..5usize, 0..3))) {
        let (ctx, fresh) = (context(), context());
        let node = |index: usize| llvm::StructType::identified(&ctx, [index as u8, 0xff]);
        for (index, targets) in edges.iter().enumerate() {
            let elements: Vec<Type> = targets.iter().map(|&target| node(target).into()).collect();
            node(index).set_body(body(&elements)).unwrap();
        }
        for ty in (0..5).map(|index| node(index).as_type()) {
            let text = ty.to_string();
            prop_assert_eq!(Type::parse(&ctx, text.as_str()).unwrap(), ty);
            prop_assert_eq!(Type::parse(&fresh, text.as_str()).unwrap().to_string(), text);
        }
    }
}
