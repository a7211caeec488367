//! pliron has no tensor type, so one is defined here as its users would. Its attributes are not
//! uniqued; `uniqued_any` is its way to unique such values. A context cannot be shared by threads.

use harness::keys::{self, HOT, NEW};
use harness::{Row, hits, misses};
use pliron::builtin::types::{FP32Type, IntegerType, Signedness};
use pliron::context::Context;
use pliron::derive::pliron_type;
use pliron::r#type::{TypeHandle, TypedHandle};
use pliron::uniqued_any::{UniquedKey, save};

pub const ROWS: &[Row] = &[
    ("hit-type", || hits(&keys::shapes(HOT), tensor(&Context::new()))),
    ("hit-string", || hits(&keys::names(HOT), string(&Context::new()))),
    ("hit-integer", || hits(&keys::integers(HOT), integer(&Context::new()))),
    ("new-type", || misses(&keys::shapes(NEW), tensor(&Context::new()))),
    ("new-string", || misses(&keys::names(NEW), string(&Context::new()))),
];

#[pliron_type(
    name = "bench.tensor",
    format = "`<` vec($shape, CharSpace(`,`)) `:` $element `>`",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TensorType {
    shape: Vec<i64>,
    element: TypeHandle,
}

fn tensor(ctx: &Context) -> impl Fn(&Vec<i64>) -> TypedHandle<TensorType> {
    let element = FP32Type::get(ctx).into();
    move |shape| TensorType::get(ctx, shape.clone(), element)
}

fn string(ctx: &Context) -> impl Fn(&String) -> UniquedKey<String> {
    move |name| save(ctx, name.clone())
}

fn integer(ctx: &Context) -> impl Fn(&i64) -> UniquedKey<(TypeHandle, i64)> {
    let ty = IntegerType::get(ctx, 64, Signedness::Signless).into();
    move |&value| save(ctx, (ty, value))
}
