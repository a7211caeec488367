//! Each `!gauss.int` becomes two `i64`s.

use crate::dialect::{AddOp, Gauss, IntType, MakeOp, MulOp, PartsOp};
use dialekt::prelude::*;
use dialekt_dialects::arith::{AddIOp, Arith, MulIOp, SubIOp};
use dialekt_dialects::cf::Cf;
use dialekt_dialects::func::Func;
use dialekt_dialects::to_llvm::LowerToLlvm;

/// Makes the conversion a part of `--convert-to-llvm`, and so of `--run`.
impl<'c> LowerToLlvm<'c> for Gauss {
    fn to_ready_made(self, ctx: &'c Context) -> Option<Conversion<'c>> {
        Some(conversion(ctx))
    }
}

/// The conversion as a pass of its own.
pub fn lower(ir: &mut Ir<'_>, root: Op) -> Result {
    let mut conversion = conversion(ir.context());
    conversion.legal_dialect::<Arith>().legal_dialect::<Func>().legal_dialect::<Cf>();
    conversion.convert_signatures().apply_full(ir, root)
}

fn conversion(ctx: &Context) -> Conversion<'_> {
    let part = I64::build(ctx);
    let mut types = TypeConverter::new();
    types.add_many(move |_: IntType, _| Some(vec![part, part]));

    let mut conversion = Conversion::new(types);
    conversion.illegal_dialect::<Gauss>();
    conversion.pattern(|op: MakeOp, rewriter| forward(*op, rewriter));
    conversion.pattern(|op: PartsOp, rewriter| forward(*op, rewriter));
    conversion.pattern(|op: AddOp, rewriter| {
        let [a, b, c, d] = rewriter.converted_operands(op).try_into().ok()?;
        let re = AddIOp::build(rewriter, a, c).result(rewriter);
        let im = AddIOp::build(rewriter, b, d).result(rewriter);
        rewriter.replace_op(op, &[re, im]);
        Some(())
    });
    conversion.pattern(|op: MulOp, rewriter| {
        let [a, b, c, d] = rewriter.converted_operands(op).try_into().ok()?;
        let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)]
            .map(|(x, y)| MulIOp::build(rewriter, x, y).result(rewriter));
        let re = SubIOp::build(rewriter, ac, bd).result(rewriter);
        let im = AddIOp::build(rewriter, ad, bc).result(rewriter);
        rewriter.replace_op(op, &[re, im]);
        Some(())
    });
    conversion
}

/// Once a number is its two parts, there is nothing to put together or take apart.
fn forward(op: Op, rewriter: &mut ConversionRewriter<'_, '_>) -> Option<()> {
    let parts = rewriter.converted_operands(op);
    rewriter.replace_op(op, &parts);
    Some(())
}
