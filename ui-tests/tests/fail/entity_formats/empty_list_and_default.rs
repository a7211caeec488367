use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[type_def(format = "`<` $sizes `>`")]
struct GridType<'c> {
    #[field(default = &[1])]
    sizes: &'c [i64],
}

fn main() {}
