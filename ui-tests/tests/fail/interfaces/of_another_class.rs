use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[interface(op)]
trait Costed<'c> {}

#[type_def(interfaces(Costed))]
struct TokenType<'c>;

fn main() {}
