// FLAGS: --sroa --mem2reg --allow-unregistered-dialect

llvm.func @setjmp(!llvm.ptr) -> i32
llvm.func @checkpoint() attributes {passthrough = ["returns_twice"]}
llvm.func @work()

llvm.func @observable_accesses_stay(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  llvm.store volatile %x, %a : i32, !llvm.ptr
  %0 = llvm.load %b atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// After a second return, %changed may hold what was stored after the first.
llvm.func @returning_twice(%buffer: !llvm.ptr, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %changed = llvm.alloca %one x i32 {changed} : (i32) -> !llvm.ptr
  %fixed = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %later = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %changed : i32, !llvm.ptr
  llvm.store %x, %fixed : i32, !llvm.ptr
  %0 = llvm.call @setjmp(%buffer) : (!llvm.ptr) -> i32
  %1 = llvm.load %changed : !llvm.ptr -> i32
  llvm.store %0, %changed : i32, !llvm.ptr
  llvm.store %1, %later : i32, !llvm.ptr
  llvm.call @work() : () -> ()
  %2 = llvm.load %fixed : !llvm.ptr -> i32
  %3 = llvm.load %later : !llvm.ptr -> i32
  %4 = llvm.add %2, %3 : i32
  llvm.return %4 : i32
}

llvm.func @marked_as_returning_twice(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %a : i32, !llvm.ptr
  llvm.call @checkpoint() : () -> ()
  %0 = llvm.load %a : !llvm.ptr -> i32
  llvm.store %one, %a : i32, !llvm.ptr
  llvm.call @work() : () -> ()
  llvm.return %0 : i32
}

// The bytes after the `i8` may belong to another member of a union.
llvm.func @padding_is_copied(%from: !llvm.ptr, %to: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(4 : i32) : i32
  %a = llvm.alloca %one x !llvm.struct<(i8, i16)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%a, %from, %size) <{isVolatile = false, arg_attrs = [{}, {llvm.align = 4}, {}]}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy.inline"(%to, %a) <{isVolatile = false, len = 4 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @part_of_a_value(%p: !llvm.ptr, %byte: i8) -> f64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %a : !llvm.ptr
  llvm.store %p, %a : !llvm.ptr, !llvm.ptr
  llvm.store %byte, %a : i8, !llvm.ptr
  %0 = llvm.load %a : !llvm.ptr -> f64
  llvm.intr.lifetime.end %a : !llvm.ptr
  llvm.return %0 : f64
}

llvm.func @overlapping_accesses_share_a_piece(%x: i64) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x !llvm.array<8 x i32> {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %first = llvm.getelementptr %a[0, 3] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<8 x i32>
  %second = llvm.getelementptr %first[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %first {alignment = 4 : i64} : i64, !llvm.ptr
  %0 = llvm.load %second {alignment = 16 : i64} : !llvm.ptr -> i32
  llvm.return %0 : i32
}

llvm.func @unknown_ops(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %merged = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %captured = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %captured : i32, !llvm.ptr
  "other.closure"() ({
    %0 = llvm.load %captured : !llvm.ptr -> i32
    "other.yield"(%0) : (i32) -> ()
  }) : () -> ()
  "other.branch"()[^set, ^end] : () -> ()
^set:
  llvm.store %x, %merged : i32, !llvm.ptr
  llvm.br ^end
^end:
  %1 = llvm.load %merged : !llvm.ptr -> i32
  llvm.return %1 : i32
}
