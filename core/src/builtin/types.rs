//! The builtin types that have no shape.

use super::{Shaped, ShapedType, VectorElement};
use crate::context::{Verify, is_namespace};
use crate::number::{ApInt, FloatFormat};
use crate::storage::Field;
use crate::{Attribute, Context, Result, Type, ensure, type_def};

/// How an integer type reads its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub enum Signedness {
    /// `i8`: each op decides.
    #[default]
    Signless,
    /// `si8`
    Signed,
    /// `ui8`
    Unsigned,
}

/// An integer of any width: `i32`, `si8`, `ui1`.
#[type_def(syntax, verify, interfaces(VectorElement))]
pub struct IntegerType<'c> {
    /// The number of bits.
    width: u32,
    /// How the bits are read.
    #[field(default)]
    signedness: Signedness,
}

impl IntegerType<'_> {
    /// Whether it is written `iN`.
    #[inline]
    pub fn is_signless(self) -> bool {
        self.signedness() == Signedness::Signless
    }

    /// Whether it is written `siN`.
    #[inline]
    pub fn is_signed(self) -> bool {
        self.signedness() == Signedness::Signed
    }

    /// Whether it is written `uiN`.
    #[inline]
    pub fn is_unsigned(self) -> bool {
        self.signedness() == Signedness::Unsigned
    }
}

impl Verify for IntegerType<'_> {
    fn verify(self) -> Result {
        let limit = ApInt::MAX_WIDTH;
        ensure!(self.width() <= limit, "an integer type has at most {limit} bits");
        Ok(())
    }
}

/// An integer as wide as the target's addresses: `index`.
#[type_def(format = "`` `index`", interfaces(VectorElement), bytecode = 1)]
pub struct IndexType<'c>;

impl IndexType<'_> {
    /// The number of bits in an `index` constant.
    pub const STORAGE_WIDTH: u32 = 64;
}

/// A floating-point type: `f32`, `bf16`, `f8E4M3FN`.
#[type_def(syntax, interfaces(VectorElement))]
pub struct FloatType<'c> {
    /// The encoding.
    format: FloatFormat,
}

impl FloatType<'_> {
    /// The number of bits.
    #[inline]
    pub fn width(self) -> u32 {
        self.format().width()
    }
}

/// A complex number: `complex<f32>`.
#[type_def(format = "`` `complex` `<` $element_type `>`", verify, context = element_type, bytecode = 9)]
pub struct ComplexType<'c> {
    /// The integer or float type of each part.
    element_type: Type<'c>,
}

impl Verify for ComplexType<'_> {
    fn verify(self) -> Result {
        let part = self.element_type();
        ensure!(
            part.is_int_or_float() || part.isa::<OpaqueType>(),
            "invalid element type for complex: it has integer or float parts, not `{part}`"
        );
        Ok(())
    }
}

/// A function's signature: `(i32, i32) -> f32`.
#[type_def(syntax, bytecode = 2)]
pub struct FunctionType<'c> {
    /// The types of the arguments.
    inputs: &'c [Type<'c>],
    /// The types of the results.
    results: &'c [Type<'c>],
}

/// The type without values: `none`.
#[type_def(format = "`` `none`", bytecode = 12)]
pub struct NoneType<'c>;

/// A fixed sequence of types: `tuple<i32, f32>`.
#[type_def(format = "`` `tuple` `<` $types `>`", bytecode = 15)]
pub struct TupleType<'c> {
    /// The members.
    types: &'c [Type<'c>],
}

/// A type of a dialect that is not loaded, kept as text: `!dialect.body`. It may have any
/// interface, so builtin types accept it wherever they ask for one.
#[type_def(syntax, verify)]
pub struct OpaqueType<'c> {
    /// The name of the dialect.
    dialect: &'c str,
    /// What follows the dialect's name, with `#_` or `!_` in the place of each alias.
    body: &'c str,
    /// What each alias, distinct attribute and resource in the body stands for.
    #[field(default)]
    embedded: &'c [Option<Attribute<'c>>],
}

impl Verify for OpaqueType<'_> {
    fn verify(self) -> Result {
        verify_opaque(Type::from(self).context(), self.dialect(), self.body())
    }
}

pub(super) fn verify_opaque(ctx: &Context, dialect: &str, body: &str) -> Result {
    ensure!(is_namespace(dialect), "`{}` is not a valid dialect name", dialect.escape_debug());
    ensure!(
        ctx.allows_unregistered_dialects() || ctx.dialect(dialect).is_some(),
        "the dialect `{dialect}` is not loaded, and unregistered dialects are not allowed"
    );
    ensure!(
        crate::text::is_one_bracket(&format!("<{body}>")),
        "the brackets or quotes of this opaque body do not pair up"
    );
    Ok(())
}

/// Questions about builtin types.
impl Type<'_> {
    /// Whether it is `index`.
    #[inline]
    pub fn is_index(self) -> bool {
        self.isa::<IndexType>()
    }

    /// Whether it is a float type.
    #[inline]
    pub fn is_float(self) -> bool {
        self.isa::<FloatType>()
    }

    /// Whether it is an integer type of this width, of any signedness.
    #[inline]
    pub fn is_integer(self, width: u32) -> bool {
        self.dyn_cast().is_some_and(|ty: IntegerType| ty.width() == width)
    }

    /// Whether it is the signless integer type of this width.
    #[inline]
    pub fn is_signless_integer(self, width: u32) -> bool {
        self.dyn_cast().is_some_and(|ty: IntegerType| ty.width() == width && ty.is_signless())
    }

    /// Whether it is an unsigned integer type.
    #[inline]
    pub fn is_unsigned_integer(self) -> bool {
        self.dyn_cast().is_some_and(IntegerType::is_unsigned)
    }

    /// Whether it is a signless integer type or `index`.
    #[inline]
    pub fn is_signless_int_or_index(self) -> bool {
        self.dyn_cast().is_some_and(IntegerType::is_signless) || self.is_index()
    }

    /// Whether it is an integer type or `index`.
    #[inline]
    pub fn is_int_or_index(self) -> bool {
        self.isa::<IntegerType>() || self.is_index()
    }

    /// Whether it is an integer or a float type.
    #[inline]
    pub fn is_int_or_float(self) -> bool {
        self.isa::<IntegerType>() || self.is_float()
    }

    /// Whether it is an integer type, `index` or a float type.
    #[inline]
    pub fn is_int_or_index_or_float(self) -> bool {
        self.is_int_or_float() || self.is_index()
    }

    /// The width of an integer or a float type.
    #[inline]
    pub fn int_or_float_width(self) -> Option<u32> {
        self.dyn_cast().map(IntegerType::width).or_else(|| self.dyn_cast().map(FloatType::width))
    }

    /// The width of an integer type, or [`IndexType::STORAGE_WIDTH`] for `index`.
    #[inline]
    pub fn int_or_index_width(self) -> Option<u32> {
        let of_index = || self.is_index().then_some(IndexType::STORAGE_WIDTH);
        self.dyn_cast().map(IntegerType::width).or_else(of_index)
    }

    /// The element type of a shaped type, and any other type itself.
    #[inline]
    pub fn element_type_or_self(self) -> Self {
        self.dyn_cast::<ShapedType>().map_or(self, Shaped::element_type)
    }
}
