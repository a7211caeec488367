// FLAGS: --inline --split-input-file

func.func private @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  cf.assert %c, "first"
  return %a : i32
^second:
  return %b : i32
}

func.func @several_blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = call @pick(%c, %a, %b) : (i1, i32, i32) -> i32
  %1 = scf.if %c -> i32 {
    %2 = func.call @pick(%c, %0, %a) : (i1, i32, i32) -> i32
    scf.yield %2 : i32
  } else {
    scf.yield %b : i32
  }
  return %1 : i32
}

// -----

func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func private @twice(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  %1 = call_indirect %f(%0) : (i32) -> i32
  return %1 : i32
}

func.func @through_a_value() -> i32 {
  %f = constant @square : (i32) -> i32
  %three = arith.constant 3 : i32
  %0 = call @twice(%f, %three) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}

func.func private @cast(%x: i32) -> i32 {
  %0 = builtin.unrealized_conversion_cast %x : i32 to f32
  %1 = arith.fptosi %0 : f32 to i32
  return %1 : i32
}

func.func private @forever(%x: i32) -> i32 {
  %0 = call @forever(%x) : (i32) -> i32
  return %0 : i32
}

func.func private @declared()

func.func private @unused() {
  return
}

func.func @calls_that_stay(%x: i32) -> i32 {
  %0 = call @kept(%x) : (i32) -> i32
  %1 = call @cast(%0) {no_inline} : (i32) -> i32
  %2 = call @cast(%1) : (i32) -> i32
  %3 = call @forever(%2) : (i32) -> i32
  return %3 : i32
}

// -----

func.func private @check(%c: i1) {
  cf.cond_br %c, ^good, ^bad
^bad:
  cf.assert %c, "bad"
  ub.unreachable
^good:
  return
}

func.func @dead_end(%c: i1) {
  call @check(%c) : (i1) -> ()
  return
}
