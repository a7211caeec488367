// FLAGS: --mlir-to-llvmir

llvm.func @llvm.trap()

llvm.func @scalars(%x: f32, %n: i32, %p: !llvm.ptr, %q: !llvm.ptr<1>) {
  %0 = llvm.intr.sqrt(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %1 = llvm.intr.sqrt(%0) : (f32) -> f32
  %2 = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  %3 = llvm.intr.lround(%x) : (f32) -> i64
  %4 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %5 = "llvm.intr.ctlz"(%n) <{is_zero_poison = true}> : (i32) -> i32
  %6 = "llvm.intr.umul.with.overflow"(%n, %n) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %7 = llvm.intr.expect.with.probability %n, %n, 0.75 : i32
  %8 = "llvm.intr.is.constant"(%4) : (!llvm.struct<(f32, i32)>) -> i1
  %9 = llvm.intr.experimental.constrained.fptrunc %x towardzero strict : f32 to f16
  %10 = llvm.intr.invariant.start 16, %q : !llvm.ptr<1>
  llvm.intr.invariant.end %10, 16, %q : !llvm.ptr<1>
  llvm.intr.assume %8 ["align"(%p, %n : !llvm.ptr, i32)] : i1
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {}, {}]}> : (!llvm.ptr, !llvm.ptr<1>, i32) -> ()
  %byte = llvm.mlir.constant(-1 : i8) : i8
  "llvm.intr.memset.inline"(%p, %byte) <{isVolatile = true, len = 24 : i64}> : (!llvm.ptr, i8) -> ()
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %same = llvm.bitcast %slot : !llvm.ptr to !llvm.ptr
  llvm.intr.lifetime.start %same : !llvm.ptr
  llvm.intr.vacopy %p to %p : !llvm.ptr, !llvm.ptr
  %11 = llvm.call_intrinsic "llvm.smax"(%n, %n) : (i32, i32) -> i32
  llvm.call_intrinsic "llvm.fake.use"(%11) : (i32) -> ()
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  llvm.intr.trap
  llvm.return
}

llvm.func @vectors(%v: vector<4xf32>, %s: vector<[4]xf32>, %mask: vector<4xi1>, %p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %n: i32) {
  %start = llvm.mlir.constant(-0.0 : f32) : f32
  %ones = llvm.mlir.constant(dense<1.0> : vector<[4]xf32>) : vector<[4]xf32>
  %0 = "llvm.intr.vector.reduce.fadd"(%start, %ones) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<[4]xf32>) -> f32
  %1 = llvm.intr.vector.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %2 = llvm.intr.masked.load %p, %mask {alignment = 16 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  llvm.intr.masked.scatter %2, %ps, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %3 = "llvm.intr.vp.fptosi"(%v, %mask, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi8>
  %4 = llvm.intr.matrix.multiply %v, %v {lhs_rows = 4 : i32, lhs_columns = 1 : i32, rhs_columns = 4 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<16xf32>
  llvm.return
}
