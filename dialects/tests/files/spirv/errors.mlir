// FLAGS: --allow-unregistered-dialect --split-input-file --verify-diagnostics
// expected-error @+1 {{at least one element}}
"demo.hold"() {value = !spirv.array<0 x i8>} : () -> ()

// -----
// expected-error @+1 {{expected one size}}
"demo.hold"() {value = !spirv.array<2 x 2 x i8>} : () -> ()

// -----
// expected-error @+1 {{expected one size}}
"demo.hold"() {value = !spirv.array<? x i8>} : () -> ()

// -----
// expected-error @+1 {{expected integer value}}
"demo.hold"() {value = !spirv.array<2 x i8, stride=>} : () -> ()

// -----
// expected-error @+1 {{stride must be above 0}}
"demo.hold"() {value = !spirv.rtarray<i8, stride=0>} : () -> ()

// -----
// expected-error @+1 {{has 1, 8, 16, 32 or 64 bits}}
"demo.hold"() {value = !spirv.rtarray<i24>} : () -> ()

// -----
// expected-error @+1 {{one dimension of at most 4 elements}}
"demo.hold"() {value = !spirv.ptr<vector<5xf32>, Input>} : () -> ()

// -----
// expected-error @+1 {{cannot be part of a SPIR-V type}}
"demo.hold"() {value = !spirv.ptr<!demo.other, Input>} : () -> ()

// -----
// expected-error @+1 {{expected a `StorageClass`}}
"demo.hold"() {value = !spirv.ptr<i8, Attic>} : () -> ()

// -----
// expected-error @+1 {{a `Buffer` image cannot be sampled}}
"demo.hold"() {value = !spirv.sampled_image<!spirv.image<i32, Buffer, IsDepth, Arrayed, MultiSampled, NoSampler, R32ui>>} : () -> ()

// -----
// expected-error @+1 {{expected}}
"demo.hold"() {value = !spirv.sampled_image<i32>} : () -> ()

// -----
// expected-error @+1 {{2, 3 or 4 columns, not 1}}
"demo.hold"() {value = !spirv.matrix<1 x vector<2xf32>>} : () -> ()

// -----
// expected-error @+1 {{a vector of 2, 3 or 4 floats}}
"demo.hold"() {value = !spirv.matrix<2 x vector<2xi16>>} : () -> ()

// -----
// expected-error @+1 {{numbers of rows and columns}}
"demo.hold"() {value = !spirv.coopmatrix<?x2xf32, Device, MatrixA>} : () -> ()

// -----
// expected-error @+1 {{either all members of a struct have an offset or none has}}
"demo.hold"() {value = !spirv.struct<(i8, i8 [1])>} : () -> ()

// -----
// expected-error @+1 {{expected a `Decoration`}}
"demo.hold"() {value = !spirv.struct<(i8 [Shiny])>} : () -> ()

// -----
// expected-error @+1 {{without members has no decorations}}
"demo.hold"() {value = !spirv.struct<(), Block>} : () -> ()

// -----
// expected-error @+1 {{stands alone only inside that struct}}
"demo.hold"() {value = !spirv.struct<a, (!spirv.struct<b>)>} : () -> ()

// -----
// expected-error @+1 {{cannot be defined inside itself}}
"demo.hold"() {value = !spirv.struct<a, (!spirv.struct<a, ()>)>} : () -> ()

// -----
// expected-error @+1 {{this name is taken}}
"demo.hold"() {value = [!spirv.struct<a, (i8)>, !spirv.struct<a, (i8), Block>]} : () -> ()

// -----
// expected-error @+1 {{expected a `StorageClass`}}
"demo.hold"() {value = #spirv.interface_var_abi<(0, 1),>} : () -> ()

// -----
// expected-error @+1 {{expected a `Version`}}
"demo.hold"() {value = #spirv.vce<v2.0, [], []>} : () -> ()

// -----
// expected-error @+1 {{expected a `Capability`}}
"demo.hold"() {value = #spirv.vce<v1.0, [Flight], []>} : () -> ()

// -----
// expected-error @+1 {{expected an `Extension`}}
"demo.hold"() {value = #spirv.vce<v1.0, [], [Shader]>} : () -> ()

// -----
// expected-error @+1 {{given twice}}
"demo.hold"() {value = #spirv.resource_limits<subgroup_size = 1, subgroup_size = 1>} : () -> ()

// -----
// expected-error @+1 {{expected ','}}
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>>} : () -> ()

// -----
// expected-error @+1 {{needs a `#spirv.target_env`}}
module attributes {spirv.target_env = #spirv.vce<v1.6, [], []>} {}

// -----
// expected-error @+1 {{only on an argument}}
module attributes {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>} {}

// -----
// expected-error @+1 {{only on an argument}}
func.func private @f() -> (f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>})

// -----
// expected-error @+1 {{argument #1, which is not a scalar}}
func.func private @f(i8, vector<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>})

// -----
// expected-error @+1 {{needs a `#spirv.interface_var_abi`}}
func.func private @f(i8 {spirv.interface_var_abi = 3})

// -----
// expected-error @+1 {{on an argument or a result}}
func.func private @f(i8 {spirv.target_env = 3})
