// FLAGS: --allow-unregistered-dialect --mlir-print-op-generic
"builtin.module"() ({
  "spirv.module"() <{addressing_model = #spirv.addressing_model<Logical>, memory_model = #spirv.memory_model<GLSL450>, sym_name = "__spv__k", vce_triple = #spirv.vce<v1.0, [Shader, Matrix], [SPV_KHR_storage_buffer_storage_class]>}> ({
    "spirv.GlobalVariable"() <{built_in = "LocalInvocationId", sym_name = "__builtin__LocalInvocationId__", type = !spirv.ptr<vector<3xi32>, Input>}> : () -> ()
    "spirv.GlobalVariable"() <{binding = 0 : i32, descriptor_set = 0 : i32, sym_name = "f_arg_0", type = !spirv.ptr<!spirv.struct<(!spirv.array<8 x f32, stride=4> [0])>, StorageBuffer>}> : () -> ()
    "spirv.GlobalVariable"() <{binding = 1 : i32, descriptor_set = 0 : i32, sym_name = "f_arg_1", type = !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>}> : () -> ()
    "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = () -> (), sym_name = "f"}> ({
      %4 = "spirv.mlir.addressof"() <{variable = @f_arg_0}> : () -> !spirv.ptr<!spirv.struct<(!spirv.array<8 x f32, stride=4> [0])>, StorageBuffer>
      %5 = "spirv.mlir.addressof"() <{variable = @f_arg_1}> : () -> !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
      %6 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
      %7 = "spirv.AccessChain"(%5, %6) : (!spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>, i32) -> !spirv.ptr<f32, StorageBuffer>
      %8 = "spirv.Load"(%7) : (!spirv.ptr<f32, StorageBuffer>) -> f32
      %9 = "spirv.mlir.addressof"() <{variable = @__builtin__LocalInvocationId__}> : () -> !spirv.ptr<vector<3xi32>, Input>
      %10 = "spirv.Load"(%9) : (!spirv.ptr<vector<3xi32>, Input>) -> vector<3xi32>
      %11 = "spirv.CompositeExtract"(%10) <{indices = [0 : i32]}> : (vector<3xi32>) -> i32
      %12 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
      %13 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
      %14 = "spirv.Constant"() <{value = 1 : i32}> : () -> i32
      %15 = "spirv.AccessChain"(%4, %12, %11) : (!spirv.ptr<!spirv.struct<(!spirv.array<8 x f32, stride=4> [0])>, StorageBuffer>, i32, i32) -> !spirv.ptr<f32, StorageBuffer>
      %16 = "spirv.Load"(%15) : (!spirv.ptr<f32, StorageBuffer>) -> f32
      %17 = "spirv.FOrdLessThan"(%16, %8) : (f32, f32) -> i1
      "spirv.mlir.selection"() <{selection_control = #spirv.selection_control<None>}> ({
        "spirv.BranchConditional"(%17)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
      ^bb1:  // pred: ^bb0
        %18 = "spirv.FAdd"(%16, %8) : (f32, f32) -> f32
        %19 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
        %20 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
        %21 = "spirv.Constant"() <{value = 1 : i32}> : () -> i32
        %22 = "spirv.AccessChain"(%4, %19, %11) : (!spirv.ptr<!spirv.struct<(!spirv.array<8 x f32, stride=4> [0])>, StorageBuffer>, i32, i32) -> !spirv.ptr<f32, StorageBuffer>
        "spirv.Store"(%22, %18) : (!spirv.ptr<f32, StorageBuffer>, f32) -> ()
        "spirv.Branch"()[^bb2] : () -> ()
      ^bb2:  // 2 preds: ^bb0, ^bb1
        "spirv.mlir.merge"() : () -> ()
      }) : () -> ()
      "spirv.ControlBarrier"() <{execution_scope = #spirv.scope<Workgroup>, memory_scope = #spirv.scope<Workgroup>, memory_semantics = #spirv.memory_semantics<AcquireRelease|WorkgroupMemory>}> : () -> ()
      "spirv.Return"() : () -> ()
    }) {workgroup_attributions = 0 : i64} : () -> ()
    "spirv.EntryPoint"() <{execution_model = #spirv.execution_model<GLCompute>, fn = @f, interface = [@__builtin__LocalInvocationId__]}> : () -> ()
    "spirv.ExecutionMode"() <{execution_mode = #spirv.execution_mode<LocalSize>, fn = @f, values = [8 : i32, 1 : i32, 1 : i32]}> : () -> ()
  }) : () -> ()
  "gpu.module"() <{sym_name = "k"}> ({
    "gpu.func"() <{function_type = (memref<8xf32, #spirv.storage_class<StorageBuffer>>, f32) -> ()}> ({
    ^bb0(%arg0: memref<8xf32, #spirv.storage_class<StorageBuffer>>, %arg1: f32):
      %0 = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
      %1 = "memref.load"(%arg0, %0) : (memref<8xf32, #spirv.storage_class<StorageBuffer>>, index) -> f32
      %2 = "arith.cmpf"(%1, %arg1) <{fastmath = #arith.fastmath<none>, predicate = 4 : i64}> : (f32, f32) -> i1
      "scf.if"(%2) ({
        %3 = "arith.addf"(%1, %arg1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        "memref.store"(%3, %arg0, %0) : (f32, memref<8xf32, #spirv.storage_class<StorageBuffer>>, index) -> ()
        "scf.yield"() : () -> ()
      }, {
      }) : (i1) -> ()
      "gpu.barrier"() : () -> ()
      "gpu.return"() : () -> ()
    }) {gpu.kernel, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>, sym_name = "f", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
}) {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_storage_buffer_storage_class]>, api=Vulkan, #spirv.resource_limits<>>} : () -> ()
