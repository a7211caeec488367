//! The attributes that ops of several kinds have.

use crate::llvm::{AccessGroupAttr, AliasScopeAttr, TbaaTagAttr};
use dialekt::prelude::*;

/// An op that accesses memory, with what is known of the accesses that it cannot overlap.
#[op_shape]
pub struct Aliasing<'c> {
    /// The groups that a loop can declare it independent through.
    access_groups: Option<&'c [AccessGroupAttr<'c>]>,
    /// The scopes that it is in.
    alias_scopes: Option<&'c [AliasScopeAttr<'c>]>,
    /// The scopes whose accesses it does not overlap.
    noalias_scopes: Option<&'c [AliasScopeAttr<'c>]>,
    /// The types through which it accesses memory.
    tbaa: Option<&'c [TbaaTagAttr<'c>]>,
}

/// A function or a call, whose arguments and result have attributes such as `llvm.noundef`.
#[op_shape]
pub struct WithParameterAttrs<'c> {
    /// A dictionary for each argument.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    arg_attrs: Option<ArrayAttr<'c>>,
    /// A dictionary for the result.
    #[field(constraint = ArrayOf<DictionaryAttr<'c>>)]
    res_attrs: Option<ArrayAttr<'c>>,
}
