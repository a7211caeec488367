//! What the macros derive: compact encodings, and the layout of properties.

use super::*;

#[attr_def(flags, bytecode = 0)]
pub enum Sides {
    Left = 1,
    Right = 2,
}

#[type_def(format = "`<` struct(params) `>`", verify, bytecode = 1)]
pub struct GridType<'c> {
    rows: u32,
    shift: i64,
    sizes: &'c [i64],
    cell: Type<'c>,
    label: Option<&'c str>,
    fill: Option<IntegerAttr<'c>>,
    sides: Sides,
    is_dense: bool,
    scale: f32,
}

impl Verify for GridType<'_> {
    fn verify(self) -> Result {
        ensure!(self.rows() > 0, "a grid has rows");
        Ok(())
    }
}

#[attr_def(format = "`<` $percent `>`", bytecode = 300)]
pub struct ShareAttr<'c> {
    #[field(bytecode = in_tens)]
    percent: u32,
}

mod in_tens {
    use dialekt::bytecode::{Decoder, Encoder};

    pub fn read(decoder: &mut Decoder<'_, '_>) -> dialekt::Result<u32> {
        decoder.read().map(|tens: u8| u32::from(tens) * 10)
    }

    pub fn write(percent: u32, encoder: &mut Encoder<'_>) {
        match u8::try_from(percent / 10) {
            Ok(tens) if percent.is_multiple_of(10) => _ = encoder.write(&tens),
            _ => encoder.fall_back_to_text(),
        }
    }
}

#[type_def(format = "`<` $inner `>`")]
pub struct PlainType<'c> {
    inner: Type<'c>,
}

#[op]
pub struct DrawOp<'c> {
    first: Vec<Operand>,
    second: Vec<Operand>,
    width: i32,
    #[field(default = 0, native)]
    layer: i32,
    color: Option<&'c str>,
}

#[op(traits(IsolatedFromAbove, NoTerminator))]
pub struct ScopeOp<'c> {
    body: Region,
}

dialect! {
    pub Shapes("shapes") {
        types: [GridType, PlainType],
        attrs: [SidesAttr, ShareAttr],
        ops: [DrawOp, ScopeOp],
    }
}

const GRID: &str = r#""a.b"() : () -> !shapes.grid<rows = 77, shift = -2, sizes = 1, -1, cell = i8,
    label = "north", fill = 3 : i8, sides = left, is_dense = true, scale = 0.5>"#;

pub fn draw(layer: i32) -> String {
    format!(
        r#"%0 = "a.b"() : () -> i1
        "shapes.draw"(%0) <{{operandSegmentSizes = array<i32: 0, 1>, width = 2 : i32, layer = {layer} : i32}}>
            : (i1) -> ()"#
    )
}

#[test]
fn the_option_replaces_text_by_fields() {
    assert_round_trips(GRID);
    let bytes = write(GRID, VERSION).unwrap();
    assert_eq!(find(&bytes, b"grid"), None);
    // The code, the rows, the shift, and the two sizes.
    assert!(find(&bytes, &[3, 77 << 1 | 1, 7, 5, 5, 3]).is_some());
}

#[test]
fn what_is_read_is_verified() {
    let mut bytes = write(GRID, VERSION).unwrap();
    let rows = find(&bytes, &[77 << 1 | 1, 7]).unwrap();
    bytes[rows] = 1;
    assert!(read(&bytes).unwrap_err().message().ends_with("a grid has rows"));
}

#[test]
fn the_rest_falls_back_to_text() {
    let text =
        r#""a.b"() {a = #shapes.share<30>, b = #shapes.share<31>} : () -> !shapes.plain<i8>"#;
    assert_round_trips(text);
    let bytes = write(text, VERSION).unwrap();
    let texts = ["#shapes.share<30>", "#shapes.share<31>", "!shapes.plain<i8>"];
    assert_eq!(texts.map(|text| find(&bytes, text.as_bytes()).is_some()), [false, true, true]);
}

#[test]
fn properties_are_laid_out_as_in_ods() {
    assert_round_trips(&draw(0));
    let bytes = write(&draw(21), VERSION).unwrap();
    assert_eq!(read(&bytes).unwrap(), exact_text(&draw(21)));
    // After the size, no color and the width's index: the layer and the two segments.
    let layer = find(&bytes, &[21 << 1 | 1, 9, 1, 3]).unwrap();
    assert_eq!(bytes[layer - 3..layer - 1], [6 << 1 | 1, 1]);
    assert!(write(&draw(21), 4).unwrap_err().message().contains("needs bytecode of version 5"));
}

#[test]
fn a_missing_dialect_is_named() {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    for text in [GRID, &draw(0)] {
        let error = read_in(&ctx, &write(text, VERSION).unwrap()).unwrap_err();
        assert!(
            error.message().contains("`shapes`") && error.message().contains("load"),
            "{error}"
        );
    }
    assert!(read_in(&ctx, &write(&draw(0), 4).unwrap()).unwrap().contains("width = 2"));
}

#[test]
fn an_op_that_was_unregistered_gets_its_properties() {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    let ir = &mut Ir::new(&ctx);
    let bytes = parse(ir, &draw(3)).to_bytecode(ir).unwrap().to_vec();
    assert_eq!(read(&bytes).unwrap(), exact_text(&draw(3)));
}

#[test]
fn two_kinds_cannot_share_a_code() {
    #[type_def(bytecode = 0)]
    pub struct OneType<'c>;
    #[type_def(bytecode = 0)]
    pub struct OtherType<'c>;
    dialect! { Clash("clash") { types: [OneType, OtherType] } }

    let ctx = context();
    ctx.load::<Clash>();
    let ir = &mut Ir::new(&ctx);
    let error = parse(ir, r#""a.b"() : () -> !clash.one"#).to_bytecode(ir).unwrap_err();
    assert_eq!(error.message(), "`clash.one` and `clash.other` both have `bytecode = 0`");
}
