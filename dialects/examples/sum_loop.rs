//! Builds a function with a loop through the typed builders, and prints it. It adds up the squares
//! of the odd numbers below 100, which gives 166650:
//!
//! ```sh
//! cargo run --example sum_loop | mlir-opt --convert-scf-to-cf --convert-to-llvm \
//!     | mlir-runner --entry-point-result=i64
//! ```

use dialekt::prelude::*;
use dialekt_dialects::arith::{AddIOp, AndIOp, CmpIOp, CmpIPredicate, ConstantOp, MulIOp};
use dialekt_dialects::func::{FuncOp, ReturnOp};
use dialekt_dialects::scf::{ForOp, IfOp};

fn main() -> Result {
    let ctx = Context::new();
    let mut ir = Ir::new(&ctx);
    let i64 = IntegerType::get(&ctx, 64);

    let b = &mut ir.builder(InsertPoint::Detached);
    let main = FuncOp::named(b, "main", &[], &[i64.into()]).build_body(b, |b, _| {
        let [zero, one, end] = [0, 1, 100].map(|n| ConstantOp::int(b, i64, n).result(b));
        let total = ForOp::with_body(b, zero, end, one, &[zero], |b, i, sums| {
            let low_bit = AndIOp::build(b, i, one).result(b);
            let is_odd = CmpIOp::build(b, CmpIPredicate::Eq, low_bit, one).result(b);
            let add_square = |b: &mut Builder<'_, '_>| {
                let square = MulIOp::build(b, i, i).result(b);
                vec![AddIOp::build(b, sums[0], square).result(b)]
            };
            IfOp::with_branches(b, is_odd, add_square, |_| sums.to_vec()).outputs(b).to_vec()
        });
        ReturnOp::build(b, &total.outputs(b).to_vec());
    });

    ir.verify(main)?;
    print!("{}", main.display(&ir));
    Ok(())
}
