//! The whole text of an op: its aliases, the op, and its resources.

use super::OpPrinter;
use super::names::Names;
use super::relay::{Legs, Relay};
use crate::ir::{Ir, Op};
use crate::op::traits::IsolatedFromAbove;
use crate::text::entity_printer::Aliases;
use crate::text::{PrintOptions, Printer};
use crate::threads;
use std::sync::Arc;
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
    /// is written without aliases.
    pub fn display<'a, 'c>(self, ir: &'a Ir<'c>) -> Printed<'a, 'c> {
        Printed { ir, op: self, options: PrintOptions::default(), is_verified: false }
    }
}

impl<'c> Printed<'_, 'c> {
    /// Sets how it is written.
    pub fn with(self, options: PrintOptions) -> Self {
        Self { options, ..self }
    }

    /// Skips the check that the op is valid, which the caller has just made. Custom syntax may
    /// panic on an op that is not.
    pub fn assume_verified(self) -> Self {
        Self { is_verified: true, ..self }
    }

    /// Writes the text piece by piece, so that it is never all in memory. A large op is formatted
    /// on several threads, unless the context has threading off.
    pub fn write_to(self, sink: &mut (dyn io::Write + Send)) -> io::Result<()> {
        let Printed { ir, op, mut options, is_verified } = self;
        // Values are named from the nearest op that none of them comes from outside of.
        let is_scope = |op: &Op| op.has_trait::<IsolatedFromAbove>(ir) || op.parent(ir).is_none();
        let scope = op.ancestors(ir).find(is_scope).unwrap_or(op);
        options.generic = options.generic || !is_verified && !ir.is_valid(scope);
        options.local_scope |= op.block(ir).is_some();
        let threads = op.thread_count(ir);

        let this = Self { options, ..self };

        let name_values = || Names::new(ir, scope, options.generic);
        let ((aliases, head), names) =
            threads::join(ir.context(), threads, || this.write_leading_aliases(sink), name_values);
        head.and(if threads > 1 && !ir.context().has_entities_numbered_in_print() {
            Relay::run(ir.context(), threads, sink, |runner| {
                this.write_rest(&mut { runner }, &names, &aliases, runner.legs())
            })
        } else {
            this.write_rest(sink, &names, &aliases, Legs::ALONE)
        })
    }

    /// Finds the aliases in a dry run, and defines those that go before the op.
    fn write_leading_aliases(
        self,
        sink: &mut (dyn io::Write + Send),
    ) -> (Arc<Aliases<'c>>, io::Result<()>) {
        if self.options.local_scope {
            return (Arc::default(), Ok(()));
        }
        let (mut printer, unnamed) =
            (Printer::new(self.ir.context(), self.options, Some(sink)), Names::default());
        printer.begin_collecting();
        let mut printer = OpPrinter::write(printer, self.ir, self.op, &unnamed, Legs::ALONE).0;
        let aliases = printer.end_collecting();
        printer.alias_definitions(false);
        (aliases, printer.finish())
    }

    fn write_rest(
        self,
        sink: &mut (dyn io::Write + Send),
        names: &Names,
        aliases: &Arc<Aliases<'c>>,
        legs: Legs<'_>,
    ) -> io::Result<()> {
        let mut printer = Printer::new(self.ir.context(), self.options, Some(sink));
        printer.use_aliases(aliases.clone());
        let (mut printer, legs) = OpPrinter::write(printer, self.ir, self.op, names, legs);
        if !self.options.local_scope && legs.is_own {
            printer.text("\n").alias_definitions(true);
            printer.resources();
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
