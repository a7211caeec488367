//! Printing the IR before and after passes.

use super::{Instrument, PassRun};
use crate::builtin::FlatSymbolRefAttr;
use crate::ir::Ir;
use crate::text::PrintOptions;
use std::fmt::Write;

/// A choice among the passes of a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PassFilter {
    /// No pass.
    #[default]
    None,
    /// Every pass.
    All,
    /// The passes with these names.
    Named(Vec<String>),
}

impl PassFilter {
    fn selects(&self, run: &PassRun<'_>) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == run.pass.name()),
        }
    }
}

/// Logs the IR before and after passes, as the flags `--mlir-print-ir-...` do.
///
/// ```
/// use dialekt::pass::{PassFilter, PassManager, PrintIr};
///
/// let dumps = PrintIr { after: PassFilter::All, only_after_change: true, ..PrintIr::default() };
/// let pipeline = PassManager::new().instrument(std::sync::Arc::new(dumps));
/// ```
#[derive(Clone, Debug, Default)]
pub struct PrintIr {
    /// The passes before which it prints.
    pub before: PassFilter,
    /// The passes after which it prints.
    pub after: PassFilter,
    /// Skips the passes that succeed without an edit.
    pub only_after_change: bool,
    /// Skips the passes that succeed.
    pub only_after_failure: bool,
    /// Prints the outermost op, and names the one that the pass runs on.
    pub module_scope: bool,
    /// How the IR is written.
    pub options: PrintOptions,
}

impl PrintIr {
    fn dump(&self, ir: &Ir<'_>, run: &PassRun<'_>, when: &str, log: &mut String) {
        let verdict = if run.failed { " Failed" } else { "" };
        let _ = write!(log, "// -----// IR Dump {when} {}{verdict}", run.pass.name());
        let mut shown = run.op;
        if self.module_scope {
            shown = run.op.ancestors(ir).last().unwrap_or(run.op);
            let symbol = run
                .op
                .symbol_name(ir)
                .map(|name| format!(": {}", FlatSymbolRefAttr::from_name(name)));
            let _ = write!(log, " ('{}' operation{})", run.op.name(ir), symbol.unwrap_or_default());
        }
        let text = shown.display(ir).with(self.options).to_string();
        let _ = write!(log, " //----- //\n{}\n\n", text.trim_end());
    }
}

impl Instrument for PrintIr {
    fn before_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, log: &mut String) {
        if self.before.selects(run) {
            self.dump(ir, run, "Before", log);
        }
    }

    fn after_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, log: &mut String) {
        let is_skipped = self.only_after_failure || self.only_after_change && !run.changed;
        if self.after.selects(run) && (run.failed || !is_skipped) {
            self.dump(ir, run, "After", log);
        }
    }
}

/// Logs the op after each pass: the commonest [`PrintIr`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintAfterAll(pub PrintOptions);

impl Instrument for PrintAfterAll {
    fn after_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, log: &mut String) {
        PrintIr { options: self.0, ..PrintIr::default() }.dump(ir, run, "After", log);
    }
}
