//! PDL patterns, run from the library.
#![cfg(all(feature = "pdl", feature = "func", feature = "memref"))]

use dialekt::diagnostic::capture;
use dialekt::prelude::*;
use dialekt_dialects::pdl::{self, Handle, Natives};

fn natives() -> Natives {
    Natives::new()
        .constraint("used_once", |ir, arguments| arguments[0].values().all(|it| it.has_one_use(ir)))
        .constraint_with_results("halved", |_, arguments| {
            let number = arguments[0].attribute()?.dyn_cast::<IntegerAttr>()?;
            let half = number.as_i64().filter(|number| number % 2 == 0)? / 2;
            Some(vec![Handle::Attribute(IntegerAttr::get(number.ty(), half).into())])
        })
        .rewrite("reversed", |_, arguments| {
            Ok(vec![Handle::Range(arguments[0].elements().iter().rev().cloned().collect())])
        })
        .rewrite("erase", |rewriter, arguments| {
            rewriter.try_erase(arguments[0].op().unwrap()).map(|()| Vec::new())
        })
        .rewrite("fail", |_, _| bail!("not today"))
}

/// Applies the patterns to a function of `%a`, `%b` and `%m`. Returns its ops, and the errors, each
/// after its line in `patterns`. The IR must stay valid.
fn apply(patterns: &str, body: &str) -> (String, Vec<String>) {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    ctx.allow_unregistered_dialects(true);
    let ir = &mut Ir::new(&ctx);
    let text = format!("func.func @f(%a: i32, %b: i32, %m: index) {{\n{body}\nreturn }}");
    let module = ir.parse(&text).unwrap();
    let errors = match pdl::load(&ctx, patterns, &natives()) {
        Ok(patterns) => {
            let driver = Greedy { fold: false, ..Greedy::new(&patterns) };
            capture(&ctx, || driver.run(ir, module).unwrap()).1
        }
        Err(error) => error.into_diagnostics().collect(),
    };
    ir.verify(module).unwrap();
    let printed = module.display(ir).to_string();
    let ops = printed.lines().filter_map(|line| line.strip_prefix("    ")).map(str::trim);
    let errors = errors.iter().map(|it| format!("{}: {}", it.position().unwrap().line, it.message));
    (ops.filter(|&op| op != "return").collect::<Vec<_>>().join("\n"), errors.collect())
}

/// A pattern in whose body `$v`, `$vs`, `$t`, `$ts` and `$a` are short for the types of handles.
fn pattern(body: &str) -> String {
    let body = body.replace("$vs", "!pdl.range<value>").replace("$ts", "!pdl.range<type>");
    let body = body.replace("$v", "!pdl.value").replace("$t", "!pdl.type");
    format!("pdl.pattern : benefit(1) {{ {} }}", body.replace("$a", "!pdl.attribute"))
}

#[track_caller]
fn assert_rewrites(body: &str, before: &str, after: &str) {
    let after: Vec<&str> = after.lines().map(str::trim).collect();
    assert_eq!(apply(&pattern(body), before), (after.join("\n"), Vec::new()));
}

/// There must be one error, on this line and with these words, and the IR must be as it was.
#[track_caller]
fn assert_refused(body: &str, before: &str, line: u32, words: &str) {
    let (after, errors) = apply(&pattern(body), before);
    let is_expected =
        |error: &String| error.starts_with(&format!("{line}: ")) && error.contains(words);
    assert!(errors.len() == 1 && is_expected(&errors[0]), "{errors:?}");
    assert_eq!(after, apply("", before).0);
}

#[test]
fn a_repeated_handle_is_the_same_thing_each_time() {
    assert_rewrites(
        r#"%x = operand  %op = operation "t.pair"(%x, %x : $v, $v)  rewrite %op { erase %op }"#,
        r#""t.pair"(%a, %a) : (i32, i32) -> ()  "t.pair"(%a, %b) : (i32, i32) -> ()"#,
        r#""t.pair"(%arg0, %arg1) : (i32, i32) -> ()"#,
    );
}

#[test]
fn types_and_attributes_constrain_a_match() {
    assert_rewrites(
        r#"%t = type  %x = operand : %t  %k = attribute : %t  %yes = attribute = "yes"
           %op = operation (%x : $v) {"k" = %k, "go" = %yes}  rewrite { erase %op }"#,
        r#""t.one"(%a) {k = 1 : i32, go = "yes", more} : (i32) -> ()
           "t.two"(%a) {k = 1 : i8, go = "yes"} : (i32) -> ()
           "t.three"(%a) {k = 1 : i32, go = "no"} : (i32) -> ()"#,
        r#""t.two"(%arg0) {go = "yes", k = 1 : i8} : (i32) -> ()
           "t.three"(%arg0) {go = "no", k = 1 : i32} : (i32) -> ()"#,
    );
}

#[test]
fn ranges_take_the_rest_or_a_field() {
    let swap = r#"%x = operand  %ts = types : [i32, i32]  %xs = operands : %ts
        %op = operation "t.old"(%xs, %x : $vs, $v)
        rewrite %op { %all = range %x, %xs : $v, $vs  operation "t.new"(%all : $vs)  erase %op }"#;
    assert_rewrites(
        swap,
        r#""t.old"(%a, %b, %m) : (i32, i32, index) -> ()  "t.old"(%a, %m) : (i32, index) -> ()"#,
        r#""t.new"(%arg2, %arg0, %arg1) : (index, i32, i32) -> ()
           "t.old"(%arg0, %arg2) : (i32, index) -> ()"#,
    );
    assert_rewrites(
        r#"%sizes = operands  %symbols = operands  %t = type
           %op = operation "memref.alloc"(%sizes, %symbols : $vs, $vs) -> (%t : $t)
           rewrite %op { %new = operation "memref.alloca"(%sizes, %symbols : $vs, $vs)  replace %op with %new }"#,
        r#"%0 = memref.alloc(%m) : memref<?xi8>  "t.use"(%0) : (memref<?xi8>) -> ()"#,
        r#"%alloca = memref.alloca(%arg2) : memref<?xi8>
           "t.use"(%alloca) : (memref<?xi8>) -> ()"#,
    );
}

#[test]
fn results_are_taken_by_position_by_field_or_all() {
    let source =
        r#"%0:3 = "t.make"() {resultSegmentSizes = array<i32: 1, 2>} : () -> (i1, i8, i8)"#;
    let uses = [
        r#""t.use"(%0#1) : (i8) -> ()"#,
        r#""t.use"(%0#1, %0#2) : (i8, i8) -> ()"#,
        r#""t.use"(%0#0, %0#1, %0#2) : (i1, i8, i8) -> ()"#,
    ];
    let takes = [
        ("result 1 of %make", "$v"),
        ("results 1 of %make -> $vs", "$vs"),
        ("results of %make", "$vs"),
    ];
    for (taken, (how, ty)) in takes.into_iter().enumerate() {
        let mut left = uses.to_vec();
        left.remove(taken);
        assert_rewrites(
            &format!(
                r#"%ts = types  %make = operation "t.make" -> (%ts : $ts)  %r = {how}
                %op = operation "t.use"(%r : {ty})  rewrite %op {{ erase %op }}"#
            ),
            &format!("{source}\n{}", uses.join("\n")),
            &format!("{source}\n{}", left.join("\n")),
        );
    }
}

#[test]
fn users_are_searched_until_all_of_the_pattern_fits() {
    assert_rewrites(
        r#"%x = operand  %k = attribute  %t = type
           %first = operation "t.sin"(%x : $v) {"k" = %k} -> (%t : $t)
           %second = operation "t.cos"(%x : $v) {"k" = %k} -> (%t : $t)
           rewrite {
             %both = operation "t.sincos"(%x : $v) -> (%t, %t : $t, $t)
             %sin = result 0 of %both  %cos = result 1 of %both
             replace %first with (%sin : $v)  replace %second with (%cos : $v)
           }"#,
        r#"%0 = "t.sin"(%a) {k = 1} : (i32) -> i32
           %1 = "t.sin"(%a) {k = 2} : (i32) -> i32
           %2 = "t.sin"(%a) {k = 3} : (i32) -> i32
           "t.use"(%1) : (i32) -> ()
           %3 = "t.cos"(%a) {k = 2} : (i32) -> i32
           "t.use"(%3) : (i32) -> ()"#,
        r#"%0 = "t.sin"(%arg0) {k = 1 : i64} : (i32) -> i32
           %1:2 = "t.sincos"(%arg0) : (i32) -> (i32, i32)
           %2 = "t.sin"(%arg0) {k = 3 : i64} : (i32) -> i32
           "t.use"(%1#0) : (i32) -> ()
           "t.use"(%1#1) : (i32) -> ()"#,
    );
}

#[test]
fn native_functions_decide_compute_and_edit() {
    assert_rewrites(
        r#"%k = attribute  %xs = operands  %op = operation "t.count"(%xs : $vs) {"k" = %k}
           %half = apply_native_constraint "halved"(%k : $a) : $a
           rewrite %op {
             %ys = apply_native_rewrite "reversed"(%xs : $vs) : $vs
             operation "t.count"(%ys : $vs) {"k" = %half}
             erase %op
           }"#,
        r#""t.count"(%a, %b) {k = 24} : (i32, i32) -> ()"#,
        r#""t.count"(%arg1, %arg0) {k = 3 : i64} : (i32, i32) -> ()"#,
    );
    assert_rewrites(
        r#"%x = operand  %op = operation "t.use"(%x : $v)
           apply_native_constraint "used_once"(%x : $v) {isNegated = true}
           rewrite %op with "erase""#,
        r#""t.use"(%a) : (i32) -> ()  "t.use"(%b) : (i32) -> ()  "t.use"(%a) : (i32) -> ()"#,
        r#""t.use"(%arg1) : (i32) -> ()
           "t.use"(%arg0) : (i32) -> ()"#,
    );
}

#[test]
fn the_higher_benefit_wins() {
    let rename = |benefit: u32, name: &str| {
        format!(
            r#"pdl.pattern : benefit({benefit}) {{
            %op = operation "t.old"  rewrite %op {{ operation "{name}"  erase %op }} }}"#
        )
    };
    let patterns = [rename(1, "t.low"), rename(9, "t.high"), rename(9, "t.late")].concat();
    assert_eq!(apply(&patterns, r#""t.old"() : () -> ()"#).0, r#""t.high"() : () -> ()"#);
}

#[test]
fn a_terminator_can_be_replaced_by_another() {
    assert_rewrites(
        r#"%op = operation "func.return"  rewrite %op { operation "ub.unreachable"  erase %op }"#,
        "",
        "ub.unreachable",
    );
}

#[test]
fn a_pattern_that_cannot_run_is_refused_when_it_is_loaded() {
    let cases = [
        (
            r#"apply_native_constraint "odd"(%op : !pdl.operation)  rewrite %op {erase %op}"#,
            r#"it has "halved", "used_once""#,
        ),
        (r#"rewrite %op with "used_once""#, "which the program lacks"),
        (r#"rewrite %op { operation "arith.nope" }"#, "no such op"),
        (r#"rewrite %op { operation "" }"#, "is empty"),
        (r#"%t = type  rewrite %op { operation "t.new" -> (%t : $t) }"#, "gives no value"),
        (
            r#"%x = operand  apply_native_constraint "used_once"(%x : $v)  rewrite %op {erase %op}"#,
            "gives no value",
        ),
        (
            r#"%o = operation  apply_native_constraint "used_once"(%o : !pdl.operation)  rewrite %op {erase %op}"#,
            "shares no value",
        ),
        (
            r#"%k = apply_native_constraint "halved"(%op : !pdl.operation) : $a {isNegated = true}  rewrite %op {erase %op}"#,
            "is negated",
        ),
    ];
    for (rest, words) in cases {
        assert_refused(&format!("%op = operation \"t.old\"\n{rest}"), "", 2, words);
    }
}

#[test]
fn a_rewrite_that_would_break_the_ir_is_undone() {
    let matcher = r#"%x = operand  %t = type  %op = operation "t.old"(%x : $v) -> (%t : $t)"#;
    let input = r#"%0 = "t.old"(%a) : (i32) -> i32  %1 = arith.addi %0, %b : i32  "t.use"(%1) : (i32) -> ()"#;
    let cases = [
        ("erase %op", "is still used"),
        ("replace %op with %op", "is still used"),
        ("replace %op with (%x, %x : $v, $v)", "by 2 values"),
        ("%r = result 1 of %op", "does not have"),
        (r#"operation "arith.addi"(%x : $v)"#, "an invalid 'arith.addi'"),
        (r#"operation "arith.addf"(%x, %x : $v, $v) -> (%t : $t)"#, "an invalid 'arith.addf'"),
        (r#"operation "memref.extract_strided_metadata""#, "an invalid 'memref."),
        (
            r#"%f = type : f32  %new = operation "t.new" -> (%f : $t)  replace %op with %new"#,
            "by one of type `f32`",
        ),
        (
            r#"%r = result 0 of %op  %new = operation "t.new"(%r : $v)  replace %op with %new"#,
            "is not defined at a use",
        ),
        (r#"apply_native_rewrite "fail"(%x : $v)"#, "not today"),
        (r#"%y = apply_native_rewrite "reversed"(%x : $v) : $v"#, "is not a `!pdl.value`"),
    ];
    for (action, words) in cases {
        let body = format!("{matcher}  rewrite %op {{ operation \"t.first\"\n{action} }}");
        assert_refused(&body, input, 2, words);
    }
    let end = r#"%op = operation "func.return"  rewrite %op { erase %op }"#;
    assert_refused(end, "", 1, "no other terminator");
    let second = r#"%op = operation "t.old"  rewrite %op { operation "func.return"  erase %op }"#;
    assert_refused(second, r#""t.old"() : () -> ()"#, 1, "after another terminator");
}

#[test]
fn what_a_native_function_has_erased_is_not_touched() {
    let stale = r#"%op = operation "t.old"
        rewrite %op { apply_native_rewrite "erase"(%op : !pdl.operation)  erase %op }"#;
    let (ops, errors) = apply(&pattern(stale), r#""t.old"() : () -> ()"#);
    assert_eq!(ops, "");
    assert_eq!(errors, ["2: the rewrite uses what a native function has erased"]);
}
