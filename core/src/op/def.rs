//! The constant description of a kind of op.

use super::format::Element;
use super::{Folded, TraitDef};
use crate::context::{DialectRef, EntityDef, InterfaceImpl};
use crate::ir::{Builder, Ir, Op, OpState};
use crate::text::{OpParser, OpPrinter, Parser, Printer};
use crate::{Attribute, Context, Result, Type};

/// Checks an op.
pub type VerifyFn = for<'c> fn(&Ir<'c>, Op) -> Result;
/// Folds an op, given the constant value of each operand that has one.
pub type FoldFn = for<'c> fn(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>>;
/// Computes types from an op.
pub type TypesFn = for<'c> fn(&Ir<'c>, Op) -> Result<Vec<Type<'c>>>;

/// Computes the types of a region's arguments from its op.
pub type ArgumentTypes = for<'c> fn(&Ir<'c>, Op) -> Vec<Type<'c>>;
/// Derives a type from another.
pub type TypeMap = fn(Type<'_>) -> Option<Type<'_>>;
/// Derives a list of types from one.
pub type TypeListMap = for<'c> fn(Type<'c>) -> Option<&'c [Type<'c>]>;
/// Whether a value whose type is inferred to be the first may have the second.
pub type CompatibleFn = for<'c> fn(Type<'c>, Type<'c>) -> bool;
/// Makes an attribute that depends on nothing.
pub type ConstantFn = fn(&Context) -> Attribute<'_>;

/// A kind of op, as `#[op]` emits it. Its address is its identity.
pub struct OpDef {
    /// Its name within its dialect.
    pub mnemonic: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Loads its dialect.
    pub dialect: fn(&Context) -> DialectRef<'_>,
    /// Its operand fields.
    pub operands: &'static [ValueField],
    /// Its result fields.
    pub results: &'static [ValueField],
    /// Its inherent attributes, by slot.
    pub properties: &'static [PropertyField],
    /// Its region fields. Only the last may be variadic.
    pub regions: &'static [RegionField],
    /// Its successor fields. Only the last may be variadic.
    pub successors: &'static [SuccessorField],
    /// The slot of `operandSegmentSizes`. Without one, variadic fields share the operands evenly.
    pub operand_segments: Option<u8>,
    /// The slot of `resultSegmentSizes`.
    pub result_segments: Option<u8>,
    /// Its lists of indices, each of which is made of two fields.
    pub index_lists: &'static [IndexListField],
    /// What must hold between its types.
    pub relations: &'static [TypeRule],
    /// How the builder finds the result types that it is not given, in order.
    pub build_rules: &'static [TypeRule],
    /// Its traits.
    pub traits: &'static [TraitDef],
    /// Its declared interfaces.
    pub interfaces: &'static [fn() -> InterfaceImpl],
    /// Its custom syntax.
    pub syntax: SyntaxDef,
    /// Whether its format may be unable to spell an op that is valid.
    pub has_partial_format: bool,
    /// The dialect whose prefix is left out directly inside its regions.
    pub default_dialect: &'static str,
    /// The printed name of its results, unless empty.
    pub result_name: &'static str,
    /// Its own check, after the declared ones.
    pub verify: Option<VerifyFn>,
    /// Its own check after those of the ops that it holds.
    pub verify_regions: Option<VerifyFn>,
    /// Computes all its result types. It is called before the op has results.
    pub infer: Option<TypesFn>,
    /// Compares types for `relations` and `infer`. Without it, they must be equal.
    pub compatible: Option<CompatibleFn>,
    /// Its value, if it is a constant without attributes.
    pub constant: Option<ConstantFn>,
    /// Its fold.
    pub fold: Option<FoldFn>,
    /// Its canonicalization patterns, the one to try first in front.
    pub patterns: &'static [PatternDef],
}

impl OpDef {
    /// An op with no fields and no hooks, for struct update syntax.
    pub const EMPTY: Self = Self {
        mnemonic: "",
        doc: "",
        dialect: Context::load::<crate::builtin::Builtin>,
        operands: &[],
        results: &[],
        properties: &[],
        regions: &[],
        successors: &[],
        operand_segments: None,
        result_segments: None,
        index_lists: &[],
        relations: &[],
        build_rules: &[],
        traits: &[],
        interfaces: &[],
        syntax: SyntaxDef::Generic,
        has_partial_format: false,
        default_dialect: "",
        result_name: "",
        verify: None,
        verify_regions: None,
        infer: None,
        compatible: None,
        constant: None,
        fold: None,
        patterns: &[],
    };
}

/// How an op is written.
pub enum SyntaxDef {
    /// In generic form only.
    Generic,
    /// By a declarative format.
    Format {
        /// The format as it was written.
        text: &'static str,
        /// The format as it is run.
        elements: &'static [Element],
        /// How the parser finds the types that the format leaves out, in order.
        rules: &'static [TypeRule],
    },
    /// By hand.
    Custom {
        /// Reads what follows the op's name.
        parse: for<'c> fn(&mut OpParser<'_, 'c>, &mut OpState<'c>) -> Result,
        /// Writes what follows the op's name.
        print: for<'c> fn(Op, &mut OpPrinter<'_, 'c>),
    },
}

/// A canonicalization pattern.
#[derive(Clone, Copy)]
pub struct PatternDef {
    /// The function's name.
    pub name: &'static str,
    /// Rewrites the op, with the builder just before it, or returns `None` having changed nothing.
    pub apply: for<'c> fn(Op, &mut Builder<'_, 'c>) -> Option<()>,
}

/// How many values, regions or successors a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Many,
}

/// An operand or result field.
pub struct ValueField {
    /// The field's name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// How many values it holds.
    pub arity: Arity,
    /// Whether a type is acceptable.
    pub matches: fn(Type<'_>) -> bool,
    /// The acceptable types in words.
    pub describe: fn() -> String,
    /// The kind of type whose dialect and mnemonic a format leaves out.
    pub kind: Option<&'static EntityDef>,
    /// For a list of lists, the slot of the attribute that holds their lengths.
    pub segments: Option<u8>,
    /// What the op does to the memory that these values stand for.
    pub effects: &'static [crate::interfaces::EffectKind],
}

/// An inherent attribute.
pub struct PropertyField {
    /// The attribute's name.
    pub name: &'static str,
    /// The field's doc comment.
    pub doc: &'static str,
    /// Whether an op may lack it.
    pub optional: bool,
    /// Its value when none is given. That is put into the slot, unless it is `optional`.
    pub default: Option<ConstantFn>,
    /// Whether bytecode holds it as a bare integer, like a property of ODS that is no attribute.
    pub is_native: bool,
    /// Whether the format shows it, or its value, elsewhere than in the attribute dictionary.
    pub in_format: bool,
    /// Whether an attribute has the form of the field's Rust type.
    pub matches: fn(Attribute<'_>) -> bool,
    /// That form in words.
    pub describe: fn() -> String,
    /// A further constraint.
    pub constraint: Option<AttrCheck>,
    /// Its syntax in a format, if the format mentions it.
    pub syntax: Option<PropertySyntax>,
}

/// A [`DynamicIndexList`](super::DynamicIndexList).
pub struct IndexListField {
    /// The field of its operands.
    pub operands: u8,
    /// The slot of its numbers.
    pub numbers: u8,
    /// Its opening bracket in a format.
    pub open: &'static str,
    /// Its closing bracket.
    pub close: &'static str,
}

/// An attribute constraint as data.
#[derive(Clone, Copy)]
pub struct AttrCheck {
    /// Whether an attribute is acceptable.
    pub matches: fn(Attribute<'_>) -> bool,
    /// The acceptable attributes in words.
    pub describe: fn() -> String,
}

/// How a format reads and writes an inherent attribute.
#[derive(Clone, Copy)]
pub struct PropertySyntax {
    /// Reads it.
    pub parse: for<'c> fn(&mut Parser<'_, 'c>) -> Result<Attribute<'c>>,
    /// Writes it.
    pub print: for<'c> fn(Attribute<'c>, &mut Printer<'_, 'c>),
    /// Whether the next token can start it.
    pub is_next: fn(&Parser<'_, '_>) -> bool,
}

/// A region field.
pub struct RegionField {
    /// The field's name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// How many regions it holds.
    pub arity: Arity,
    /// How many blocks each of them must have at least.
    pub min_blocks: u32,
    /// How many blocks each of them may have at most.
    pub max_blocks: u32,
    /// The argument types of the entry block that the builder makes.
    pub arguments: Option<ArgumentTypes>,
}

/// A successor field.
pub struct SuccessorField {
    /// The field's name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// How many successors it holds.
    pub arity: Arity,
    /// The operand field that is passed to the successor's arguments.
    pub operands: Option<u8>,
}

/// A field that has types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// An operand field.
    Operand(u8),
    /// A result field.
    Result(u8),
    /// An inherent attribute, for its own type.
    Property(u8),
}

/// Says what the types of one field are.
#[derive(Clone, Copy)]
pub struct TypeRule {
    /// The field.
    pub target: Slot,
    /// Where its types come from.
    pub source: TypeSource,
}

/// Where the types of a field come from. Between two variadic fields it goes value by value.
#[derive(Clone, Copy)]
pub enum TypeSource {
    /// There is only one possible type.
    Fixed(fn(&Context) -> Type<'_>),
    /// They are those of another field.
    Same(Slot),
    /// Each of them is the type that every value of another field has.
    AllSame(Slot),
    /// They follow from those of another field. The text fits "must be ... `field`".
    Mapped(Slot, TypeMap, &'static str),
    /// They are a list that follows from the one type of another field.
    Listed(Slot, TypeListMap, &'static str),
}

impl TypeSource {
    /// The field that the types come from.
    #[inline]
    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Fixed(_) => None,
            Self::Same(slot)
            | Self::AllSame(slot)
            | Self::Mapped(slot, ..)
            | Self::Listed(slot, ..) => Some(slot),
        }
    }

    /// The type that follows from one type of that field, unless a list does, or none.
    #[inline(always)]
    pub(crate) fn derive(self, ty: Type<'_>) -> Option<Type<'_>> {
        match self {
            Self::Same(_) | Self::AllSame(_) => Some(ty),
            Self::Mapped(_, map, _) => map(ty),
            Self::Fixed(_) | Self::Listed(..) => None,
        }
    }
}

impl OpDef {
    /// Whether a rule goes value by value, between two variadic fields.
    #[inline]
    pub(crate) fn is_pairwise(&self, rule: &TypeRule) -> bool {
        let is_variadic = |slot| self.field(slot).1 == Arity::Many;
        !matches!(rule.source, TypeSource::AllSame(_))
            && is_variadic(rule.target)
            && rule.source.slot().is_some_and(is_variadic)
    }

    /// Whether a value whose type is inferred to be `inferred` may have the type `actual`.
    #[inline]
    pub(crate) fn accepts<'c>(&self, inferred: Type<'c>, actual: Type<'c>) -> bool {
        inferred == actual || self.compatible.is_some_and(|test| test(inferred, actual))
    }

    /// The name and arity of a field.
    #[inline]
    pub fn field(&self, slot: Slot) -> (&'static str, Arity) {
        let of = |field: &ValueField| (field.name, field.arity);
        match slot {
            Slot::Operand(index) => of(&self.operands[usize::from(index)]),
            Slot::Result(index) => of(&self.results[usize::from(index)]),
            Slot::Property(index) => (self.properties[usize::from(index)].name, Arity::One),
        }
    }
}
