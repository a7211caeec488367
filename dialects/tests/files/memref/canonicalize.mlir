// FLAGS: --canonicalize --allow-unregistered-dialect
func.func @sizes(%n: index, %bytes: memref<?xi8>) -> (index, index, index, memref<?x?xf32>, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %m = memref.alloc(%n, %c5) {alignment = 64, note} : memref<?x?xf32>
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %any = memref.cast %m : memref<?x?xf32> to memref<*xf32>
  %rank = memref.rank %any : memref<*xf32>
  %v = memref.view %bytes[%n][%c5] : memref<?xi8> to memref<?xf32>
  return %rows, %columns, %rank, %m, %v : index, index, index, memref<?x?xf32>, memref<?xf32>
}

// The value that is stored keeps its cast, and so does a copy whose shapes would differ.
func.func @casts(%m: memref<4xf32>, %wide: memref<8xf32>, %box: memref<memref<?xf32>>, %i: index) -> f32 {
  %c = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.store %c, %box[] : memref<memref<?xf32>>
  memref.copy %c, %wide : memref<?xf32> to memref<8xf32>
  memref.copy %c, %m : memref<?xf32> to memref<4xf32>
  %x = memref.load %c[%i] : memref<?xf32>
  memref.dealloc %c : memref<?xf32>
  return %x : f32
}

func.func @no_elements(%none: memref<0xf32>, %any: memref<?xf32>) {
  memref.copy %none, %any : memref<0xf32> to memref<?xf32>
  memref.copy %any, %none : memref<?xf32> to memref<0xf32>
  return
}

func.func @never_read(%m: memref<4xf32>, %x: f32, %i: index, %box: memref<memref<4xf32>>) {
  %unread = memref.alloc() : memref<4xf32>
  memref.store %x, %unread[%i] : memref<4xf32>
  memref.copy %m, %unread : memref<4xf32> to memref<4xf32>
  memref.dealloc %unread : memref<4xf32>
  %escapes = memref.alloc() : memref<4xf32>
  memref.store %escapes, %box[] : memref<memref<4xf32>>
  return
}

func.func @scopes(%m: memref<f32>) -> f32 {
  %x = memref.alloca_scope -> (f32) {
    %v = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %v : f32
  }
  memref.alloca_scope {
    "t.may_allocate"() : () -> ()
  }
  return %x : f32
}

func.func @metadata(%m: memref<?x3xf32>) -> (index, index, index, memref<?x3xf32>) {
  %a = memref.assume_alignment %m, 32 : memref<?x3xf32>
  %b = memref.assume_alignment %a, 8 : memref<?x3xf32>
  %c = memref.cast %m : memref<?x3xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %c
    : memref<?x?xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  return %offset, %sizes#0, %strides#0, %b : index, index, index, memref<?x3xf32>
}

// Two dynamic sizes can be split in another way than they were joined.
func.func @regrouping(%m: memref<?x?xf32>, %n: index) -> memref<?x?xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %again = memref.expand_shape %flat [[0, 1]] output_shape [%n, %n] : memref<?xf32> into memref<?x?xf32>
  return %again : memref<?x?xf32>
}
