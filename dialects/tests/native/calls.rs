//! The C calling convention, with Rust and the C library on the other side.

use crate::{compile_with, trace};
use dialekt_dialects::native::{Compiled, Jit};
use std::ffi::{CStr, c_void};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair(f32, f32);

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Mixed(i64, f64);

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Odd([u8; 21]);

#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Aligned([i64; 4]);

/// A module whose `@address` gives that of `@f`, which has this signature.
fn defining(signature: &str, body: &str) -> Compiled {
    let text = format!(
        "llvm.func @f{signature} {{\n{body}\n}}
         llvm.func @address() -> !llvm.ptr {{
           %f = llvm.mlir.addressof @f : !llvm.ptr
           llvm.return %f : !llvm.ptr
         }}"
    );
    compile_with(&Jit::new(), &text)
}

/// `@f`, as a function pointer of a type that the library has no name for.
unsafe fn raw<F>(compiled: &Compiled) -> F {
    let address = compiled.function::<fn() -> *const c_void>("address").unwrap();
    unsafe { std::mem::transmute_copy(&address.call()) }
}

/// A function that takes another of the same type last, and passes all the rest on to it.
fn forwarding(inputs: &[(&str, &str)], result: &str) -> Compiled {
    let list = |item: &dyn Fn(usize, &str, &str) -> String| {
        let items = inputs.iter().enumerate().map(|(index, (ty, attrs))| item(index, ty, attrs));
        items.collect::<Vec<_>>().join(", ")
    };
    let declared = list(&|index, ty, attrs| format!("%a{index}: {ty} {attrs}"));
    let (names, types) =
        (list(&|index, _, _| format!("%a{index}")), list(&|_, ty, attrs| format!("{ty} {attrs}")));
    let call = format!("llvm.call %next({names}) : !llvm.ptr, ({types}) -> ({result})");
    match result {
        "" => defining(&format!("({declared}, %next: !llvm.ptr)"), &format!("{call}\nllvm.return")),
        _ => defining(
            &format!("({declared}, %next: !llvm.ptr) -> {result}"),
            &format!("%r = {call}\nllvm.return %r : {result}"),
        ),
    }
}

#[test]
fn small_structs_go_in_registers() {
    extern "C" fn sum(pair: Pair, mixed: Mixed, byte: i8) -> Mixed {
        Mixed(mixed.0 + i64::from(byte), mixed.1 + f64::from(pair.0 / pair.1))
    }
    let inputs = [("vector<2xf32>", ""), ("i64", ""), ("f64", ""), ("i8", "{llvm.signext}")];
    let compiled = forwarding(&inputs, "!llvm.struct<(i64, f64)>");
    let f: extern "C" fn(Pair, Mixed, i8, *const ()) -> Mixed = unsafe { raw(&compiled) };
    assert_eq!(f(Pair(1.0, 4.0), Mixed(10, 2.0), -3, sum as _), Mixed(7, 2.25));
}

#[test]
fn large_structs_go_in_memory() {
    extern "C" fn pick(odd: Odd, aligned: Aligned, number: i64) -> Aligned {
        Aligned([odd.0[0].into(), odd.0[20].into(), aligned.0[3], number])
    }
    let inputs = [
        ("!llvm.ptr", "{llvm.sret = !llvm.array<4 x i64>}"),
        ("!llvm.ptr", "{llvm.byval = !llvm.array<21 x i8>}"),
        ("!llvm.ptr", "{llvm.byval = !llvm.array<4 x i64>, llvm.align = 16 : i64}"),
        ("i64", ""),
    ];
    // A result that is too large for registers is passed as if by `sret`.
    for compiled in [forwarding(&inputs, ""), forwarding(&inputs[1..], "!llvm.array<4 x i64>")] {
        let f: extern "C" fn(Odd, Aligned, i64, *const ()) -> Aligned = unsafe { raw(&compiled) };
        let odd = Odd(std::array::from_fn(|index| index as u8 + 1));
        assert_eq!(f(odd, Aligned([5, 6, 7, 8]), -9, pick as _), Aligned([1, 21, 8, -9]));
    }
}

#[test]
fn a_wide_integer_is_never_split_between_a_register_and_the_stack() {
    extern "C" fn sum(a: i128, b: i128, c: i64, d: i128, e: i64, f: i64, g: i128) -> i128 {
        a + 2 * b + 3 * i128::from(c) + 5 * d + 7 * i128::from(e) + 11 * i128::from(f) + 13 * g
    }
    let inputs = ["i128", "i128", "i64", "i128", "i64", "i64", "i128"].map(|ty| (ty, ""));
    let compiled = forwarding(&inputs, "i128");
    let f = compiled.function::<fn(i128, i128, i64, i128, i64, i64, i128, *const ()) -> i128>("f");
    let found = unsafe { f.unwrap().call(1, 1 << 70, 3, -1 << 90, 5, 6, 1 << 100, sum as _) };
    assert_eq!(found, sum(1, 1 << 70, 3, -1 << 90, 5, 6, 1 << 100));
}

/// Each is more than registers hold.
const FORMAT: &CStr = c"%d %d %d %d %d %d %g %g %g %g %g %g %g %g %g %g";
const PRINTED: &CStr = c"0 1 2 3 4 5 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5 9.5";

#[test]
fn variadic_functions_are_called_and_defined() {
    let integers = (0..6).map(|n| (format!("{n} : i32"), "i32"));
    let numbers: Vec<_> =
        integers.chain((0..10).map(|n| (format!("{n}.5 : f64"), "f64"))).collect();
    let (mut constants, mut names, mut types) = (String::new(), String::new(), String::new());
    for (index, (value, ty)) in numbers.iter().enumerate() {
        constants += &format!("%n{index} = llvm.mlir.constant({value}) : {ty}\n");
        names += &format!(", %n{index}");
        types += &format!(", {ty}");
    }
    let tail = format!(
        "(%out, %format{names}) vararg(!llvm.func<i32 (ptr, ptr, ...)>) : PTR(!llvm.ptr, !llvm.ptr{types}) -> i32"
    );
    let caller = |name: &str, call: String| {
        format!(
            "llvm.func @{name}(%out: !llvm.ptr, %format: !llvm.ptr) {{\n{constants}{call}\nllvm.return }}\n"
        )
    };
    let text = [
        "llvm.func @sprintf(!llvm.ptr, !llvm.ptr, ...) -> i32
         llvm.func @vsprintf(!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
         llvm.func @own(%out: !llvm.ptr, %format: !llvm.ptr, ...) -> i32 {
           %three = llvm.mlir.constant(3 : i32) : i32
           %list = llvm.alloca %three x i64 : (i32) -> !llvm.ptr
           %copy = llvm.alloca %three x i64 : (i32) -> !llvm.ptr
           llvm.intr.vastart %list : !llvm.ptr
           llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
           %count = llvm.call @vsprintf(%out, %format, %copy) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
           llvm.intr.vaend %list : !llvm.ptr
           llvm.return %count : i32
         }\n"
            .into(),
        caller("direct", format!("llvm.call @sprintf{}", tail.replace("PTR", ""))),
        caller("defined", format!("llvm.call @own{}", tail.replace("PTR", ""))),
        caller(
            "indirect",
            format!("%f = llvm.mlir.addressof @sprintf : !llvm.ptr\nllvm.call %f{}", tail.replace("PTR", "!llvm.ptr, ")),
        ),
    ];
    let compiled = compile_with(&Jit::new(), &text.concat());
    for name in ["direct", "defined", "indirect"] {
        let (mut out, function) = ([0u8; 100], compiled.function::<fn(*mut u8, *const i8)>(name));
        unsafe { function.unwrap().call(out.as_mut_ptr(), FORMAT.as_ptr()) };
        assert_eq!(CStr::from_bytes_until_nul(&out).unwrap(), PRINTED, "{name}");
    }
}

#[test]
fn va_arg_reads_registers_and_then_the_stack() {
    let step = |index: usize| {
        format!(
            "%i{index} = llvm.va_arg %list : (!llvm.ptr) -> i64
             %f{index} = llvm.va_arg %list : (!llvm.ptr) -> f64
             %w{index} = llvm.sitofp %i{index} : i64 to f64
             %p{index} = llvm.fmul %w{index}, %f{index} : f64
             %s{} = llvm.fadd %s{index}, %p{index} : f64\n",
            index + 1
        )
    };
    let body = format!(
        "%three = llvm.mlir.constant(3 : i32) : i32
         %list = llvm.alloca %three x i64 : (i32) -> !llvm.ptr
         llvm.intr.vastart %list : !llvm.ptr
         {}llvm.return %s8 : f64",
        (0..8).map(step).collect::<String>()
    );
    let compiled = defining("(%s0: f64, ...) -> f64", &body);
    let found = unsafe {
        let f: unsafe extern "C" fn(f64, ...) -> f64 = raw(&compiled);
        f(
            0.5, 1i64, 1e0, 2i64, 1e1, 3i64, 1e2, 4i64, 1e3, 5i64, 1e4, 6i64, 1e5, 7i64, 1e6, 8i64,
            1e7,
        )
    };
    assert_eq!(found, 87654321.5);
}

#[test]
fn values_survive_a_longjmp() {
    // The second set of values would take the places of the first, which only the jump keeps alive.
    let each = |line: &dyn Fn(usize) -> String| (0..24).map(line).collect::<String>();
    let define = |set: &str| each(&|n| format!("%{set}{n} = llvm.call @next() : () -> i64\n"));
    let record = |set: &str| each(&|n| format!("llvm.call @record(%{set}{n}) : (i64) -> ()\n"));
    let text = format!(
        "llvm.func @_setjmp(!llvm.ptr) -> i32
         llvm.func @_longjmp(!llvm.ptr, i32)
         llvm.mlir.global internal @count(0 : i64) : i64
         llvm.func @next() -> i64 {{
           %count = llvm.mlir.addressof @count : !llvm.ptr
           %one = llvm.mlir.constant(1 : i64) : i64
           %old = llvm.atomicrmw add %count, %one monotonic : !llvm.ptr, i64
           llvm.return %old : i64
         }}
         llvm.func @main() {{
           %size = llvm.mlir.constant(64 : i32) : i32
           %buffer = llvm.alloca %size x i64 : (i32) -> !llvm.ptr
           {}%status = llvm.call @_setjmp(%buffer) : (!llvm.ptr) -> i32
           llvm.switch %status : i32, ^second [0: ^first]
         ^first:
           {}{}llvm.call @_longjmp(%buffer, %size) : (!llvm.ptr, i32) -> ()
           llvm.unreachable
         ^second:
           {}llvm.return
         }}",
        define("a"),
        define("b"),
        record("b"),
        record("a"),
    );
    assert_eq!(trace(&text), Vec::from_iter((24..48).chain(0..24)));
}
