//! The instructions, and the ops that stand for functions, globals and constants.

mod address;
mod aggregates;
mod arithmetic;
mod branches;
pub(super) mod call_syntax;
mod calls;
mod casts;
mod compare;
mod constants;
mod exceptions;
mod function;
mod globals;
mod memory;
mod module;
mod shapes;
mod symbols;

pub use address::*;
pub use aggregates::*;
pub use arithmetic::*;
pub use branches::*;
pub use calls::*;
pub use casts::*;
pub use compare::*;
pub use constants::*;
pub use exceptions::*;
pub use function::*;
pub use globals::*;
pub use memory::*;
pub use module::*;
pub use shapes::*;
pub use symbols::*;
