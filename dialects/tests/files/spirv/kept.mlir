// FLAGS: --allow-unregistered-dialect
// MLIR prints these without the device's type and number, and without the type of the value.
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, Unknown:CPU:7, #spirv.resource_limits<>>} : () -> ()
"demo.hold"() {value = #spirv.target_env<#spirv.vce<v1.6, [], []>, AMD:Unknown:7, #spirv.resource_limits<>>} : () -> ()
"demo.hold"() {value = !spirv.struct<(f32 [Location=1 : i32])>} : () -> ()
