//! Compiling, finding functions and calling them.

use crate::{compile_with, trace, with_module};
use dialekt_dialects::native::{Jit, emit_object};

#[test]
fn a_function_is_found_only_with_its_type() {
    let compiled = compile_with(
        &Jit::new(),
        "func.func private @declared()
         llvm.func @variadic(%x: i32, ...) { llvm.return }
         llvm.func @copies(%x: !llvm.ptr {llvm.byval = i64}) { llvm.return }
         func.func @half(%x: f64, %unused: i1) -> f64 {
           %two = arith.constant 2.0 : f64
           %half = arith.divf %x, %two : f64
           return %half : f64
         }",
    );
    assert_eq!(
        unsafe { compiled.function::<fn(f64, bool) -> f64>("half").unwrap().call(5.0, true) },
        2.5
    );
    assert_eq!(
        compiled.function::<fn(f64, u8) -> f64>("half").unwrap_err().message(),
        "the function \"half\" has the type `f64 (f64, i1)`, not `f64 (f64, i8)`"
    );
    assert!(compiled.function::<fn(f64, bool)>("half").is_err());
    assert!(compiled.function::<fn(f64) -> f64>("half").is_err());
    assert!(compiled.function::<fn(i32)>("variadic").is_err());
    assert!(compiled.function::<fn(*const i64)>("copies").is_err());
    let missing = compiled.function::<fn()>("declared").unwrap_err();
    assert_eq!(missing.message(), "the module defines no function \"declared\"");
}

#[test]
fn a_host_function_must_suit_its_declaration() {
    extern "C" fn widen(number: i8) -> i64 {
        number.into()
    }
    let jit = Jit::new().host_function("widen", widen as extern "C" fn(_) -> _);
    let module = |ty: &str, attrs: &str| {
        format!(
            "func.func private @widen({ty} {attrs}) -> i64
             func.func @main(%x: {ty}) -> i64 {{
               %wide = call @widen(%x) : ({ty}) -> i64
               return %wide : i64
             }}"
        )
    };
    let compiled = compile_with(&jit, &module("i8", "{llvm.signext}"));
    assert_eq!(unsafe { compiled.function::<fn(i8) -> i64>("main").unwrap().call(-3) }, -3);
    for (ty, message) in [
        ("i8", "needs `llvm.signext` on argument #0"),
        ("i32", "has the type `i64 (i32)`, but the host function has `i64 (i8)`"),
    ] {
        let error = with_module(&module(ty, ""), |ir, module| jit.compile(ir, module)).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn a_function_of_the_module_does_not_replace_a_runtime_function() {
    let compiled = compile_with(
        &Jit::new(),
        "llvm.func @exp2(%x: f64) -> f64 {
           %y = llvm.intr.exp2(%x) : (f64) -> f64
           llvm.return %y : f64
         }",
    );
    assert_eq!(unsafe { compiled.function::<fn(f64) -> f64>("exp2").unwrap().call(3.0) }, 8.0);
}

/// Records 1, 2, 3, 4 and 5, if its constructors and destructors run when they should.
pub fn with_hooks() -> String {
    let function = |(name, number)| {
        format!(
            "llvm.func @{name}() {{
               %n = llvm.mlir.constant({number} : i64) : i64
               llvm.call @record(%n) : (i64) -> ()
               llvm.return
             }}\n"
        )
    };
    let functions: String =
        ["a", "b", "main", "c", "d"].into_iter().zip(1..).map(function).collect();
    let rest = "priorities = [65535 : i32, 101 : i32], data = [#llvm.zero, #llvm.zero]";
    format!(
        "{functions}
         llvm.mlir.global_ctors ctors = [@b, @a], {rest}
         llvm.mlir.global_dtors dtors = [@c, @d], {rest}"
    )
}

#[test]
fn constructors_and_destructors_run_only_around_calls() {
    let jit = Jit::new().host_function("record", crate::record as extern "C" fn(_));
    drop(compile_with(&jit, &format!("llvm.func @record(i64)\n{}", with_hooks())));
    assert_eq!(trace(&with_hooks()), [1, 2, 3, 4, 5]);
}

#[test]
fn threads_share_globals_but_not_thread_locals() {
    let compiled = compile_with(
        &Jit::new(),
        "llvm.mlir.global internal @shared(0.0 : f64) : f64
         llvm.mlir.global internal thread_local @own(100 : i64) : i64
         llvm.func @count() -> i64 {
           %shared = llvm.mlir.addressof @shared : !llvm.ptr
           %half = llvm.mlir.constant(0.5 : f64) : f64
           %old = llvm.atomicrmw fadd %shared, %half seq_cst : !llvm.ptr, f64
           %own = llvm.mlir.addressof @own : !llvm.ptr
           %one = llvm.mlir.constant(1 : i64) : i64
           %count = llvm.atomicrmw add %own, %one monotonic : !llvm.ptr, i64
           llvm.return %count : i64
         }
         llvm.func @total() -> f64 {
           %shared = llvm.mlir.addressof @shared : !llvm.ptr
           %total = llvm.load %shared atomic seq_cst {alignment = 8 : i64} : !llvm.ptr -> f64
           llvm.return %total : f64
         }",
    );
    let count = compiled.function::<fn() -> i64>("count").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope
                .spawn(|| (100..10_100).for_each(|turn| assert_eq!(unsafe { count.call() }, turn)));
        }
    });
    assert_eq!(unsafe { compiled.function::<fn() -> f64>("total").unwrap().call() }, 20_000.0);
}

#[test]
fn dropping_a_module_frees_its_memory() {
    // Other tests may map the same addresses again, but hardly with this many bytes in one piece.
    const SIZE: usize = 37 << 20;
    let text = format!("llvm.mlir.global internal constant @large() : !llvm.array<{SIZE} x i8>");
    let is_mapped = || {
        std::fs::read_to_string("/proc/self/maps").unwrap().lines().any(|line| {
            let mut ends = line.split(['-', ' ']).map(|it| usize::from_str_radix(it, 16));
            let (start, end) = (ends.next().unwrap().unwrap(), ends.next().unwrap().unwrap());
            line.contains(" r--p ") && (SIZE..SIZE + (1 << 20)).contains(&(end - start))
        })
    };
    let compiled = compile_with(&Jit::new(), &text);
    assert!(is_mapped());
    drop(compiled);
    assert!(!is_mapped());
}

#[test]
fn an_object_is_the_same_at_any_number_of_threads() {
    let function = |seed| crate::generate::program(seed).replace('@', &format!("@p{seed}_"));
    let text: String = (0..8).map(function).collect();
    let [alone, together] = [1, 4].map(|threads| {
        with_module(&text, |ir, module| {
            ir.context().set_thread_count(threads);
            emit_object(ir, module).unwrap()
        })
    });
    assert!(alone.starts_with(b"\x7fELF") && alone == together);
}
