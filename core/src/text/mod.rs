//! MLIR's text format: the parser and printer that generated and hand-written syntax share.

mod append;
mod embedded;
mod entity_parser;
mod entity_printer;
mod errors;
mod hex;
mod lexer;
mod lists;
mod name_table;
mod op;
mod parameter;
mod parser;
mod printer;
mod reference;
mod scan;
mod source;

pub use entity_parser::MAX_ALIAS_EXPANSION;
use entity_parser::TrailingLocation;
pub(crate) use entity_parser::{ResourceNames, parse_entry};
pub use entity_printer::{AliasNames, AnyAliasNames, MAX_PRINTED_PARTS};
pub(crate) use entity_printer::{is_always_aliased, print_entry};
pub(crate) use lexer::is_one_bracket;
pub use lexer::{TokenKind, is_bare_identifier};
pub use op::*;
pub use parameter::{Parameter, Syntax};
pub use parser::{MAX_NESTING, Mark, Parser};
pub use printer::{PrintOptions, Printer};
pub(crate) use printer::{display, display_with};
pub use source::Source;
