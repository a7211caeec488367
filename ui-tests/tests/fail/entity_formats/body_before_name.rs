use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(format = "`<` (`next` $next^)? `,` $name `>`")]
struct NodeType<'c> { name: &'c str, next: Mutable<'c, Type<'c>> }

fn main() {}
