//! Types and attributes that are defined at run time. There is one kind of storage for all such
//! types and one for the attributes, and each instance knows its definition.

use crate::context::glue::{self, EntityStorage};
use crate::context::{Descriptor, DialectRef, Entity, EntityDef, EntityInfo, InterfaceList};
use crate::storage::{Arena, Erased, Field, KeyHasher, KindInfo, Storage, StorageUniquer};
use crate::text::{Parser, Printer};
use crate::{Attribute, Result, Type, attr_def, ensure, type_def};
use std::fmt;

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
}

impl KindDefinition {
    /// A type or attribute with this name within its dialect.
    pub fn new(mnemonic: &str) -> Self {
        Self { mnemonic: mnemonic.into(), verify: Vec::new(), syntax: None }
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
}

/// A [`KindDefinition`] that has been registered. [`DialectRef::runtime_type`] and
/// [`DialectRef::runtime_attr`] find one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuntimeKind<'c> {
    pub(super) dialect: DialectRef<'c>,
    pub(super) index: usize,
}

impl<'c> RuntimeKind<'c> {
    #[inline]
    fn entry(self) -> &'c (KindDefinition, bool) {
        &self.dialect.runtime_members().kinds[self.index]
    }

    /// Its dialect.
    #[inline]
    pub fn dialect(self) -> DialectRef<'c> {
        self.dialect
    }

    /// Its name within its dialect.
    #[inline]
    pub fn mnemonic(self) -> &'c str {
        self.entry().0.mnemonic()
    }

    /// Whether it is a type, and not an attribute.
    #[inline]
    pub fn is_type(self) -> bool {
        self.entry().1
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

    pub(crate) fn def(self) -> &'static EntityDef {
        if self.is_type() { &TYPE } else { &ATTRIBUTE }
    }
}

/// `!dialect.mnemonic` or `#dialect.mnemonic`
impl fmt::Display for RuntimeKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sigil = if self.is_type() { '!' } else { '#' };
        write!(f, "{sigil}{}.{}", self.dialect.name(), self.mnemonic())
    }
}

impl fmt::Debug for RuntimeKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Any type that was defined at run time.
#[type_def(view = |ty| ty.descriptor().runtime_kind().is_some())]
pub struct RuntimeType<'c>(Type<'c>);

/// Any attribute that was defined at run time.
#[attr_def(view = |attr| attr.descriptor().runtime_kind().is_some())]
pub struct RuntimeAttr<'c>(Attribute<'c>);

macro_rules! accessors {
    ($($handle:ident: $is_type:literal),*) => {$(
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
    )*};
}

accessors!(RuntimeType: true, RuntimeAttr: false);

impl<'c> Entity<'c> {
    /// Its parameters, if its kind was defined at run time.
    pub fn runtime_parameters(self) -> Option<&'c [Attribute<'c>]> {
        parts(self.erase()).map(|(_, parameters)| parameters)
    }
}

impl<'c> Descriptor<'c> {
    /// The definition, if the kind was defined at run time.
    #[inline]
    pub fn runtime_kind(self) -> Option<RuntimeKind<'c>> {
        self.def().dialect.is_empty().then(|| parts(self.instance()))?.map(|(kind, _)| kind)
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
        Some(Box::new(EntityInfo { def, interfaces: InterfaceList::default() }))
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

/// No dialect has an empty name, so that marks these descriptions.
const fn shared_def<const IS_TYPE: bool>() -> EntityDef {
    EntityDef {
        is_type: IS_TYPE,
        dialect: "",
        mnemonic: "",
        doc: "",
        format: None,
        parameters: &[],
        interfaces: &[],
        verify: Some(|instance| {
            let (kind, parameters) = own::<IS_TYPE>(instance);
            kind.entry().0.verify.iter().try_for_each(|verify| verify(kind, parameters))
        }),
        parse: parse::<IS_TYPE>,
        print: |instance, printer| print(own::<IS_TYPE>(instance), printer),
        children: |instance, _, visitor| {
            <&[Attribute<'_>]>::visit(own::<IS_TYPE>(instance).1, visitor);
        },
        rebuild: rebuild::<IS_TYPE>,
        own_type: None,
    }
}

fn parse<'c, const IS_TYPE: bool>(parser: &mut Parser<'_, 'c>) -> Result<Erased<'c>> {
    let kind = parser.named_runtime_kind()?;
    let parameters = match &kind.entry().0.syntax {
        Some((parse, _)) => parse(parser)?,
        None if parser.at("<") => parser.list("<", ">", Parser::attr)?,
        None => Vec::new(),
    };
    kind.instance::<IS_TYPE>(&parameters)
}

fn print<'c>((kind, parameters): Parts<'c>, printer: &mut Printer<'_, 'c>) {
    match &kind.entry().0.syntax {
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
