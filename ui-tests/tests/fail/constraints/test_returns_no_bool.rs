use dialekt::prelude::*;

type_constraint!(Wide, "a wide integer", |ty| ty.dyn_cast::<IntegerType<'_>>());

fn main() {}
