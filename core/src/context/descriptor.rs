//! What all instances of one kind of type or attribute share.

use super::{Context, DialectRef, InterfaceImpl, InterfaceList, RuntimeKind, Type};
use crate::Result;
use crate::storage::{Arena, Erased};
use crate::text::{Parser, Printer};
use std::any::TypeId;

type Visitor<'v> = &'v mut dyn FnMut(Erased<'_>);

/// The constant description of a kind of type or attribute.
///
/// Only the macros make one, and its fields are for them: read it through its methods.
// The hooks take and return instances of that kind.
pub struct EntityDef {
    #[doc(hidden)]
    pub is_type: bool,
    #[doc(hidden)]
    pub dialect: &'static str,
    #[doc(hidden)]
    pub mnemonic: &'static str,
    #[doc(hidden)]
    pub doc: &'static str,
    #[doc(hidden)]
    pub format: Option<&'static str>,
    #[doc(hidden)]
    pub parameters: &'static [ParameterDoc],
    /// The declared interfaces.
    #[doc(hidden)]
    pub interfaces: &'static [fn() -> InterfaceImpl],
    /// Those, and the ones attached in a context.
    #[doc(hidden)]
    pub interfaces_in: fn(&Context) -> &InterfaceList,
    /// Checks a new instance.
    #[doc(hidden)]
    pub verify: Option<fn(Erased<'_>) -> Result>,
    /// Reads what follows the mnemonic.
    #[doc(hidden)]
    pub parse: for<'c> fn(&mut Parser<'_, 'c>) -> Result<Erased<'c>>,
    /// Writes what follows the mnemonic.
    #[doc(hidden)]
    pub print: for<'c> fn(Erased<'c>, &mut Printer<'_, 'c>),
    /// Reports the handles directly inside an instance. The flag asks for mutable bodies too.
    #[doc(hidden)]
    pub children: fn(Erased<'_>, bool, Visitor<'_>),
    /// Makes the instance whose fields are those of this one after a trip through the arena.
    #[doc(hidden)]
    pub rebuild: for<'c> fn(Erased<'c>, &Arena<'_>) -> Result<Erased<'c>>,
    /// An attribute's own type.
    #[doc(hidden)]
    pub own_type: Option<for<'c> fn(Erased<'c>) -> Type<'c>>,
    /// Its compact encoding in bytecode.
    #[doc(hidden)]
    pub bytecode: Option<crate::bytecode::CompactDef>,
}

impl EntityDef {
    /// Whether it is a type, and not an attribute.
    pub fn is_type(&self) -> bool {
        self.is_type
    }

    /// The name of its dialect.
    pub fn dialect_name(&self) -> &'static str {
        self.dialect
    }

    /// Its name within its dialect.
    pub fn mnemonic(&self) -> &'static str {
        self.mnemonic
    }

    /// Its doc comment.
    pub fn doc(&self) -> &'static str {
        self.doc
    }

    /// Its declarative format, or nothing if its syntax is hand-written.
    pub fn format(&self) -> Option<&'static str> {
        self.format
    }

    /// Its parameters.
    pub fn parameters(&self) -> &'static [ParameterDoc] {
        self.parameters
    }

    /// Its interfaces in a context, declared and attached.
    pub fn interfaces<'c>(&self, ctx: &'c Context) -> &'c InterfaceList {
        (self.interfaces_in)(ctx)
    }

    /// Whether it belongs to the builtin dialect, whose hooks read and write the mnemonic too.
    #[inline]
    pub fn is_builtin(&self) -> bool {
        self.dialect == "builtin"
    }
}

/// A parameter of a type or attribute, for documentation.
pub struct ParameterDoc {
    /// The field's name.
    pub name: &'static str,
    /// The field's Rust type.
    pub ty: &'static str,
    /// The field's doc comment.
    pub doc: &'static str,
}

/// The handle of a type or attribute that has storage of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type or attribute that a dialect can list",
    note = "define it with `#[type_def]` or `#[attr_def]`; a view is not listed, only its base"
)]
#[doc(hidden)]
pub trait EntityKind {
    /// Its description.
    const DEF: &'static EntityDef;
    /// Its name within its dialect.
    const MNEMONIC: &'static str;
    /// Whether it is a type or an attribute.
    type Class;
    /// The handle's `'static` form.
    type Static;
}

/// A kind's [`EntityDef`] with what one context adds to it.
pub(crate) struct EntityInfo {
    pub(crate) def: &'static EntityDef,
    pub(crate) interfaces: InterfaceList,
    pub(crate) source: KindSource,
}

/// Where a kind is defined.
#[derive(Clone, Copy)]
pub(crate) enum KindSource {
    /// In Rust, as a member of the dialect that this loads.
    Dialect(fn(&Context) -> DialectRef<'_>),
    /// At run time. Such kinds share their storage, and this tells an instance's.
    RunTime(fn(Erased<'_>) -> RuntimeKind<'_>),
}

impl EntityInfo {
    #[inline]
    pub(crate) fn of(instance: Erased<'_>) -> &Self {
        instance.kind_info().expect("the instance is a type or an attribute")
    }
}

/// The kind of a type or attribute: its dialect, identity, name and interfaces.
#[derive(Clone, Copy)]
pub struct Descriptor<'c>(pub(super) Erased<'c>);

impl<'c> Descriptor<'c> {
    /// What the macro emitted. The types defined at run time share one that has no names, and so
    /// do the attributes.
    #[inline]
    pub fn def(self) -> &'static EntityDef {
        EntityInfo::of(self.0).def
    }

    /// The identity of the kind, the same in every context. Kinds defined at run time share one:
    /// [`runtime_kind`](Self::runtime_kind) tells them apart.
    #[inline]
    pub fn id(self) -> TypeId {
        self.0.kind_id()
    }

    /// The definition, if the kind was defined at run time.
    #[inline]
    pub fn runtime_kind(self) -> Option<RuntimeKind<'c>> {
        match EntityInfo::of(self.0).source {
            KindSource::Dialect(_) => None,
            KindSource::RunTime(kind_of) => Some(kind_of(self.0)),
        }
    }

    /// The name of the dialect.
    #[inline]
    pub fn dialect_name(self) -> &'c str {
        self.runtime_kind().map_or(self.def().dialect, |kind| kind.dialect().name())
    }

    /// The name within the dialect.
    #[inline]
    pub fn mnemonic(self) -> &'c str {
        self.runtime_kind().map_or(self.def().mnemonic, |kind| kind.mnemonic())
    }

    /// The dialect.
    pub fn dialect(self) -> DialectRef<'c> {
        let ctx = Context::wrap(self.0.uniquer());
        ctx.dialect(self.dialect_name()).expect("making an instance loads its dialect")
    }

    /// The full name, such as `poly.coeffs`.
    pub fn name(self) -> String {
        format!("{}.{}", self.dialect_name(), self.mnemonic())
    }

    /// The interfaces, declared and attached.
    #[inline]
    pub fn interfaces(self) -> &'c InterfaceList {
        self.runtime_kind().map_or(&EntityInfo::of(self.0).interfaces, RuntimeKind::interfaces)
    }
}
