//! The types of SPIR-V, and the attributes that describe a target.
//!
//! This is a part of MLIR's `spirv` dialect. It has no ops. Where unregistered dialects are
//! allowed, the ops pass through in generic form, unchecked, as do the other types and attributes,
//! such as `!spirv.arm.tensor` and `#spirv.storage_class`.
//!
//! | type or attribute | text |
//! |---|---|
//! | [`ArrayType`] | `!spirv.array<4 x f32, stride=4>` |
//! | [`RuntimeArrayType`] | `!spirv.rtarray<f32>` |
//! | [`PointerType`] | `!spirv.ptr<f32, Uniform>` |
//! | [`ImageType`] | `!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>` |
//! | [`SampledImageType`] | `!spirv.sampled_image<!spirv.image<...>>` |
//! | [`MatrixType`] | `!spirv.matrix<3 x vector<3xf32>>` |
//! | [`CooperativeMatrixType`] | `!spirv.coopmatrix<8x16xi32, Subgroup, MatrixA>` |
//! | [`StructType`] | `!spirv.struct<light, (f32 [0], i32 [4, NonWritable]), Block>` |
//! | [`InterfaceVarAbiAttr`] | `#spirv.interface_var_abi<(0, 1), Uniform>` |
//! | [`VceAttr`] | `#spirv.vce<v1.3, [Shader], [SPV_KHR_multiview]>` |
//! | [`ResourceLimitsAttr`] | `#spirv.resource_limits<subgroup_size = 64>` |
//! | [`TargetEnvAttr`] | `#spirv.target_env<#spirv.vce<...>, api=Vulkan, AMD, #spirv.resource_limits<>>` |
//!
//! It checks `spirv.target_env` on any op, and `spirv.interface_var_abi` on a function's arguments.

mod attributes;
mod capabilities;
mod enums;
mod structs;
mod types;

pub use attributes::*;
pub use capabilities::*;
pub use enums::*;
pub use structs::*;
pub use types::*;

dialekt::dialect! {
    /// The types of SPIR-V, and the attributes that describe a target.
    pub Spirv("spirv") {
        types: [
            ArrayType, RuntimeArrayType, PointerType, ImageType, SampledImageType,
            MatrixType, CooperativeMatrixType, StructType,
        ],
        attrs: [InterfaceVarAbiAttr, VceAttr, ResourceLimitsAttr, TargetEnvAttr],
        interfaces: [dialekt::interfaces::VerifyAttributes],
        unknown_ops: unregistered,
        syntax: pure,
    }
}
