//! Generated code under the strictest lints.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, rust_2018_idioms, unused_lifetimes)]
#![deny(trivial_numeric_casts, unused_import_braces, non_local_definitions, unreachable_pub)]

/// The definitions.
pub mod definitions {
    use dialekt as renamed;
    include!("shared/every_macro.rs");
}

fn main() {
    assert!(definitions::all_is_well());
}
