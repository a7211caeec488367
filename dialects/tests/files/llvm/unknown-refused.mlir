// FLAGS: --split-input-file --verify-diagnostics
// expected-error @+1 {{is not an op of the dialect `spirv`}}
"spirv.Unreachable"() : () -> ()

// -----
// expected-error @+1 {{the dialect `llvm` has no attribute `link`}}
module attributes {demo.linkage = #llvm.link<weak>} {}

// -----
// expected-error @+1 {{the dialect `spirv` has no type `arm.tensor`}}
func.func private @f(!spirv.rtarray<!spirv.arm.tensor<2xf32>>)

// -----
// expected-error @+1 {{which the dialect `spirv` does not define}}
module attributes {spirv.entry_point_abi} {}
