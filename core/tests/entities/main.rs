//! `#[type_def]`, `#[attr_def]`, `#[interface]` and `dialect!`.

mod dialect;
mod handles;
mod loading;
mod parameters;
mod properties;
mod recursive;
mod syntax;
