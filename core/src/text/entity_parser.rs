//! Reads types and attributes.

use super::Parser;
use crate::context::{Cast, EntityDef};
use crate::{Attribute, Result, Type};

#[derive(Default)]
pub(super) struct EntityState<'a, 'c>(std::marker::PhantomData<(&'a str, Type<'c>)>);

impl<'c> Parser<'_, 'c> {
    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type<'c>> {
        todo!()
    }

    /// Reads an attribute.
    pub fn attr(&mut self) -> Result<Attribute<'c>> {
        todo!()
    }

    /// Whether the next token can start a type.
    pub fn at_type(&self) -> bool {
        todo!()
    }

    /// Whether the next token can start an attribute.
    pub fn at_attr(&self) -> bool {
        todo!()
    }

    /// Reads a type. One of kind `kind` may leave out its dialect and mnemonic: `<3>`.
    pub fn stripped_type(&mut self, _kind: Option<&'static EntityDef>) -> Result<Type<'c>> {
        todo!()
    }

    /// Reads an attribute. One of kind `kind` may leave out its dialect and mnemonic.
    pub fn stripped_attr(&mut self, _kind: Option<&'static EntityDef>) -> Result<Attribute<'c>> {
        todo!()
    }

    /// Whether the next token can start what [`stripped_type`](Self::stripped_type) reads.
    pub fn at_stripped_type(&self, _kind: Option<&'static EntityDef>) -> bool {
        todo!()
    }

    /// Whether the next token can start what [`stripped_attr`](Self::stripped_attr) reads.
    pub fn at_stripped_attr(&self, _kind: Option<&'static EntityDef>) -> bool {
        todo!()
    }

    /// In an attribute's syntax, after its body: reads its own type from a trailing `: type`.
    /// Without one it is the type that the surrounding syntax expects, or `none`.
    pub fn own_type(&mut self) -> Result<Type<'c>> {
        todo!()
    }

    /// Casts what was read at `mark`, or reports that it is not `what()`.
    pub fn narrow<U: Copy + std::fmt::Display, T: Cast<U>>(
        &self,
        mark: super::Mark,
        untyped: U,
        what: fn() -> String,
    ) -> Result<T> {
        let mismatch =
            || self.error_at(mark, format_args!("expected {}, found `{untyped}`", what()));
        T::cast_from(untyped).ok_or_else(mismatch)
    }
}
