// FLAGS: --allow-unregistered-dialect --split-input-file --verify-diagnostics
func.func @f(%x: vector<16xi8>, %sum: vector<[4]xi32>) {
  // expected-error @+1 {{scalable}}
  %0 = arm_sve.sdot %sum, %x, %x : vector<16xi8> to vector<[4]xi32>
  return
}

// -----
func.func @f(%x: vector<[4]xi8>, %sum: vector<[4]xi32>) {
  // expected-error @+1 {{16 elements}}
  %0 = arm_sve.udot %sum, %x, %x : vector<[4]xi8> to vector<[4]xi32>
  return
}

// -----
func.func @f(%x: vector<[16]xi8>, %sum: vector<[4]xi64>) {
  // expected-error @+1 {{`i32`}}
  %0 = arm_sve.smmla %sum, %x, %x : vector<[16]xi8> to vector<[4]xi64>
  return
}

// -----
func.func @f(%x: vector<[8]xf16>, %sum: vector<[4]xf32>) {
  // expected-error @+1 {{`bf16`}}
  %0 = arm_sve.intr.bfmmla %sum, %x, %x : vector<[8]xf16> to vector<[4]xf32>
  return
}

// -----
func.func @f(%on: vector<[4]xi1>, %x: vector<[4]xf32>) {
  // expected-error @+1 {{`i8`}}
  %0 = arm_sve.masked.addi %on, %x, %x : vector<[4]xi1>, vector<[4]xf32>
  return
}

// -----
func.func @f(%on: vector<[4]xi1>, %x: vector<[4]xi32>) {
  // expected-error @+1 {{FloatType}}
  %0 = arm_sve.masked.mulf %on, %x, %x : vector<[4]xi1>, vector<[4]xi32>
  return
}

// -----
func.func @f(%on: vector<4xi1>, %x: vector<[4]xi32>) {
  // expected-error @+1 {{scalable}}
  %0 = arm_sve.masked.subi %on, %x, %x : vector<4xi1>, vector<[4]xi32>
  return
}

// -----
func.func @f(%on: vector<[2]xi1>, %x: vector<[4]xf32>) {
  // expected-error @+1 {{in the shape of}}
  %0 = arm_sve.masked.divf %on, %x, %x : vector<[2]xi1>, vector<[4]xf32>
  return
}

// -----
func.func @f(%on: vector<[2]x2xi1>, %x: vector<2x[2]xf32>) {
  // expected-error @+1 {{in the shape of}}
  %0 = arm_sve.masked.divf %on, %x, %x : vector<[2]x2xi1>, vector<2x[2]xf32>
  return
}
