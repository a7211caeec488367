//! Names and constraints of parameters, and formats that must lose none.

use dialekt::prelude::*;

dialect! {
    Meta("meta") {
        types: [RowType, EitherType, TaggedType],
        attrs: [FileAttr, UnitAttr, OptionsAttr, Sides],
    }
}

#[interface(attr, handle = ScopeAttr)]
trait Scope<'c> {}

#[attr_def(mnemonic = "debug.file", markers(Scope))]
struct FileAttr<'c> {
    path: &'c str,
}

#[attr_def(flags, verbatim, quoted, separator = "|")]
enum Options {
    Local = 1,
    Inline = 2,
}

#[attr_def(flags, separator = ", ")]
enum Sides {
    Left = 1,
    Right = 2,
}

#[attr_def(format = "`<` struct(params) `>`", rename_all = "camelCase")]
struct UnitAttr<'c> {
    #[field(default)]
    nested_scopes: &'c [ScopeAttr<'c>],
    line_numbers: Option<&'c [u32]>,
    sides: Option<Sides>,
    #[field(name = "type")]
    ty: Option<Type<'c>>,
    unit_options: Option<Options>,
}

#[type_def(format = "`<` $width `,` `[` $cells `]` (`pad` `[` $padding^ `]`)? `>`")]
struct RowType<'c> {
    #[field(constraint = Positive)]
    width: u64,
    #[field(constraint = AnyFloat, length = 1..=2)]
    cells: &'c [Type<'c>],
    #[field(constraint = Max<9>, length = ..3)]
    padding: Option<&'c [i8]>,
}

#[type_def(format = "`<` (`left` $left^):(`right` $right)? `>`", verify)]
struct EitherType<'c> {
    left: Option<u8>,
    right: Option<u8>,
}

impl Verify for EitherType<'_> {
    fn verify(self) -> Result {
        Ok(())
    }
}

#[type_def(format = "`<` $ty (custom<Stars>($stars)^)? `>`")]
struct TaggedType<'c> {
    #[field(default = 0)]
    stars: u8,
    ty: Type<'c>,
}

fn parse_stars(parser: &mut Parser<'_, '_>) -> Result<Option<u8>> {
    parser.eat("*").then(|| parser.integer()).transpose()
}

fn print_stars(printer: &mut Printer<'_, '_>, stars: u8) {
    printer.text("*").integer(stars);
}

fn read(text: &str) -> Result<String> {
    let ctx = Context::new();
    ctx.load::<Meta>();
    Attribute::parse(&ctx, text).map(|attr| attr.to_string())
}

#[test]
fn formats_round_trip() {
    for text in [
        r#"#meta.unit<nestedScopes = #meta.debug.file<"a">, type = i1>"#,
        "#meta.unit<lineNumbers = 1, 2, sides = left, right, type = i1>",
        "#meta.unit<lineNumbers = , unitOptions = Local>",
        r#"#meta.unit<unitOptions = "Local|Inline">"#,
        "!meta.row<18446744073709551615, [f32]>",
        "!meta.row<1, [f32, f64] pad[]>",
        "!meta.row<1, [f32] pad[-1, 9]>",
        "!meta.tagged<i1 *3>",
        "!meta.tagged<i1>",
    ] {
        assert_eq!(read(text).unwrap(), text);
    }
}

#[test]
fn constraints_hold_for_the_parser_and_for_constructors() {
    for (text, message) in [
        ("!meta.row<0, [f32]>", "`width` must be an integer of at least 1, not `0 : ui64`"),
        ("!meta.row<1, [f32, i8]>", "`cells` must be a float, not `i8`"),
        ("!meta.row<1, []>", "`cells` must have at least 1 item, not 0"),
        ("!meta.row<1, [f32] pad [1, 2, 3]>", "`padding` must have at most 2 items, not 3"),
        ("!meta.row<1, [f32] pad [10]>", "`padding` must be an integer of at most 9"),
        ("#meta.unit<unit_options = Local>", "'unitOptions'"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
    }
    let ctx = Context::new();
    assert!(RowType::get_checked(&ctx, 1, &[I1::build(&ctx)]).is_err());
}

#[test]
fn an_instance_that_its_format_would_cut_short_is_refused() {
    let ctx = Context::new();
    let error = EitherType::get_with_checked(&ctx, Some(1), Some(2)).unwrap_err();
    assert_eq!(error.message(), "`right` cannot be given together with `left`");
    assert_eq!(EitherType::get_with(&ctx, None, Some(2)).to_string(), "!meta.either<right 2>");
}

#[test]
fn a_marked_attribute_converts_to_the_markers_handle() {
    let ctx = Context::new();
    let file = FileAttr::get(&ctx, "a");
    assert_eq!(
        UnitAttr::get(&ctx).with_nested_scopes(&[file.into()]).nested_scopes()[0],
        file.as_attr()
    );
    assert!(file.as_attr().isa::<ScopeAttr>() && !UnitAttr::get(&ctx).as_attr().isa::<ScopeAttr>());
}
