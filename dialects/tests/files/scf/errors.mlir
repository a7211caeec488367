// FLAGS: --split-input-file --verify-diagnostics
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{does not dominate}}
  scf.for %i = %late to %n step %n {
    // expected-note @+1 {{defined here}}
    %late = arith.constant 0 : index
  }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{the loop carries 1 values, but has 2 types}}
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (i32, i32) {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{passes () from 'scf.yield' to region #0, which takes (i32)}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{expects a region with the arguments (index), but it has ()}}
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> ()
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{needs an `else` region}}
  %r = scf.if %c -> i32 { scf.yield %x : i32 }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{to its results, which are (i32)}}
  %r = scf.execute_region -> i32 { scf.yield %n : index }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{expects parent op}}
  scf.yield
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{to end with 'scf.condition'}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{from 'scf.condition' to region #1, which takes ()}}
  %r = scf.while : () -> i32 { scf.condition(%c) %x : i32 } do { scf.yield }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{has the case 1 twice}}
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{has the step 0, which is not positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{expected 1 operands, one for each index}}
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{reduces (), but has the results (i32)}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{returns `index`, but its region reduces `i32`}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 { scf.reduce(%x : i32) { ^entry(%a: i32, %b: i32): scf.reduce.return %n : index } }
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{expected 2 bounds, one for each index}}
  scf.forall (%i, %j) in (4) {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{reserved for dynamic indices}}
  scf.forall (%i) in (-9223372036854775808) {}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{implements `DeviceMapping`}}
  scf.forall (%i) in (4) {} {mapping = [1]}
  return
}
// -----
func.func @f(%n: index, %x: i32, %c: i1) {
  // expected-error @+1 {{does not combine in parallel}}
  scf.forall (%i) in (4) { scf.forall.in_parallel { %k = arith.constant 1 : i32 } }
  return
}
