//! `cf.switch` and its list of cases.

use super::canonicalize::simplify_switch;
use dialekt::prelude::*;

/// Goes to the block of the first case that equals an integer, or else to a default block.
#[op(
    format = "$flag `:` type($flag) `,` `[` `\\n`
        custom<Cases>(ref(type($flag)), $default_dest, $default_operands, type($default_operands),
            $case_values, $case_dests, $case_operands, type($case_operands)) `]` attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch),
    patterns(simplify_switch),
    verify
)]
pub struct SwitchOp<'c> {
    /// The integer.
    flag: Operand<IntegerType<'c>>,
    /// Where it goes if no case fits.
    #[field(operands = default_operands)]
    default_dest: Successor,
    /// The arguments of that block.
    default_operands: Vec<Operand>,
    /// The integer of each case.
    case_values: Option<DenseIntElementsAttr<'c>>,
    /// The block of each case.
    #[field(operands = case_operands)]
    case_dests: Vec<Successor>,
    /// The arguments of each of those blocks.
    #[field(segments = "case_operand_segments")]
    case_operands: Vec<Vec<Operand>>,
}

impl<'c> SwitchOp<'c> {
    /// Makes a switch from its default block and its cases, each with the block's arguments.
    ///
    /// # Panics
    /// If the number of a case is not as wide as the flag.
    #[track_caller]
    pub fn with_cases<'a>(
        builder: &mut Builder<'_, 'c>,
        flag: Value,
        (default, arguments): (Block, &[Value]),
        cases: impl IntoIterator<Item = (ApInt, Block, &'a [Value])>,
    ) -> Self {
        let (numbers, blocks, lists): (Vec<_>, Vec<_>, Vec<_>) = cases.into_iter().collect();
        let values = case_attr(flag.ty(builder), numbers).expect("the cases have the flag's type");
        Self::builder(flag, default, arguments, &blocks, &lists).case_values(values).build(builder)
    }

    /// The integer of each case.
    pub fn case_numbers(self, ir: &Ir<'c>) -> impl Iterator<Item = ApInt> + use<'c> {
        numbers(self.case_values(ir))
    }

    /// The index of the successor that is taken when the flag is `number`. The default's is 0.
    pub fn successor_for(self, ir: &Ir<'c>, number: &ApInt) -> usize {
        self.case_numbers(ir).position(|case| case == *number).map_or(0, |case| case + 1)
    }
}

fn numbers(values: Option<DenseIntElementsAttr<'_>>) -> impl Iterator<Item = ApInt> {
    values.and_then(|values| values.ints()).into_iter().flatten()
}

fn case_attr(flag: Type<'_>, numbers: Vec<ApInt>) -> Result<Option<DenseIntElementsAttr<'_>>> {
    if numbers.is_empty() {
        return Ok(None);
    }
    let ty = VectorType::get_checked(&[numbers.len() as i64], flag)?;
    Ok(Attribute::from(DenseElementsAttr::from_ints(ty, numbers)?).dyn_cast())
}

impl<'c> VerifyOp<'c> for SwitchOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (values, blocks) = (self.case_values(ir), self.successors(ir).len() - 1);
        let count = values.map_or(0, |values| values.len());
        ensure!(count == blocks, "has {count} case values, but {blocks} blocks for them");
        let flag = self.flag(ir).ty(ir);
        let cases = values.map_or(flag, |values| values.ty().element_type());
        ensure!(cases == flag, "has a flag of type `{flag}`, but cases of type `{cases}`");
        Ok(())
    }
}

impl<'c> Branch<'c> for SwitchOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<Block> {
        let index = match self.case_values(ir) {
            Some(_) => self.successor_for(ir, &constants[0]?.dyn_cast::<IntegerAttr>()?.value()),
            None => 0,
        };
        Some(self.successor(ir, index))
    }
}

/// `^block` or `^block(%operands : types)`
fn parse_target<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Block, Vec<ValueName>, Vec<Type<'c>>)> {
    let block = parser.successor()?;
    if !parser.eat("(") {
        return Ok((block, Vec::new(), Vec::new()));
    }
    let names = parser.operands()?;
    parser.expect(":")?;
    let (mark, types) = (parser.mark(), parser.types()?);
    if names.len() != types.len() {
        let (names, types) = (names.len(), types.len());
        let message = format_args!("there are {names} operands, but {types} types for them");
        return Err(parser.error_at(mark, message));
    }
    parser.expect(")").map(|()| (block, names, types))
}

fn print_target<'c>(printer: &mut OpPrinter<'_, 'c>, block: Block, operands: Values<'_, 'c>) {
    printer.text(": ").successor(block);
    if !operands.is_empty() {
        printer.text("(").values(operands.clone()).text(" : ").types(operands.types()).text(")");
    }
}

/// A number that fits the flag's bits, as signed or as unsigned.
fn parse_number<'c>(parser: &mut OpParser<'_, 'c>, flag: Type<'c>) -> Result<ApInt> {
    let Some(width) = flag.dyn_cast().map(IntegerType::width).filter(|_| parser.at_number()) else {
        return Err(parser.expected(format_args!("an integer of type `{flag}`")));
    };
    let bits = IntegerType::get(parser.context(), width);
    Ok(parser.attr_of_type(bits)?.cast::<IntegerAttr>().value())
}

type Cases<'c> = (
    Block,
    Vec<ValueName>,
    Vec<Type<'c>>,
    Option<DenseIntElementsAttr<'c>>,
    Vec<Block>,
    Vec<Vec<ValueName>>,
    Vec<Vec<Type<'c>>>,
);

fn parse_cases<'c>(parser: &mut OpParser<'_, 'c>, flag: Type<'c>) -> Result<Cases<'c>> {
    parser.expect("default")?;
    parser.expect(":")?;
    let (default, default_names, default_types) = parse_target(parser)?;
    let (mut numbers, mut targets) = (Vec::new(), (Vec::new(), Vec::new(), Vec::new()));
    while parser.eat(",") {
        numbers.push(parse_number(parser, flag)?);
        parser.expect(":")?;
        targets.extend([parse_target(parser)?]);
    }
    let (blocks, names, types) = targets;
    Ok((default, default_names, default_types, case_attr(flag, numbers)?, blocks, names, types))
}

#[expect(clippy::too_many_arguments, reason = "one for each argument of the directive")]
fn print_cases<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    _flag: Type<'c>,
    default: Block,
    default_operands: Values<'_, 'c>,
    _default_types: Vec<Type<'c>>,
    values: Option<DenseIntElementsAttr<'c>>,
    blocks: Vec<Block>,
    operands: Vec<Values<'_, 'c>>,
    _types: Vec<Vec<Type<'c>>>,
) {
    print_target(printer.text("  default"), default, default_operands);
    for ((number, block), operands) in numbers(values).zip(blocks).zip(operands) {
        // MLIR writes every case as unsigned, but reads only what fits an `i64`.
        let mut digits = Vec::new();
        match number.width() >= 64 {
            true => number.write_signed(&mut digits),
            false => number.write_unsigned(&mut digits),
        }
        printer.text(",").newline().text("  ").text(&String::from_utf8_lossy(&digits));
        print_target(printer, block, operands);
    }
    if values.is_some() {
        printer.newline();
    }
}
