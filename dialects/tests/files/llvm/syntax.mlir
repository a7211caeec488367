// FLAGS:
// The syntax that is hand-written, or comes from a custom directive.
llvm.comdat @groups {
  llvm.comdat_selector @one samesize
}
llvm.mlir.global @defaults() : i32
llvm.mlir.global weak_odr protected thread_local local_unnamed_addr constant @"all of it"(1.5 : f32) comdat(@groups::@one) {addr_space = 1 : i32, section = ".data"} : f32
llvm.mlir.global private @text("a\00\FF") : !llvm.array<3 x i8>
llvm.mlir.global internal @computed() : !llvm.ptr {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias private hidden thread_local unnamed_addr @other_name {dso_local} : !llvm.func<ptr ()> {
  %0 = llvm.mlir.addressof @resolver : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func internal hidden unnamed_addr fastcc @resolver() -> (!llvm.ptr {llvm.nonnull}) vscale_range(1, 16) comdat(@groups::@one) attributes {no_unwind, sym_visibility = "private"} {
  %0 = llvm.dso_local_equivalent @other_name : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc hidden unnamed_addr @chosen : !llvm.func<void (i8)>, !llvm.ptr @other_name
llvm.func extern_weak @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
llvm.func @only_dots(...)

llvm.func @calls(%p: !llvm.ptr, %n: i32, %c: i1) attributes {personality = @only_dots} {
  %0 = llvm.call coldcc tail @printf(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) ["deopt"(%n, %p : i32, !llvm.ptr), "cold"()] {no_unwind} : (!llvm.ptr, i32 {llvm.signext}) -> (i32 {llvm.noundef})
  llvm.call %p(%n) [] : !llvm.ptr, (i32) -> ()
  %1 = llvm.call_intrinsic "llvm.ctpop"(%n) ["a"()] : (i32 {llvm.noundef}) -> i32
  llvm.intr.assume %c ["align"(%p, %n : !llvm.ptr, i32)] : i1
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.zero : !llvm.array<0 x ptr>
  %2 = llvm.invoke fastcc %p(%n) to ^done(%n : i32) unwind ^caught vararg(!llvm.func<i32 (...)>) {branch_weights = array<i32: 9, 1>} : !llvm.ptr, (i32) -> i32
^done(%3: i32):
  llvm.return
^caught:
  %4 = llvm.landingpad (catch %null : !llvm.ptr) (filter %none : !llvm.array<0 x ptr>) {demo.note} : !llvm.struct<(ptr, i32)>
  llvm.resume %4 : !llvm.struct<(ptr, i32)>
}

llvm.func @branches(%p: !llvm.ptr, %wide: i128, %byte: i8) {
  %0 = llvm.alloca inalloca %byte x i32 {alignment = 0} : (i8) -> !llvm.ptr
  %1 = llvm.getelementptr inbounds|nuw %p[-1, 1, %byte] : (!llvm.ptr, i8) -> !llvm.ptr, !llvm.struct<(i8, array<4 x i8>)>
  %2 = llvm.blockaddress <function = @branches, tag = <id = 7>> : !llvm.ptr
  llvm.switch %byte : i8, ^empty [255: ^tagged(%byte : i8), -128: ^empty] {branch_weights = array<i32: 1, 2, 3>}
^empty:
  llvm.switch %wide : i128, ^last []
^tagged(%3: i8):
  llvm.blocktag <id = 7>
  llvm.indirectbr %2 : !llvm.ptr, [^tagged(%3 : i8), ^last]
^last:
  llvm.unreachable
}
