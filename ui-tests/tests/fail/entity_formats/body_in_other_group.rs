use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(format = "`<` ($name^ (`=` $next^)?)? `>`")]
struct NodeType<'c> { name: Option<&'c str>, next: Mutable<'c, Type<'c>> }

fn main() {}
