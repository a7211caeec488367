//! Types and attributes that are defined at run time. There is one kind of storage for all such
//! types and one for the attributes, and each instance knows its definition.

use crate::context::glue::{self, EntityStorage};
use crate::context::{
    AttrClass, Class, DialectRef, Entity, EntityDef, EntityInfo, InterfaceImpl, InterfaceList,
    InterfaceOf, KindSource, Model, RuntimeKind, RuntimeKindDef, TypeClass,
};
use crate::storage::{Arena, Erased, Field, KeyHasher, KindInfo, Storage, StorageUniquer};
use crate::text::{Parser, Printer};
use crate::{Attribute, Context, Result, Type, attr_def, ensure, type_def};
use std::any::{Any, TypeId};

type Verify = dyn for<'c> Fn(RuntimeKind<'c>, &[Attribute<'c>]) -> Result + Send + Sync;
type Parse = dyn for<'c> Fn(&mut Parser<'_, 'c>) -> Result<Vec<Attribute<'c>>> + Send + Sync;
type Print = dyn for<'c> Fn(&'c [Attribute<'c>], &mut Printer<'_, 'c>) + Send + Sync;

/// A type or attribute that is defined at run time. Its parameters are attributes, with a
/// [`TypeAttr`](crate::builtin::TypeAttr) for a type. Without hooks it takes any, and writes them
/// as `<a, b>`.
#[must_use]
pub struct KindDefinition {
    mnemonic: Box<str>,
    verify: Vec<Box<Verify>>,
    syntax: Option<(Box<Parse>, Box<Print>)>,
    /// Each with the class that it is for.
    interfaces: Vec<(TypeId, fn() -> InterfaceImpl)>,
    state: Vec<Box<dyn Any + Send + Sync>>,
}

impl KindDefinition {
    /// A type or attribute with this name within its dialect.
    pub fn new(mnemonic: &str) -> Self {
        Self {
            mnemonic: mnemonic.into(),
            verify: Vec::new(),
            syntax: None,
            interfaces: Vec::new(),
            state: Vec::new(),
        }
    }

    /// Its name within its dialect.
    pub fn mnemonic(&self) -> &str {
        &self.mnemonic
    }

    /// Adds a check of the parameters, which runs once for each new instance.
    pub fn verify(
        mut self,
        verify: impl for<'c> Fn(RuntimeKind<'c>, &[Attribute<'c>]) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.verify.push(Box::new(verify));
        self
    }

    /// Sets how the parameters are read and written, after the mnemonic.
    pub fn syntax(
        self,
        parse: impl for<'c> Fn(&mut Parser<'_, 'c>) -> Result<Vec<Attribute<'c>>>
        + Send
        + Sync
        + 'static,
        print: impl for<'c> Fn(&'c [Attribute<'c>], &mut Printer<'_, 'c>) + Send + Sync + 'static,
    ) -> Self {
        Self { syntax: Some((Box::new(parse), Box::new(print))), ..self }
    }

    /// Gives it an interface. `I` is the handle, and `M` a newtype of [`RuntimeType`] or
    /// [`RuntimeAttr`] that derives [`Model`](macro@crate::Model) and implements the trait.
    pub fn interface<I: InterfaceOf<M>, M: Model>(mut self) -> Self {
        self.interfaces.push((TypeId::of::<M::Class>(), I::implementation));
        self
    }

    /// Keeps a value for its interfaces, which find it by its type: see [`RuntimeKind::state`].
    pub fn state(mut self, state: impl Any + Send + Sync) -> Self {
        self.state.push(Box::new(state));
        self
    }

    pub(super) fn registered(self, is_type: bool) -> Result<RuntimeKindDef> {
        let (def, class, subjects) = match is_type {
            true => (&TYPE, TypeId::of::<TypeClass>(), "types"),
            false => (&ATTRIBUTE, TypeId::of::<AttrClass>(), "attributes"),
        };
        let mut declared = Vec::new();
        for &(wanted, interface) in &self.interfaces {
            let (name, mnemonic) = (interface().name(), &self.mnemonic);
            ensure!(
                wanted == class,
                "`{mnemonic}` cannot have `{name}`, which is not an interface for {subjects}"
            );
            declared.push(interface);
        }
        let (mnemonic, interfaces) = (self.mnemonic.clone(), InterfaceList::declared(&declared));
        Ok(RuntimeKindDef { mnemonic, def, interfaces, hooks: Box::new(self) })
    }
}

impl<'c> RuntimeKind<'c> {
    #[inline]
    fn definition(self) -> &'c KindDefinition {
        self.entry().hooks.downcast_ref().expect("every such kind comes from a `KindDefinition`")
    }

    /// The value of type `T` that was given to [`KindDefinition::state`].
    pub fn state<T: Any>(self) -> Option<&'c T> {
        self.definition().state.iter().find_map(|state| state.downcast_ref())
    }

    /// The type with these parameters. It is an error if they are not valid, or if this is an attribute.
    pub fn get_type(self, parameters: &[Attribute<'c>]) -> Result<RuntimeType<'c>> {
        ensure!(self.is_type(), "`{self}` is not a type");
        self.instance::<true>(parameters).map(glue::assume_type).map(RuntimeType)
    }

    /// The attribute with these parameters. It is an error if they are not valid, or if this is a type.
    pub fn get_attr(self, parameters: &[Attribute<'c>]) -> Result<RuntimeAttr<'c>> {
        ensure!(!self.is_type(), "`{self}` is not an attribute");
        self.instance::<false>(parameters).map(glue::assume_attr).map(RuntimeAttr)
    }

    #[inline]
    fn instance<const IS_TYPE: bool>(self, parameters: &[Attribute<'c>]) -> Result<Erased<'c>> {
        let key = (self.dialect, self.index, parameters);
        glue::get_checked::<Kind<IS_TYPE>>(self.dialect.context(), key).map(|new| new.erase())
    }
}

/// Any type that was defined at run time.
#[type_def(view = |ty| ty.descriptor().runtime_kind().is_some())]
pub struct RuntimeType<'c>(Type<'c>);

/// Any attribute that was defined at run time.
#[attr_def(view = |attr| attr.descriptor().runtime_kind().is_some())]
pub struct RuntimeAttr<'c>(Attribute<'c>);

macro_rules! accessors {
    ($($handle:ident: $is_type:literal, $class:ident);*) => {$(
        impl<'c> $handle<'c> {
            /// Its definition.
            #[inline]
            pub fn kind(self) -> RuntimeKind<'c> {
                own::<$is_type>(self.0.erase()).0
            }

            /// Its parameters.
            #[inline]
            pub fn parameters(self) -> &'c [Attribute<'c>] {
                own::<$is_type>(self.0.erase()).1
            }
        }

        impl Model for $handle<'static> {
            type Class = $class;
            type At<'c> = $handle<'c>;

            #[inline]
            fn wrap<'c>(handle: <$class as Class>::Handle<'c>) -> Self::At<'c> {
                $handle(handle)
            }

            /// # Panics
            /// Always, since this type stands for many kinds.
            fn interfaces(_: &Context) -> &InterfaceList {
                panic!("a kind defined at run time gets its interfaces from `KindDefinition::interface`")
            }
        }
    )*};
}

accessors!(RuntimeType: true, TypeClass; RuntimeAttr: false, AttrClass);

impl<'c> Entity<'c> {
    /// Its parameters, if its kind was defined at run time.
    pub fn runtime_parameters(self) -> Option<&'c [Attribute<'c>]> {
        parts(self.erase()).map(|(_, parameters)| parameters)
    }
}

struct Kind<const IS_TYPE: bool>;

type Key<'k> = (DialectRef<'k>, usize, &'k [Attribute<'k>]);

impl<const IS_TYPE: bool> Storage for Kind<IS_TYPE> {
    type At<'u> = Key<'u>;
    type KeyTy<'k> = Key<'k>;

    #[inline]
    fn hash_key(key: Key<'_>, hasher: &mut KeyHasher) {
        <Key<'_> as Field>::hash(key, hasher);
    }

    #[inline]
    fn matches<'a>(instance: &'a Key<'a>, key: Key<'_>) -> bool {
        <Key<'_> as Field>::same(*instance, key)
    }

    fn construct<'u>(key: Self::KeyTy<'_>, arena: &Arena<'u>) -> Self::At<'u> {
        <Key<'_> as Field>::store(key, arena)
    }

    #[inline]
    fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a> {
        instance
    }

    fn kind_info(_: &StorageUniquer) -> Option<KindInfo> {
        let def = if IS_TYPE { &TYPE } else { &ATTRIBUTE };
        let source = KindSource::RunTime(|instance| own::<IS_TYPE>(instance).0);
        Some(Box::new(EntityInfo { def, interfaces: InterfaceList::default(), source }))
    }
}

impl<const IS_TYPE: bool> EntityStorage for Kind<IS_TYPE> {
    fn visit_key(key: Key<'_>, visitor: &mut dyn FnMut(Erased<'_>)) {
        <Key<'_> as Field>::visit(key, visitor);
    }
}

type Parts<'c> = (RuntimeKind<'c>, &'c [Attribute<'c>]);

#[inline]
fn unpack<'c>(&(dialect, index, parameters): &Key<'c>) -> Parts<'c> {
    (RuntimeKind { dialect, index }, parameters)
}

#[inline]
fn own<const IS_TYPE: bool>(instance: Erased<'_>) -> Parts<'_> {
    unpack(glue::own_kind::<Kind<IS_TYPE>>(instance).get())
}

fn parts(instance: Erased<'_>) -> Option<Parts<'_>> {
    let found = instance.downcast::<Kind<true>>().or_else(|| instance.downcast::<Kind<false>>());
    found.map(|found| unpack(found.get()))
}

static TYPE: EntityDef = shared_def::<true>();
static ATTRIBUTE: EntityDef = shared_def::<false>();

const fn shared_def<const IS_TYPE: bool>() -> EntityDef {
    EntityDef {
        is_type: IS_TYPE,
        dialect: "",
        mnemonic: "",
        doc: "",
        format: None,
        parameters: &[],
        interfaces: &[],
        interfaces_in: glue::entity_interfaces::<Kind<IS_TYPE>>,
        verify: Some(|instance| {
            let (kind, parameters) = own::<IS_TYPE>(instance);
            kind.definition().verify.iter().try_for_each(|verify| verify(kind, parameters))
        }),
        parse: parse::<IS_TYPE>,
        print: |instance, printer| print(own::<IS_TYPE>(instance), printer),
        children: |instance, _, visitor| {
            <&[Attribute<'_>]>::visit(own::<IS_TYPE>(instance).1, visitor);
        },
        rebuild: rebuild::<IS_TYPE>,
        own_type: None,
        bytecode: None,
    }
}

fn parse<'c, const IS_TYPE: bool>(parser: &mut Parser<'_, 'c>) -> Result<Erased<'c>> {
    let kind = parser.named_runtime_kind()?;
    let parameters = match &kind.definition().syntax {
        Some((parse, _)) => parse(parser)?,
        None if parser.at("<") => parser.list("<", ">", Parser::attr)?,
        None => Vec::new(),
    };
    kind.instance::<IS_TYPE>(&parameters)
}

fn print<'c>((kind, parameters): Parts<'c>, printer: &mut Printer<'_, 'c>) {
    match &kind.definition().syntax {
        Some((_, print)) => print(parameters, printer),
        None if parameters.is_empty() => {}
        None => _ = printer.text("<").print(parameters).text(">"),
    }
}

fn rebuild<'c, const IS_TYPE: bool>(old: Erased<'c>, arena: &Arena<'_>) -> Result<Erased<'c>> {
    let (kind, parameters) = own::<IS_TYPE>(old);
    let key = (kind.dialect, kind.index, <&[Attribute<'_>]>::store(parameters, arena));
    glue::get_checked::<Kind<IS_TYPE>>(kind.dialect.context(), key).map(|new| new.erase())
}
