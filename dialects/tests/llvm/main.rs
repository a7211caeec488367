//! The `llvm` dialect through its Rust API: building each op, and asking for layouts.
#![cfg(feature = "llvm")]

mod export;
mod instructions;
mod intrinsics;
mod layout;

use dialekt::prelude::*;
use dialekt_dialects::llvm::*;
use std::collections::HashSet;

fn context() -> Context {
    let ctx = Context::new();
    ctx.load::<Llvm>();
    ctx
}

fn ty<'c>(b: &Builder<'_, 'c>, text: &str) -> Type<'c> {
    Type::parse(b.context(), text).unwrap()
}

/// Some value of each of these types.
fn values<const N: usize>(b: &mut Builder<'_, '_>, types: [&str; N]) -> [Value; N] {
    types.map(|text| PoisonOp::build(b, ty(b, text)).result(b))
}

/// Adds a function without arguments or results, and returns from it after `fill`.
fn function<'c>(
    b: &mut Builder<'_, 'c>,
    name: &str,
    fill: impl FnOnce(&mut Builder<'_, 'c>),
) -> FuncOp<'c> {
    FuncOp::named(b, name, ty(b, "!llvm.func<void ()>").cast()).build_body(b, |b, _| {
        fill(b);
        ReturnOp::build(b);
    })
}

#[test]
fn every_op_can_be_built_printed_and_read_back() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ModuleOp::new(ir);
    let b = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
    instructions::build_all(b);
    intrinsics::build_all(b);
    ir.verify(module).unwrap();

    let built: HashSet<_> = module.descendants(ir).map(|op| op.name(ir).as_str()).collect();
    for def in ctx.load::<Llvm>().ops() {
        let name = OpName::of_def(&ctx, def);
        assert!(built.contains(name.as_str()), "'{name}' has not been built");
    }

    let (text, fresh) = (module.display(ir).to_string(), context());
    let other = &mut Ir::new(&fresh);
    let read = other.parse(text.as_str()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(read.display(other).to_string(), text);
}

#[test]
fn a_front_end_in_a_loop_gets_its_slots_and_symbols_outside() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ModuleOp::new(ir);
    function(&mut ir.builder(InsertPoint::End(module.body_block(ir))), "main", |b| {
        let body = b.current_block().unwrap().region(b).unwrap();
        let (again, after) = (b.append_block(body, &[]), b.append_block(body, &[]));
        BrOp::build(b, again, &[]);
        b.set_point(InsertPoint::End(again));

        let pair = ty(b, "!llvm.struct<(i8, i1)>").cast::<StructType>();
        let slot = AllocaOp::slot(b, pair).result(b);
        let flag = GepOp::field(b, slot, pair, 1).result(b);
        let printf = FuncOp::named(b, "printf", ty(b, "!llvm.func<i32 (ptr, ...)>").cast());
        let text = GlobalOp::c_string(b, "text", "%p\n");
        let text = AddressOfOp::of(b, text).result(b);
        CallOp::of(b, printf, &[text, flag]);

        let goes_on = LoadOp::build(b, flag, ty(b, "i1")).result(b);
        CondBrOp::build(b, goes_on, again, &[], after, &[]);
        b.set_point(InsertPoint::End(after));
    });
    ir.verify(module).unwrap();
    let expected = r#"module {
  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.mlir.global private unnamed_addr constant @text("%p\0A\00") {addr_space = 0 : i32}
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x !llvm.struct<(i8, i1)> : (i32) -> !llvm.ptr
    llvm.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    %2 = llvm.getelementptr inbounds|nuw %1[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i1)>
    %3 = llvm.mlir.addressof @text : !llvm.ptr
    %4 = llvm.call @printf(%3, %2) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> i32
    %5 = llvm.load %2 : !llvm.ptr -> i1
    llvm.cond_br %5, ^bb1, ^bb2
  ^bb2:  // pred: ^bb1
    llvm.return
  }
}
"#;
    assert_eq!(module.display(ir).to_string(), expected);
}
