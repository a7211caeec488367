//! Builds one of each op that is not an intrinsic.

use super::{function, ty, values};
use dialekt::prelude::*;
use dialekt_dialects::llvm::*;

pub fn build_all(b: &mut Builder<'_, '_>) {
    function(b, "arithmetic", arithmetic);
    function(b, "casts", casts);
    function(b, "parts", parts);
    function(b, "memory", memory);
    function(b, "branches", branches);
    let personality = FlatSymbolRefAttr::get(b.context(), "arithmetic");
    function(b, "calls", calls).set_personality(b, Some(personality));
    symbols(b);
}

fn arithmetic(b: &mut Builder<'_, '_>) {
    let [flag, int, float] = values(b, ["i1", "i32", "f32"]);
    AddOp::builder(int, int).overflow(OverflowFlags::NSW | OverflowFlags::NUW).build(b);
    UDivOp::builder(int, int).exact(true).build(b);
    OrOp::builder(int, int).disjoint(true).build(b);
    SubOp::build(b, int, int);
    MulOp::build(b, int, int);
    SDivOp::build(b, int, int);
    URemOp::build(b, int, int);
    SRemOp::build(b, int, int);
    AndOp::build(b, int, int);
    XorOp::build(b, int, int);
    ShlOp::build(b, int, int);
    LShrOp::build(b, int, int);
    AShrOp::build(b, int, int);
    FAddOp::builder(float, float).fastmath(FastmathFlags::FAST).build(b);
    FSubOp::build(b, float, float);
    FMulOp::build(b, float, float);
    FDivOp::build(b, float, float);
    FRemOp::build(b, float, float);
    FNegOp::build(b, float);
    ICmpOp::build(b, ICmpPredicate::Slt, int, int);
    FCmpOp::build(b, FCmpPredicate::True, float, float);
    SelectOp::build(b, flag, int, int);
    FreezeOp::build(b, int);
    ConstantOp::float(b, 1.5f32);
    UndefOp::build(b, int.ty(b));
    ZeroOp::build(b, int.ty(b));
    NoneTokenOp::build(b);
}

fn casts(b: &mut Builder<'_, '_>) {
    let [int, float, pointer] = values(b, ["i32", "f32", "!llvm.ptr"]);
    BitcastOp::build(b, int, float.ty(b));
    SIToFPOp::build(b, int, float.ty(b));
    UIToFPOp::build(b, int, float.ty(b));
    SExtOp::build(b, int, ty(b, "i64"));
    ZExtOp::build(b, int, ty(b, "i64"));
    FPToSIOp::build(b, float, int.ty(b));
    FPToUIOp::build(b, float, int.ty(b));
    TruncOp::build(b, int, ty(b, "i8"));
    FPExtOp::build(b, float, ty(b, "f64"));
    FPTruncOp::build(b, float, ty(b, "f16"));
    IntToPtrOp::build(b, int, pointer.ty(b));
    PtrToIntOp::build(b, pointer, int.ty(b));
    AddrSpaceCastOp::build(b, pointer, ty(b, "!llvm.ptr<1>"));
}

fn parts(b: &mut Builder<'_, '_>) {
    let [int, vector, nested] =
        values(b, ["i32", "vector<2xi32>", "!llvm.struct<(i8, array<2 x i32>)>"]);
    ExtractValueOp::at(b, nested, &[1, 0]);
    InsertValueOp::build(b, nested, int, &[1, 1]);
    ExtractElementOp::build(b, vector, int);
    InsertElementOp::build(b, vector, int, int);
    ShuffleVectorOp::build(b, vector, vector, &[3, -1], vector.ty(b));
}

fn memory(b: &mut Builder<'_, '_>) {
    use AtomicOrdering::{Acquire, SeqCst};
    let [int] = values(b, ["i32"]);
    let int_type = int.ty(b);
    let slot = AllocaOp::slot(b, int_type).result(b);
    GepOp::element(b, slot, int_type, int);
    LoadOp::builder(slot, int_type).ordering(Acquire).alignment(4).build(b);
    StoreOp::builder(int, slot).volatile(true).build(b);
    AtomicRmwOp::build(b, AtomicBinOp::Xor, slot, int, SeqCst);
    AtomicCmpXchgOp::build(b, slot, int, int, SeqCst, Acquire);
    FenceOp::build(b, SeqCst);
    VaArgOp::build(b, slot, int_type);
}

fn blocks<const N: usize>(b: &mut Builder<'_, '_>) -> [Block; N] {
    let body = b.current_block().unwrap().region(b).unwrap();
    std::array::from_fn(|_| b.append_block(body, &[]))
}

fn branches(b: &mut Builder<'_, '_>) {
    let ([flag, int], ctx) = (values(b, ["i1", "i32"]), b.context());
    let [first, second, third, tagged, last] = blocks(b);
    let tag = BlockTagAttr::get(ctx, 1);
    let address = BlockAddressAttr::get(FlatSymbolRefAttr::get(ctx, "branches"), tag);
    let address = BlockAddressOp::build(b, address, DefaultPointer::build(ctx)).result(b);
    BrOp::build(b, first, &[]);
    CondBrOp::build(b.set_point(InsertPoint::End(first)), flag, second, &[], last, &[]);
    let case = (IntegerAttr::get(int.ty(b), -7).value(), last, &[][..]);
    SwitchOp::with_cases(b.set_point(InsertPoint::End(second)), int, (third, &[]), [case]);
    IndirectBrOp::build(b.set_point(InsertPoint::End(third)), address, &[tagged], &[&[]]);
    BlockTagOp::build(b.set_point(InsertPoint::End(tagged)), tag);
    UnreachableOp::build(b);
    b.set_point(InsertPoint::End(last));
}

fn calls(b: &mut Builder<'_, '_>) {
    let ([int, pointer], ctx) = (values(b, ["i32", "!llvm.ptr"]), b.context());
    let text = |text| StringAttr::get(ctx, text);
    CallOp::indirect(b, ty(b, "!llvm.func<i32 (...)>").cast(), pointer, &[int]);
    CallIntrinsicOp::builder(text("llvm.ctpop"), &[int], &[]).result(int.ty(b)).build(b);
    InlineAsmOp::builder(&[int], text("nop"), text("r")).has_side_effects(true).build(b);

    let [caught, returned] = blocks(b);
    InvokeOp::build(b, &[pointer, int], returned, &[], caught, &[], &[]);
    b.set_point(InsertPoint::End(caught));
    let exception = LandingpadOp::builder(&[], pointer.ty(b)).cleanup(true).build(b).result(b);
    ResumeOp::build(b, exception);
    b.set_point(InsertPoint::End(returned));
}

fn symbols<'c>(b: &mut Builder<'_, 'c>) {
    let (ctx, pointer) = (b.context(), ty(b, "!llvm.ptr"));
    let text = |text| StringAttr::get(ctx, text);
    let name = |name| FlatSymbolRefAttr::get(ctx, name);
    let attr = |text: &str| Attribute::parse(ctx, text).unwrap();

    let global = GlobalOp::c_string(b, "global", "text");
    AliasOp::build(b, text("alias"), Linkage::Weak, pointer).build_initializer(b, |b, _| {
        let address = AddressOfOp::of(b, global).result(b);
        ReturnOp::builder().value(address).build(b);
    });
    FuncOp::named(b, "resolver", FuncType::get(pointer, &[])).build_body(b, |b, _| {
        let address = DsoLocalEquivalentOp::build(b, name("casts"), pointer).result(b);
        ReturnOp::builder().value(address).build(b);
    });
    let signature = ty(b, "!llvm.func<void ()>");
    IFuncOp::build(b, text("chosen"), Linkage::External, signature, name("resolver"), pointer);
    ComdatOp::build(b, text("groups")).build_body(b, |b, _| {
        ComdatSelectorOp::build(b, text("group"), Comdat::Largest);
    });

    let (priorities, data) = (attr("[1 : i32]").cast(), attr("[#llvm.zero]").cast());
    GlobalCtorsOp::build(b, &[name("casts")], priorities, data);
    GlobalDtorsOp::build(b, &[name("parts")], priorities, data);
    LinkerOptionsOp::build(b, &[text("-lm")]);
    let flag = ModuleFlagAttr::get(ModuleFlagBehavior::Max, text("PIC Level"), attr("2 : i32"));
    ModuleFlagsOp::build(b, &[flag]);
}
