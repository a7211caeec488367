//! The text of operations, blocks and regions.

mod fields;
mod file;
mod format_parser;
mod format_printer;
mod function;
mod generic;
mod locations;
mod names;
mod op_names;
mod parallel;
mod parser;
mod printed;
mod printer;
mod region;

mod printed_names;
mod scopes;
mod speculation;

pub use fields::{Held, ParsedFields};
#[doc(hidden)]
pub use format_printer::unshown_attrs;
pub use function::Signature;
pub use names::ValueNames;
pub use parser::{Argument, OpParser};
pub use printed::Printed;
pub use printed_names::PrintedNames;
pub use printer::{OpPrinter, RegionStyle};
pub use scopes::ValueName;

use crate::Result;
use crate::ir::OpState;

/// Hand-written syntax of an op declared with `syntax`: what follows its name.
///
/// If `print` writes no attribute dictionary, the op's discardable attributes are written after
/// it, and read from there.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `OpSyntax`",
    label = "`syntax` asks for `impl OpSyntax`",
    note = "implement `OpSyntax` for it, or leave out the option"
)]
pub trait OpSyntax<'c>: Sized + crate::__private::DeclaresSyntax {
    /// Reads the op's parts into `op`. An error without a position is placed at the op's name.
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result;

    /// Writes the op, which is valid, starting with a space.
    fn print(self, printer: &mut OpPrinter<'_, 'c>);
}
