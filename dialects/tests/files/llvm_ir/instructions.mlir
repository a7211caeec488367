// FLAGS: --mlir-to-llvmir

llvm.func @integers(%a: i32, %b: i32, %wide: vector<2xi64>) -> i1 {
  %least = llvm.mlir.constant(-2147483648 : i32) : i32
  %cut = llvm.mlir.constant(4294967297 : index) : i32
  %0 = llvm.add %a, %least overflow<nsw, nuw> : i32
  %1 = llvm.sdiv exact %0, %cut : i32
  %2 = llvm.or disjoint %1, %b : i32
  %3 = llvm.urem %2, %b : i32
  %4 = llvm.trunc %3 overflow<nuw> : i32 to i8
  %5 = llvm.zext nneg %4 : i8 to i64
  %6 = llvm.insertelement %5, %wide[%a : i32] : vector<2xi64>
  %7 = llvm.shufflevector %6, %wide [3, -1, 0] : vector<2xi64>
  %8 = llvm.extractelement %7[%b : i32] : vector<3xi64>
  %9 = llvm.trunc %8 : i64 to i64
  %10 = llvm.freeze %9 : i64
  %11 = llvm.icmp "ule" %10, %5 : i64
  llvm.return %11 : i1
}

llvm.func @floats(%x: f32, %n: i32) -> f64 {
  %0 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %1 = llvm.fneg %0 {fastmathFlags = #llvm.fastmath<fast>} : f32
  %2 = llvm.fcmp "_true" %0, %1 {fastmathFlags = #llvm.fastmath<ninf>} : f32
  %3 = llvm.select %2, %0, %1 {fastmathFlags = #llvm.fastmath<nsz>} : i1, f32
  %4 = llvm.select %2, %n, %n {fastmathFlags = #llvm.fastmath<nsz>} : i1, i32
  %5 = llvm.fpext %3 : f32 to f64
  llvm.return %5 : f64
}

!pair = !llvm.struct<"a pair", (i32, array<4 x struct<"inner", packed (i8, ptr)>>)>

llvm.func @memory(%p: !llvm.ptr, %i: i64, %v: i32) {
  %0 = llvm.alloca %i x !pair {alignment = 16 : i64} : (i64) -> !llvm.ptr<5>
  %1 = llvm.getelementptr inbounds|nuw %p[%i, 1, 2, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !pair
  %2 = llvm.getelementptr nusw %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %3 = llvm.load volatile %1 atomic syncscope("agent") acquire {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
  %4 = llvm.load %0 : !llvm.ptr<5> -> !pair
  %5 = llvm.insertvalue %3, %4[1, 0, 1] : !pair
  %6 = llvm.extractvalue %5[0] : !pair
  llvm.store %6, %2 atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  %7 = llvm.atomicrmw _and %p, %v acq_rel : !llvm.ptr, i32
  %8 = llvm.cmpxchg weak %p, %7, %v seq_cst monotonic : !llvm.ptr, i32
  llvm.fence syncscope("singlethread") seq_cst
  llvm.return
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @personality(...) -> i32
llvm.mlir.global external @type_info() : i8

llvm.func spir_funccc @calls(%p: !llvm.ptr {llvm.nocapture, llvm.align = 8 : i64}, %x: f64 {llvm.noundef})
    -> (i8 {llvm.signext, llvm.range = #llvm.constant_range<i8, -1, 2>}) attributes {personality = @personality} {
  %0 = llvm.call @printf(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) {no_unwind} : (!llvm.ptr {llvm.nonnull}, f64) -> i32
  %1 = llvm.call fastcc tail %p(%p) ["deopt"(%0 : i32)] : !llvm.ptr, (!llvm.ptr {llvm.byval = f80}) -> (i8 {llvm.zeroext})
  llvm.inline_asm has_side_effects asm_dialect = intel operand_attrs = [{elementtype = i32}] "inc $0\0A", "*m" %p : (!llvm.ptr) -> ()
  %info = llvm.mlir.addressof @type_info : !llvm.ptr
  %none = llvm.mlir.poison : !llvm.array<1 x ptr>
  %filter = llvm.insertvalue %info, %none[0] : !llvm.array<1 x ptr>
  %2 = llvm.invoke @printf(%p) to ^done unwind ^pad : (!llvm.ptr) -> i32
^done:
  llvm.return %1 : i8
^pad:
  %3 = llvm.landingpad cleanup (catch %info : !llvm.ptr) (filter %filter : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %3 : !llvm.struct<(ptr, i32)>
}

llvm.func @fixed_offset(%i: i64) -> !llvm.ptr {
  %base = llvm.mlir.addressof @type_info : !llvm.ptr
  %0 = llvm.getelementptr inbounds|nuw %base[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %1 = llvm.getelementptr %0[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return %1 : !llvm.ptr
}

llvm.func @forwards(%p: !llvm.ptr, ...) -> i32 {
  %0 = llvm.call musttail @printf(%p) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return %0 : i32
}

llvm.func @attributes() vscale_range(1, 4) attributes {
  alignment = 32 : i64, section = ".text.hot", garbageCollector = "shadow-stack", no_inline, optimize_none, arm_new_za,
  memory_effects = #llvm.memory_effects<other = read, argMem = readwrite, inaccessibleMem = none, errnoMem = read, targetMem0 = read, targetMem1 = read>,
  frame_pointer = #llvm.framePointerKind<"non-leaf">, uwtable_kind = #llvm.uwtableKind<sync>, no_nans_fp_math = true,
  target_cpu = "x86-64", target_features = #llvm.target_features<["+sse2", "-avx"]>,
  passthrough = ["cold", "my-flag", ["key", "a \22value\22"], ["alignstack", "16"]], my.note = "for passes alone"
} {
  llvm.unreachable
}

llvm.func @calloc(i64, i64) -> !llvm.ptr attributes {passthrough = [["allocsize", "1"], ["allockind", "17"], ["memory", "12"]]}
