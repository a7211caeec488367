use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [ColourAttr] });

#[attr_def]
enum Colour {
    Grey,
    #[case(keyword = "grey")]
    Gray,
}

fn main() {}
