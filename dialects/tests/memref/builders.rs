//! Each op is built, printed and read back.

use dialekt::prelude::*;
use dialekt_dialects::arith::{AddFOp, ConstantOp};
use dialekt_dialects::func::{FuncOp, ReturnOp};
use dialekt_dialects::memref::*;
use std::collections::HashSet;

fn numbers<const N: usize>(numbers: [i64; N]) -> [MixedIndex; N] {
    numbers.map(MixedIndex::Static)
}

fn use_every_op<'c>(b: &mut Builder<'_, 'c>, table: GlobalOp<'c>, n: Value) -> Result {
    let ctx = b.context();
    let (f32, ty) = (F32::build(ctx), |text: &str| Type::parse(ctx, text).unwrap());
    let x = ConstantOp::float(b, f32, 0.5).result(b);

    let grid = AllocOp::sized(b, &[n.into(), 6.into()], f32)?.memref(b);
    let row = AllocaOp::sized(b, &numbers([6]), f32)?.memref(b);
    let bytes = AllocOp::sized(b, &numbers([8]), I8::build(ctx))?.memref(b);
    let bytes = ReallocOp::builder(bytes, ty("memref<?xi8>")).dynamic_size(n).build(b).result(b);
    let shape = GetGlobalOp::of(b, table).result(b);
    AllocaScopeOp::build(b, &[f32]).build_body(b, |b, _| _ = AllocaScopeReturnOp::build(b, &[x]));

    let element = LoadOp::builder(grid, &[n, n]).nontemporal(true).build(b).result(b);
    StoreOp::builder(element, row, &[n]).alignment(4).build(b);
    PrefetchOp::build(b, row, &[n], false, 3, true);
    AtomicRMWOp::build(b, AtomicRMWKind::MaxNumF, x, row, &[n]);
    GenericAtomicRMWOp::with_body(b, row, &[n], |b, old| AddFOp::build(b, old, x).result(b));
    let at = |memref, rank| Place { memref, indices: vec![n; rank] };
    let (source, target, tag) = (at(grid, 2), at(row, 1), at(shape, 1));
    let transfer = Transfer { source, target, count: n, tag, stride: Some([n, n]) };
    assert_eq!(DmaStartOp::build(b, &transfer).transfer(b), transfer);
    DmaWaitOp::build(b, shape, &[n], n);

    let (offsets, sizes, strides) = ([n.into(), 0.into()], numbers([1, 6]), numbers([1, 1]));
    let line = SubViewOp::without_dimensions(b, grid, &offsets, &sizes, &strides, &[0])?;
    assert_eq!(line.result(b).ty(b), ty("memref<6xf32, strided<[1], offset: ?>>"));
    assert_eq!(line.kept_dimensions(b), [1]);
    let line = line.result(b);
    CopyOp::build(b, line, row);
    let split = ExpandShapeOp::of(b, line, &[&numbers([2, 3])])?.result(b);
    let turned = TransposeOp::of(b, split, &[1, 0])?.result(b);
    assert_eq!(turned.ty(b), ty("memref<3x2xf32, strided<[1, 3], offset: ?>>"));
    assert_eq!(CollapseShapeOp::of(b, split, &[2])?.result(b).ty(b), line.ty(b));
    assert_eq!(underlying_buffer(b, turned), grid);
    ReinterpretCastOp::of(b, grid, 2.into(), &[n.into()], &numbers([3]))?;
    ReshapeOp::build(b, grid, ty("memref<?x?xf32>"), shape);
    ViewOp::build(b, bytes, ty("memref<?xf32>"), n, &[n]);
    let unranked = CastOp::build(b, grid, ty("memref<*xf32>")).result(b);
    MemorySpaceCastOp::build(b, row, ty("memref<6xf32, 1>"));
    AssumeAlignmentOp::build(b, row, 16);
    let second = DistinctObjectsOp::build(b, &[grid, row]).outputs(b).at(1);
    assert_eq!(underlying_buffer(b, second), row);

    assert!(matches!(sizes_of(b, grid)?[..], [MixedIndex::Dynamic(_), MixedIndex::Static(6)]));
    RankOp::build(b, unranked);
    ExtractAlignedPointerAsIndexOp::build(b, unranked);
    assert_eq!(ExtractStridedMetadataOp::build(b, turned).strides(b).len(), 2);
    DeallocOp::build(b, grid);

    let refusals = [
        (CollapseShapeOp::of(b, turned, &[2]).err(), "there are gaps"),
        (TransposeOp::of(b, split, &[0, 0]).err(), "needs a permutation"),
        (SubViewOp::of(b, row, &numbers([4]), &numbers([2]), &numbers([2])).err(), "index 6"),
        (ExpandShapeOp::of(b, row, &[&numbers([4, 2])]).err(), "cannot split"),
        (sizes_of(b, unranked).err(), "not a ranked memref"),
    ];
    for (error, words) in refusals {
        assert!(error.expect(words).message().contains(words), "{words}");
    }
    Ok(())
}

#[test]
fn every_op_is_built_printed_and_read_back() -> Result {
    let ctx = Context::new();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse("")?;
    let body = module.region(&ir, 0).entry(&ir).unwrap();
    let b = &mut ir.builder(InsertPoint::End(body));
    let elements =
        DenseElementsAttr::get(RankedTensorType::get(&[2], I32::build(&ctx)), &[3i32, 2]);
    let table = GlobalOp::constant(b, "table", elements)?;
    FuncOp::named(b, "f", &[Index::build(&ctx)], &[]).fill_body(b, |b, arguments| {
        use_every_op(b, table, arguments[0]).map(|()| _ = ReturnOp::build(b, &[]))
    })?;
    ir.verify(module)?;

    let used: HashSet<_> = module.descendants(&ir).map(|op| op.name(&ir)).collect();
    for def in ctx.load::<MemRef>().ops() {
        assert!(used.contains(&OpName::of_def(&ctx, def)), "{} is not built", def.mnemonic);
    }
    let options = PrintOptions { generic: true, ..PrintOptions::default() };
    let generic = |ir: &Ir<'_>, module: ModuleOp<'_>| module.display(ir).with(options).to_string();
    for text in [module.display(&ir).to_string(), generic(&ir, module)] {
        let read = ir.parse(&text)?;
        assert_eq!(generic(&ir, read), generic(&ir, module), "{text}");
    }
    Ok(())
}

#[test]
fn strides_are_found_in_any_layout_that_has_them() {
    let ctx = Context::new();
    let layout = |text: &str| {
        let found = StridedLayout::of(Type::parse(&ctx, text).unwrap().cast());
        found.map(|layout| (layout.offset, layout.strides))
    };
    assert_eq!(layout("memref<2x?x3xi8>"), Some((0, vec![DYNAMIC, 3, 1])));
    let map = "memref<2x2xi8, affine_map<(i, j)[s] -> ((i + 1) * 4 + j * s + 3)>>";
    assert_eq!(layout(map), Some((7, vec![4, DYNAMIC])));
    assert_eq!(layout("memref<4xi8, affine_map<(i) -> (i mod 2)>>"), None);
    let gaps = StridedLayout { offset: 5, strides: vec![9, 3, 1] };
    assert!(gaps.is_contiguous(&[1, 2, 3]) && !gaps.is_contiguous(&[2, 2, 3]));
}
