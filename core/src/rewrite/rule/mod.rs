//! What [`rules!`](crate::rules) builds on.
