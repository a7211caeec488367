// FLAGS:
func.func @branches(%c: i1, %x: i32, %y: f32) {
  cf.assert %c, "a \"quoted\" reason" {note}
  cf.cond_br %c weights([3, 1]), ^one(%x : i32), ^two(%x, %y : i32, f32) {note}
^one(%a: i32):
  cf.br ^two(%a, %y : i32, f32)
^two(%b: i32, %f: f32):
  cf.switch %b : i32, [default: ^end, -1: ^one(%b : i32), 0x10: ^two(%b, %f : i32, f32)] {note}
^end:
  cf.switch %c : i1, [default: ^end]
}

// Negative cases of 64 bits or more keep their sign, since MLIR cannot read them without it.
func.func @wide(%x: i64, %y: i128) {
  cf.switch %x : i64, [default: ^next, -2: ^next]
^next:
  cf.switch %y : i128, [default: ^next, -1: ^next, 18446744073709551617: ^next]
}
