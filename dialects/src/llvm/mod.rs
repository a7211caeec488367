//! LLVM IR as a dialect: its types, instructions, intrinsics and metadata.
//!
//! The instructions are here, and the intrinsics in [`intr`]. The manual's page `llvm.md` shows how
//! a front end builds them.
//!
//! | type | text |
//! |---|---|
//! | [`PointerType`] | `!llvm.ptr`, `!llvm.ptr<3>` |
//! | [`ArrayType`] | `!llvm.array<4 x i32>` |
//! | [`FuncType`] | `!llvm.func<void (ptr, ...)>` |
//! | [`StructType`] | `!llvm.struct<(i8, f32)>`, `!llvm.struct<"node", packed (i8, ptr)>` |
//! | [`TargetExtType`] | `!llvm.target<"image", f32, 2>` |
//! | keyword types | `!llvm.void`, `token`, `label`, `metadata`, `x86_amx`, `ppc_fp128` |
//!
//! `!llvm.ppc_fp128` is not a builtin float type here, so it has no constants and no complex form.

mod attributes;
mod compatible;
mod constraints;
mod inline;
pub mod intr;
mod layout;
mod layout_string;
mod ops;
mod parameters;
mod slots;
mod structs;
mod syntax;
mod types;

pub use attributes::*;
pub use compatible::is_compatible;
pub use constraints::*;
pub use layout_string::DATA_LAYOUT;
pub use ops::*;
pub use structs::{StructBody, StructType};
pub use types::*;

use dialekt::data_layout::DescribesTarget;
use dialekt::prelude::*;
use dialekt::text::AliasNames;

dialect! {
    /// LLVM IR: its types, instructions, intrinsics and metadata.
    pub Llvm("llvm") {
        types: [
            PointerType, ArrayType, StructType, FuncType, VoidType, TokenType, LabelType,
            MetadataType, X86AmxType, PpcFp128Type, TargetExtType,
        ],
        ops: [FuncOp, GepOp],
        groups: [
            Attributes, Aggregates, Arithmetic, Branches, Calls, Casts, Comparisons, Constants,
            Exceptions, Globals, Memory, Module, Symbols,
            intr::ConstrainedIntrinsics, intr::Coroutines, intr::FloatIntrinsics, intr::Hints,
            intr::IntegerIntrinsics, intr::MaskedIntrinsics, intr::MemoryIntrinsics,
            intr::PredicatedIntrinsics, intr::VectorIntrinsics,
        ],
        interfaces: [AliasNames, DescribesTarget, Inliner, VerifyAttributes],
        depends_on: [crate::dlti::Dlti],
        materialize: ops::materialize,
        on_load: slots::attach,
        unknown_ops: allowed,
        syntax: pure,
    }
}

/// Inside one of the dialect's types, another needs no `!llvm.`.
fn parse_nested<'c>(parser: &mut Parser<'_, 'c>) -> Result<Type<'c>> {
    parser.type_in::<Llvm>()
}

fn print_nested<'c>(printer: &mut Printer<'_, 'c>, ty: Type<'c>) {
    // MLIR reads any of them without the prefix, but writes it for these.
    let keeps_prefix = ty.isa::<PpcFp128Type>() || !is_compatible(ty);
    if keeps_prefix {
        printer.ty(ty)
    } else {
        printer.type_in::<Llvm>(ty)
    };
}

/// Checks a part of an array or a struct.
fn verify_element(ty: Type<'_>, container: &str) -> Result {
    let is_storable = !(ty.isa::<VoidType>()
        || ty.isa::<TokenType>()
        || ty.isa::<LabelType>()
        || ty.isa::<MetadataType>()
        || ty.isa::<FuncType>());
    ensure!(is_storable, "`{ty}` cannot be an element of {container}");
    Ok(())
}
