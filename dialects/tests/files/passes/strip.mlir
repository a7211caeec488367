// FLAGS: --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope

func.func @f(%a: i32 loc("a")) {
  cf.br ^next(%a : i32) loc("branch")
^next(%b: i32 loc("b")):
  return loc(callsite("inner" at "outer"))
}
