//! The ops that end a block, but for `llvm.invoke`.

use super::constants::integer_as;
use crate::llvm::syntax::{parse_typed_operands, print_typed_operands};
use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Branches {
        ops: [BrOp, CondBrOp, SwitchOp, IndirectBrOp, ReturnOp, UnreachableOp],
    }
}

/// Goes to a block.
#[op(
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch)
)]
pub struct BrOp<'c> {
    /// The block.
    #[field(operands = dest_operands)]
    dest: Successor,
    /// Its arguments.
    dest_operands: Vec<Operand<LlvmType>>,
    /// The hints for the loop that it closes.
    loop_annotation: Option<LoopAnnotationAttr<'c>>,
}

impl<'c> Branch<'c> for BrOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, _: &[Option<Attribute<'c>>]) -> Option<Block> {
        Some(self.dest(ir))
    }
}

/// Goes to one of two blocks.
#[op(
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_dest (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
        $false_dest (`(` $false_operands^ `:` type($false_operands) `)`)? attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch),
    verify
)]
pub struct CondBrOp<'c> {
    /// What decides.
    condition: Operand<I1>,
    /// Where it goes if the condition holds.
    #[field(operands = true_operands)]
    true_dest: Successor,
    /// The arguments of that block.
    true_operands: Vec<Operand<LlvmType>>,
    /// Where it goes otherwise.
    #[field(operands = false_operands)]
    false_dest: Successor,
    /// The arguments of that block.
    false_operands: Vec<Operand<LlvmType>>,
    /// How likely each way is, relative to the other.
    branch_weights: Option<&'c [i32]>,
    /// The hints for the loop that it closes.
    loop_annotation: Option<LoopAnnotationAttr<'c>>,
}

pub(super) fn verify_weights(ir: &Ir<'_>, op: Op, weights: Option<&[i32]>) -> Result {
    let (weights, successors) = (weights.unwrap_or_default().len(), op.successors(ir).len());
    ensure!(
        weights == 0 || weights == successors,
        "has {successors} successors, but {weights} weights"
    );
    Ok(())
}

impl<'c> VerifyOp<'c> for CondBrOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_weights(ir, *self, self.branch_weights(ir))
    }
}

impl<'c> Branch<'c> for CondBrOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<Block> {
        let fails = integer_as(constants[0], self.condition(ir).ty(ir))?.is_zero();
        Some(self.successor(ir, fails.into()))
    }
}

/// Goes to the block of the first case that equals an integer, or else to a default block.
#[op(
    format = "$value `:` type($value) `,`
        $default_dest (`(` $default_operands^ `:` type($default_operands) `)`)?
        custom<Cases>(ref(type($value)), $case_values, $case_dests, $case_operands, type($case_operands))
        attr-dict",
    traits(Pure, Terminator),
    interfaces(Branch),
    verify
)]
pub struct SwitchOp<'c> {
    /// The integer.
    value: Operand<SignlessInteger>,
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
    /// How likely the default and each case are, relative to the others.
    branch_weights: Option<&'c [i32]>,
}

impl<'c> SwitchOp<'c> {
    /// Makes a switch from its default block and its cases, each with the block's arguments.
    ///
    /// # Panics
    /// If the number of a case is not as wide as the value.
    #[track_caller]
    pub fn with_cases<'a>(
        builder: &mut Builder<'_, 'c>,
        value: Value,
        (default, arguments): (Block, &[Value]),
        cases: impl IntoIterator<Item = (ApInt, Block, &'a [Value])>,
    ) -> Self {
        let (numbers, blocks, lists): (Vec<_>, Vec<_>, Vec<_>) = cases.into_iter().collect();
        let values = case_values(value.ty(builder), numbers).expect("the cases fit the value");
        Self::builder(value, default, arguments, &blocks, &lists).case_values(values).build(builder)
    }

    /// The integer of each case.
    pub fn case_numbers(self, ir: &Ir<'c>) -> impl Iterator<Item = ApInt> + use<'c> {
        case_numbers(self.case_values(ir))
    }
}

fn case_numbers(values: Option<DenseIntElementsAttr<'_>>) -> impl Iterator<Item = ApInt> {
    values.into_iter().filter_map(|values| values.ints()).flatten()
}

fn case_values(ty: Type<'_>, numbers: Vec<ApInt>) -> Result<Option<DenseIntElementsAttr<'_>>> {
    let vector =
        (!numbers.is_empty()).then(|| VectorType::get_checked(&[numbers.len() as i64], ty));
    let values = vector.map(|vector| DenseElementsAttr::from_ints(vector?, numbers)).transpose()?;
    Ok(values.and_then(|values| values.as_attr().dyn_cast()))
}

/// Blocks, with the operands for each and their types.
type Targets<'c> = (Vec<Block>, Vec<Vec<ValueName>>, Vec<Vec<Type<'c>>>);

fn parse_target<'c>(
    parser: &mut OpParser<'_, 'c>,
) -> Result<(Block, Vec<ValueName>, Vec<Type<'c>>)> {
    let block = parser.successor()?;
    let (names, types) =
        if parser.at("(") { parse_typed_operands(parser)? } else { Default::default() };
    Ok((block, names, types))
}

fn print_target<'c>(printer: &mut OpPrinter<'_, 'c>, block: Block, operands: Values<'_, 'c>) {
    printer.successor(block);
    if !operands.is_empty() {
        print_typed_operands(printer, operands);
    }
}

#[allow(clippy::type_complexity)]
fn parse_cases<'c>(
    parser: &mut OpParser<'_, 'c>,
    ty: Type<'c>,
) -> Result<(Option<DenseIntElementsAttr<'c>>, Vec<Block>, Vec<Vec<ValueName>>, Vec<Vec<Type<'c>>>)>
{
    let Some(int) = ty.dyn_cast::<IntegerType>() else { bail!("needs an integer, not `{ty}`") };
    let mut numbers = Vec::new();
    let targets = parser.list("[", "]", |parser| {
        numbers.push(parser.ap_int(int.width())?);
        parser.expect(":")?;
        parse_target(parser)
    })?;
    let (blocks, names, types): Targets = targets.into_iter().collect();
    Ok((case_values(ty, numbers)?, blocks, names, types))
}

fn print_cases<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    _: Type<'c>,
    values: Option<DenseIntElementsAttr<'c>>,
    blocks: Vec<Block>,
    operands: Vec<Values<'_, 'c>>,
    _: Vec<Vec<Type<'c>>>,
) {
    printer.text("[");
    let cases = case_numbers(values).zip(blocks).zip(operands);
    for (index, ((number, block), operands)) in cases.enumerate() {
        printer.text(if index > 0 { "," } else { "" }).newline().text("  ").signed_integer(&number);
        print_target(printer.text(": "), block, operands);
    }
    printer.newline().text("]");
}

impl<'c> VerifyOp<'c> for SwitchOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (ty, blocks) = (self.value(ir).ty(ir), self.successors(ir).len() - 1);
        let cases = self.case_values(ir).map(|values| (values.len(), values.ty().element_type()));
        let (count, case_type) = cases.unwrap_or((0, ty));
        ensure!(count == blocks, "has {count} case values, but {blocks} blocks for them");
        ensure!(case_type == ty, "has a value of type `{ty}`, but cases of type `{case_type}`");
        verify_weights(ir, *self, self.branch_weights(ir))
    }
}

impl<'c> Branch<'c> for SwitchOp<'c> {
    fn taken_successor(self, ir: &Ir<'c>, constants: &[Option<Attribute<'c>>]) -> Option<Block> {
        let value = integer_as(constants[0], self.value(ir).ty(ir))?;
        let case = self.case_numbers(ir).position(|number| number == value);
        Some(self.successor(ir, case.map_or(0, |case| case + 1)))
    }
}

/// Goes to the block whose address it is given.
#[op(
    mnemonic = "indirectbr",
    format = "$addr `:` type($addr) `,`
        custom<Targets>($dests, $dest_operands, type($dest_operands)) attr-dict",
    traits(Pure, Terminator, SameVariadicOperandSize),
    interfaces(Branch)
)]
pub struct IndirectBrOp<'c> {
    /// The address, from a [`BlockAddressOp`].
    addr: Operand<Pointer>,
    /// The blocks that it may be the address of.
    #[field(operands = dest_operands)]
    dests: Vec<Successor>,
    /// The arguments of each.
    #[field(segments = "indbr_operand_segments")]
    dest_operands: Vec<Vec<Operand>>,
}

impl<'c> Branch<'c> for IndirectBrOp<'c> {}

fn parse_targets<'c>(parser: &mut OpParser<'_, 'c>) -> Result<Targets<'c>> {
    Ok(parser.list("[", "]", parse_target)?.into_iter().collect())
}

fn print_targets<'c>(
    printer: &mut OpPrinter<'_, 'c>,
    blocks: Vec<Block>,
    operands: Vec<Values<'_, 'c>>,
    _: Vec<Vec<Type<'c>>>,
) {
    printer.text("[");
    for (index, (&block, operands)) in blocks.iter().zip(operands).enumerate() {
        print_target(printer.text(if index > 0 { "," } else { "" }).newline(), block, operands);
    }
    if !blocks.is_empty() {
        printer.newline();
    }
    printer.text("]");
}

/// Returns from a function, or gives the value of a global or an alias.
#[op(format = "attr-dict ($value^ `:` type($value))?", traits(Pure, ReturnLike), verify)]
pub struct ReturnOp<'c> {
    /// The result, unless there is none.
    value: Option<Operand<LlvmType>>,
}

impl<'c> VerifyOp<'c> for ReturnOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let Some(function) = self.enclosing::<FuncOp>(ir) else { return Ok(()) };
        verify_result(ir, "returns", self.value(ir), function.function_type(ir))
    }
}

/// Checks that there is a value just if the signature has a result, and that it is of that type.
pub(super) fn verify_result<'c>(
    ir: &Ir<'c>,
    verb: &str,
    value: Option<Value>,
    signature: FuncType<'c>,
) -> Result {
    let (found, expected) = (value.map(|value| value.ty(ir)), signature.value_type());
    let describe = |ty: Option<Type>| ty.map_or("nothing".into(), |ty| format!("`{ty}`"));
    ensure!(
        found == expected,
        "{verb} {}, but the function returns {}",
        describe(found),
        describe(expected)
    );
    Ok(())
}

/// Says that control never gets here.
#[op(format = "attr-dict", traits(Terminator))]
pub struct UnreachableOp<'c>;
