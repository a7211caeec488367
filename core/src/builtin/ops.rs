//! The builtin ops.

use super::{Location, StringAttr};
use crate::ir::{Block, InsertPoint, Ir, Region};
use crate::op::traits::*;
use crate::op::{Fold, Folded, Operand, Output, VerifyOp};
use crate::{Result, ensure, op};

/// A container of ops, and the top of a file.
#[op(
    format = "($sym_name^)? attr-dict-with-keyword $body",
    default_dialect = "builtin",
    traits(
        IsolatedFromAbove,
        NoRegionArguments,
        HasSymbolTable,
        Symbol,
        GraphRegions,
        NoTerminator
    ),
    verify
)]
pub struct ModuleOp<'c> {
    /// Its name, if it has one.
    sym_name: Option<StringAttr<'c>>,
    /// `public`, which is the default, `private` or `nested`.
    sym_visibility: Option<StringAttr<'c>>,
    /// The region with its one block.
    #[field(blocks = 1)]
    body: Region,
}

impl<'c> ModuleOp<'c> {
    /// An empty module, with its block, that is in no other op.
    pub fn new(ir: &mut Ir<'c>) -> Self {
        Self::located(ir, Location::unknown(ir.context()))
    }

    pub(crate) fn located(ir: &mut Ir<'c>, location: Location<'c>) -> Self {
        let mut builder = ir.builder(InsertPoint::Detached);
        Self::build(builder.use_location(location)).build_body(&mut builder, |_, _| {})
    }

    /// For the module that a file's ops were read into: the module that is all it holds, which
    /// then takes its place, or else itself.
    pub(crate) fn or_only_module(self, ir: &mut Ir<'c>) -> Self {
        let only = self.body_block(ir).first_op(ir).filter(|op| op.next(ir).is_none());
        let Some(written) = only.and_then(|op| op.dyn_cast::<Self>(ir)) else { return self };
        ir.move_op(written, InsertPoint::Detached);
        ir.erase(self);
        written
    }

    /// The block that holds its ops.
    pub fn body_block(self, ir: &Ir<'c>) -> Block {
        self.body(ir).entry(ir).expect("a module has a block")
    }
}

impl<'c> VerifyOp<'c> for ModuleOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        for attr in self.discardable_attrs(ir) {
            ensure!(
                attr.name.bytes().contains(&b'.'),
                "has the attribute {}, but names here need a dialect prefix",
                attr.name
            );
        }
        Ok(())
    }
}

/// Stands for a conversion between types that has yet to be carried out.
#[op(
    format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    traits(Pure, CastLike),
    verify,
    fold
)]
pub struct UnrealizedConversionCastOp<'c> {
    /// The values before.
    inputs: Vec<Operand>,
    /// The values after.
    outputs: Vec<Output>,
}

impl<'c> VerifyOp<'c> for UnrealizedConversionCastOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(!self.outputs(ir).is_empty(), "must have at least one result");
        Ok(())
    }
}

/// A cast that undoes another gives that one's inputs.
impl<'c> Fold<'c> for UnrealizedConversionCastOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> {
        let inner = self.inputs(ir).next()?.defined_by::<Self>(ir)?;
        let undoes = inner.outputs(ir).eq(self.inputs(ir))
            && inner.inputs(ir).types().eq(self.outputs(ir).types());
        undoes.then(|| inner.inputs(ir).collect())
    }
}
