//! The builders of `memref`, and whether its types and rewrites are true to what views do.
#![cfg(all(feature = "func", feature = "memref"))]

mod builders;
mod views;
