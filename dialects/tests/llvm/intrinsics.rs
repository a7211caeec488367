//! Builds one of each intrinsic.

use super::{function, ty, values};
use dialekt::prelude::*;
use dialekt_dialects::llvm::intr::*;
use dialekt_dialects::llvm::{FpExceptionBehavior, NoneTokenOp, RoundingMode};

pub fn build_all(b: &mut Builder<'_, '_>) {
    function(b, "floats", floats);
    function(b, "integers", integers);
    function(b, "pointers", pointers);
    function(b, "hints", hints);
    function(b, "coroutines", coroutines);
    function(b, "vectors", vectors);
    function(b, "masked", masked);
    function(b, "predicated", predicated);
}

fn floats(b: &mut Builder<'_, '_>) {
    let [int, float] = values(b, ["i32", "f32"]);
    FAbsOp::build(b, float);
    SqrtOp::build(b, float);
    ExpOp::build(b, float);
    Exp2Op::build(b, float);
    Exp10Op::build(b, float);
    LogOp::build(b, float);
    Log2Op::build(b, float);
    Log10Op::build(b, float);
    SinOp::build(b, float);
    CosOp::build(b, float);
    TanOp::build(b, float);
    AsinOp::build(b, float);
    AcosOp::build(b, float);
    AtanOp::build(b, float);
    SinhOp::build(b, float);
    CoshOp::build(b, float);
    TanhOp::build(b, float);
    CeilOp::build(b, float);
    FloorOp::build(b, float);
    FTruncOp::build(b, float);
    RoundOp::build(b, float);
    RoundEvenOp::build(b, float);
    RintOp::build(b, float);
    NearbyIntOp::build(b, float);
    CopySignOp::build(b, float, float);
    PowOp::build(b, float, float);
    Atan2Op::build(b, float, float);
    MaxNumOp::build(b, float, float);
    MinNumOp::build(b, float, float);
    MaximumOp::build(b, float, float);
    MinimumOp::build(b, float, float);
    FmaOp::build(b, float, float, float);
    FMulAddOp::build(b, float, float, float);
    LdexpOp::build(b, float.ty(b), float, int);
    PowIOp::build(b, float.ty(b), float, int);
    LroundOp::build(b, int.ty(b), float);
    LrintOp::build(b, int.ty(b), float);
    LlrintOp::build(b, int.ty(b), float);
    LlroundOp::build(b, int.ty(b), float);
    FrexpOp::build(b, ty(b, "!llvm.struct<(f32, i32)>"), float);
    SinCosOp::build(b, ty(b, "!llvm.struct<(f32, f32)>"), float);
    IsFPClassOp::build(b, float, 3, ty(b, "i1"));

    let (strict, upward) = (FpExceptionBehavior::Strict, RoundingMode::Upward);
    ConstrainedUIToFPOp::build(b, int, strict, float.ty(b), upward);
    ConstrainedSIToFPOp::build(b, int, strict, float.ty(b), upward);
    ConstrainedFPTruncOp::build(b, float, strict, ty(b, "f16"), upward);
    ConstrainedFPExtOp::build(b, float, strict, ty(b, "f64"));
}

fn integers(b: &mut Builder<'_, '_>) {
    let ([int], checked) = (values(b, ["i32"]), ty(b, "!llvm.struct<(i32, i1)>"));
    AbsOp::build(b, int, false, int.ty(b));
    BitReverseOp::build(b, int);
    ByteSwapOp::build(b, int);
    CtPopOp::build(b, int);
    CountLeadingZerosOp::build(b, int, true);
    CountTrailingZerosOp::build(b, int, true);
    FshlOp::build(b, int, int, int);
    FshrOp::build(b, int, int, int);
    SMaxOp::build(b, int, int);
    SMinOp::build(b, int, int);
    UMaxOp::build(b, int, int);
    UMinOp::build(b, int, int);
    SAddSatOp::build(b, int, int);
    UAddSatOp::build(b, int, int);
    SSubSatOp::build(b, int, int);
    USubSatOp::build(b, int, int);
    SShlSatOp::build(b, int, int);
    UShlSatOp::build(b, int, int);
    SCmpOp::build(b, int, int, ty(b, "i2"));
    UCmpOp::build(b, int, int, ty(b, "i2"));
    SAddWithOverflowOp::build(b, int, int, checked);
    UAddWithOverflowOp::build(b, int, int, checked);
    SSubWithOverflowOp::build(b, int, int, checked);
    USubWithOverflowOp::build(b, int, int, checked);
    SMulWithOverflowOp::build(b, int, int, checked);
    UMulWithOverflowOp::build(b, int, int, checked);
}

fn pointers(b: &mut Builder<'_, '_>) {
    let [byte, long, pointer] = values(b, ["i8", "i64", "!llvm.ptr"]);
    let length = IntegerAttr::get(long.ty(b), 16);
    MemcpyOp::build(b, pointer, false, pointer, long);
    MemmoveOp::build(b, pointer, false, pointer, long);
    MemcpyInlineOp::build(b, pointer, true, pointer, length);
    MemsetOp::build(b, pointer, false, byte, long);
    MemsetInlineOp::build(b, pointer, true, byte, length);
    PrefetchOp::build(b, pointer, 0, 3, 1);
    LifetimeStartOp::build(b, pointer);
    LifetimeEndOp::build(b, pointer);
    StackRestoreOp::build(b, pointer);
    VaStartOp::build(b, pointer);
    VaEndOp::build(b, pointer);
    LaunderInvariantGroupOp::build(b, pointer);
    StripInvariantGroupOp::build(b, pointer);
    StackSaveOp::build(b, pointer.ty(b));
    VaCopyOp::build(b, pointer, pointer);
    let start = InvariantStartOp::build(b, -1, pointer).result(b);
    InvariantEndOp::build(b, start, -1, pointer);
    PtrMaskOp::build(b, pointer, long);
    ThreadLocalAddressOp::build(b, pointer, pointer.ty(b));
}

fn hints(b: &mut Builder<'_, '_>) {
    let ([flag, int, pointer], ctx) = (values(b, ["i1", "i32", "!llvm.ptr"]), b.context());
    let tags = [StringAttr::get(ctx, "align")];
    AssumeOp::builder(flag, &[&[pointer, int]]).op_bundle_tags(&tags[..]).build(b);
    ExpectOp::build(b, int, int);
    ExpectWithProbabilityOp::build(b, int, int, 0.75);
    SsaCopyOp::build(b, int);
    IsConstantOp::build(b, int);
    VarAnnotationOp::build(b, pointer, pointer, pointer, int, pointer);
    PtrAnnotationOp::build(b, pointer, pointer, pointer, int, pointer);
    AnnotationOp::build(b, int, pointer, pointer, int);
    EhTypeidForOp::build(b, pointer, int.ty(b));
    TrapOp::build(b);
    DebugTrapOp::build(b);
    UbsanTrapOp::build(b, 200);

    let attr = |text: &str| Attribute::parse(ctx, text).unwrap();
    let variable = attr("#llvm.di_local_variable<scope = #llvm.di_subprogram<line = 1>>").cast();
    DbgDeclareOp::build(b, pointer, variable);
    DbgValueOp::build(b, int, variable);
    DbgLabelOp::build(b, attr("#llvm.di_label<scope = #llvm.di_subprogram<line = 1>>").cast());
    let scope = attr(r#"#llvm.alias_scope<id = "scope", domain = <id = "domain">>"#);
    NoAliasScopeDeclOp::build(b, scope.cast());
}

fn coroutines(b: &mut Builder<'_, '_>) {
    let [flag, int, pointer] = values(b, ["i1", "i32", "!llvm.ptr"]);
    let token = NoneTokenOp::build(b).result(b);
    CoroIdOp::build(b, token.ty(b), int, pointer, pointer, pointer);
    CoroBeginOp::build(b, pointer.ty(b), token, pointer);
    CoroFreeOp::build(b, pointer.ty(b), token, pointer);
    CoroSizeOp::build(b, int.ty(b));
    CoroAlignOp::build(b, int.ty(b));
    CoroSaveOp::build(b, token.ty(b), pointer);
    CoroSuspendOp::build(b, ty(b, "i8"), token, flag);
    CoroEndOp::build(b, flag.ty(b), pointer, flag, token);
    CoroResumeOp::build(b, pointer);
    CoroPromiseOp::build(b, pointer, int, flag, pointer.ty(b));
}

fn vectors(b: &mut Builder<'_, '_>) {
    let [int, float, pointer, ints, floats] =
        values(b, ["i32", "f32", "!llvm.ptr", "vector<4xi32>", "vector<4xf32>"]);
    ReduceAddOp::build(b, int.ty(b), ints);
    ReduceMulOp::build(b, int.ty(b), ints);
    ReduceAndOp::build(b, int.ty(b), ints);
    ReduceOrOp::build(b, int.ty(b), ints);
    ReduceXorOp::build(b, int.ty(b), ints);
    ReduceSMaxOp::build(b, int.ty(b), ints);
    ReduceSMinOp::build(b, int.ty(b), ints);
    ReduceUMaxOp::build(b, int.ty(b), ints);
    ReduceUMinOp::build(b, int.ty(b), ints);
    ReduceFAddOp::build(b, float.ty(b), float, floats);
    ReduceFMulOp::build(b, float.ty(b), float, floats);
    ReduceFMaxOp::build(b, float.ty(b), floats);
    ReduceFMinOp::build(b, float.ty(b), floats);
    ReduceFMaximumOp::build(b, float.ty(b), floats);
    ReduceFMinimumOp::build(b, float.ty(b), floats);
    VScaleOp::build(b, int.ty(b));
    StepVectorOp::build(b, ints.ty(b));
    let half = VectorExtractOp::build(b, ints, 2, ty(b, "vector<2xi32>")).result(b);
    VectorInsertOp::build(b, ints, half, 0);
    VectorInterleave2Op::build(b, half, half);
    VectorDeinterleave2Op::build(b, ints, ty(b, "!llvm.struct<(vector<2xi32>, vector<2xi32>)>"));
    MatrixColumnMajorLoadOp::build(b, pointer, int, false, 2, 2, floats.ty(b));
    MatrixColumnMajorStoreOp::build(b, floats, pointer, int, true, 2, 2);
    MatrixMultiplyOp::build(b, floats, floats, 2, 2, 2, floats.ty(b));
    MatrixTransposeOp::build(b, floats, 2, 2, floats.ty(b));
}

fn masked(b: &mut Builder<'_, '_>) {
    let [int, pointer, ints, pointers] =
        values(b, ["i32", "!llvm.ptr", "vector<4xi32>", "vector<4x!llvm.ptr>"]);
    let mask = GetActiveLaneMaskOp::build(b, int, int, ty(b, "vector<4xi1>")).result(b);
    MaskedLoadOp::builder(pointer, mask, 4, ints.ty(b)).pass_through(ints).build(b);
    MaskedStoreOp::build(b, ints, pointer, mask, 4);
    MaskedGatherOp::build(b, pointers, mask, &[ints], 4, ints.ty(b));
    MaskedScatterOp::build(b, ints, pointers, mask, 4);
    MaskedExpandLoadOp::build(b, pointer, mask, ints, ints.ty(b));
    MaskedCompressStoreOp::build(b, ints, pointer, mask);
}

fn predicated(b: &mut Builder<'_, '_>) {
    let [int, float, pointer] = values(b, ["i32", "f32", "!llvm.ptr"]);
    let [mask, ints, floats, pointers] =
        values(b, ["vector<4xi1>", "vector<4xi32>", "vector<4xf32>", "vector<4x!llvm.ptr>"]);
    VpAddOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpSubOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpMulOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpAShrOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpLShrOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpShlOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpOrOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpAndOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpXorOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpSMaxOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpSMinOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpUMaxOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpUMinOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpSDivOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpUDivOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpSRemOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpURemOp::build(b, ints, ints, mask, int, ints.ty(b));
    VpFAddOp::build(b, floats, floats, mask, int, floats.ty(b));
    VpFSubOp::build(b, floats, floats, mask, int, floats.ty(b));
    VpFMulOp::build(b, floats, floats, mask, int, floats.ty(b));
    VpFDivOp::build(b, floats, floats, mask, int, floats.ty(b));
    VpFRemOp::build(b, floats, floats, mask, int, floats.ty(b));
    VpFMulAddOp::build(b, floats, floats, floats, mask, int, floats.ty(b));
    VpFmaOp::build(b, floats, floats, floats, mask, int, floats.ty(b));
    VpTruncOp::build(b, ints, mask, int, mask.ty(b));
    VpZExtOp::build(b, mask, mask, int, ints.ty(b));
    VpSExtOp::build(b, mask, mask, int, ints.ty(b));
    VpUIToFPOp::build(b, ints, mask, int, floats.ty(b));
    VpSIToFPOp::build(b, ints, mask, int, floats.ty(b));
    VpFPToUIOp::build(b, floats, mask, int, ints.ty(b));
    VpFPToSIOp::build(b, floats, mask, int, ints.ty(b));
    VpIntToPtrOp::build(b, ints, mask, int, pointers.ty(b));
    VpPtrToIntOp::build(b, pointers, mask, int, ints.ty(b));
    VpFNegOp::build(b, floats, mask, int, floats.ty(b));
    VpFPTruncOp::build(b, floats, mask, int, ty(b, "vector<4xf16>"));
    VpFPExtOp::build(b, floats, mask, int, ty(b, "vector<4xf64>"));
    VpReduceAddOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceMulOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceAndOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceOrOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceXorOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceSMaxOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceSMinOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceUMaxOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceUMinOp::build(b, int, ints, mask, int, int.ty(b));
    VpReduceFAddOp::build(b, float, floats, mask, int, float.ty(b));
    VpReduceFMulOp::build(b, float, floats, mask, int, float.ty(b));
    VpReduceFMaxOp::build(b, float, floats, mask, int, float.ty(b));
    VpReduceFMinOp::build(b, float, floats, mask, int, float.ty(b));
    VpSelectOp::build(b, mask, ints, ints, int, ints.ty(b));
    VpMergeOp::build(b, mask, ints, ints, int, ints.ty(b));
    VpLoadOp::build(b, pointer, mask, int, ints.ty(b));
    VpStoreOp::build(b, ints, pointer, mask, int);
    VpStridedLoadOp::build(b, pointer, int, mask, int, ints.ty(b));
    VpStridedStoreOp::build(b, ints, pointer, int, mask, int);
}
