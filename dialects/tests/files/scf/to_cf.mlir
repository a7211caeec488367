// FLAGS: --convert-scf-to-cf --allow-unregistered-dialect --split-input-file --verify-diagnostics
func.func @loops(%n: index, %w: i16, %x: f32, %c: i1) -> (f32, f32) {
  scf.for unsigned %i = %w to %w step %w : i16 {
    "t.use"(%i) : (i16) -> ()
  } {note}
  %sum = scf.for %i = %n to %n step %n iter_args(%s = %x) -> f32 {
    %t = arith.addf %s, %x : f32
    scf.yield %t : f32
  }
  %r = scf.while (%a = %w) : (i16) -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^entry(%b: f32):
    scf.yield %w : i16
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return %sum, %r : f32, f32
}

func.func @conditionals(%c: i1, %n: index, %x: i32) -> i32 {
  scf.if %c {
    "t.then"() : () -> ()
  } {note}
  %r = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    %e = scf.execute_region -> i32 no_inline {
      cf.cond_br %c, ^early, ^late
    ^early:
      scf.yield %x : i32
    ^late:
      %t = arith.addi %x, %x : i32
      scf.yield %t : i32
    }
    scf.yield %e : i32
  }
  return %r : i32
}

func.func @grids(%n: index, %x: f32) -> f32 {
  %r = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^entry(%a: f32, %b: f32):
      %t = arith.mulf %a, %b : f32
      scf.reduce.return %t : f32
    }
  }
  scf.forall (%i) in (4) {
    scf.forall (%j) = (%i) to (%n) step (2) {
      "t.use"(%j) : (index) -> ()
    }
  }
  return %r : f32
}

func.func @cases(%n: index, %x: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case -2 {
    scf.yield %x : i32
  }
  case 4294967296 {
    %t = arith.addi %x, %x : i32
    scf.yield %t : i32
  }
  default {
    scf.yield %x : i32
  }
  return %r : i32
}

// After 100, a plain step would give -56, which is below the bound again.
func.func @wraps() {
  %zero = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  %end = arith.constant 127 : i8
  scf.for %i = %zero to %end step %step : i8 {
    "t.use"(%i) : (i8) -> ()
  }
  return
}

// A step of one needs no guard, and a constant one needs no test of its sign.
func.func @guards(%n: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  scf.for %i = %zero to %n step %one : i8 {}
  scf.for %i = %zero to %n step %two : i8 {}
  scf.for %i = %zero to %n step %zero : i8 {}
  return
}
// -----
func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{while it has shared tensors}}
  %r = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4xf32> {
  }
  return
}
// -----
%c = arith.constant true
// expected-error @+1 {{'builtin.module' has room for one block}}
scf.if %c {
}
// -----
func.func @f() {
  // expected-error @+1 {{while its terminator holds ops}}
  scf.forall (%i) in (4) {
    scf.forall.in_parallel { "t.put"(%i) : (index) -> () }
  }
  return
}
