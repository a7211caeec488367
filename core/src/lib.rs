//! Compiler IR defined as Rust structs.

pub mod number;
