//! The flags `--run` and `--emit-object`.

use super::jit::whole_program::{self, Permit};
use super::object::emit_valid;
use dialekt::opt::{Action, ActionContext, Opt};
use dialekt::prelude::*;

pub(crate) fn add_to(tool: Opt) -> Opt {
    let emit = Action::new("emit-object", "Compile the module to an object file", |cx| {
        cx.output = emit_valid(cx.ir, *cx.module)?;
        Ok(())
    });
    with_run(tool, Permit::from_command_line()).action(emit)
}

pub(super) fn with_run(tool: Opt, permit: Option<Permit>) -> Opt {
    let run = Action::new("run", "Compile the module to native code, and run it", move |cx| {
        let Some(permit) = permit else {
            bail!(
                "`--run` is unsafe, so it needs `native::allow_run` or the process's own arguments"
            );
        };
        run_module(cx, permit)
    });
    tool.action(
        run.option("e", "NAME", "The function to run (default: main)")
            .option("entry-point-result", "TYPE", "What it must return: f32, f64, i32, i64 or void")
            .option("shared-libs", "FILE,...", "Shared libraries whose symbols the module uses"),
    )
}

fn run_module(cx: &mut ActionContext<'_, '_>, permit: Permit) -> Result {
    let entry = cx.value("e").unwrap_or("main");
    let libraries = cx.values("shared-libs").iter().flat_map(|list| list.split(','));
    let jit = permit.jit(libraries.filter(|path| !path.is_empty()))?;
    let compiled = jit.compile_valid(cx.ir, *cx.module)?;

    let (ir, module) = (&*cx.ir, *cx.module);
    let locate = |error: Error| {
        let is_entry = |op: &Op| op.symbol_name(ir).is_some_and(|it| it.as_str() == Some(entry));
        error.at(module.children(ir).find(is_entry).unwrap_or(module).location(ir))
    };
    let found = whole_program::result_type(&compiled, entry).map_err(locate)?.to_string();
    let printed = match cx.value("entry-point-result").unwrap_or(&found) {
        "void" => permit.run::<()>(compiled, entry).map(|()| None),
        "i32" => permit.run::<i32>(compiled, entry).map(|result| Some(result.to_string())),
        "i64" => permit.run::<i64>(compiled, entry).map(|result| Some(result.to_string())),
        "f32" => permit.run::<f32>(compiled, entry).map(|result| Some(scientific(result.into()))),
        "f64" => permit.run::<f64>(compiled, entry).map(|result| Some(scientific(result))),
        other => Err(Error::new(format_args!(
            "an entry point returns f32, f64, i32, i64 or void, not {other:?}"
        ))),
    };
    if let Some(line) = printed.map_err(locate)? {
        cx.output.extend(format!("{line}\n").bytes());
    }
    Ok(())
}

/// A float as `mlir-runner` prints it, such as `4.200000e+01`.
fn scientific(value: f64) -> String {
    let text = format!("{value:.6e}");
    match text.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ if value.is_nan() => "nan".into(),
        _ => text.to_uppercase(),
    }
}
