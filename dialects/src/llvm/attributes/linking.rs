//! What a module and its symbols tell the linker and the code generator.

use dialekt::prelude::*;

/// How a symbol combines with those of its name in other modules.
#[attr_def]
pub enum Linkage {
    /// There is one definition in the program.
    External,
    /// The definition is a copy, for inlining, and is never emitted.
    AvailableExternally,
    /// Any one definition is used, and an unused one is dropped.
    Linkonce,
    /// The same, and all definitions mean the same.
    LinkonceOdr,
    /// Any one definition is used, and an unused one is kept.
    Weak,
    /// The same, and all definitions mean the same.
    WeakOdr,
    /// The arrays of all modules are joined.
    Appending,
    /// Other modules do not see it.
    Internal,
    /// The same, and the object file does not list it.
    Private,
    /// Its address is null if nothing defines it.
    ExternWeak,
    /// It is a tentative definition of C, filled with zeros.
    Common,
}

impl Linkage {
    /// Whether the linker may choose another definition, which does something else.
    pub fn is_replaceable(self) -> bool {
        matches!(self, Self::Weak | Self::Linkonce | Self::ExternWeak | Self::Common)
    }
}

/// Who sees a symbol from outside its shared object.
#[attr_def(integer = i64)]
pub enum Visibility {
    /// All do, and another definition may replace it.
    Default,
    /// Nobody does.
    Hidden,
    /// All do, and nothing replaces it.
    Protected,
}

/// Where the address of a symbol has no meaning, so that it can be merged with an equal one.
#[attr_def(integer = i64)]
pub enum UnnamedAddr {
    /// Nowhere.
    None,
    /// In its module.
    #[case(keyword = "local_unnamed_addr")]
    Local,
    /// Anywhere.
    #[case(keyword = "unnamed_addr")]
    Global,
}

/// Which of several groups of sections with one name the linker keeps.
#[attr_def(integer = i64)]
pub enum Comdat {
    /// Any one.
    Any,
    /// Any one, and all must have the same contents.
    #[case(keyword = "exactmatch")]
    ExactMatch,
    /// The largest.
    Largest,
    /// All of them.
    #[case(keyword = "nodeduplicate")]
    NoDeduplicate,
    /// Any one, and all must have the same size.
    #[case(keyword = "samesize")]
    SameSize,
}

/// A [`Comdat`] on its own. Ops hold it as an integer.
#[attr_def(format = "$comdat")]
pub struct ComdatAttr<'c> {
    /// The rule.
    comdat: Comdat,
}

/// The libraries that a module needs, as its attribute `llvm.dependent_libraries`.
#[attr_def(format = "`<` $libs `>`")]
pub struct DependentLibrariesAttr<'c> {
    /// Their names.
    libs: &'c [StringAttr<'c>],
}

/// The features of a processor that are switched on or off.
#[attr_def(format = "`<` `[` $features `]` `>`", verify)]
pub struct TargetFeaturesAttr<'c> {
    /// Each is a name after `+` or `-`.
    features: &'c [StringAttr<'c>],
}

impl Verify for TargetFeaturesAttr<'_> {
    fn verify(self) -> Result {
        for feature in self.features() {
            ensure!(
                matches!(feature.bytes(), [b'+' | b'-', name @ ..] if !name.contains(&b',')),
                "a target feature starts with `+` or `-` and has no comma, unlike {feature}"
            );
        }
        Ok(())
    }
}

/// The machine that a module is for, as its attribute `llvm.target`.
#[attr_def(format = "`<` struct(params) `>`", context = triple)]
pub struct TargetAttr<'c> {
    /// The architecture, vendor and system.
    triple: StringAttr<'c>,
    /// The processor.
    chip: StringAttr<'c>,
    /// How it differs from the usual one of that name.
    features: Option<TargetFeaturesAttr<'c>>,
}

/// What happens when two modules have a flag with the same key.
#[attr_def(integer = i64)]
pub enum ModuleFlagBehavior {
    /// Different values are an error.
    Error = 1,
    /// Different values are a warning, and the first wins.
    Warning,
    /// Another flag must have a given value.
    Require,
    /// This value wins.
    Override,
    /// The lists are joined.
    Append,
    /// The lists are joined without repeats.
    AppendUnique,
    /// The larger value wins.
    Max,
    /// The smaller value wins.
    Min,
}

/// A setting of a whole module, such as its version of DWARF.
#[attr_def(mnemonic = "mlir.module_flag", verify, context = key)]
pub struct ModuleFlagAttr<'c> {
    /// How it is merged.
    behavior: ModuleFlagBehavior,
    /// Its name.
    key: StringAttr<'c>,
    /// An integer or a string, but for the two keys that hold profiles.
    value: Attribute<'c>,
}

impl Verify for ModuleFlagAttr<'_> {
    fn verify(self) -> Result {
        fn check<C: AttrConstraint>(flag: ModuleFlagAttr<'_>) -> Result {
            ensure!(C::matches(flag.value()), "the flag {} must be {}", flag.key(), C::describe());
            Ok(())
        }
        match self.key().bytes() {
            b"CG Profile" => check::<ArrayOf<CallGraphProfileEntryAttr>>(self),
            b"ProfileSummary" => check::<ProfileSummaryAttr>(self),
            _ => check::<AnyOf<(IntegerAttr, StringAttr)>>(self),
        }
    }
}

/// How often one function was seen to call another.
#[attr_def(mnemonic = "cgprofile_entry", format = "`<` struct(params) `>`")]
pub struct CallGraphProfileEntryAttr<'c> {
    /// The caller, unless it has been deleted.
    from: Option<FlatSymbolRefAttr<'c>>,
    /// The callee, unless it has been deleted.
    to: Option<FlatSymbolRefAttr<'c>>,
    /// The number of calls.
    count: u64,
}

/// How a profile was made.
#[attr_def(verbatim, integer = i64)]
pub enum ProfileFormat {
    /// By sampling.
    SampleProfile,
    /// By counters.
    InstrProf,
    /// By counters that tell callers apart.
    CSInstrProf,
}

/// One percentile of a profile.
#[attr_def(format = "`<` struct(params) `>`")]
pub struct ProfileSummaryDetailedAttr<'c> {
    /// The share of the total count, in millionths.
    cut_off: u32,
    /// The smallest of the counts that make up that share.
    min_count: u64,
    /// How many they are.
    num_counts: u32,
}

/// The totals of a profile.
#[attr_def(format = "`<` struct(params) `>`")]
pub struct ProfileSummaryAttr<'c> {
    /// How it was made.
    format: ProfileFormat,
    /// The sum of all counts.
    total_count: u64,
    /// The largest count.
    max_count: u64,
    /// The largest that is not of a function's entry.
    max_internal_count: u64,
    /// The largest of a function's entry.
    max_function_count: u64,
    /// How many counts there are.
    num_counts: u64,
    /// How many functions have one.
    num_functions: u64,
    /// Whether it covers only a part of the program, as 0 or 1.
    is_partial_profile: Option<u64>,
    /// The share that it covers.
    partial_profile_ratio: Option<FloatAttr<'c>>,
    /// Its percentiles.
    detailed_summary: &'c [ProfileSummaryDetailedAttr<'c>],
}
