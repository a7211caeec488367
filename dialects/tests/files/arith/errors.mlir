// FLAGS: --split-input-file --verify-diagnostics
func.func @f() {
  // expected-error @+1 {{needs a signless integer}}
  %0 = arith.constant 4 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs an integer, a float or elements}}
  %0 = arith.constant "four" : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{all of {value, result} have same type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i16
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{signless integer}}
  %0 = arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: si8) {
  // expected-error @+1 {{signless integer}}
  %0 = arith.xori %a, %a : si8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{must be a float}}
  %0 = arith.mulf %a, %a : i8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{`nsw`, `nuw`}}
  %0 = arith.addi %a, %a overflow<wrap> : i8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{requires the same type for all operands and results}}
  %0 = "arith.subi"(%a, %a) : (i8, i8) -> i9
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{must be wider}}
  %0 = arith.extsi %a : i8 to i8
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{must be wider}}
  %0 = arith.extf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{must be narrower}}
  %0 = arith.trunci %a : i8 to i9
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{must be narrower}}
  %0 = arith.scaling_truncf %a, %a : f16, f16 to f32
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{signless integer}}
  %0 = arith.extui %a : index to i128
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{exactly one of them must be `index`}}
  %0 = arith.index_cast %a : i8 to i64
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{the widths must be equal}}
  %0 = arith.bitcast %a : f32 to i64
  return
}

// -----

func.func @f(%a: tensor<?xi8>) {
  // expected-error @+1 {{only the element type may change}}
  %0 = arith.extui %a : tensor<?xi8> to tensor<4xi16>
  return
}

// -----

func.func @f(%a: memref<2xi8>) {
  // expected-error @+1 {{only the element type may change}}
  %0 = arith.index_cast %a : memref<2xi8> to memref<3xindex>
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @+1 {{same shape and base type}}
  %0 = arith.sitofp %a : vector<2xi8> to vector<[2]xf32>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{CmpIPredicate}}
  %0 = arith.cmpi oeq, %a, %a : i8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{CmpIPredicate}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 10}> : (i8, i8) -> i1
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @+1 {{`i1` in the shape of}}
  %0 = "arith.cmpf"(%a, %a) <{predicate = 1}> : (vector<2xf32>, vector<2xf32>) -> vector<3xi1>
  return
}

// -----

func.func @f(%a: tensor<2xi1>, %b: tensor<?xi8>) {
  // expected-error @+1 {{has the shape of}}
  %0 = arith.select %a, %b, %b : tensor<2xi1>, tensor<?xi8>
  return
}

// -----

func.func @unranked(%x: tensor<*xi8>) {
  // expected-error@+1 {{a tensor must have a rank}}
  %0 = arith.extui %x : tensor<*xi8> to tensor<*xi16>
  return
}

// -----

func.func @unranked_bits(%x: tensor<*xi16>) {
  // expected-error@+1 {{a tensor must have a rank}}
  %0 = arith.bitcast %x : tensor<*xi16> to tensor<*xf16>
  return
}

// -----

func.func @unranked_scaled(%x: tensor<*xf32>, %scale: tensor<*xf8E8M0FNU>) {
  // expected-error@+1 {{a tensor must have a rank}}
  %0 = arith.scaling_truncf %x, %scale : tensor<*xf32>, tensor<*xf8E8M0FNU> to tensor<*xf16>
  return
}
