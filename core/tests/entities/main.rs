//! `#[type_def]`, `#[attr_def]`, `#[interface]` and `dialect!`.

mod dialect;
mod extensions;
mod handles;
mod interfaces;
mod loading;
mod parameters;
mod properties;
mod recursive;
mod syntax;
