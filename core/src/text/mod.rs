//! MLIR's text format: the parser and printer that generated and hand-written syntax share.

mod entity_parser;
mod entity_printer;
mod lexer;
mod parameter;
mod parser;
mod printer;
mod source;

pub use lexer::{TokenKind, is_bare_identifier};
pub use parameter::{Parameter, Syntax};
pub use parser::{MAX_NESTING, Mark, Parser};
pub(crate) use printer::display;
pub use printer::{PrintOptions, Printer};
pub use source::Source;
