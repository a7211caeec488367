//! Debug info: files, functions and the other scopes of the source.

use super::{
    Aliased, DiGlobalVariableAttr, DiSubprogramFlags, DiSubroutineTypeAttr, DwarfLanguage,
    DwarfTag, codecs,
};
use dialekt::prelude::*;

/// Debug info that other debug info can list.
#[interface(attr, handle = DiNodeAttr)]
pub trait DiNode<'c> {}

/// Debug info that things can be declared in.
#[interface(attr, handle = DiScopeAttr)]
pub trait DiScope<'c> {}

/// A function or a block in it. An op is in one if its location is fused with it.
#[interface(attr, handle = DiLocalScopeAttr)]
pub trait DiLocalScope<'c> {}

/// A source file.
#[attr_def(
    format = "`<` $name `in` $directory `>`",
    markers(DiNode, DiScope, Aliased),
    context = name,
    bytecode = 6
)]
pub struct DiFileAttr<'c> {
    /// Its path.
    #[field(bytecode = codecs::bare_string)]
    name: StringAttr<'c>,
    /// The folder that a relative path starts from.
    #[field(bytecode = codecs::bare_string)]
    directory: StringAttr<'c>,
}

/// How much debug info is emitted.
#[attr_def(verbatim, integer = i64)]
pub enum DiEmissionKind {
    None,
    Full,
    LineTablesOnly,
    DebugDirectivesOnly,
}

/// Which index of names is emitted.
#[attr_def(verbatim, integer = i64)]
pub enum DiNameTableKind {
    Default,
    #[case(keyword = "GNU")]
    Gnu,
    None,
    Apple,
}

/// One run of a compiler.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiScope, Aliased),
    context = id,
    bytecode = 1
)]
pub struct DiCompileUnitAttr<'c> {
    /// What tells it from other units.
    id: DistinctAttr<'c>,
    /// The language.
    source_language: DwarfLanguage,
    /// The main file.
    file: DiFileAttr<'c>,
    /// The name and version of the compiler.
    producer: Option<StringAttr<'c>>,
    /// Whether it optimised.
    is_optimized: bool,
    /// How much debug info is emitted.
    emission_kind: DiEmissionKind,
    /// Which index of names is emitted.
    #[field(default = DiNameTableKind::Default)]
    name_table_kind: DiNameTableKind,
    /// The file that takes the debug info out of the object.
    #[field(bytecode = codecs::text_only)]
    split_debug_filename: Option<StringAttr<'c>>,
}

/// A function.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiScope, DiLocalScope, Aliased),
    bytecode = 15
)]
pub struct DiSubprogramAttr<'c> {
    /// What the mentions of it inside itself share with it.
    rec_id: Option<DistinctAttr<'c>>,
    /// Whether this is such a mention, which needs nothing but `rec_id`.
    #[field(default)]
    is_rec_self: bool,
    /// What tells a definition from others.
    id: Option<DistinctAttr<'c>>,
    /// The unit that defines it.
    compile_unit: Option<DiCompileUnitAttr<'c>>,
    /// What it is declared in.
    scope: Option<DiScopeAttr<'c>>,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// Its name for the linker.
    linkage_name: Option<StringAttr<'c>>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
    /// The line where its body starts.
    #[field(default)]
    scope_line: u32,
    /// Its properties.
    #[field(default)]
    subprogram_flags: DiSubprogramFlags,
    /// Its signature.
    #[field(name = "type")]
    ty: Option<DiSubroutineTypeAttr<'c>>,
    /// What is described even if no op mentions it.
    #[field(default, bytecode = codecs::attr_list)]
    retained_nodes: &'c [DiNodeAttr<'c>],
    /// The annotations on it.
    #[field(default, bytecode = codecs::attr_list)]
    annotations: &'c [DiNodeAttr<'c>],
}

/// A block of statements.
#[attr_def(
    format = "`<` struct(params) `>`",
    markers(DiNode, DiScope, DiLocalScope, Aliased),
    context = scope,
    bytecode = 11
)]
pub struct DiLexicalBlockAttr<'c> {
    /// What it is declared in.
    scope: DiScopeAttr<'c>,
    /// The file that it is in.
    file: Option<DiFileAttr<'c>>,
    /// The line where it starts.
    #[field(default)]
    line: u32,
    /// The column there.
    #[field(default)]
    column: u32,
}

/// A part of a block that comes from another file, or is one of several on a line.
#[attr_def(
    format = "`<` struct(params) `>`",
    markers(DiNode, DiScope, DiLocalScope, Aliased),
    context = scope,
    bytecode = 12
)]
pub struct DiLexicalBlockFileAttr<'c> {
    /// The block.
    scope: DiScopeAttr<'c>,
    /// The file.
    file: Option<DiFileAttr<'c>>,
    /// What tells it from the other parts on its line.
    discriminator: u32,
}

/// A namespace.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiScope, Aliased),
    bytecode = 14
)]
pub struct DiNamespaceAttr<'c> {
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// What it is declared in.
    scope: Option<DiScopeAttr<'c>>,
    /// Whether its names can be used without it, as for an inline namespace.
    export_symbols: bool,
}

/// A module of the source language.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiScope, Aliased)
)]
pub struct DiModuleAttr<'c> {
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// What it is declared in.
    scope: Option<DiScopeAttr<'c>>,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// The macros that it was built with.
    config_macros: Option<StringAttr<'c>>,
    /// The path of its module map.
    include_path: Option<StringAttr<'c>>,
    /// The path of its API notes.
    apinotes: Option<StringAttr<'c>>,
    /// The line that declares it.
    #[field(default)]
    line: u32,
    /// Whether it is defined elsewhere.
    #[field(default)]
    is_decl: bool,
}

/// A common block of Fortran.
#[attr_def(
    format = "`<` struct(params) `>`",
    markers(DiNode, DiScope, Aliased),
    context = scope
)]
pub struct DiCommonBlockAttr<'c> {
    /// What it is declared in.
    scope: DiScopeAttr<'c>,
    /// The variable that holds it.
    decl: Option<DiGlobalVariableAttr<'c>>,
    /// Its name in the source.
    name: StringAttr<'c>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
}

/// A `using` or `import`.
#[attr_def(
    format = "`<` struct(params) `>`",
    markers(DiNode, Aliased),
    context = scope,
    bytecode = 9
)]
pub struct DiImportedEntityAttr<'c> {
    /// Whether it imports a module or one declaration.
    #[field(default = DwarfTag::DW_TAG_null)]
    tag: DwarfTag,
    /// What it imports into.
    scope: DiScopeAttr<'c>,
    /// What it imports.
    entity: DiNodeAttr<'c>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
    /// The new name, if it gives one.
    name: Option<StringAttr<'c>>,
    /// The members that it renames.
    #[field(default, bytecode = codecs::attr_list)]
    elements: &'c [DiNodeAttr<'c>],
}

/// A label of the source.
#[attr_def(
    format = "`<` struct(params) `>`",
    markers(DiNode, Aliased),
    context = scope,
    bytecode = 10
)]
pub struct DiLabelAttr<'c> {
    /// What it is declared in.
    scope: DiScopeAttr<'c>,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
}

/// A remark of the source on a declaration.
#[attr_def(format = "`<` struct(params) `>`", markers(DiNode), context = name)]
pub struct DiAnnotationAttr<'c> {
    /// Its kind.
    name: StringAttr<'c>,
    /// Its text.
    value: StringAttr<'c>,
}
