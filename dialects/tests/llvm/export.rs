//! `llvm_ir::export` on input that is too large or too varied for a file test.

use super::context;
use dialekt::prelude::*;
use dialekt_dialects::llvm::*;
use dialekt_dialects::llvm_ir::{Options, export};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn export_on(threads: usize, source: &str) -> Result<String> {
    let ctx = context();
    ctx.set_thread_count(threads);
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(source)?;
    export(&ir, module, Options::default().line_tables(true))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// What follows the type in the definition of `@g`, whose initializer ends in `%r`.
fn folded(ty: &str, ops: &str) -> String {
    let source = format!("llvm.mlir.global @g() : {ty} {{\n{ops}\nllvm.return %r : {ty}\n}}");
    let text = export_on(1, &source).unwrap();
    text.lines().next().unwrap().rsplit(' ').next().unwrap().into()
}

#[test]
fn the_text_is_the_same_on_any_number_of_threads() {
    let source = lines(300, |index| {
        format!(
            "llvm.func @f{index}(%p: !llvm.ptr) {{
              %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<\"s{}\", (f32)>
              %1 = llvm.extractvalue %0[0] : !llvm.struct<\"s{0}\", (f32)>
              %2 = llvm.intr.sqrt(%1) : (f32) -> f32
              llvm.return
            }}",
            index % 7
        )
    });
    let text = export_on(1, &source).unwrap();
    assert_eq!(text, export_on(4, &source).unwrap());
    let counts = ["= type", "declare float @llvm.sqrt.f32", "!DISubprogram", "!DICompileUnit"];
    assert_eq!(counts.map(|part| text.matches(part).count()), [7, 1, 300, 1]);
}

#[test]
fn a_module_that_is_not_valid_is_refused() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ModuleOp::new(ir);
    let b = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
    FuncOp::named(b, "f", FuncType::get(I32::build(&ctx), &[])).build_body(b, |b, _| {
        ReturnOp::builder().build(b);
    });
    let error = export(ir, module, Options::default()).unwrap_err();
    assert!(error.message().contains("returns nothing"), "{error}");
}

#[test]
fn debug_info_that_llvm_would_drop_is_refused() {
    let aliases = r#"
        #unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = <"a.c" in "">, isOptimized = false, emissionKind = Full>
        #defined = loc(fused<#llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, subprogramFlags = Definition>>["a.c":1:1])
        #declared = loc(fused<#llvm.di_subprogram<name = "f">>["a.c":1:1])"#;
    for (functions, expected) in [
        (
            "llvm.func @f() { llvm.return } loc(#defined) llvm.func @g() { llvm.return } loc(#defined)",
            "of its own",
        ),
        ("llvm.func @f() { llvm.return } loc(#declared)", "the flag `Definition`"),
        ("llvm.func @f() loc(#defined)", "the flag `Definition`"),
    ] {
        let error = export_on(1, &format!("{aliases}\n{functions}")).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn deep_types_constants_and_locations_need_no_deep_stack() {
    const DEPTH: usize = 5_000;
    let build_and_export = || {
        let ctx = context();
        let ir = &mut Ir::new(&ctx);
        let module = ModuleOp::new(ir);
        let b = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
        let (byte, pointer) = (I8::build(&ctx), DefaultPointer::build(&ctx));
        let nested = (0..DEPTH).fold(pointer, |inner, level| {
            let ty = StructType::identified(&ctx, format!("s{level}"));
            ty.set_body(StructBody { elements: &[inner], is_packed: false }).unwrap();
            ty.into()
        });
        let global = GlobalOp::build(b, StringAttr::get(&ctx, "g"), Linkage::External, nested);
        let initializer = global.initializer(b);
        let block = b.append_block(initializer, &[]);
        let inside = &mut b.at(InsertPoint::End(block));
        let start = AddressOfOp::of(inside, global).result(inside);
        let address =
            (0..DEPTH).fold(start, |base, _| GepOp::element(inside, base, byte, 1).result(inside));
        let zero = ZeroOp::build(inside, nested).result(inside);
        let position = DenseI64ArrayAttr::get(&ctx, &[0; DEPTH]).values();
        let whole = InsertValueOp::build(inside, zero, address, position).result(inside);
        ReturnOp::builder().value(whole).build(inside);

        let b = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
        let arrays = (0..DEPTH).fold(byte, |inner, _| ArrayType::get(1, inner).into());
        let place = Location::file(StringAttr::get(&ctx, "a.c"), 1, 2);
        let function = FuncOp::named(b, "f", FuncType::get(VoidType::get(&ctx), &[arrays]));
        function.build_body(b, |b, _| {
            b.use_location((0..DEPTH).fold(place, |caller, _| Location::call_site(place, caller)));
            ReturnOp::builder().build(b);
        });
        export(ir, module, Options::default().line_tables(true)).unwrap()
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(build_and_export);
    let text = thread.unwrap().join().unwrap();
    assert_eq!(
        ["= type", "getelementptr", "[1 x "].map(|part| text.matches(part).count()),
        [DEPTH; 3]
    );
    assert!(text.contains("ret void, !dbg !DILocation(line: 1, column: 2"));
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_float_reads_back_exactly(value in prop_oneof![any::<f32>(), (-4096..4096).prop_map(|it| it as f32 / 512.0)]) {
        let text = folded("f32", &format!("%r = llvm.mlir.constant({:#010x} : f32) : f32", value.to_bits()));
        let bits = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
            None => text.parse::<f64>().unwrap().to_bits(),
        };
        prop_assert_eq!(bits, f64::from(value).to_bits());
    }

    #[test]
    fn an_initializer_computes_what_the_instruction_would(lhs: i8, rhs in -9..9i8, choice in 0..10usize) {
        let (left, right) = (lhs.cast_unsigned(), rhs.cast_unsigned());
        let (opcode, expected) = [
            ("add", Some(lhs.wrapping_add(rhs))),
            ("sub", Some(lhs.wrapping_sub(rhs))),
            ("mul", Some(lhs.wrapping_mul(rhs))),
            ("sdiv", lhs.checked_div(rhs)),
            ("srem", lhs.checked_rem(rhs)),
            ("udiv", left.checked_div(right).map(u8::cast_signed)),
            ("urem", left.checked_rem(right).map(u8::cast_signed)),
            ("shl", lhs.checked_shl(right.into())),
            ("ashr", lhs.checked_shr(right.into())),
            ("lshr", left.checked_shr(right.into()).map(u8::cast_signed)),
        ][choice];
        let constants = format!("%a = llvm.mlir.constant({lhs} : i8) : i8\n%b = llvm.mlir.constant({rhs} : i8) : i8");
        let text = folded("i8", &format!("{constants}\n%r = llvm.{opcode} %a, %b : i8"));
        prop_assert_eq!(text, expected.map_or("poison".into(), |it| it.to_string()));

        let (predicate, holds) = [
            ("eq", lhs == rhs), ("ne", lhs != rhs),
            ("slt", lhs < rhs), ("sle", lhs <= rhs), ("sgt", lhs > rhs), ("sge", lhs >= rhs),
            ("ult", left < right), ("ule", left <= right), ("ugt", left > right), ("uge", left >= right),
        ][choice];
        let text = folded("i1", &format!("{constants}\n%r = llvm.icmp \"{predicate}\" %a, %b : i8"));
        prop_assert_eq!(text, holds.to_string());
    }
}

#[test]
fn an_initializer_compares_floats_as_the_instruction_would() {
    // Whether each predicate holds for less, equal, greater and unordered operands.
    let table = "_false:0000 oeq:0100 ogt:0010 oge:0110 olt:1000 ole:1100 one:1010 ord:1110 \
        ueq:0101 ugt:0011 uge:0111 ult:1001 ule:1101 une:1011 uno:0001 _true:1111";
    for (predicate, expected) in table.split(' ').filter_map(|row| row.split_once(':')) {
        let ops = format!(
            "%a = llvm.mlir.constant(dense<[-1.0, -0.0, 1.0, 0x7FC00000]> : vector<4xf32>) : vector<4xf32>
            %b = llvm.mlir.zero : vector<4xf32>
            %r = llvm.fcmp \"{predicate}\" %a, %b : vector<4xf32>"
        );
        let source = format!(
            "llvm.mlir.global @g() : vector<4xi1> {{\n{ops}\nllvm.return %r : vector<4xi1>\n}}"
        );
        let lanes: Vec<_> = expected.chars().map(|bit| format!("i1 {}", bit == '1')).collect();
        assert!(export_on(1, &source).unwrap().contains(&lanes.join(", ")), "{predicate}");
    }
}
