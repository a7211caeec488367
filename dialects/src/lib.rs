//! Ready-made dialects.
#![forbid(unsafe_code)]
