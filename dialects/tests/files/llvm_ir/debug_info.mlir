// FLAGS: --mlir-to-llvmir

#file = #llvm.di_file<"list.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#row = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, sizeInBits = 96, elements = #llvm.di_subrange<count = 3>>
#itself = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#link = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #itself, sizeInBits = 64>
#next = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #link, sizeInBits = 64>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "node", file = #file, line = 1, sizeInBits = 64, elements = #next>
#signature = #llvm.di_subroutine_type<types = #llvm.di_null_type, #node>
#walk = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "walk", file = #file, line = 10, scopeLine = 11, subprogramFlags = "Definition|Optimized", type = #signature>
#step = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "step", file = #file, line = 3, subprogramFlags = Definition, type = #signature>
#free = #llvm.di_subprogram<scope = #file, name = "free", file = #file, type = #signature>
#block = #llvm.di_lexical_block<scope = #walk, file = #file, line = 12, column = 3>
#head = #llvm.di_local_variable<scope = #walk, name = "head", file = #file, line = 10, arg = 1, type = #node>
#cursor = #llvm.di_local_variable<scope = #step, name = "cursor", file = #file, line = 4, type = #int>
#seen = #llvm.di_global_variable<scope = #block, name = "seen", file = #file, line = 13, type = #row, isLocalToUnit = true, isDefined = true>
#in_step = loc(fused<#step>["list.c":4:5])
#in_block = loc(fused<#block>["list.c":14:70000])

llvm.mlir.global internal @seen() {dbg_exprs = [#llvm.di_global_variable_expression<var = #seen>]} : !llvm.array<3 x i32>
llvm.func @free(!llvm.ptr) loc(fused<#free>["list.c":1:1])

llvm.func @walk(%p: !llvm.ptr) {
  llvm.intr.dbg.declare #head = %p : !llvm.ptr loc("list.c":10:16)
  llvm.intr.dbg.label #llvm.di_label<scope = #block, name = "again", file = #file, line = 14> loc(#in_block)
  %0 = llvm.load %p : !llvm.ptr -> i32 loc(callsite(#in_step at callsite(#in_step at #in_block)))
  llvm.intr.dbg.value #cursor #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_stack_value]> = %0 : i32 loc(callsite(#in_step at #in_block))
  // A callee without a scope is no frame.
  llvm.store %0, %p : i32, !llvm.ptr loc(callsite("other.c":1:1 at "name"("list.c":15:1 to 16:2)))
  // LLVM would drop all debug info if these three had only what they say.
  llvm.store %0, %p : i32, !llvm.ptr loc(#in_step)
  llvm.intr.dbg.value #cursor = %0 : i32 loc(unknown)
  llvm.call @free(%p) : (!llvm.ptr) -> () loc(unknown)
  llvm.br ^loop loc(unknown)
^loop:
  llvm.br ^loop {loop_annotation = #llvm.loop_annotation<startLoc = #in_block>} loc(fused["name", "list.c":17:1, "list.c":18:1])
} loc(fused<#walk>["list.c":10:1])
