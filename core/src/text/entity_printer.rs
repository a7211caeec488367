//! Writes types and attributes.

use super::Printer;
use crate::context::EntityDef;
use crate::{Attribute, Type};

#[derive(Default)]
pub(super) struct EntityState<'c>(std::marker::PhantomData<Type<'c>>);

impl<'c> Printer<'_, 'c> {
    /// Writes a type.
    pub fn ty(&mut self, _ty: impl Into<Type<'c>>) -> &mut Self {
        todo!()
    }

    /// Writes an attribute.
    pub fn attr(&mut self, _attr: impl Into<Attribute<'c>>) -> &mut Self {
        todo!()
    }

    /// Writes a type, without its dialect and mnemonic if it is of kind `kind`: `<3>`.
    pub fn stripped_type(&mut self, _ty: Type<'c>, _kind: Option<&'static EntityDef>) -> &mut Self {
        todo!()
    }

    /// Writes an attribute, without its dialect and mnemonic if it is of kind `kind`.
    pub fn stripped_attr(
        &mut self,
        _attr: Attribute<'c>,
        _kind: Option<&'static EntityDef>,
    ) -> &mut Self {
        todo!()
    }
}
