use dialekt::{dialect, type_def};
use std::time::Duration;

#[type_def(format = "`<` $cycles `,` $time `>`")]
pub struct DelayType<'c> {
    cycles: u32,
    time: Duration,
}

dialect! { pub Hardware("hw") { types: [DelayType] } }

fn main() {}
