// FLAGS: --loop-invariant-code-motion --allow-unregistered-dialect

func.func @nest(%n: index, %a: i32, %b: i32, %c: i1, %m: memref<i32>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %both = arith.addi %a, %b : i32
      %chained = arith.muli %both, %both : i32
      %inner_only = arith.muli %i, %i : index
      %may_trap = arith.divsi %a, %b : i32
      %loaded = memref.load %m[] : memref<i32>
      scf.if %c {
        %seldom = arith.subi %a, %b : i32
        "u.use"(%seldom) : (i32) -> ()
      }
      "u.use"(%chained, %inner_only, %may_trap, %loaded, %j) : (i32, index, i32, i32, index) -> ()
    }
  }
  return
}

func.func @branches(%a: i32, %c: i1) {
  cf.br ^head(%a : i32)
^head(%x: i32):
  %always = arith.muli %a, %a : i32
  %varies = arith.addi %x, %always : i32
  cf.cond_br %c, ^side, ^latch
^side:
  %seldom = arith.subi %a, %always : i32
  "u.use"(%seldom) : (i32) -> ()
  cf.br ^latch
^latch:
  cf.cond_br %c, ^head(%varies : i32), ^end
^end:
  return
}
