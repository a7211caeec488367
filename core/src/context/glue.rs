//! The logic behind the code that `#[type_def]`, `#[attr_def]`, `#[interface]` and `dialect!` emit.

use super::descriptor::EntityInfo;
use super::{Attribute, Context, DialectLink, EntityDef, EnumValue, InterfaceList, Type};
use crate::storage::{Erased, Interned, KindInfo, Storage, StorageUniquer};
use crate::text::{Parser, Printer};
use crate::{Error, Result, ensure};
use std::marker::PhantomData;

/// The storage of a type or attribute.
pub trait EntityStorage: Storage {
    /// Reports each handle in a key.
    fn visit_key(key: Self::KeyTy<'_>, visitor: &mut dyn FnMut(Erased<'_>));
}

/// Loads the dialect, so that typed code never meets one that is not loaded.
pub fn entity_info(
    uniquer: &StorageUniquer,
    dialect: DialectLink,
    def: &'static EntityDef,
) -> Option<KindInfo> {
    (dialect.load)(Context::wrap(uniquer));
    let interfaces = InterfaceList::declared(def.interfaces);
    Some(Box::new(EntityInfo { def, interfaces }))
}

/// The interfaces of a kind that may have no instance yet.
pub fn entity_interfaces<S: EntityStorage>(ctx: &Context) -> &InterfaceList {
    &ctx.uniquer().kind_info::<S, EntityInfo>().expect("the storage is an entity's").interfaces
}

/// An instance that exists has been checked, so a hit checks nothing.
#[inline(always)]
pub fn get_checked<'c, S: EntityStorage>(
    ctx: &'c Context,
    key: S::KeyTy<'_>,
) -> Result<Interned<'c, S::At<'c>>> {
    match ctx.uniquer().find::<S>(key) {
        Some(existing) => Ok(existing),
        None => create::<S>(ctx, key),
    }
}

#[cold]
#[inline(never)]
fn create<'c, S: EntityStorage>(
    ctx: &'c Context,
    key: S::KeyTy<'_>,
) -> Result<Interned<'c, S::At<'c>>> {
    let mut all_own = true;
    S::visit_key(key, &mut |handle| all_own &= ctx.uniquer().owns(handle));
    ensure!(all_own, "a parameter belongs to another context");
    ctx.uniquer().try_insert::<S, Error>(key, verify_entity)
}

fn verify_entity(instance: Erased<'_>) -> Result {
    let info = EntityInfo::of(instance);
    let of_interfaces = info.interfaces.iter().filter_map(|interface| interface.verify_entity);
    of_interfaces.chain(info.def.verify).try_for_each(|verify| verify(instance))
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
    instance.downcast::<S>().expect("a hook is called with its own kind")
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

/// The context of any handle.
#[inline]
pub fn context_of(instance: Erased<'_>) -> &Context {
    Context::wrap(instance.uniquer())
}

/// The type whose vtables are the tables of model `M`.
pub struct Through<M>(pub PhantomData<fn() -> M>);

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

/// Stops compilation if two of a dialect's types, attributes or ops share a mnemonic.
/// `TABLE` is a power of two above the number of mnemonics of any one class.
pub const fn check_mnemonics<const TABLE: usize>(groups: &[[&[&str]; 3]]) {
    let mut class = 0;
    while class < 3 {
        let mut table: [Option<&str>; TABLE] = [None; TABLE];
        let mut group = 0;
        while group < groups.len() {
            let mut rest = groups[group][class];
            while let [mnemonic, others @ ..] = rest {
                let mut slot = const_hash(mnemonic) % TABLE;
                while let Some(taken) = table[slot] {
                    if same_text(taken, mnemonic) {
                        report_duplicate(["types", "attributes", "ops"][class], mnemonic);
                    }
                    slot = (slot + 1) % TABLE;
                }
                table[slot] = Some(mnemonic);
                rest = others;
            }
            group += 1;
        }
        class += 1;
    }
}

/// The `TABLE` for [`check_mnemonics`].
pub const fn mnemonic_table_size(mut groups: &[[&[&str]; 3]]) -> usize {
    let mut count = 1;
    while let [[types, attrs, ops], others @ ..] = groups {
        count += types.len() + attrs.len() + ops.len();
        groups = others;
    }
    (2 * count).next_power_of_two()
}

const fn const_hash(text: &str) -> usize {
    let (mut hash, mut rest) = (0usize, text.as_bytes());
    while let [byte, others @ ..] = rest {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as usize);
        rest = others;
    }
    hash
}

const fn same_text(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([l, left_rest @ ..], [r, right_rest @ ..]) = (left, right) {
        if *l != *r {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

/// A constant panic takes one string, so the message is put together by hand.
const fn report_duplicate(class: &str, mnemonic: &str) -> ! {
    let parts = ["two ", class, " of this dialect have the mnemonic `", mnemonic, "`"];
    let (mut message, mut len, mut part) = ([0u8; 256], 0, 0);
    while part < parts.len() {
        let mut rest = parts[part].as_bytes();
        while let ([byte, others @ ..], true) = (rest, len < message.len()) {
            message[len] = *byte;
            (rest, len) = (others, len + 1);
        }
        part += 1;
    }
    match str::from_utf8(message.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => panic!("two entities of this dialect have the same mnemonic"),
    }
}

/// The description of an entity that is listed as being of class `C`.
pub const fn entity_def<E: super::EntityKind<Class = C>, C>() -> &'static EntityDef {
    E::DEF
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

/// The base of a view, if it passes the view's test.
#[inline(always)]
pub fn narrowed<B: Copy>(base: Option<B>, test: impl FnOnce(B) -> bool) -> Option<B> {
    base.filter(|&base| test(base))
}

/// The impls that every enum and set of flags has, given `EnumValue`.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_value {
    ($name:ident) => {
        impl __d::Field for $name {
            type At<'u> = Self;
            type Key<'k> = Self;

            #[inline]
            fn key(stored: &Self) -> Self {
                *stored
            }

            #[inline]
            fn hash(key: Self, hasher: &mut __d::KeyHasher) {
                __d::Hasher::write_u64(hasher, __d::EnumValue::bits(key));
            }

            #[inline]
            fn same(left: Self, right: Self) -> __d::bool {
                left == right
            }

            #[inline]
            fn store(key: Self, _: &__d::Arena<'_>) -> Self {
                key
            }
        }

        impl<'c> __d::Parameter<'c> for $name {
            #[inline]
            fn parse(parser: &mut __d::Parser<'_, 'c>) -> __d::Result<Self> {
                __d::parse_enum(parser)
            }

            #[inline]
            fn print(&self, printer: &mut __d::Printer<'_, 'c>) {
                __d::print_enum(*self, printer);
            }

            #[inline]
            fn is_next(parser: &__d::Parser<'_, 'c>) -> __d::bool {
                <Self as __d::EnumValue>::DEF.is_next(parser)
            }
        }

        impl __d::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result {
                <Self as __d::EnumValue>::DEF.write(__d::EnumValue::bits(*self), false, f)
            }
        }

        impl __d::FromStr for $name {
            type Err = __d::Error;

            #[inline]
            fn from_str(text: &__d::str) -> __d::Result<Self> {
                <Self as __d::EnumValue>::DEF.read(text).map(__d::known_bits)
            }
        }
    };
}

/// The set operations of a struct of flags.
#[doc(hidden)]
#[macro_export]
macro_rules! __flag_set {
    ($name:ident) => {
        #[allow(dead_code)]
        impl $name {
            /// Whether no flag is set.
            #[inline]
            pub const fn is_empty(self) -> __d::bool {
                self.0 == 0
            }

            /// Whether every flag of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> __d::bool {
                self.0 & other.0 == other.0
            }
        }

        $crate::__flag_set!($name, BitOr, bitor, |left, right| left | right);
        $crate::__flag_set!($name, BitAnd, bitand, |left, right| left & right);
        $crate::__flag_set!($name, Sub, sub, |left, right| left & !right);
    };
    ($name:ident, $operator:ident, $method:ident, |$left:ident, $right:ident| $bits:expr) => {
        impl __d::ops::$operator for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let ($left, $right) = (self.0, other.0);
                Self($bits)
            }
        }
    };
}

/// Lets a model convert to whichever untyped handle its entity converts to. The `for` keeps the
/// bounds that do not hold from being errors.
#[doc(hidden)]
#[macro_export]
macro_rules! __model_upcasts {
    ($name:ident, <$c:lifetime> $entity:ty) => {
        $crate::__model_upcasts!($name, <$c> $entity, __d::Type<$c>);
        $crate::__model_upcasts!($name, <$c> $entity, __d::Attribute<$c>);
        $crate::__model_upcasts!($name, <$c> $entity, __d::Op);
    };
    ($name:ident, <$c:lifetime> $entity:ty, $untyped:ty) => {
        impl<$c> __d::From<$name<$c>> for $untyped
        where
            for<'deferred> $entity: __d::Into<$untyped>,
        {
            #[inline]
            fn from(model: $name<$c>) -> Self {
                __d::Into::into(model.0)
            }
        }
    };
}
