// FLAGS: --split-input-file --verify-diagnostics
func.func @f(%n: i32) {
  // expected-error @+1 {{must be a float}}
  %0 = math.sqrt %n : i32
  return
}

// -----

func.func @f(%x: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{same shape}}
  %0 = math.fpowi %x, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%x: vector<2xf32>) {
  // expected-error @+1 {{`i1` in the shape of}}
  %0 = "math.isnan"(%x) : (vector<2xf32>) -> vector<3xi1>
  return
}
