// FLAGS: --canonicalize --allow-unregistered-dialect
func.func @constants(%x: i32) {
  %yes = arith.constant true
  %two = arith.constant 2 : i32
  cf.assert %yes, "holds"
  cf.cond_br %yes, ^choose, ^wrong
^choose:
  cf.switch %two : i32, [default: ^wrong, 2: ^right(%x : i32)]
^right(%y: i32):
  "t.right"(%y) : (i32) -> ()
  return
^wrong:
  "t.wrong"() : () -> ()
  return
}

func.func @empty_diamond(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left, ^right(%y : i32)
^left:
  cf.br ^end(%x : i32)
^right(%z: i32):
  cf.br ^end(%z : i32)
^end(%r: i32):
  return %r : i32
}

func.func @known_condition(%c: i1, %d: i1) {
  cf.cond_br %c, ^yes, ^no
^yes:
  "t.use"(%c) : (i1) -> ()
  cf.cond_br %c, ^check, ^no
^check:
  cf.cond_br %d, ^never, ^no
^never:
  ub.unreachable
^no:
  "t.use"(%c) : (i1) -> ()
  return
}

func.func @known_flag(%x: i8) {
  cf.switch %x : i8, [default: ^other, 1: ^one]
^one:
  cf.switch %x : i8, [default: ^a, 1: ^b]
^other:
  cf.switch %x : i8, [default: ^a, 1: ^b, 2: ^c, 3: ^a]
^a: "t.a"() : () -> ()
^b: "t.b"() : () -> ()
^c: "t.c"() : () -> ()
}

func.func @endless() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}
