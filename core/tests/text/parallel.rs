//! Reading and printing on pools whose workers are busy, late or nested.

use crate::{context, located};
use dialekt::prelude::*;
use rayon::prelude::*;
use std::sync::{Arc, RwLock};

/// Functions of all sizes. Now and then an op has something that is numbered in print, or is huge.
fn large() -> String {
    let op = |index: usize| {
        let attr = match index % 2999 {
            0 => format!("distinct[{}]<>", index % 7),
            1000 => format!("#u.x<dense_resource<r{}>>", index % 3),
            2000 if index > 9000 => format!("\"{}\"", "x".repeat(5 << 20)),
            _ => format!("{index}"),
        };
        let label = if index % 100 == 50 { format!("^b{index}:\n") } else { String::new() };
        format!("{label}%{index} = \"u.op\"() {{a = {attr}}} : () -> i1\n")
    };
    let function =
        |size| format!("hand.function @f() {{\n{}}}\n", (0..size).map(op).collect::<String>());
    let blobs = (0..3).map(|index| format!("r{index}: \"0x010000000{index}\"")).collect::<Vec<_>>();
    [600, 1, 11_500, 700, 700].map(function).concat()
        + &format!("{{-# dialect_resources: {{ builtin: {{ {} }} }} #-}}", blobs.join(", "))
}

fn reprint_in(ctx: &Context, text: &str) -> String {
    let ir = &mut Ir::new(ctx);
    ir.parse(text).unwrap().display(ir).with(located()).to_string()
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn the_text_is_the_same_on_any_pool() {
    let text = large();
    let with_threads = |threads| {
        let ctx = context();
        ctx.set_thread_count(threads);
        reprint_in(&ctx, &text)
    };
    let expected = with_threads(1);
    assert!(with_threads(4) == expected);

    let each: Vec<String> =
        pool(2).install(|| (0..3).into_par_iter().map(|_| reprint_in(&context(), &text)).collect());
    assert!(each.iter().all(|printed| *printed == expected));

    // Two of the three workers are held until the job is done.
    let (pool, gate) = (pool(3), Arc::new(RwLock::new(())));
    let _closed = gate.write().unwrap();
    for gate in [gate.clone(), gate.clone()] {
        pool.spawn(move || drop(gate.read()));
    }
    assert!(pool.install(|| reprint_in(&context(), &text)) == expected);
}

dialect!(Yielding("yielding") { attrs: [YieldAttr] });

/// Lets its thread run the pool's other jobs, as a hook that uses rayon does.
#[attr_def(syntax)]
struct YieldAttr<'c>;

impl<'c> Syntax<'c> for YieldAttr<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        rayon::yield_now();
        Ok(Self::get(parser.context()))
    }

    fn print(self, _: &mut Printer<'_, 'c>) {
        rayon::yield_now();
    }
}

#[test]
fn a_hook_may_run_a_worker_on_its_own_thread() {
    let (pool, gate) = (pool(2), Arc::new(RwLock::new(())));
    let (_closed, held) = (gate.write().unwrap(), gate.clone());
    pool.spawn(move || drop(held.read()));
    let ctx = context();
    ctx.load::<Yielding>();
    let text = "\"u.op\"() {a = #yielding.yield} : () -> ()\n".repeat(9000);
    assert_eq!(pool.install(|| reprint_in(&ctx, &text)).matches("#yielding.yield").count(), 9000);
}
