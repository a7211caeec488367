use dialekt::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

dialect! {
    /// Shapes and paints.
    pub Demo("demo") {
        types: [GridType, UnitType, ListType, NodeType, RangeType, PairType],
        attrs: [PaintAttr, AmountAttr, LengthAttr, FinishAttr, EdgesAttr, ScaledAttr],
        interfaces: [Motto],
    }
}

#[interface(dialect)]
pub trait Motto<'c> {
    fn motto(self) -> &'static str;
}

impl<'c> Motto<'c> for Demo {
    fn motto(self) -> &'static str {
        "paint it"
    }
}

#[interface(type, handle = MeasuredType, verify = |ty| { ensure!(ty.cells() < 1000, "too many cells"); Ok(()) })]
pub trait Measured<'c> {
    fn cells(self) -> u64;

    fn is_tiny(self) -> bool {
        self.cells() < 4
    }
}

/// A grid of cells.
#[type_def(format = "`<` $rows `by` $columns (`of` $cell^)? `>`", verify, interfaces(Measured))]
pub struct GridType<'c> {
    rows: u32,
    columns: u32,
    cell: Option<Type<'c>>,
    #[storage(skip)]
    checks: AtomicUsize,
}

impl Verify for GridType<'_> {
    fn verify(self) -> Result {
        self.checks().fetch_add(1, Ordering::Relaxed);
        ensure!(self.rows() > 0, "a grid has rows");
        Ok(())
    }
}

impl<'c> Measured<'c> for GridType<'c> {
    fn cells(self) -> u64 {
        u64::from(self.rows()) * u64::from(self.columns())
    }
}

#[type_def(view = |grid| grid.rows() == grid.columns())]
pub struct SquareType<'c>(GridType<'c>);

#[type_def]
pub struct UnitType<'c>;

#[type_def(context = head)]
pub struct ListType<'c> {
    head: GridType<'c>,
    #[field(default = |ctx| UnitType::get(ctx).into())]
    tail: Type<'c>,
}

#[type_def(syntax)]
pub struct NodeType<'c> {
    name: &'c str,
    children: Mutable<'c, &'c [Type<'c>]>,
}

impl<'c> Syntax<'c> for NodeType<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        parser.expect("<")?;
        let node = Self::get(parser.context(), parser.keyword()?);
        parser.expect(">").map(|()| node)
    }

    fn print(self, printer: &mut Printer<'_, 'c>) {
        write!(printer, "<{}>", self.name());
    }
}

#[type_def(get = ordered, format = "`<` $low `to` $high `>`")]
pub struct RangeType<'c> {
    low: i8,
    high: i8,
}

impl<'c> RangeType<'c> {
    pub fn get(ctx: &'c Context, a: i8, b: i8) -> Self {
        Self::ordered(ctx, a.min(b), a.max(b))
    }
}

#[type_def(format = "`<` $first `,` qualified($second) (`[` $marks^ `]`):(`plain`)? `>`")]
pub struct PairType<'c> {
    first: GridType<'c>,
    second: GridType<'c>,
    marks: &'c [u8],
}

#[attr_def(format = "`<` struct(params) `>`")]
pub struct PaintAttr<'c> {
    name: String,
    #[field(default = 1)]
    coats: u8,
    finish: Option<Finish>,
}

#[attr_def]
pub struct AmountAttr<'c> {
    value: f64,
    #[field(own_type)]
    ty: Type<'c>,
}

#[attr_def(own_type = |length| length.grid())]
pub struct LengthAttr<'c> {
    grid: GridType<'c>,
}

#[attr_def]
pub enum Finish {
    Matt,
    HighGloss,
}

#[attr_def(flags, separator = ", ")]
pub enum Edges {
    None = 0,
    Top = 1,
    Bottom = 2,
    Left = 4,
    Upright = 3,
}

#[attr_def(format = "`<` $unit `*` custom<Multiple>($value, ref($unit)) `>`")]
pub struct ScaledAttr<'c> {
    unit: u32,
    value: u64,
}

fn parse_multiple(parser: &mut Parser<'_, '_>, unit: u32) -> Result<u64> {
    Ok(u64::from(parser.integer::<u32>()?) * u64::from(unit))
}

fn print_multiple(printer: &mut Printer<'_, '_>, value: u64, unit: u32) {
    printer.integer(value / u64::from(unit.max(1)));
}
