//! Strings, symbols, arrays and the other small attributes.

use super::NoneType;
use super::types::verify_opaque;
use crate::context::{AttrHandle, Verify};
use crate::storage::Mutable;
use crate::{Attribute, Context, Result, Type, attr_def};
use std::sync::atomic::{AtomicU64, Ordering};

/// A string of bytes, which may have a type: `"text"`, `"text" : i32`.
#[attr_def(syntax, get = unique, own_type = StringAttr::ty, manual(Property))]
pub struct StringAttr<'c> {
    /// The contents.
    bytes: &'c [u8],
    #[field(private)]
    given_type: Option<Type<'c>>,
}

impl<'c> StringAttr<'c> {
    /// The string of this text.
    #[inline]
    pub fn get(ctx: &'c Context, text: &str) -> Self {
        Self::from_bytes(ctx, text.as_bytes())
    }

    /// The string of these bytes.
    #[inline]
    pub fn from_bytes(ctx: &'c Context, bytes: &[u8]) -> Self {
        Self::unique(ctx, bytes)
    }

    /// The string of these bytes, with a type.
    pub fn typed(bytes: impl AsRef<[u8]>, ty: impl Into<Type<'c>>) -> Self {
        let ty = ty.into();
        Self::unique_with(ty.context(), bytes.as_ref(), Some(ty).filter(|ty| !ty.isa::<NoneType>()))
    }

    /// The contents, if they are UTF-8.
    #[inline]
    pub fn as_str(self) -> Option<&'c str> {
        str::from_utf8(self.bytes()).ok()
    }

    /// Whether the string has a type other than `none`.
    #[inline]
    pub fn is_typed(self) -> bool {
        self.given_type().is_some()
    }

    /// The string's type, which is usually `none`.
    #[inline]
    pub fn ty(self) -> Type<'c> {
        self.given_type().unwrap_or_else(|| NoneType::get(self.context()).into())
    }
}

impl AsRef<[u8]> for StringAttr<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

/// A sequence of attributes: `[1, "two"]`.
#[attr_def(syntax, bytecode = 0)]
pub struct ArrayAttr<'c> {
    /// The elements.
    values: &'c [Attribute<'c>],
}

impl<'c> IntoIterator for ArrayAttr<'c> {
    type Item = Attribute<'c>;
    type IntoIter = std::iter::Copied<std::slice::Iter<'c, Attribute<'c>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.values().iter().copied()
    }
}

/// A type as an attribute.
#[attr_def(mnemonic = "type", format = "`` $value", context = value, bytecode = 6)]
pub struct TypeAttr<'c> {
    /// The type.
    value: Type<'c>,
}

/// An attribute whose presence is all that it says: `unit`.
#[attr_def(format = "`` `unit`", bytecode = 7)]
pub struct UnitAttr<'c>;

/// A reference to a symbol, perhaps through nested symbol tables: `@module::@function`.
#[attr_def(syntax, context = root)]
pub struct SymbolRefAttr<'c> {
    /// The outermost name.
    root: StringAttr<'c>,
    /// The names after it.
    nested: &'c [StringAttr<'c>],
}

impl<'c> SymbolRefAttr<'c> {
    /// The innermost name.
    pub fn leaf(self) -> StringAttr<'c> {
        self.nested().last().copied().unwrap_or(self.root())
    }
}

/// A reference to a symbol of the nearest symbol table: `@function`.
#[attr_def(view = |symbol| symbol.nested().is_empty())]
pub struct FlatSymbolRefAttr<'c>(SymbolRefAttr<'c>);

impl<'c> FlatSymbolRefAttr<'c> {
    /// The reference to this name.
    pub fn get(ctx: &'c Context, name: &str) -> Self {
        Self::from_name(StringAttr::get(ctx, name))
    }

    /// The reference to this name.
    pub fn from_name(name: StringAttr<'c>) -> Self {
        Self(SymbolRefAttr::get(name, &[]))
    }

    /// The name.
    pub fn name(self) -> StringAttr<'c> {
        self.0.root()
    }
}

/// An attribute that equals only itself, whatever it refers to: `distinct[0]<42>`.
#[attr_def(syntax, get = unique, context = referenced)]
pub struct DistinctAttr<'c> {
    #[field(private)]
    identity: u64,
    /// What it refers to.
    referenced: Attribute<'c>,
}

#[derive(Default)]
struct DistinctCount(AtomicU64);

impl<'c> DistinctAttr<'c> {
    /// A new attribute, different from all that exist.
    pub fn create(referenced: impl Into<Attribute<'c>>) -> Self {
        let referenced = referenced.into();
        let count = &referenced.context().state::<DistinctCount>().0;
        Self::unique(count.fetch_add(1, Ordering::Relaxed), referenced)
    }
}

/// An attribute of a dialect that is not loaded, kept as text: `#dialect.body`.
#[attr_def(syntax, verify)]
pub struct OpaqueAttr<'c> {
    /// The name of the dialect.
    dialect: &'c str,
    /// What follows the dialect's name, with `#_` or `!_` in the place of each alias.
    body: &'c str,
    /// The type after the body, or `none`.
    #[field(own_type, default = |ctx| NoneType::get(ctx).into())]
    ty: Type<'c>,
    /// What each alias, distinct attribute and resource in the body stands for.
    #[field(default)]
    embedded: &'c [Option<Attribute<'c>>],
    #[field(private)]
    alias: Mutable<'c, &'c str>,
}

impl<'c> OpaqueAttr<'c> {
    /// Whether it is a number or elements of an unregistered type: `1.5 : !other.float`. The
    /// dialect is then `builtin`, and the body is the whole literal.
    pub fn is_literal(self) -> bool {
        self.dialect() == "builtin"
    }

    /// A partial dialect cannot name what it does not define, so the input's name is kept.
    pub(crate) fn keep_alias(self, name: &str) {
        if self.context().dialect(self.dialect()).is_some_and(|it| it.passes_unknown_through()) {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            // The first name wins.
            let _ = self.set_alias(if stem.is_empty() { self.dialect() } else { stem });
        }
    }

    pub(crate) fn kept_alias(self) -> Option<&'c str> {
        self.alias()
    }
}

impl Verify for OpaqueAttr<'_> {
    fn verify(self) -> Result {
        verify_opaque(self.context(), self.dialect(), self.body())
    }
}

/// Any attribute that has a type of its own.
#[attr_def(view = |attr| attr.descriptor().def().own_type.is_some())]
pub struct TypedAttr<'c>(Attribute<'c>);

impl<'c> TypedAttr<'c> {
    /// The attribute's type.
    #[inline]
    pub fn ty(self) -> Type<'c> {
        self.0.own_type().expect("the view holds only attributes with a type")
    }
}

macro_rules! into_typed {
    ($($kind:ident),*) => {$(
        impl<'c> From<super::$kind<'c>> for TypedAttr<'c> {
            #[inline]
            fn from(attr: super::$kind<'c>) -> Self {
                Self(attr.into())
            }
        }
    )*};
}

into_typed!(BoolAttr, DenseElementsAttr, FloatAttr, IntegerAttr, StringAttr);

impl<'c> Attribute<'c> {
    /// Its [own type](Self::own_type), or `none` if its kind has none.
    pub fn ty(self) -> Type<'c> {
        self.own_type().unwrap_or_else(|| super::NoneType::get(self.context()).into())
    }
}
