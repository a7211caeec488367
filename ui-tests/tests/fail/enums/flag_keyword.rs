use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [AccessAttr] });

#[attr_def(flags)]
enum Access {
    #[case(keyword = "read only")]
    Read = 1,
}

fn main() {}
