//! Without the prelude, with the crate renamed, and with every common name taken by something else.
#![no_implicit_prelude]
#![deny(warnings)]
#![allow(dead_code, non_camel_case_types, unused_macros)]

extern crate core as dialekt;
extern crate dialekt as renamed;

mod core {}
mod std {}
mod alloc {}

macro_rules! take {
    ($($name:ident)*) => { $(struct $name;)* };
}

take!(Option Some None Result Ok Err Vec String Box Clone Copy Debug Default Eq PartialEq Hash);
take!(From Into Iterator Send Sync Sized Fn FnMut FnOnce Deref PhantomData Op Attribute Error);

mod primitives {
    pub struct str;
    pub struct usize;
    pub struct u64;
}
#[allow(unused_imports)]
use primitives::{str, u64, usize};

macro_rules! stringify { () => {}; }
macro_rules! concat { () => {}; }
macro_rules! panic { () => {}; }
macro_rules! assert { () => {}; }
macro_rules! format { () => {}; }
macro_rules! unreachable { () => {}; }
macro_rules! vec { () => {}; }

::core::include!("shared/every_macro.rs");

/// Parents, static methods, markers, checked parameters and extensions.
mod extended {
    use ::renamed::builtin::{Builtin, Positive};

    #[::renamed::interface(type, crate = ::renamed)]
    trait Counted<'c> {
        fn count() -> u8 {
            1
        }
    }

    #[::renamed::interface(type, crate = ::renamed)]
    trait Marked<'c> {}

    #[::renamed::interface(type, crate = ::renamed)]
    trait Child<'c>: Counted<'c> {}

    #[::renamed::interface(type, crate = ::renamed)]
    trait Both<'c>: Counted<'c> + Marked<'c> {}

    #[::renamed::type_def(crate = ::renamed, markers(Counted, Marked, Child, Both))]
    struct SizesType<'c> {
        #[field(constraint = Positive, length = 1..)]
        sizes: &'c [i64],
    }

    ::renamed::dialect! { Base("base") { crate: ::renamed, depends_on: [Builtin] } }
    ::renamed::dialect! { More extends Base { crate: ::renamed, types: [SizesType] } }
}

fn main() {
    ::core::assert!(all_is_well());
}
