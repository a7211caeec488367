//! The attributes that describe a target and a shader's interface, and where they may be.

use super::{Capability, ClientApi, DeviceType, Extension, Spirv, StorageClass, Vendor, Version};
use dialekt::prelude::*;

/// Where the resource for an entry point's argument is bound.
#[attr_def(format = "`<` `(` $descriptor_set `,` $binding `)` (`,` $storage_class^)? `>`")]
pub struct InterfaceVarAbiAttr<'c> {
    /// The number of the descriptor set.
    descriptor_set: u32,
    /// The number of the binding in that set.
    binding: u32,
    /// For a scalar argument, the memory that it is put in.
    storage_class: Option<StorageClass>,
}

/// A version of SPIR-V, with capabilities and extensions.
#[attr_def(format = "`<` $version `,` `[` $capabilities `]` `,` `[` $extensions `]` `>`")]
pub struct VceAttr<'c> {
    /// The version.
    version: Version,
    /// The capabilities, without those that they imply.
    capabilities: &'c [Capability],
    /// The extensions.
    extensions: &'c [Extension],
}

/// The limits of a device. The defaults are the least that Vulkan allows.
#[attr_def(format = "`<` struct(params) `>`")]
pub struct ResourceLimitsAttr<'c> {
    /// The bytes of memory that a workgroup can share.
    #[field(default = 16384)]
    max_compute_shared_memory_size: i32,
    /// The invocations in a workgroup, in all.
    #[field(default = 128)]
    max_compute_workgroup_invocations: i32,
    /// The invocations in a workgroup, along each axis.
    #[field(default = |ctx| default_workgroup_size(ctx))]
    max_compute_workgroup_size: ArrayAttr<'c>,
    /// The invocations in a subgroup, unless another size is asked for.
    #[field(default = 32)]
    subgroup_size: i32,
    /// The smallest subgroup size that can be asked for.
    min_subgroup_size: Option<i32>,
    /// The largest subgroup size that can be asked for.
    max_subgroup_size: Option<i32>,
    /// The multiplications that `SPV_KHR_cooperative_matrix` offers.
    cooperative_matrix_properties_khr: Option<ArrayAttr<'c>>,
    /// The multiplications that `SPV_NV_cooperative_matrix` offers.
    cooperative_matrix_properties_nv: Option<ArrayAttr<'c>>,
}

fn default_workgroup_size(ctx: &Context) -> ArrayAttr<'_> {
    ArrayAttr::get(ctx, &[128, 128, 64].map(|size: i32| size.to_attr(ctx)))
}

/// What a target can run.
#[attr_def(
    format = "`<` qualified($triple) `,` (`api` `` `=` `` $client_api^ `,`)? \
              ($vendor^ (`` `:` `` $device_type^ (`` `:` `` $device_id^)?)? `,`)? \
              qualified($limits) `>`",
    context = triple
)]
pub struct TargetEnvAttr<'c> {
    /// The version, capabilities and extensions.
    triple: VceAttr<'c>,
    /// The API that runs the module.
    #[field(default = ClientApi::Unknown)]
    client_api: ClientApi,
    /// Who makes the device.
    #[field(default = Vendor::Unknown)]
    vendor: Vendor,
    /// What sort of device it is.
    #[field(default = DeviceType::Unknown)]
    device_type: DeviceType,
    /// The vendor's number for the device, or [`UNKNOWN_DEVICE`].
    #[field(default = UNKNOWN_DEVICE)]
    device_id: u32,
    /// The limits of the device.
    limits: ResourceLimitsAttr<'c>,
}

/// The [`device_id`](TargetEnvAttr::device_id) of a target that names none.
pub const UNKNOWN_DEVICE: u32 = 0x7fff_ffff;

impl<'c> VerifyAttributes<'c> for Spirv {
    fn verify_attribute(
        self,
        ir: &Ir<'c>,
        op: Op,
        site: AttributeSite,
        NamedAttribute { name, value }: NamedAttribute<'c>,
    ) -> Result {
        match (name.bytes(), site) {
            (b"spirv.target_env", AttributeSite::Op) => ensure!(
                value.isa::<TargetEnvAttr>(),
                "needs a `#spirv.target_env` for {name}, not `{value}`"
            ),
            (b"spirv.target_env", _) => {
                bail!("has {name} on an argument or a result, not on itself")
            }
            (b"spirv.interface_var_abi", AttributeSite::Argument(index)) => {
                let Some(abi) = value.dyn_cast::<InterfaceVarAbiAttr>() else {
                    bail!("needs a `#spirv.interface_var_abi` for {name}, not `{value}`");
                };
                let function = op.dyn_cast::<AnyFunctionLike>(ir);
                let ty = function.and_then(|it| it.signature(ir).inputs().get(index).copied());
                ensure!(
                    abi.storage_class().is_none() || ty.is_none_or(Type::is_int_or_index_or_float),
                    "gives a storage class to argument #{index}, which is not a scalar"
                );
            }
            (b"spirv.interface_var_abi", _) => bail!("can have {name} only on an argument"),
            _ => ensure!(
                ir.context().allows_unregistered_dialects(),
                "has {name}, which the dialect `spirv` does not define: to keep it unchecked, \
                 pass `--allow-unregistered-dialect`"
            ),
        }
        Ok(())
    }
}
