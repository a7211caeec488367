// FLAGS: --mlir-print-debuginfo
// What version 0.1 wrote, when it kept the ops and attributes of this dialect as text.
#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>>
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_composite_type = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>
#di_file = #llvm.di_file<"a#b.c" in "//x">
#loc2 = loc("a#b.c":0:0)
#loc3 = loc("a#b.c":2:3)
#loop_unroll = #llvm.loop_unroll<disable = true>
#tbaa_root = #llvm.tbaa_root<id = "root">
#alias_scope = #llvm.alias_scope<id = distinct[3]<>, domain = #alias_scope_domain>
#di_compile_unit = #llvm.di_compile_unit<id = distinct[4]<>, sourceLanguage = DW_LANG_C, file = #di_file, isOptimized = false, emissionKind = Full>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type, sizeInBits = 64>
#di_derived_type1 = #llvm.di_derived_type<tag = DW_TAG_member, name = "n", baseType = #di_derived_type>
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>
#di_composite_type1 = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, name = "node", file = #di_file, elements = #di_derived_type1>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#di_derived_type2 = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type1, sizeInBits = 64>
#di_global_variable = #llvm.di_global_variable<scope = #di_compile_unit, name = "g", file = #di_file, line = 0, type = #di_composite_type1, isDefined = true>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
#di_subroutine_type = #llvm.di_subroutine_type<types = #di_basic_type, #di_derived_type2>
#di_subprogram = #llvm.di_subprogram<id = distinct[5]<>, compileUnit = #di_compile_unit, scope = #di_file, name = "f", file = #di_file, subprogramFlags = Definition, type = #di_subroutine_type>
#di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "v", file = #di_file, type = #di_basic_type>
#loc4 = loc(fused<#di_subprogram>[#loc2])
#loc5 = loc(fused<#di_subprogram>[#loc3])
#loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, startLoc = #loc5, endLoc = #loc5, parallelAccesses = #access_group>
"builtin.module"() ({
  "llvm.mlir.global"() <{addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression], global_type = !llvm.struct<"struct.node", (i32, ptr, array<2 x struct<"struct.in", packed (i8, f64)>>)>, linkage = #llvm.linkage<external>, sym_name = "g", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
    %3 = "llvm.mlir.constant"() <{value = 0.000000e+00 : f64}> : () -> f64 loc(#loc1)
    %4 = "llvm.mlir.constant"() <{value = 0 : i8}> : () -> i8 loc(#loc1)
    %5 = "llvm.mlir.zero"() : () -> !llvm.struct<"struct.in", packed (i8, f64)> loc(#loc1)
    %6 = "llvm.mlir.zero"() : () -> !llvm.array<2 x struct<"struct.in", packed (i8, f64)>> loc(#loc1)
    %7 = "llvm.mlir.zero"() : () -> !llvm.ptr loc(#loc1)
    %8 = "llvm.mlir.constant"() <{value = 0 : i32}> : () -> i32 loc(#loc1)
    %9 = "llvm.mlir.zero"() : () -> !llvm.struct<"struct.node", (i32, ptr, array<2 x struct<"struct.in", packed (i8, f64)>>)> loc(#loc1)
    "llvm.return"(%9) : (!llvm.struct<"struct.node", (i32, ptr, array<2 x struct<"struct.in", packed (i8, f64)>>)>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "llvm.module_flags"() <{flags = [#llvm.mlir.module_flag<warning, "Debug Info Version", 3 : i32>]}> : () -> () loc(#loc)
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<i32 (ptr)>, linkage = #llvm.linkage<external>, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: !llvm.ptr loc(fused<#di_subprogram>[#loc2])):
    %0 = "llvm.mlir.constant"() <{value = 0 : i32}> : () -> i32 loc(#loc1)
    "llvm.br"()[^bb1] : () -> () loc(#loc1)
  ^bb1:  // 2 preds: ^bb0, ^bb1
    %1 = "llvm.load"(%arg0) <{access_groups = [#access_group], alias_scopes = [#alias_scope], alignment = 4 : i64, ordering = 0 : i64, tbaa = [#tbaa_tag]}> : (!llvm.ptr) -> i32 loc(#loc5)
    "llvm.intr.dbg.value"(%1) <{locationExpr = #llvm.di_expression<[DW_OP_plus_uconst(1)]>, varInfo = #di_local_variable}> : (i32) -> () loc(#loc5)
    %2 = "llvm.icmp"(%1, %0) <{predicate = 0 : i64}> : (i32, i32) -> i1 loc(#loc1)
    "llvm.cond_br"(%2)[^bb1, ^bb2] <{loop_annotation = #loop_annotation, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> () loc(#loc1)
  ^bb2:  // pred: ^bb1
    "llvm.return"(%1) : (i32) -> () loc(#loc5)
  }) : () -> () loc(#loc4)
}) {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, i64 = dense<[32, 64]> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little">, llvm.module_asm = [], llvm.target_triple = ""} : () -> () loc(#loc)
#loc = loc("d.ll":0:0)
#loc1 = loc(unknown)
