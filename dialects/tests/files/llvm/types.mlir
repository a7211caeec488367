// FLAGS: --allow-unregistered-dialect
"demo.hold"() {value = [!llvm.void, !llvm.token, !llvm.label, !llvm.metadata, !llvm.x86_amx, !llvm.ppc_fp128]} : () -> ()
"demo.hold"() {value = [!llvm.ptr, !llvm.ptr<0>, !llvm<ptr<0x11>>, vector<[2]x!llvm.ptr<6>>]} : () -> ()
"demo.hold"() {value = [!llvm.array<3 x !llvm.array<0 x !llvm.ptr>>, !llvm.array<18446744073709551615 x ppc_fp128>]} : () -> ()
"demo.hold"() {value = [!llvm.func<token (label, metadata)>, !llvm.func<ptr (...)>, !llvm.func<i7 (index, ...)>]} : () -> ()
"demo.hold"() {value = [!llvm.target<"">, !llvm.target<"tile", 8, 8>, !llvm.target<"a\FF\"", ptr, void, 3>]} : () -> ()
"demo.hold"() {value = [!llvm.struct<()>, !llvm.struct<packed (i1, struct<(x86_amx, !demo.other)>)>]} : () -> ()

// A nested type keeps its prefix if it holds what LLVM IR cannot express.
"demo.hold"() {value = !llvm.struct<(array<1 x f80>, array<1 x tf32>, array<1 x array<1 x ui8>>, array<1 x vector<f32>>, target<"t", index>)>} : () -> ()

// A name means one struct in the whole file.
"demo.hold"() {value = [!llvm.struct<"hidden", opaque>, !llvm.struct<"hidden", opaque>, !llvm.struct<"", ()>]} : () -> ()
"demo.hold"() {value = !llvm.struct<"caf\E9\n", packed (i8)>} : () -> ()

// Each struct is written out, except inside itself.
"demo.hold"() {value = !llvm.struct<"hen", (array<0 x struct<"egg", (struct<"hen">, struct<"egg">)>>)>} : () -> ()
"demo.hold"() {value = !llvm.struct<"egg", (struct<"hen", (array<0 x struct<"egg">>)>, struct<"egg">)>} : () -> ()
