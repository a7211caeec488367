//! The types, attributes and ops.

use super::syntax::*;
use dialekt::prelude::*;

/// A constraint on a type or an attribute.
#[type_def]
pub struct AttributeType<'c>;

/// A constraint on a region.
#[type_def]
pub struct RegionType<'c>;

/// How many values an operand or result field holds.
#[attr_def(format = "$value")]
pub enum Variadicity {
    /// Exactly one.
    Single,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

/// The [`Variadicity`] of each field.
#[attr_def(format = "`[` `` custom<Variadicities>($values) `]`")]
pub struct VariadicityArrayAttr<'c> {
    /// One for each field.
    values: &'c [Variadicity],
}

type InDefinition = HasParent<(TypeOp<'static>, AttributeOp<'static>, OperationOp<'static>)>;

/// Describes a dialect.
#[op(
    format = "$sym_name attr-dict-with-keyword custom<Body>($body)",
    traits(IsolatedFromAbove, NoTerminator, Symbol, HasSymbolTable),
    verify
)]
pub struct DialectOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its description.
    #[field(blocks = 1)]
    body: Region,
}

/// Describes a type.
#[op(
    format = "$sym_name attr-dict-with-keyword custom<Body>($body)",
    traits(HasParent<DialectOp<'c>>, NoTerminator, NoRegionArguments, Symbol),
    verify
)]
pub struct TypeOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its description.
    #[field(blocks = 1)]
    body: Region,
}

/// Describes an attribute.
#[op(
    format = "$sym_name attr-dict-with-keyword custom<Body>($body)",
    traits(HasParent<DialectOp<'c>>, NoTerminator, NoRegionArguments, Symbol),
    verify
)]
pub struct AttributeOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its description.
    #[field(blocks = 1)]
    body: Region,
}

/// Describes an op.
#[op(
    format = "$sym_name attr-dict-with-keyword custom<Body>($body)",
    traits(HasParent<DialectOp<'c>>, NoTerminator, NoRegionArguments, Symbol),
    verify
)]
pub struct OperationOp<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its description.
    #[field(blocks = 1)]
    body: Region,
}

/// The parameters of a type or attribute.
#[op(
    format = "`` custom<Fields>($constraints, $names) attr-dict",
    traits(HasParent<(AttributeOp<'c>, TypeOp<'c>)>),
    verify
)]
pub struct ParametersOp<'c> {
    /// What each must meet.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// Their names.
    #[field(constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
}

/// The operand fields of an op.
#[op(
    format = "`` custom<VariadicFields>($constraints, $names, $variadicity) attr-dict",
    traits(HasParent<OperationOp<'c>>),
    verify
)]
pub struct OperandsOp<'c> {
    /// What the types of each must meet.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// Their names.
    #[field(constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
    /// How many values each holds.
    variadicity: VariadicityArrayAttr<'c>,
}

/// The result fields of an op.
#[op(
    format = "`` custom<VariadicFields>($constraints, $names, $variadicity) attr-dict",
    traits(HasParent<OperationOp<'c>>),
    verify
)]
pub struct ResultsOp<'c> {
    /// What the types of each must meet.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// Their names.
    #[field(constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
    /// How many values each holds.
    variadicity: VariadicityArrayAttr<'c>,
}

/// The attributes that an op must have.
#[op(
    format = "custom<Attributes>($constraints, $names) attr-dict",
    traits(HasParent<OperationOp<'c>>),
    verify
)]
pub struct AttributesOp<'c> {
    /// What each must meet.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// Their names.
    #[field(name = "attributeValueNames", constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
}

/// The regions of an op.
#[op(
    format = "`` custom<Fields>($constraints, $names) attr-dict",
    traits(HasParent<OperationOp<'c>>),
    verify
)]
pub struct RegionsOp<'c> {
    /// What each must meet.
    constraints: Vec<Operand<RegionType<'c>>>,
    /// Their names.
    #[field(constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
}

/// Constrains the arguments of a region and the number of its blocks.
#[op(
    format = "`` (`(` $arguments $constrains_arguments^ `)`)? `` (` ` `with` `size` $block_count^)? attr-dict",
    traits(HasParent<OperationOp<'c>>),
    verify
)]
pub struct RegionOp<'c> {
    /// What the type of each argument must meet.
    arguments: Vec<Operand<AttributeType<'c>>>,
    /// The number of blocks.
    #[field(name = "numberOfBlocks", constraint = Positive)]
    block_count: Option<i32>,
    /// Without it, any arguments will do.
    #[field(name = "constrainedArguments", flag)]
    constrains_arguments: bool,
    /// The constraint.
    output: Output<RegionType<'c>>,
}

/// Met by one type or attribute.
#[op(format = "$expected ` ` attr-dict", traits(InDefinition, Pure))]
pub struct IsOp<'c> {
    /// That one.
    expected: Attribute<'c>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by every instance of one kind of type or attribute.
#[op(
    format = "($base_ref^)? ($base_name^)? ` ` attr-dict",
    traits(InDefinition),
    interfaces(SymbolUser),
    verify
)]
pub struct BaseOp<'c> {
    /// The kind, if this file describes it: `@dialect::@name`.
    base_ref: Option<SymbolRefAttr<'c>>,
    /// The kind, if it is registered: `"!builtin.integer"`.
    base_name: Option<StringAttr<'c>>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by the instances of a kind whose parameters meet constraints.
#[op(
    format = "$base_type `<` $parameters `>` ` ` attr-dict",
    traits(InDefinition, Pure),
    interfaces(SymbolUser)
)]
pub struct ParametricOp<'c> {
    /// The kind: `@dialect::@name`.
    base_type: SymbolRefAttr<'c>,
    /// What each parameter must meet.
    parameters: Vec<Operand<AttributeType<'c>>>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by any type or attribute.
#[op(format = "attr-dict", traits(InDefinition))]
pub struct AnyOp<'c> {
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by what meets any of its operands.
#[op(format = "`(` $constraints `)` ` ` attr-dict", traits(InDefinition), verify)]
pub struct AnyOfOp<'c> {
    /// One or more constraints.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by what meets all of its operands.
#[op(format = "`(` $constraints `)` ` ` attr-dict", traits(InDefinition), verify)]
pub struct AllOfOp<'c> {
    /// One or more constraints.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// A C++ predicate, for generators of C++. An op, type or attribute that uses one cannot be loaded.
#[op(mnemonic = "c_pred", format = "$pred ` ` attr-dict")]
pub struct CPredOp<'c> {
    /// The C++ text.
    pred: StringAttr<'c>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}
