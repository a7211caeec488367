// FLAGS: --apply-pdl=%S/shifts.pdl
func.func @f(%a: i32, %b: i32, %wide: i64) -> (i32, i32, i64) {
  %twice = arith.addi %a, %a : i32
  %fourfold = arith.addi %twice, %twice : i32
  %other_operands = arith.addi %a, %b : i32
  %other_type = arith.addi %wide, %wide : i64
  return %fourfold, %other_operands, %other_type : i32, i32, i64
}
