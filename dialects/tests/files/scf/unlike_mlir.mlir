// FLAGS: --canonicalize --allow-unregistered-dialect
// It runs five times. MLIR removes it, since the distance between the bounds overflows.
func.func @whole_range() {
  %low = arith.constant -128 : i8
  %high = arith.constant 127 : i8
  %step = arith.constant 60 : i8
  scf.for %i = %low to %high step %step : i8 {
    "t.use"(%i) : (i8) -> ()
  }
  return
}

// MLIR takes the op for a yield, and drops it.
func.func @unknown_terminator() {
  scf.execute_region {
    "t.exit"() : () -> ()
  }
  return
}

// The sunk region yields a value of the first one, which MLIR leaves out of reach.
func.func @sunk_yield(%x: i32) {
  %r = scf.while : () -> i32 {
    %t:2 = "t.test"() : () -> (i1, i32)
    %v = scf.if %t#0 -> i32 {
      "t.sunk"() : () -> ()
      scf.yield %t#1 : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%t#0) %v : i32
  } do {
  ^entry(%a: i32):
    "t.use"(%a) : (i32) -> ()
    scf.yield
  }
  return
}

// MLIR joins the conditions with `andi`, and not a select. For an amount of 8 the shift is poison,
// and then so is the joined condition, where the original never looks at it.
func.func @guarded_shift(%x: i8, %amount: i8) {
  %width = arith.constant 8 : i8
  %fits = arith.cmpi ult, %amount, %width : i8
  %shifted = arith.shli %x, %amount : i8
  %large = arith.cmpi ugt, %shifted, %width : i8
  scf.if %fits {
    scf.if %large {
      func.call @guarded_shift(%shifted, %amount) : (i8, i8) -> ()
    }
  }
  return
}
