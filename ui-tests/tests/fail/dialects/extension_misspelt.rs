use dialekt::prelude::*;

dialect!(More extend Builtin { unknown_ops: allowed });

fn main() {}
