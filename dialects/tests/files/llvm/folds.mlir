// FLAGS: --canonicalize --cse
llvm.func @use(...)

llvm.func @integers() -> i32 {
  %one = llvm.mlir.constant(1 : index) : i32
  %wrapped = llvm.mlir.constant(259 : i64) : i8
  %three = llvm.zext %wrapped : i8 to i32
  %eight = llvm.shl %one, %three : i32
  %nine = llvm.or %eight, %one : i32
  llvm.return %nine : i32
}

llvm.func @shift_past_the_width() -> i8 {
  %eight = llvm.mlir.constant(8 : i8) : i8
  %0 = llvm.shl %eight, %eight : i8
  llvm.return %0 : i8
}

llvm.func @comparisons(%v: vector<2xi8>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %far_slot = llvm.alloca %one x i8 : (i32) -> !llvm.ptr<5>
  %far_null = llvm.mlir.zero : !llvm.ptr<5>
  %0 = llvm.icmp "ne" %null, %slot : !llvm.ptr
  %1 = llvm.icmp "eq" %far_slot, %far_null : !llvm.ptr<5>
  %2 = llvm.icmp "ne" %v, %v : vector<2xi8>
  llvm.call @use(%0, %1, %2) vararg(!llvm.func<void (...)>) : (i1, i1, vector<2xi1>) -> ()
  llvm.return
}

llvm.func @addresses(%p: !llvm.ptr, %x: i64) {
  %zero = llvm.mlir.constant(0 : index) : i64
  %back = llvm.mlir.constant(255 : i64) : i8
  %far = llvm.mlir.constant(268435456 : i64) : i64
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %1 = llvm.getelementptr %p[%back, %x, %far] : (!llvm.ptr, i8, i64, i64) -> !llvm.ptr, !llvm.array<2 x array<2 x i8>>
  %2 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %3 = llvm.addrspacecast %2 : !llvm.ptr<1> to !llvm.ptr
  %4 = llvm.bitcast %x : i64 to f64
  %5 = llvm.bitcast %4 : f64 to vector<2xi32>
  %6 = llvm.bitcast %5 : vector<2xi32> to vector<8xi8>
  llvm.call @use(%0, %1, %3, %6) vararg(!llvm.func<void (...)>) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, vector<8xi8>) -> ()
  llvm.return
}

!pair = !llvm.struct<(i8, i8)>
!pairs = !llvm.array<2 x !pair>
llvm.func @parts(%all: !pairs, %pair: !pair, %x: i8, %a: vector<1xi8>, %b: vector<1xi8>) {
  %0 = llvm.insertvalue %pair, %all[0] : !pairs
  %1 = llvm.insertvalue %x, %0[1, 0] : !pairs
  %inserted = llvm.extractvalue %1[1, 0] : !pairs
  %inside = llvm.extractvalue %1[0, 1] : !pairs
  %mixed = llvm.extractvalue %1[1] : !pairs
  %untouched = llvm.extractvalue %mixed[1] : !pair
  %zeros = llvm.mlir.zero : !pairs
  %zero = llvm.extractvalue %zeros[1, 1] : !pairs
  %table = llvm.mlir.constant(dense<[1, 2, 3, 4]> : tensor<4xi8>) : !llvm.array<4 x i8>
  %three = llvm.extractvalue %table[2] : !llvm.array<4 x i8>
  %square = llvm.mlir.constant(dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>
  %four = llvm.extractvalue %square[1, 1] : !llvm.array<2 x array<2 x i8>>
  %second = llvm.shufflevector %a, %b [1] : vector<1xi8>
  llvm.call @use(%inserted, %inside, %mixed, %untouched, %zero, %three, %four, %second) vararg(!llvm.func<void (...)>) : (i8, i8, !pair, i8, i8, i8, i8, vector<1xi8>) -> ()
  llvm.return
}

// Of each pair of loads, only the plain ones are merged, and only the plain one is dead.
llvm.func @accesses(%p: !llvm.ptr, %f: f64) {
  %0 = llvm.load %p : !llvm.ptr -> i8
  %1 = llvm.load %p : !llvm.ptr -> i8
  %2 = llvm.load volatile %p : !llvm.ptr -> i8
  %3 = llvm.load volatile %p : !llvm.ptr -> i8
  %4 = llvm.load %p atomic unordered {alignment = 1 : i64} : !llvm.ptr -> i8
  %5 = llvm.load %p atomic unordered {alignment = 1 : i64} : !llvm.ptr -> i8
  llvm.call @use(%0, %1, %2, %3, %4, %5) vararg(!llvm.func<void (...)>) : (i8, i8, i8, i8, i8, i8) -> ()
  %dead = llvm.load %p : !llvm.ptr -> i16
  %volatile = llvm.load volatile %p : !llvm.ptr -> i16
  %atomic = llvm.load %p atomic acquire {alignment = 2 : i64} : !llvm.ptr -> i16
  llvm.inline_asm "dead", "" : () -> ()
  llvm.inline_asm "", "~{memory}" : () -> ()
  %quiet = llvm.intr.experimental.constrained.fptrunc %f tonearest ignore : f64 to f32
  %loud = llvm.intr.experimental.constrained.fptrunc %f tonearest strict : f64 to f32
  llvm.return
}

// A constant's attribute need not have its type, which the folds of other dialects must survive.
func.func @foreign_folds() -> (i32, i1) {
  %0 = llvm.mlir.constant(1 : index) : i32
  %1 = llvm.mlir.constant(2 : i8) : i32
  %2 = arith.addi %0, %1 : i32
  %3 = arith.muli %1, %1 : i32
  %4 = arith.cmpi slt, %2, %3 : i32
  return %2, %4 : i32, i1
}
