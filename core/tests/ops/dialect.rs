use dialekt::prelude::*;

dialect! {
    pub Test("test") {
        types: [BoxType, TokenType],
        attrs: [ColourAttr, AccessAttr, SizeAttr],
        groups: [Fields, Directives, Rules],
    }
}

#[type_def]
pub struct BoxType<'c> {
    content: Type<'c>,
}

#[type_def]
pub struct TokenType<'c>;

#[attr_def]
pub struct SizeAttr<'c> {
    bytes: u32,
}

#[attr_def]
pub enum Colour {
    Red,
    DarkBlue,
}

#[attr_def(flags)]
pub enum Access {
    None = 0,
    Read = 1,
    Write = 2,
    Run = 4,
    All = 7,
}

#[attr_def(integer = i32)]
pub enum Level {
    Low = 1,
    #[case(keyword = "very high")]
    High = 9,
}

dialect! {
    pub group Fields {
        ops: [SegmentsOp, EvenOp, ListsOp, PlainOp, NamedOp, BlocksOp, LoopOp, YieldOp, JumpOp, MemoryOp],
    }
}

#[op(
    format = "$first (`or` $maybe^ `:` type($maybe))? `[` $rest `]` attr-dict `->` `(` type($wide) `)` `(` type($narrow) `)`"
)]
pub struct SegmentsOp<'c> {
    first: Operand<I32>,
    maybe: Option<Operand>,
    rest: Vec<Operand<I32>>,
    wide: Vec<Output>,
    narrow: Option<Output>,
}

#[op(format = "operands attr-dict `:` type(operands)", traits(SameVariadicOperandSize))]
pub struct EvenOp<'c> {
    left: Vec<Operand>,
    middle: Operand,
    right: Vec<Operand>,
}

#[op(format = "$groups `:` type($groups) attr-dict")]
pub struct ListsOp<'c> {
    groups: Vec<Vec<Operand>>,
}

#[op(
    format = "$count `,` $text `,` $ratio `,` $sizes `,` $yes `,` $colour $access $level `of` $ty attr-dict"
)]
pub struct PlainOp<'c> {
    count: i64,
    text: &'c str,
    ratio: f32,
    sizes: &'c [i64],
    yes: bool,
    colour: Colour,
    access: Access,
    level: Level,
    ty: Type<'c>,
}

#[op(format = "$label (`times` $repeat^)? (`loud` $loud^)? (`size` $size^)? attr-dict")]
pub struct NamedOp<'c> {
    #[field(symbol)]
    label: StringAttr<'c>,
    #[field(default = 1, constraint = Positive)]
    repeat: i32,
    #[field(flag)]
    loud: bool,
    size: Option<SizeAttr<'c>>,
    #[field(name = "hiddenColour", default = Colour::Red)]
    hidden: Colour,
    note: Option<&'c str>,
}

#[op(format = "attr-dict-with-keyword $main (`else` $fallback^)? `cases` `[` $cases `]`")]
pub struct BlocksOp<'c> {
    #[field(min_blocks = 1)]
    main: Region,
    #[field(max_blocks = 1)]
    fallback: Region,
    cases: Vec<Region>,
}

#[op(
    format = "`(` $inits `)` (`:` type($inits)^)? $body attr-dict",
    traits(ImplicitTerminator<YieldOp<'c>>, RecursiveMemoryEffects),
    default_dialect = "test"
)]
pub struct LoopOp<'c> {
    inits: Vec<Operand>,
    #[field(same_as = inits)]
    finals: Vec<Output>,
    #[field(arguments = |op, ir| op.inits(ir).types().collect())]
    body: Region,
}

#[op(format = "attr-dict ($values^ `:` type($values))?", traits(Pure, ReturnLike, HasParent<LoopOp<'c>>))]
pub struct YieldOp<'c> {
    values: Vec<Operand>,
}

#[op(
    format = "$target `(` $passed `)` `[` $others `]` attr-dict",
    traits(Terminator),
    interfaces(Branch)
)]
pub struct JumpOp<'c> {
    passed: Vec<Operand<I32>>,
    #[field(operands = passed)]
    target: Successor,
    others: Vec<Successor>,
}

impl<'c> Branch<'c> for JumpOp<'c> {}

#[op(format = "(`from` $source^)? (`to` $target^)? attr-dict")]
pub struct MemoryOp<'c> {
    #[field(reads)]
    source: Option<Operand<I32>>,
    #[field(writes)]
    target: Option<Operand<I32>>,
    #[field(allocates)]
    fresh: Output<TokenType<'c>>,
}

dialect! {
    pub group Directives {
        ops: [SpacingOp, CallLikeOp, AllOp, QualifiedOp, PropsOp, ElseOp, ClausesOp, CustomOp, HandOp, GenericOp],
    }
}

#[op(format = "`(` ` ` $a `` `x` `` $b `)` `->` `{` `}` `\\n` `...` attr-dict")]
pub struct SpacingOp<'c> {
    a: Operand<I32>,
    b: Operand<I32>,
}

#[op(format = "`(` operands `)` attr-dict `:` functional-type(operands, results)")]
pub struct CallLikeOp<'c> {
    first: Operand,
    rest: Vec<Operand>,
    outputs: Vec<Output>,
}

#[op(format = "successors `with` regions attr-dict `->` `(` type(results) `)`", traits(Terminator))]
pub struct AllOp<'c> {
    first: Successor,
    rest: Vec<Successor>,
    one: Region,
    more: Vec<Region>,
    outputs: Vec<Output>,
}

#[op(format = "$short `,` qualified($long) attr-dict `:` type($a) `,` qualified(type($b))")]
pub struct QualifiedOp<'c> {
    short: SizeAttr<'c>,
    long: SizeAttr<'c>,
    a: Output<BoxType<'c>>,
    b: Output<BoxType<'c>>,
}

#[op(format = "$shown prop-dict attr-dict")]
pub struct PropsOp<'c> {
    shown: i32,
    other: Option<i32>,
}

#[op(format = "(`with` $value^):(`alone`)? (`slow`):(`fast` $fast^)? attr-dict")]
pub struct ElseOp<'c> {
    value: Option<Operand<I32>>,
    #[field(flag)]
    fast: bool,
}

#[op(format = "oilist(`threads` `(` $threads `)` | `nowait` $nowait | `colour` $colour) attr-dict")]
pub struct ClausesOp<'c> {
    threads: Option<Operand<I32>>,
    #[field(flag)]
    nowait: bool,
    colour: Option<Colour>,
}

#[op(
    format = "$count custom<Typed>($value, type($value), ref($count)) (custom<Star>($stars)^)? custom<Notes>(attr-dict)"
)]
pub struct CustomOp<'c> {
    count: i32,
    value: Operand,
    stars: Option<i32>,
}

/// The type is written only if the count is not 0, and is `i32` otherwise.
fn parse_typed<'c>(parser: &mut OpParser<'_, 'c>, count: i32) -> Result<(ValueName, Type<'c>)> {
    let name = parser.operand()?;
    Ok((name, if count == 0 { I32::build(parser.context()) } else { parser.colon_type()? }))
}

fn print_typed<'c>(printer: &mut OpPrinter<'_, 'c>, value: Value, ty: Type<'c>, count: i32) {
    printer.value(value);
    if count != 0 {
        printer.text(" : ").ty(ty);
    }
}

fn parse_star(parser: &mut OpParser<'_, '_>) -> Result<Option<Option<i32>>> {
    let stars = std::iter::from_fn(|| parser.eat("*").then_some(1)).sum();
    Ok((stars > 0).then_some(Some(stars)))
}

fn print_star(printer: &mut OpPrinter<'_, '_>, stars: Option<i32>) {
    printer.text(&"*".repeat(stars.unwrap_or(0) as usize));
}

fn parse_notes<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Vec<NamedAttribute<'c>>> {
    parser.expect("notes")?;
    parser.optional_attr_dict()
}

fn print_notes<'c>(printer: &mut OpPrinter<'_, 'c>, notes: &[NamedAttribute<'c>]) {
    printer.text("notes").attr_dict(notes);
}

#[op(syntax, traits(IsolatedFromAbove, NoTerminator), interfaces(AsmNames))]
pub struct HandOp<'c> {
    input: Operand,
    body: Region,
    output: Output<I1>,
}

impl<'c> OpSyntax<'c> for HandOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let argument = parser.argument()?;
        parser.expect("=")?;
        let input = parser.operand()?;
        op.operands.push(parser.resolve(input, argument.ty)?);
        op.regions.push(parser.isolated_region(&[argument])?);
        op.types.push(I1::build(parser.context()));
        parser.attributes(op)
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        printer
            .text(" ")
            .argument(self.body(ir).arguments(ir).at(0), &[])
            .text(" = ")
            .value(self.input(ir));
        printer
            .text(" ")
            .region(self.body(ir), RegionStyle::WITHOUT_ARGUMENTS)
            .attributes(self, &[]);
    }
}

impl<'c> AsmNames<'c> for HandOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.output(ir), "2 hands");
    }

    fn name_arguments(self, ir: &Ir<'c>, region: Region, names: &mut ValueNames) {
        names.set(region.arguments(ir).at(0), "inner");
    }
}

#[op(mnemonic = "no.syntax")]
pub struct GenericOp<'c> {
    r#type: Option<Operand>,
    build: Option<i32>,
    #[cfg(any())]
    absent: Operand,
}

dialect! { pub group Rules { ops: [CompareOp, PickOp, WrapOp, LiteralOp, TwiceOp, CheckedOp] } }

#[op(format = "$lhs `,` $rhs attr-dict `:` type($rhs)", traits(SameTypeOperands, Elementwise))]
pub struct CompareOp<'c> {
    lhs: Operand<Like<FloatType<'c>>>,
    rhs: Operand<Like<FloatType<'c>>>,
    #[field(bool_like = lhs)]
    outcome: Output,
}

#[op(format = "$vector attr-dict `:` type($vector)")]
pub struct PickOp<'c> {
    vector: Operand<VectorType<'c>>,
    #[field(element_of = vector)]
    element: Output,
}

#[op(format = "$value attr-dict `:` type($boxed)")]
pub struct WrapOp<'c> {
    #[field(from = boxed, via = content_of)]
    value: Operand,
    boxed: Output<BoxType<'c>>,
}

fn content_of(ty: Type<'_>) -> Option<Type<'_>> {
    ty.dyn_cast().map(BoxType::content)
}

#[op(format = "attr-dict $value", traits(Pure, ConstantLike))]
pub struct LiteralOp<'c> {
    value: Attribute<'c>,
    #[field(same_as = value)]
    result: Output,
}

#[op(format = "$value attr-dict `:` type($value)", infer)]
pub struct TwiceOp<'c> {
    value: Operand,
    pair: Output<TupleType<'c>>,
}

impl<'c> InferTypes<'c> for TwiceOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        Ok(vec![TupleType::get(ir.context(), &[self.value(ir).ty(ir); 2]).into()])
    }
}

type_constraint!(pub Small, "an integer of at most 32 bits", |ty| ty.dyn_cast::<IntegerType>().is_some_and(|ty| ty.width() <= 32));

pub struct NeedsOperands;

impl OpTrait for NeedsOperands {
    const IMPLIES: &'static [dialekt::op::TraitDef] = &[dialekt::op::TraitDef::of::<Pure>()];

    fn verify(ir: &Ir<'_>, op: Op) -> Result {
        ensure!(!op.operands(ir).is_empty(), "needs an operand");
        Ok(())
    }
}

#[interface(op, verify = |op, ir| { ensure!(op.cost(ir) < 3, "costs too much"); Ok(()) })]
pub trait Costed<'c> {
    fn cost(self, ir: &Ir<'c>) -> usize;

    fn label(self, text: &str) -> &str {
        text.trim()
    }
}

#[op(traits(NeedsOperands), interfaces(Costed), verify)]
pub struct CheckedOp<'c> {
    values: Vec<Operand<AnyOf<(Small, F32)>>>,
}

impl<'c> VerifyOp<'c> for CheckedOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(!self.values(ir).at(0).ty(ir).is_float(), "cannot start with a float");
        Ok(())
    }
}

impl<'c> Costed<'c> for CheckedOp<'c> {
    fn cost(self, ir: &Ir<'c>) -> usize {
        self.values(ir).len()
    }
}
