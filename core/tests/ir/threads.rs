//! Reading, verifying and writing large IR on several threads.

use crate::{context, reprint};
use dialekt::prelude::*;
use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// Ops enough for several threads, in regions that straddle their shares, with aliases.
fn large(attribute: &str) -> String {
    let leaf =
        |index| format!("%{index} = \"leaf\"() {{a = {attribute}, n = {index}}} : () -> i1\n");
    let group = |size| {
        format!(
            "\"group\"() ({{ {} }}, {{}}) : () -> ()\n",
            (0..size).map(leaf).collect::<String>()
        )
    };
    (0..140).map(group).collect()
}

#[test]
fn threads_write_the_same_text_as_one() {
    for attribute in ["affine_map<(d) -> (d)>", "distinct[7]<>"] {
        let [alone, together] = [false, true].map(|threading| {
            let ctx = context();
            ctx.set_threading(threading);
            let ir = &mut Ir::new(&ctx);
            let options = PrintOptions { debug_info: true, ..PrintOptions::default() };
            ir.parse(&large(attribute)).unwrap().display(ir).with(options).to_string()
        });
        assert!(alone == together && alone.lines().count() > 19_000);
    }
}

#[test]
fn a_sink_that_fails_stops_all_threads() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&large("1")).unwrap();
    let error = module.display(ir).write_to(&mut &mut [0; 100_000][..]).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn threads_keep_the_order_of_ops_of_any_size_for_a_slow_sink() {
    struct Slow(Vec<u8>);

    impl std::io::Write for Slow {
        fn write(&mut self, text: &[u8]) -> std::io::Result<usize> {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.0.write(text)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let op = |index: usize| {
        let padding = "x".repeat(if index % 2500 == 1200 { 3 << 20 } else { index % 7 });
        format!("  %{index} = \"op\"() {{a = \"{padding}\"}} : () -> tensor<{}xi1>\n", index % 3000)
    };
    let text = format!("module {{\n{}}}\n", (0..9000).map(op).collect::<String>());
    let ctx = context();
    let (ir, mut sink) = (&mut Ir::new(&ctx), Slow(Vec::new()));
    ir.parse(&text).unwrap().display(ir).write_to(&mut sink).unwrap();
    assert!(sink.0 == text.as_bytes());
}

#[test]
fn threads_report_the_first_fault() {
    let module = |index| {
        let fault = if [50, 90].contains(&index) { "attributes {plain}" } else { "" };
        format!("module {fault} {{ {} }}\n", "\"op\"() : () -> () ".repeat(100))
    };
    let error = reprint(&(0..100).map(module).collect::<String>()).unwrap_err();
    assert_eq!(error.position().unwrap().line, 51);
}

/// One region of many blocks, with `extra(index)` on a line of each.
fn chain_of_blocks(extra: impl Fn(usize) -> &'static str) -> String {
    let block = |index: usize| {
        let (next, extra) = (index + 1, extra(index));
        format!(
            "^b{index}(%a{index}: i8):\n\
             %v{index} = \"add\"(%a{index}, %a{}) : (i8, i8) -> i8\n\
             {extra}\n\
             \"br\"(%v{index})[^b{next}, ^b{}] : (i8) -> ()\n",
            index / 2,
            index / 3 + 1,
        )
    };
    format!(
        "\"f\"() ({{\n{}^b5000:\n\"end\"() : () -> ()\n}}) : () -> ()",
        (0..5000).map(block).collect::<String>()
    )
}

#[test]
fn threads_read_one_large_region_as_one_thread_does() {
    let text = chain_of_blocks(|_| "");
    let [alone, together] = [false, true].map(|threading| {
        let ctx = context();
        ctx.set_threading(threading);
        let ir = &mut Ir::new(&ctx);
        let options = PrintOptions { debug_info: true, ..PrintOptions::default() };
        ir.parse(&text).unwrap().display(ir).with(options).to_string()
    });
    assert!(alone == together && alone.lines().count() > 15_000);
}

#[test]
fn threads_report_the_first_fault_of_one_large_region() {
    let syntax = ("\"op\"() : ?", "expected non-function type");
    let name = ("%v1 = \"op\"() : () -> i8", "redefinition");
    let dominance = ("\"op\"(%v4999) : (i8) -> ()", "does not dominate");
    let rule = ("module attributes {plain} {}", "plain");
    for (first, second) in [
        (syntax, name),
        (name, syntax),
        (dominance, rule),
        (rule, dominance),
        (dominance, ("", "")),
    ] {
        let extra = |index| match index {
            3000 => first.0,
            3500 => second.0,
            _ => "",
        };
        let error = reprint(&chain_of_blocks(extra)).unwrap_err();
        assert!(error.message().contains(first.1), "{error}");
        assert_eq!(error.position().unwrap().line, 4 * 3000 + 4);
    }
}

dialect!(Trusting("trusting") { ops: [BodyOp] });

/// Relies on the uses inside it having been checked.
#[op(verify, traits(NoTerminator))]
struct BodyOp<'c> {
    body: Region,
}

impl<'c> VerifyOp<'c> for BodyOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let ops = self.body(ir).ops(ir);
        for (op, value) in ops.flat_map(|op| op.operands(ir).map(move |value| (op, value))) {
            assert!(value.defining_op(ir).is_some_and(|definer| definer.is_before(ir, op)));
        }
        bail!("has been checked")
    }
}

#[test]
fn threads_check_the_uses_in_a_region_before_its_op_does() {
    let filler = "\"op\"() ({ \"op\"() : () -> () }) : () -> ()\n".repeat(5000);
    for (last, message) in
        [("%a = \"op\"(%a) : (i1) -> i1", "does not dominate"), ("", "has been checked")]
    {
        let ctx = context();
        ctx.load::<Trusting>();
        let text = format!("\"trusting.body\"() ({{ {filler} {last} }}) : () -> ()");
        let error = Ir::new(&ctx).parse(&text).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

dialect!(Stateless("stateless") { attrs: [SpyAttr], syntax: pure });
dialect!(Stateful("stateful") { attrs: [PlainSpyAttr] });

#[attr_def(syntax)]
struct SpyAttr<'c>;

#[attr_def(syntax)]
struct PlainSpyAttr<'c>;

/// The threads that have parsed a spy.
#[derive(Default)]
struct Readers(Mutex<HashSet<ThreadId>>, Condvar);

/// The first spy gives another thread this long to come.
fn spy(ctx: &Context, patience: Duration) {
    let Readers(readers, changed) = ctx.state();
    let mut readers = readers.lock().unwrap();
    if readers.insert(thread::current().id()) {
        changed.notify_all();
        drop(changed.wait_timeout_while(readers, patience, |readers| readers.len() < 2));
    }
}

impl<'c> Syntax<'c> for SpyAttr<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        let ctx = parser.context();
        spy(ctx, Duration::from_millis(if has_workers(ctx) { 60_000 } else { 100 }));
        Ok(Self::get(ctx))
    }

    fn print(self, _: &mut Printer<'_, 'c>) {}
}

impl<'c> Syntax<'c> for PlainSpyAttr<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        spy(parser.context(), Duration::from_millis(100));
        Ok(Self::get(parser.context()))
    }

    fn print(self, _: &mut Printer<'_, 'c>) {}
}

fn has_workers(ctx: &Context) -> bool {
    ctx.thread_count() > 1
}

#[test]
fn only_pure_syntax_is_parsed_on_other_threads() {
    for (attr, threads) in [("stateless.spy", 2), ("stateless.spy", 1), ("stateful.plain_spy", 2)] {
        let ctx = context();
        ctx.set_thread_count(threads);
        ctx.load::<Stateless>();
        ctx.load::<Stateful>();
        Ir::new(&ctx)
            .parse(&format!("\"op\"() {{a = #{attr}}} : () -> ()\n").repeat(8000))
            .unwrap();
        let readers = ctx.state::<Readers>().0.lock().unwrap().len();
        assert_eq!(readers > 1, has_workers(&ctx) && attr == "stateless.spy", "{attr}");
    }
}
