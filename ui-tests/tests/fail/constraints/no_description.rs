use dialekt::prelude::*;

attr_constraint!(Named, |attr| attr.isa::<StringAttr<'_>>());

fn main() {}
