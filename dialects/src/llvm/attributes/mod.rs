//! The dialect's attributes.

mod calls;
mod codecs;
mod constants;
mod debug_flags;
mod debug_scopes;
mod debug_types;
mod debug_variables;
mod dwarf;
mod enums;
mod linking;
mod loops;
mod memory;

pub use calls::*;
pub use constants::*;
pub use debug_flags::*;
pub use debug_scopes::*;
pub use debug_types::*;
pub use debug_variables::*;
pub use dwarf::*;
pub use enums::*;
pub use linking::*;
pub use loops::*;
pub use memory::*;

use super::Llvm;
use dialekt::prelude::*;
use dialekt::text::AliasNames;

dialect! {
    pub(super) group Attributes {
        attrs: [
            FastmathFlagsAttr, OverflowAttr,
            ZeroAttr, UndefAttr, PoisonAttr, DsoLocalEquivalentAttr, BlockTagAttr, BlockAddressAttr,
            CConvAttr, TailCallKindAttr, FramePointerKindAttr, UnwindTableKindAttr,
            MemoryEffectsAttr, VScaleRangeAttr, VecTypeHintAttr, WorkgroupAttributionAttr,
            ConstantRangeAttr,
            LinkageAttr, ComdatAttr, DependentLibrariesAttr, TargetFeaturesAttr, TargetAttr,
            ModuleFlagAttr, CallGraphProfileEntryAttr, ProfileSummaryAttr,
            ProfileSummaryDetailedAttr,
            AddressSpaceAttr, DereferenceableAttr, AccessGroupAttr, AliasScopeDomainAttr,
            AliasScopeAttr, TbaaRootAttr, TbaaMemberAttr, TbaaTypeDescAttr, TbaaTagAttr,
            MmraTagAttr,
            LoopAnnotationAttr, LoopVectorizeAttr, LoopInterleaveAttr, LoopUnrollAttr,
            LoopUnrollAndJamAttr, LoopLicmAttr, LoopDistributeAttr, LoopPipelineAttr,
            LoopPeeledAttr, LoopUnswitchAttr,
            DiFileAttr, DiCompileUnitAttr, DiSubprogramAttr, DiLexicalBlockAttr,
            DiLexicalBlockFileAttr, DiNamespaceAttr, DiModuleAttr, DiCommonBlockAttr,
            DiImportedEntityAttr, DiLabelAttr, DiAnnotationAttr,
            DiNullTypeAttr, DiBasicTypeAttr, DiDerivedTypeAttr, DiCompositeTypeAttr,
            DiSubroutineTypeAttr, DiStringTypeAttr, DiSubrangeAttr, DiGenericSubrangeAttr,
            DiLocalVariableAttr, DiGlobalVariableAttr, DiGlobalVariableExpressionAttr,
            DiExpressionAttr, DiExpressionElemAttr,
        ],
    }
}

/// An attribute that is written once, at the top of a file, under its mnemonic.
#[interface(attr)]
trait Aliased<'c> {}

impl<'c> AliasNames<'c> for Llvm {
    fn alias_name(self, entity: Entity<'c>) -> Option<String> {
        entity.attr_as::<AnyAliased>().map(|_| entity.descriptor().mnemonic().into())
    }
}
