// FLAGS: --control-flow-sink --allow-unregistered-dialect

func.func @sink(%a: i32, %c: i1, %n: index, %m: memref<i32>) {
  %first = arith.muli %a, %a : i32
  %deep = arith.divsi %first, %a : i32
  %both_arms = arith.addi %a, %a : i32
  %in_loop = arith.subi %a, %both_arms : i32
  %loaded = memref.load %m[] : memref<i32>
  scf.if %c {
    scf.if %c { "u.use"(%deep, %loaded) : (i32, i32) -> () }
  } else {
    scf.for %i = %n to %n step %n {
      scf.if %c { "u.use"(%in_loop) : (i32) -> () }
    }
  }
  "u.use"(%both_arms) : (i32) -> ()
  return
}
