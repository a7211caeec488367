//! The logic behind the code that `#[type_def]`, `#[attr_def]`, `#[interface]` and `dialect!` emit.

pub use super::interface_glue::*;
pub use super::parameters::*;
pub use crate::{__type_property as type_property, array_item, bytecode};

use super::descriptor::{EntityInfo, KindSource};
use super::loading::is_any_load_running;
use super::{
    Attribute, Context, Descriptor, DialectLink, Entity, EntityDef, EnumValue, InterfaceList, Type,
};
use crate::storage::{Erased, Interned, KindInfo, Storage, StorageUniquer};
use crate::text::{Parameter, Parser, Printer};
use crate::{Error, Result, ensure};

/// The storage of a type or attribute.
pub trait EntityStorage: Storage {
    /// Reports each handle in a key.
    fn visit_key(key: Self::KeyTy<'_>, visitor: &mut dyn FnMut(Erased<'_>));
}

/// An [`ArrayItem`](super::ArrayItem) at every lifetime.
pub trait ItemFamily: 'static {
    /// The item.
    type At<'c>: super::Property<'c> + Send + Sync + 'c;

    /// As [`Storage::shorten`].
    fn shorten<'a, 'u: 'a>(
        array: &'a TypedArray<'u, Self::At<'u>>,
    ) -> &'a TypedArray<'a, Self::At<'a>>;
}

/// An array attribute, and its items if each is a `T`.
pub type TypedArray<'c, T> = (Attribute<'c>, Option<&'c [T]>);

/// Loads the dialect, so that typed code never meets one that is not loaded.
pub fn entity_info(
    uniquer: &StorageUniquer,
    dialect: DialectLink,
    def: &'static EntityDef,
) -> Option<KindInfo> {
    (dialect.load)(Context::wrap(uniquer));
    let interfaces = InterfaceList::declared(def.interfaces);
    Some(Box::new(EntityInfo { def, interfaces, source: KindSource::Dialect(dialect.load) }))
}

/// The interfaces of a kind that may have no instance yet.
pub fn entity_interfaces<S: EntityStorage>(ctx: &Context) -> &InterfaceList {
    &loaded_kind::<S>(ctx).interfaces
}

#[inline]
fn loaded_kind<S: EntityStorage>(ctx: &Context) -> &EntityInfo {
    let info = ctx.uniquer().kind_info::<S, EntityInfo>().expect("the storage is an entity's");
    if is_any_load_running() {
        await_dialect(ctx, info);
    }
    info
}

/// A kind exists from the moment that its dialect's `on_load` uses it, which is too early for
/// other threads.
#[cold]
fn await_dialect(ctx: &Context, info: &EntityInfo) {
    if let KindSource::Dialect(load) = info.source {
        load(ctx);
    }
}

/// An instance that exists has been checked, so a hit checks nothing.
#[inline(always)]
pub fn get_checked<'c, S: EntityStorage>(
    ctx: &'c Context,
    key: S::KeyTy<'_>,
) -> Result<Interned<'c, S::At<'c>>> {
    match ctx.uniquer().find::<S>(key) {
        Some(existing) if !is_any_load_running() => Ok(existing),
        _ => create::<S>(ctx, key),
    }
}

#[cold]
#[inline(never)]
fn create<'c, S: EntityStorage>(
    ctx: &'c Context,
    key: S::KeyTy<'_>,
) -> Result<Interned<'c, S::At<'c>>> {
    loaded_kind::<S>(ctx);
    let mut all_own = true;
    S::visit_key(key, &mut ownership_check(ctx, &mut all_own));
    ensure!(all_own, "a parameter belongs to another context");
    ctx.uniquer().try_insert::<S, Error>(key, verify_entity)
}

/// Made here, the closure is compiled once for all kinds.
#[inline]
fn ownership_check(ctx: &Context, all_own: &mut bool) -> impl FnMut(Erased<'_>) {
    |handle| *all_own &= ctx.uniquer().owns(handle)
}

fn verify_entity(instance: Erased<'_>) -> Result {
    let descriptor = Descriptor(instance);
    (descriptor.interfaces())
        .try_for_each(|it| it.verify_entity.map_or(Ok(()), |verify| verify(instance)))?;
    descriptor.def().verify.map_or(Ok(()), |verify| verify(instance))
}

/// What `get` makes of an error.
#[inline(always)]
#[track_caller]
pub fn valid<T>(checked: Result<T>, name: &str) -> T {
    #[cold]
    #[track_caller]
    fn invalid(error: &Error, name: &str) -> ! {
        panic!("invalid `{name}`: {}", error.message())
    }
    match checked {
        Ok(value) => value,
        Err(error) => invalid(&error, name),
    }
}

/// Gives a hook's argument its type back.
#[inline]
pub fn own_kind<S: Storage>(instance: Erased<'_>) -> Interned<'_, S::At<'_>> {
    let Some(typed) = instance.downcast::<S>() else {
        panic!("a hook is called with its own kind")
    };
    typed
}

/// The untyped handle of a type's storage.
#[inline]
pub fn assume_type(instance: Erased<'_>) -> Type<'_> {
    Type(instance)
}

/// The untyped handle of an attribute's storage.
#[inline]
pub fn assume_attr(instance: Erased<'_>) -> Attribute<'_> {
    Attribute(instance)
}

/// The storage of any typed handle.
#[inline]
pub fn erase_handle<'c>(handle: impl Into<Entity<'c>>) -> Erased<'c> {
    handle.into().erase()
}

/// The context of any handle.
#[inline]
pub fn context_of(instance: Erased<'_>) -> &Context {
    Context::wrap(instance.uniquer())
}

/// Reads a list that a comma of the format may follow: the list ends at a comma before no item.
pub fn list_before_comma<'c, T: Parameter<'c>>(parser: &mut Parser<'_, 'c>) -> Result<Vec<T>> {
    list_while(parser, T::is_next)
}

/// Reads a list in `struct(...)`, which ends at the comma before the next key.
pub fn list_in_struct<'c, T: Parameter<'c>>(parser: &mut Parser<'_, 'c>) -> Result<Vec<T>> {
    list_while(parser, |parser| T::is_next(parser) && !parser.at_struct_key())
}

fn list_while<'a, 'c, T: Parameter<'c>>(
    parser: &mut Parser<'a, 'c>,
    is_next: fn(&Parser<'a, 'c>) -> bool,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let mut goes_on = is_next(parser);
    while goes_on {
        items.push(T::parse(parser)?);
        goes_on = parser.eat_comma_before(is_next);
    }
    Ok(items)
}

/// Reads an enum or a set of flags.
pub fn parse_enum<E: EnumValue>(parser: &mut Parser<'_, '_>) -> Result<E> {
    E::DEF.parse(parser).map(known_bits)
}

/// Writes an enum or a set of flags.
pub fn print_enum<E: EnumValue>(value: E, printer: &mut Printer<'_, '_>) {
    let _ = E::DEF.write(value.bits(), true, printer);
}

/// The value of bits that came from the cases.
pub fn known_bits<E: EnumValue>(bits: u64) -> E {
    E::from_bits(bits).expect("the bits are those of known cases")
}

/// Calls a user's function or closure, whose parameter type can so be inferred.
#[inline(always)]
pub fn apply<T, R>(value: T, function: impl FnOnce(T) -> R) -> R {
    function(value)
}

/// Computes a default value from the context.
#[inline(always)]
pub fn from_context<'c, R>(ctx: &'c Context, default: impl FnOnce(&'c Context) -> R) -> R {
    default(ctx)
}
