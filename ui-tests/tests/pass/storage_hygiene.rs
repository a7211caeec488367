//! The storage derives under strict lints, without the prelude, and with awkward names.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, rust_2018_idioms, unused_lifetimes)]

use ::dialekt as renamed;
use renamed::storage::{Field, Mutable, Storage, StorageUniquer};

#[derive(Field)]
#[storage(crate = renamed)]
enum Part<'key> {
    Some { key: u8, left0: &'key str, hasher: ::std::string::String },
    None,
}

macro_rules! define {
    ($name:ident<$u:lifetime>, $($field:ident: $ty:ty),*) => {
        #[derive(Storage)]
        #[storage(crate = renamed)]
        struct $name<$u> {
            $($field: $ty,)*
            #[cfg(any())]
            absent: Undefined,
        }
    };
}

define!(Entry<'a>, r#type: &'a str, instance: Part<'a>, arena: Mutable<'a, u8>);

fn main() {
    let uniquer = StorageUniquer::new();
    let part = Part::Some { key: 1, left0: "a", hasher: ::std::string::String::new() };
    let entry = uniquer.get::<Entry<'_>>(("t", &part));
    ::std::assert!(entry != uniquer.get::<Entry<'_>>(("t", &Part::None)));
    ::std::assert!(entry.get().arena.set(1).is_ok());
}
