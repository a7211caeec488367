//! What a key can be made of.

use super::{Arena, Erased, Interned, KeyHasher, Storage, Stored};
use bytemuck::cast_slice;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

/// A type that can be part of a key. `#[derive(Field)]` makes your own structs and enums one.
///
/// | field | key |
/// |---|---|
/// | integers, floats (by bits), `bool`, `char`, handles, arrays of these | the value |
/// | `&'u str`, `String`, `Box<str>` | `&str` |
/// | `&'u [T]`, `Vec<T>`, `Box<[T]>` | `&[T]` |
/// | `Option<T>`, tuples | the same, of keys |
/// | `Arc<T>`, or any `T` marked `#[storage(owned)]` | a reference, compared with `Eq` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a key",
    label = "not a key field",
    note = "add `#[derive(Field)]` to your own type, mark the field `#[storage(owned)]` if it is `Clone + Eq + Hash`, or leave it out of the key with `#[storage(skip)]`",
    note = "the items of a `&[T]` must be `Copy` too; those of a `Vec<T>` need not be"
)]
pub trait Field {
    /// The field as it is stored, borrowing from a uniquer for `'u`.
    type At<'u>: 'u;
    /// The field as it is looked up and read.
    type Key<'k>: Copy;

    /// Borrows a stored field.
    fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k>;

    /// Hashes a key. Keys that are the [`same`](Self::same) must hash alike.
    fn hash(key: Self::Key<'_>, hasher: &mut KeyHasher);

    /// Whether two keys identify the same instance.
    fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool;

    /// Copies a key into the uniquer.
    fn store<'u>(key: Self::Key<'_>, arena: &Arena<'u>) -> Self::At<'u>;

    /// Reports each handle in a key.
    #[inline]
    fn visit(_key: Self::Key<'_>, _visitor: &mut dyn FnMut(Erased<'_>)) {}

    /// Hashes a slice of this type.
    #[inline]
    fn hash_slice<'k>(items: &'k [Self::At<'k>], hasher: &mut KeyHasher) {
        hasher.write_usize(items.len());
        items.iter().for_each(|item| Self::hash(Self::key(item), hasher));
    }

    /// Compares slices of this type.
    #[inline]
    fn same_slice<'a, 'b>(left: &'a [Self::At<'a>], right: &'b [Self::At<'b>]) -> bool {
        left.len() == right.len()
            && left.iter().zip(right).all(|(l, r)| Self::same(Self::key(l), Self::key(r)))
    }

    /// Copies a slice of this type into the uniquer.
    #[inline]
    fn store_slice<'k, 'u>(items: &'k [Self::At<'k>], arena: &Arena<'u>) -> &'u [Self::At<'u>]
    where
        Self::At<'u>: Copy,
    {
        arena.alloc_slice(items.iter().map(|item| Self::store(Self::key(item), arena)))
    }
}

/// A field that is its own key. `$bits` is what counts for identity.
macro_rules! by_value {
    ($($ty:ty),* => |$value:ident| $bits:expr) => {
        $(by_value!($ty, |$value| $bits, {});)*
    };
    ($ty:ty, |$value:ident| $bits:expr, { $($slices:tt)* }) => {
        impl Field for $ty {
            type At<'u> = $ty;
            type Key<'k> = $ty;

            #[inline]
            fn key(stored: &$ty) -> $ty {
                *stored
            }

            #[inline]
            fn hash($value: $ty, hasher: &mut KeyHasher) {
                Hash::hash(&$bits, hasher);
            }

            #[inline]
            fn same(left: $ty, right: $ty) -> bool {
                let bits = |$value: $ty| $bits;
                bits(left).eq(&bits(right))
            }

            #[inline]
            fn store(key: $ty, _: &Arena<'_>) -> $ty {
                key
            }

            $($slices)*
        }
    };
}

/// A number. Its identity is its bytes, so a slice of them is hashed and compared in bulk.
macro_rules! numbers {
    ($($ty:ty),* => |$value:ident| $bits:expr, $copy:expr) => {$(
        by_value!($ty, |$value| $bits, {
            #[inline]
            fn hash_slice(items: &[$ty], hasher: &mut KeyHasher) {
                hasher.write(cast_slice(items));
            }

            #[inline]
            fn same_slice(left: &[$ty], right: &[$ty]) -> bool {
                same_bytes(cast_slice(left), cast_slice(right))
            }

            #[inline]
            fn store_slice<'k, 'u>(items: &'k [Self::At<'k>], arena: &Arena<'u>) -> &'u [Self::At<'u>]
            where
                Self::At<'u>: Copy,
            {
                $copy(arena, items)
            }
        });
    )*};
}

numbers!(u8 => |value| value, Arena::copy_bytes);
numbers!(u16, u32, u64, u128, usize => |value| value, Arena::copy_slice);
numbers!(i8, i16, i32, i64, i128, isize => |value| value, Arena::copy_slice);
numbers!(f32, f64 => |value| value.to_bits(), Arena::copy_slice);
by_value!(bool, char, (), std::any::TypeId => |value| value);
by_value!(crate::number::Float, crate::number::FloatFormat => |value| value);

/// Names and shapes are short, and for them two overlapping words beat a call of `memcmp`.
#[inline]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline]
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    left.len() == right.len()
        && match left.len() {
            17..=32 => same_ends::<16>(left, right),
            8..=16 => same_ends::<8>(left, right),
            4..=7 => same_ends::<4>(left, right),
            _ => left == right,
        }
}

macro_rules! strings {
    ($($ty:ty => $stored:ty, |$text:ident, $arena:pat_param| $store:expr;)*) => {$(
        impl Field for $ty {
            type At<'u> = $stored;
            type Key<'k> = &'k str;

            #[inline]
            fn key<'k>(stored: &'k Self::At<'k>) -> &'k str {
                stored
            }

            #[inline]
            fn hash(key: &str, hasher: &mut KeyHasher) {
                hasher.write(key.as_bytes());
            }

            #[inline]
            fn same(left: &str, right: &str) -> bool {
                same_bytes(left.as_bytes(), right.as_bytes())
            }

            #[inline]
            fn store<'u>($text: &str, $arena: &Arena<'u>) -> Self::At<'u> {
                $store
            }
        }
    )*};
}

strings! {
    &str => &'u str, |text, arena| arena.copy_str(text);
    String => String, |text, _| text.into();
    Box<str> => Box<str>, |text, _| text.into();
}

macro_rules! sequences {
    ($($ty:ty => $stored:ty $(where $item:ident: $bound:ident)?, |$items:ident, $arena:ident| $store:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Field> Field for $ty $(where for<'u> $item::At<'u>: $bound)? {
            type At<'u> = $stored;
            type Key<'k> = &'k [T::At<'k>];

            #[inline]
            fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k> {
                stored
            }

            #[inline]
            fn hash(key: Self::Key<'_>, hasher: &mut KeyHasher) {
                T::hash_slice(key, hasher);
            }

            #[inline]
            fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool {
                T::same_slice(left, right)
            }

            #[inline]
            fn store<'u>($items: Self::Key<'_>, $arena: &Arena<'u>) -> Self::At<'u> {
                $store
            }

            #[inline]
            fn visit(key: Self::Key<'_>, visitor: &mut dyn FnMut(Erased<'_>)) {
                key.iter().for_each(|item| T::visit(T::key(item), visitor));
            }
        }
    )*};
}

sequences! {
    &[T] => &'u [T::At<'u>] where T: Copy, |items, arena| T::store_slice(items, arena);
    Vec<T> => Vec<T::At<'u>>, |items, arena| items.iter().map(|item| T::store(T::key(item), arena)).collect();
    Box<[T]> => Box<[T::At<'u>]>, |items, arena| <Vec<T>>::store(items, arena).into();
}

impl<T: Field, const N: usize> Field for [T; N] {
    type At<'u> = [T::At<'u>; N];
    type Key<'k> = [T::Key<'k>; N];

    #[inline]
    fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k> {
        stored.each_ref().map(T::key)
    }

    #[inline]
    fn hash(key: Self::Key<'_>, hasher: &mut KeyHasher) {
        key.into_iter().for_each(|item| T::hash(item, hasher));
    }

    #[inline]
    fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool {
        left.into_iter().zip(right).all(|(left, right)| T::same(left, right))
    }

    fn store<'u>(key: Self::Key<'_>, arena: &Arena<'u>) -> Self::At<'u> {
        key.map(|item| T::store(item, arena))
    }

    fn visit(key: Self::Key<'_>, visitor: &mut dyn FnMut(Erased<'_>)) {
        key.into_iter().for_each(|item| T::visit(item, visitor));
    }
}

impl<T: Field> Field for Option<T> {
    type At<'u> = Option<T::At<'u>>;
    type Key<'k> = Option<T::Key<'k>>;

    #[inline]
    fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k> {
        stored.as_ref().map(T::key)
    }

    #[inline]
    fn hash(key: Self::Key<'_>, hasher: &mut KeyHasher) {
        match key {
            Some(key) => T::hash(key, hasher),
            None => hasher.write_u64(u64::MAX / 7),
        }
    }

    #[inline]
    fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool {
        match (left, right) {
            (Some(left), Some(right)) => T::same(left, right),
            (left, right) => left.is_none() && right.is_none(),
        }
    }

    #[inline]
    fn store<'u>(key: Self::Key<'_>, arena: &Arena<'u>) -> Self::At<'u> {
        key.map(|key| T::store(key, arena))
    }

    #[inline]
    fn visit(key: Self::Key<'_>, visitor: &mut dyn FnMut(Erased<'_>)) {
        key.into_iter().for_each(|key| T::visit(key, visitor));
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))*) => {$(
        impl<$($item: Field),+> Field for ($($item,)+) {
            type At<'u> = ($($item::At<'u>,)+);
            type Key<'k> = ($($item::Key<'k>,)+);

            #[inline]
            fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k> {
                ($($item::key(&stored.$index),)+)
            }

            #[inline]
            fn hash(key: Self::Key<'_>, hasher: &mut KeyHasher) {
                $($item::hash(key.$index, hasher);)+
            }

            #[inline]
            fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool {
                $($item::same(left.$index, right.$index))&&+
            }

            #[inline]
            fn store<'u>(key: Self::Key<'_>, arena: &Arena<'u>) -> Self::At<'u> {
                ($($item::store(key.$index, arena),)+)
            }

            #[inline]
            fn visit(key: Self::Key<'_>, visitor: &mut dyn FnMut(Erased<'_>)) {
                $($item::visit(key.$index, visitor);)+
            }
        }
    )*};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// Makes any owned value a field, through its `Hash`, `Eq` and `Clone`: what `#[storage(owned)]`
/// selects.
pub struct Owned<T>(PhantomData<T>);

macro_rules! by_reference {
    ($(impl[$($bounds:tt)*] $ty:ty => $stored:ty;)*) => {$(
        impl<$($bounds)*> Field for $ty {
            type At<'u> = $stored;
            type Key<'k> = &'k $stored;

            #[inline]
            fn key(stored: &$stored) -> &$stored {
                stored
            }

            #[inline]
            fn hash(key: &$stored, hasher: &mut KeyHasher) {
                Hash::hash(key, hasher);
            }

            #[inline]
            fn same(left: &$stored, right: &$stored) -> bool {
                left == right
            }

            #[inline]
            fn store(key: &$stored, _: &Arena<'_>) -> $stored {
                key.clone()
            }
        }
    )*};
}

by_reference! {
    impl[T: Clone + Eq + Hash + 'static] Owned<T> => T;
    impl[T: ?Sized + Eq + Hash + 'static] Arc<T> => Arc<T>;
    impl[] crate::number::ApInt => crate::number::ApInt;
    impl[] num_bigint::BigInt => num_bigint::BigInt;
    impl[] num_bigint::BigUint => num_bigint::BigUint;
}

/// Implements `Field` for a handle type. `$erase` strips its type and `$cast` restores it.
#[doc(hidden)]
#[macro_export]
macro_rules! __handle_field {
    ([$($generics:tt)*] $ty:ty => <$u:lifetime> $at:ty, $erase:expr, $cast:expr) => {
        impl<$($generics)*> $crate::storage::Field for $ty {
            type At<$u> = $at;
            type Key<$u> = $at;

            #[inline]
            fn key<'k>(stored: &'k Self::At<'k>) -> Self::Key<'k> {
                *stored
            }

            #[inline]
            fn hash(key: Self::Key<'_>, hasher: &mut $crate::storage::KeyHasher) {
                ::core::hash::Hasher::write_usize(hasher, ($erase)(key).address());
            }

            #[inline]
            fn same(left: Self::Key<'_>, right: Self::Key<'_>) -> bool {
                $erase(left).address() == $erase(right).address()
            }

            #[inline]
            fn store<'s>(key: Self::Key<'_>, arena: &$crate::storage::Arena<'s>) -> Self::At<'s> {
                arena.adopt($erase(key), $cast)
            }

            #[inline]
            fn visit(
                key: Self::Key<'_>,
                visitor: &mut dyn ::core::ops::FnMut($crate::storage::Erased<'_>),
            ) {
                visitor($erase(key));
            }
        }
    };
}

__handle_field!([] Erased<'_> => <'u> Erased<'u>, std::convert::identity, Some);
__handle_field!(
    [T: Stored] Interned<'_, T> => <'u> Interned<'u, <T::Kind as Storage>::At<'u>>,
    Interned::erase,
    Erased::downcast::<T::Kind>
);
