//! Each op can be built from Rust, printed and read back.

use dialekt::context::Dialect;
use dialekt::prelude::*;
use dialekt_dialects::arith::{self, FastMathFlags};
use dialekt_dialects::{index, math};
use std::collections::BTreeSet;

/// `build` must make every op of the dialect.
fn check<D: Dialect>(build: impl FnOnce(&mut Builder<'_, '_>) -> Vec<Op>) {
    let ctx = crate::context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse("").unwrap();
    let ops = build(&mut ir.builder(InsertPoint::End(module.body_block(ir))));
    ir.verify(module).unwrap();
    let built: BTreeSet<_> = ops.iter().map(|op| op.name(ir).def().unwrap().mnemonic).collect();
    assert_eq!(built, ctx.load::<D>().ops().iter().map(|def| def.mnemonic).collect());

    let text = module.display(ir).to_string();
    let again = ir.parse(&*text).unwrap();
    assert_eq!(again.display(ir).to_string(), text);
    for (old, new) in module.descendants(ir).zip(again.descendants(ir)) {
        assert_eq!((old.name(ir), old.properties(ir)), (new.name(ir), new.properties(ir)));
        assert!(old.results(ir).types().eq(new.results(ir).types()));
    }
}

#[test]
fn every_index_op_is_built_and_read_back() {
    use index::*;
    check::<index::Index>(|b| {
        let (x, y, byte) = (ConstantOp::build(b, -5), SizeOfOp::build(b), I8::build(b.context()));
        vec![
            *x,
            *y,
            *BoolConstantOp::build(b, true),
            *CmpOp::build(b, CmpPredicate::Uge, x, y),
            *CastSOp::build(b, x, byte),
            *CastUOp::build(b, x, byte),
            *AddOp::build(b, x, y),
            *MulOp::build(b, x, y),
            *MaxSOp::build(b, x, y),
            *MaxUOp::build(b, x, y),
            *MinSOp::build(b, x, y),
            *MinUOp::build(b, x, y),
            *AndOp::build(b, x, y),
            *OrOp::build(b, x, y),
            *XOrOp::build(b, x, y),
            *SubOp::build(b, x, y),
            *DivSOp::build(b, x, y),
            *DivUOp::build(b, x, y),
            *CeilDivSOp::build(b, x, y),
            *CeilDivUOp::build(b, x, y),
            *FloorDivSOp::build(b, x, y),
            *RemSOp::build(b, x, y),
            *RemUOp::build(b, x, y),
            *ShlOp::build(b, x, y),
            *ShrSOp::build(b, x, y),
            *ShrUOp::build(b, x, y),
        ]
    });
}

#[test]
fn every_math_op_is_built_and_read_back() {
    use math::*;
    check::<Math>(|b| {
        let ctx = b.context();
        let x = arith::ConstantOp::float(b, VectorType::get(&[2], F32::build(ctx)), 0.5);
        let n = arith::ConstantOp::int(b, VectorType::get(&[2], I16::build(ctx)), 3);
        vec![
            *FmaOp::builder(x, x, x).fastmath(FastMathFlags::CONTRACT).build(b),
            *IsNaNOp::builder(x).fastmath(FastMathFlags::NINF).build(b),
            *ClampFOp::build(b, x, x, x),
            *FPowIOp::build(b, x, n),
            *SincosOp::build(b, x),
            *AbsIOp::build(b, n),
            *CountLeadingZerosOp::build(b, n),
            *CountTrailingZerosOp::build(b, n),
            *CtPopOp::build(b, n),
            *IPowIOp::build(b, n, n),
            *CopySignOp::build(b, x, x),
            *PowFOp::build(b, x, x),
            *Atan2Op::build(b, x, x),
            *IsFiniteOp::build(b, x),
            *IsInfOp::build(b, x),
            *IsNaNOp::build(b, x),
            *IsNormalOp::build(b, x),
            *AbsFOp::build(b, x),
            *CeilOp::build(b, x),
            *FloorOp::build(b, x),
            *TruncOp::build(b, x),
            *RoundOp::build(b, x),
            *RoundEvenOp::build(b, x),
            *SqrtOp::build(b, x),
            *RsqrtOp::build(b, x),
            *CbrtOp::build(b, x),
            *ExpOp::build(b, x),
            *Exp2Op::build(b, x),
            *ExpM1Op::build(b, x),
            *LogOp::build(b, x),
            *Log2Op::build(b, x),
            *Log10Op::build(b, x),
            *Log1pOp::build(b, x),
            *SinOp::build(b, x),
            *CosOp::build(b, x),
            *TanOp::build(b, x),
            *AsinOp::build(b, x),
            *AcosOp::build(b, x),
            *AtanOp::build(b, x),
            *SinhOp::build(b, x),
            *CoshOp::build(b, x),
            *TanhOp::build(b, x),
            *AsinhOp::build(b, x),
            *AcoshOp::build(b, x),
            *AtanhOp::build(b, x),
            *ErfOp::build(b, x),
            *ErfcOp::build(b, x),
        ]
    });
}
