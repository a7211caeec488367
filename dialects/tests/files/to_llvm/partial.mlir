// FLAGS: --convert-to-llvm --allow-unregistered-dialect
// An op without a lowering stays, and meets a memref through its whole descriptor.
func.func @stays(%m: memref<f32>, %i: index) -> f32 {
  %0 = "other.op"(%m, %i) : (memref<f32>, index) -> memref<f32>
  %1 = memref.load %0[] : memref<f32>
  return %1 : f32
}

func.func @from_descriptor(%d: !llvm.struct<(ptr, ptr, i64)>) -> f32 {
  %0 = builtin.unrealized_conversion_cast %d : !llvm.struct<(ptr, ptr, i64)> to memref<f32>
  %1 = memref.load %0[] : memref<f32>
  return %1 : f32
}

module @narrow attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @bits() -> index {
    %0 = index.sizeof
    %1 = index.constant 4294967297
    %2 = index.add %0, %1
    return %2 : index
  }
}
