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

/// An op that describes something by name.
#[op_shape(
    format = "$sym_name attr-dict-with-keyword custom<Body>($body)",
    traits(NoTerminator, Symbol),
    verify
)]
pub struct Described<'c> {
    /// Its name.
    sym_name: StringAttr<'c>,
    /// Its description.
    #[field(blocks = 1)]
    body: Region,
}

/// Describes a dialect.
#[op(shape = Described, traits(IsolatedFromAbove, HasSymbolTable))]
pub struct DialectOp<'c>;

/// Describes a type.
#[op(shape = Described, traits(HasParent<DialectOp<'c>>, NoRegionArguments))]
pub struct TypeOp<'c>;

/// Describes an attribute.
#[op(shape = Described, traits(HasParent<DialectOp<'c>>, NoRegionArguments))]
pub struct AttributeOp<'c>;

/// Describes an op.
#[op(shape = Described, traits(HasParent<DialectOp<'c>>, NoRegionArguments))]
pub struct OperationOp<'c>;

/// A list of named fields, each with a constraint of type `T`.
#[op_shape(format = "`` custom<Fields>($constraints, $names) attr-dict", shared(verify))]
pub struct FieldList<'c, T> {
    /// What each must meet.
    constraints: Vec<Operand<T>>,
    /// Their names.
    #[field(constraint = ArrayOf<StringAttr<'c>>)]
    names: ArrayAttr<'c>,
}

/// The parameters of a type or attribute.
#[op(shape = FieldList<AttributeType<'c>>, traits(HasParent<(AttributeOp<'c>, TypeOp<'c>)>))]
pub struct ParametersOp<'c>;

/// The regions of an op.
#[op(shape = FieldList<RegionType<'c>>, traits(HasParent<OperationOp<'c>>))]
pub struct RegionsOp<'c>;

/// A list of fields that hold values, whose types must meet the constraints.
#[op_shape(
    shape = FieldList<AttributeType<'c>>,
    format = "`` custom<VariadicFields>($constraints, $names, $variadicity) attr-dict",
    traits(HasParent<OperationOp<'c>>),
    shared(verify)
)]
pub struct ValueList<'c> {
    /// How many values each holds.
    variadicity: VariadicityArrayAttr<'c>,
}

/// The operand fields of an op.
#[op(shape = ValueList)]
pub struct OperandsOp<'c>;

/// The result fields of an op.
#[op(shape = ValueList)]
pub struct ResultsOp<'c>;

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

/// A constraint that is made of others.
#[op_shape(format = "`(` $constraints `)` ` ` attr-dict", traits(InDefinition), shared(verify))]
pub struct Combination<'c> {
    /// One or more constraints.
    constraints: Vec<Operand<AttributeType<'c>>>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}

/// Met by what meets any of its operands.
#[op(shape = Combination)]
pub struct AnyOfOp<'c>;

/// Met by what meets all of its operands.
#[op(shape = Combination)]
pub struct AllOfOp<'c>;

/// A C++ predicate, for generators of C++. An op, type or attribute that uses one cannot be loaded.
#[op(mnemonic = "c_pred", format = "$pred ` ` attr-dict")]
pub struct CPredOp<'c> {
    /// The C++ text.
    pred: StringAttr<'c>,
    /// The constraint.
    output: Output<AttributeType<'c>>,
}
