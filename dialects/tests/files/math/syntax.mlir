// FLAGS:
func.func @all_forms(%x: bf16, %v: vector<[2]xf32>, %t: tensor<?xf64>, %n: tensor<3xi8>) {
  %0 = math.tanh %x fastmath<afn,nsz> : bf16
  %1 = math.atan2 %v, %v {note} : vector<[2]xf32>
  %2 = math.fma %t, %t, %t fastmath<fast> : tensor<?xf64>
  %3 = math.clampf %x to [%0, %x] fastmath<nnan> : bf16
  %4:2 = math.sincos %v : vector<[2]xf32>
  %5 = math.isinf %v {fastmath = #arith.fastmath<nnan>} : vector<[2]xf32>
  %6 = math.fpowi %t, %n : tensor<?xf64>, tensor<3xi8>
  %7 = math.ipowi %n, %n : tensor<3xi8>
  %8 = math.cttz %n : tensor<3xi8>
  return
}
