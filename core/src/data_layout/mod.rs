//! The size and alignment of types.
