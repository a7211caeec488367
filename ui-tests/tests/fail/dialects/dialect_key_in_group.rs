use dialekt::prelude::*;

dialect!(Demo("demo") { groups: [Control] });
dialect!(group Control { depends_on: [Demo] });

fn main() {}
