//! Integers of any width and floats of every MLIR format.
//!
//! Results are exact and the same on every host. An operation whose result does not exist, such
//! as an integer division by zero or an infinity in a format without one, returns `None`.
//!
//! ```
//! use dialekt::number::{ApInt, Float, FloatFormat};
//!
//! let (sum, overflowed) = ApInt::from_i64(8, 100).overflowing_sadd(&ApInt::from_i64(8, 28));
//! assert_eq!((sum.to_i64(), overflowed), (Some(-128), true));
//!
//! let tenth = Float::parse_decimal(FloatFormat::F16, "0.1", false).unwrap();
//! assert_eq!(tenth.to_string(), "9.997550e-02");
//! ```

mod estimate;
mod float;
mod float_arithmetic;
mod float_convert;
mod float_format;
mod float_parse;
mod float_print;
mod int;
mod int_arithmetic;
mod int_text;
mod range;

pub use float::Float;
pub use float_convert::RoundingMode;
pub use float_format::FloatFormat;
pub use float_parse::ParseFloatError;
pub use float_print::FloatSpelling;
pub use int::ApInt;
pub use range::IntRange;
