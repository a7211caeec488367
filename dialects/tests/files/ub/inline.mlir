// FLAGS: --inline
func.func private @next(%x: i8) -> (i8, i8) {
  %one = arith.constant 1 : i8
  %sum = arith.addi %x, %one : i8
  %any = ub.poison : i8
  return %sum, %any : i8, i8
}

func.func private @checked(%ok: i1, %x: i8) -> i8 {
  cf.cond_br %ok, ^fine, ^never
^fine:
  return %x : i8
^never:
  ub.unreachable
}

func.func @caller(%ok: i1, %x: i8) -> (i8, i8) {
  %sum, %any = call @next(%x) : (i8) -> (i8, i8)
  %y = call @checked(%ok, %sum) : (i1, i8) -> i8
  return %y, %any : i8, i8
}
