//! What functions and calls say about themselves.

use dialekt::prelude::*;

/// A calling convention. The numbers are LLVM's.
#[attr_def(mnemonic = "cconv")]
pub enum CConv {
    #[case(keyword = "ccc")]
    C = 0,
    #[case(keyword = "fastcc")]
    Fast = 8,
    #[case(keyword = "coldcc")]
    Cold = 9,
    #[case(keyword = "cc_10")]
    Ghc = 10,
    #[case(keyword = "cc_11")]
    Hipe = 11,
    #[case(keyword = "anyregcc")]
    AnyReg = 13,
    #[case(keyword = "preserve_mostcc")]
    PreserveMost = 14,
    #[case(keyword = "preserve_allcc")]
    PreserveAll = 15,
    #[case(keyword = "swiftcc")]
    Swift = 16,
    #[case(keyword = "cxx_fast_tlscc")]
    CxxFastTls = 17,
    #[case(keyword = "tailcc")]
    Tail = 18,
    #[case(keyword = "cfguard_checkcc")]
    CfGuardCheck = 19,
    #[case(keyword = "swifttailcc")]
    SwiftTail = 20,
    #[case(keyword = "x86_stdcallcc")]
    X86StdCall = 64,
    #[case(keyword = "x86_fastcallcc")]
    X86FastCall = 65,
    #[case(keyword = "arm_apcscc")]
    ArmApcs = 66,
    #[case(keyword = "arm_aapcscc")]
    ArmAapcs = 67,
    #[case(keyword = "arm_aapcs_vfpcc")]
    ArmAapcsVfp = 68,
    #[case(keyword = "msp430_intrcc")]
    Msp430Intr = 69,
    #[case(keyword = "x86_thiscallcc")]
    X86ThisCall = 70,
    #[case(keyword = "ptx_kernelcc")]
    PtxKernel = 71,
    #[case(keyword = "ptx_devicecc")]
    PtxDevice = 72,
    #[case(keyword = "spir_funccc")]
    SpirFunc = 75,
    #[case(keyword = "spir_kernelcc")]
    SpirKernel = 76,
    #[case(keyword = "intel_ocl_bicc")]
    IntelOclBi = 77,
    #[case(keyword = "x86_64_sysvcc")]
    X64SysV = 78,
    #[case(keyword = "win64cc")]
    Win64 = 79,
    #[case(keyword = "x86_vectorcallcc")]
    X86VectorCall = 80,
    #[case(keyword = "hhvmcc")]
    Hhvm = 81,
    #[case(keyword = "hhvm_ccc")]
    HhvmC = 82,
    #[case(keyword = "x86_intrcc")]
    X86Intr = 83,
    #[case(keyword = "avr_intrcc")]
    AvrIntr = 84,
    #[case(keyword = "avr_builtincc")]
    AvrBuiltin = 86,
    #[case(keyword = "amdgpu_vscc")]
    AmdgpuVs = 87,
    #[case(keyword = "amdgpu_gscc")]
    AmdgpuGs = 88,
    #[case(keyword = "amdgpu_cscc")]
    AmdgpuCs = 90,
    #[case(keyword = "amdgpu_kernelcc")]
    AmdgpuKernel = 91,
    #[case(keyword = "x86_regcallcc")]
    X86RegCall = 92,
    #[case(keyword = "amdgpu_hscc")]
    AmdgpuHs = 93,
    #[case(keyword = "msp430_builtincc")]
    Msp430Builtin = 94,
    #[case(keyword = "amdgpu_lscc")]
    AmdgpuLs = 95,
    #[case(keyword = "amdgpu_escc")]
    AmdgpuEs = 96,
    #[case(keyword = "aarch64_vectorcallcc")]
    AArch64VectorCall = 97,
    #[case(keyword = "aarch64_sve_vectorcallcc")]
    AArch64SveVectorCall = 98,
    #[case(keyword = "wasm_emscripten_invokecc")]
    WasmEmscriptenInvoke = 99,
    #[case(keyword = "amdgpu_gfxcc")]
    AmdgpuGfx = 100,
    #[case(keyword = "m68k_intrcc")]
    M68kIntr = 101,
}

/// Whether a call reuses the frame of its caller.
#[attr_def(mnemonic = "tailcallkind")]
pub enum TailCallKind {
    /// Nothing is known.
    None,
    /// It may, as it does not touch the caller's stack.
    Tail,
    /// It must.
    #[case(keyword = "musttail")]
    MustTail,
    /// It must not.
    #[case(keyword = "notail")]
    NoTail,
}

/// Which functions keep a frame pointer.
#[attr_def(mnemonic = "framePointerKind")]
pub enum FramePointerKind {
    /// None has to.
    None,
    /// Those that call others.
    #[case(keyword = "non-leaf")]
    NonLeaf,
    /// All.
    All,
    /// None has to, but the register is not used for anything else.
    Reserved,
    /// Those that call others, and the rest may use the register.
    #[case(keyword = "non-leaf-no-reserve")]
    NonLeafNoReserve,
}

/// Where a function's frame can be unwound.
#[attr_def(mnemonic = "uwtableKind")]
pub enum UnwindTableKind {
    /// It has no table.
    None,
    /// At calls.
    Sync,
    /// At every instruction.
    Async,
}

/// What may be done to some memory.
#[attr_def(integer = i64)]
pub enum ModRef {
    /// Nothing.
    None,
    /// It may be read.
    Read,
    /// It may be written.
    Write,
    /// Both.
    #[case(keyword = "readwrite")]
    ReadWrite,
}

/// What a function may do to each kind of memory.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase")]
pub struct MemoryEffectsAttr<'c> {
    /// All that the other parameters do not cover.
    other: ModRef,
    /// What its pointer arguments lead to.
    arg_mem: ModRef,
    /// What the module cannot reach.
    inaccessible_mem: ModRef,
    /// `errno`.
    errno_mem: ModRef,
    /// The first kind of state that the target defines.
    target_mem0: ModRef,
    /// The second kind.
    target_mem1: ModRef,
}

/// The range of the factor in the size of scalable vectors.
#[attr_def(mnemonic = "vscale_range", format = "`<` struct(params) `>`", rename_all = "camelCase", context = min_range)]
pub struct VScaleRangeAttr<'c> {
    /// Its least value.
    min_range: IntegerAttr<'c>,
    /// Its greatest value, or 0 for any.
    max_range: IntegerAttr<'c>,
}

/// The type that an OpenCL kernel mostly computes in.
#[attr_def(format = "`<` struct(params) `>`", context = hint)]
pub struct VecTypeHintAttr<'c> {
    /// The type.
    hint: TypeAttr<'c>,
    /// Whether its integers are signed.
    #[field(default)]
    is_signed: bool,
}

/// Marks an argument of a kernel as memory that its workgroup shares.
#[attr_def(mnemonic = "mlir.workgroup_attribution", context = num_elements)]
pub struct WorkgroupAttributionAttr<'c> {
    /// How many elements it has.
    num_elements: IntegerAttr<'c>,
    /// The type of each.
    element_type: TypeAttr<'c>,
}

/// The values that an integer argument or result can have. The range may wrap around.
#[attr_def(format = "`<` custom<Range>($lower, $upper) `>`", verify, context = lower)]
pub struct ConstantRangeAttr<'c> {
    /// The first value.
    lower: IntegerAttr<'c>,
    /// The value after the last.
    upper: IntegerAttr<'c>,
}

impl Verify for ConstantRangeAttr<'_> {
    fn verify(self) -> Result {
        let (lower, upper) = (self.lower().ty(), self.upper().ty());
        ensure!(
            lower == upper && SignlessInteger::matches(lower),
            "the ends of a range are signless integers of one type, not `{lower}` and `{upper}`"
        );
        Ok(())
    }
}

fn parse_range<'c>(parser: &mut Parser<'_, 'c>) -> Result<(IntegerAttr<'c>, IntegerAttr<'c>)> {
    let width = parser.parse::<IntegerType>()?.width();
    let ty = IntegerType::get(parser.context(), width);
    let mut end = || {
        parser.expect(",")?;
        parser.ap_int(width).map(|value| IntegerAttr::from_ap_int(ty, &value))
    };
    Ok((end()?, end()?))
}

fn print_range<'c>(printer: &mut Printer<'_, 'c>, lower: IntegerAttr<'c>, upper: IntegerAttr<'c>) {
    printer.ty(lower.ty()).text(", ").signed_integer(&lower.value());
    printer.text(", ").signed_integer(&upper.value());
}
