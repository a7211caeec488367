//! The types other than structs.

use super::{parse_nested, print_nested, verify_element};
use dialekt::data_layout::HasLayout;
use dialekt::prelude::*;

/// The result type of a function that returns nothing.
#[type_def]
pub struct VoidType<'c>;

/// A value whose origin is always known, because it cannot be stored or selected.
#[type_def]
pub struct TokenType<'c>;

/// A place in the code.
#[type_def]
pub struct LabelType<'c>;

/// Metadata, as the argument of an intrinsic.
#[type_def]
pub struct MetadataType<'c>;

/// A tile register of x86's matrix extensions.
#[type_def(mnemonic = "x86_amx")]
pub struct X86AmxType<'c>;

/// PowerPC's 128-bit float, which is a pair of doubles.
#[type_def(mnemonic = "ppc_fp128", markers(VectorElement, MemRefElement), interfaces(HasLayout))]
pub struct PpcFp128Type<'c>;

/// An address, which says nothing of what is there.
#[type_def(
    mnemonic = "ptr",
    format = "(`<` $address_space^ `>`)?",
    markers(VectorElement),
    interfaces(HasLayout)
)]
pub struct PointerType<'c> {
    /// Which of the target's memories it points into.
    #[field(default)]
    address_space: u32,
}

/// A fixed number of elements, one after another in memory.
#[type_def(
    format = "`<` $num_elements `x` custom<Nested>($element_type) `>`",
    verify,
    interfaces(HasLayout),
    context = element_type
)]
pub struct ArrayType<'c> {
    /// How many elements there are.
    num_elements: u64,
    /// The type of each.
    element_type: Type<'c>,
}

impl Verify for ArrayType<'_> {
    fn verify(self) -> Result {
        verify_element(self.element_type(), "an array")
    }
}

/// The signature of a function.
#[type_def(
    format = "`<` custom<Nested>($result) ` ` `(` custom<Inputs>($inputs, $is_variadic) `)` `>`",
    verify,
    context = result
)]
pub struct FuncType<'c> {
    /// The type of the one result, or [`VoidType`].
    result: Type<'c>,
    /// The types of the arguments.
    inputs: &'c [Type<'c>],
    /// Whether more arguments, of any types, may follow.
    #[field(default)]
    is_variadic: bool,
}

impl<'c> FuncType<'c> {
    /// The type of the result, unless that is [`VoidType`].
    pub fn value_type(self) -> Option<Type<'c>> {
        Some(self.result()).filter(|result| !result.isa::<VoidType>())
    }
}

impl Verify for FuncType<'_> {
    fn verify(self) -> Result {
        let result = self.result();
        ensure!(
            !(result.isa::<FuncType>()
                || result.isa::<LabelType>()
                || result.isa::<MetadataType>()),
            "`{result}` cannot be the result of a function"
        );
        for input in self.inputs() {
            ensure!(
                !(input.isa::<FuncType>() || input.isa::<VoidType>()),
                "`{input}` cannot be an argument of a function"
            );
        }
        Ok(())
    }
}

fn parse_inputs<'c>(parser: &mut Parser<'_, 'c>) -> Result<(Vec<Type<'c>>, bool)> {
    let mut inputs = Vec::new();
    let mut goes_on = !parser.at(")");
    while goes_on {
        if parser.eat("...") {
            return Ok((inputs, true));
        }
        inputs.push(parse_nested(parser)?);
        goes_on = parser.eat(",");
    }
    Ok((inputs, false))
}

fn print_inputs<'c>(printer: &mut Printer<'_, 'c>, inputs: &[Type<'c>], is_variadic: bool) {
    printer.comma_separated(inputs.iter().copied(), print_nested);
    if is_variadic {
        printer.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
}

/// A type that only the target understands.
#[type_def(
    mnemonic = "target",
    format = "`<` custom<Name>($name) `` custom<Parameters>($types, $integers) `>`"
)]
pub struct TargetExtType<'c> {
    /// What the target calls it. Names in LLVM need not be UTF-8.
    name: &'c [u8],
    /// The type parameters.
    types: &'c [Type<'c>],
    /// The integer parameters.
    integers: &'c [u32],
}

impl TargetExtType<'_> {
    /// Whether it has a value whose bits are all zero.
    pub fn has_zero(self) -> bool {
        self.name().starts_with(b"spirv.")
    }

    /// Whether a global can have it.
    pub fn can_be_global(self) -> bool {
        self.has_zero()
    }

    /// Whether it can be allocated, loaded and stored.
    pub fn can_be_in_memory(self) -> bool {
        self.has_zero() || self.name() == b"aarch64.svcount"
    }
}

fn parse_name(parser: &mut Parser<'_, '_>) -> Result<Vec<u8>> {
    parser.bytes().map(Into::into)
}

fn print_name(printer: &mut Printer<'_, '_>, name: &[u8]) {
    printer.string(name);
}

fn parse_parameters<'c>(parser: &mut Parser<'_, 'c>) -> Result<(Vec<Type<'c>>, Vec<u32>)> {
    let (mut types, mut integers) = (Vec::new(), Vec::new());
    while parser.eat(",") {
        if integers.is_empty() && !parser.at_number() {
            types.push(parse_nested(parser)?);
        } else {
            integers.push(parser.integer()?);
        }
    }
    Ok((types, integers))
}

fn print_parameters<'c>(printer: &mut Printer<'_, 'c>, types: &[Type<'c>], integers: &[u32]) {
    types.iter().for_each(|&ty| _ = printer.text(", ").ty(ty));
    integers.iter().for_each(|&integer| _ = printer.text(", ").integer(integer));
}
