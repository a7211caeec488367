//! A list without brackets ends at a comma that no item follows.

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType, NamesType] });

#[type_def]
struct GridType<'c> {
    sizes: &'c [i64],
    element: Type<'c>,
}

#[type_def(format = "`<` $names (`,` $count^)? `>`")]
struct NamesType<'c> {
    names: Vec<String>,
    count: Option<u8>,
}

fn main() {
    let ctx = Context::new();
    ctx.load::<Demo>();
    let grids = ["!demo.grid<2, -3, f32>", "!demo.grid<, f32>"];
    let names = [r#"!demo.names<"a", "b", 2>"#, r#"!demo.names<"a">"#, "!demo.names<, 2>"];
    for text in grids.into_iter().chain(names) {
        assert_eq!(Parser::new(&ctx, text).unwrap().ty().unwrap().to_string(), text);
    }
}
