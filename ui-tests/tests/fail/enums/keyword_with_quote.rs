use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [UnitAttr] });

#[attr_def]
enum Unit {
    #[case(keyword = "\"")]
    Inch,
}

fn main() {}
