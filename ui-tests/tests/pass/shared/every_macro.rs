// Uses every macro, and names nothing through the prelude. The includer calls the crate `renamed`.

use ::core::option::Option as Maybe;
use ::core::primitive::{bool as Boolean, str as Text};
use renamed::builtin::{I32, IntegerType, StringAttr};
use renamed::ir::{Block, Builder, Ir, Region, Value};
use renamed::op::{Folded, Operand, Output, Successor, traits};
use renamed::storage::{Field, Mutable, Storage, StorageUniquer};
use renamed::text::{OpParser, OpPrinter, Parser, Printer, ValueName};
use renamed::{Context, Type};

/// A part of a key.
#[derive(::core::clone::Clone, ::core::marker::Copy, Field)]
#[storage(crate = renamed)]
pub enum Side {
    /// One side.
    Left,
    /// The other, at a distance.
    Right(u8),
}

/// Stored data.
#[derive(Storage)]
#[storage(crate = renamed)]
pub struct Entry<'u> {
    name: &'u Text,
    side: Side,
}

renamed::dialect! {
    /// A dialect.
    pub Demo("demo") {
        crate: renamed,
        types: [GridType, NodeType, UnitType],
        attrs: [AmountAttr, ColourAttr, AccessAttr],
        groups: [Operations],
        interfaces: [Motto],
        constants: [NumberOp],
        depends_on: [renamed::builtin::Builtin],
    }
}

renamed::dialect! {
    /// Its ops.
    pub group Operations { crate: renamed, ops: [NumberOp, EverythingOp, ListsOp, SeekOp] }
}

renamed::type_constraint! {
    /// A constraint on types.
    pub Integral, "an integer", Type::isa::<IntegerType<'_>>
}

renamed::attr_constraint! {
    /// A constraint on attributes.
    pub Named, "a string", renamed::Attribute::isa::<StringAttr<'_>>
}

/// An interface of types.
#[renamed::interface(type, crate = renamed, verify = |_| renamed::Result::Ok(()))]
pub trait Measured<'c> {
    /// A size.
    fn cells(self) -> u32;
}

/// An interface of attributes.
#[renamed::interface(attr, crate = renamed)]
pub trait Priced<'c> {
    /// A price.
    fn price(self) -> u32 {
        7
    }
}

/// An interface of ops.
#[renamed::interface(op, crate = renamed, verify = |_, _| renamed::Result::Ok(()))]
pub trait Costed<'c> {
    /// A cost.
    fn cost(self, ir: &Ir<'c>) -> i32;
}

/// An interface of dialects.
#[renamed::interface(dialect, crate = renamed)]
pub trait Motto<'c> {
    /// Some words.
    fn motto(self) -> &'static Text {
        "onwards"
    }
}

impl Motto<'_> for Demo {}

/// A model.
#[derive(::core::clone::Clone, ::core::marker::Copy, renamed::Model)]
#[model(crate = renamed)]
pub struct MeasuredInteger<'c>(IntegerType<'c>);

impl<'c> Measured<'c> for MeasuredInteger<'c> {
    fn cells(self) -> u32 {
        self.0.width()
    }
}

/// A type with a format.
#[renamed::type_def(
    crate = renamed,
    format = "`<` $sizes `,` $cell (`by` $step^)? `[` custom<Stars>($stars) `]` `>`",
    interfaces(Measured),
    verify
)]
pub struct GridType<'c> {
    sizes: &'c [u32],
    cell: Type<'c>,
    step: ::core::option::Option<u8>,
    #[field(default = 1)]
    stars: u8,
}

impl renamed::context::Verify for GridType<'_> {
    fn verify(self) -> renamed::Result {
        renamed::ensure!(self.sizes().len() < 3, "has too many sizes");
        renamed::Result::Ok(())
    }
}

impl<'c> Measured<'c> for GridType<'c> {
    fn cells(self) -> u32 {
        self.sizes()[0]
    }
}

fn parse_stars(parser: &mut Parser<'_, '_>) -> renamed::Result<u8> {
    parser.integer()
}

fn print_stars(printer: &mut Printer<'_, '_>, stars: u8) {
    printer.integer(stars);
}

/// A type with a body.
#[renamed::type_def(crate = renamed)]
pub struct NodeType<'c> {
    name: &'c Text,
    body: Mutable<'c, &'c [Type<'c>]>,
}

/// A type without parameters.
#[renamed::type_def(crate = renamed)]
pub struct UnitType<'c>;

/// A view.
#[renamed::type_def(crate = renamed, view = |grid| grid.sizes().len() == 1)]
pub struct RowType<'c>(GridType<'c>);

/// An attribute with a type.
#[renamed::attr_def(crate = renamed, format = "`<` struct(params) `>`", interfaces(Priced))]
pub struct AmountAttr<'c> {
    value: f64,
    #[field(own_type)]
    ty: Type<'c>,
}

impl<'c> Priced<'c> for AmountAttr<'c> {}

/// An enum.
#[renamed::attr_def(crate = renamed)]
pub enum Colour {
    Red,
    DarkBlue,
}

/// Flags.
#[renamed::attr_def(crate = renamed, flags)]
pub enum Access {
    None = 0,
    Read = 1,
    Write = 2,
}

/// An enum that an integer holds.
#[renamed::attr_def(crate = renamed, integer = i32)]
pub enum Level {
    Low = -1,
    High = 9,
}

/// A constant.
#[renamed::op(
    crate = renamed,
    format = "$value attr-dict",
    traits(traits::ConstantLike),
    interfaces(Costed)
)]
pub struct NumberOp<'c> {
    value: i32,
    result: Output<I32>,
}

impl<'c> Costed<'c> for NumberOp<'c> {
    fn cost(self, ir: &Ir<'c>) -> i32 {
        self.value(ir)
    }
}

/// Every kind of field.
#[renamed::op(
    crate = renamed,
    format = "$first (`or` $maybe^)? `[` $rest `]` $colour $access $level (`loud` $loud^)? \
              custom<Targets>($targets) $body attr-dict `:` type($first)",
    traits(traits::NoTerminator),
    patterns(keep),
    verify,
    fold
)]
pub struct EverythingOp<'c> {
    first: Operand<Integral>,
    maybe: ::core::option::Option<Operand<I32>>,
    rest: ::std::vec::Vec<Operand<I32>>,
    colour: Colour,
    access: Access,
    level: Level,
    #[field(flag)]
    loud: bool,
    #[field(default = "none", constraint = Named)]
    note: &'c Text,
    #[field(same_as = first)]
    result: Output,
    #[field(arguments = |_, _| ::std::vec::Vec::new())]
    body: Region,
    targets: ::std::vec::Vec<Successor>,
}

impl<'c> renamed::op::VerifyOp<'c> for EverythingOp<'c> {}

impl<'c> renamed::op::Fold<'c> for EverythingOp<'c> {
    fn fold(self, _: &mut Ir<'c>, constants: Self::Constants<'_>) -> Maybe<Folded<'c>> {
        constants.first.map(::core::convert::Into::into)
    }
}

fn keep<'c>(_: EverythingOp<'c>, _: &mut Builder<'_, 'c>) -> Maybe<()> {
    Maybe::None
}

fn parse_targets(parser: &mut OpParser<'_, '_>) -> renamed::Result<::std::vec::Vec<Block>> {
    parser.list("(", ")", OpParser::successor)
}

#[expect(clippy::needless_pass_by_value)]
fn print_targets(printer: &mut OpPrinter<'_, '_>, targets: ::std::vec::Vec<Block>) {
    printer.text("(").comma_separated(&targets, |p, &block| _ = p.successor(block)).text(")");
}

/// Lists of lists, inferred results and a directive with references.
#[renamed::op(
    crate = renamed,
    format = "$lists `:` type($lists) custom<Last>($last, ref(type($lists))) attr-dict",
    infer
)]
pub struct ListsOp<'c> {
    lists: ::std::vec::Vec<::std::vec::Vec<Operand>>,
    last: Operand<I32>,
    result: Output,
}

impl<'c> renamed::op::InferTypes<'c> for ListsOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> renamed::Result<::std::vec::Vec<Type<'c>>> {
        renamed::Result::Ok(::std::vec![self.last(ir).ty(ir)])
    }
}

fn parse_last(parser: &mut OpParser<'_, '_>, _: &[Type<'_>]) -> renamed::Result<ValueName> {
    parser.operand()
}

fn print_last<T>(printer: &mut OpPrinter<'_, '_>, last: Value, _: T) {
    printer.value(last);
}

/// A shape.
#[renamed::op_shape(
    crate = renamed,
    format = "$source $offsets attr-dict",
    rename_all = "camelCase",
    fold = |_, _, _| Maybe::None,
    shared(verify)
)]
pub struct Indexed<'c, T> {
    source: Operand<T>,
    offsets: renamed::op::DynamicIndexList,
}

impl<'c, T> renamed::op::VerifyOp<'c> for Indexed<'c, T> {}

type Position = Output<I32>;

/// An op of that shape, with an alias.
#[renamed::op(crate = renamed, shape = Indexed<I32>)]
pub struct SeekOp<'c> {
    #[field(is = Output)]
    position: Position,
}

/// Whether the definitions work.
///
/// # Panics
/// If valid text cannot be read.
#[must_use]
pub fn all_is_well() -> Boolean {
    let uniquer = StorageUniquer::new();
    let entry = |side| uniquer.get::<Entry<'_>>(("a", side));
    let ctx = Context::new();
    ctx.load::<Demo>();
    ctx.attach_interface::<AnyMeasured<'_>, MeasuredInteger<'_>>();
    let text = "!demo.grid<2, 3, i8 by 4[5]>";
    let grid = Parser::new(&ctx, text).unwrap().ty().unwrap();
    entry(Side::Left) != entry(Side::Right(1))
        && ::std::format!("{grid}") == text
        && grid.cast::<AnyMeasured<'_>>().cells() == 2
        && grid.cast::<GridType<'_>>().cell().cast::<AnyMeasured<'_>>().cells() == 8
        && !grid.isa::<RowType<'_>>()
}
