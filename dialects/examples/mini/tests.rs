use super::*;
use std::cell::RefCell;

thread_local!(static PRINTED: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) });

extern "C" fn record(number: i64) {
    PRINTED.with_borrow_mut(|printed| printed.push(number));
}

fn after<T>(
    passes: &str,
    source: &str,
    finish: impl for<'c> FnOnce(&mut Ir<'c>, ModuleOp<'c>) -> T,
) -> T {
    let ctx = Context::new();
    let ir = &mut Ir::new(&ctx);
    let module = check::build_module(ir, "test.mini", source).unwrap();
    ir.verify(module).unwrap();
    let pipeline =
        dialekt::pass::PassRegistry::new().pipeline(&*format!("builtin.module({passes})")).unwrap();
    pipeline.run(ir, module).unwrap();
    finish(ir, module)
}

const PASSES: [&str; 10] = [
    "",
    "O",
    "mem2reg",
    "inline,sroa,mem2reg",
    "mem2reg,sccp",
    "mem2reg,int-range-optimizations",
    "mem2reg,loop-invariant-code-motion",
    "mem2reg,control-flow-sink",
    "mem2reg,remove-dead-values",
    "strip-debuginfo,canonicalize,cse",
];

#[track_caller]
fn assert_prints(source: &str, expected: &[i64]) {
    for passes in PASSES {
        after(passes, source, |ir, module| run(ir, module, record)).unwrap();
        assert_eq!(PRINTED.take(), expected, "after `{passes}`");
    }
}

fn text_after(passes: &str, source: &str) -> String {
    after(passes, source, |ir, module| module.display(ir).to_string())
}

#[test]
fn the_sample_finds_its_primes() {
    let source = include_str!("primes.mini");
    assert_prints(source, &[1229, 9973, 36]);
    assert_prints(&format!("\u{feff}{}", source.replace('\n', "\r\n")), &[1229, 9973, 36]);
}

#[test]
fn operators_wrap_truncate_and_stop_early() {
    let source = "
        fn loud(n: int) -> bool { print(n); return n != 0; }
        fn factorial(n: int) -> int {
            var result = 1;
            if n >= 2 { result = n * factorial(n - 1); }
            return result;
        }
        fn main() {
            print(10 - 3 - 2 * -4); print(-7 / 2); print(-7 % 2); print(factorial(20));
            print(9223372036854775807 + 1);
            if loud(0) && loud(1) || loud(2) || loud(3) { print(4); } else { print(5); }
        }";
    assert_prints(source, &[15, -3, -1, 2_432_902_008_176_640_000, i64::MIN, 0, 2, 4]);
}

#[test]
fn a_variable_starts_from_zero_each_time() {
    let source = "
        struct Row { is_set: bool, cells: [int; 3] }
        fn main() {
            for i in 0..3 {
                var rows: [Row; 2];
                var total: int;
                rows[1].cells[i] = i + 1;
                rows[0].is_set = true;
                for j in 0..3 { total = total + rows[1].cells[j]; }
                if rows[0].is_set && !rows[1].is_set { print(total); }
            }
        }";
    assert_prints(source, &[1, 2, 3]);
}

#[test]
fn each_pass_works_on_the_ops_of_mini() {
    let position = |text: &str, op: &str| text.find(op).unwrap_or_else(|| panic!("{op}: {text}"));
    let sample = text_after("O", include_str!("primes.mini"));
    assert_eq!((sample.matches("mini.var").count(), sample.matches("func.func").count()), (1, 1));

    let source = "fn main() { var x = 3; while x != 3 { x = x + 1; } print(x); }";
    let printed = after("mem2reg,sccp", source, |ir, module| {
        let print = module.descendants(ir).find_map(|op| op.dyn_cast::<dialect::PrintOp>(ir))?;
        print.number(ir).constant::<IntegerAttr>(ir)?.as_i64()
    });
    assert_eq!(printed, Some(3));

    let source = "fn main() { var a: [int; 8]; for i in 0..8 { print(a[i]); } }";
    assert!(text_after("canonicalize", source).contains("mini.require"));
    assert!(!text_after("int-range-optimizations,canonicalize", source).contains("mini.require"));

    let source = "fn f(n: int) { for i in 0..n { print(n * n); print(9 / n); } } fn main() {}";
    let hoisted = text_after("mem2reg,loop-invariant-code-motion", source);
    assert!(position(&hoisted, "mini.mul") < position(&hoisted, "scf.for"));
    assert!(position(&hoisted, "mini.div") > position(&hoisted, "mini.require"));

    let source = "fn f(n: int) { var square = n * n; if n < 5 { print(square); } } fn main() {}";
    let sunk = text_after("mem2reg,control-flow-sink", source);
    assert!(position(&sunk, "mini.mul") > position(&sunk, "scf.if"));

    let source = "fn main() { var x = 1; for i in 0..9 { x = x * i; print(i); } }";
    assert!(!text_after("mem2reg,remove-dead-values", source).contains("mini.mul"));
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let report = |source: &str| {
        let ctx = Context::new();
        let error = check::build_module(&mut Ir::new(&ctx), "a.mini", source).unwrap_err();
        error.render("a.mini", source)
    };
    assert_eq!(
        report("fn main() {\n  print(1 + true);\n}"),
        "a.mini:2:13: error: expected `int`, found `bool`\n  print(1 + true);\n            ^~~~\n"
    );
    let deep = format!("fn main() {{ print({}1); }}", "(".repeat(100_000));
    for (source, message) in [
        ("fn main() { x = 1; }", "1:13: error: there is no variable named `x`"),
        ("fn main() { for i in 0..2 { i = 1; } }", "1:29: error: only an `int` or `bool`"),
        ("struct P { x: int } fn main() { var p: P; p.y = 1; }", "`P` has no field `y`"),
        ("fn f(a: [int; 2]) {} fn main() { var a: [int; 3]; f(a); }", "found `[int; 3]`"),
        ("fn main() { var a: [[int; 65536]; 99999999999]; }", "1 to 65536 values"),
        ("fn main() { print(99999999999999999999); }", "1:19: error: number too large"),
        ("fn f() -> int {} fn main() { f(1); }", "must end with `return`"),
        ("fn f() -> int {} fn main() { f(1); }", "the number of arguments is 1"),
        ("fn main() { print(1) }", "1:22: error: expected \";\""),
        ("", "there is no `fn main()`"),
        (&deep, "less nesting"),
    ] {
        assert!(report(source).contains(message), "{}", report(source));
    }
}
