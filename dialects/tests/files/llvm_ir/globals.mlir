// FLAGS: --mlir-to-llvmir

llvm.comdat @groups {
  llvm.comdat_selector @"one group" largest
}

llvm.mlir.global external @declared() : i32
llvm.mlir.global extern_weak @maybe() : !llvm.struct<"handle", opaque>
llvm.mlir.global internal @undefined() : i32
llvm.mlir.global common @tentative() : !llvm.array<1000000000000 x i8>
llvm.mlir.global weak_odr hidden thread_local local_unnamed_addr @everything(-1 : i128) comdat(@groups::@"one group")
  {addr_space = 1 : i32, alignment = 64 : i64, externally_initialized, section = "a\22b", target_specific_attrs = [["bss-section", "x"]]} : i128
llvm.mlir.global private constant @"1 odd\0Aname\FF"("quote \22, slash \5C, tab \09, \C3\A9\00")
llvm.mlir.global private @""(true) : i1

llvm.mlir.global @halves(dense<[1.0, 0xFC00]> : tensor<2xf16>) : !llvm.array<2 x f16>
llvm.mlir.global @brain(-2.5 : bf16) : bf16
llvm.mlir.global @floats(dense<[0.1, -0.0, 1.5, 1.0e-45, 0x7F800000, 0xFFA00001]> : tensor<6xf32>) : !llvm.array<6 x f32>
llvm.mlir.global @doubles(dense<[0.1, 1.0e300, 0.0009765625, 0x7FF0000000000001]> : tensor<4xf64>) : !llvm.array<4 x f64>
llvm.mlir.global @extended(0.1 : f80) : f80
llvm.mlir.global @quad(0.1 : f128) : f128
llvm.mlir.global @tiny(1.0 : f8E4M3FN) : i8

llvm.mlir.global @matrix(dense<[[1, 2], [3, -4]]> : tensor<2x2xindex>) : !llvm.array<2 x vector<2xi16>>
llvm.mlir.global @repeated(dense<7> : tensor<2x3xi8>) : !llvm.array<2 x vector<3xi8>>
llvm.mlir.global @bits(dense<[true, false]> : tensor<2xi1>) : !llvm.array<2 x i1>
llvm.mlir.global @few(sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
llvm.mlir.global @complex(dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>
llvm.mlir.global @weights(dense_resource<blob> : tensor<2xi16>) : !llvm.array<2 x i16>
llvm.mlir.global @fields([[1 : i8, 2.0 : f32], #llvm.zero]) : !llvm.array<2 x struct<packed (i8, f32)>>

// An earlier version of a struct stays as it was.
llvm.mlir.global @versions() : !llvm.array<2 x struct<(i32, ptr)>> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %address = llvm.mlir.addressof @declared : !llvm.ptr
  %0 = llvm.mlir.zero : !llvm.struct<(i32, ptr)>
  %1 = llvm.insertvalue %one, %0[0] : !llvm.struct<(i32, ptr)>
  %2 = llvm.insertvalue %address, %1[1] : !llvm.struct<(i32, ptr)>
  %3 = llvm.mlir.undef : !llvm.array<2 x struct<(i32, ptr)>>
  %4 = llvm.insertvalue %2, %3[0] : !llvm.array<2 x struct<(i32, ptr)>>
  %5 = llvm.insertvalue %1, %4[1] : !llvm.array<2 x struct<(i32, ptr)>>
  %6 = llvm.extractvalue %5[1, 0] : !llvm.array<2 x struct<(i32, ptr)>>
  %7 = llvm.add %6, %6 : i32
  %8 = llvm.insertvalue %7, %5[0, 0] : !llvm.array<2 x struct<(i32, ptr)>>
  llvm.return %8 : !llvm.array<2 x struct<(i32, ptr)>>
}

// (-7 / 2, 9 / 2) is (-3, 4), whose negative lane is replaced by -7.
llvm.mlir.global @arithmetic() : vector<2xf64> {
  %a = llvm.mlir.constant(dense<[-7, 9]> : vector<2xi32>) : vector<2xi32>
  %two = llvm.mlir.constant(dense<2> : vector<2xi32>) : vector<2xi32>
  %0 = llvm.sdiv %a, %two : vector<2xi32>
  %1 = llvm.icmp "slt" %0, %two : vector<2xi32>
  %2 = llvm.select %1, %a, %0 : vector<2xi1>, vector<2xi32>
  %3 = llvm.sitofp %2 : vector<2xi32> to vector<2xf32>
  %4 = llvm.fmul %3, %3 : vector<2xf32>
  %5 = llvm.shufflevector %3, %4 [3, 0] : vector<2xf32>
  %6 = llvm.fpext %5 : vector<2xf32> to vector<2xf64>
  llvm.return %6 : vector<2xf64>
}

llvm.mlir.global @relative() : i32 {
  %0 = llvm.dso_local_equivalent @start : !llvm.ptr
  %1 = llvm.mlir.addressof @relative : !llvm.ptr
  %2 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %3 = llvm.ptrtoint %1 : !llvm.ptr to i64
  %4 = llvm.sub %2, %3 : i64
  %5 = llvm.trunc %4 : i64 to i32
  llvm.return %5 : i32
}

llvm.mlir.alias internal unnamed_addr @second : f32 {
  %0 = llvm.mlir.addressof @floats : !llvm.ptr
  %1 = llvm.getelementptr inbounds %0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<6 x f32>
  llvm.return %1 : !llvm.ptr
}

llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
llvm.mlir.global_ctors ctors = [@start], priorities = [2 : i32], data = [@undefined]
llvm.mlir.global_dtors dtors = [], priorities = [], data = []

llvm.func @start() {
  llvm.return
}

llvm.func internal @choose() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @start : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

{-#
  dialect_resources: { builtin: { blob: "0x020000000100FEFF" } }
#-}
