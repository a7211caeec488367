// FLAGS: --canonicalize --allow-unregistered-dialect
func.func @neighbours(%c: i1, %x: i32) -> i32 {
  %yes = arith.constant true
  %not = arith.xori %c, %yes : i1
  %r = scf.if %c -> i32 {
    %t = "t.make"(%c) : (i1) -> i32
    scf.yield %t : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %not {
    "t.use"(%r) : (i32) -> ()
  }
  return %r : i32
}

func.func @nested(%c: i1, %d: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 {
    scf.if %d {
      "t.both"() : () -> ()
    }
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

func.func @trips(%n: index, %x: i32, %y: i32) -> i32 {
  %one = arith.constant 1 : index
  %nine = arith.constant 9 : index
  %next = arith.addi %n, %one overflow<nsw> : index
  %wrapping = arith.addi %n, %one : index
  scf.for %i = %nine to %one step %n { "t.never"() : () -> () }
  scf.for %i = %n to %next step %nine { "t.once"(%i) : (index) -> () }
  scf.for %i = %n to %wrapping step %nine { "t.maybe"(%i) : (index) -> () }
  %r = scf.for %i = %one to %nine step %one iter_args(%a = %x) -> i32 { scf.yield %y : i32 }
  return %r : i32
}

func.func @carried(%n: index, %x: i32) -> (i32, i32, i32) {
  %r:4 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %x, %c = %x, %d = %x) -> (i32, i32, i32, i32) {
    scf.yield %a, %b, %c, %d : i32, i32, i32, i32
  }
  %one = arith.constant 1 : index
  %s:4 = scf.for %i = %one to %n step %one iter_args(%same = %r#0, %a = %x, %twin = %x, %unused = %x) -> (i32, i32, i32, i32) {
    %t:2 = "t.step"(%same, %a, %twin) : (i32, i32, i32) -> (i32, i32)
    scf.yield %same, %t#0, %t#0, %t#1 : i32, i32, i32, i32
  } {note}
  return %s#0, %s#1, %s#2 : i32, i32, i32
}

func.func @while(%x: i32, %y: i64) -> i32 {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, i64) -> (i64, i32) {
    %goes_on = arith.cmpi slt, %a, %x : i32
    scf.if %goes_on {
      "t.sunk"(%b) : (i64) -> ()
    }
    scf.condition(%goes_on) %b, %a : i64, i32
  } do {
  ^entry(%b: i64, %a: i32):
    %stops = arith.cmpi sge, %a, %x : i32
    %t:2 = "t.step"(%stops, %b) : (i1, i64) -> (i32, i64)
    scf.yield %t#0, %t#1 : i32, i64
  }
  return %r#1 : i32
}

func.func @grids(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) {
    scf.parallel (%k) = (%zero) to (%n) step (%one) {
      scf.parallel (%l) = (%zero) to (%k) step (%one) {
        "t.use"(%i, %j, %k, %l) : (index, index, index, index) -> ()
      }
    }
  }
  %r = scf.forall (%i, %j) in (%one, %n) shared_outs(%s = %t) -> tensor<4xf32> {
    "t.use"(%i, %j, %s) : (index, index, tensor<4xf32>) -> ()
  }
  return %r : tensor<4xf32>
}

func.func @regions(%c: i1) {
  %two = arith.constant 2 : index
  scf.index_switch %two
  case 2 {
    scf.execute_region {
      cf.cond_br %c, ^work, ^done
    ^work:
      "t.work"() : () -> ()
      scf.yield
    ^done:
      scf.yield
    }
    scf.yield
  }
  default {
    "t.never"() : () -> ()
  }
  return
}
