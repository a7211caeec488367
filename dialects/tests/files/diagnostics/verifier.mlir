// FLAGS: --split-input-file
func.func @narrows(%x: i32) {
  %0 = arith.extsi %x : i32 to i8
  return
}

func.func @uses_too_early() {
  %0 = arith.addi %1, %1 : i32
  %1 = arith.constant 1 : i32
  return
}

func.func @inlined(%x: i32) {
  %0 = arith.addi %x, %x : i32 loc(callsite("<stdin>":14:8 to :17 at "<stdin>":13:1))
}

// -----

func.func @calls() {
  call @one() : () -> ()
  call @other() : () -> ()
  return
}
