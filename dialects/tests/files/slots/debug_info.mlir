// FLAGS: --sroa --mem2reg

#file = #llvm.di_file<"a.c" in "">
#scope = #llvm.di_subprogram<name = "f", file = #file>
#int = #llvm.di_basic_type<name = "int", sizeInBits = 32>
#pair = #llvm.di_composite_type<tag = DW_TAG_structure_type, sizeInBits = 64>
#n = #llvm.di_local_variable<scope = #scope, name = "n", type = #int>
#p = #llvm.di_local_variable<scope = #scope, name = "p">
#s = #llvm.di_local_variable<scope = #scope, name = "s", type = #llvm.di_derived_type<tag = DW_TAG_typedef, baseType = #pair>>

llvm.func @may_throw()
llvm.func @personality(...) -> i32

llvm.func @values_at_stores_and_merges(%x: i32) -> i32 attributes {personality = @personality} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %n = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %n : i32, !llvm.ptr
  llvm.intr.dbg.declare #n = %n : !llvm.ptr
  llvm.invoke @may_throw() to ^again unwind ^caught : () -> ()
^again:
  llvm.store %one, %n : i32, !llvm.ptr
  llvm.invoke @may_throw() to ^again unwind ^caught : () -> ()
^caught:
  %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  %1 = llvm.load %n : !llvm.ptr -> i32
  llvm.return %1 : i32
}

llvm.func @pointer_to_a_promoted_variable(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %n = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %p = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #n = %n : !llvm.ptr
  llvm.intr.dbg.declare #p = %p : !llvm.ptr
  llvm.store %n, %p : !llvm.ptr, !llvm.ptr
  %0 = llvm.load %p : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %0 : i32, !llvm.ptr
  %1 = llvm.load %n : !llvm.ptr -> i32
  llvm.return %1 : i32
}

llvm.func @fragments(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %s = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  %n = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #s = %s : !llvm.ptr
  // This variable is smaller than its slot.
  llvm.intr.dbg.declare #n = %n : !llvm.ptr
  %second = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  %beyond = llvm.getelementptr %n[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %x, %s : i32, !llvm.ptr
  llvm.store %one, %second : i32, !llvm.ptr
  llvm.store %x, %n : i32, !llvm.ptr
  llvm.store %x, %beyond : i32, !llvm.ptr
  llvm.return
}
