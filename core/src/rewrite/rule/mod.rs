//! What [`rules!`](crate::rules) builds on.

mod checks;
mod constants;
mod driver;
mod fields;
mod matching;
mod replacement;

pub use constants::{FromConstant, IntoConstant};

use super::Patterns;
use crate::conversion::Conversion;

/// All that the code of `rules!` and `#[op]` names. Not public API.
#[doc(hidden)]
pub mod glue {
    pub use super::RuleSet;
    pub use super::driver::Driver;
    pub use super::fields::*;
    pub use super::matching::*;
    pub use super::replacement::*;
    pub use crate::conversion::ConversionRewriter;
    pub use crate::number::ApInt;
    pub use crate::rewrite::Rewriter;
}

/// The rules of one [`rules!`](crate::rules) block that starts with `set NAME;`.
#[derive(Clone, Copy, Debug)]
pub struct RuleSet {
    #[doc(hidden)]
    pub add_to_patterns: fn(&mut Patterns<'_>),
    #[doc(hidden)]
    pub add_to_conversion: fn(&mut Conversion<'_>),
}

impl Patterns<'_> {
    /// Adds each rule of a set, with its benefit.
    pub fn add_rules(&mut self, rules: RuleSet) -> &mut Self {
        (rules.add_to_patterns)(self);
        self
    }
}

impl Conversion<'_> {
    /// Adds each rule of a set, with its benefit. What a rule builds gets converted operands and
    /// converted types.
    pub fn add_rules(&mut self, rules: RuleSet) -> &mut Self {
        (rules.add_to_conversion)(self);
        self
    }
}
