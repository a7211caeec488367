// FLAGS: --allow-unregistered-dialect
memref.global "private" @scratch : memref<2xi32> = uninitialized
memref.global @elsewhere : memref<i32>
memref.global constant @primes : memref<2xi32, 1> = dense<[2, 3]> {alignment = 4}

func.func @forms(%m: memref<4xf32>, %i: index, %tag: memref<1xi32>) {
  %r = memref.alloca_scope -> (index) {
    memref.alloca_scope.return %i : index
  } {note}
  memref.alloca_scope {
  }
  %old = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^update(%x: f32):
    memref.atomic_yield %x : f32
  } {note}
  memref.dma_start %m[%i], %m[%i], %i, %tag[%i], %i, %i {note} : memref<4xf32>, memref<4xf32>, memref<1xi32>
  memref.prefetch %m[%i], write, locality<0>, instr {note} : memref<4xf32>
  %t = memref.transpose %m (a) -> (a) {note} : memref<4xf32> to memref<4xf32, strided<[1]>>
  %x = memref.load %m[%i] {nontemporal = true, alignment = 8} : memref<4xf32>
  %primes = memref.get_global @primes : memref<2xi32, 1>
  %shifted = memref.alloc()[%i] : memref<4xf32, strided<[1], offset: ?>>
  %tiled = memref.alloc()[%i] : memref<4xf32, #t.tiles<2>>
  %cell = memref.alloca() : memref<f32>
  %parts:2 = memref.extract_strided_metadata %cell : memref<f32> -> memref<f32>, index
  %unit = memref.expand_shape %cell [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  %back = memref.subview %m[3] [2] [-2] : memref<4xf32> to memref<2xf32, strided<[-2], offset: 3>>
  return
}

// What is not registered may be a scope for stack memory.
"t.kernel"() ({
  %cell = memref.alloca() : memref<f32, #t.space<private>>
}) : () -> ()
