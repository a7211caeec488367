//! The ops. Inside a `pdl.pattern` they match IR, and inside its `pdl.rewrite` they make IR.

use super::syntax::*;
use super::types::*;
use dialekt::prelude::*;

/// A rewrite pattern: the IR to match, and then a [`RewriteOp`].
#[op(
    format = "($sym_name^)? `:` `benefit` `(` $benefit `)` attr-dict-with-keyword $body",
    default_dialect = "pdl",
    traits(IsolatedFromAbove, SingleBlock, Symbol),
    verify
)]
pub struct PatternOp<'c> {
    /// Patterns with higher benefits are tried first.
    #[field(constraint = NonNegative)]
    benefit: i16,
    /// Its name.
    sym_name: Option<StringAttr<'c>>,
    /// What it matches and does.
    #[field(blocks = 1)]
    body: Region,
}

/// What a pattern does once it has matched: either a region, or a function of the host program.
#[op(
    format = "($root^)? (`with` $function^ (`(` $arguments^ `:` type($arguments) `)`)?)? ($body^)? attr-dict-with-keyword",
    default_dialect = "pdl",
    traits(Terminator, HasParent<PatternOp<'c>>, NoTerminator, NoRegionArguments),
    verify
)]
pub struct RewriteOp<'c> {
    /// The op at which matching starts.
    root: Option<Operand<OperationType<'c>>>,
    /// The name of the host's function.
    #[field(name = "name")]
    function: Option<StringAttr<'c>>,
    /// That function's arguments.
    arguments: Vec<Operand<AnyHandle>>,
    /// The rewrite, if there is no function.
    body: Region,
}

/// Asks a function of the host program whether the match goes on.
#[op(
    format = "$function `(` $arguments `:` type($arguments) `)` (`:` type($outputs)^)? attr-dict",
    traits(HasParent<PatternOp<'c>>),
    verify
)]
pub struct ApplyNativeConstraintOp<'c> {
    /// The function's name.
    #[field(name = "name")]
    function: StringAttr<'c>,
    /// Its arguments.
    arguments: Vec<Operand<AnyHandle>>,
    /// Whether the function must fail.
    #[field(name = "isNegated", default)]
    is_negated: bool,
    /// Its results.
    outputs: Vec<Output<AnyHandle>>,
}

/// Calls a function of the host program during a rewrite.
#[op(
    format = "$function (`(` $arguments^ `:` type($arguments) `)`)? (`:` type($outputs)^)? attr-dict",
    traits(HasParent<RewriteOp<'c>>),
    verify
)]
pub struct ApplyNativeRewriteOp<'c> {
    /// The function's name.
    #[field(name = "name")]
    function: StringAttr<'c>,
    /// Its arguments.
    arguments: Vec<Operand<AnyHandle>>,
    /// Its results.
    outputs: Vec<Output<AnyHandle>>,
}

/// An attribute: any, one of a given type, or a given one.
#[op(format = "(`:` $value_type^)? (`=` $value^)? attr-dict-with-keyword", verify)]
pub struct AttributeOp<'c> {
    /// Its type.
    value_type: Option<Operand<TypeType<'c>>>,
    /// Its value.
    value: Option<Attribute<'c>>,
    /// The handle.
    handle: Output<AttributeType<'c>>,
}

/// A type: any, or a given one.
#[op(format = "attr-dict (`:` $constant_type^)?", verify)]
pub struct TypeOp<'c> {
    /// The type.
    #[field(name = "constantType")]
    constant_type: Option<Type<'c>>,
    /// The handle.
    handle: Output<TypeType<'c>>,
}

/// A list of types: any, or a given one.
#[op(format = "attr-dict (`:` $constant_types^)?", verify)]
pub struct TypesOp<'c> {
    /// The types.
    #[field(name = "constantTypes", constraint = ArrayOf<TypeAttr<'c>>)]
    constant_types: Option<ArrayAttr<'c>>,
    /// The handle.
    handle: Output<RangeOf<TypeType<'c>>>,
}

/// A value from outside the pattern.
#[op(format = "(`:` $value_type^)? attr-dict", traits(HasParent<PatternOp<'c>>), verify)]
pub struct OperandOp<'c> {
    /// Its type.
    value_type: Option<Operand<TypeType<'c>>>,
    /// The handle.
    handle: Output<ValueType<'c>>,
}

/// A list of values from outside the pattern.
#[op(format = "(`:` $value_types^)? attr-dict", traits(HasParent<PatternOp<'c>>), verify)]
pub struct OperandsOp<'c> {
    /// Their types.
    value_types: Option<Operand<RangeOf<TypeType<'c>>>>,
    /// The handle.
    handle: Output<RangeOf<ValueType<'c>>>,
}

/// An op to match or to make.
#[op(
    format = "($op_name^)? (`(` $inputs^ `:` type($inputs) `)`)? custom<Attributes>($attribute_values, $attribute_names) (`->` `(` $result_types^ `:` type($result_types) `)`)? attr-dict",
    verify
)]
pub struct OperationOp<'c> {
    /// Its name. Without one, any op matches.
    #[field(name = "opName")]
    op_name: Option<StringAttr<'c>>,
    /// Its operands.
    inputs: Vec<Operand<OneOrRange<ValueType<'c>>>>,
    /// The values of its attributes.
    attribute_values: Vec<Operand<AttributeType<'c>>>,
    /// Their names.
    #[field(name = "attributeValueNames", constraint = ArrayOf<StringAttr<'c>>)]
    attribute_names: ArrayAttr<'c>,
    /// The types of its results.
    result_types: Vec<Operand<OneOrRange<TypeType<'c>>>>,
    /// The handle.
    handle: Output<OperationType<'c>>,
}

/// One result of an op.
#[op(format = "$position `of` $source attr-dict", traits(Pure))]
pub struct ResultOp<'c> {
    /// The op.
    source: Operand<OperationType<'c>>,
    /// Which result.
    #[field(name = "index")]
    position: i32,
    /// The handle.
    handle: Output<ValueType<'c>>,
}

/// All results of an op, or those of one of its fields.
#[op(
    format = "($position^)? `of` $source custom<ResultsType>(ref($position), type($handle)) attr-dict",
    traits(Pure),
    verify
)]
pub struct ResultsOp<'c> {
    /// The op.
    source: Operand<OperationType<'c>>,
    /// Which result field.
    #[field(name = "index")]
    position: Option<i32>,
    /// The handle.
    handle: Output<OneOrRange<ValueType<'c>>>,
}

/// Joins types or values, and lists of them, into one list.
#[op(
    format = "($parts^ `:` type($parts))? custom<RangeType>(ref(type($parts)), type($handle)) attr-dict",
    traits(Pure, HasParent<RewriteOp<'c>>),
    verify
)]
pub struct RangeOp<'c> {
    /// What is joined.
    parts: Vec<Operand<AnyHandle>>,
    /// The handle.
    handle: Output<RangeOf<AnyOf<(TypeType<'c>, ValueType<'c>)>>>,
}

/// Replaces an op, by another or by values.
#[op(
    format = "$target `with` (`(` $new_values^ `:` type($new_values) `)`)? ($new_op^)? attr-dict",
    traits(HasParent<RewriteOp<'c>>),
    verify
)]
pub struct ReplaceOp<'c> {
    /// The op to replace.
    target: Operand<OperationType<'c>>,
    /// The op whose results replace those of the target.
    new_op: Option<Operand<OperationType<'c>>>,
    /// The values that replace them.
    new_values: Vec<Operand<OneOrRange<ValueType<'c>>>>,
}

/// Erases an op.
#[op(format = "$target attr-dict", traits(HasParent<RewriteOp<'c>>))]
pub struct EraseOp<'c> {
    /// The op to erase.
    target: Operand<OperationType<'c>>,
}
