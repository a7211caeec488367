//! What hand-written syntax can read and write.

use crate::{assert_has, context, located, reprint, reprint_with};
use dialekt::diagnostic;
use dialekt::prelude::*;
use std::sync::atomic::{AtomicI64, Ordering};

dialect! {
    pub Hand("hand") {
        ops: [WireOp, PortOp, MovedOp, WideOp, ChainOp, BodyOp, FunctionOp, OldOp],
        attrs: [OldAttr],
        syntax: pure,
    }
}

/// Keeps the name of its first result, and writes it only where the printed name differs.
#[op(syntax, interfaces(AsmNames))]
pub struct WireOp<'c> {
    name: &'c str,
    values: Vec<Output>,
}

impl<'c> AsmNames<'c> for WireOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.values(ir).at(0), self.name(ir));
    }
}

impl<'c> OpSyntax<'c> for WireOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let ctx = parser.context();
        let name = match parser.eat("name") {
            true => parser.string()?,
            false => parser.result_name(0).unwrap_or_default().into(),
        };
        op.set("name", StringAttr::get(ctx, &name));
        let count: u32 = parser.result_names().iter().map(|&(_, count)| count).sum();
        op.types.resize(count as usize, I1::build(ctx));
        let last = parser.result_name(count as usize - 1).unwrap();
        assert_eq!(parser.result_name(count as usize), None);
        if count > 1 {
            op.set("hand.last", StringAttr::get(ctx, last));
        }
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        if printer.value_name(self.values(ir).at(0)) != self.name(ir) {
            printer.text(" name ").string(self.name(ir));
        }
    }
}

#[test]
fn the_name_of_a_result_round_trips() {
    let printed = reprint("%clock = hand.wire\n%other = hand.wire name \"clock\"");
    assert_has(&printed, "  %clock = hand.wire\n  %clock_0 = hand.wire name \"clock\"\n");

    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let wire = ir.parse("%a, %b:2 = hand.wire").unwrap().children(ir).next().unwrap();
    assert_eq!(
        (wire.results(ir).len(), wire.attr(ir, "hand.last")),
        (3, Some(StringAttr::get(&ctx, "b")))
    );
}

/// Has a location besides its own.
#[op(syntax)]
pub struct PortOp<'c> {
    place: LocationAttr<'c>,
}

impl<'c> OpSyntax<'c> for PortOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        parser.expect("[")?;
        let place = parser.optional_location()?.unwrap_or(parser.op_location());
        op.set("place", place.to_attr());
        parser.expect("]")
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let place = self.place(printer.ir()).into();
        printer.text(" [").optional_location(place).text("]");
    }
}

#[test]
fn locations_round_trip_with_aliases_from_anywhere() {
    let text = "#early = loc(\"a\":1:1)\nhand.port [loc(#early)] loc(#early)\nhand.port [loc(#late)]\nhand.port []\n\
                #inner = loc(\"b\":2:2)\n#late = loc(callsite(#inner at #early))";
    let printed = reprint_with(text, PrintOptions { local_scope: true, ..located() });
    assert_has(&printed, "hand.port [ loc(\"a\":1:1)] loc(\"a\":1:1)");
    assert_has(&printed, "hand.port [ loc(callsite(\"b\":2:2 at \"a\":1:1))] loc(\"-\":3:1)");
    assert_has(&printed, "hand.port [ loc(\"-\":4:1)]");
    let printed = reprint_with(text, located());
    assert!(printed.starts_with("#loc1 = loc(\"a\":1:1)\n"), "{printed}");
    assert_has(&printed, "hand.port [ loc(#loc1)] loc(#loc1)");
    assert_has(&reprint(text), "hand.port []\n  hand.port []");

    for rest in ["", "\n#a = loc(#a)"] {
        let error = Ir::new(&context()).parse(&format!("hand.port [loc(#a)]{rest}")).unwrap_err();
        assert_has(error.message(), "undefined symbol alias id 'a'");
    }
}

/// Takes its location from its syntax.
#[op(syntax)]
pub struct MovedOp<'c>;

impl<'c> OpSyntax<'c> for MovedOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        let name = StringAttr::get(parser.context(), parser.keyword()?);
        let named = Location::named(name, parser.op_location());
        parser.set_op_location(named);
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        printer.text(" here");
    }
}

#[test]
fn a_hook_sets_the_location_unless_the_text_gives_one() {
    let text = "hand.moved x\nhand.moved y loc(\"given\")";
    let printed = reprint_with(text, PrintOptions { local_scope: true, ..located() });
    assert_has(&printed, "here loc(\"x\"(\"-\":1:1))\n  hand.moved here loc(\"given\")");
}

#[op(syntax)]
pub struct WideOp<'c> {
    any: IntegerAttr<'c>,
    sized: IntegerAttr<'c>,
}

impl<'c> OpSyntax<'c> for WideOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let any = parser.any_integer()?;
        parser.expect(",")?;
        for (name, value) in [("any", any), ("sized", parser.ap_int(130)?)] {
            let ty = IntegerType::get(parser.context(), value.width());
            op.set(name, IntegerAttr::from_ap_int(ty, &value));
        }
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let (any, sized) = (self.any(printer.ir()).value(), self.sized(printer.ir()).value());
        printer.text(" ").signed_integer(&any).text(", ").unsigned_integer(&sized);
    }
}

#[test]
fn integers_have_any_width() {
    let (huge, ones) = ("9".repeat(100), "1361129467683753853853498429727072845823");
    assert_has(&reprint(&format!("hand.wide -{huge}, -1")), &format!("-{huge}, {ones}\n"));
    let ctx = context();
    for (text, width, value) in [
        ("0", 1, 0),
        ("-0", 1, 0),
        ("-1", 1, -1),
        ("127", 8, 127),
        ("-128", 8, -128),
        ("0xFF", 9, 255),
    ] {
        let read = Parser::new(&ctx, text).unwrap().any_integer().unwrap();
        assert_eq!((read.width(), read.to_i64()), (width, Some(value)), "{text}");
    }
    for (text, message) in
        [("256", "too large"), ("-129", "too large"), ("1.0", "expected integer")]
    {
        assert_has(Parser::new(&ctx, text).unwrap().ap_int(8).unwrap_err().message(), message);
    }
}

/// Writes a value after each of the plain printer's methods.
#[op(syntax)]
pub struct ChainOp<'c> {
    input: Operand,
}

impl<'c> OpSyntax<'c> for ChainOp<'c> {
    fn parse(_: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        bail!("is only written")
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let (ctx, input) = (printer.context(), self.input(printer.ir()));
        let (ty, one) = (input.ty(printer.ir()), IntegerAttr::index(ctx, 1));
        let doubled = AffineExpr::dim(ctx, 0) * 2;
        printer
            .text(" ")
            .integer(1)
            .integer_or_dynamic(DYNAMIC)
            .float(0.5f32.into())
            .string("s")
            .keyword_or_string("k")
            .symbol_name("f")
            .dimensions(&[2])
            .dimension_list(&[3, 4])
            .arrow_types([ty])
            .function_type([ty], [])
            .stripped_type(ty, None)
            .type_in::<Hand>(ty)
            .attr_without_type(one)
            .attr_briefly(one.into())
            .stripped_attr(one.into(), None)
            .attr_in::<Hand>(one)
            .named_attr("n", one)
            .affine_expr(doubled)
            .affine_map(AffineMapAttr::get(ctx, 0, 0, &[]))
            .resource(Resource::declare(ctx, "r"))
            .location(Location::unknown(ctx))
            .affine_expr_with(doubled, |printer, _, _| _ = printer.value(input))
            .value(input);
    }
}

#[test]
fn every_method_of_the_printer_chains() {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse("%0 = \"u.a\"() : () -> i1 \"hand.chain\"(%0) : (i1) -> ()").unwrap();
    assert_eq!(
        module.children(ir).last().unwrap().display(ir).to_string(),
        "hand.chain 1?5.000000e-01\"s\"k@f2x3x4 -> i1(i1) -> ()i1i111 : index1 : index1 : index\
         n = 1 : indexd0 * 2() -> ()rloc(unknown)%0 * 2%0"
    );
}

/// Writes no attribute dictionary.
#[op(syntax, traits(NoTerminator))]
pub struct BodyOp<'c> {
    body: Region,
}

impl<'c> OpSyntax<'c> for BodyOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let body = parser.region(&[])?;
        parser.expect("end").map(|()| op.regions.push(body))
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let body = self.body(printer.ir());
        printer.text(" ").region(body, RegionStyle::FULL).text(" end");
    }
}

#[test]
fn block_arguments_do_not_take_the_place_of_the_dictionary() {
    assert_has(&reprint("hand.body { ^bb0(%a: i1): } end {kept}"), "} end {kept}");
}

#[op(syntax, traits(IsolatedFromAbove))]
pub struct FunctionOp<'c> {
    name: StringAttr<'c>,
    ty: FunctionType<'c>,
    inputs: Option<ArrayAttr<'c>>,
    outputs: Option<ArrayAttr<'c>>,
    variadic: bool,
    body: Region,
}

impl<'c> OpSyntax<'c> for FunctionOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let ctx = parser.context();
        op.set("name", StringAttr::from_bytes(ctx, &parser.symbol_name()?));
        let signature = parser.signature()?;
        op.set("ty", FunctionType::get(ctx, &signature.inputs, &signature.results));
        op.set("variadic", signature.is_variadic);
        for (name, attrs) in [("inputs", signature.arg_attrs), ("outputs", signature.res_attrs)] {
            attrs.into_iter().for_each(|attrs| _ = op.set(name, attrs));
        }
        parser.function_body(&signature.arguments).map(|body| op.regions.push(body))
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        let (inputs, body) = (self.ty(ir).inputs().iter().copied(), self.body(ir));
        printer
            .text(" ")
            .symbol_name(self.name(ir))
            .signature_inputs(inputs, Some(body), self.inputs(ir), self.variadic(ir))
            .signature_results(self.ty(ir).results(), self.outputs(ir));
        if !body.is_empty(ir) {
            printer.text(" ").region(body, RegionStyle::WITHOUT_ARGUMENTS);
        }
    }
}

#[test]
fn signatures() {
    for signature in [
        "()",
        "(...) -> i1",
        "(i1, i8 {a}, i16, ...) -> (i1 {b}, i8)",
        "(i1) -> (() -> ())",
        "(%arg0: i1 {a}, ...) {\n    \"u.end\"() : () -> ()\n  }",
    ] {
        let text = format!("hand.function @f{signature}\n");
        assert_has(&reprint(&text), &text);
    }
    let error = Ir::new(&context()).parse("hand.function @f(..., i1)").unwrap_err();
    assert_has(error.message(), "at the end of the list");
}

/// Warns through the context.
#[op(syntax)]
pub struct OldOp<'c>;

impl<'c> OpSyntax<'c> for OldOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        parser.context().emit(diagnostic::Diagnostic::warning("op").at(parser.op_location()));
        Ok(())
    }

    fn print(self, _: &mut OpPrinter<'_, 'c>) {}
}

/// Warns through the parser.
#[attr_def(syntax)]
pub struct OldAttr<'c>;

impl<'c> Syntax<'c> for OldAttr<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        parser.warn_at(parser.mark(), "attribute");
        Ok(Self::get(parser.context()))
    }

    fn print(self, _: &mut Printer<'_, 'c>) {}
}

#[test]
fn warnings_come_once_each_and_in_order_with_any_threads() {
    let line = |index: u32| match index % 3000 {
        1000 => "hand.old\n",
        0 => "\"u.op\"() {a = #hand.old} : () -> ()\n",
        _ => "\"u.op\"() {a = [1, 2, 3]} : () -> ()\n",
    };
    let text: String = (1..=15_000).map(line).collect();
    let expected: Vec<u32> = (0..5).flat_map(|n| [n * 3000 + 1000, n * 3000 + 3000]).collect();
    for threads in [1, 4] {
        let ctx = context();
        ctx.set_thread_count(threads);
        let (_, warnings) = diagnostic::capture(&ctx, || Ir::new(&ctx).parse(&text).unwrap());
        let lines: Vec<u32> = warnings.iter().map(|it| it.position().unwrap().line).collect();
        assert_eq!(lines, expected);
    }
}

dialect!(Stateful("stateful") { types: [TicketType] });

/// Gets a new number each time it is read, and another each time it is written.
#[type_def(syntax)]
struct TicketType<'c> {
    number: i64,
}

fn next_ticket(ctx: &Context) -> i64 {
    ctx.state::<AtomicI64>().fetch_add(1, Ordering::Relaxed)
}

impl<'c> Syntax<'c> for TicketType<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        if parser.eat("<") {
            parser.expect(">")?;
        }
        Ok(Self::get(parser.context(), next_ticket(parser.context())))
    }

    fn print(self, printer: &mut Printer<'_, 'c>) {
        let ticket = next_ticket(printer.context());
        printer.text("<").integer(ticket).text(">");
    }
}

#[test]
fn no_hook_of_a_dialect_that_is_not_pure_is_skipped() {
    let ctx = context();
    ctx.load::<Stateful>();
    for item in [
        "!stateful.ticket",
        "!stateful.ticket<>",
        "tensor<2x!stateful.ticket>",
        "{a = !stateful.ticket}",
    ] {
        let array: ArrayAttr = Attribute::parse(&ctx, &format!("[{item}, {item}]")).unwrap().cast();
        assert_ne!(array.values()[0], array.values()[1], "{item}");
    }
    let ir = &mut Ir::new(&ctx);
    let ops = "\"u.op\"() : () -> !t\n".repeat(600);
    let module = ir.parse(&format!("!t = tensor<2x!stateful.ticket>\n{ops}")).unwrap();
    let text = module.display(ir).to_string();
    let types: std::collections::HashSet<_> =
        text.lines().filter_map(|it| it.split_once("->")).map(|it| it.1).collect();
    assert_eq!(types.len(), 600);
}

#[test]
fn a_remembered_spelling_keeps_its_depth_and_what_follows_it() {
    let ctx = context();
    let text = "[#u.a, #u.a : i8, #u.a<1>, #u.a, !u.t, !u.t<2>, !u.tt, {a}, {a, b}, {a = {a}}]";
    assert_eq!(Attribute::parse(&ctx, text).unwrap().to_string(), text);
    let nest = |open: &str, inner: &str, close: &str, depth| {
        open.repeat(depth) + inner + &close.repeat(depth)
    };
    let deep = nest("{a = ", "1", "}", 3000);
    let error = Attribute::parse(&ctx, &format!("[{deep}, {}]", nest("[", &deep, "]", 3000)));
    assert_has(error.unwrap_err().message(), "nested deeper");
}
