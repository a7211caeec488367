// FLAGS: --inline
func.func private @fill(memref<?xf32>)

func.func private @fixed() {
  %slot = memref.alloca() : memref<4xf32>
  %any = memref.cast %slot : memref<4xf32> to memref<?xf32>
  call @fill(%any) : (memref<?xf32>) -> ()
  return
}

func.func private @sized(%n: index) {
  %slot = memref.alloca(%n) : memref<?xf32>
  call @fill(%slot) : (memref<?xf32>) -> ()
  return
}

// A fixed slot leaves a sequential loop, but not a parallel one. One of any size stays in its callee.
func.func @caller(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    func.call @fixed() : () -> ()
    func.call @sized(%i) : (index) -> ()
  }
  scf.forall (%i) in (%n) {
    func.call @fixed() : () -> ()
  }
  return
}
