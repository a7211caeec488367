// FLAGS: --pass-pipeline=builtin.module(func.func(test-lint)) --verify-diagnostics
func.func @first(%a: i32, %b: i32) -> i32 {
  // expected-warning @below {{is never used}}
  %unused = arith.addi %a, %b : i32
  // expected-note @below {{may be zero}}
  %divisor = arith.subi %a, %b : i32
  // expected-error @below {{is forbidden}}
  %0 = arith.divsi %a, %divisor : i32
  return %0 : i32
}

func.func @second(%a: i32) -> i32 {
  // expected-note @below {{may be zero}}
  // expected-remark @below {{could be inlined}}
  %0 = call @first(%a, %a) : (i32, i32) -> i32
  // expected-error @below {{is forbidden}}
  %1 = arith.divsi %a, %0 : i32
  return %1 : i32
}
