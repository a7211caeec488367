//! Runs the lowerings that are more than one op of `llvm`. Those of plain numbers are in `native`.
#![cfg(all(feature = "native", target_arch = "x86_64", target_os = "linux"))]
#![allow(unsafe_code)]

use dialekt::number::RoundingMode::{self, *};
use dialekt::prelude::*;
use dialekt_dialects::native::{Compiled, Jit};
use std::cell::RefCell;

thread_local! {
    static TRACE: RefCell<Vec<i32>> = const { RefCell::new(Vec::new()) };
}

fn compile(text: &str) -> Compiled {
    extern "C" fn record(number: i32) {
        TRACE.with_borrow_mut(|trace| trace.push(number));
    }
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let (ir, jit) =
        (&mut Ir::new(&ctx), Jit::new().host_function("record", record as extern "C" fn(_)));
    let compiled = ir.parse(text).and_then(|module| jit.compile(ir, module));
    compiled.unwrap_or_else(|error| panic!("{}", error.render("", text)))
}

const MODES: [(&str, RoundingMode); 5] = [
    ("to_nearest_even", NearestTiesToEven),
    ("to_nearest_away", NearestTiesToAway),
    ("toward_zero", TowardZero),
    ("upward", TowardPositive),
    ("downward", TowardNegative),
];

/// Every float of a small format, and of a larger one those around each power of two of the bits.
fn samples(format: FloatFormat) -> Vec<Float> {
    let count = 1u128 << format.width();
    let mut bits: Vec<u128> = (0..count.min(256)).collect();
    let largest = Float::largest(format, false).unwrap().bits();
    let marks = (0..format.width()).map(|bit| 1 << bit).chain([largest]);
    bits.extend(marks.flat_map(|mark| [mark - 1, mark, (mark + 1) % count]));
    bits.into_iter().map(|bits| Float::from_bits(format, bits)).collect()
}

#[test]
fn casts_between_floats_round_as_folds_do() {
    for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 32) {
        let bits = format!("i{}", format.width());
        let mut text = format!(
            "func.func @widen(%0: i64) -> f64 {{
               %1 = arith.trunci %0 : i64 to {bits}  %2 = arith.bitcast %1 : {bits} to {format}
               %3 = arith.extf %2 : {format} to f64  return %3 : f64 }}"
        );
        for (mode, _) in MODES {
            text += &format!(
                "func.func @{mode}(%0: f64) -> i64 {{
                   %1 = arith.truncf %0 {mode} : f64 to {format}
                   %2 = arith.bitcast %1 : {format} to {bits}
                   %3 = arith.extui %2 : {bits} to i64  return %3 : i64 }}"
            );
        }
        let (compiled, mut inputs) = (compile(&text), vec![f64::MAX, f64::MIN_POSITIVE, 5e-324]);
        let widen = compiled.function::<fn(u64) -> f64>("widen").unwrap();
        for number in samples(format) {
            // SAFETY: the function only computes with its argument.
            let (found, exact) = (unsafe { widen.call(number.bits() as u64) }, number.to_f64());
            assert!(
                found.to_bits() == exact.to_bits() || found.is_nan() && exact.is_nan(),
                "{number:?}"
            );
            let binade =
                f64::from_bits(exact.to_bits() & 0x7ff << 52).max(2f64.powi(format.min_exponent()));
            let tie = exact.abs() + binade / 2f64.powi(format.precision() as i32);
            inputs
                .extend([exact, tie].into_iter().flat_map(|it| [it.next_down(), it, it.next_up()]));
        }
        for (name, mode) in MODES {
            let narrow = compiled.function::<fn(f64) -> u64>(name).unwrap();
            for input in inputs.iter().flat_map(|&input| [input, -input]) {
                let Some((expected, _)) = Float::from(input).convert(format, mode) else {
                    continue;
                };
                // SAFETY: the function only computes with its argument.
                let found = Float::from_bits(format, unsafe { narrow.call(input) }.into());
                let is_same =
                    found.bits() == expected.bits() || found.is_nan() && expected.is_nan();
                assert!(is_same, "{input:e} {name} to {format} is {found:?}, not {expected:?}");
            }
        }
    }
}

/// `@show` records the sizes of a memref, and then its elements in order.
const PRELUDE: &str = "
    func.func private @record(i32)
    memref.global @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
    memref.global constant @shape : memref<2xi8> = dense<[6, 2]>
    func.func @same(%m: memref<*xi32>) -> (i1, memref<*xi32>) {
      %true = arith.constant true
      return %true, %m : i1, memref<*xi32>
    }
    func.func @show(%m: memref<*xi32>) {
      %0 = index.constant 0  %1 = index.constant 1
      %rank = memref.rank %m : memref<*xi32>
      %sizes = memref.alloca(%rank) : memref<?xindex>
      %count = scf.for %dim = %0 to %rank step %1 iter_args(%count = %1) -> index {
        %size = memref.dim %m, %dim : memref<*xi32>
        memref.store %size, %sizes[%dim] : memref<?xindex>
        %short = index.casts %size : index to i32
        func.call @record(%short) : (i32) -> ()
        %more = index.mul %count, %size
        scf.yield %more : index
      }
      %list = memref.alloc(%count) : memref<?xi32>
      %shaped = memref.reshape %list(%sizes) : (memref<?xi32>, memref<?xindex>) -> memref<*xi32>
      %true, %returned = call @same(%shaped) : (memref<*xi32>) -> (i1, memref<*xi32>)
      memref.copy %m, %returned : memref<*xi32> to memref<*xi32>
      scf.for %i = %0 to %count step %1 {
        %element = memref.load %list[%i] : memref<?xi32>
        func.call @record(%element) : (i32) -> ()
      }
      memref.dealloc %returned : memref<*xi32>
      return
    }";

/// What `@show` records of `%r`, which `ops` make of the grid `%g`. It has the type `ty`.
fn shown(ops: &str, ty: &str) -> Vec<i32> {
    let compiled = compile(&format!(
        "!grid = memref<3x4xi32>  !view = memref<?x?xi32, strided<[?, ?], offset: ?>>  !r = {ty}
         {PRELUDE}
         func.func @main() {{
           %g = memref.get_global @grid : !grid
           %0 = index.constant 0  %1 = index.constant 1  %2 = index.constant 2  %3 = index.constant 3
           %back = index.constant -1
           {ops}
           %unranked = memref.cast %r : !r to memref<*xi32>
           call @show(%unranked) : (memref<*xi32>) -> ()
           return
         }}"
    ));
    // SAFETY: each test stays inside its buffers.
    unsafe { compiled.function::<fn()>("main").unwrap().call() };
    TRACE.take()
}

#[test]
fn views_have_the_right_elements() {
    let reversed = "%s = memref.subview %g[%2, %1] [%3, %2] [%back, %2] : !grid to !view
        %r = memref.transpose %s (i, j) -> (j, i) : !view to !r";
    assert_eq!(shown(reversed, "!view"), [2, 3, 9, 5, 1, 11, 7, 3]);

    let column = "%s = memref.subview %g[%0, %1] [%3, %1] [%1, %1] : !grid to !view
        %r = memref.collapse_shape %s [[0, 1]] : !view into !r";
    assert_eq!(shown(column, "memref<?xi32, strided<[?], offset: ?>>"), [3, 1, 5, 9]);

    let reshaped = "%shape = memref.get_global @shape : memref<2xi8>
        %s = memref.reshape %g(%shape) : (!grid, memref<2xi8>) -> memref<?x2xi32>
        %e = memref.expand_shape %s [[0, 1], [2]] output_shape [%2, 3, 2] : memref<?x2xi32> into memref<?x3x2xi32>
        %r = memref.subview %e[1, 0, 1] [1, 3, 1] [1, 1, 1] : memref<?x3x2xi32> to !r";
    assert_eq!(shown(reshaped, "memref<3xi32, strided<[2], offset: 7>>"), [3, 7, 9, 11]);
}

#[test]
fn new_buffers_hold_what_is_copied_into_them() {
    let spread = "%s = memref.subview %g[1, 0] [1, 3] [1, 1] : !grid to memref<3xi32, strided<[1], offset: 4>>
        %r = memref.alloc(%3)[%2, %3] {alignment = 128} : !r
        memref.copy %s, %r : memref<3xi32, strided<[1], offset: 4>> to !r";
    assert_eq!(shown(spread, "memref<?xi32, strided<[?], offset: ?>>"), [3, 4, 5, 6]);

    let shortened = "%list = memref.collapse_shape %g [[0, 1]] : !grid into memref<12xi32>
        %all = memref.alloc() : memref<12xi32>
        memref.copy %list, %all : memref<12xi32> to memref<12xi32>
        %r = memref.realloc %all(%3) : memref<12xi32> to !r";
    assert_eq!(shown(shortened, "memref<?xi32>"), [3, 0, 1, 2]);
}

#[test]
fn an_atomic_update_gives_the_old_element_and_keeps_to_its_width() {
    let ops = "%odd = memref.alloca() : memref<i13>  %k = arith.constant 100 : i13
        memref.store %k, %odd[] : memref<i13>
        %first = memref.atomic_rmw muli %k, %odd[] : (i13, memref<i13>) -> i13
        %second = memref.atomic_rmw assign %first, %odd[] : (i13, memref<i13>) -> i13
        %wide = arith.extsi %second : i13 to i32
        %r = memref.subview %g[2, 3] [1, 1] [1, 1] : !grid to !r
        %old = memref.generic_atomic_rmw %r[] : !r {
        ^bb0(%element: i32):
          %sum = arith.addi %element, %wide : i32
          memref.atomic_yield %sum : i32
        }
        call @record(%old) : (i32) -> ()";
    assert_eq!(shown(ops, "memref<i32, strided<[], offset: 11>>"), [11, 11 + 10_000 % 8192]);
}

#[test]
fn a_loop_gives_back_its_stack_memory() {
    let ops = "%trips = index.constant 100000
        scf.for %i = %0 to %trips step %1 {
          %length = index.constant 10000
          %room = memref.alloca(%length) : memref<?xindex>
          memref.store %i, %room[%0] : memref<?xindex>
        }
        %r = memref.alloca(%0) : !r";
    assert_eq!(shown(ops, "memref<?xi32>"), [0]);
}
