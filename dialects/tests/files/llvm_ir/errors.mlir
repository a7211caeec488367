// FLAGS: --mlir-to-llvmir --split-input-file --verify-diagnostics

// expected-error @below {{'func.func' op is not in the llvm dialect: lower it first}}
func.func private @f()

// -----

llvm.func @f(%a: i32) {
  // expected-error @below {{'arith.addi' op is not in the llvm dialect: lower it first}}
  %0 = arith.addi %a, %a : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{is not an op that the llvm dialect defines}}
  "llvm.novel"() : () -> ()
  llvm.return
}

// -----

module {
  // expected-error @below {{is nested}}
  module {}
}

// -----

// expected-error @below {{cannot be directly inside the module}}
%0 = llvm.mlir.zero : i32

// -----

llvm.func @f(%n: i32) {
  // expected-error @below {{uses the type `index`, which LLVM IR does not have}}
  %0 = llvm.alloca %n x !llvm.array<2 x index> : (i32) -> !llvm.ptr
  llvm.return
}

// -----

// expected-error @below {{which holds itself}}
llvm.mlir.global external @g() : !llvm.struct<"tree", (array<0 x struct<"tree">>)>

// -----

// expected-error @below {{has a name with a zero byte}}
llvm.func @"a\00b"()

// -----

// expected-error @below {{has the attribute "nvvm.kernel", which cannot be exported}}
llvm.func @f() attributes {nvvm.kernel}

// -----

// expected-error @below {{has the attribute "llvm.nounder", which cannot be exported}}
llvm.func @f(i32 {llvm.nounder})

// -----

// expected-error @below {{whose value does not suit its name}}
llvm.func @f() attributes {passthrough = [["noinline", "yes"]]}

// -----

// expected-error @below {{refers to @missing, which the module does not have}}
llvm.func @f() attributes {personality = @missing} {
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{needs a power of two up to 2^32 as its alignment, not 12}}
  %0 = llvm.load %p {alignment = 12 : i64} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @below {{cannot convert `i32` to `f64`}}
  %0 = llvm.bitcast %a : i32 to f64
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @below {{repeats the value of an earlier case in case #1}}
  llvm.switch %a : i32, ^done [1: ^done, 1: ^done]
^done:
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32, %b: i32) {
  // expected-error @below {{passes different values on two edges to one block}}
  llvm.indirectbr %p : !llvm.ptr, [^done(%a : i32), ^done(%b : i32)]
^done(%x: i32):
  llvm.return
}

// -----

llvm.func @f() -> !llvm.ptr {
  llvm.blocktag <id = 0>
  // expected-error @below {{takes the address of an entry block}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.mlir.global @g() : i64 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // expected-error @below {{cannot be folded to a constant}}
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----

// expected-error @below {{cannot hold `dense<[1, 2, 3]> : tensor<3xi32>` as `!llvm.array<2 x i32>`}}
llvm.mlir.global @g(dense<[1, 2, 3]> : tensor<3xi32>) : !llvm.array<2 x i32>

// -----

// expected-error @below {{has a constant of more than 2^28 elements}}
llvm.mlir.global @g(dense<1> : tensor<1000000000000xi8>) : !llvm.array<1000000000000 x i8>

// -----

#itself = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
#variable = #llvm.di_global_variable<name = "g", file = <"a.c" in "">, line = 1, type = #itself>

// expected-error @below {{outside the debug info that it stands for}}
llvm.mlir.global @g(1 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #variable>]} : i32

// -----

llvm.mlir.global @g() : vector<1xi8> {
  %0 = llvm.mlir.constant(dense<[true, false]> : vector<2xi1>) : vector<2xi1>
  %1 = llvm.mlir.zero : vector<1xi8>
  // expected-error @below {{needs vectors of one length}}
  %2 = llvm.select %0, %1, %1 : vector<2xi1>, vector<1xi8>
  llvm.return %2 : vector<1xi8>
}
