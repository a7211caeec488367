// FLAGS: --convert-to-llvm
memref.global "private" constant @table : memref<2x2xindex> = dense<[[1, 2], [3, 4]]> {alignment = 32}
memref.global @scalar : memref<f32, 3> = dense<1.5>
memref.global "private" @scratch : memref<4xi8> = uninitialized
memref.global "private" @elsewhere : memref<4xi8>

// What the types say costs no ops.
func.func @column(%i: index, %j: index) -> index {
  %0 = memref.get_global @table : memref<2x2xindex>
  %1 = memref.subview %0[0, %j] [2, 1] [1, 1] : memref<2x2xindex> to memref<2xindex, strided<[2], offset: ?>>
  %2 = memref.load %1[%i] {nontemporal = true} : memref<2xindex, strided<[2], offset: ?>>
  return %2 : index
}

func.func @heap(%n: index, %stride: index) {
  %0 = memref.alloc(%n) : memref<?xvector<8xf32>>
  %1 = memref.alloc(%n)[%stride] : memref<?xvector<8xf32>, strided<[?]>>
  memref.copy %0, %1 : memref<?xvector<8xf32>> to memref<?xvector<8xf32>, strided<[?]>>
  memref.dealloc %0 : memref<?xvector<8xf32>>
  return
}

// The last dimension may have size 1, and then its stride says nothing.
func.func @collapse(%m: memref<?x?xf32, strided<[?, ?]>>, %i: index) -> f32 {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32, strided<[?, ?]>> into memref<?xf32, strided<[?]>>
  %1 = memref.load %0[%i] : memref<?xf32, strided<[?]>>
  return %1 : f32
}

func.func @atomics(%ints: memref<i32>, %a: i32, %floats: memref<f32>, %x: f32) -> (i32, f32) {
  %0 = memref.atomic_rmw maxu %a, %ints[] : (i32, memref<i32>) -> i32
  %1 = memref.atomic_rmw mulf %x, %floats[] : (f32, memref<f32>) -> f32
  return %0, %1 : i32, f32
}
