//! Writing the `llvm` dialect as LLVM IR.

#[cfg(feature = "opt")]
pub(crate) fn add_to(tool: dialekt::opt::Opt) -> dialekt::opt::Opt {
    tool
}
