//! Debug info: the types of the source language.

use super::{
    Aliased, DiExpressionAttr, DiFileAttr, DiFlags, DiNode, DiNodeAttr, DiScope, DiScopeAttr,
    DiVariableAttr, DwarfCallingConvention, DwarfEncoding, DwarfTag, codecs,
};
use dialekt::prelude::*;

/// Debug info that describes a type.
#[interface(attr, handle = DiTypeAttr)]
pub trait DiType<'c> {}

/// `void`, or the `...` at the end of a signature.
#[attr_def(markers(DiNode, DiType, Aliased))]
pub struct DiNullTypeAttr<'c>;

/// A type without parts, such as `int`.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiType, Aliased),
    context = name,
    bytecode = 0
)]
pub struct DiBasicTypeAttr<'c> {
    /// Usually `DW_TAG_base_type`.
    #[field(default = DwarfTag::DW_TAG_null)]
    tag: DwarfTag,
    /// Its name in the source.
    #[field(bytecode = codecs::bare_string)]
    name: StringAttr<'c>,
    /// Its size.
    #[field(default)]
    size_in_bits: u64,
    /// How its bits are read.
    #[field(bytecode = codecs::zero_if_absent)]
    encoding: Option<DwarfEncoding>,
}

/// A type that is made from one other: a pointer, a typedef, a qualified type or a member.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiType, DiScope, Aliased),
    bytecode = 3
)]
pub struct DiDerivedTypeAttr<'c> {
    /// Which of those it is.
    #[field(default = DwarfTag::DW_TAG_null)]
    tag: DwarfTag,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// The other type, unless that is `void`.
    base_type: Option<DiTypeAttr<'c>>,
    /// Its size.
    #[field(default)]
    size_in_bits: u64,
    /// Its alignment, if that is not the natural one.
    #[field(default)]
    align_in_bits: u32,
    /// Where a member starts.
    #[field(default)]
    offset_in_bits: u64,
    /// The memory that a pointer points into.
    #[field(bytecode = codecs::flagged)]
    dwarf_address_space: Option<u32>,
    /// What else the tag calls for, such as the class of a pointer to a member.
    extra_data: Option<DiNodeAttr<'c>>,
}

/// A struct, union, class, enum or array.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiType, DiScope, Aliased),
    bytecode = 2
)]
pub struct DiCompositeTypeAttr<'c> {
    /// What the mentions of it inside itself share with it.
    rec_id: Option<DistinctAttr<'c>>,
    /// Whether this is such a mention, which needs nothing but `rec_id`.
    #[field(default)]
    is_rec_self: bool,
    /// Which of those it is.
    #[field(default = DwarfTag::DW_TAG_null)]
    tag: DwarfTag,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
    /// What it is declared in.
    scope: Option<DiScopeAttr<'c>>,
    /// The type of the elements of an array, or of the values of an enum.
    base_type: Option<DiTypeAttr<'c>>,
    /// Its properties.
    #[field(default)]
    flags: DiFlags,
    /// Its size.
    #[field(default)]
    size_in_bits: u64,
    /// Its alignment, if that is not the natural one.
    #[field(default)]
    align_in_bits: u64,
    /// Finds the elements of an array from its descriptor.
    data_location: Option<DiExpressionAttr<'c>>,
    /// Finds the number of its dimensions.
    rank: Option<DiExpressionAttr<'c>>,
    /// Finds whether it is allocated.
    allocated: Option<DiExpressionAttr<'c>>,
    /// Finds whether it points to anything.
    associated: Option<DiExpressionAttr<'c>>,
    /// Its members, or the ranges of its indices.
    #[field(default, bytecode = codecs::attr_list)]
    elements: &'c [DiNodeAttr<'c>],
}

/// The signature of a function.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiType, Aliased),
    bytecode = 17
)]
pub struct DiSubroutineTypeAttr<'c> {
    /// How it is called.
    #[field(bytecode = codecs::zero_if_absent)]
    calling_convention: Option<DwarfCallingConvention>,
    /// The type of the result, then those of the parameters.
    #[field(default, bytecode = codecs::attr_list)]
    types: &'c [DiTypeAttr<'c>],
}

/// A string of Fortran.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiType, Aliased),
    context = name
)]
pub struct DiStringTypeAttr<'c> {
    /// Usually `DW_TAG_string_type`.
    #[field(default = DwarfTag::DW_TAG_null)]
    tag: DwarfTag,
    /// Its name in the source.
    name: StringAttr<'c>,
    /// Its size.
    #[field(default)]
    size_in_bits: u64,
    /// Its alignment, if that is not the natural one.
    #[field(default)]
    align_in_bits: u32,
    /// The variable that holds its length.
    string_length: Option<DiVariableAttr<'c>>,
    /// Finds its length.
    string_length_exp: Option<DiExpressionAttr<'c>>,
    /// Finds its characters.
    string_location_exp: Option<DiExpressionAttr<'c>>,
    /// How those are encoded.
    encoding: Option<DwarfEncoding>,
}

/// The indices along one dimension of an array. Each part is an integer, a variable or an
/// expression.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode),
    bytecode = 16
)]
pub struct DiSubrangeAttr<'c> {
    /// How many there are.
    count: Option<Attribute<'c>>,
    /// The first.
    lower_bound: Option<Attribute<'c>>,
    /// The last.
    upper_bound: Option<Attribute<'c>>,
    /// The distance between two elements.
    stride: Option<Attribute<'c>>,
}

/// The indices along every dimension of an array whose rank is known only at run time.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode),
    context = lower_bound
)]
pub struct DiGenericSubrangeAttr<'c> {
    /// How many there are.
    count: Option<Attribute<'c>>,
    /// The first.
    lower_bound: Attribute<'c>,
    /// The last.
    upper_bound: Option<Attribute<'c>>,
    /// The distance between two elements.
    stride: Attribute<'c>,
}
