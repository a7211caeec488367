// FLAGS: --cse --allow-unregistered-dialect
// Loads are merged only if nothing writes between them, and allocations never are.
func.func @f(%m: memref<f32>, %shape: memref<1xindex>, %n: index) {
  %a = memref.load %m[] : memref<f32>
  %b = memref.load %m[] : memref<f32>
  %old = memref.atomic_rmw addf %b, %m[] : (f32, memref<f32>) -> f32
  %c = memref.load %m[] : memref<f32>
  %p = memref.alloca() : memref<f32>
  %q = memref.alloca() : memref<f32>
  %r = memref.reshape %m(%shape) : (memref<f32>, memref<1xindex>) -> memref<?xf32>
  %zero = arith.constant 0 : index
  memref.store %n, %shape[%zero] : memref<1xindex>
  %s = memref.reshape %m(%shape) : (memref<f32>, memref<1xindex>) -> memref<?xf32>
  "t.use"(%a, %c, %p, %q, %r, %s) : (f32, f32, memref<f32>, memref<f32>, memref<?xf32>, memref<?xf32>) -> ()
  return
}
