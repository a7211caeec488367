// FLAGS: --inline
func.func private @largest(%v: vector<2xi8>) -> i8 {
  %r = vector.reduction <maxsi>, %v : vector<2xi8> into i8
  return %r : i8
}
func.func @caller(%v: vector<2xi8>) -> i8 {
  %r = call @largest(%v) : (vector<2xi8>) -> i8
  return %r : i8
}
