//! Bytecode: round trips, stored files, derived encodings, upgrades and damage.

mod damage;
mod encodings;
mod generated;
mod lazy;
mod upgrade;

use dialekt::bytecode::VERSION;
use dialekt::prelude::*;
use dialekt::text::Source;

const EVERY_KIND: &str = include_str!("files/every-kind.mlir");

/// Files that releases have written. They are never written again.
const STORED: [&[u8]; 7] = [
    include_bytes!("files/v0.mlirbc"),
    include_bytes!("files/v1.mlirbc"),
    include_bytes!("files/v2.mlirbc"),
    include_bytes!("files/v3.mlirbc"),
    include_bytes!("files/v4.mlirbc"),
    include_bytes!("files/v5.mlirbc"),
    include_bytes!("files/v6.mlirbc"),
];

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<encodings::Shapes>();
    ctx
}

/// All that text can say of a module.
fn exact<'c>(ir: &Ir<'c>, module: ModuleOp<'c>) -> String {
    let options = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
    module.display(ir).with(options).to_string()
}

fn parse<'c>(ir: &mut Ir<'c>, text: &str) -> ModuleOp<'c> {
    ir.parse(Source::new("<stdin>", text)).unwrap()
}

fn exact_text(text: &str) -> String {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = parse(ir, text);
    exact(ir, module)
}

fn write(text: &str, version: u64) -> Result<Vec<u8>> {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    Ok(parse(ir, text).to_bytecode_version(ir, version)?.to_vec())
}

fn read_in(ctx: &Context, bytes: &[u8]) -> Result<String> {
    let ir = &mut Ir::new(ctx);
    ir.read_bytecode(bytes).map(|module| exact(ir, module))
}

fn read(bytes: &[u8]) -> Result<String> {
    read_in(&context(), bytes)
}

#[track_caller]
fn assert_round_trips(text: &str) {
    for version in 0..=VERSION {
        let copy = write(text, version).and_then(|bytes| read(&bytes)).unwrap();
        assert_eq!(copy, exact_text(text), "version {version}");
    }
}

fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

#[test]
fn every_builtin_kind_survives_each_version() {
    assert_round_trips(EVERY_KIND);
}

#[test]
fn the_stored_file_of_each_version_opens() {
    for (version, bytes) in STORED.into_iter().enumerate() {
        assert_eq!(usize::from(bytes[4] >> 1), version);
        assert_eq!(read(bytes).unwrap(), exact_text(EVERY_KIND), "version {version}");
    }
}

#[test]
fn blobs_keep_their_alignment_in_the_file() {
    let bytes = write(EVERY_KIND, VERSION).unwrap();
    assert_eq!(find(&bytes, b"\x11\x22\x33\x44").unwrap() % 64, 0);
}

#[test]
fn a_resource_whose_name_is_taken_is_still_found_by_text_entries() {
    let text = r#""a.b"() {c = #a.c<dense_resource<r> : tensor<1xi8>>} : () -> ()
        {-# dialect_resources: {builtin: {r: "0x0100000007"}} #-}"#;
    let (ctx, bytes) = (context(), write(text, VERSION).unwrap());
    Resource::declare(&ctx, "r");
    let copy = read_in(&ctx, &bytes).unwrap();
    assert!(
        copy.contains("dense_resource<r_1>") && copy.contains(r#"r_1: "0x0100000007""#),
        "{copy}"
    );
}

#[test]
fn distinct_attributes_stay_the_same_across_text_entries() {
    assert_round_trips(
        r#""a.b"() {a = #a.x<distinct[0]<>, distinct[1]<7>>, b = #a.y<distinct[1]<7>>,
                    c = distinct[0]<>, d = #a.z<"distinct[1]", distinct[2]<>>} : () -> ()"#,
    );
}

/// MLIR prints the body of an attribute that it does not know as the file has it.
#[test]
fn distinct_attributes_in_text_entries_are_numbered_from_zero() {
    let bytes = write(r#""a.b"() {a = #a.x<distinct[0]<>, distinct[1]<>>} : () -> ()"#, VERSION);
    assert!(find(&bytes.unwrap(), b"#a.x<distinct[0]<>, distinct[1]<>>").is_some());
}

#[test]
fn unregistered_ops_keep_their_properties() {
    for dialect in ["mine", "linalg"] {
        assert_round_trips(&format!(r#""{dialect}.op"() <{{a = 1, c}}> {{b = 2}} : () -> ()"#));
    }
    let bare = r#""mine.op"() <[1]> : () -> ()"#;
    assert_eq!(read(&write(bare, 5).unwrap()).unwrap(), exact_text(bare));
    assert!(write(bare, 4).unwrap_err().message().contains("not a dictionary"));
}

#[test]
fn odd_op_names_survive() {
    assert_round_trips(r#""plain"() : () -> ()  "dot."() : () -> ()  "a.b.c"() : () -> ()"#);
}

#[test]
fn an_unknown_version_is_refused_in_both_directions() {
    assert!(write("", VERSION + 1).unwrap_err().message().contains("versions 0 to 6"));
    let mut bytes = write("", VERSION).unwrap();
    bytes[4] += 2;
    assert!(read(&bytes).unwrap_err().message().contains("has version 7 of the format"));
}

#[test]
fn a_value_from_outside_is_an_error() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let text = r#"%0 = "a.b"() : () -> i1  "a.c"(%0) : (i1) -> ()  module {}"#;
    let module = parse(ir, text);
    let ops: Vec<Op> = module.body_block(ir).ops(ir).collect();
    ir.move_op(ops[1], InsertPoint::End(ops[2].cast::<ModuleOp>(ir).body_block(ir)));
    assert!(module.to_bytecode(ir).unwrap_err().message().contains("not visible there"));
}

#[test]
fn an_unknown_attribute_of_a_memref_is_left_for_its_dialect_to_place() {
    let text = r#""a.b"() : () -> memref<2xi8, #a.layout>"#;
    assert_round_trips(text);
    assert!(find(&write(text, VERSION).unwrap(), b"memref<2xi8, #a.layout>").is_some());
}
