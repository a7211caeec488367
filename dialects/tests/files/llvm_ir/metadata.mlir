// FLAGS: --mlir-to-llvmir

#root = #llvm.tbaa_root<id = "types">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#point = #llvm.tbaa_type_desc<id = "point", members = {<#int, 0>, <#int, 4>}>
#y = #llvm.tbaa_tag<base_type = #point, access_type = #int, offset = 4, constant = true>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "copy">
#from = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#to = #llvm.alias_scope<id = "to", domain = #domain>
#inner = #llvm.access_group<id = distinct[2]<>>
#outer = #llvm.access_group<id = distinct[3]<>>
#hints = #llvm.loop_annotation<
  vectorize = <disable = false, width = 8 : i32, followupAll = <isVectorized = true>>,
  unroll = <disable = true, runtimeDisable = false>, licm = <disable = true>, parallelAccesses = #inner, #outer>

module attributes {
  dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little", "dlti.mangling_mode" = "e", index = 32, i64 = dense<64> : vector<2xi64>,
    !llvm.ptr<3> = dense<32> : vector<4xi64>, "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 128>,
  llvm.target_triple = "x86_64-unknown-linux-gnu", llvm.ident = "a compiler", llvm.module_asm = [".text"],
  llvm.dependent_libraries = ["m", "z"]
} {
  llvm.linker_options ["-framework", "Metal"]
  llvm.module_flags [
    #llvm.mlir.module_flag<max, "PIC Level", 2>,
    #llvm.mlir.module_flag<error, "abi", "ours">,
    #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @copy, count = 5>]>
  ]

  llvm.func @copy(%p: !llvm.ptr, %c: i1) attributes {function_entry_count = 12 : i64, reqd_work_group_size = array<i32: 8, 4, 1>} {
    llvm.intr.experimental.noalias.scope.decl #from
    llvm.br ^loop
  ^loop:
    %0 = llvm.load %p invariant dereferenceable<bytes = 8, mayBeNull = true> {access_groups = [#inner], alias_scopes = [#from]} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.load %0 {tbaa = [#y], nontemporal, llvm.mmra = [#llvm.mmra_tag<"as":"local">, #llvm.mmra_tag<"as":"global">]} : !llvm.ptr -> i32
    llvm.store %1, %p invariant_group {access_groups = [#inner, #outer], alias_scopes = [#to], noalias_scopes = [#from]} : i32, !llvm.ptr
    llvm.call @copy(%p, %c) {noalias_scopes = [#from, #to]} : (!llvm.ptr, i1) -> ()
    llvm.br ^loop {loop_annotation = #hints}
  }
}
