// FLAGS: --split-input-file --verify-diagnostics
func.func @f(%x: i32) {
  // expected-error @+1 {{passes `i32` to argument #0 of successor #0, which takes `i64`}}
  cf.br ^a(%x : i32)
^a(%y: i64): return
}
// -----
func.func @f(%c: i1) {
  // expected-error @+1 {{has 2 successors, but 3 weights}}
  cf.cond_br %c weights([1, 2, 3]), ^a, ^a
^a: return
}
// -----
func.func @f(%c: i1) {
  // expected-error @+1 {{must have a weight that is not zero}}
  cf.cond_br %c weights([0, 0]), ^a, ^a
^a: return
}
// -----
func.func @f(%x: i8) {
  // expected-error @+1 {{out of the range of `i8`}}
  cf.switch %x : i8, [default: ^a, 300: ^a]
^a: return
}
// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{expected}}
  cf.switch %x : f32, [default: ^a, 1: ^a]
^a: return
}
// -----
func.func @f(%x: i8) {
  // expected-error @+1 {{there are 2 operands, but 1 types}}
  cf.switch %x : i8, [default: ^a(%x, %x : i8)]
^a: return
}
// -----
func.func @f(%x: i8) {
  // expected-error @+1 {{has a flag of type `i8`, but cases of type `i16`}}
  "cf.switch"(%x)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi16>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^a: return
}
// -----
func.func @f(%x: i8) {
  // expected-error @+1 {{has 0 case values, but 1 blocks}}
  "cf.switch"(%x)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^a: return
}
