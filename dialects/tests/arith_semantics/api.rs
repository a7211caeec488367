//! What other dialects rely on: builders, matchers and speculation.

use dialekt::prelude::*;
use dialekt_dialects::arith::*;

fn with_builder(test: impl FnOnce(&mut Builder<'_, '_>)) {
    let ctx = Context::new();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse("").unwrap();
    let body = module.region(&ir, 0).entry(&ir).unwrap();
    test(&mut ir.builder(InsertPoint::End(body)));
    ir.verify(module).unwrap();
}

#[test]
fn built_constants_are_matched() {
    with_builder(|b| {
        let (byte, half) = (I8::build(b.context()), F16::build(b.context()));
        let wrapped = ConstantOp::int(b, byte, 200).result(b);
        let splat = ConstantOp::int(b, VectorType::get(&[4], byte), 7).result(b);
        let yes = ConstantOp::bool(b, true).result(b);
        let floats = ConstantOp::float(b, RankedTensorType::get(&[2], half), 2049.0).result(b);
        let carry = AddUIExtendedOp::build(b, splat, splat).overflow(b);
        let matched = [wrapped, splat, yes, floats, carry].map(|value| constant_i64(b, value));
        assert_eq!(matched, [Some(-56), Some(7), Some(-1), None, None]);
        assert_eq!(constant_float(b, floats).map(Float::to_f64), Some(2048.0));
        assert_eq!(carry.ty(b).to_string(), "vector<4xi1>");
    });
}

#[test]
fn a_division_is_speculated_only_by_a_safe_constant() {
    with_builder(|b| {
        let [zero, minus_one, two] = [0, -1, 2].map(|value| ConstantOp::index(b, value).result(b));
        let unknown = AddIOp::build(b, two, two).result(b);
        let cases = [
            (zero, false, false),
            (minus_one, true, false),
            (two, true, true),
            (unknown, false, false),
        ];
        for (divisor, unsigned, signed) in cases {
            assert_eq!(DivUIOp::build(b, unknown, divisor).is_speculatable(b), unsigned);
            assert_eq!(RemUIOp::build(b, unknown, divisor).is_speculatable(b), unsigned);
            assert_eq!(DivSIOp::build(b, unknown, divisor).is_speculatable(b), signed);
            assert_eq!(FloorDivSIOp::build(b, unknown, divisor).is_speculatable(b), signed);
        }
    });
}
