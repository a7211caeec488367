//! The whole text of an op: its aliases, the op, and its resources.

use super::OpPrinter;
use super::names::Names;
use super::printed_names::{self, PrintedNames};
use crate::ir::{Ir, Op};
use crate::op::traits::IsolatedFromAbove;
use crate::text::printer::Output;
use crate::text::{PrintOptions, Printer};
use crate::threads;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

/// An op's text, through `Display` or [`write_to`](Self::write_to).
#[derive(Clone, Copy)]
#[must_use]
pub struct Printed<'a, 'c> {
    ir: &'a Ir<'c>,
    op: Op,
    options: PrintOptions,
    is_verified: bool,
}

impl Op {
    /// Its text. An op that is not valid is written in generic form. One that is inside another
    /// is written without aliases, and with the names that values have around it.
    pub fn display<'a, 'c>(self, ir: &'a Ir<'c>) -> Printed<'a, 'c> {
        Printed { ir, op: self, options: PrintOptions::default(), is_verified: false }
    }
}

impl<'a, 'c> Printed<'a, 'c> {
    /// Sets how it is written.
    pub fn with(self, options: PrintOptions) -> Self {
        Self { options, ..self }
    }

    /// Skips the check that the op is valid, which the caller has just made. Custom syntax may
    /// panic on an op that is not.
    pub fn assume_verified(self) -> Self {
        Self { is_verified: true, ..self }
    }

    /// The names that values and blocks have in this text.
    pub fn names(self) -> PrintedNames<'a, 'c> {
        let scope = self.scope();
        PrintedNames::new(self.ir, self.names_in(scope, self.is_generic(scope)))
    }

    /// The op that values are named from, unless that is the printed op alone.
    fn scope(self) -> Option<Op> {
        let Printed { ir, op, options, .. } = self;
        let is_self_contained = op.has_trait::<IsolatedFromAbove>(ir)
            && op.operands(ir).len() + op.results(ir).len() + op.successors(ir).len() == 0;
        let parent = op.parent(ir).filter(|_| !options.local_scope && !is_self_contained)?;
        Some(printed_names::scope(ir, if op.successors(ir).len() > 0 { parent } else { op }))
    }

    fn is_generic(self, scope: Option<Op>) -> bool {
        let is_valid = || match scope {
            Some(scope) => printed_names::is_scope_valid(self.ir, scope),
            None => printed_names::is_valid(self.ir, self.op),
        };
        self.options.generic || !self.is_verified && !is_valid()
    }

    fn names_in(self, scope: Option<Op>, generic: bool) -> Arc<Names> {
        match scope {
            Some(scope) => printed_names::of_scope(self.ir, scope, generic),
            None => Names::new(self.ir, self.op, generic).into(),
        }
    }

    /// Writes the text piece by piece, so that it is never all in memory. A large op is formatted
    /// on several threads, unless the context has threading off.
    pub fn write_to(self, sink: &mut (dyn io::Write + Send)) -> io::Result<()> {
        let (Printed { ir, op, options, .. }, scope) = (self, self.scope());
        let (is_file, generic) = (op.block(ir).is_none(), self.is_generic(scope));
        let options =
            PrintOptions { generic, local_scope: options.local_scope || !is_file, ..options };
        let (named, threads) = (OnceLock::new(), op.thread_count(ir));
        let names = || &**named.get_or_init(|| self.names_in(scope, generic));
        let printer = Printer::new(ir.context(), options, Output::Sink(sink));
        let mut printer = OpPrinter::new(printer, ir, &names);
        if is_file {
            let leading_aliases = || {
                printer.begin_collecting();
                printer.operation(op);
                printer.end_collecting();
                printer.alias_definitions(false);
            };
            threads::join(ir.context(), threads, leading_aliases, names);
        }
        printer.write_root(op, threads);
        if is_file {
            printer.end_of_file();
        }
        printer.finish()
    }
}

impl fmt::Display for Printed<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        // The one failure is a part too large to write, which the text shows as `...`.
        let _ = self.write_to(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
