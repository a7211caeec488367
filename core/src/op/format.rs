//! An op's declarative format as data. `#[op]` has checked it and worked out the spaces; the
//! parser and printer in [`text`](crate::text) run it. Numbers are indices of fields.

use crate::Result;
use crate::ir::Op;
use crate::text::{OpParser, OpPrinter, ParsedFields};

/// One step of a format.
pub enum Element {
    /// A keyword or punctuation. It starts with a space if one is printed before it.
    Literal(&'static str),
    /// A printed space.
    Space,
    /// A printed line break.
    Newline,
    /// `$operand`
    Operand(u8),
    /// `operands`
    AllOperands,
    /// `$attribute`
    Property(u8),
    /// `qualified($attribute)`
    QualifiedProperty(u8),
    /// A flag that is set by the presence of its group, and has no text of its own.
    Flag(u8),
    /// `$list`, by its index among the op's lists of indices.
    IndexList(u8),
    /// `$region`
    Region(u8),
    /// `regions`
    AllRegions,
    /// `$successor`
    Successor(u8),
    /// `successors`
    AllSuccessors,
    /// `type(...)`
    Types(Typed),
    /// `qualified(type(...))`
    QualifiedTypes(Typed),
    /// `functional-type(..., ...)`
    FunctionalType(Typed, Typed),
    /// `attr-dict`
    AttrDict,
    /// `attr-dict-with-keyword`
    AttrDictWithKeyword,
    /// `prop-dict`
    PropDict,
    /// `custom<Name>(...)`
    Custom(&'static Custom),
    /// `(...)?` or `(...):(...)?`
    Group(&'static Group),
    /// `oilist(...)`: clauses in any order, each of which starts with a literal.
    Clauses(&'static [&'static [Element]]),
}

/// What a `type` directive is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    /// An operand field.
    Operand(u8),
    /// A result field.
    Result(u8),
    /// `operands`
    AllOperands,
    /// `results`
    AllResults,
}

/// An optional group.
pub struct Group {
    /// The branch that is read if its first element is next.
    pub then: &'static [Element],
    /// The other branch.
    pub otherwise: &'static [Element],
    /// Whether the anchor is in the other branch. The anchor's branch is printed if any field in
    /// it has a value.
    pub inverted: bool,
}

/// The glue between a format and the user's `parse_name` and `print_name`.
pub struct Custom {
    /// Reads the fields. Only at the start of a group may it find nothing, and return false.
    pub parse: for<'c> fn(&mut OpParser<'_, 'c>, &mut ParsedFields<'_, 'c>) -> Result<bool>,
    /// Writes the fields.
    pub print: for<'c> fn(Op, &mut OpPrinter<'_, 'c>),
    /// The fields that it reads.
    pub binds: &'static [Element],
}
