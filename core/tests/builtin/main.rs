//! The builtin types, attributes and locations, through their API and their text.

mod affine;
mod api;
mod constraints;
mod dialects;
mod elements;
mod files;
mod limits;
mod round_trip;
mod syntax;

use dialekt::{Attribute, Context, Type};

/// A context that keeps unknown dialects' entities as text.
fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx
}

#[track_caller]
fn attr<'c>(ctx: &'c Context, text: &str) -> Attribute<'c> {
    Attribute::parse(ctx, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn ty<'c>(ctx: &'c Context, text: &str) -> Type<'c> {
    Type::parse(ctx, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Checks a table of `input => output` lines. A line without `=>` prints as it is.
#[track_caller]
fn check_printing(ctx: &Context, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (input, output) = line.split_once(" => ").unwrap_or((line, line));
        let parsed = attr(ctx, input);
        assert_eq!(parsed.to_string(), output);
        assert_eq!(attr(ctx, output), parsed, "{output} reads back changed");
    }
}

/// Checks a table of `input => column: part of the message` lines.
#[track_caller]
fn check_errors(ctx: &Context, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (input, expected) = line.split_once(" => ").unwrap();
        let (column, part) = expected.split_once(": ").unwrap();
        let error = Attribute::parse(ctx, input).expect_err(input);
        let at = error.position().unwrap().column.to_string();
        assert!(error.message().contains(part) && at == column, "{input}: {error}");
    }
}

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() >> 8) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn list<T>(&mut self, limit: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(limit)).map(|_| item(self)).collect()
    }
}
