//! Traits that say what an op is inside, and what its regions end with.

use super::{OpTrait, SingleBlock, TraitDef};
use crate::ir::{Ir, Op, OpCast};
use crate::op::{OpKind, OpName};
use crate::{Context, Result, bail};
use std::marker::PhantomData;

/// A kind of op, a shape, an interface's handle, a [`WithTrait`], or a tuple of them of which any
/// will do.
pub trait OpSet: 'static {
    /// Whether the op is one of them, or is unregistered and could be.
    fn contains(ir: &Ir<'_>, op: Op) -> bool;

    /// Their names, or words for them.
    fn describe(ctx: &Context) -> Vec<String>;
}

impl<T: OpKind + 'static> OpSet for T {
    fn contains(ir: &Ir<'_>, op: Op) -> bool {
        T::cast_op(ir, op).is_some()
    }

    fn describe(ctx: &Context) -> Vec<String> {
        vec![OpName::of::<T>(ctx).to_string()]
    }
}

/// The ops that have the trait `T`, for [`HasParent`].
pub struct WithTrait<T>(PhantomData<T>);

impl<T: OpTrait> OpSet for WithTrait<T> {
    fn contains(ir: &Ir<'_>, op: Op) -> bool {
        op.name(ir).might_have_trait::<T>()
    }

    fn describe(_: &Context) -> Vec<String> {
        let path = std::any::type_name::<T>().split('<').next().unwrap_or_default();
        vec![format!("an op with the trait `{}`", path.rsplit("::").next().unwrap_or(path))]
    }
}

macro_rules! op_sets {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: OpSet, $($rest: OpSet),+> OpSet for ($first, $($rest),+) {
            fn contains(ir: &Ir<'_>, op: Op) -> bool {
                $first::contains(ir, op) $(|| $rest::contains(ir, op))+
            }

            fn describe(ctx: &Context) -> Vec<String> {
                [$first::describe(ctx), $($rest::describe(ctx)),+].concat()
            }
        }
        op_sets!($($rest)+);
    };
}

op_sets!(A B C D E F G H);

/// The op is directly inside one of the [`OpSet`] `P`.
pub struct HasParent<P>(PhantomData<P>);

impl<P: OpSet> OpTrait for HasParent<P> {
    const NAMES_PARENT: bool = true;

    fn verify(ir: &Ir<'_>, op: Op) -> Result {
        if op.parent(ir).is_some_and(|parent| P::contains(ir, parent)) {
            return Ok(());
        }
        let parents = P::describe(ir.context());
        let are_names = !parents.iter().any(|parent| parent.contains(' '));
        match &parents[..] {
            _ if !are_names => bail!("expects parent op to be {}", parents.join(" or ")),
            [only] => bail!("expects parent op '{only}'"),
            _ => bail!("expects parent op to be one of '{}'", parents.join(", ")),
        }
    }
}

/// Each of the op's regions has one block at most, which ends in a `T`. Formats leave out one that
/// has no operands or attributes; the parser and the builder put it in.
pub struct ImplicitTerminator<T>(PhantomData<T>);

impl<T: OpKind + 'static> OpTrait for ImplicitTerminator<T> {
    const IMPLIES: &'static [TraitDef] = &[TraitDef::of::<SingleBlock>()];
    const IMPLICIT_TERMINATOR: Option<fn(&Context) -> OpName<'_>> =
        Some(|ctx| OpName::of::<T>(ctx));

    fn verify(ir: &Ir<'_>, op: Op) -> Result {
        let name = OpName::of::<T>(ir.context());
        for block in op.regions(ir).iter().filter_map(|region| region.entry(ir)) {
            match block.last_op(ir).map(|last| last.name(ir)) {
                Some(last) if last == name => {}
                Some(last) => bail!("expects regions to end with '{name}', found '{last}'"),
                None => bail!("expects a non-empty block, which ends with '{name}'"),
            }
        }
        Ok(())
    }
}
