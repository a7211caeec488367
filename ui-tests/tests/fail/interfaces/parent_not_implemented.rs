use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[interface(type)]
trait Tiled<'c>: Shaped<'c> {}

#[type_def(interfaces(Tiled))]
struct GridType<'c>;

impl<'c> Tiled<'c> for GridType<'c> {}

fn main() {}
