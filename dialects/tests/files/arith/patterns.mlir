// FLAGS: --canonicalize
func.func @offsets(%x: i8) -> (i8, i8, i8) {
  %three = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %up = arith.addi %three, %x overflow<nsw> : i8
  %0 = arith.subi %five, %up overflow<nsw> : i8
  %down = arith.subi %x, %three : i8
  %1 = arith.subi %down, %five : i8
  %triple = arith.muli %x, %three overflow<nuw> : i8
  %2 = arith.muli %five, %triple overflow<nsw, nuw> : i8
  return %0, %1, %2 : i8, i8, i8
}

func.func @negations(%x: i8, %y: i8, %u: f32, %v: f32) -> (i8, i8, f32, f32, f32) {
  %minus_one = arith.constant -1 : i8
  %negated = arith.muli %y, %minus_one : i8
  %0 = arith.addi %negated, %x : i8
  %difference = arith.subi %x, %y : i8
  %1 = arith.subi %difference, %x : i8
  %nu = arith.negf %u : f32
  %nv = arith.negf %v : f32
  %2 = arith.mulf %nu, %nv fastmath<afn> : f32
  %3 = arith.divf %nv, %nu : f32
  %4 = arith.negf %nu : f32
  return %0, %1, %2, %3, %4 : i8, i8, f32, f32, f32
}

func.func @widened(%x: i5, %y: i5) -> (i40, i40, i1, i50, i6, i2, index, index, i5) {
  %sx = arith.extsi %x : i5 to i40
  %sy = arith.extsi %y : i5 to i40
  %ux = arith.extui %x : i5 to i40
  %0 = arith.ori %sx, %sy : i40
  %1 = arith.andi %ux, %sy : i40
  %2 = arith.cmpi eq, %sx, %sy : i40
  %3 = arith.extsi %ux : i40 to i50
  %4 = arith.trunci %sx : i40 to i6
  %5 = arith.trunci %ux : i40 to i2
  %6 = arith.index_cast %sx : i40 to index
  %7 = arith.index_castui %sx : i40 to index
  %8 = arith.index_cast %6 : index to i5
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i40, i40, i1, i50, i6, i2, index, index, i5
}

func.func @extended(%x: i8, %y: i8, %n: index) -> (i8, i8, i8) {
  %sum, %carry = arith.addui_extended %x, %y : i8, i1
  %low, %high = arith.mului_extended %x, %y : i8
  %0 = arith.xori %sum, %low : i8
  %one = arith.constant 1 : i8
  %1, %2 = arith.mulsi_extended %one, %x : i8
  return %0, %1, %2 : i8, i8, i8
}

func.func @selects(%c: i1, %x: i8, %y: i8, %z: i8) -> (i8, i8, i8, i8, i1) {
  %true = arith.constant 1 : i1
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %inner = arith.select %c, %x, %y : i8
  %0 = arith.select %c, %z, %inner : i8
  %not = arith.xori %c, %true : i1
  %1 = arith.select %not, %x, %y : i8
  %2 = arith.select %c, %zero, %one : i8
  %differ = arith.cmpi ne, %y, %x : i8
  %3 = arith.select %differ, %x, %y : i8
  %less = arith.cmpi ult, %one, %x : i8
  %4 = arith.xori %less, %true : i1
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i1
}

// 16777217 is rounded onto the second bound.
func.func @converted(%x: i32) -> (i1, i1, i1, f32) {
  %f = arith.sitofp %x : i32 to f32
  %near = arith.constant -9.25 : f32
  %rounded = arith.constant 16777216.0 : f32
  %beyond = arith.constant 1.0e12 : f32
  %0 = arith.cmpf ole, %f, %near : f32
  %1 = arith.cmpf oeq, %f, %rounded : f32
  %2 = arith.cmpf ult, %f, %beyond : f32
  %d = arith.uitofp %x : i32 to f64
  %3 = arith.truncf %d : f64 to f32
  return %0, %1, %2, %3 : i1, i1, i1, f32
}

func.func @float_casts(%x: f32) -> (f16, f32, f32, bf16) {
  %wide = arith.extf %x : f32 to f128
  %0 = arith.truncf %wide upward : f128 to f16
  %half = arith.truncf %x fastmath<contract> : f32 to f16
  %1 = arith.extf %half fastmath<fast> : f16 to f32
  %2 = arith.extf %half : f16 to f32
  %bits = arith.bitcast %half : f16 to i16
  %3 = arith.bitcast %bits : i16 to bf16
  return %0, %1, %2, %3 : f16, f32, f32, bf16
}
