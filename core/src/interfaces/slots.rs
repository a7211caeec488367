//! Memory that can be turned into values.
