//! The steps of a coroutine, which LLVM splits into several functions.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Coroutines {
        ops: [
            CoroIdOp, CoroBeginOp, CoroSizeOp, CoroAlignOp, CoroSaveOp, CoroSuspendOp, CoroEndOp,
            CoroFreeOp, CoroResumeOp, CoroPromiseOp,
        ],
    }
}

/// A step that gives a value.
#[op_shape(
    prefix = "intr.coro.",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
pub struct Coroutine<'c> {
    /// The result.
    result: Output<LlvmType>,
}

/// Gives the token that stands for a coroutine.
#[op(shape = Coroutine, mnemonic = "id")]
pub struct CoroIdOp<'c> {
    /// The alignment of its memory, or 0 for the default.
    align: Operand<I32>,
    /// The slot of its promise, or null.
    promise: Operand<Pointer>,
    /// Null, for LLVM to fill in.
    coroutine: Operand<Pointer>,
    /// Null, for LLVM to fill in.
    functions: Operand<Pointer>,
}

/// Sets up the frame, and gives the handle.
#[op(shape = Coroutine, mnemonic = "begin")]
pub struct CoroBeginOp<'c> {
    /// What the [`CoroIdOp`] gave.
    id: Operand<TokenType<'c>>,
    /// The memory for the frame.
    memory: Operand<Pointer>,
}

/// The size of the frame.
#[op(shape = Coroutine, mnemonic = "size", format = "attr-dict `:` type($result)")]
pub struct CoroSizeOp<'c>;

/// The alignment of the frame.
#[op(shape = Coroutine, mnemonic = "align", format = "attr-dict `:` type($result)")]
pub struct CoroAlignOp<'c>;

/// Makes the coroutine ready to be resumed, and gives a token for a [`CoroSuspendOp`].
#[op(shape = Coroutine, mnemonic = "save")]
pub struct CoroSaveOp<'c> {
    /// The coroutine.
    handle: Operand<Pointer>,
}

/// Suspends. It gives -1 then, 0 when it is resumed and 1 when it is destroyed.
#[op(
    shape = Coroutine,
    mnemonic = "suspend",
    format = "$save `,` $is_final attr-dict `:` type($result)"
)]
pub struct CoroSuspendOp<'c> {
    /// What the [`CoroSaveOp`] gave.
    save: Operand<TokenType<'c>>,
    /// Whether it cannot be resumed again.
    is_final: Operand<I1>,
}

/// Marks where control goes back to the caller or resumer.
#[op(shape = Coroutine, mnemonic = "end")]
pub struct CoroEndOp<'c> {
    /// The coroutine.
    handle: Operand<Pointer>,
    /// Whether an exception is on its way.
    is_unwinding: Operand<I1>,
    /// Stands for the values that it returns.
    returned: Operand<TokenType<'c>>,
}

/// Gives the memory of the frame that has to be freed, or null.
#[op(shape = Coroutine, mnemonic = "free")]
pub struct CoroFreeOp<'c> {
    /// What the [`CoroIdOp`] gave.
    id: Operand<TokenType<'c>>,
    /// The coroutine.
    handle: Operand<Pointer>,
}

/// Goes on with a suspended coroutine.
#[op(mnemonic = "intr.coro.resume", format = "$handle attr-dict `:` type($handle)")]
pub struct CoroResumeOp<'c> {
    /// The coroutine.
    handle: Operand<Pointer>,
}

/// Gives the promise of a coroutine, or the coroutine of a promise.
#[op(
    mnemonic = "intr.coro.promise",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
pub struct CoroPromiseOp<'c> {
    /// The one that is known.
    handle: Operand<Pointer>,
    /// The alignment of the promise.
    align: Operand<I32>,
    /// Whether that is the promise.
    from_promise: Operand<I1>,
    /// The other.
    result: Output<Pointer>,
}
