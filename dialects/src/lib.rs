//! Ready-made MLIR dialects for [`dialekt`], each behind the cargo feature of its name.
//!
//! They use only the public API, so they also serve as examples.

#[cfg(feature = "arith")]
pub mod arith;
#[cfg(feature = "arm_sve")]
pub mod arm_sve;
#[cfg(any(feature = "irdl", feature = "pdl"))]
mod bindings;
#[cfg(feature = "cf")]
pub mod cf;
#[cfg(feature = "dlti")]
pub mod dlti;
#[cfg(feature = "func")]
pub mod func;
#[cfg(feature = "index")]
pub mod index;
#[cfg(feature = "irdl")]
pub mod irdl;
#[cfg(feature = "llvm")]
pub mod llvm;
#[cfg(feature = "llvm")]
pub mod llvm_ir;
#[cfg(feature = "math")]
pub mod math;
#[cfg(feature = "memref")]
pub mod memref;
#[cfg(feature = "native")]
pub mod native;
#[cfg(feature = "pdl")]
pub mod pdl;
#[cfg(feature = "scf")]
pub mod scf;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(feature = "to-llvm")]
pub mod to_llvm;
#[cfg(feature = "ub")]
pub mod ub;
#[cfg(feature = "vector")]
pub mod vector;

/// Loads every dialect whose feature is on, so that the parser knows their names.
#[allow(unused_variables)]
pub fn load_all(ctx: &dialekt::Context) {
    #[cfg(feature = "arm_sve")]
    ctx.load::<arm_sve::ArmSve>();
    #[cfg(feature = "func")]
    ctx.load::<func::Func>();
    #[cfg(feature = "arith")]
    ctx.load::<arith::Arith>();
    #[cfg(feature = "irdl")]
    ctx.load::<irdl::Irdl>();
    #[cfg(feature = "llvm")]
    ctx.load::<llvm::Llvm>();
    #[cfg(feature = "pdl")]
    ctx.load::<pdl::Pdl>();
    #[cfg(feature = "spirv")]
    ctx.load::<spirv::Spirv>();
    #[cfg(feature = "ub")]
    ctx.load::<ub::Ub>();
    #[cfg(feature = "cf")]
    ctx.load::<cf::Cf>();
    #[cfg(feature = "scf")]
    ctx.load::<scf::Scf>();
    #[cfg(feature = "dlti")]
    ctx.load::<dlti::Dlti>();
    #[cfg(feature = "index")]
    ctx.load::<index::Index>();
    #[cfg(feature = "math")]
    ctx.load::<math::Math>();
    #[cfg(feature = "memref")]
    ctx.load::<memref::MemRef>();
    #[cfg(feature = "vector")]
    ctx.load::<vector::Vector>();
}

/// `dialekt-opt`: every dialect and pass whose feature is on. Add your own to it.
#[cfg(feature = "opt")]
pub fn tool() -> dialekt::opt::Opt {
    let tool = dialekt::opt::Opt::new("dialekt-opt").setup(load_all);
    #[cfg(feature = "scf")]
    let tool = tool.pass(scf::ConvertToCf);
    #[cfg(feature = "pdl")]
    let tool = tool.pass(pdl::ApplyPdl::default());
    #[cfg(feature = "to-llvm")]
    let tool = to_llvm::add_to(tool);
    #[cfg(feature = "llvm")]
    let tool = llvm_ir::add_to(tool);
    #[cfg(feature = "native")]
    let tool = native::add_to(tool);
    #[cfg(not(feature = "native"))]
    let tool = tool.action(without_native("run")).action(without_native("emit-object"));
    #[cfg(feature = "irdl")]
    let tool = tool.file_flag(
        "irdl-file",
        "Load the dialects that an IRDL file describes",
        |ctx, file| irdl::load(ctx, file).map(drop),
    );
    tool
}

/// Stands in for a flag of the feature `native`, and says how to get it.
#[cfg(all(feature = "opt", not(feature = "native")))]
fn without_native(flag: &'static str) -> dialekt::opt::Action {
    let help = "Needs the cargo feature `native`";
    let action = dialekt::opt::Action::new(flag, help, move |_| {
        dialekt::bail!("`--{flag}` needs Cranelift: build the tool with `--features native`")
    });
    let options = ["e", "entry-point-result", "shared-libs"].into_iter().filter(|_| flag == "run");
    options.fold(action, |action, name| action.option(name, "VALUE", help))
}
