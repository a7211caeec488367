// FLAGS: --convert-to-llvm
// A C function that the module declares with another type is called through its address.
func.func private @puts(!llvm.ptr)

func.func @assertions(%holds: i1) {
  cf.assert %holds, "a \22quoted\22 text"
  cf.assert %holds, "a \22quoted\22 text"
  return
}

func.func @branches(%flag: i32, %m: memref<?xf32>, %c: i1) -> index {
  %zero = index.constant 0
  cf.switch %flag : i32, [default: ^never, 1: ^size(%m : memref<?xf32>), 1: ^never]
^size(%n: memref<?xf32>):
  %size = memref.dim %n, %zero : memref<?xf32>
  cf.cond_br %c weights([9, 1]), ^end(%size : index), ^end(%zero : index)
^never:
  ub.unreachable
^unreached(%i: index):
  cf.br ^end(%i : index)
^end(%result: index):
  return %result : index
}

// Each trip gives back its stack memory, and so does a scope.
func.func @stack(%n: index) -> index {
  %zero = index.constant 0
  %one = index.constant 1
  scf.for %i = %zero to %n step %one {
    %0 = memref.alloca(%i) : memref<?xi8>
  }
  %1 = memref.alloca_scope -> (index) {
    %2 = scf.execute_region -> index { scf.yield %n : index }
    memref.alloca_scope.return %2 : index
  }
  return %1 : index
}
