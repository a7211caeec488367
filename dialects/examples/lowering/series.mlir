// z + z^2 + z^4, or z + z^2 if not %long.
func.func private @series(%z: !gauss.int, %long: i1) -> !gauss.int {
  %square = gauss.mul %z, %z : !gauss.int
  %short = gauss.add %z, %square : !gauss.int
  cf.cond_br %long, ^more, ^done(%short : !gauss.int)
^more:
  %fourth = gauss.mul %square, %square : !gauss.int
  %all = gauss.add %short, %fourth : !gauss.int
  cf.br ^done(%all : !gauss.int)
^done(%sum: !gauss.int):
  return %sum : !gauss.int
}

// For z = 3 + i the sum is 39 + 103i. Returns 1000 * 39 + 103.
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %thousand = arith.constant 1000 : i64
  %true = arith.constant true
  %z = gauss.make %three, %one : !gauss.int
  %sum = call @series(%z, %true) : (!gauss.int, i1) -> !gauss.int
  %re, %im = gauss.parts %sum : !gauss.int
  %scaled = arith.muli %re, %thousand : i64
  %answer = arith.addi %scaled, %im : i64
  return %answer : i64
}
