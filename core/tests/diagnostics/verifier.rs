use super::{context, messages, seeded};
use dialekt::diagnostic::{Diagnostic, capture};
use dialekt::prelude::*;
use proptest::prelude::*;

dialect!(Checked("v") { ops: [AllocOp, ViewOp, SayOp, UseOp, GraphOp] });

#[op]
struct AllocOp<'c> {
    size: i64,
    result: Output<I32>,
}

/// Its verifier reads the ops that its operand comes from.
#[op(format = "$source attr-dict", verify)]
struct ViewOp<'c> {
    source: Operand<I32>,
    result: Output<I32>,
}

impl<'c> VerifyOp<'c> for ViewOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let mut source = self.source(ir);
        if let Some(view) = source.defined_by::<ViewOp<'c>>(ir) {
            source = view.source(ir);
        }
        let alloc = source.defined_by::<AllocOp<'c>>(ir);
        ensure!(alloc.is_none_or(|alloc| alloc.size(ir) > 0), "views nothing");
        Ok(())
    }
}

/// Its verifier reports what it is told to.
#[op(format = "$what attr-dict", verify)]
struct SayOp<'c> {
    what: &'c str,
}

impl<'c> VerifyOp<'c> for SayOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        match self.what(ir) {
            "warning" => ir.emit(self.warning(ir, "warns")),
            "remark" => ir.emit(self.remark(ir, "remarks")),
            "emit" => ir.emit(self.error(ir, "emits")),
            "fail" => bail!("fails"),
            _ => {}
        }
        Ok(())
    }
}

#[op(format = "$symbol attr-dict", interfaces(SymbolUser))]
struct UseOp<'c> {
    symbol: FlatSymbolRefAttr<'c>,
}

impl<'c> SymbolUser<'c> for UseOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, tables: &mut SymbolTables<'c>) -> Result {
        ensure!(tables.lookup(ir, self, self.symbol(ir)).is_some(), "names nothing");
        Ok(())
    }
}

/// Its `verify_regions` must see only sound contents.
#[op(format = "$body attr-dict", verify, traits(GraphRegions, NoTerminator))]
struct GraphOp<'c> {
    body: Region,
}

impl<'c> VerifyOp<'c> for GraphOp<'c> {
    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let says = self.descendants(ir).filter_map(|op| op.dyn_cast::<SayOp<'c>>(ir));
        assert!(says.map(|say| say.what(ir)).all(|what| what != "fail"));
        Ok(())
    }
}

/// What was emitted, and the errors.
fn verify(text: &str, threads: usize) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let ctx = context();
    ctx.load::<Checked>();
    ctx.set_thread_count(threads);
    let (result, emitted) = capture(&ctx, || Ir::new(&ctx).parse(text).map(drop));
    (emitted, result.err().into_iter().flat_map(Error::into_diagnostics).collect())
}

fn lines(diagnostics: &[Diagnostic]) -> Vec<u32> {
    diagnostics.iter().map(|each| each.position().unwrap().line).collect()
}

#[test]
fn each_isolated_op_reports_its_first_fault_and_none_cascades() {
    let text = r#"builtin.module { v.say "fail"
                           v.say "fail" }
        v.graph { builtin.module { v.say "fail" }
                  builtin.module { v.say "warning" v.use @missing } }
        builtin.module { v.graph { builtin.module { v.say "ok" }
                           builtin.module { v.say "fail" }
                           builtin.module { v.say "fail" } } }
        builtin.module { v.say "remark" }"#;
    let (emitted, errors) = verify(text, 1);
    assert_eq!((lines(&emitted), lines(&errors)), (vec![8], vec![1, 6, 7]));
}

#[test]
fn every_bad_symbol_use_is_reported() {
    let (_, errors) = verify("module @a {}\nv.use @b\nv.use @a\nmodule { v.use @a }", 1);
    assert_eq!(lines(&errors), [2, 4]);
}

#[test]
fn a_verifier_that_emits_an_error_goes_on_and_fails() {
    let (emitted, errors) = verify(r#"v.say "emit" v.say "warning" v.say "emit""#, 1);
    assert_eq!(messages(&emitted), ["'v.say' op emits", "'v.say' op warns", "'v.say' op emits"]);
    assert_eq!(messages(&errors), ["'v.say' op emits"; 2]);
}

#[test]
fn printing_repeats_no_warning() {
    let ctx = context();
    ctx.load::<Checked>();
    let ir = &mut Ir::new(&ctx);
    let (module, _) = capture(&ctx, || ir.parse(r#"v.say "warning""#).unwrap());
    let (text, emitted) = capture(&ctx, || module.display(ir).to_string());
    assert!(text.contains("v.say \"warning\"") && emitted.is_empty());
}

#[test]
fn dominance_is_checked_before_an_op_at_any_size() {
    for (blocks, threads) in [(10, 1), (9000, 1), (9000, 4)] {
        let chain: String =
            (0..blocks).map(|i| format!("\"t.br\"()[^b{i}] : () -> ()\n^b{i}:\n")).collect();
        let text = format!(
            r#""t.f"() ({{ {chain} %v = v.view %a %a = "v.alloc"() : () -> i32 "t.end"() : () -> () }}) : () -> ()"#
        );
        let (_, errors) = verify(&text, threads);
        assert_eq!(messages(&errors), ["'v.view' op operand #0 does not dominate this use"]);
    }
}

#[test]
fn a_verifier_can_read_a_definer_that_comes_later_in_the_text() {
    let (view, end) = ("%v = v.view %w", r#""t.end"() : () -> ()"#);
    let jump = |to: &str| format!(r#""t.br"()[^{to}] : () -> ()"#);
    for (size, expected) in [
        ("", Some("'v.alloc' op requires attribute 'size'")),
        ("<{size = 0}>", Some("'v.view' op views nothing")),
        ("<{size = 1}>", None),
    ] {
        let later = format!(r#"%a = "v.alloc"() {size} : () -> i32 %w = v.view %a"#);
        let function = |body: String| format!(r#""t.f"() ({{ {body} }}) : () -> ()"#);
        for text in [
            format!("v.graph {{ {view} {later} }}"),
            format!("v.graph {{ v.graph {{ {view} }} {later} }}"),
            function(format!("{} ^use: {view} {end} ^def: {later} {}", jump("def"), jump("use"))),
            function(format!("{end} ^unreachable: {view} {later} {end}")),
        ] {
            assert_eq!(messages(&verify(&text, 1).1), Vec::from_iter(expected), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn reports_are_the_same_at_any_number_of_threads(
        modules in proptest::collection::vec([0..12usize, 0..12usize], 90),
    ) {
        let word = |choice: usize| ["warning", "remark", "emit", "fail"].get(choice).unwrap_or(&"ok");
        let (filler, mut text) = ("v.say \"ok\" ".repeat(100), String::new());
        let (mut emitted, mut failed) = (Vec::new(), Vec::new());
        for (first_line, choices) in (1..).step_by(2).zip(modules) {
            let [first, second] = choices.map(word);
            text += &format!("module {{ v.say {first:?} {filler}\nv.say {second:?} }}\n");
            for (line, &word) in (first_line..).zip([first, second]) {
                match word {
                    "ok" => {}
                    "fail" => {
                        failed.push(line);
                        break;
                    }
                    _ => emitted.push(line),
                }
            }
        }
        let alone = verify(&text, 1);
        prop_assert_eq!(lines(&alone.0), emitted);
        prop_assert!(lines(&alone.1).ends_with(&failed));
        prop_assert_eq!(verify(&text, 4), alone);
    }
}
