//! `--verify-roundtrip`: what is printed must read back as the same IR.

use crate::builtin::ModuleOp;
use crate::diagnostic;
use crate::ir::Ir;
use crate::text::{PrintOptions, Source};
use crate::{Context, Error, Result};

/// Each form is read into a new context, so that it cannot lean on what the first one knows.
pub(super) fn check<'c>(
    ir: &Ir<'c>,
    module: ModuleOp<'c>,
    new_context: &dyn Fn() -> Result<Context>,
) -> Result {
    for (form, generic) in [("generic", true), ("custom", false)] {
        // Custom syntax leaves out the locations of what it implies, such as terminators.
        let options = PrintOptions { generic, debug_info: generic, ..PrintOptions::default() };
        let text = module.display(ir).with(options).assume_verified().to_string();
        let fault = |problem: &str| module.error(ir, format_args!("in {form} form {problem}"));

        let ctx = new_context()?;
        let mut copy_ir = Ir::new(&ctx);
        // The warnings about the input have been given.
        let (copy, _) = diagnostic::capture(&ctx, || copy_ir.parse(Source::new("printed", &text)));
        let copy = copy.map_err(|error| {
            let index = error.position().and_then(|at| (at.line as usize).checked_sub(1));
            let line = index.and_then(|index| text.lines().nth(index));
            let error = fault("does not read back").note(None, error.message());
            quoting(error, "the line is", line)
        })?;

        let exact = PrintOptions { generic: true, ..options };
        let before = module.display(ir).with(exact).assume_verified().to_string();
        let after = copy.display(&copy_ir).with(exact).assume_verified().to_string();
        if before != after {
            let same =
                before.lines().zip(after.lines()).take_while(|(old, new)| old == new).count();
            let error =
                quoting(fault("reads back as other IR"), "before", before.lines().nth(same));
            return Err(quoting(error, "after", after.lines().nth(same)));
        }
    }
    Ok(())
}

fn quoting(error: Error, label: &str, line: Option<&str>) -> Error {
    match line {
        Some(line) => error.note(None, format_args!("{label}: {:.400}", line.trim())),
        None => error,
    }
}
