//! Native code, through Cranelift.
//!
//! [`Jit`] compiles a module into this process, and [`emit_object`] compiles it for the system's
//! linker. Both start from the [`llvm`](crate::llvm) dialect, and lower the module if it holds
//! others. The manual's page `native.md` has examples.

mod constants;
mod function;
#[allow(unsafe_code)]
mod jit;
mod link;
mod object;
mod program;
mod shapes;
mod signature;
mod symbols;
#[cfg(feature = "opt")]
mod tool;
mod x86_64;

#[cfg(feature = "opt")]
pub use jit::allow_run;
pub use jit::{Compiled, Function, Jit};
pub use object::emit_object;
pub use signature::{HostFunction, NativeResult, NativeValue, Signature};
#[cfg(feature = "opt")]
pub(crate) use tool::add_to;
/// All that depends on the processor and the operating system.
use x86_64 as target;

/// Where the code goes.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    ThisProcess,
    ObjectFile,
}
