// FLAGS: --canonicalize
// A loop without effects is erased only if it is known to end.
func.func @may_spin(%c: i1, %n: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  // An even step never meets an odd limit.
  scf.while (%i = %zero) : (i8) -> i8 {
    %more = arith.cmpi ne, %i, %n : i8
    scf.condition(%more) %i : i8
  } do {
  ^next(%i: i8):
    %j = arith.addi %i, %two : i8
    scf.yield %j : i8
  }
  // Every number is at most 127.
  scf.while (%i = %zero) : (i8) -> i8 {
    %more = arith.cmpi sle, %i, %n : i8
    scf.condition(%more) %i : i8
  } do {
  ^next(%i: i8):
    %j = arith.addi %i, %one : i8
    scf.yield %j : i8
  }
  scf.for %i = %zero to %n step %one : i8 {
    scf.execute_region {
      cf.br ^spin
    ^spin:
      cf.cond_br %c, ^spin, ^done
    ^done:
      scf.yield
    }
  }
  return
}

func.func @all_end(%c: i1, %n: i8, %m: index) {
  %false = arith.constant false
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  scf.while : () -> () {
    scf.condition(%false)
  } do {
    scf.yield
  }
  scf.while (%i = %zero) : (i8) -> i8 {
    %more = arith.cmpi slt, %i, %n : i8
    scf.condition(%more) %i : i8
  } do {
  ^next(%i: i8):
    %j = arith.addi %i, %one : i8
    scf.yield %j : i8
  }
  scf.while (%i = %n) : (i8) -> i8 {
    %j = arith.subi %i, %one : i8
    %more = arith.cmpi ne, %j, %zero : i8
    scf.condition(%more) %j : i8
  } do {
  ^next(%i: i8):
    scf.yield %i : i8
  }
  scf.for %i = %zero to %n step %n : i8 {
  }
  scf.parallel (%i) = (%m) to (%m) step (%m) {
  }
  scf.forall (%i) in (%m) {
  }
  return
}
