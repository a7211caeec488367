use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [ColourAttr] });

#[attr_def]
enum Colour {
    #[field(keyword = "gray")]
    Grey,
}

fn main() {}
