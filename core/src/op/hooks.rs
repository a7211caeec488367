//! The traits that the options of `#[op]` ask for.

use crate::__private::{Declares, DeclaresInfer, DeclaresVerify};
use crate::context::AttrHandle;
use crate::ir::{Builder, Ir, Op, Value};
use crate::{Attribute, Result, Type};
use smallvec::{SmallVec, smallvec};

/// The checks of an op declared with `verify`. The declared ones have passed, so the accessors
/// work. An error without a position gets the op's, and its name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `VerifyOp`",
    label = "`verify` asks for `impl VerifyOp`",
    note = "implement `VerifyOp` for it, or leave out the option"
)]
pub trait VerifyOp<'c>: Copy + DeclaresVerify {
    /// Runs before the ops inside are checked.
    fn verify(self, _ir: &Ir<'c>) -> Result {
        Ok(())
    }

    /// Runs after the ops inside have been checked.
    fn verify_regions(self, _ir: &Ir<'c>) -> Result {
        Ok(())
    }
}

/// The result types of an op declared with `infer`, for the builder, the parser and the verifier.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `InferTypes`",
    label = "`infer` asks for `impl InferTypes`",
    note = "implement `InferTypes` for it, or leave out the option"
)]
pub trait InferTypes<'c>: Copy + DeclaresInfer {
    /// The type of every result. The op has its operands and attributes, but maybe no results yet.
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>>;
}

/// Names an op's view of its constant operands. With `#[op(fold)]`, that of `AddOp` is `AddOpConstants`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op", note = "define it with `#[op]`")]
pub trait HasConstants<'c> {
    /// For each operand field, the constant values that are known.
    type Constants<'a>
    where
        'c: 'a;
}

/// The option `fold`, for [`Declares`].
pub enum FoldOption {}

/// Holds if the op has the option `fold`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared with `fold`",
    label = "this would never be called",
    note = "add `fold` to the options of its `#[op]`, in place of any `fold = function`"
)]
pub trait DeclaresFold {}

#[diagnostic::do_not_recommend]
impl<T: Declares<FoldOption>> DeclaresFold for T {}

/// The fold of an op declared with `fold`: a simplification that makes no new ops.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Fold`",
    label = "`fold` asks for `impl Fold`",
    note = "implement `Fold` for it, or leave out the option"
)]
pub trait Fold<'c>: HasConstants<'c> + Copy + DeclaresFold {
    /// What the op's results can be replaced by. It may change the op itself, and nothing else.
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>>;
}

/// What a fold has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded<'c> {
    /// The op has been changed, and stays.
    InPlace,
    /// A replacement for each result.
    Results(SmallVec<[FoldResult<'c>; 2]>),
}

/// The replacement of one result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldResult<'c> {
    /// A value that exists.
    Value(Value),
    /// A constant, for which the dialect makes an op.
    Constant(Attribute<'c>),
}

impl From<Value> for FoldResult<'_> {
    #[inline]
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl<'c, A: AttrHandle<'c>> From<A> for FoldResult<'c> {
    #[inline]
    fn from(constant: A) -> Self {
        Self::Constant(constant.as_attr())
    }
}

/// The replacement of an op's one result: a value or an attribute.
impl<'c, T: Into<FoldResult<'c>>> From<T> for Folded<'c> {
    #[inline]
    fn from(result: T) -> Self {
        Self::Results(smallvec![result.into()])
    }
}

impl<'c, T: Into<FoldResult<'c>>> FromIterator<T> for Folded<'c> {
    fn from_iter<I: IntoIterator<Item = T>>(results: I) -> Self {
        Self::Results(results.into_iter().map(Into::into).collect())
    }
}

/// Makes the op for a folded constant of the given type, if the dialect has one.
pub type Materializer =
    dyn for<'c> Fn(&mut Builder<'_, 'c>, Attribute<'c>, Type<'c>) -> Option<Op> + Send + Sync;
