// FLAGS: --mlir-to-llvmir

// The value of the loop is defined after its first use in the text.
llvm.func @count(%n: i32) -> i32 {
  %zero = llvm.mlir.zero : i32
  llvm.br ^loop(%zero : i32)
^exit:
  llvm.return %next : i32
^loop(%i: i32):
  %next = llvm.add %i, %n : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more weights([9, 1]), ^loop(%next : i32), ^exit
}

// Edges that pass the same values share a predecessor, and the others get one of their own.
llvm.func @edges(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.cond_br %c, ^choose(%a : i32), ^choose(%b : i32)
^choose(%x: i32):
  llvm.switch %x : i32, ^done(%a : i32) [
    -1: ^done(%b : i32),
    0: ^done(%a : i32),
    7: ^done(%x : i32)
  ]
^unreached(%y: i32):
  llvm.br ^done(%y : i32)
^done(%result: i32):
  llvm.return %result : i32
}

// The hints stay on whichever branch closes the loop.
llvm.func @latch(%c: i1, %d: i1) {
  llvm.br ^loop(%c : i1)
^loop(%x: i1):
  llvm.cond_br %x, ^loop(%c : i1), ^loop(%d : i1) {loop_annotation = #llvm.loop_annotation<mustProgress = true>}
}

llvm.func @computed_goto(%p: !llvm.ptr, %a: i32) -> i32 {
  llvm.indirectbr %p : !llvm.ptr, [^target(%a : i32), ^target(%a : i32)]
^target(%x: i32):
  llvm.blocktag <id = 3>
  llvm.return %x : i32
}

llvm.mlir.global private constant @label() : !llvm.ptr {
  %0 = llvm.blockaddress <function = @computed_goto, tag = <id = 3>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
