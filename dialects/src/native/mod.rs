//! Native code, through Cranelift.

#[cfg(feature = "opt")]
pub(crate) fn add_to(tool: dialekt::opt::Opt) -> dialekt::opt::Opt {
    tool
}
