// FLAGS: --allow-unregistered-dialect
#file = #llvm.di_file<"shapes.f90" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_Fortran95, file = #file, producer = "f", isOptimized = true, emissionKind = LineTablesOnly, nameTableKind = GNU, splitDebugFilename = "shapes.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "integer", sizeInBits = 32, encoding = DW_ATE_signed>
#module = #llvm.di_module<file = #file, scope = #unit, name = "shapes", configMacros = "-DA", includePath = "/inc", apinotes = "n", line = 1, isDecl = true>
#space = #llvm.di_namespace<name = "inner", scope = #module, exportSymbols = true>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #int>
#self = #llvm.di_subprogram<recId = distinct[1]<>, isRecSelf = true>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #self, entity = #module, file = #file, line = 9, name = "s", elements = #int>
#area = #llvm.di_subprogram<recId = distinct[1]<>, id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "area", linkageName = "_area", file = #file, line = 8, scopeLine = 9, subprogramFlags = "Definition|Pure", type = #signature, retainedNodes = #import>
#block = #llvm.di_lexical_block<scope = #area, file = #file, line = 10, column = 3>
#included = #llvm.di_lexical_block_file<scope = #block, discriminator = 0>
#length = #llvm.di_local_variable<scope = #included, name = "n", arg = 1, alignInBits = 64, type = #int, flags = "Artificial|Private">
#steps = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_plus_uconst(8), DW_OP_LLVM_convert(16, DW_ATE_signed)]>
#text = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", stringLength = #length, stringLocationExp = #steps, encoding = DW_ATE_ASCII>
#member = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #text, offsetInBits = 64, dwarfAddressSpace = 0, extraData = #int>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #member, flags = Vector, rank = #steps, elements = #llvm.di_subrange<count = #length, lowerBound = 1 : i64>, #llvm.di_generic_subrange<lowerBound = #steps, stride = #steps>>
#global = #llvm.di_global_variable<name = "all", file = #file, line = 0, type = #array, isDefined = true>
"demo.debug"() {
  common = #llvm.di_common_block<scope = #area, decl = #global, name = "c">,
  global = #llvm.di_global_variable_expression<var = #global, expr = <>>,
  label = #llvm.di_label<scope = #block, name = "done", line = 20>,
  note = #llvm.di_subprogram<annotations = #llvm.di_annotation<name = "tag", value = "user">>
} : () -> ()

#then = #llvm.loop_annotation<mustProgress = true>
#group = #llvm.access_group<id = distinct[3]<>>
"demo.loop"() {hints = #llvm.loop_annotation<
  disableNonforced = false,
  vectorize = <scalableEnable = true, width = 8 : i32, followupEpilogue = #then>,
  interleave = <count = 2 : i32>, unroll = <full = true>, unrollAndJam = <followupRemainderInner = #then>,
  licm = <versioningDisable = true>, distribute = <followupAll = #then>,
  pipeline = <initiationinterval = 3 : i32>, peeled = <count = 1 : i32>,
  unswitch = <partialDisable = true>, parallelAccesses = #group>} : () -> ()

#root = #llvm.tbaa_root<id = "C">
#char = #llvm.tbaa_type_desc<id = "char", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#char, 0>, <#char, 1>}>
"demo.memory"() {
  relaxed = #llvm.mmra_tag<"a":"b">,
  scope = #llvm.alias_scope<id = "s", domain = <id = distinct[4]<>, description = "d">>,
  space = memref<2xf32, #llvm.address_space<3>>,
  tag = #llvm.tbaa_tag<base_type = #pair, access_type = #char, offset = 1, constant = true>
} : () -> ()

"demo.others"() {
  a = #llvm<comdat largest>, b = #llvm<dso_local_equivalent @f>, c = #llvm.overflow<nuw, nsw>,
  d = #llvm.target<triple = "x", chip = "y", features = <["+a", "-b"]>>,
  e = #llvm.constant_range<i128, -1, 18446744073709551616>, f = #llvm.dependent_libraries<"m", "c">,
  g = #llvm.mlir.workgroup_attribution<4 : i64, f32>, h = #llvm.framePointerKind<"non-leaf">,
  i = #llvm.vec_type_hint<hint = i8, is_signed = true>, j = [#llvm.zero, #llvm.undef, #llvm.poison]
} : () -> ()

llvm.module_flags [
  #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @f, count = 7>]>,
  #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 5, max_internal_count = 4, max_function_count = 5, num_counts = 2, num_functions = 1, is_partial_profile = 0, detailed_summary = <cut_off = 10000, min_count = 5, num_counts = 1>, <cut_off = 999999, min_count = 4, num_counts = 2>>>
]
