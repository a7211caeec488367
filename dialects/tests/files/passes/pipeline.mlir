// FLAGS: --pass-pipeline=builtin.module(func.func(cse,canonicalize{max-iterations=4}),builtin.module(symbol-dce))

func.func private @unused(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

module @inner {
  func.func private @unused()
  func.func private @used()
  func.func @not_a_direct_child(%a: i32) {
    %0 = arith.muli %a, %a : i32
    call @used() : () -> ()
    return
  }
}
