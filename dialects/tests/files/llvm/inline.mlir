// FLAGS: --inline --split-input-file
llvm.func @use(!llvm.ptr)

llvm.func @with_slots(%n: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %fixed = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %sized = llvm.alloca %n x i64 : (i32) -> !llvm.ptr
  llvm.call @use(%fixed) : (!llvm.ptr) -> ()
  llvm.call @use(%sized) : (!llvm.ptr) -> ()
  llvm.return
}

// The fixed slot leaves the loop, and the other is freed in each iteration.
llvm.func @loop(%n: i32, %again: i1) {
  llvm.br ^body
^body:
  llvm.call @with_slots(%n) : (i32) -> ()
  llvm.cond_br %again, ^body, ^end
^end:
  llvm.return
}

// -----
llvm.func @use(!llvm.ptr)

llvm.func @by_value(%p: !llvm.ptr {llvm.align = 16 : i64, llvm.byval = !llvm.struct<(i32, i64)>}, %fails: i1) -> i32 {
  llvm.cond_br %fails, ^fail, ^go_on
^fail:
  llvm.unreachable
^go_on:
  llvm.call tail @use(%p) : (!llvm.ptr) -> ()
  %0 = llvm.load %p : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// The callee gets a copy, which is in this frame, so the call in it is no longer `tail`.
llvm.func @copies(%p: !llvm.ptr, %fails: i1) -> i32 {
  %0 = llvm.call tail @by_value(%p, %fails) : (!llvm.ptr, i1) -> i32
  llvm.return %0 : i32
}

// -----
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
llvm.func @copy(%to: !llvm.ptr, %from: !llvm.ptr) {
  %0 = llvm.load %from {alias_scopes = [#scope]} : !llvm.ptr -> i8
  llvm.store %0, %to {noalias_scopes = [#scope]} : i8, !llvm.ptr
  llvm.return
}

// The second load may overlap the first store, so the copies have different scopes.
llvm.func @twice(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @copy(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.call @copy(%b, %a) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----
llvm.func @_setjmp(!llvm.ptr) -> i32
llvm.func @marked() attributes {no_inline} { llvm.return }
llvm.func weak @replaceable() { llvm.return }
llvm.func @variadic(...) { llvm.return }
llvm.func @strict() attributes {passthrough = ["strictfp"]} { llvm.return }
llvm.func @plain() { llvm.return }
llvm.func @wide() attributes {target_features = #llvm.target_features<["+avx2"]>} { llvm.return }
llvm.func @collected() attributes {garbageCollector = "shadow-stack"} { llvm.return }
llvm.func @flushes() attributes {denormal_fp_math = "preserve-sign"} { llvm.return }
llvm.func @jumps(%p: !llvm.ptr) {
  %0 = llvm.call @_setjmp(%p) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @all_stay(%p: !llvm.ptr) {
  llvm.call @marked() : () -> ()
  llvm.call @replaceable() : () -> ()
  llvm.call @variadic() vararg(!llvm.func<void (...)>) : () -> ()
  llvm.call @strict() : () -> ()
  llvm.call @plain() {no_inline} : () -> ()
  llvm.call @jumps(%p) : (!llvm.ptr) -> ()
  llvm.call @wide() : () -> ()
  llvm.call @collected() : () -> ()
  llvm.call @flushes() : () -> ()
  llvm.return
}

llvm.func @assumes_more() attributes {no_nans_fp_math = true} {
  llvm.call @plain() : () -> ()
  llvm.return
}

llvm.func @has_more() attributes {target_features = #llvm.target_features<["+avx2", "+fma"]>} {
  llvm.call @wide() : () -> ()
  llvm.return
}

// -----
#file = #llvm.di_file<"a.c" in "">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#spin = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, name = "spin", file = #file, subprogramFlags = Definition, type = <>>
#waits = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, name = "waits", file = #file, subprogramFlags = Definition, type = <>>
#in_spin = loc(fused<#spin>["a.c":1:1])
#in_waits = loc(fused<#waits>["a.c":2:1])
llvm.func @spin(%again: i1) {
  llvm.br ^body loc(#in_spin)
^body:
  llvm.cond_br %again, ^body, ^end {loop_annotation = #llvm.loop_annotation<mustProgress = true, startLoc = #in_spin>} loc(#in_spin)
^end:
  llvm.return loc(#in_spin)
} loc(#in_spin)

// LLVM rejects a loop whose hints say that it is in another function.
llvm.func @waits(%again: i1) {
  llvm.call @spin(%again) : (i1) -> () loc(#in_waits)
  llvm.return loc(#in_waits)
} loc(#in_waits)
