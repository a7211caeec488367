//! Reporting which patterns apply, and why others do not.

use crate::Context;
use crate::builtin::Location;
use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op};
use crate::op::OpName;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
struct IsTracing(AtomicBool);

impl Context {
    /// Sets whether the greedy driver and conversions emit a remark for each rewrite, and for each
    /// reason that a pattern gives to [`decline`](crate::ir::Builder::decline).
    pub fn trace_patterns(&self, trace: bool) {
        self.state::<IsTracing>().0.store(trace, Ordering::Relaxed);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Trace {
    pub(super) is_on: bool,
}

impl Trace {
    pub(crate) fn of(ctx: &Context) -> Self {
        Self { is_on: ctx.state::<IsTracing>().0.load(Ordering::Relaxed) }
    }

    #[inline]
    pub(crate) fn applied(self, rewrite: &dyn Display, op: OpName<'_>, location: Location<'_>) {
        if self.is_on {
            let remark = Diagnostic::remark(format_args!("{rewrite} applies to '{op}'"));
            op.context().emit(remark.at(location));
        }
    }

    pub(crate) fn declined(self, ir: &Ir<'_>, op: Op, pattern: &dyn Display, reason: &str) {
        if self.is_on {
            let message = format_args!("{pattern} declines '{}': {reason}", op.name(ir));
            ir.context().emit(Diagnostic::remark(message).at(op.location(ir)));
        }
    }
}
