#file = #llvm.di_file<"main.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#split = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = None, splitDebugFilename = "main.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 0>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = Vector, elements = #llvm.di_subrange<count = 4 : i64>>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #pointer>
#function = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "sum", file = #file, line = 3, subprogramFlags = Definition, type = #signature>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 4, column = 2>
#variable = #llvm.di_local_variable<scope = #block, name = "v", line = 5, arg = 1, type = #array>
#global = #llvm.di_global_variable<scope = #split, name = "g", file = #file, line = 1, type = #int, isDefined = true>
#domain = #llvm.alias_scope_domain<id = distinct[3]<>>
#left = #llvm.alias_scope<id = distinct[4]<>, domain = #domain>
#right = #llvm.alias_scope<id = distinct[5]<>, domain = #domain>
#loop = #llvm.loop_annotation<unroll = <disable = true>, mustProgress = true>

llvm.mlir.global @g(1 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>]} : i32

llvm.func @sum(%p: !llvm.ptr) {
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(0, 32)]> = %p : !llvm.ptr
  llvm.br ^loop
^loop:
  %0 = llvm.load %p {alias_scopes = [#left], noalias_scopes = [#right]} : !llvm.ptr -> i32
  %1 = llvm.add %0, %0 overflow<nsw> : i32
  %2 = llvm.getelementptr inbounds %p[%1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<"pair", (i32, ptr)>
  llvm.call @sum(%2) : (!llvm.ptr) -> ()
  llvm.br ^loop {loop_annotation = #loop}
} loc(fused<#function>["main.c":3:1])

func.func @larger(%a: i32, %b: i32) -> i32 {
  %0 = arith.cmpi sgt, %a, %b : i32
  cf.cond_br %0, ^end(%a : i32), ^end(%b : i32)
^end(%c: i32):
  %1 = arith.addi %c, %c overflow<nuw> : i32
  return %1 : i32
}
