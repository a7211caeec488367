// FLAGS: --sccp --allow-unregistered-dialect

// The loop passes on 1 only as long as the branch that would change it is never taken.
func.func @optimistic(%more: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^never
^never:
  %two = arith.addi %x, %one : i32
  cf.br ^latch(%two : i32)
^latch(%y: i32):
  cf.cond_br %more, ^loop(%y : i32), ^end
^end:
  return %y : i32
}

func.func @regions(%n: index, %other: i32) -> (i32, i32, i32) {
  %three = arith.constant 3 : i32
  %no = arith.constant false
  %picked = scf.if %no -> i32 { scf.yield %other : i32 } else { scf.yield %three : i32 }
  %r:2 = scf.for %i = %n to %n step %n iter_args(%fixed = %picked, %grows = %picked) -> (i32, i32) {
    %kept = arith.andi %fixed, %three : i32
    %next = arith.addi %grows, %fixed : i32
    scf.yield %kept, %next : i32, i32
  }
  return %picked, %r#0, %r#1 : i32, i32, i32
}

func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// Something that is not known names it, and so may call it.
func.func private @named(%x: i32) -> i32 { return %x : i32 }

func.func @calls() -> (i32, i32) {
  %five = arith.constant 5 : i32
  "u.register"() {callback = #u.ref<@named>} : () -> ()
  %0 = call @square(%five) : (i32) -> i32
  %1 = call @named(%five) : (i32) -> i32
  return %0, %1 : i32, i32
}

func.func @unknown_flow() -> i32 {
  %five = arith.constant 5 : i32
  %0 = "u.region"(%five) ({
  ^entry(%x: i32):
    %ten = arith.addi %five, %five : i32
    "u.yield"(%x, %ten) : (i32, i32) -> ()
  }) : (i32) -> i32
  "u.branch"(%0)[^end] : (i32) -> ()
^end(%y: i32):
  return %y : i32
}

// The step is zero, which the loop's verifier refuses of a constant.
func.func @stays_valid(%n: index) {
  %one = arith.constant 1 : index
  %zero = arith.subi %one, %one : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) { "u.use"(%zero) : (index) -> () }
  return
}
