// FLAGS: --pass-pipeline=builtin.module(func.func(test-lint))
func.func @first(%a: i32, %b: i32) -> i32 {
  %unused = arith.addi %a, %b : i32
  %divisor = arith.subi %a, %b : i32
  %0 = arith.divsi %a, %divisor : i32
  return %0 : i32
}

func.func @second(%a: i32) -> i32 {
  %0 = call @first(%a, %a) : (i32, i32) -> i32
  %1 = arith.divsi %a, %0 : i32
  return %1 : i32
}
