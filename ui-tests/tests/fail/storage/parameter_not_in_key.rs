use dialekt::text::{Parser, Printer, Syntax};
use dialekt::{Result, dialect, type_def};
use std::time::Duration;

#[type_def(syntax)]
pub struct DelayType<'c> {
    cycles: u32,
    time: Duration,
}

impl<'c> Syntax<'c> for DelayType<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        Self::get_checked(parser.context(), 1, Duration::ZERO)
    }

    fn print(self, _: &mut Printer<'_, 'c>) {}
}

dialect! { pub Hardware("hw") { types: [DelayType] } }

fn main() {}
