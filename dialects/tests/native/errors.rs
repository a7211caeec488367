//! What cannot be compiled is an error at its place.

use crate::with_module;
use dialekt_dialects::native::{Jit, emit_object};

/// The error must be on the second line of `text`.
fn assert_refused(text: &str, message: &str) {
    let error = with_module(text, |ir, module| Jit::new().compile(ir, module)).expect_err(text);
    let rendered = error.render("input", text);
    assert!(error.message().contains(message), "{rendered}");
    assert_eq!(error.position().map(|position| position.line), Some(2), "{rendered}");
}

#[test]
fn ops_that_cranelift_cannot_compile() {
    for (op, message) in [
        (r#"llvm.inline_asm "nop", "" : () -> ()"#, "holds assembly"),
        ("%r = llvm.fpext %f : f64 to f80", "uses `f80`"),
        ("%r = llvm.zext %i : i64 to i129", "have 1 to 128 bits"),
        ("%r = llvm.load %p : !llvm.ptr -> vector<[4]xi32>", "no scalable vectors"),
        ("%r = llvm.load %p : !llvm.ptr -> !llvm.array<65537 x i8>", "at most 65536 scalars"),
        ("%r = llvm.load %p : !llvm.ptr -> vector<1000000000000xi8>", "at most 65536 scalars"),
        ("%r = llvm.intr.coro.size : i64", "cannot be compiled"),
        ("%r = llvm.call_intrinsic \"llvm.readcyclecounter\"() : () -> i64", "readcyclecounter"),
        ("%r = llvm.intr.frexp(%f) : (f64) -> i64", "cannot have a result of the type `i64`"),
        (
            "%r = llvm.mlir.zero : !llvm.array<40000 x i8> \
             llvm.call %p(%r) : !llvm.ptr, (!llvm.array<40000 x i8>) -> ()",
            "more than 32767 scalars",
        ),
        ("llvm.intr.vastart %p : !llvm.ptr", "not in a variadic function"),
        ("llvm.call musttail %p() : !llvm.ptr, () -> ()", "must reuse its caller's frame"),
        ("llvm.call win64cc %p() : !llvm.ptr, () -> ()", "calling convention"),
        (
            "%n = llvm.mlir.constant(-1 : i64) : i64 %r = llvm.alloca %n x i64 : (i64) -> !llvm.ptr",
            "more than 1 GiB of stack",
        ),
    ] {
        let text =
            format!("llvm.func @f(%i: i64, %f: f64, %p: !llvm.ptr) {{\n{op}\nllvm.return }}");
        assert_refused(&text, message);
    }
}

#[test]
fn modules_that_cannot_be_loaded() {
    let user = "llvm.func @user() -> !llvm.ptr { %g = llvm.mlir.addressof @g : !llvm.ptr llvm.return %g : !llvm.ptr }";
    for (item, message) in [
        ("llvm.func @g()", "needs the symbol \"g\", which no host function or library provides"),
        ("llvm.mlir.global external thread_local @g() : i32", "is thread-local"),
        ("llvm.mlir.global internal @g() : !llvm.array<3000000000 x i8>", "limit of 2 GB"),
        ("llvm.mlir.global internal @g() {alignment = 8192 : i64} : i8", "more than 4096 bytes"),
        ("llvm.mlir.global internal @g(1 : i32) : f32", "cannot hold `1 : i32` as `f32`"),
        (
            "llvm.mlir.global internal @g(dense<1> : tensor<3xi8>) : !llvm.array<2 x i8>",
            "cannot hold",
        ),
        ("llvm.mlir.global internal @g([1 : i8]) : !llvm.array<2 x i8>", "cannot hold"),
        (
            "llvm.mlir.global internal @g() : i32 { %g = llvm.mlir.addressof @g : !llvm.ptr \
             %i = llvm.ptrtoint %g : !llvm.ptr to i32 llvm.return %i : i32 }",
            "holds an address as `i32`",
        ),
        (
            "llvm.mlir.alias external @g : i8 { %g = llvm.mlir.addressof @g : !llvm.ptr \
             llvm.return %g : !llvm.ptr }",
            "is an alias of itself",
        ),
        ("llvm.func @g() llvm.func @\"a\\00b\"()", "without a zero byte"),
        ("llvm.func @g() module {}", "at the top of a module"),
    ] {
        assert_refused(&format!("{user}\n{item}"), message);
    }
    for (attr, message) in [
        (r#"llvm.target_triple = "aarch64-linux-gnu""#, "is for the target"),
        (r#"llvm.data_layout = "e-p:32:32""#, "pointers of 64 bits"),
        (r#"llvm.module_asm = ["nop"]"#, "holds assembly"),
    ] {
        assert_refused(&format!("\nmodule attributes {{{attr}}} {{}}"), message);
    }
}

#[test]
fn invalid_ir_is_not_compiled() {
    with_module("llvm.func @f() { %0 = llvm.mlir.zero : i8 llvm.return }", |ir, module| {
        let end = module.descendants(ir).last().unwrap();
        ir.erase(end);
        assert!(Jit::new().compile(ir, module).is_err());
        assert!(emit_object(ir, module).is_err());
    });
}
