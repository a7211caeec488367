// FLAGS: --allow-unregistered-dialect
"demo.hold"() {value = [!spirv.array<7xui16>, !spirv.array<1 x !spirv.rtarray<vector<3xf64>, stride = 32>, stride=64>]} : () -> ()
"demo.hold"() {value = [!spirv.ptr<i1, PhysicalStorageBuffer>, !spirv.matrix<4 x vector<2xbf16>>]} : () -> ()
"demo.hold"() {value = !spirv.sampled_image<!spirv.image<i32, Rect, IsDepth, Arrayed, MultiSampled, NoSampler, R32ui>>} : () -> ()
"demo.hold"() {value = dense<1.5> : !spirv.coopmatrix<2 x 3 x f32, Device, MatrixB>} : () -> ()

// Decorations are sorted, and a value of `unit` is none.
"demo.hold"() {value = [!spirv.struct<(i4 [], f32 [Location=3, Flat=unit])>, !spirv.struct<(i8 [0], i8 [1, Patch]), Binding="b", Block>]} : () -> ()
"demo.hold"() {value = !spirv.struct<list, (!spirv.ptr<!spirv.struct<item, (!spirv.ptr<!spirv.struct<list>, Input>)>, Input> [8]), Block>} : () -> ()
"demo.hold"() {value = !spirv.struct<nothing, ()>} : () -> ()

"demo.hold"() {value = [#spirv.interface_var_abi<(4294967295, 0)>, #spirv.interface_var_abi<(1, 9), Workgroup>]} : () -> ()
"demo.hold"() {value = #spirv.vce<v1.4, [Int64, Matrix, Int64], [SPV_KHR_multiview, SPV_KHR_8bit_storage]>} : () -> ()
"demo.hold"() {value = #spirv.resource_limits<min_subgroup_size = 0, subgroup_size = 32, max_compute_shared_memory_size = 1>} : () -> ()
"demo.hold"() {value = #spirv.resource_limits<max_compute_workgroup_size = [128 : i32, 128 : i32, 64 : i32]>} : () -> ()
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, api=Unknown, Unknown:Unknown, #spirv.resource_limits<>>} : () -> ()
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, api=Metal, #spirv.resource_limits<>>} : () -> ()
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, Intel:CPU:2147483647, #spirv.resource_limits<>>} : () -> ()
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, api=WebGPU, Apple:Other:0, #spirv.resource_limits<>>} : () -> ()

// What the dialect does not define can be inside what it does.
"demo.hold"() {value = [!spirv.rtarray<!spirv.arm.tensor<2xf32>>, memref<2xf32, #spirv.storage_class<Uniform>>]} : () -> ()

func.func private @entry(index {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), Uniform>},
                         vector<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3)>})
