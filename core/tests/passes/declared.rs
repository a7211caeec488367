//! `#[pass]`.

use super::dialect::*;
use super::*;
use dialekt::pass::{
    BoundPass, Limit, PassContext, PassManager, PassOption, PreparePass, RunPass, Statistics,
};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone, Copy, Debug, Default, PartialEq, PassOption)]
enum Side {
    #[default]
    FarLeft,
    #[option(name = "r")]
    Right,
}

/// Stamp each
/// function.
///
/// This is not in the help.
#[pass(on = FuncOp, statistics(num_stamped = "Functions stamped", never = "Nothing"))]
struct StampPass {
    /// How hard.
    #[option(default = 3)]
    force: u8,
    #[option(default = "plain")]
    text: String,
    side: Side,
    #[option(name = "tag")]
    tags: Vec<String>,
    weights: Vec<f64>,
    limit: Option<Limit>,
    is_loud: bool,
}

impl<'c> RunPass<'c, FuncOp<'c>> for StampPass {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, function: FuncOp<'c>) -> Result {
        let Self { force, text, side, tags, weights, limit, is_loud } = self;
        cx.log(&format!("{force} {text} {side:?} {tags:?} {weights:?} {limit:?} {is_loud};"));
        cx.set_attr(function, "t.stamped", true);
        cx.count(Self::NUM_STAMPED, 1);
        Ok(())
    }
}

#[op(format = "attr-dict")]
struct LateOp<'c> {}

dialect! { Late("late") { ops: [LateOp] } }

#[pass(name = "neg-to-abs", on = AnyFunctionLike, prepare, depends_on(Late))]
struct Rewrite {
    #[option(positional)]
    file: PathBuf,
    then: PassManager,
    #[option(skip)]
    preparations: Arc<AtomicUsize>,
}

impl<'c> PreparePass<'c, AnyFunctionLike<'c>> for Rewrite {
    fn prepare(&self, ctx: &'c Context) -> Result<BoundPass<'_, 'c, AnyFunctionLike<'c>>> {
        self.preparations.fetch_add(1, Ordering::Relaxed);
        let (mut patterns, then) = (Patterns::new(), self.then.prepare(ctx)?);
        patterns.add(|op: NegOp, rewriter| {
            let input = op.input(rewriter);
            rewriter.replace_with(op, |builder| AbsOp::build(builder, input));
            Some(())
        });
        Ok(BoundPass::new(move |cx, function| {
            Greedy::new(&patterns).run(cx, function)?;
            cx.run_pipeline(&then, function)
        }))
    }
}

const TWO: &str = "t.func @a(%x: i32) { %0 = t.neg %x  t.use %0  t.return }
    module { t.func @b() { t.return } }";

fn registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    registry.add(StampPass::default()).add(Rewrite::default());
    registry
}

fn log_of(pipeline: &PassManager) -> String {
    let mut log = String::new();
    edited(TWO, |ir, module| pipeline.run_with_log(ir, module, &mut |text| log += text)).1.unwrap();
    log
}

#[test]
fn fields_are_options_whose_text_reads_back() {
    let given = r#"force=9 text='a "b"' side=r tag={"x,y", z} weights=1.5,2 limit=-1 is-loud"#;
    let read = format!(r#"9 a "b" Right ["x,y", "z"] [1.5, 2.0] Some({:?}) true;"#, Limit::NONE);
    for (options, values) in [("", "3 plain FarLeft [] [] None false;"), (given, &read)] {
        let pipeline = registry().pipeline(&format!("any(stamp{{{options}}})")).unwrap();
        let again = registry().pipeline(&format!("{pipeline:#}")).unwrap();
        assert_eq!([log_of(&pipeline), log_of(&again)], [values.repeat(2), values.repeat(2)]);
    }
}

#[test]
fn the_options_of_the_built_in_passes_read_back() {
    let text =
        "any(inline{op-pipelines=t.func(cse,canonicalize{disable-patterns=a,b top-down=0})})";
    let dumped = format!("{:#}", registry().pipeline(text).unwrap());
    assert!(dumped.contains("top-down=false") && dumped.contains("max-growth=50000"), "{dumped}");
    assert_eq!(format!("{:#}", registry().pipeline(&dumped).unwrap()), dumped);
}

#[test]
fn doc_comments_are_the_help() {
    let pass = StampPass::default();
    assert_eq!((pass.name(), pass.description()), ("stamp", "Stamp each function"));
    let options = pass.options();
    assert_eq!((options[0].name, options[0].description), ("force", "How hard."));
    assert_eq!((&*options[2].hint, options[2].value.as_deref()), ("far-left|r", Some("far-left")));
}

#[test]
fn a_bad_value_gets_a_located_error() {
    for (passes, message) in [
        ("stamp{force=256}", "1:17: error: `force` cannot be `256`"),
        ("stamp{side=left}", "1:16: error: `side` must be one of far-left, r"),
        ("stamp{weights=1,x}", "1:21: error: `weights` cannot be `x`"),
        (
            "stamp{tags=x}",
            "1:11: error: `stamp` has no option `tags`; its options are force, text,",
        ),
        ("canonicalize{max-iterations=0}", "1:18: error: `max-iterations` must be at least 1"),
        ("inline{op-pipelines=cse}", "1:12: error: each of `op-pipelines` must name its op"),
    ] {
        fails_with(registry().pipeline(&format!("any({passes})")), message);
    }
}

#[test]
fn a_positional_option_takes_any_text() {
    for (text, file) in [("my rules,v=2.mlir", "\"my rules,v=2.mlir\""), ("file=x then=cse", "x")] {
        let pass = registry().pass("neg-to-abs", text).unwrap();
        assert_eq!(pass.options()[0].value.as_deref(), Some(file));
    }
}

#[test]
fn a_pass_runs_only_on_its_kind_of_op() {
    let pipeline = registry().pipeline("any(t.func(t.box(stamp)))").unwrap();
    let input = function("%0 = t.box %a { %c = t.const 1 : i32  t.yield %c }");
    let (_, result) = edited(&input, |ir, module| pipeline.run(ir, module));
    fails_with(result, "which the pass `stamp` runs on");
}

#[test]
fn patterns_are_prepared_once_and_inner_pipelines_count_too() {
    let (statistics, then) =
        (Arc::new(Statistics::default()), PassManager::new().pass(StampPass::default()));
    let pass = Rewrite { then, ..Rewrite::default() };
    let preparations = pass.preparations.clone();
    let pipeline = PassManager::new().pass(pass).statistics(statistics.clone());
    let (text, result) = edited(TWO, |ir, module| {
        pipeline.run_with_log(ir, module, &mut |_| {})?;
        ensure!(ir.context().dialect("late").is_some(), "the dialect is not loaded");
        Ok(())
    });
    result.unwrap();
    assert!(text.contains("t.abs") && text.matches("t.stamped").count() == 2, "{text}");
    assert_eq!(
        (preparations.load(Ordering::Relaxed), statistics.total("stamp", "num-stamped")),
        (1, 2)
    );
    let report = "neg-to-abs\n  stamp\n    (S) 0 never - Nothing\n    (S) 2 num-stamped - Functions stamped\n";
    assert_eq!(statistics.to_string(), report);
}
