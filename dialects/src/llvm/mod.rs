//! The types of LLVM IR.
//!
//! This is a part of MLIR's `llvm` dialect: all of its types, and none of its ops or attributes.
//! Where unregistered dialects are allowed, those pass through in generic form, unchecked.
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

mod compatible;
mod structs;
mod types;

pub use compatible::is_compatible;
pub use structs::{StructBody, StructType};
pub use types::*;

use dialekt::prelude::*;

dialect! {
    /// The types of LLVM IR.
    pub Llvm("llvm") {
        types: [
            VoidType, TokenType, LabelType, MetadataType, X86AmxType, PpcFp128Type,
            PointerType, ArrayType, FuncType, TargetExtType, StructType,
        ],
        unknown_ops: unregistered,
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
