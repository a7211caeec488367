// FLAGS: --split-input-file --verify-diagnostics
llvm.func @f(%n: i8) {
  // expected-error @+1 {{cannot be in memory}}
  %0 = llvm.alloca %n x !llvm.target<"x"> : (i8) -> !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{that has a size}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<"o", opaque>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{needs an `alignment`}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{ordering `release`}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %v: i24) {
  // expected-error @+1 {{`i24` has 24}}
  llvm.store %v, %p atomic release {alignment = 4} : i24, !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot have a `syncscope`}}
  %0 = "llvm.load"(%p) <{syncscope = "a"}> : (!llvm.ptr) -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{to be `dereferenceable`}}
  %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @+1 {{for `fadd`}}
  %0 = llvm.atomicrmw fadd %p, %v monotonic : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %v: i128) {
  // expected-error @+1 {{for `add`}}
  %0 = llvm.atomicrmw add %p, %v monotonic : !llvm.ptr, i128
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @+1 {{at least `monotonic`}}
  %0 = llvm.atomicrmw xchg %p, %v unordered : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @+1 {{writes nothing if it fails}}
  %0 = llvm.cmpxchg %p, %v, %v acquire release : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{must acquire or release}}
  llvm.fence monotonic
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @+1 {{selects a field}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{which is outside}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{has no parts}}
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{places for 1 dynamic}}
  %0 = llvm.getelementptr %p[-2147483648] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----
llvm.func @f(%a: !llvm.array<2 x i8>) {
  // expected-error @+1 {{which is outside}}
  %0 = llvm.extractvalue %a[-1] : !llvm.array<2 x i8>
  llvm.return
}

// -----
llvm.func @f(%a: !llvm.array<2 x i8>) {
  // expected-error @+1 {{its position holds `i8`}}
  %0 = "llvm.extractvalue"(%a) <{position = array<i64: 0>}> : (!llvm.array<2 x i8>) -> i16
  llvm.return
}

// -----
llvm.func @f(%v: vector<[2]xi8>) {
  // expected-error @+1 {{first lane of a scalable}}
  %0 = llvm.shufflevector %v, %v [0, 1] : vector<[2]xi8>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{pointers stay pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.return
}

// -----
llvm.func @f(%v: i8) {
  // expected-error @+1 {{must widen}}
  %0 = llvm.sext %v : i8 to i8
  llvm.return
}

// -----
llvm.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{change the lanes}}
  %0 = llvm.zext %v : vector<2xi8> to vector<[2]xi16>
  llvm.return
}

// -----
llvm.func @f(%v: i8) {
  // expected-error @+1 {{a predicate in quotes}}
  %0 = llvm.icmp eq %v, %v : i8
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{cannot hold an integer}}
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{cannot hold a float}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{has 6 elements}}
  %0 = llvm.mlir.constant(dense<1> : tensor<5xi8>) : !llvm.array<2 x vector<3xi8>>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{needs equal elements}}
  %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<[2]xi8>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{for a field}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i16)>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{array of 2 values}}
  %0 = llvm.mlir.constant([[1 : i8]]) : !llvm.array<1 x struct<(i8, i8)>>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{holds a string}}
  %0 = llvm.mlir.constant("ab") : !llvm.array<3 x i8>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{cannot give a zero}}
  %0 = llvm.mlir.zero : !llvm.target<"x">
  llvm.return
}

// -----
llvm.func @f(%v: i8) {
  // expected-error @+1 {{returns `i8`, but the function returns nothing}}
  llvm.return %v : i8
}

// -----
llvm.func @f(%c: i1) {
  // expected-error @+1 {{but 1 weights}}
  llvm.cond_br %c weights([1]), ^a, ^a
^a:
  llvm.return
}

// -----
llvm.func @f(%v: f32) {
  // expected-error @+1 {{needs an integer}}
  llvm.switch %v : f32, ^a [1: ^a]
^a:
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{which is not a function}}
  llvm.call @nothing() : () -> ()
  llvm.return
}

// -----
llvm.func @g(i16)
llvm.func @f(%v: i8) {
  // expected-error @+1 {{passes (i8)}}
  llvm.call @g(%v) : (i8) -> ()
  llvm.return
}

// -----
llvm.func @g(...)
llvm.func @f() {
  // expected-error @+1 {{needs `vararg(}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----
llvm.func @g() -> i8
llvm.func @f() {
  // expected-error @+1 {{gives nothing}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----
llvm.func @f(%v: i8) {
  // expected-error @+1 {{a pointer as its first operand}}
  llvm.call %v() : i8, () -> ()
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{at most one result}}
  %0:2 = llvm.call %p() : !llvm.ptr, () -> (i8, i8)
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{starts with `llvm.`}}
  llvm.call_intrinsic "trap"() : () -> ()
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{cannot be `musttail`}}
  llvm.inline_asm tail_call_kind = <musttail> "", "" : () -> ()
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{starts with 'llvm.landingpad'}}
  llvm.invoke @f() to ^a unwind ^a : () -> ()
^a:
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{with a `personality`}}
  %0 = llvm.landingpad cleanup : i8
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) attributes {personality = @f} {
  // expected-error @+1 {{as clause #0}}
  %0 = llvm.landingpad (catch %p : !llvm.ptr) : i8
  llvm.return
}

// -----
llvm.func @f(%v: i16) attributes {personality = @f} {
  %0 = llvm.landingpad cleanup : i8
  // expected-error @+1 {{the function's are `i8`}}
  llvm.resume %v : i16
}

// -----
llvm.func @f() {
  llvm.blocktag <id = 1>
  // expected-error @+1 {{repeats a tag}}
  llvm.blocktag <id = 1>
  llvm.return
}

// -----
llvm.func @f() {
  llvm.blocktag <id = 1>
  // expected-error @+1 {{with the tag 2}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 2>> : !llvm.ptr
  llvm.return
}

// -----
llvm.mlir.global @g() {addr_space = 1 : i32} : i8
llvm.func @f() {
  // expected-error @+1 {{the address of @g is}}
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----
llvm.func extern_weak @g()
llvm.func @f() {
  // expected-error @+1 {{is `extern_weak`}}
  %0 = llvm.dso_local_equivalent @g : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%x: f32) {
  // expected-error @+1 {{struct of two `f32`}}
  %0 = llvm.intr.sincos(%x) : (f32) -> f32
  llvm.return
}

// -----
llvm.func @f(%v: vector<4xi8>) {
  // expected-error @+1 {{as a part of}}
  %0 = llvm.intr.vector.extract %v[0] : vector<[2]xi8> from vector<4xi8>
  llvm.return
}

// -----
llvm.func @f(%p: vector<2x!llvm.ptr>, %m: vector<2xi1>) {
  // expected-error @+1 {{an address for each lane}}
  %0 = llvm.intr.masked.gather %p, %m {alignment = 1 : i32} : (vector<2x!llvm.ptr>, vector<2xi1>) -> vector<3xi8>
  llvm.return
}

// -----
// expected-error @+1 {{not a type of LLVM IR}}
llvm.func @f(index)

// -----
// expected-error @+1 {{at most one result}}
llvm.func @f() -> (i8, i8)

// -----
// expected-error @+1 {{has no body, so its linkage}}
llvm.func internal @f()

// -----
// expected-error @+1 {{to be `optimize_none`}}
llvm.func @f() attributes {optimize_none} { llvm.return }

// -----
// expected-error @+1 {{but that is for a pointer}}
llvm.func @f(i8 {llvm.noalias})

// -----
// expected-error @+1 {{as "llvm.align"}}
func.func private @f(!llvm.ptr {llvm.align})

// -----
// expected-error @+1 {{on a result}}
llvm.func @f() -> (!llvm.ptr {llvm.nocapture})

// -----
// expected-error @+1 {{not an 'llvm.comdat_selector'}}
llvm.func @f() comdat(@f)

// -----
// expected-error @+1 {{must be zero}}
llvm.mlir.global common @g(1 : i8) : i8

// -----
// expected-error @+1 {{must be an array}}
llvm.mlir.global appending @g() : i8

// -----
// expected-error @+1 {{a power of two}}
llvm.mlir.global @g() {alignment = 3} : i8

// -----
// expected-error @+1 {{its initializer returns `i16`}}
llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.zero : i16
  llvm.return %0 : i16
}

// -----
llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.zero : !llvm.ptr
  // expected-error @+1 {{may have effects}}
  %1 = llvm.load %0 : !llvm.ptr -> i8
  llvm.return %1 : i8
}

// -----
// expected-error @+1 {{must return a pointer}}
llvm.mlir.alias @a : i8 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----
llvm.func @r() -> !llvm.ptr
// expected-error @+1 {{does not define}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----
// expected-error @+1 {{with a body}}
llvm.mlir.global_ctors ctors = [@f], priorities = [0 : i32], data = [#llvm.zero]

// -----
// expected-error @+1 {{as many priorities}}
llvm.mlir.global_dtors dtors = [], priorities = [0 : i32], data = []

// -----
llvm.comdat @c {
  // expected-error @+1 {{holds only selectors}}
  llvm.func @f()
}

// -----
// expected-error @+1 {{the bad part "i64:7"}}
module attributes {llvm.data_layout = "e-i64:7"} {}

// -----
// expected-error @+1 {{starts with `+` or `-`}}
module attributes {demo.a = #llvm.target_features<["avx"]>} {}

// -----
// expected-error @+1 {{the flag "a" must be}}
llvm.module_flags [#llvm.mlir.module_flag<error, "a", []>]

// -----
// expected-error @+1 {{the id of an alias scope}}
module attributes {demo.a = #llvm.alias_scope<id = 1, domain = <id = 1>>} {}
