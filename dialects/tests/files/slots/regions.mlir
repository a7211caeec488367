// FLAGS: --sroa --mem2reg

func.func @sum_of_some(%n: index, %c: i1, %x: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xf32>
  memref.store %x, %pair[%zero] : memref<2xf32>
  scf.for %i = %zero to %n step %one {
    scf.if %c {
      %0 = memref.load %pair[%zero] : memref<2xf32>
      %1 = memref.load %pair[%one] : memref<2xf32>
      %2 = arith.addf %0, %1 : f32
      memref.store %2, %pair[%one] : memref<2xf32>
    }
  }
  %sum = memref.load %pair[%one] : memref<2xf32>
  return %sum : f32
}

// Iterations share an outer slot, so only one that they read, or their own, can go.
func.func @parallel(%n: index, %x: i32) {
  %read = memref.alloca() : memref<i32>
  %written = memref.alloca() {written} : memref<i32>
  memref.store %x, %read[] : memref<i32>
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %own = memref.alloca() : memref<i32>
    %0 = memref.load %read[] : memref<i32>
    memref.store %0, %own[] : memref<i32>
    %1 = memref.load %own[] : memref<i32>
    memref.store %1, %written[] : memref<i32>
  }
  return
}

// `llvm.br` cannot pass an index.
func.func @branch_refuses_the_type(%c: i1, %x: index) -> index {
  %slot = memref.alloca() : memref<index>
  cf.cond_br %c, ^set, ^end
^set:
  memref.store %x, %slot[] : memref<index>
  llvm.br ^end
^end:
  %0 = memref.load %slot[] : memref<index>
  return %0 : index
}
