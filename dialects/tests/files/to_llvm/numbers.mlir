// FLAGS: --convert-to-llvm
// Flags and discardable attributes are kept.
func.func @flags(%a: i13, %x: f32, %i: index) -> (i13, i1, f32, i8) {
  %0 = arith.addi %a, %a overflow<nsw, nuw> {test.note} : i13
  %1 = arith.shrui %0, %a exact : i13
  %2 = arith.mulf %x, %x fastmath<nnan, contract> : f32
  %3 = arith.cmpf ule, %2, %x fastmath<ninf> : f32
  %4 = math.sqrt %2 fastmath<fast> : f32
  %5 = index.castu %i : index to i8
  return %1, %3, %4, %5 : i13, i1, f32, i8
}

// No step overflows, and only a divisor that may be -1 is guarded.
func.func @division(%a: i8, %b: i8) -> i8 {
  %three = arith.constant 3 : i8
  %0 = arith.floordivsi %a, %b : i8
  %1 = arith.ceildivui %0, %b : i8
  %2 = arith.remsi %1, %b : i8
  %3 = arith.remsi %2, %three : i8
  return %3 : i8
}

func.func @constants() -> (vector<2xindex>, f8E4M3FN, vector<2x2xsi8>, vector<f32>, complex<f32>) {
  %0 = arith.constant dense<[1, -1]> : vector<2xindex>
  %1 = arith.constant -1.5 : f8E4M3FN
  %2 = arith.constant dense<3> : vector<2x2xsi8>
  %3 = arith.constant dense<0.5> : vector<f32>
  %4 = ub.poison : complex<f32>
  return %0, %1, %2, %3, %4 : vector<2xindex>, f8E4M3FN, vector<2x2xsi8>, vector<f32>, complex<f32>
}

func.func @vectors(%m: vector<2x4xi32>, %v: vector<2xf16>, %s: vector<[4]xf32>) -> (vector<2x4xi32>, f16, f32) {
  %0 = arith.maxui %m, %m : vector<2x4xi32>
  %1 = math.erf %v : vector<2xf16>
  %2 = vector.reduction <add>, %1 : vector<2xf16> into f16
  %3 = vector.reduction <maxnumf>, %s : vector<[4]xf32> into f32
  return %0, %2, %3 : vector<2x4xi32>, f16, f32
}
