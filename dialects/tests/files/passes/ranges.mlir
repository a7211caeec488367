// FLAGS: --int-range-optimizations --allow-unregistered-dialect

func.func @loops(%byte: i8, %more: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c10 = arith.constant 10 : index
  %limit = arith.constant 256 : i32
  %wide = arith.extui %byte : i8 to i32
  %fits = arith.cmpi ult, %wide, %limit : i32
  %signed = arith.extsi %byte : i8 to i32
  %may_not_fit = arith.cmpi ult, %signed, %limit : i32
  "u.use"(%fits, %may_not_fit) : (i1, i1) -> ()
  %total = scf.for %i = %c0 to %c10 step %c1 iter_args(%sum = %c0) -> index {
    %in_bounds = arith.cmpi slt, %i, %c10 : index
    %not_last = arith.cmpi slt, %i, %c9 : index
    %same = arith.remui %i, %c10 : index
    %capped = arith.minsi %same, %c10 : index
    "u.use"(%in_bounds, %not_last, %capped) : (i1, i1, index) -> ()
    %next = arith.addi %sum, %c1 : index
    scf.yield %next : index
  }
  // The sum keeps growing, so its range is widened until it says nothing.
  %small = arith.cmpi slt, %total, %c9 : index
  "u.use"(%small) : (i1) -> ()
  return
}
