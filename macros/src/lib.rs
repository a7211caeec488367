//! The procedural macros of dialekt.
