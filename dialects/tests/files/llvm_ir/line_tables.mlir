// FLAGS: --mlir-to-llvmir --line-tables

llvm.func @print(i32) loc("main.toy":1:1)

llvm.func @twice(%x: i32) {
  %0 = llvm.add %x, %x : i32 loc("main.toy":4:12)
  %1 = llvm.mul %0, %x : i32 loc(callsite("library.toy":20:3 at "main.toy":5:3))
  llvm.call @print(%1) : (i32) -> () loc(unknown)
  llvm.return loc("main.toy":6:1)
} loc("main.toy":3:1)

llvm.func @generated(%x: i32) {
  llvm.call @twice(%x) : (i32) -> () loc("library.toy":2:1)
  llvm.return loc(unknown)
} loc(unknown)
