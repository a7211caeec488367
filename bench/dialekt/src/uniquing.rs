//! Types and attributes through the generated `get` of the builtin dialect.

use dialekt::Context;
use dialekt::builtin::{FloatType, IntegerAttr, IntegerType, RankedTensorType, StringAttr};
use dialekt::number::FloatFormat;
use harness::keys::{self, HOT, NEW};
use harness::{Row, hits, hits_from_two_threads as shared_hits, misses};

pub const ROWS: &[Row] = &[
    ("hit-type", || hits(&keys::shapes(HOT), tensor(&Context::new()))),
    ("hit-string", || hits(&keys::names(HOT), string(&Context::new()))),
    ("hit-integer", || hits(&keys::integers(HOT), integer(&Context::new()))),
    ("threads-type", || shared_hits(&keys::shapes(HOT), tensor(&Context::new()))),
    ("threads-string", || shared_hits(&keys::names(HOT), string(&Context::new()))),
    ("threads-integer", || shared_hits(&keys::integers(HOT), integer(&Context::new()))),
    ("new-type", || misses(&keys::shapes(NEW), tensor(&Context::new()))),
    ("new-string", || misses(&keys::names(NEW), string(&Context::new()))),
];

fn tensor<'c>(ctx: &'c Context) -> impl Fn(&Vec<i64>) -> RankedTensorType<'c> {
    let element = FloatType::get(ctx, FloatFormat::F32);
    move |shape| RankedTensorType::get(shape, element)
}

fn string<'c>(ctx: &'c Context) -> impl Fn(&String) -> StringAttr<'c> {
    move |name| StringAttr::get(ctx, name)
}

fn integer<'c>(ctx: &'c Context) -> impl Fn(&i64) -> IntegerAttr<'c> {
    let ty = IntegerType::get(ctx, 64);
    move |&value| IntegerAttr::get(ty, value)
}
