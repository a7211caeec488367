// FLAGS: --split-input-file --verify-diagnostics
func.func @f() {
  // expected-error @+1 {{has 0 size operands}}
  %a = memref.alloc() : memref<?xf32>
  return
}
// -----
func.func @f(%i: index) {
  // expected-error @+1 {{has 1 symbols}}
  %a = memref.alloc()[%i] : memref<2xf32>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{a positive power of two}}
  %a = memref.alloca() {alignment = 3} : memref<f32>
  return
}
// -----
func.func @f(%b: memref<8xi8>) {
  // expected-error @+1 {{needs the identity layout}}
  %a = memref.realloc %b : memref<8xi8> to memref<4xi8, strided<[2]>>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %i: index) {
  // expected-error @+1 {{has 1 indices}}
  %a = memref.load %m[%i] : memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %f: memref<8xf32>) {
  // expected-error @+1 {{same shape}}
  memref.copy %m, %f : memref<4x6xf32> to memref<8xf32>
  return
}
// -----
func.func @f(%b: memref<8xi8>, %i: index) {
  // expected-error @+1 {{'write' or 'read'}}
  memref.prefetch %b[%i], fetch, locality<1>, data : memref<8xi8>
  return
}
// -----
func.func @f(%b: memref<8xi8>, %i: index) {
  // expected-error @+1 {{takes 0 or 2 operands}}
  memref.dma_start %b[%i], %b[%i], %i, %b[%i], %i : memref<8xi8>, memref<8xi8>, memref<8xi8>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %b: memref<8xi8>, %i: index) {
  // expected-error @+1 {{for the number of elements}}
  memref.dma_start %b[%i], %m[%i], %i, %b[%i] : memref<8xi8>, memref<4x6xf32>, memref<8xi8>
  return
}
// -----
func.func @f(%f: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{cannot combine elements}}
  %a = memref.atomic_rmw maxs %x, %f[%i] : (f32, memref<8xf32>) -> f32
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{another shape}}
  %a = memref.cast %m : memref<4x6xf32> to memref<?x5xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{another layout}}
  %a = memref.cast %m : memref<4x6xf32> to memref<4x6xf32, strided<[?, 2]>>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{only the memory space}}
  %a = memref.memory_space_cast %m : memref<4x6xf32> to memref<?x6xf32, 1>
  return
}
// -----
func.func @f(%b: memref<8xi8>, %i: index) {
  // expected-error @+1 {{another memory space}}
  %a = memref.view %b[%i][] : memref<8xi8> to memref<2xf32, 1>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{transposing gives}}
  %a = memref.transpose %m (a, b) -> (b, a) : memref<4x6xf32> to memref<6x4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{reaches index 6 of dimension 1}}
  %a = memref.subview %m[0, 2] [4, 3] [1, 2] : memref<4x6xf32> to memref<4x3xf32, strided<[6, 2], offset: 2>>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{without dimensions of size 1}}
  %a = memref.subview %m[0, 0] [2, 6] [1, 1] : memref<4x6xf32> to memref<6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{needs 2 offsets}}
  %a = memref.subview %m[0] [2] [1] : memref<4x6xf32> to memref<2xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %i: index) {
  // expected-error @+1 {{has the size 3}}
  %a = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<4x6xf32> to memref<3xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %b: memref<8xi8>) {
  // expected-error @+1 {{a size for each dimension}}
  %a = memref.reshape %m(%b) : (memref<4x6xf32>, memref<8xi8>) -> memref<24xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @+1 {{in order}}
  %a = memref.collapse_shape %m [[1, 0]] : memref<4x6xf32> into memref<24xf32>
  return
}
// -----
func.func @f(%b: memref<8xi8>) {
  // expected-error @+1 {{is not the shape}}
  %a = memref.expand_shape %b [[0, 1]] output_shape [4, 2] : memref<8xi8> into memref<2x4xi8>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{not a 'memref.global'}}
  %a = memref.get_global @f : memref<f32>
  return
}
// -----
// expected-error @+1 {{must be inside a function}}
%a = memref.alloca() : memref<f32>
// -----
// expected-error @+1 {{its initial value has the type}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()
// -----
func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{only ops without effects}}
  %a = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^update(%x: f32):
    // expected-note @+1 {{may have some}}
    memref.store %x, %m[] : memref<f32>
    memref.atomic_yield %x : f32
  }
  return
}
