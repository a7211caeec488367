//! The types that the options of a pass can have.

use super::{OptionValue, PassManager};
use crate::Result;
use std::fmt;
use std::path::PathBuf;

/// A type that a field of a [`#[pass]`](macro@crate::pass) can have. An enum can derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an option of a pass",
    label = "this field is an option",
    note = "an option is a number, a `bool`, a `String`, a `PathBuf`, a `Limit`, a `PassManager`, an enum that derives `PassOption`, or a `Vec` or `Option` of those",
    note = "`#[option(skip)]` makes a field no option"
)]
pub trait PassOption: Sized {
    /// What its values look like, for help.
    fn hint() -> String;

    /// Reads a value.
    fn parse(value: OptionValue<'_>) -> Result<Self>;

    /// The text that reads as this value, without quotes around it. Nothing leaves the option out.
    fn print(&self) -> Option<String>;
}

macro_rules! from_str_options {
    ($($hint:literal: $($ty:ty),*;)*) => {$($(
        impl PassOption for $ty {
            fn hint() -> String {
                $hint.into()
            }

            fn parse(value: OptionValue<'_>) -> Result<Self> {
                value.parse()
            }

            fn print(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*)*};
}

from_str_options! {
    "N": u8, u16, u32, u64, usize, i8, i16, i32, i64, isize;
    "NUMBER": f32, f64;
    "TEXT": String;
}

impl PassOption for bool {
    fn hint() -> String {
        "true|false".into()
    }

    /// The option's name alone turns it on.
    fn parse(value: OptionValue<'_>) -> Result<Self> {
        match value.as_str() {
            "" | "1" => Ok(true),
            "0" => Ok(false),
            _ => value.choice(&[("true", true), ("false", false)]),
        }
    }

    fn print(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl PassOption for PathBuf {
    fn hint() -> String {
        "FILE".into()
    }

    fn parse(value: OptionValue<'_>) -> Result<Self> {
        Ok(value.as_str().into())
    }

    fn print(&self) -> Option<String> {
        Some(self.display().to_string())
    }
}

/// An upper bound. As in MLIR, `-1` stands for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit(pub usize);

impl Limit {
    /// No bound.
    pub const NONE: Self = Self(usize::MAX);
}

impl PassOption for Limit {
    fn hint() -> String {
        "N|-1".into()
    }

    fn parse(value: OptionValue<'_>) -> Result<Self> {
        if value.as_str() == "-1" { Ok(Self::NONE) } else { value.parse().map(Self) }
    }

    fn print(&self) -> Option<String> {
        if *self == Self::NONE { Some("-1".into()) } else { self.0.print() }
    }
}

impl<T: PassOption> PassOption for Option<T> {
    fn hint() -> String {
        T::hint()
    }

    fn parse(value: OptionValue<'_>) -> Result<Self> {
        T::parse(value).map(Some)
    }

    fn print(&self) -> Option<String> {
        self.as_ref()?.print()
    }
}

impl<T: PassOption> PassOption for Vec<T> {
    fn hint() -> String {
        format!("{},...", T::hint())
    }

    fn parse(value: OptionValue<'_>) -> Result<Self> {
        value.items()?.into_iter().map(T::parse).collect()
    }

    fn print(&self) -> Option<String> {
        let items = self.iter().filter_map(T::print).map(|item| super::options::quoted(&item));
        Some(items.collect::<Vec<_>>().join(","))
    }
}

/// Passes and nested pipelines, as in `cse,func.func(canonicalize)`.
impl PassOption for PassManager {
    fn hint() -> String {
        "PIPELINE".into()
    }

    fn parse(value: OptionValue<'_>) -> Result<Self> {
        value.pipeline()
    }

    fn print(&self) -> Option<String> {
        Some(format!("{:#}", fmt::from_fn(|f| self.write_steps(f))))
    }
}
