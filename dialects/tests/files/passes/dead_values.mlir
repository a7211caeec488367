// FLAGS: --remove-dead-values --allow-unregistered-dialect

func.func private @pair(%used: i32 {u.tag}, %passed_round: i32 {u.gone}, %c: i1) -> (i32, i32 {u.kept}) {
  %r = scf.if %c -> i32 {
    %again:2 = func.call @pair(%used, %passed_round, %c) : (i32, i32, i1) -> (i32, i32)
    scf.yield %again#0 : i32
  } else {
    scf.yield %passed_round : i32
  }
  return %r, %used : i32, i32
}

func.func private @escapes(%unused: i32) -> i32 { return %unused : i32 }

func.func @main(%a: i32, %unused: i32, %c: i1, %n: index) -> i32 {
  "u.register"() {callback = @escapes} : () -> ()
  %costly = arith.muli %a, %a : i32
  %p:2 = call @pair(%a, %costly, %c) : (i32, i32, i1) -> (i32, i32)
  %ignored = call @escapes(%a) : (i32) -> i32
  %r:3 = scf.for %i = %n to %n step %n iter_args(%sum = %p#1, %dead = %p#0, %inside = %a) -> (i32, i32, i32) {
    %more = arith.addi %sum, %inside : i32
    %dead_too = arith.addi %dead, %sum : i32
    scf.yield %more, %dead_too, %sum : i32, i32, i32
  }
  cf.cond_br %c, ^end(%r#0, %r#1 : i32, i32), ^end(%a, %costly : i32, i32)
^end(%x: i32, %y: i32):
  return %x : i32
}
