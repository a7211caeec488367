use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordsType] });

#[type_def]
struct WordsType<'c> { word: IntegerType<'c> }

fn words<'c>(ctx: &'c Context, float: FloatType<'c>) {
    WordsType::get(ctx, float);
}

fn main() {}
