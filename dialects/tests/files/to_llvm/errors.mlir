// FLAGS: --convert-to-llvm --split-input-file --verify-diagnostics --allow-unregistered-dialect
// expected-error @+1 {{'func.func' op cannot be lowered: `tensor<4xf32>` has no counterpart in LLVM IR}}
func.func private @f(tensor<4xf32>)

// -----
func.func @f() {
  // expected-error @+1 {{`i0` has no counterpart in LLVM IR}}
  %0 = arith.constant 0 : i0
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{has no strides}}
  %0 = memref.alloc() : memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{is not the number of an address space}}
  %0 = memref.alloca() : memref<f32, "fast">
  return
}

// -----
func.func @f(%m: memref<4xi32>) {
  // expected-error @+1 {{differ in size}}
  %0 = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  return
}

// -----
func.func @f(%v: vector<[4]xf32>) {
  // expected-error @+1 {{needs a fixed number of at most 65536 lanes}}
  %0 = math.erf %v : vector<[4]xf32>
  return
}

// -----
// expected-error @+1 {{cannot be passed as a bare pointer}}
func.func private @f(memref<?xf32>) attributes {llvm.bareptr}

// -----
// expected-error @+1 {{has the name of a C function}}
func.func @free() { return }

func.func @f(%m: memref<f32>) {
  // expected-note @+1 {{this needs it}}
  memref.dealloc %m : memref<f32>
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @+1 {{shares a successor with an op that has no lowering}}
  cf.br ^loop(%i : index)
^loop(%j: index):
  // expected-note @+1 {{this is that op}}
  "other.jump"(%j)[^loop] : (index) -> ()
}

// -----
func.func @f(%n: index, %t: !llvm.ptr) {
  %0 = "other.tensor"() : () -> tensor<4xf32>
  // expected-error @+1 {{while it has shared tensors}}
  %1 = scf.forall (%i) in (%n) shared_outs(%out = %0) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  return
}

// -----
// expected-error @+1 {{`index` has 8 to 64 bits, not 128}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 128 : i32>} {}
