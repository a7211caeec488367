// FLAGS: --allow-unregistered-dialect --split-input-file --verify-diagnostics
// expected-error @+1 {{expected integer value}}
"demo.hold"() {value = !llvm.ptr<f32>} : () -> ()

// -----
// expected-error @+1 {{does not fit}}
"demo.hold"() {value = !llvm.ptr<4294967296>} : () -> ()

// -----
// expected-error @+1 {{`!llvm.token` cannot be an element of an array}}
"demo.hold"() {value = !llvm.array<3 x token>} : () -> ()

// -----
// expected-error @+1 {{expected 'x'}}
"demo.hold"() {value = !llvm.array<3xi8>} : () -> ()

// -----
// expected-error @+1 {{`!llvm.label` cannot be the result of a function}}
"demo.hold"() {value = !llvm.func<label ()>} : () -> ()

// -----
// expected-error @+1 {{cannot be an argument of a function}}
"demo.hold"() {value = !llvm.func<i8 (i8, func<i8 ()>)>} : () -> ()

// -----
// expected-error @+1 {{expected ')'}}
"demo.hold"() {value = !llvm.func<i8 (..., i8)>} : () -> ()

// -----
// expected-error @+1 {{expected non-function type}}
"demo.hold"() {value = !llvm.func<i8 (i8,)>} : () -> ()

// -----
// expected-error @+1 {{expected integer value}}
"demo.hold"() {value = !llvm.target<"tile", 8, i8>} : () -> ()

// -----
// expected-error @+1 {{cannot be an element of a struct}}
"demo.hold"() {value = !llvm.struct<packed (metadata)>} : () -> ()

// -----
// expected-error @+1 {{cannot be an element of a struct}}
"demo.hold"() {value = !llvm.struct<"named", (label)>} : () -> ()

// -----
// expected-error @+1 {{only a struct with a name can be opaque}}
"demo.hold"() {value = !llvm.struct<opaque>} : () -> ()

// -----
// expected-error @+1 {{stands alone only inside that struct}}
"demo.hold"() {value = !llvm.struct<"a", (struct<"b", ()>, struct<"b">)>} : () -> ()

// -----
// expected-error @+1 {{cannot be defined inside itself}}
"demo.hold"() {value = !llvm.struct<"a", (struct<"a", ()>)>} : () -> ()

// -----
// expected-error @+1 {{this name is taken by `!llvm.struct<"a", (i8)>`}}
"demo.hold"() {value = [!llvm.struct<"a", (i8)>, !llvm.struct<"a", packed (i8)>]} : () -> ()

// -----
// expected-error @+1 {{this name is taken}}
"demo.hold"() {value = [!llvm.struct<"a", opaque>, !llvm.struct<"a", ()>]} : () -> ()
