//! Debug info: variables, and how to find their values.

use super::{
    Aliased, DiFileAttr, DiFlags, DiNode, DiScopeAttr, DiTypeAttr, DwarfEncoding, DwarfOperation,
    codecs,
};
use dialekt::prelude::*;

/// Debug info that describes a variable.
#[interface(attr, handle = DiVariableAttr)]
pub trait DiVariable<'c> {}

/// A local variable or a parameter.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiVariable, Aliased),
    context = scope,
    bytecode = 13
)]
pub struct DiLocalVariableAttr<'c> {
    /// What it is declared in.
    scope: DiScopeAttr<'c>,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// The file that declares it.
    file: Option<DiFileAttr<'c>>,
    /// The line there.
    #[field(default)]
    line: u32,
    /// Which parameter it is, counting from 1, or 0 for a variable.
    #[field(default)]
    arg: u32,
    /// Its alignment, if that is not the natural one.
    #[field(default)]
    align_in_bits: u32,
    /// Its type.
    #[field(name = "type")]
    ty: Option<DiTypeAttr<'c>>,
    /// Its properties.
    #[field(default)]
    flags: DiFlags,
}

/// A global variable.
#[attr_def(
    format = "`<` struct(params) `>`",
    rename_all = "camelCase",
    markers(DiNode, DiVariable, Aliased),
    context = file,
    bytecode = 7
)]
pub struct DiGlobalVariableAttr<'c> {
    /// What it is declared in.
    scope: Option<DiScopeAttr<'c>>,
    /// Its name in the source.
    name: Option<StringAttr<'c>>,
    /// Its name for the linker.
    linkage_name: Option<StringAttr<'c>>,
    /// The file that declares it.
    file: DiFileAttr<'c>,
    /// The line there.
    line: u32,
    /// Its type.
    #[field(name = "type")]
    ty: DiTypeAttr<'c>,
    /// Whether other units do not see it.
    #[field(default)]
    is_local_to_unit: bool,
    /// Whether this unit defines it.
    #[field(default)]
    is_defined: bool,
    /// Its alignment, if that is not the natural one.
    #[field(default)]
    align_in_bits: u32,
}

/// A variable that a global holds.
#[attr_def(format = "`<` struct(params) `>`", markers(Aliased), context = var, bytecode = 8)]
pub struct DiGlobalVariableExpressionAttr<'c> {
    /// The variable.
    var: DiGlobalVariableAttr<'c>,
    /// Finds it from the address of the global.
    expr: Option<DiExpressionAttr<'c>>,
}

/// A program for the debugger, which computes a variable's place or value from an op's operand.
#[attr_def(format = "`<` (`[` $operations^ `]`)? `>`", bytecode = 5)]
pub struct DiExpressionAttr<'c> {
    /// Its steps. Without any, the operand is the answer.
    #[field(default, bytecode = codecs::attr_list)]
    operations: &'c [DiExpressionElemAttr<'c>],
}

/// One step of a [`DiExpressionAttr`].
#[attr_def(
    format = "`` $opcode (`(` custom<Arguments>(ref($opcode), $arguments)^ `)`)?",
    bytecode = 4
)]
pub struct DiExpressionElemAttr<'c> {
    /// What it does.
    opcode: DwarfOperation,
    /// The numbers that it takes.
    #[field(default, bytecode = codecs::optional_list)]
    arguments: &'c [u64],
}

/// A conversion takes a width and then an encoding, which is written by name.
fn is_encoding(opcode: DwarfOperation, index: usize) -> bool {
    opcode == DwarfOperation::DW_OP_LLVM_convert && index > 0
}

fn parse_arguments(parser: &mut Parser<'_, '_>, opcode: DwarfOperation) -> Result<Vec<u64>> {
    let mut arguments = Vec::new();
    parser.comma_separated(|parser| {
        arguments.push(if is_encoding(opcode, arguments.len()) && !parser.at_number() {
            parser.parse::<DwarfEncoding>()?.bits()
        } else if parser.at("-") {
            parser.integer::<i64>()?.cast_unsigned()
        } else {
            parser.integer()?
        });
        Ok(())
    })?;
    Ok(arguments)
}

fn print_arguments(printer: &mut Printer<'_, '_>, opcode: DwarfOperation, arguments: &[u64]) {
    printer.comma_separated(arguments.iter().enumerate(), |printer, (index, &argument)| {
        match DwarfEncoding::from_bits(argument).filter(|_| is_encoding(opcode, index)) {
            Some(encoding) => printer.print(encoding),
            None => printer.integer(argument),
        };
    });
}
