//! What is known of an access to memory, and of the accesses that it cannot overlap.

use super::Aliased;
use dialekt::prelude::*;

/// One of a target's memories, as the memory space of a memref.
#[attr_def]
pub struct AddressSpaceAttr<'c> {
    /// Its number.
    address_space: u32,
}

/// Says that the bytes after a pointer can be read.
#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase")]
pub struct DereferenceableAttr<'c> {
    /// How many bytes.
    bytes: u64,
    /// Whether the pointer may be null instead.
    #[field(default)]
    may_be_null: bool,
}

/// A group of accesses that a loop can declare independent between its iterations.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), context = id)]
pub struct AccessGroupAttr<'c> {
    /// What tells it from other groups.
    id: DistinctAttr<'c>,
}

/// A set of alias scopes that are compared with each other.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), context = id)]
pub struct AliasScopeDomainAttr<'c> {
    /// What tells it from other domains: a [`DistinctAttr`] or a string.
    id: Attribute<'c>,
    /// A remark for readers.
    description: Option<StringAttr<'c>>,
}

/// A scope that accesses are in, or declare that they do not overlap.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), verify, context = id)]
pub struct AliasScopeAttr<'c> {
    /// What tells it from other scopes: a [`DistinctAttr`] or a string.
    id: Attribute<'c>,
    /// Its domain.
    domain: AliasScopeDomainAttr<'c>,
    /// A remark for readers.
    description: Option<StringAttr<'c>>,
}

impl Verify for AliasScopeAttr<'_> {
    fn verify(self) -> Result {
        let id = self.id();
        ensure!(
            id.isa::<DistinctAttr>() || id.isa::<StringAttr>(),
            "the id of an alias scope is a distinct attribute or a string, not `{id}`"
        );
        Ok(())
    }
}

/// A node in the tree of types for type-based alias analysis.
#[interface(attr, handle = TbaaNodeAttr)]
pub trait TbaaNode<'c> {}

/// The root of one language's tree of types.
#[attr_def(format = "(`<` struct(params)^ `>`)?", markers(TbaaNode, Aliased))]
pub struct TbaaRootAttr<'c> {
    /// Its name.
    id: Option<StringAttr<'c>>,
}

/// A field of a struct, or the parent of a scalar type.
#[attr_def(context = type_desc)]
pub struct TbaaMemberAttr<'c> {
    /// Its type.
    type_desc: TbaaNodeAttr<'c>,
    /// Where it starts, in bytes.
    offset: i64,
}

/// A type of the source language.
#[attr_def(
    format = "`<` struct($id, custom<Members>($members)) `>`",
    markers(TbaaNode, Aliased),
    context = id
)]
pub struct TbaaTypeDescAttr<'c> {
    /// Its name.
    id: StringAttr<'c>,
    /// Its fields, or its parent.
    members: &'c [TbaaMemberAttr<'c>],
}

fn parse_members<'c>(parser: &mut Parser<'_, 'c>) -> Result<Vec<TbaaMemberAttr<'c>>> {
    parser.list("{", "}", Parser::parse)
}

fn print_members<'c>(printer: &mut Printer<'_, 'c>, members: &'c [TbaaMemberAttr<'c>]) {
    printer.text("{").print(members).text("}");
}

/// The type through which memory is accessed.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), context = base_type)]
pub struct TbaaTagAttr<'c> {
    /// The type of the whole object.
    base_type: TbaaTypeDescAttr<'c>,
    /// The type of the part that is accessed.
    access_type: TbaaTypeDescAttr<'c>,
    /// Where that part starts, in bytes.
    offset: i64,
    /// Whether the memory never changes.
    #[field(default)]
    constant: bool,
}

/// A tag that relaxes the memory model, as the attribute `llvm.mmra` of an op.
#[attr_def(format = "`<` $prefix `` `:` `` $suffix `>`", markers(Aliased))]
pub struct MmraTagAttr<'c> {
    /// Its family.
    prefix: &'c str,
    /// Its name in the family.
    suffix: &'c str,
}
