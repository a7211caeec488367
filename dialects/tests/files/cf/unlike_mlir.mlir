// FLAGS: --canonicalize --allow-unregistered-dialect
// The first case of 1 hides the second. MLIR drops only the first, so 1 goes to `t.hidden`.
func.func @hidden_case(%x: i8) {
  cf.switch %x : i8, [default: ^usual, 1: ^usual, 1: ^hidden]
^usual: "t.usual"() : () -> ()
^hidden: "t.hidden"() : () -> ()
}

// Joining the blocks of a loop that has lost its entry would make `%next` its own operand.
// MLIR does not finish on this.
func.func @dead_loop(%c: i1) {
  %no = arith.constant false
  %one = arith.constant 1 : i32
  cf.cond_br %no, ^head(%one : i32), ^end
^head(%i: i32):
  "t.use"(%i) : (i32) -> ()
  cf.cond_br %c, ^body, ^end
^body:
  %next = arith.addi %i, %one : i32
  cf.br ^head(%next : i32)
^end:
  return
}
