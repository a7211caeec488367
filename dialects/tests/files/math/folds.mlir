// FLAGS: --canonicalize
func.func @elementwise() -> (vector<3xf16>, vector<3xi1>, tensor<2xi70>, f32) {
  %x = arith.constant dense<[-0.5, 2.5, 0x7C00]> : vector<3xf16>
  %0 = math.roundeven %x : vector<3xf16>
  %1 = math.isfinite %x : vector<3xf16>
  %n = arith.constant dense<[0, 5]> : tensor<2xi70>
  %2 = math.ctlz %n : tensor<2xi70>
  %poison = ub.poison : f32
  %3 = math.floor %poison : f32
  return %0, %1, %2, %3 : vector<3xf16>, vector<3xi1>, tensor<2xi70>, f32
}

// Math libraries differ in the last digits of `sin(8)`, and `f6E2M3FN` ends before 8.
func.func @exact_only() -> (f64, f64, f64, f6E2M3FN) {
  %eight = arith.constant 8.0 : f64
  %0 = math.log2 %eight : f64
  %1 = math.sqrt %eight : f64
  %2 = math.sin %eight : f64
  %largest = arith.constant 7.5 : f6E2M3FN
  %3 = math.ceil %largest : f6E2M3FN
  return %0, %1, %2, %3 : f64, f64, f64, f6E2M3FN
}
