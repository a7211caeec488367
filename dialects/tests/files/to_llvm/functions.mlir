// FLAGS: --convert-to-llvm
func.func private @declared(memref<?xf32>, index {llvm.signext}) -> complex<f32> attributes {llvm.emit_c_interface}

func.func @defined(%m: memref<2x?xi8> {llvm.noalias}, %p: !llvm.ptr {llvm.byval = index}) -> (i1 {llvm.zeroext})
    attributes {llvm.emit_c_interface, llvm.linkage = #llvm.linkage<internal>, no_inline} {
  %true = arith.constant true
  return %true : i1
}

func.func @bare(%m: memref<4xf32> {llvm.noalias}) -> memref<4xf32> attributes {llvm.bareptr} {
  return %m : memref<4xf32>
}

func.func private @variadic(i32) attributes {func.varargs = true}

// The descriptor of an unranked result goes through the heap.
func.func @unranked(%m: memref<*xf32>) -> memref<*xf32> {
  return %m : memref<*xf32>
}

func.func @calls(%m: memref<4xf32>, %u: memref<*xf32>, %n: i32) {
  %0 = call @bare(%m) : (memref<4xf32>) -> memref<4xf32>
  call @variadic(%n) : (i32) -> ()
  %f = constant @unranked : (memref<*xf32>) -> memref<*xf32>
  %1 = call_indirect %f(%u) : (memref<*xf32>) -> memref<*xf32>
  return
}
